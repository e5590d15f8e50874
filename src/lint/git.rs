//! Programs that the workspace's own git configuration would have git run.

use std::path::Path;

use gix::bstr::ByteSlice;

use super::Rule;
use super::execution::{COMMANDS, first_word};
use super::finding::Draft;
use crate::catalog::Catalog;
use crate::text::{Position, Untrusted};
use crate::workspace::Workspace;

/// A section, and the keys in it that name a program which a status, a diff or a checkout runs.
const PROGRAM_KEYS: &[(&str, &[&str])] = &[
    ("core", &["fsmonitor", "alternaterefscommand"]),
    ("filter", &["clean", "smudge", "process"]),
    ("diff", &["command", "textconv", "external"]),
    ("remote", &["uploadpack"]),
    ("hook", &["command"]),
];
/// These run only in a partial clone, which fetches what a checkout needs.
const FETCH_KEYS: &[(&str, &[&str])] = &[
    ("core", &["sshcommand", "gitproxy", "askpass"]),
    ("credential", &["helper"]),
];
const HOOKS: &[&str] = &[
    "post-checkout",
    "post-index-change",
    "reference-transaction",
];
const MAX_FILES: usize = 32;

pub static GIT_COMMAND: Rule = Rule {
    id: "git-command",
    section: COMMANDS,
    summary: "The workspace's own git configuration names a program that git would run.",
    explanation: "Harnesses read git status and make worktrees. `core.fsmonitor`, filter and diff drivers, and checkout \
        hooks then run. A clone does not copy `.git/config`; an archive or a copied folder does.",
    advice: "If you did not set it, remove it with an editor, or clone the repository afresh.",
    catalog: Some(programs),
    ..Rule::BLANK
};

fn programs(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let workspace = &catalog.workspace;
    let Some(root) = workspace.repository_root(&workspace.root) else {
        return;
    };
    let (own, common) = workspace.git_folders(root);
    let mut configs = vec![common.join("config"), own.join("config.worktree")];
    let mut hook_folders = vec![common.join("hooks")];
    let mut next = 0;
    while let Some(path) = configs.get(next).cloned() {
        next += 1;
        if next > MAX_FILES {
            let message = format!(
                "git's configuration includes more than muster's limit of {MAX_FILES} files, and may name a program"
            );
            drafts.push(Draft::new(message).in_file(Some(configs[0].as_path().into()), None));
            break;
        }
        for (section, key, value) in read(workspace, &path, drafts) {
            match (section.as_str(), key.as_str()) {
                ("include" | "includeif", "path") => {
                    configs.push(crate::fs::without_dots(&path.with_file_name(value)))
                }
                ("core", "hookspath") => hook_folders.push(root.join(value)),
                _ => {}
            }
        }
    }
    let hooks = hook_folders.iter().flat_map(|folder| {
        HOOKS
            .iter()
            .filter_map(|hook| workspace.files.find(&folder.join(hook)))
    });
    drafts.extend(hooks.map(|hook| {
        let command = hook
            .path
            .strip_prefix(root)
            .map_or(hook.path.to_path_buf(), |inside| {
                Path::new(".").join(inside)
            });
        let file = workspace
            .files
            .read(&hook)
            .ok()
            .filter(|file| !crate::fs::is_private(&file.path));
        Draft::new("a git hook runs")
            .in_file(Some(hook.path.clone()), file.as_ref())
            .at(1, "")
            .running([Untrusted::command(command.to_string_lossy())])
    }));
    let (gate, when) = catalog.harness.runs_git;
    drafts
        .iter_mut()
        .for_each(|draft| (draft.gate, draft.consequence) = (Some(gate), when.into()));
}

/// Reports the programs in one file, and returns all its settings as section, key and value.
fn read(
    workspace: &Workspace,
    path: &Path,
    drafts: &mut Vec<Draft>,
) -> Vec<(String, String, String)> {
    let Some(found) = workspace.files.find(path) else {
        return Vec::new();
    };
    let file = workspace.files.read(&found).ok();
    let parse = |bytes| {
        gix::config::File::from_bytes_no_includes(
            bytes,
            gix::config::file::Metadata::api(),
            Default::default(),
        )
        .ok()
    };
    let Some((config, file)) = file
        .as_ref()
        .and_then(|file| Some((parse(file.bytes())?, file)))
    else {
        drafts.push(
            Draft::new("git's configuration cannot be examined, and may name a program")
                .in_file(Some(found.path.clone()), None),
        );
        return Vec::new();
    };
    let mut settings = Vec::new();
    for section in config.sections() {
        let name = section.header().name().to_str_lossy().to_lowercase();
        settings.extend(section.body().into_iter().map(|(key, value)| {
            (
                name.clone(),
                key.to_string().to_lowercase(),
                value.to_string(),
            )
        }));
    }
    let is_partial = settings
        .iter()
        .any(|(_, key, _)| key == "promisor" || key == "partialclone");
    let shows_signatures = settings.iter().any(|(_, key, _)| key == "showsignature");
    for (section, key, value) in &settings {
        let is_in = |table: &[(&str, &[&str])]| {
            table
                .iter()
                .any(|(name, keys)| name == section && keys.contains(&key.as_str()))
        };
        let is_program = is_in(PROGRAM_KEYS)
            || (is_partial && is_in(FETCH_KEYS))
            || (shows_signatures && section == "gpg" && key == "program");
        if is_program
            && !["", "true", "false", "yes", "no", "on", "off", "0", "1"]
                .contains(&value.to_lowercase().as_str())
        {
            let command = Untrusted::command(value);
            let line = Position::of(file.raw(), file.raw().find(value).unwrap_or_default()).line;
            let draft = Draft::new(format!("git's `{section}.{key}` runs"))
                .in_file(Some(found.path.clone()), Some(file));
            drafts.push(draft.at(line, first_word(&command)).running([command]));
        }
    }
    settings
}
