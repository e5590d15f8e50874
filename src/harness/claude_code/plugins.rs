//! Which plugins Claude Code loads, and where their agents are.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::Config;
use super::{hooks, settings};
use crate::agent::{
    Candidate, ConfigEffect, Discovered, Presence, Scope, Skip, Source, WithheldWithoutTrust,
};
use crate::format::{Format, Node, ParseError};
use crate::fs::{DirEntry, Kind, Links};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::folders::{self, Depth};
use crate::text::Position;
use crate::workspace::Workspace;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";

const DROPS_PLUGIN: &str = "Claude Code does not load the plugin, nor its agents, skills and hooks";

pub struct Plugin {
    pub name: String,
    pub root: PathBuf,
    pub manifest: Node,
    /// Its hooks by event, with the file that holds each set.
    pub hooks: Vec<(Arc<Path>, Node)>,
    pub scope: Scope,
    pub needs_trust: bool,
    /// Why it does not load.
    pub off: Option<Skip>,
}

impl Plugin {
    fn open(
        reader: &mut ConfigReader,
        root: PathBuf,
        listed_name: Option<&str>,
        scope: Scope,
    ) -> Self {
        let path = root.join(MANIFEST);
        let on_error = OnError::drops_file(DROPS_PLUGIN);
        let known_problems = reader.problems.len();
        let manifest = reader.read(&path, Format::Json, &on_error);
        if let Some(error) = manifest.as_ref().and_then(manifest_error) {
            reader.reject(&path, error, &on_error);
        }
        // A manifest that only muster cannot read does not stop the plugin.
        let is_broken = reader.problems[known_problems..]
            .iter()
            .any(|problem| problem.effect == ConfigEffect::DropsFile);
        let manifest = manifest.unwrap_or_default();
        let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
        let name = manifest.at(&["name"]).text().or(listed_name);
        let plugin = Self {
            name: name.unwrap_or(&folder_name).to_owned(),
            off: None,
            needs_trust: false,
            hooks: Vec::new(),
            root,
            manifest,
            scope,
        };
        plugin.unless(
            is_broken,
            "the plugin's manifest is not valid",
            "correct its plugin.json",
        )
    }

    /// Reads `hooks/hooks.json`, and what the manifest's `hooks` holds or names.
    fn read_hooks(&mut self, reader: &mut ConfigReader) {
        let declared = self.manifest.at(&["hooks"]);
        let mut paths = vec![self.root.join("hooks/hooks.json")];
        for entry in declared.items().iter().chain([declared]) {
            if entry.is_map() {
                let events = entry.get("hooks").unwrap_or(entry);
                self.hooks
                    .push((self.root.join(MANIFEST).into(), events.clone()));
            }
            if let Some(path) = entry.text().and_then(|path| inside(&self.root, path))
                && !paths.contains(&path)
            {
                paths.push(path);
            }
        }
        let on_error = OnError::drops_file("Claude Code loads the plugin without these hooks");
        for path in paths {
            let Some(root) = reader.read(&path, Format::Json, &on_error) else {
                continue;
            };
            if root.get("hooks").is_none() && !root.pairs().is_empty() {
                let cause = "the file has no `hooks` key";
                let error = ParseError::syntax(Position::START, cause, hooks::JSON_SHAPE);
                reader.reject(
                    &path,
                    error,
                    &OnError::drops_file("Claude Code runs no hook from it"),
                );
            }
            self.hooks.push((path.into(), root.at(&["hooks"]).clone()));
        }
        for (path, events) in &self.hooks {
            let Some((line, cause)) = hooks::malformed_guard(events) else {
                settings::report_skipped_hooks(reader, path, events);
                continue;
            };
            let error = ParseError::syntax(Position::line(line), cause, hooks::JSON_SHAPE);
            reader.reject(path, error, &OnError::drops_file(DROPS_PLUGIN));
            self.off = Some(Skip::new(
                "one of the plugin's hooks that guard tool calls is malformed",
                "correct that hook",
            ));
        }
    }

    fn unless(self, fails: bool, why: &'static str, fix: &'static str) -> Self {
        Self {
            off: self.off.clone().or(fails.then(|| Skip::new(why, fix))),
            ..self
        }
    }
}

fn manifest_error(manifest: &Node) -> Option<ParseError> {
    let name = manifest.at(&["name"]);
    if name
        .text()
        .is_none_or(|name| name.is_empty() || name.contains(' '))
    {
        return Some(ParseError::syntax(
            Position::line(name.line),
            "the manifest needs a `name` that is text without spaces",
            "use a name such as `my-plugin`",
        ));
    }
    let version = manifest.get("version")?;
    version.text().is_none().then(|| {
        let position = Position::line(version.line);
        ParseError::syntax(position, "`version` is not text", "put it in quotes")
    })
}

/// The place that a manifest's `path` names, unless it leads out of the plugin.
pub fn inside(root: &Path, path: &str) -> Option<PathBuf> {
    let relative = Path::new(path.strip_prefix("./")?);
    let stays = relative.is_relative() && relative.iter().all(|step| step != "..");
    stays.then(|| root.join(relative).components().collect())
}

