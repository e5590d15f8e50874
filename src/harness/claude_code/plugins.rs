//! Which plugins Claude Code loads, and where their agents are.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::config::{Config, json_file};
use crate::agent::{Candidate, Discovered, Presence, Scope, Skip, Source, WithheldWithoutTrust};
use crate::format::Node;
use crate::fs::{DirEntry, Kind, Links};
use crate::harness::kit::folders::{self, Depth};
use crate::workspace::Workspace;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";

pub struct Plugin {
    pub name: String,
    pub root: PathBuf,
    pub manifest: Node,
    pub scope: Scope,
    pub needs_trust: bool,
    /// Why it does not load.
    pub off: Option<Skip>,
}

impl Plugin {
    fn open(workspace: &Workspace, root: PathBuf, listed_name: Option<&str>, scope: Scope) -> Self {
        let manifest = json_file(workspace, &root.join(MANIFEST));
        let is_broken = manifest.is_none() && workspace.files.exists(&root.join(MANIFEST));
        let manifest = manifest.unwrap_or_else(|| Node::null().clone());
        let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
        Self {
            name: manifest
                .at(&["name"])
                .text()
                .or(listed_name)
                .unwrap_or(&folder_name)
                .to_owned(),
            off: is_broken.then(|| {
                Skip::new(
                    "the plugin's manifest does not parse",
                    "correct its plugin.json",
                )
            }),
            needs_trust: false,
            root,
            manifest,
            scope,
        }
    }

    fn unless(self, fails: bool, why: &'static str, fix: &'static str) -> Self {
        Self {
            off: self.off.clone().or(fails.then(|| Skip::new(why, fix))),
            ..self
        }
    }
}

pub fn find(workspace: &Workspace, config: &Config) -> Vec<Plugin> {
    let mut plugins: Vec<_> = workspace
        .flag_paths("plugin-dir")
        .into_iter()
        .map(|root| Plugin::open(workspace, root, None, Scope::Explicit))
        .collect();
    let given: HashSet<String> = plugins.iter().map(|plugin| plugin.name.clone()).collect();
    let among_skills = |base: &Path, scope| {
        let folders = workspace.files.entries(&base.join("skills")).into_iter();
        let folders = folders.filter(|found| {
            found.kind == Kind::Folder && workspace.files.exists(&found.path.join(MANIFEST))
        });
        folders.map(move |found| Plugin::open(workspace, found.path.to_path_buf(), None, scope))
    };
    let own = workspace.root.join(".claude");
    let project = among_skills(&own, Scope::Project)
        .filter(|_| config.user.as_ref() != Some(&own))
        .map(|plugin| {
            Plugin {
                needs_trust: true,
                ..plugin
            }
            .unless(
                !config.trust.is_trusted(),
                "a project's plugin needs trust",
                "run `muster review`, then trust the workspace",
            )
        });
    let others = config
        .user
        .iter()
        .flat_map(|user| among_skills(user, Scope::User))
        .chain(project)
        .chain(from_marketplaces(workspace, config));
    plugins.extend(others.map(|plugin| {
        let is_replaced = given.contains(&plugin.name);
        plugin.unless(is_replaced, "--plugin-dir replaces this plugin", "")
    }));
    plugins
}

