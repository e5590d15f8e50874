//! Programs that the workspace's own git configuration would have git run.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use gix::bstr::{BString, ByteSlice};
use gix::config::parse::{EventRef, Events};

use crate::agent::TrustRequirement;
use crate::catalog::Catalog;
use crate::fs::{File, without_dots};
use crate::harness::GitUse;
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::text::Untrusted;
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

/// The rule `git-command`.
pub(super) static RULE: Rule = Rule {
    id: "git-command",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Commands),
    is_shown_in_place: false,
    summary: "The workspace's own git configuration names a program that git would run.",
    explanation: "Harnesses read git status and make worktrees. `core.fsmonitor`, filter and diff drivers, and checkout \
        hooks then run. A clone does not copy `.git/config`; an archive or a copied folder does.",
    advice: "If you did not set it, remove it with an editor, or clone the repository afresh.",
    checks: &[Check::Catalog(programs)],
};

/// One key of git's configuration. `section` and `key` are in lower case.
struct Setting {
    section: String,
    key: String,
    value: String,
    file: Arc<File>,
    line: usize,
}

impl Setting {
    fn is(&self, section: &str, key: &str) -> bool {
        self.section == section && self.key == key
    }

    fn is_in(&self, table: &[(&str, &[&str])]) -> bool {
        table
            .iter()
            .any(|(section, keys)| *section == self.section && keys.contains(&self.key.as_str()))
    }

    fn is_boolean(&self) -> bool {
        ["", "true", "false", "yes", "no", "on", "off", "0", "1"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(&self.value))
    }

    fn gate(&self, git: &GitUse) -> TrustRequirement {
        let is_helper = self.is_in(FETCH_KEYS) || matches!(self.section.as_str(), "gpg" | "remote");
        if self.section == "hook" {
            git.hooks
        } else if is_helper && is_bare_name(&self.value) {
            git.installed_helpers
        } else {
            git.programs
        }
    }
}

fn is_bare_name(command: &str) -> bool {
    command.starts_with(|c: char| c.is_ascii_alphanumeric())
        && command
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.+-".contains(c))
}

fn programs(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let workspace = &catalog.workspace;
    let Some(root) = workspace.repository_root(&workspace.root) else {
        return;
    };
    let git = &catalog.harness.runs_git;
    let (own, common) = workspace.git_folders(root);
    let configs = vec![common.join("config"), own.join("config.worktree")];
    let settings = read_all(workspace, configs, git, drafts);
    report_settings(&settings, git, drafts);

    report_hooks(workspace, root, &common.join("hooks"), git.hooks, drafts);
    // A linked worktree's main checkout is part of the repository too.
    let main_checkout = common.parent().filter(|_| common.ends_with(".git"));
    let repository = [root, &own, main_checkout.unwrap_or(&common)];
    for setting in &settings {
        if setting.is("core", "hookspath") {
            let folder = root.join(expand_home(workspace, &setting.value));
            let real = workspace.files.real_path(&folder);
            let is_outside =
                real.is_some_and(|real| !repository.iter().any(|part| real.starts_with(part)));
            let gate = if is_outside { git.programs } else { git.hooks };
            report_hooks(workspace, root, &folder, gate, drafts);
        }
    }
    for draft in drafts {
        draft.consequence = git.when.into();
    }
}

fn expand_home(workspace: &Workspace, path: &str) -> PathBuf {
    match (workspace.home(), path.strip_prefix("~/")) {
        (Some(home), Some(rest)) => home.join(rest),
        _ => path.into(),
    }
}

/// `path` without `..`, each of which the system takes from wherever the links before it lead.
fn resolve_dots(workspace: &Workspace, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir
            && let Some(real) = workspace.files.real_path(&resolved)
        {
            resolved = real;
        }
        resolved = without_dots(&resolved.join(part));
    }
    resolved
}

