//! The `.env` file from which Gemini CLI takes variables that are not set yet.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::settings::setting;
use crate::agent::{SettingEffect, TrustRequirement};
use crate::format::Node;
use crate::fs::ReadError;
use crate::harness::gemini_cli::data::DATA;
use crate::harness::gemini_cli::folders;
use crate::harness::gemini_cli::variables::{self, Assignment};
use crate::harness::kit::parse_asset;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::{Untrusted, counted, secret, wildcard};
use crate::workspace::{Extent, Workspace};

const SYSTEM_PROMPT: &str = "GEMINI_SYSTEM_MD";

static GRADES: LazyLock<Grades> =
    LazyLock::new(|| parse_asset(include_str!("../../../../assets/grades.json")));

/// The part of muster's table of grades that matters whichever program inherits a variable.
#[derive(Deserialize)]
struct Grades {
    variables_that_load_code: Vec<String>,
}

/// Records the variables that the repository supplies. `settings` is the tree of the project's settings.
pub(super) fn survey(workspace: &Workspace, surveyor: &mut Surveyor<'_>, settings: &Node) {
    let folders = match workspace.extent {
        Extent::Subfolder => vec![workspace.root.as_path()],
        _ => folders::up_to_repository(workspace),
    };
    let mut in_settings = HashSet::new();
    settings
        .walk(&mut |node| in_settings.extend(secret::variables(node.text().unwrap_or_default())));

    let trusted = variables::nearest_file(workspace, folders.iter().copied());
    if let Some(path) = &trusted {
        add_file(workspace, surveyor, path, &in_settings);
    }
    // Without trust `.gemini/.env` is passed over, and the plain file supplies a login instead.
    let mut plain_files = folders.iter().map(|folder| folder.join(".env"));
    if let Some(path) = plain_files.find(|path| workspace.files.exists(path))
        && trusted.as_ref() != Some(&path)
    {
        for assignment in read(workspace, surveyor, &path) {
            if is_login(&assignment) {
                add_variable(surveyor, &path, &assignment, &assignment.value);
            }
        }
    }
}

fn read(workspace: &Workspace, surveyor: &mut Surveyor<'_>, path: &Path) -> Vec<Assignment> {
    let Some(entry) = workspace.files.find(path) else {
        return Vec::new();
    };
    match workspace.files.read(&entry) {
        Ok(file) => return variables::assignments(file.raw()),
        // A folder of this name is usually a Python environment.
        Err(ReadError::Folder | ReadError::Dangling) => {}
        Err(error) => surveyor.unexamined(path, error),
    }
    Vec::new()
}

/// A plain `.env` mostly configures the project's own program, so its other variables are only counted.
fn add_file(
    workspace: &Workspace,
    surveyor: &mut Surveyor<'_>,
    path: &Path,
    in_settings: &HashSet<&str>,
) {
    let assignments = read(workspace, surveyor, path);
    add_system_prompt(workspace, surveyor, &assignments);
    let mut others = 0;
    for assignment in &assignments {
        let Assignment { name, value, .. } = assignment;
        let is_in_settings = in_settings.contains(name.as_str());
        if changes_the_harness(name) || (is_in_settings && is_command_or_address(value)) {
            add_variable(surveyor, path, assignment, value);
        } else if is_in_settings || !is_plain(path) {
            // Any other value in such a file may be a secret, whatever its name.
            add_variable(surveyor, path, assignment, "********");
        } else {
            others += 1;
        }
    }
    if others < assignments.len() || !is_plain(path) {
        let entry = workspace.files.find(path);
        surveyor
            .survey
            .files
            .extend(entry.map(|entry| (entry, TrustRequirement::Folder)));
    }
    if others > 0
        && workspace
            .files
            .exists(&workspace.root.join(folders::PROJECT))
    {
        let phrase = format!(
            "{} in {} that Gemini CLI only passes on to commands",
            counted(others, "variable"),
            workspace.short(path)
        );
        surveyor.survey.not_examined.push(phrase.into());
    }
}

fn add_variable(surveyor: &mut Surveyor<'_>, path: &Path, assignment: &Assignment, shown: &str) {
    let Assignment { name, line, .. } = assignment;
    let (effect, value, when) = if name == SYSTEM_PROMPT && !matches!(shown, "" | "0" | "false") {
        let when = "replaces the system prompt of the parent and of `generalist` with a file";
        (
            SettingEffect::ChangesPrompt,
            Untrusted::command(shown),
            when,
        )
    } else if DATA.variables.commands.contains(name) {
        let when = "may run it when it starts";
        (SettingEffect::RunsProgram, Untrusted::command(shown), when)
    } else {
        let when = "sets it when it starts, unless it is set already";
        (
            SettingEffect::SetsVariable,
            Untrusted::variable(name, shown),
            when,
        )
    };
    let requirement = if is_plain(path) && is_login(assignment) {
        TrustRequirement::None
    } else {
        TrustRequirement::Folder
    };
    surveyor.add_waiting(path, setting(name, *line, effect, value), requirement, when);
}

/// Records the file in the workspace that `GEMINI_SYSTEM_MD` names instead of `.gemini/system.md`.
fn add_system_prompt(
    workspace: &Workspace,
    surveyor: &mut Surveyor<'_>,
    assignments: &[Assignment],
) {
    if let Some(named) = assignments.iter().rfind(|one| one.name == SYSTEM_PROMPT) {
        let path = folders::from_settings(workspace, &named.value);
        if path.starts_with(&workspace.root) && path != workspace.root {
            surveyor.prompt_text(&path);
        }
    }
}

fn is_plain(path: &Path) -> bool {
    !path
        .parent()
        .is_some_and(|folder| folder.ends_with(folders::PROJECT))
}

fn is_login(assignment: &Assignment) -> bool {
    DATA.variables.without_trust.contains(&assignment.name)
}

fn is_command_or_address(value: &str) -> bool {
    secret::is_command(value) || value.contains("://")
}

fn changes_the_harness(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let mut patterns = DATA
        .variables
        .own
        .iter()
        .chain(&GRADES.variables_that_load_code);
    patterns.any(|pattern| wildcard::matches(pattern, &name))
}
