//! What the plugins inside a workspace can run.

use std::path::{Path, PathBuf};

use super::record;
use crate::agent::{Capability, Scope, Setting, SettingEffect, TrustRequirement};
use crate::format::Node;
use crate::harness::claude_code::folders;
use crate::harness::claude_code::plugins::{Catalogues, Listing, MANIFEST, path_inside};
use crate::harness::claude_code::session::ClaudeCode;
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::servers::command_line;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::{Untrusted, listed};
use crate::workspace::Workspace;

const ONCE_LOADED: &str = "uses it when the project's plugin loads";
const ONCE_INSTALLED: &str = "uses it once you install the plugin";

/// The folders of a plugin that hold what it runs. `bin` is put on the `PATH`.
const SCRIPT_FOLDERS: [&str; 7] = [
    "agents", "bin", "commands", "hooks", "monitors", "scripts", "skills",
];

/// A plugin that the workspace supplies.
pub(super) struct OwnPlugin {
    pub root: PathBuf,
    requirement: TrustRequirement,
    /// When Claude Code uses it, in words that follow its name.
    when: &'static str,
}

/// The parts of a plugin that run programs.
#[derive(Clone, Copy)]
enum Part {
    Hooks,
    McpServers,
    LanguageServers,
    Monitors,
}

impl Part {
    const ALL: [Self; 4] = [
        Self::Hooks,
        Self::McpServers,
        Self::LanguageServers,
        Self::Monitors,
    ];

    /// The key under which the manifest holds it, or names files that do.
    fn key(self) -> &'static str {
        match self {
            Self::Hooks => "hooks",
            Self::McpServers => "mcpServers",
            Self::LanguageServers => "lspServers",
            Self::Monitors => "monitors",
        }
    }

    /// The file that is read whether or not the manifest names it.
    fn default_file(self) -> &'static str {
        match self {
            Self::Hooks => "hooks/hooks.json",
            Self::McpServers => ".mcp.json",
            Self::LanguageServers => ".lsp.json",
            Self::Monitors => "monitors/monitors.json",
        }
    }
}

/// The workspace's plugins that Claude Code knows of already.
pub(super) fn installed(claude: &ClaudeCode) -> Vec<OwnPlugin> {
    let mut own = Vec::new();
    for plugin in &claude.plugins {
        if plugin.scope != Scope::Project {
            continue;
        }
        // One that needs trust is examined even if its manifest seems broken: Claude Code's parser may differ.
        let requirement = if plugin.needs_trust {
            TrustRequirement::Folder
        } else if plugin.loads() {
            TrustRequirement::None
        } else {
            continue;
        };
        own.push(OwnPlugin {
            root: plugin.root.clone(),
            requirement,
            when: ONCE_LOADED,
        });
    }
    own
}

/// The plugins that a settings file enables from a marketplace inside the workspace.
pub(super) fn offered(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    settings: &Node,
) -> Vec<OwnPlugin> {
    let mut catalogues = Catalogues::default();
    let mut own = Vec::new();
    for (id, enabled) in settings.at(&["enabledPlugins"]).entries() {
        let Some((name, marketplace)) = id.rsplit_once('@') else {
            continue;
        };
        let folder = settings.at(&["extraKnownMarketplaces", marketplace, "source", "path"]);
        if enabled.is_true()
            && let Some(folder) = folder.text()
            && let Some(listed) = catalogues.locate(reader, &workspace.root.join(folder), name)
            && let Some(root) = workspace.files.real_path(&listed)
            && root.starts_with(&workspace.root)
        {
            own.push(OwnPlugin {
                root,
                // Claude Code adds a project's marketplace only once the workspace is trusted.
                requirement: TrustRequirement::Folder,
                when: ONCE_LOADED,
            });
        }
    }
    own
}

/// The plugins that the workspace publishes.
pub(super) fn published(claude: &ClaudeCode) -> Vec<OwnPlugin> {
    claude
        .published
        .plugins
        .iter()
        .map(|plugin| to_install(&plugin.root))
        .collect()
}

fn to_install(root: &Path) -> OwnPlugin {
    OwnPlugin {
        root: root.to_owned(),
        requirement: TrustRequirement::Folder,
        when: ONCE_INSTALLED,
    }
}

/// Surveys one plugin, and returns the files and folders that hold its slash commands.
pub(super) fn survey(
    workspace: &Workspace,
    surveyor: &mut Surveyor,
    plugin: &OwnPlugin,
) -> Vec<PathBuf> {
    let root = &plugin.root;
    surveyor.requirement = plugin.requirement;
    surveyor.base = Some(root.clone());
    for part in Part::ALL {
        survey_file(
            workspace,
            surveyor,
            &folders::joined(root, part.default_file()),
            part,
            plugin.when,
        );
    }
    surveyor.prompt_texts(root, &["agents", "skills", "commands", "output-styles"]);
    surveyor
        .survey
        .script_folders
        .extend(SCRIPT_FOLDERS.map(|name| root.join(name)));

    let path = root.join(MANIFEST);
    let manifest = record::json(workspace, surveyor, &path).unwrap_or_default();
    let mut commands = survey_manifest(workspace, surveyor, plugin, &path, &manifest);
    commands.push(root.join("commands"));
    commands
}