fn report_settings(settings: &[Setting], git: &GitUse, drafts: &mut Vec<Draft>) {
    let is_partial = settings
        .iter()
        .any(|setting| matches!(setting.key.as_str(), "promisor" | "partialclone"));
    let shows_signatures = settings
        .iter()
        .any(|setting| setting.key == "showsignature");
    for setting in settings {
        let is_program = setting.is_in(PROGRAM_KEYS)
            || (is_partial && setting.is_in(FETCH_KEYS))
            || (shows_signatures && setting.is("gpg", "program"));
        if is_program && !setting.is_boolean() {
            drafts.push(
                Draft::new(
                    "key",
                    format!(
                        "git's `{}.{}` runs this command",
                        setting.section, setting.key
                    ),
                )
                .about(format!("{}.{}", setting.section, setting.key))
                .in_file(Some(setting.file.path.clone()))
                .at(setting.line, "")
                .with_values(ValueKind::Command, [Untrusted::command(&setting.value)])
                .waiting_for(setting.gate(git)),
            );
        }
    }
}

fn report_hooks(
    workspace: &Workspace,
    root: &Path,
    folder: &Path,
    gate: TrustRequirement,
    drafts: &mut Vec<Draft>,
) {
    for name in HOOKS {
        let Some(hook) = workspace.files.find(&folder.join(name)) else {
            continue;
        };
        let command = match hook.path.strip_prefix(root) {
            Ok(inside) => Path::new(".").join(inside),
            Err(_) => hook.path.to_path_buf(),
        };
        drafts.push(
            Draft::new("hook", "git runs this hook")
                .in_file(Some(hook.path.clone()))
                .at(1, "")
                .with_values(
                    ValueKind::Command,
                    [Untrusted::command(command.to_string_lossy())],
                )
                .waiting_for(gate),
        );
    }
}

/// The settings in `configs` and in the files that they include. What cannot be examined is reported.
fn read_all(
    workspace: &Workspace,
    mut configs: Vec<PathBuf>,
    git: &GitUse,
    drafts: &mut Vec<Draft>,
) -> Vec<Setting> {
    // A file that was not examined could hold either kind.
    let unknown_gate = git.programs.max(git.hooks);
    let mut all = Vec::new();
    let mut next = 0;
    while let Some(path) = configs.get(next).cloned() {
        next += 1;
        if next > MAX_FILES {
            let message = format!(
                "git's configuration includes more than muster's limit of {MAX_FILES} files, and may name a program"
            );
            let draft = Draft::unchecked(message).in_file(Some(configs[0].as_path().into()));
            drafts.push(draft.waiting_for(unknown_gate));
            break;
        }
        let Some(found) = workspace.files.find(&path) else {
            continue;
        };
        let Some(settings) = workspace.files.read(&found).ok().as_ref().and_then(parse) else {
            let draft =
                Draft::unchecked("git's configuration cannot be examined, and may name a program");
            drafts.push(
                draft
                    .in_file(Some(found.path.clone()))
                    .waiting_for(unknown_gate),
            );
            continue;
        };
        for setting in &settings {
            if setting.is("include", "path") || setting.is("includeif", "path") {
                let included = expand_home(workspace, &setting.value);
                configs.push(resolve_dots(workspace, &path.with_file_name(included)));
            }
        }
        all.extend(settings);
    }
    all
}

/// The settings in one file, each with the line of its key.
fn parse(file: &Arc<File>) -> Option<Vec<Setting>> {
    let events = Events::from_bytes(file.bytes(), None).ok()?;
    let mut settings = Vec::new();
    let mut section = String::new();
    let mut key = String::new();
    let mut value = BString::default();
    let mut line = 1;
    let mut key_line = 1;
    for event in events.iter() {
        match event {
            EventRef::Newline(ends) => line += ends.find_iter("\n").count(),
            EventRef::SectionHeader { name, .. } => section = name.to_str_lossy().to_lowercase(),
            EventRef::SectionValueName(name) => {
                key = name.to_str_lossy().to_lowercase();
                key_line = line;
                value.clear();
            }
            EventRef::ValueNotDone(part) => value.extend_from_slice(part),
            EventRef::Value(part) | EventRef::ValueDone(part) => {
                value.extend_from_slice(part);
                settings.push(Setting {
                    section: section.clone(),
                    key: key.clone(),
                    value: gix::config::value::normalize(value.as_bstr()).to_string(),
                    file: file.clone(),
                    line: key_line,
                });
            }
            _ => {}
        }
    }
    Some(settings)
}