/// Every plugin that Claude Code knows of, whether it loads or not.
pub fn find(workspace: &Workspace, config: &Config, reader: &mut ConfigReader) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    for root in workspace.flag_paths("plugin-dir") {
        plugins.push(Plugin::open(reader, root, None, Scope::Explicit));
    }
    let given: HashSet<String> = plugins.iter().map(|plugin| plugin.name.clone()).collect();

    let mut others = Vec::new();
    if let Some(user) = &config.user {
        others.extend(among_skills(workspace, reader, user, Scope::User));
    }
    let own = workspace.root.join(".claude");
    if config.user.as_ref() != Some(&own) {
        for mut plugin in among_skills(workspace, reader, &own, Scope::Project) {
            plugin.needs_trust = true;
            others.push(plugin.unless(
                !config.trust.is_trusted(),
                "a project's plugin needs trust",
                "run `muster review`, then trust the workspace",
            ));
        }
    }
    others.extend(from_marketplaces(workspace, config, reader));
    for plugin in others {
        let is_replaced = given.contains(&plugin.name);
        plugins.push(plugin.unless(is_replaced, "--plugin-dir replaces this plugin", ""));
    }
    for plugin in plugins.iter_mut().filter(|plugin| plugin.off.is_none()) {
        plugin.read_hooks(reader);
    }
    plugins
}

fn among_skills(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    base: &Path,
    scope: Scope,
) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    for found in reader.entries(&base.join("skills")) {
        if found.kind == Kind::Folder && workspace.files.exists(&found.path.join(MANIFEST)) {
            plugins.push(Plugin::open(reader, found.path.to_path_buf(), None, scope));
        }
    }
    plugins
}

fn from_marketplaces(
    workspace: &Workspace,
    config: &Config,
    reader: &mut ConfigReader,
) -> Vec<Plugin> {
    let Some(user) = &config.user else {
        return Vec::new();
    };
    let on_error = OnError::drops_file("Claude Code cannot find the plugins that this file lists");
    let markets = reader
        .read(
            &user.join("plugins/known_marketplaces.json"),
            Format::Json,
            &on_error,
        )
        .unwrap_or_default();
    let installed = reader
        .read(
            &user.join("plugins/installed_plugins.json"),
            Format::Json,
            &on_error,
        )
        .unwrap_or_default();
    let installs: BTreeMap<&str, &Node> =
        installed.at(&["plugins"]).entries().into_iter().collect();
    let mut enabled = BTreeMap::new();
    for (id, value) in config.every(&["enabledPlugins"]).flat_map(Node::entries) {
        enabled.entry(id).or_insert(value.is_true());
    }
    for id in installs.keys() {
        enabled.entry(id).or_insert(false);
    }

    let mut catalogues = Catalogues::default();
    let mut plugins = Vec::new();
    for (id, is_enabled) in enabled {
        let Some((name, market)) = id.rsplit_once('@') else {
            continue;
        };
        let known = markets.at(&[market]);
        let root = if known.at(&["source", "source"]).text() == Some("directory") {
            let folder = known.at(&["installLocation"]).text();
            folder.and_then(|folder| catalogues.in_place(reader, Path::new(folder), name))
        } else {
            installs
                .get(id)
                .and_then(|records| install_path(workspace, records))
        };
        let Some(root) = root else {
            continue;
        };
        let scope = if root.starts_with(&workspace.root) && !root.starts_with(user) {
            Scope::Project
        } else {
            Scope::Vendor
        };
        let plugin = Plugin::open(reader, root, Some(name), scope)
            .unless(
                !is_enabled,
                "the plugin is not enabled in `enabledPlugins`",
                "",
            )
            .unless(known.is_null(), "the plugin's marketplace is not known", "");
        plugins.push(plugin);
    }
    plugins
}

/// The folder of the first install record that counts for this workspace.
fn install_path(workspace: &Workspace, records: &Node) -> Option<PathBuf> {
    let record = records.items().iter().find(|record| {
        let project = record.at(&["projectPath"]).text().map(Path::new);
        !matches!(record.at(&["scope"]).text(), Some("project" | "local"))
            || project == Some(&workspace.root)
    })?;
    Some(record.at(&["installPath"]).text()?.into())
}

/// The catalogues of marketplaces that are local folders, each read once.
#[derive(Default)]
pub struct Catalogues(BTreeMap<PathBuf, Node>);

impl Catalogues {
    /// Where the marketplace in the folder `market` keeps the plugin `name`.
    pub fn in_place(
        &mut self,
        reader: &mut ConfigReader,
        market: &Path,
        name: &str,
    ) -> Option<PathBuf> {
        let catalogue = self
            .0
            .entry(market.to_owned())
            .or_insert_with(|| read_catalogue(reader, market));
        let entry = catalogue
            .at(&["plugins"])
            .items()
            .iter()
            .find(|entry| entry.at(&["name"]).text() == Some(name))?;
        let root = market.join(entry.at(&["source"]).text()?);
        Some(root.components().collect())
    }
}

fn read_catalogue(reader: &mut ConfigReader, market: &Path) -> Node {
    let path: PathBuf = market
        .join(".claude-plugin/marketplace.json")
        .components()
        .collect();
    let on_error = OnError::drops_file("Claude Code cannot find this marketplace's plugins");
    let Some(catalogue) = reader.read(&path, Format::Json, &on_error) else {
        return Node::default();
    };
    if !catalogue.at(&["plugins"]).is_list() {
        let cause = "the file has no list under `plugins`";
        let error = ParseError::syntax(Position::START, cause, "list the plugins there");
        reader.reject(&path, error, &on_error);
    }
    catalogue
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
