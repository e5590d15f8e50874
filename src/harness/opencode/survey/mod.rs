//! All that a workspace makes OpenCode do apart from its agents. None of it waits for trust.

mod files;
mod packages;
mod permissions;
mod programs;
mod record;
mod requests;
mod settings_file;

use super::config::Config;
use super::folders::{self, PlaceKind};
use super::instructions;
use crate::agent::{Scope, Survey, TrustRequirement};
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Workspace;

/// The survey of the workspace, and of the folders above it that belong to the project.
pub(super) fn survey(workspace: &Workspace, config: &Config) -> Survey {
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::None);
    for place in &config.places {
        let is_named_here =
            place.scope == Scope::Explicit && place.path.starts_with(&workspace.root);
        if place.scope != Scope::Project && !is_named_here {
            continue;
        }
        if place.kind == PlaceKind::Folder {
            files::own_folder(workspace, &place.path, &mut surveyor);
            packages::survey(workspace, &place.path, &mut surveyor);
            settings_file::terminal(workspace, &place.path, &mut surveyor);
        } else {
            settings_file::survey(workspace, config, &place.path, &mut surveyor);
        }
    }

    for folder in folders::climb(workspace) {
        if folders::scope_of(workspace, folder) != Scope::Project {
            continue;
        }
        settings_file::terminal(workspace, folder, &mut surveyor);
        files::borrowed_skills(workspace, folder, &mut surveyor);
        if folder != workspace.root {
            surveyor.prompt_texts(folder, &instructions::NAMES);
        }
    }
    // A subfolder with only another product's skills is no subproject of OpenCode's, and is read all the same.
    for folder in workspace.folders_with(&files::BORROWED_FOLDERS) {
        if folder != workspace.root {
            files::code_in_borrowed_skills(workspace, folder, &mut surveyor);
        }
    }
    surveyor.instruction_files(&instructions::NAMES, 0);
    surveyor.survey
}
