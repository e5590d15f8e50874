//! The files in OpenCode's folders that are code, or that hold some.

use std::path::Path;
use std::sync::Arc;

use crate::agent::{Capability, SkillCommand};
use crate::fs::{DirEntry, File};
use crate::harness::kit::config::listing_gap;
use crate::harness::kit::surveyor::Surveyor;
use crate::harness::opencode::custom_tools::{self, PLUGIN_FOLDERS, TOOL_FOLDERS};
use crate::harness::opencode::discover::AGENT_FOLDERS;
use crate::harness::opencode::markdown::MODE_FOLDERS;
use crate::harness::opencode::{commands, header};
use crate::text::{Untrusted, count_lines, range_in};
use crate::workspace::Workspace;

/// The folders of other products from which OpenCode loads skills.
pub(super) const BORROWED_FOLDERS: [&str; 2] = [".claude", ".agents"];

const RUNS_AT_START: &str = "runs its frontmatter as JavaScript without asking when it starts";
const RUNS_WITH_SKILLS: &str =
    "runs its frontmatter as JavaScript without asking, by the first message at the latest";

/// Surveys one `.opencode` folder.
pub(super) fn own_folder(workspace: &Workspace, folder: &Path, surveyor: &mut Surveyor<'_>) {
    for (names, when) in [
        (PLUGIN_FOLDERS, "imports it without asking when it starts"),
        (
            TOOL_FOLDERS,
            "imports it without asking at the first message, even if no agent calls it",
        ),
    ] {
        for name in names {
            modules(workspace, &folder.join(name), when, surveyor);
        }
    }
    for name in AGENT_FOLDERS {
        for (entry, _) in markdown_under(workspace, &folder.join(name)) {
            code_in_frontmatter(workspace, &entry, RUNS_AT_START, surveyor);
        }
    }
    for name in MODE_FOLDERS {
        for (entry, depth) in markdown_under(workspace, &folder.join(name)) {
            if depth == 0 {
                code_in_frontmatter(workspace, &entry, RUNS_AT_START, surveyor);
            }
        }
    }
    for name in commands::FOLDERS {
        let top = folder.join(name);
        surveyor.prompt_text(&top);
        for (entry, _) in markdown_under(workspace, &top) {
            code_in_frontmatter(workspace, &entry, RUNS_AT_START, surveyor);
            if let Ok(file) = workspace.files.read(&entry) {
                command_file(&top, &file, surveyor);
            }
        }
    }
    for name in ["skill", "skills"] {
        skills(workspace, &folder.join(name), surveyor);
    }
}

fn modules(workspace: &Workspace, folder: &Path, when: &'static str, surveyor: &mut Surveyor<'_>) {
    if let Some(cause) = listing_gap(workspace, folder) {
        surveyor.unexamined(folder, cause);
    }
    if let Some(link) = workspace
        .files
        .find(folder)
        .filter(|entry| entry.is_link_out())
    {
        surveyor.survey.files.push((link, surveyor.requirement));
    }
    for module in custom_tools::modules(workspace, folder) {
        surveyor.add(&module.path, Capability::Code { line: 1 }, when);
    }
}

/// The Markdown files under `folder`, each with its depth. What cannot be listed is reported by its other reader.
fn markdown_under(workspace: &Workspace, folder: &Path) -> Vec<(Arc<DirEntry>, usize)> {
    let mut found = commands::walk(workspace, folder).found;
    found.retain(|(entry, _)| commands::is_markdown(entry));
    found
}

fn code_in_frontmatter(
    workspace: &Workspace,
    entry: &DirEntry,
    when: &'static str,
    surveyor: &mut Surveyor<'_>,
) {
    let file = workspace.files.read(entry);
    if file.is_ok_and(|file| header::is_code(file.raw())) {
        surveyor.add(&entry.path, Capability::Code { line: 1 }, when);
    }
}

fn command_file(folder: &Path, file: &File, surveyor: &mut Surveyor<'_>) {
    let inside = file.path.strip_prefix(folder).unwrap_or(&file.path);
    let name = inside.with_extension("");
    // A file that OpenCode seems to skip is searched whole, in case its parser is more forgiving.
    let body = header::read(file.raw()).map_or(file.raw(), |document| document.body);
    let start = range_in(file.raw(), body).unwrap_or_default().start;
    let first_line = 1 + count_lines(&file.raw()[..start]);
    template(
        &file.path,
        &name.to_string_lossy(),
        body,
        |lines| first_line + lines,
        surveyor,
    );
}

/// Records the shell commands in a slash command. `line_of` gets the number of lines before one in `text`.
pub(super) fn template(
    path: &Path,
    name: &str,
    text: &str,
    line_of: impl Fn(usize) -> usize,
    surveyor: &mut Surveyor<'_>,
) {
    for (lines, command) in commands::shell_commands(text) {
        let command = SkillCommand {
            skill: format!("/{name}"),
            line: line_of(lines),
            command: Untrusted::command(command),
            is_permitted: true,
        };
        let when = "runs it without asking when you use the command, even where `bash` is denied";
        surveyor.add(path, Capability::SkillCommand(command), when);
    }
}

/// Surveys the skills under `folder`.
pub(super) fn skills(workspace: &Workspace, folder: &Path, surveyor: &mut Surveyor<'_>) {
    for gap in commands::walk(workspace, folder).gaps {
        surveyor.unexamined(&gap.path, gap.cause);
    }
    for entry in skill_files(workspace, folder) {
        surveyor.prompt_text(&entry.path);
        code_in_frontmatter(workspace, &entry, RUNS_WITH_SKILLS, surveyor);
        let own_folder = entry.path.parent().filter(|own| *own != workspace.root);
        surveyor
            .survey
            .script_folders
            .extend(own_folder.map(Path::to_owned));
    }
}

fn skill_files(workspace: &Workspace, folder: &Path) -> Vec<Arc<DirEntry>> {
    let all = markdown_under(workspace, folder).into_iter();
    let entries = all.map(|(entry, _)| entry);
    entries
        .filter(|entry| entry.name().eq_ignore_ascii_case("SKILL.md"))
        .collect()
}

/// Surveys the skills that `project` has for other products.
pub(super) fn borrowed_skills(workspace: &Workspace, project: &Path, surveyor: &mut Surveyor<'_>) {
    for name in BORROWED_FOLDERS {
        skills(workspace, &project.join(name).join("skills"), surveyor);
    }
}

/// Records only the code in the skills that a subfolder has for other products.
pub(super) fn code_in_borrowed_skills(
    workspace: &Workspace,
    subfolder: &Path,
    surveyor: &mut Surveyor<'_>,
) {
    let when =
        "runs its frontmatter as JavaScript without asking, if it is started in that subfolder";
    for name in BORROWED_FOLDERS {
        for entry in skill_files(workspace, &subfolder.join(name).join("skills")) {
            code_in_frontmatter(workspace, &entry, when, surveyor);
        }
    }
}
