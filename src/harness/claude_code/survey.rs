//! What else Claude Code takes from a workspace: settings, servers, plugins and prompt text.

use std::path::{Path, PathBuf};

use super::plugins::{self, MANIFEST};
use super::{ClaudeCode, TABLE, config, instructions, servers, skills};
use crate::agent::{Capability, Outcome, Scope, Survey, TrustRequirement};
use crate::format::Node;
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
    for folder in config.projects.iter().filter(own) {
        PROMPT_TEXT
            .iter()
            .for_each(|path| surveyor.prompt_text(&folder.join(path)));
        let path = folder.join(".mcp.json");
        if let Some(root) = surveyor.settings(&path) {
            server_list(
                &mut surveyor,
                &path,
                root.at(&["mcpServers"]),
                "at start-up; print mode does not ask",
            );
        }
    }
    let imported = instructions::files(claude, false)
        .into_iter()
        .filter_map(|body| Some(body.file()?.path.clone()));
    imported
        .filter(|path| path.starts_with(&workspace.root))
        .for_each(|path| surveyor.prompt_text(&path));
    let mut roots: Vec<(PathBuf, TrustRequirement)> = Vec::new();
    for path in config::project_settings(workspace) {
        surveyor.gate = TrustRequirement::AppliesAlready;
        let Some(root) = surveyor.settings(&path) else {
            continue;
        };
        hook_list(&mut surveyor, &path, root.at(&["hooks"]), UNASKED);
        settings(&mut surveyor, &path, &root);
        surveyor.guards(&path, root.at(&["permissions"]));
        roots.extend(
            offered_plugins(claude, &root)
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
        plugin(&mut surveyor, &root);
    }
    (surveyor.gate, surveyor.base) = (TrustRequirement::Unknown, None);
    invoked_skills(claude, &mut surveyor);
    surveyor.survey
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
        let was_seen = TABLE.list("settings_seen_untrusted").contains(&key);
        surveyor.gate = if was_seen {
            TrustRequirement::AppliesAlready
        } else {
            TrustRequirement::Unknown
        };
        let power = Capability::Setting {
            key: key.to_owned(),
            line,
            effect,
            value,
            runs: effect == "runs a program" || key == "env",
        };
        surveyor.grant(
            path,
            power,
            if was_seen {
                UNASKED
            } else {
                "whether it waits for trust was not observed"
            },
        );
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
fn offered_plugins(claude: &ClaudeCode, settings: &Node) -> Vec<PathBuf> {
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
        let root = workspace.files.real_path(&plugins::in_place(
            workspace,
            &workspace.root.join(folder),
            name,
        )?)?;
        root.starts_with(&workspace.root).then_some(root)
    };
    enabled.filter_map(root).collect()
}

fn plugin(surveyor: &mut Surveyor, root: &Path) {
    const WHEN: &str = "when the project's plugin loads";
    let manifest_path = root.join(MANIFEST);
    let manifest = surveyor
        .settings(&manifest_path)
        .unwrap_or_else(|| Node::null().clone());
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
            .filter_map(|path| Some((surveyor.settings(&path)?, path)))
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
    ["skills", "commands"]
        .iter()
        .for_each(|folder| surveyor.prompt_text(&root.join(folder)));
}

/// Skills and commands can carry hooks and commands that wait until they are invoked.
fn invoked_skills(claude: &ClaudeCode, surveyor: &mut Surveyor) {
    let is_invocable =
        |path: &Path| path.ends_with("SKILL.md") || path.iter().any(|step| step == "commands");
    let found = surveyor
        .survey
        .files
        .iter()
        .filter(|(found, _)| is_invocable(&found.path));
    let files: Vec<_> = found
        .filter_map(|(found, _)| claude.workspace.files.read(found).ok())
        .collect();
    let mut with_commands = std::collections::HashSet::new();
    for file in &files {
        let (front, text) = skills::front_and_text(file);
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