/// Surveys the workspace's marketplaces, and returns the places that their entries give for slash commands.
pub(super) fn survey_marketplaces(claude: &ClaudeCode, surveyor: &mut Surveyor) -> Vec<PathBuf> {
    let workspace = &claude.workspace;
    surveyor.requirement = TrustRequirement::Folder;
    for path in &claude.published.catalogues {
        record::json(workspace, surveyor, path);
    }
    let mut commands = Vec::new();
    let mut elsewhere = Vec::new();
    for Listing {
        catalogue,
        entry,
        root,
    } in &claude.published.listings
    {
        if root.is_none() {
            elsewhere.push(entry.at(&["name"]).text().unwrap_or("one without a name"));
        }
        let plugin = to_install(root.as_deref().or(catalogue.parent()).unwrap_or(catalogue));
        commands.extend(survey_manifest(
            workspace, surveyor, &plugin, catalogue, entry,
        ));
    }
    if !elsewhere.is_empty() {
        let names = listed(elsewhere, 5);
        surveyor
            .survey
            .not_examined
            .push(format!("the plugins that a marketplace takes from elsewhere: {names}").into());
    }
    commands
}

/// Records what a manifest holds or names, and returns the places that it gives for slash commands.
fn survey_manifest(
    workspace: &Workspace,
    surveyor: &mut Surveyor,
    plugin: &OwnPlugin,
    path: &Path,
    manifest: &Node,
) -> Vec<PathBuf> {
    let root = &plugin.root;
    surveyor.base = Some(root.clone());
    for part in Part::ALL {
        let declared = manifest.at(&[part.key()]);
        for written in declared.one_or_many() {
            survey_file(
                workspace,
                surveyor,
                &folders::joined(root, written),
                part,
                plugin.when,
            );
        }
        for inline in declared
            .items()
            .iter()
            .chain([declared])
            .filter(|inline| inline.is_map())
        {
            record_part(surveyor, path, inline, part, plugin.when);
        }
    }
    surveyor.base = None;

    for key in ["agents", "skills", "commands", "outputStyles"] {
        for place in text_paths(root, manifest, key) {
            surveyor.prompt_text(&place);
            // The plugin's own folder may be a whole repository.
            if place != *root {
                surveyor.survey.script_folders.push(place);
            }
        }
    }
    text_paths(root, manifest, "commands")
}

fn survey_file(
    workspace: &Workspace,
    surveyor: &mut Surveyor,
    path: &Path,
    part: Part,
    when: &'static str,
) {
    if let Some(content) = record::json(workspace, surveyor, path) {
        record_part(surveyor, path, &content, part, when);
    }
}

fn record_part(
    surveyor: &mut Surveyor,
    path: &Path,
    content: &Node,
    part: Part,
    when: &'static str,
) {
    // The content may or may not be wrapped in the part's key.
    let content = content.get(part.key()).unwrap_or(content);
    match part {
        Part::Hooks => record::hooks(surveyor, path, content, when),
        Part::McpServers => record::servers(surveyor, path, content, when),
        Part::LanguageServers | Part::Monitors => {
            record_programs(surveyor, path, content, part, when)
        }
    }
}

/// Records the `command` of one entry, or of each in a list or an object of them.
fn record_programs(
    surveyor: &mut Surveyor,
    path: &Path,
    content: &Node,
    part: Part,
    when: &'static str,
) {
    for entry in content.children().chain([content]) {
        if let Some(program) = entry.at(&["command"]).text() {
            let setting = Setting {
                key: part.key().to_owned(),
                line: entry.line,
                effect: SettingEffect::RunsProgram,
                value: Untrusted::command(command_line(program, entry.at(&["args"]))),
            };
            surveyor.add(path, Capability::Setting(setting), when);
        }
    }
}

/// The places that a manifest lists under `key`.
fn text_paths(root: &Path, manifest: &Node, key: &str) -> Vec<PathBuf> {
    let listed = manifest.at(&[key]);
    // Commands may also be a mapping of names to entries.
    let sources = listed
        .pairs()
        .iter()
        .filter_map(|(_, entry)| entry.at(&["source"]).text());
    listed
        .one_or_many()
        .chain(sources)
        .filter_map(|written| path_inside(root, written))
        .collect()
}
