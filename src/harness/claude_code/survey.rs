//! What else Claude Code takes from a workspace: settings, servers, plugins and prompt text.

use std::path::{Path, PathBuf};

use super::plugins::{self, Catalogues, MANIFEST};
use super::{ClaudeCode, TABLE, config, header, instructions, servers, skills};
use crate::agent::{Capability, ConfigEffect, Outcome, Scope, Survey, TrustRequirement};
use crate::base::limits;
use crate::format::{self, Node, ParseError};
use crate::fs::File;
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::hooks::{command_line, under_event};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::{Untrusted, counted};

const UNASKED: &str = "print mode applies it without asking";
const PROMPT_TEXT: &[&str] = &[
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    ".claude/CLAUDE.md",
    ".claude/rules",
    ".claude/commands",
    ".claude/skills",
    ".claude/output-styles",
    ".claude/agent-memory",
    ".claude/agent-memory-local",
];

pub fn survey(claude: &ClaudeCode) -> Survey {
    let (workspace, config) = (&claude.workspace, &claude.config);
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::AppliesAlready);
    // Outside a repository, the folders above are the user's rather than the workspace's.
    let own = |folder: &&PathBuf| config.in_repository || **folder == workspace.root;
    let mut command_paths = Vec::new();
    for folder in config.projects.iter().filter(own) {
        command_paths.push(folder.join(".claude/commands"));
        PROMPT_TEXT
            .iter()
            .for_each(|path| surveyor.prompt_text(&folder.join(path)));
        let path = folder.join(".mcp.json");
        if let Some(root) = json(claude, &mut surveyor, &path) {
            server_list(
                &mut surveyor,
                &path,
                root.at(&["mcpServers"]),
                "at start-up; print mode does not ask",
            );
        }
    }
    let instructions = instructions::files(claude, false);
    for file in instructions.bodies.iter().filter_map(|body| body.file()) {
        if file.path.starts_with(&workspace.root) {
            surveyor.prompt_text(&file.path);
        }
    }
    for gap in instructions.gaps {
        if is_supplied(claude, &gap.path) {
            unexamined(claude, &mut surveyor, &gap.path, gap.cause);
        }
    }
    let mut reader = ConfigReader::new(workspace);
    let mut roots: Vec<(PathBuf, TrustRequirement)> = Vec::new();
    for path in config::project_settings(workspace) {
        surveyor.gate = TrustRequirement::AppliesAlready;
        let Some(root) = json(claude, &mut surveyor, &path) else {
            continue;
        };
        hook_list(&mut surveyor, &path, root.at(&["hooks"]), UNASKED);
        settings(&mut surveyor, &path, &root);
        guards(claude, &mut surveyor, &path, root.at(&["permissions"]));
        roots.extend(
            offered_plugins(claude, &mut reader, &root)
                .into_iter()
                .map(|root| (root, TrustRequirement::Unknown)),
        );
    }
    // A plugin whose manifest muster cannot read is examined too: Claude Code's parser may differ.
    let supplied = claude.plugins.iter().filter(|plugin| {
        plugin.scope == Scope::Project && (plugin.needs_trust || plugin.off.is_none())
    });
    roots.extend(supplied.map(|plugin| {
        (
            plugin.root.clone(),
            if plugin.needs_trust {
                TrustRequirement::NeedsTrust
            } else {
                TrustRequirement::AppliesAlready
            },
        )
    }));
    for (root, gate) in roots {
        (surveyor.gate, surveyor.base) = (gate, Some(root.clone()));
        command_paths.extend(plugin(claude, &mut surveyor, &root));
    }
    (surveyor.gate, surveyor.base) = (TrustRequirement::Unknown, None);
    invoked_skills(claude, &mut surveyor, &command_paths);
    // A catalogue that muster cannot read hides the plugins that it lists.
    let undecided = claude
        .problems
        .iter()
        .filter(|problem| problem.effect == ConfigEffect::Unknown);
    for problem in undecided.chain(&reader.problems) {
        if is_supplied(claude, &problem.path) {
            unexamined(
                claude,
                &mut surveyor,
                &problem.path,
                problem.cause.to_string(),
            );
        }
    }
    surveyor.survey
}

