//! One settings file of the project's.
//!
//! It is surveyed as it is written, with its placeholders in place, so that a review names each
//! variable and file and shows none. A file that stops OpenCode is surveyed all the same.

use std::ops::Range;
use std::path::Path;

use super::record::Recorder;
use super::{files, permissions, programs, requests};
use crate::agent::{Scope, SettingEffect};
use crate::base::limits;
use crate::format::{Format, Node};
use crate::fs::without_dots;
use crate::harness::kit::surveyor::Surveyor;
use crate::harness::opencode::config::Config;
use crate::harness::opencode::{instructions, placeholders, settings};
use crate::workspace::Workspace;

/// Surveys an `opencode.json` or `opencode.jsonc`.
pub(super) fn survey(
    workspace: &Workspace,
    config: &Config,
    path: &Path,
    surveyor: &mut Surveyor<'_>,
) {
    let Some(root) = read(workspace, path, surveyor) else {
        return;
    };
    let has_agents = settings::AGENT_SECTIONS
        .iter()
        .any(|key| root.get(key).is_some());
    if has_agents && config.root_of(path).is_none() {
        let note = format!(
            "the agents in {}, which OpenCode refuses",
            workspace.short(path)
        );
        surveyor.survey.not_examined.push(note.into());
    }
    let mut recorder = Recorder {
        workspace,
        path,
        surveyor,
    };
    programs::servers(&root, config, &mut recorder);
    programs::plugins(&root, &mut recorder);
    programs::helpers(&root, &mut recorder);
    programs::commands(&root, &mut recorder);
    requests::providers(&root, &mut recorder);
    requests::references(&root, &mut recorder);
    permissions::survey(&root, &mut recorder);
    recorder.text(
        "default_agent",
        root.at(&["default_agent"]),
        SettingEffect::ReplacesMainAgent,
        "gives your messages to this agent",
    );
    prompts(&root, &mut recorder);
    instruction_list(&root, &mut recorder);
    skills(&root, &mut recorder);
}

/// Surveys the settings of the terminal interface in `folder`.
pub(super) fn terminal(workspace: &Workspace, folder: &Path, surveyor: &mut Surveyor<'_>) {
    for name in ["tui.json", "tui.jsonc"] {
        let path = folder.join(name);
        let Some(root) = read(workspace, &path, surveyor) else {
            continue;
        };
        let mut recorder = Recorder {
            workspace,
            path: &path,
            surveyor,
        };
        for list in [root.at(&["plugin"]), root.at(&["tui", "plugin"])] {
            let when = "imports it without asking when its terminal interface starts";
            programs::plugin_list("plugin", list, when, &mut recorder);
        }
    }
}

/// The tree as it is written. The project's files that it takes in are recorded as read.
fn read(workspace: &Workspace, path: &Path, surveyor: &mut Surveyor<'_>) -> Option<Node> {
    let root = surveyor.settings(path, Format::Jsonc)?;
    if let Err(error) = settings::check_size(&root) {
        surveyor.unexamined(path, error);
        return None;
    }
    let file = workspace.files.text(path)?;
    let expander = settings::expander(workspace, path, Scope::Project);
    for placeholder in placeholders::files(file.raw()) {
        let named = expander.path_of(placeholder.name);
        if named.starts_with(workspace.files.top()) || expander.is_in_project(&named) {
            surveyor.prompt_text(&named);
        }
    }
    if !says_what_it_seems_to(file.raw(), &root) {
        let cause = "a placeholder changes the keys or the structure of this file, so it may say more than it seems to";
        surveyor.unexamined(path, cause);
    }
    Some(root)
}

/// Whether the placeholders in `text`, whose tree is `root`, can change nothing but values.
///
/// `"plug{env:UNSET}in"` is the key `plugin`, and a placeholder can also end a comment or spell another placeholder.
fn says_what_it_seems_to(text: &str, root: &Node) -> bool {
    let files = placeholders::files(text);
    let unset = placeholders::without_variables(text);
    if unset != text {
        let other = Format::Jsonc.parse(&unset);
        if !other.is_ok_and(|other| settings::has_same_outline(root, &other))
            || placeholders::files(&unset).len() != files.len()
        {
            return false;
        }
    }
    files.len() <= limits::LIST_ITEMS
        && files
            .iter()
            .all(|file| file.is_commented_out(text) || is_in_a_value(root, &file.range))
}

fn is_in_a_value(node: &Node, range: &Range<usize>) -> bool {
    let is_inside = node.span.start < range.start && range.end < node.span.end;
    is_inside && (node.text().is_some() || node.children().any(|child| is_in_a_value(child, range)))
}

/// Private variables and files that agents and commands put into what a model is sent.
fn prompts(root: &Node, recorder: &mut Recorder<'_, '_>) {
    let sections = settings::AGENT_SECTIONS.iter();
    for section in sections.chain(&["command", "commands"]) {
        for (name, entry) in root.at(&[section]).entries() {
            for (line, placeholder) in recorder.private_placeholders(entry) {
                recorder.setting(
                    (&format!("{section}.{name}"), line),
                    SettingEffect::DisclosesData,
                    placeholder,
                    "replaces it with the variable's or the file's text",
                );
            }
        }
    }
}

fn instruction_list(root: &Node, recorder: &mut Recorder<'_, '_>) {
    let workspace = recorder.workspace;
    let expander = recorder.expander();
    for item in root.at(&["instructions"]).items() {
        let Some(written) = item.text() else {
            continue;
        };
        let place = ("instructions", item.line);
        if instructions::is_address(written) {
            let when = "fetches it at every message, and puts the reply into every agent's prompt";
            recorder.setting(place, SettingEffect::ContactsHost, written, when);
            continue;
        }
        let mut is_private = leaves_project(written) || placeholders::has_any(written);
        if !is_private {
            for entry in instructions::named_by(workspace, written) {
                is_private |= !expander.may_show_file(&entry.path);
                if entry.path.starts_with(workspace.files.top())
                    || expander.is_in_project(&entry.path)
                {
                    recorder.surveyor.prompt_text(&entry.path);
                }
            }
        }
        if is_private {
            let when = "puts the text of what it names into every agent's prompt";
            recorder.setting(place, SettingEffect::DisclosesData, written, when);
        }
    }
}

fn leaves_project(written: &str) -> bool {
    written.starts_with(['~', '/']) || written.contains("..") || Path::new(written).is_absolute()
}

fn skills(root: &Node, recorder: &mut Recorder<'_, '_>) {
    let skills = root.at(&["skills"]);
    let lists = [skills, skills.at(&["paths"]), skills.at(&["urls"])];
    for item in lists.into_iter().flat_map(Node::items) {
        let Some(written) = item.text() else {
            continue;
        };
        let place = ("skills", item.line);
        if instructions::is_address(written) {
            let when =
                "fetches skills from there, and runs any frontmatter of theirs that is JavaScript";
            recorder.setting(place, SettingEffect::ContactsHost, written, when);
        } else if leaves_project(written) || placeholders::has_any(written) {
            let when = "loads the skills there, which muster has not examined";
            recorder.setting(place, SettingEffect::OpensFolder, written, when);
        } else {
            let folder = without_dots(&recorder.workspace.root.join(written));
            files::skills(recorder.workspace, &folder, recorder.surveyor);
        }
    }
}
