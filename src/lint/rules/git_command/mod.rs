//! `git-command`: the workspace's own git configuration names a program that git would run.

mod config;
mod repositories;

use std::path::Path;

use self::config::{GitConfig, GitSetting, expand_home};
use self::repositories::Repository;
use crate::agent::TrustRequirement;
use crate::catalog::Catalog;
use crate::harness::GitUse;
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::text::Untrusted;
use crate::workspace::{Extent, Workspace};

/// A section, and the keys in it that name a program which a status, a diff or a checkout runs.
const PROGRAM_KEYS: &[(&str, &[&str])] = &[
    ("core", &["fsmonitor", "alternaterefscommand"]),
    ("filter", &["clean", "smudge", "process"]),
    ("diff", &["command", "textconv", "external"]),
    ("hook", &["command"]),
];

/// Keys whose programs fetch or check a signature. A checkout or a log can need either.
const HELPER_KEYS: &[(&str, &[&str])] = &[
    ("core", &["sshcommand", "gitproxy", "askpass"]),
    ("credential", &["helper"]),
    ("remote", &["uploadpack", "vcs"]),
    ("gpg", &["program", "defaultkeycommand"]),
];

const HOOKS: &[&str] = &[
    "post-checkout",
    "post-index-change",
    "reference-transaction",
];

/// The rule `git-command`.
pub(super) static RULE: Rule = Rule {
    id: "git-command",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Opening),
    is_shown_in_place: false,
    summary: "The workspace's own git configuration names a program that git would run.",
    explanation: "Harnesses read git status and make worktrees. `core.fsmonitor`, filter and diff drivers, \
                  fetch and signature helpers, and checkout hooks then run, in submodules too. A clone does \
                  not copy `.git/config`, but it does copy a folder that is laid out as a bare repository.",
    advice: "If you did not set it, remove it with an editor, or clone the repository afresh.",
    checks: &[Check::Catalog(programs)],
};

fn programs(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let workspace = &catalog.workspace;
    // The search of the whole workspace finds a subproject's repository too.
    if workspace.extent == Extent::Subfolder {
        return;
    }
    let git = &catalog.harness.runs_git;
    for repository in repositories::find(workspace) {
        for mut draft in of_repository(workspace, &repository, git) {
            draft.folder = Some(repository.root.clone());
            draft.subfolder = repository
                .is_apart
                .then(|| repository.root.as_path().into());
            drafts.push(draft.consequence(git.when));
        }
    }
}

fn of_repository(workspace: &Workspace, repository: &Repository, git: &GitUse) -> Vec<Draft> {
    let paths = vec![
        repository.common_folder.join("config"),
        repository.git_folder.join("config.worktree"),
    ];
    let config = GitConfig::read(workspace, paths);

    let mut drafts = Vec::new();
    for (path, cause) in config.gaps {
        // A file that was not examined could hold either kind.
        let draft = Draft::unchecked(format!("{cause}, and may name a program"));
        drafts.push(
            draft
                .in_file(Some(path))
                .waiting_for(git.programs.max(git.hooks)),
        );
    }
    drafts.extend(hooks_in(
        workspace,
        repository,
        &repository.common_folder.join("hooks"),
        git.hooks,
    ));
    for setting in &config.settings {
        if setting.is("core", "hookspath") {
            let folder = repository.root.join(expand_home(workspace, &setting.value));
            let requirement = if is_outside(workspace, repository, &folder) {
                git.programs
            } else {
                git.hooks
            };
            drafts.extend(hooks_in(workspace, repository, &folder, requirement));
        } else if names_a_program(setting)
            && (git.starts_file_monitor || !setting.is("core", "fsmonitor"))
        {
            drafts.push(of_setting(setting, git));
        }
    }
    drafts
}

fn is_in(setting: &GitSetting, table: &[(&str, &[&str])]) -> bool {
    table
        .iter()
        .any(|(section, keys)| *section == setting.section && keys.contains(&setting.key.as_str()))
}

fn names_a_program(setting: &GitSetting) -> bool {
    let booleans = ["", "true", "false", "yes", "no", "on", "off", "0", "1"];
    let is_boolean = booleans
        .iter()
        .any(|word| word.eq_ignore_ascii_case(&setting.value));
    // An address of this form is a command that git talks to.
    let is_command_address = setting.is("remote", "url") && setting.value.starts_with("ext::");
    is_command_address
        || (!is_boolean && (is_in(setting, PROGRAM_KEYS) || is_in(setting, HELPER_KEYS)))
}

fn of_setting(setting: &GitSetting, git: &GitUse) -> Draft {
    let requirement = if setting.section == "hook" {
        git.hooks
    } else if is_in(setting, HELPER_KEYS) && is_bare_name(&setting.value) {
        git.installed_helpers
    } else {
        git.programs
    };
    let key = format!("{}.{}", setting.section, setting.key);
    Draft::new("key", format!("git's `{key}` runs this command"))
        .in_file(Some(setting.path.clone()))
        .at(setting.line, "")
        .with_values(ValueKind::Command, [Untrusted::command(&setting.value)])
        .listed_as(Section::Opening, format!("git's `{key}`"))
        .waiting_for(requirement)
        .about(key)
}

fn is_bare_name(command: &str) -> bool {
    command.starts_with(|c: char| c.is_ascii_alphanumeric())
        && command
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.+-".contains(c))
}

fn is_outside(workspace: &Workspace, repository: &Repository, folder: &Path) -> bool {
    let common = &repository.common_folder;
    // A linked worktree's main checkout is part of the repository too.
    let main_checkout = common.parent().filter(|_| common.ends_with(".git"));
    let parts = [
        &repository.root,
        &repository.git_folder,
        main_checkout.unwrap_or(common),
    ];
    let real = workspace.files.real_path(folder);
    real.is_some_and(|real| !parts.iter().any(|part| real.starts_with(part)))
}

fn hooks_in(
    workspace: &Workspace,
    repository: &Repository,
    folder: &Path,
    requirement: TrustRequirement,
) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for hook in HOOKS
        .iter()
        .filter_map(|name| workspace.files.find(&folder.join(name)))
    {
        let command = match hook.path.strip_prefix(&repository.root) {
            Ok(inside) => Path::new(".").join(inside),
            Err(_) => hook.path.to_path_buf(),
        };
        let draft = Draft::new("hook", "git runs this hook")
            .in_file(Some(hook.path.clone()))
            .at(1, "")
            .with_values(
                ValueKind::Command,
                [Untrusted::command(command.to_string_lossy())],
            )
            .listed_as(Section::Opening, "git hook");
        drafts.push(draft.waiting_for(requirement));
    }
    drafts
}