/// Whether `path` is the workspace's rather than the user's.
fn is_supplied(claude: &ClaudeCode, path: &Path) -> bool {
    let config = &claude.config;
    let in_repository = config.in_repository
        && config
            .projects
            .iter()
            .any(|folder| path.starts_with(folder));
    path.starts_with(&claude.workspace.root) || in_repository
}

/// Reports that `path` could not be examined, unless the review says so already.
fn unexamined(claude: &ClaudeCode, surveyor: &mut Surveyor, path: &Path, cause: String) {
    let survey = &surveyor.survey;
    let is_reported = survey
        .grants
        .iter()
        .any(|grant| *grant.path == *path && matches!(grant.power, Capability::Unexamined(_)));
    // The review itself reports each listed file that cannot be read.
    let fails_later = super::prompt::unreadable(&claude.workspace, path).is_some()
        && survey.files.iter().any(|(found, _)| *found.path == *path);
    if !is_reported && !fails_later {
        surveyor.grant(path, Capability::Unexamined(cause), "may read it");
    }
}

/// A JSON file's tree. Comments and trailing commas make it `unchecked`, and still hide no command.
fn json(claude: &ClaudeCode, surveyor: &mut Surveyor, path: &Path) -> Option<Node> {
    surveyor.settings(path).or_else(|| {
        let file = claude.workspace.files.text(path)?;
        format::json::parse_with_comments(file.raw()).ok()
    })
}

fn guards(claude: &ClaudeCode, surveyor: &mut Surveyor, path: &Path, permissions: &Node) {
    // The rules of a dropped file guard nothing, so a change that breaks the file removes them.
    if claude
        .config
        .settings
        .iter()
        .any(|file| *file.path == *path)
    {
        surveyor.guards(path, permissions);
    }
    for kind in ["deny", "ask"] {
        if permissions.at(&[kind]).items().len() > limits::LIST_ITEMS {
            let limit = limits::LIST_ITEMS;
            let cause = format!("the file has more {kind} rules than muster's limit of {limit}");
            unexamined(claude, surveyor, path, cause);
        }
    }
}

/// Whether a project's setting waits for trust, and that in words.
fn gate(key: &str, value: &str) -> (TrustRequirement, &'static str) {
    match (key, value) {
        ("permissions.allow", _) => (
            TrustRequirement::NeedsTrust,
            "once the workspace is trusted",
        ),
        ("permissions.defaultMode", "acceptEdits") => (TrustRequirement::AppliesAlready, UNASKED),
        ("permissions.defaultMode", "bypassPermissions") => (
            TrustRequirement::Unknown,
            "from a project, this mode had no effect in the version that was observed",
        ),
        _ if TABLE.list("settings_seen_untrusted").contains(&key) => {
            (TrustRequirement::AppliesAlready, UNASKED)
        }
        _ => (
            TrustRequirement::Unknown,
            "whether it waits for trust was not observed",
        ),
    }
}

fn hook_list(surveyor: &mut Surveyor, path: &Path, events: &Node, when: &'static str) {
    // Every event counts: one that muster does not know may be one that Claude Code has since gained.
    for (event, groups) in events.entries() {
        for hook in under_event(event, groups, &Outcome::Applies.because(""), false).0 {
            surveyor.grant(path, Capability::Hook(hook), when);
        }
    }
}

fn server_list(surveyor: &mut Surveyor, path: &Path, list: &Node, when: &'static str) {
    for (name, config) in list.entries() {
        surveyor.grant(
            path,
            Capability::Server(servers::configured(name, config)),
            when,
        );
    }
}

