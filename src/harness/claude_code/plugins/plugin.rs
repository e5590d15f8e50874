//! One plugin: its manifest, its hooks, and whether it loads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::{ConfigEffect, Scope, Skip};
use crate::format::{Format, Node, ParseError};
use crate::fs::Kind;
use crate::harness::claude_code::guards::{self, HookError};
use crate::harness::claude_code::{folders, hooks};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Position, Untrusted};
use crate::workspace::Workspace;

/// Where a plugin's manifest is, under its folder.
pub(crate) const MANIFEST: &str = ".claude-plugin/plugin.json";

const DROPS_PLUGIN: &str = "Claude Code does not load the plugin, nor its agents, skills and hooks";

/// A plugin that Claude Code knows of.
pub(crate) struct Plugin {
    pub name: String,
    pub root: PathBuf,
    /// It is null for a plugin that has none.
    pub manifest: Node,
    /// The file that holds the manifest: its own, or the catalogue of its marketplace.
    pub manifest_path: PathBuf,
    /// Its mappings of events to hooks, each with the file that holds it.
    pub hooks: Vec<(Arc<Path>, Node)>,
    pub scope: Scope,
    /// Whether it loads only in a trusted workspace.
    pub needs_trust: bool,
    /// False for one that the workspace only publishes.
    pub is_installed: bool,
    /// Why it does not load.
    pub disabled: Option<Skip>,
}

impl Plugin {
    /// Reads the manifest of the plugin in `root`. `listed_name` is its name in a marketplace.
    pub(super) fn open(
        reader: &mut ConfigReader,
        root: PathBuf,
        listed_name: Option<&str>,
        scope: Scope,
    ) -> Self {
        let path = root.join(MANIFEST);
        let on_error = OnError::drops_file(DROPS_PLUGIN);
        let earlier_problems = reader.problems.len();
        let manifest = reader.read(&path, Format::Json, &on_error);
        if let Some(error) = manifest.as_ref().and_then(manifest_error) {
            reader.reject(&path, error, &on_error);
        }
        // A manifest that only muster cannot read does not stop the plugin.
        let is_broken = reader.problems[earlier_problems..]
            .iter()
            .any(|problem| problem.effect == ConfigEffect::DropsFile);

        let manifest = manifest.unwrap_or_default();
        let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
        let name = manifest.at(&["name"]).text().or(listed_name);
        let mut plugin = Self {
            name: name.unwrap_or(&folder_name).to_owned(),
            root,
            manifest,
            manifest_path: path,
            is_installed: true,
            hooks: Vec::new(),
            scope,
            needs_trust: false,
            disabled: None,
        };
        if is_broken {
            plugin.disable(
                "the plugin's manifest is not valid",
                "correct its plugin.json",
            );
        }
        plugin
    }

    /// The plugin of one entry in a catalogue. The entry is its manifest if it has no other.
    pub(super) fn listed(
        reader: &mut ConfigReader,
        root: PathBuf,
        catalogue: &Path,
        entry: &Node,
    ) -> Self {
        let mut plugin = Self::open(reader, root, entry.at(&["name"]).text(), Scope::Project);
        if plugin.manifest.is_null() {
            plugin.manifest = entry.clone();
            plugin.manifest_path = catalogue.to_owned();
        }
        plugin
    }

    /// Records each path in the manifest from which Claude Code takes nothing.
    pub(super) fn check_paths(&self, workspace: &Workspace, reader: &mut ConfigReader) {
        let skips =
            OnError::drops_value("Claude Code loads the plugin without it, and says nothing");
        for key in [
            "agents",
            "commands",
            "skills",
            "hooks",
            "mcpServers",
            "lspServers",
            "outputStyles",
        ] {
            let listed = self.manifest.at(&[key]);
            for node in listed.items().iter().chain([listed]) {
                let Some(written) = node.text().filter(|written| !written.contains("://")) else {
                    continue;
                };
                let (problem, fix) =
                    match workspace.files.find(&folders::joined(&self.root, written)) {
                        None => ("is not there", "correct the path, or remove it"),
                        Some(_) if key == "agents" && !written.starts_with("./") => {
                            ("does not start with `./`", "start it with `./`")
                        }
                        Some(entry) if key == "agents" && entry.kind == Kind::Folder => (
                            "is a folder",
                            "list each file, or remove the key to have `agents/` read",
                        ),
                        Some(_) => continue,
                    };
                let cause = format!(
                    "`{key}` names `{}`, which {problem}",
                    Untrusted::command(written)
                );
                reader.reject(
                    &self.manifest_path,
                    ParseError::syntax(Position::line(node.line), cause, fix),
                    &skips,
                );
            }
        }
    }

