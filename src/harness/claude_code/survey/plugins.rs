//! What the plugins inside a workspace can run.

use std::path::{Path, PathBuf};

use super::record;
use crate::agent::{Capability, Scope, Setting, SettingEffect, TrustRequirement};
use crate::format::Node;
use crate::harness::claude_code::fields::one_or_many;
use crate::harness::claude_code::folders;
use crate::harness::claude_code::plugins::{Catalogues, MANIFEST, path_inside};
use crate::harness::claude_code::session::ClaudeCode;
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::servers::command_line;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

const WHEN: &str = "uses it when the project's plugin loads";

/// A plugin that the workspace supplies.
pub(super) struct OwnPlugin {
    root: PathBuf,
    requirement: TrustRequirement,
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
                requirement: TrustRequirement::Unknown,
            });
        }
    }
    own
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
    let manifest = record::json(workspace, surveyor, &root.join(MANIFEST)).unwrap_or_default();
    for part in Part::ALL {
        survey_part(workspace, surveyor, root, &manifest, part);
    }
    let skills = text_paths(root, &manifest, "skills");
    let commands = text_paths(root, &manifest, "commands");
    for path in skills.iter().chain(&commands) {
        surveyor.prompt_text(path);
    }
    surveyor.base = None;
    commands
}

/// Records one part from its default file, from the files that the manifest names, and from the manifest.
fn survey_part(
    workspace: &Workspace,
    surveyor: &mut Surveyor,
    root: &Path,
    manifest: &Node,
    part: Part,
) {
    let declared = manifest.at(&[part.key()]);
    let mut files: Vec<PathBuf> = one_or_many(declared)
        .chain([part.default_file()])
        .map(|written| folders::joined(root, written))
        .collect();
    files.dedup();
    for path in files {
        if let Some(content) = record::json(workspace, surveyor, &path) {
            record_part(surveyor, &path, &content, part);
        }
    }
    for inline in declared.items().iter().chain([declared]) {
        if inline.is_map() {
            record_part(surveyor, &root.join(MANIFEST), inline, part);
        }
    }
}

fn record_part(surveyor: &mut Surveyor, path: &Path, content: &Node, part: Part) {
    // The content may or may not be wrapped in the part's key.
    let content = content.get(part.key()).unwrap_or(content);
    match part {
        Part::Hooks => record::hooks(surveyor, path, content, WHEN),
        Part::McpServers => record::servers(surveyor, path, content, WHEN),
        Part::LanguageServers | Part::Monitors => record_programs(surveyor, path, content, part),
    }
}

/// Records the `command` of one entry, or of each in a list or an object of them.
fn record_programs(surveyor: &mut Surveyor, path: &Path, content: &Node, part: Part) {
    for entry in content.children().chain([content]) {
        if let Some(program) = entry.at(&["command"]).text() {
            let setting = Setting {
                key: part.key().to_owned(),
                line: entry.line,
                effect: SettingEffect::RunsProgram,
                value: Untrusted::command(command_line(program, entry.at(&["args"]))),
            };
            surveyor.add(path, Capability::Setting(setting), WHEN);
        }
    }
}

/// A plugin's folder called `key`, and the other places that its manifest lists under that key.
fn text_paths(root: &Path, manifest: &Node, key: &str) -> Vec<PathBuf> {
    let mut paths = vec![root.join(key)];
    for written in one_or_many(manifest.at(&[key])) {
        if let Some(path) = path_inside(root, written)
            && !paths.iter().any(|known| path.starts_with(known))
        {
            paths.push(path);
        }
    }
    paths
}