fn settings(surveyor: &mut Surveyor, path: &Path, root: &Node) {
    let mut report = |key: &str, line, effect: &'static str, value: Untrusted| {
        let (requirement, when) = gate(key, value.raw());
        surveyor.gate = requirement;
        let power = Capability::Setting {
            key: key.to_owned(),
            line,
            effect,
            value,
            runs: effect == "runs a program" || key == "env",
        };
        surveyor.grant(path, power, when);
    };
    servers::environment(root.at(&["env"]))
        .for_each(|(line, pair)| report("env", line, "sets the environment", pair));
    for (effect, key) in TABLE
        .map("settings")
        .iter()
        .flat_map(|(effect, keys)| keys.iter().map(move |key| (*effect, *key)))
    {
        let node = root.at(&key.split('.').collect::<Vec<_>>());
        let named = node
            .entries()
            .into_iter()
            .filter(|(_, value)| !value.is_false());
        let named = named.map(|(name, value)| (value.line, with_origin(name, value)));
        let plain = node
            .items()
            .iter()
            .chain([node])
            .filter(|value| !value.is_false())
            .filter_map(|value| Some((value.line, value.scalar()?)));
        plain
            .chain(named)
            .for_each(|(line, value)| report(key, line, effect, Untrusted::command(value)));
    }
    let mode = root.at(&["permissions", "defaultMode"]);
    if let Some(name) = mode
        .text()
        .filter(|mode| !["default", "manual", "plan", "dontAsk"].contains(mode))
    {
        report(
            "permissions.defaultMode",
            mode.line,
            "loosens the permission mode",
            Untrusted::command(name),
        );
    }
    if root.at(&["sandbox", "enabled"]).is_false() {
        report(
            "sandbox.enabled",
            root.at(&["sandbox", "enabled"]).line,
            "weakens the sandbox",
            Untrusted::command("false"),
        );
    }
}

fn with_origin(name: &str, entry: &Node) -> String {
    let origin = ["repo", "url", "path", "package"]
        .iter()
        .find_map(|key| entry.at(&["source", key]).text());
    origin.map_or_else(|| name.to_owned(), |origin| format!("{name} from {origin}"))
}

/// Plugins that the settings enable from a marketplace inside the workspace.
fn offered_plugins(
    claude: &ClaudeCode,
    reader: &mut ConfigReader,
    settings: &Node,
) -> Vec<PathBuf> {
    let mut catalogues = Catalogues::default();
    let workspace = &claude.workspace;
    let enabled = settings
        .at(&["enabledPlugins"])
        .entries()
        .into_iter()
        .filter(|(_, value)| value.is_true());
    let root = |(id, _): (&str, &Node)| {
        let (name, market) = id.rsplit_once('@')?;
        let folder = settings
            .at(&["extraKnownMarketplaces", market, "source", "path"])
            .text()?;
        let root = workspace.files.real_path(&catalogues.in_place(
            reader,
            &workspace.root.join(folder),
            name,
        )?)?;
        root.starts_with(&workspace.root).then_some(root)
    };
    enabled.filter_map(root).collect()
}