    /// Whether Claude Code loads it.
    pub(crate) fn loads(&self) -> bool {
        self.disabled.is_none()
    }

    /// Records why it does not load. The first reason is the one that is kept.
    pub(super) fn disable(&mut self, why: &'static str, fix: &'static str) {
        if self.loads() {
            self.disabled = Some(Skip::new(why, fix));
        }
    }

    /// Reads `hooks/hooks.json`, and what the manifest's `hooks` holds or names.
    pub(super) fn read_hooks(&mut self, reader: &mut ConfigReader) {
        let mut files = vec![self.root.join("hooks/hooks.json")];
        // The value is a path, an object of events, or a list of either.
        let declared = self.manifest.at(&["hooks"]);
        for entry in declared.items().iter().chain([declared]) {
            if entry.is_map() {
                let events = entry.get("hooks").unwrap_or(entry);
                self.hooks
                    .push((self.manifest_path.as_path().into(), events.clone()));
            } else if let Some(written) = entry.text()
                && let Some(path) = path_inside(&self.root, written)
                && !files.contains(&path)
            {
                files.push(path);
            }
        }
        for path in files {
            if let Some(events) = read_hook_file(reader, &path) {
                self.hooks.push((path.into(), events));
            }
        }
        self.check_hooks(reader);
    }

    fn check_hooks(&mut self, reader: &mut ConfigReader) {
        let mut has_broken_guard = false;
        for (path, events) in &self.hooks {
            if let Some(error) = guards::malformed(events) {
                reader.reject(path, error.in_json(), &OnError::drops_file(DROPS_PLUGIN));
                has_broken_guard = true;
            } else {
                hooks::report_skipped(reader, path, events);
            }
        }
        if has_broken_guard {
            self.disable(
                "one of the plugin's hooks that guard tool calls is malformed",
                "correct that hook",
            );
        }
    }
}

/// The mapping of events in one of a plugin's hook files.
fn read_hook_file(reader: &mut ConfigReader, path: &Path) -> Option<Node> {
    let on_error = OnError::drops_file("Claude Code loads the plugin without these hooks");
    let root = reader.read(path, Format::Json, &on_error)?;
    if root.get("hooks").is_none() && !root.pairs().is_empty() {
        let error = HookError::new(1, "the file has no `hooks` key");
        let on_error = OnError::drops_file("Claude Code runs no hook from it");
        reader.reject(path, error.in_json(), &on_error);
    }
    Some(root.at(&["hooks"]).clone())
}

fn manifest_error(manifest: &Node) -> Option<ParseError> {
    let name = manifest.at(&["name"]);
    let name_text = name.text().unwrap_or_default();
    if name_text.is_empty() || name_text.contains(' ') {
        return Some(ParseError::syntax(
            Position::line(name.line),
            "the manifest needs a `name` that is text without spaces",
            "use a name such as `my-plugin`",
        ));
    }
    if let Some(version) = manifest.get("version")
        && version.text().is_none()
    {
        return Some(ParseError::syntax(
            Position::line(version.line),
            "`version` is not text",
            "put it in quotes",
        ));
    }
    None
}

/// The place that a path in a manifest names. It must start with `./`, and stay inside the plugin.
pub(crate) fn path_inside(root: &Path, written: &str) -> Option<PathBuf> {
    let relative = Path::new(written.strip_prefix("./")?);
    let stays_inside = relative.is_relative() && relative.iter().all(|step| step != "..");
    stays_inside.then(|| folders::joined(root, relative))
}
