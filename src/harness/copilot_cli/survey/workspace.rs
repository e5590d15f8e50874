//! The order in which a workspace is surveyed.

use std::path::Path;

use super::{plugins, record, settings, skills};
use crate::agent::{Capability, Survey, TrustRequirement};
use crate::harness::copilot_cli::config::Config;
use crate::harness::copilot_cli::parent_servers::{lsp_files, mcp_file_in};
use crate::harness::copilot_cli::prompt::{INSTRUCTION_FILES, INSTRUCTION_FOLDERS};
use crate::harness::copilot_cli::session::CopilotCli;
use crate::harness::copilot_cli::skills::{COMMANDS, PROJECT_FOLDERS};
use crate::harness::kit::config::listing_gap;
use crate::harness::kit::surveyor::Surveyor;

/// How far `@` imports are followed. Copilot CLI's own limit is not known.
const IMPORT_DEPTH: usize = 5;
const EXTENSION_FILES: [&str; 3] = ["extension.mjs", "extension.cjs", "extension.js"];

/// All that Copilot CLI takes from the workspace apart from the definitions that hold a name.
pub(crate) fn survey(copilot: &CopilotCli) -> Survey {
    let config = &copilot.config;
    let workspace = &config.workspace;
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::None);
    survey_prompt_text(config, &mut surveyor);
    for path in lsp_files(workspace, &config.folders) {
        if let Some(root) = record::json(workspace, &mut surveyor, &path) {
            let when = "runs it without trust or approval, at start-up or when an agent uses `lsp`";
            record::language_servers(&mut surveyor, &path, &root, when);
        }
    }
    survey_set_aside(copilot, &mut surveyor);

    surveyor.requirement = TrustRequirement::Folder;
    for folder in config.folders.of_project() {
        let path = mcp_file_in(workspace, folder);
        if let Some(root) = record::json(workspace, &mut surveyor, &path) {
            let when = "connects it at start-up once the folder is trusted";
            record::servers(&mut surveyor, &path, &root, when);
        }
    }
    if let Some(root) = config.folders.root_in_view() {
        settings::survey_settings(config, &mut surveyor, root);
        settings::survey_hook_files(config, &mut surveyor);
        survey_extensions(config, &mut surveyor, &root.join(".github/extensions"));
    }
    for folder in config.added_folders("skillDirectories") {
        surveyor.prompt_text(&folder);
    }
    plugins::survey(config, &mut surveyor);
    // With no sign of Copilot CLI, the skills were written for other products, which read the key their way.
    if config.folders.is_in_use {
        skills::survey(config, &mut surveyor);
    }
    surveyor.survey
}

fn survey_prompt_text(config: &Config, surveyor: &mut Surveyor) {
    surveyor.instruction_files(&INSTRUCTION_FILES, IMPORT_DEPTH);
    for folder in config.folders.of_project() {
        if *folder != config.workspace.root {
            surveyor.prompt_texts(folder, &INSTRUCTION_FILES);
        }
        surveyor.prompt_texts(folder, &INSTRUCTION_FOLDERS.map(|(name, _)| name));
        surveyor.prompt_texts(folder, &PROJECT_FOLDERS);
        surveyor.prompt_text(&folder.join(COMMANDS));
    }
}

/// The catalog passes over these files, and the user can still choose one as the main agent.
fn survey_set_aside(copilot: &CopilotCli, surveyor: &mut Surveyor) {
    let when = "may use it if you choose this agent yourself";
    for file in &copilot.rivals().set_aside {
        if !file.path.starts_with(&copilot.config.folders.root) {
            continue;
        }
        for server in &file.definition.servers {
            surveyor.add(&file.path, Capability::Server(server.clone()), when);
        }
        for hook in &file.definition.hooks {
            let hook = Capability::Hook(hook.clone());
            surveyor.add_waiting(&file.path, hook, TrustRequirement::Folder, when);
        }
    }
}

fn survey_extensions(config: &Config, surveyor: &mut Surveyor, folder: &Path) {
    let files = &config.workspace.files;
    if let Some(cause) = listing_gap(&config.workspace, folder) {
        surveyor.unexamined(folder, cause);
    }
    let when =
        "runs it at start-up in a terminal, with --experimental or when settings enable a plugin";
    for extension in files.entries(folder) {
        for path in EXTENSION_FILES.map(|name| extension.path.join(name)) {
            if files.exists(&path) {
                surveyor.add(&path, Capability::Code { line: 1 }, when);
            }
        }
    }
}