fn from_marketplaces(workspace: &Workspace, config: &Config) -> Vec<Plugin> {
    let store = |name| {
        config
            .user
            .as_ref()
            .and_then(|user| json_file(workspace, &user.join("plugins").join(name)))
            .unwrap_or_else(|| Node::null().clone())
    };
    let (markets, installed) = (
        store("known_marketplaces.json"),
        store("installed_plugins.json"),
    );
    let installs: BTreeMap<&str, &Node> =
        installed.at(&["plugins"]).entries().into_iter().collect();
    let mut enabled = BTreeMap::new();
    for (id, value) in config.every(&["enabledPlugins"]).flat_map(Node::entries) {
        enabled.entry(id).or_insert(value.is_true());
    }
    installs
        .keys()
        .for_each(|id| _ = enabled.entry(id).or_insert(false));
    let plugin = |(id, is_enabled): (&str, bool)| {
        let (name, market) = id.rsplit_once('@')?;
        let known = markets.get(market);
        let root = match known
            .filter(|market| market.at(&["source", "source"]).text() == Some("directory"))
        {
            Some(market) => in_place(
                workspace,
                Path::new(market.at(&["installLocation"]).text()?),
                name,
            )?,
            None => {
                let counts = |record: &&Node| {
                    !matches!(record.at(&["scope"]).text(), Some("project" | "local"))
                        || record
                            .at(&["projectPath"])
                            .text()
                            .is_some_and(|path| Path::new(path) == workspace.root)
                };
                installs
                    .get(id)?
                    .items()
                    .iter()
                    .find(counts)?
                    .at(&["installPath"])
                    .text()?
                    .into()
            }
        };
        let scope = if root.starts_with(&workspace.root)
            && !config
                .user
                .as_ref()
                .is_some_and(|user| root.starts_with(user))
        {
            Scope::Project
        } else {
            Scope::Vendor
        };
        let plugin = Plugin::open(workspace, root, Some(name), scope).unless(
            !is_enabled,
            "the plugin is not enabled in `enabledPlugins`",
            "",
        );
        Some(plugin.unless(known.is_none(), "the plugin's marketplace is not known", ""))
    };
    enabled.into_iter().filter_map(plugin).collect()
}

/// Where a marketplace that is a local folder keeps a plugin.
pub fn in_place(workspace: &Workspace, market: &Path, name: &str) -> Option<PathBuf> {
    let catalogue = json_file(workspace, &market.join(".claude-plugin/marketplace.json"))?;
    let entry = catalogue
        .at(&["plugins"])
        .items()
        .iter()
        .find(|entry| entry.at(&["name"]).text() == Some(name))?;
    Some(
        market
            .join(entry.at(&["source"]).text()?)
            .components()
            .collect(),
    )
}

/// A plugin's agents as a source, unless it has none.
pub fn agents(workspace: &Workspace, plugin: &Plugin) -> Option<Discovered> {
    let source = Source {
        label: format!("plugin {}", plugin.name),
        package: Some((plugin.name.clone(), plugin.root.clone())),
        withheld_without_trust: if plugin.needs_trust && plugin.off.is_none() {
            WithheldWithoutTrust::Everything
        } else {
            WithheldWithoutTrust::Nothing
        },
        ..folders::source(
            workspace,
            plugin.root.join("agents"),
            "plugin",
            plugin.scope,
        )
    };
    let listed = plugin.manifest.get("agents");
    let skip = |found: &DirEntry| {
        let linked = || {
            found
                .is_link
                .then(|| Skip::new("links in a plugin are not followed", "copy the file in"))
        };
        plugin
            .off
            .clone()
            .or_else(linked)
            .or_else(|| folders::unless_markdown(&found.path, true))
    };
    let replaced = listed.map(|_| {
        Skip::new(
            "the manifest's `agents` list replaces this folder",
            "add the file to that list, as ./path",
        )
    });
    let mut discovered = folders::scan(workspace, source, Depth::Deep(Links::Stop), |found| {
        skip(found).or(replaced.clone())
    });
    let paths = listed
        .into_iter()
        .flat_map(|listed| listed.texts().chain(listed.text()))
        .filter_map(|path| path.strip_prefix("./"));
    for found in paths
        .filter_map(|path| workspace.files.find(&plugin.root.join(path)))
        .filter(|found| found.kind != Kind::Folder)
    {
        discovered.candidates.retain(
            |candidate| !matches!(candidate, Candidate::File(known, _) if known.path == found.path),
        );
        discovered
            .candidates
            .push(Candidate::File(found.clone(), skip(&found)));
    }
    discovered.source.presence = plugin
        .off
        .as_ref()
        .map_or(Presence::Present, |off| Presence::Unused(off.why.clone()));
    (!discovered.candidates.is_empty()).then_some(discovered)
}