/// Surveys one plugin, and returns the files and folders that hold its commands.
fn plugin(claude: &ClaudeCode, surveyor: &mut Surveyor, root: &Path) -> Vec<PathBuf> {
    const WHEN: &str = "when the project's plugin loads";
    let manifest_path = root.join(MANIFEST);
    let manifest = json(claude, surveyor, &manifest_path).unwrap_or_default();
    for (key, default) in [
        ("hooks", "hooks/hooks.json"),
        ("mcpServers", ".mcp.json"),
        ("lspServers", ".lsp.json"),
        ("monitors", "monitors/monitors.json"),
    ] {
        let declared = manifest.at(&[key]);
        let mut paths: Vec<PathBuf> = declared
            .texts()
            .chain(declared.text())
            .chain([default])
            .map(|path| root.join(path).components().collect())
            .collect();
        paths.dedup();
        let in_files: Vec<_> = paths
            .into_iter()
            .filter_map(|path| Some((json(claude, surveyor, &path)?, path)))
            .collect();
        let inline = declared
            .items()
            .iter()
            .chain([declared])
            .filter(|node| node.is_map())
            .map(|node| (node, &manifest_path));
        for (node, path) in in_files
            .iter()
            .map(|(node, path)| (node, path))
            .chain(inline)
        {
            let node = node.get(key).unwrap_or(node);
            match key {
                "hooks" => hook_list(surveyor, path, node, WHEN),
                "mcpServers" => server_list(surveyor, path, node, WHEN),
                _ => {
                    for entry in node
                        .items()
                        .iter()
                        .chain(node.pairs().iter().map(|(_, entry)| entry))
                        .chain([node])
                    {
                        let Some(program) = entry.at(&["command"]).text() else {
                            continue;
                        };
                        let value = Untrusted::command(command_line(program, entry.at(&["args"])));
                        surveyor.grant(
                            path,
                            Capability::Setting {
                                key: key.to_owned(),
                                line: entry.line,
                                effect: "runs a program",
                                value,
                                runs: true,
                            },
                            WHEN,
                        );
                    }
                }
            }
        }
    }
    let commands = component_paths(root, &manifest, "commands");
    for path in component_paths(root, &manifest, "skills")
        .iter()
        .chain(&commands)
    {
        surveyor.prompt_text(path);
    }
    commands
}

/// A plugin's folder called `key`, and the places that its manifest lists under that key.
fn component_paths(root: &Path, manifest: &Node, key: &str) -> Vec<PathBuf> {
    let listed = manifest.at(&[key]);
    let mut paths = vec![root.join(key)];
    for path in listed.texts().chain(listed.text()) {
        if let Some(path) = plugins::inside(root, path)
            && !paths.iter().any(|known| path.starts_with(known))
        {
            paths.push(path);
        }
    }
    paths
}

/// Whether frontmatter that does not parse has something like a `hooks` key.
fn seems_to_declare_hooks(file: &File) -> bool {
    let Ok(split) = header::split(file) else {
        return false;
    };
    let mut after_word = split.header.split("hooks").skip(1);
    after_word.any(|rest| {
        rest.trim_start_matches(['"', '\''])
            .trim_start()
            .starts_with(':')
    })
}

/// Skills and commands can carry hooks and commands that wait until they are invoked.
fn invoked_skills(claude: &ClaudeCode, surveyor: &mut Surveyor, command_paths: &[PathBuf]) {
    let is_invocable = |path: &Path| {
        path.ends_with("SKILL.md") || command_paths.iter().any(|known| path.starts_with(known))
    };
    let found = surveyor
        .survey
        .files
        .iter()
        .filter(|(found, _)| is_invocable(&found.path));
    let mut files: Vec<_> = found
        .filter_map(|(found, _)| claude.workspace.files.read(found).ok())
        .collect();
    // An instruction file may import a skill, which is then listed twice.
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    let mut with_commands = std::collections::HashSet::new();
    for file in &files {
        let (front, text) = skills::front_and_text(file);
        let front = match front {
            Ok(front) => front,
            Err(error) => {
                if matches!(error, ParseError::Undecided(_)) || seems_to_declare_hooks(file) {
                    let cause = format!(
                        "its frontmatter may declare hooks, and muster cannot parse it: {error}"
                    );
                    surveyor.grant(&file.path, Capability::Unexamined(cause), "may read it");
                }
                Node::default()
            }
        };
        hook_list(
            surveyor,
            &file.path,
            front.at(&["hooks"]),
            "while the skill is in use; this was not observed",
        );
        with_commands.extend((!skills::commands(file, text).is_empty()).then_some(&file.path));
    }
    if !with_commands.is_empty() {
        let count = counted(with_commands.len(), "skill or command file");
        surveyor.survey.not_examined.push(
            format!("commands that run when invoked, in {count}; only those that an agent preloads are listed").into(),
        );
    }
}
