//! All that a repository can switch on in Gemini CLI, apart from its local agents.

mod commands;
mod environment;
mod permissions;
mod remote_agents;
mod settings;

use std::path::{Component, Path};

use super::context::{self, IMPORT_DEPTH};
use super::folders;
use super::session::Gemini;
use crate::agent::{Survey, TrustRequirement};
use crate::format::Format;
use crate::harness::kit::surveyor::Surveyor;

/// What the workspace can make Gemini CLI do once it is trusted.
pub(super) fn survey(gemini: &Gemini) -> Survey {
    let workspace = &gemini.workspace;
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::Folder);
    let path = folders::project(workspace, "settings.json");
    // This is more forgiving than Gemini CLI, so that a slip of syntax hides nothing.
    let root = surveyor.settings(&path, Format::Jsonc).unwrap_or_default();

    let mut allowed = Vec::new();
    if !root.is_null() {
        settings::survey(gemini, &mut surveyor, &path, &root);
        allowed = permissions::survey(gemini, &mut surveyor, &path, &root);
    }
    environment::survey(workspace, &mut surveyor, &root);
    remote_agents::survey(workspace, &mut surveyor);
    commands::survey(workspace, &mut surveyor, &allowed);

    let mut names = context::file_names(root.at(&["context", "fileName"]));
    if !names.iter().all(|name| is_inside_folder(name)) {
        surveyor.unexamined(&path, "`context.fileName` names a file outside its folder");
        names.retain(|name| is_inside_folder(name));
    }
    surveyor.instruction_files(&names, IMPORT_DEPTH);
    let texts = [".gemini/system.md", ".gemini/skills", ".agents/skills"];
    surveyor.prompt_texts(&workspace.root, &texts);
    surveyor.survey
}

fn is_inside_folder(name: &str) -> bool {
    let mut steps = Path::new(name).components();
    steps.all(|step| matches!(step, Component::Normal(_) | Component::CurDir))
}
