//! The order in which a workspace is surveyed, and which files are its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{plugins, record, settings, skills};
use crate::agent::{Capability, ConfigEffect, Survey, Transport, TrustRequirement};
use crate::harness::claude_code::options::ProjectContext;
use crate::harness::claude_code::session::ClaudeCode;
use crate::harness::claude_code::unreadable::unreadable;
use crate::harness::claude_code::{folders, instructions, servers};
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Extent;

/// The files and folders of a project whose text can reach a model.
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

/// All that Claude Code takes from the workspace apart from definitions.
pub(crate) fn survey(claude: &ClaudeCode) -> Survey {
    let workspace = &claude.workspace;
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::None);
    let mut command_paths = Vec::new();
    for folder in own_folders(claude) {
        survey_folder(claude, &mut surveyor, folder);
        command_paths.push(folder.join(".claude/commands"));
    }
    survey_instructions(claude, &mut surveyor);

    let mut reader = ConfigReader::new(workspace);
    let mut own_plugins = Vec::new();
    for path in folders::project_settings(workspace) {
        if let Some(root) = settings::survey(claude, &mut surveyor, &path) {
            own_plugins.extend(plugins::offered(workspace, &mut reader, &root));
        }
    }
    own_plugins.splice(0..0, plugins::installed(claude));
    own_plugins.extend(plugins::published(claude));
    let mut roots = HashSet::new();
    for plugin in own_plugins
        .iter()
        .filter(|plugin| roots.insert(&plugin.root))
    {
        command_paths.extend(plugins::survey(workspace, &mut surveyor, plugin));
    }
    command_paths.extend(plugins::survey_marketplaces(claude, &mut surveyor));

    skills::survey(claude, &mut surveyor, &command_paths);

    surveyor.requirement = TrustRequirement::Unknown;
    // A catalogue that muster cannot read hides the plugins that it lists.
    let undecided = claude
        .problems
        .iter()
        .filter(|problem| problem.effect == ConfigEffect::Unknown);
    for problem in undecided.chain(&reader.problems) {
        report_gap(claude, &mut surveyor, &problem.path, &problem.cause);
    }
    surveyor.survey
}

/// The project folders that the workspace supplies. Outside a repository, those above it are the user's.
fn own_folders(claude: &ClaudeCode) -> impl Iterator<Item = &PathBuf> {
    let folders = claude.config.projects.iter();
    folders.filter(|folder| claude.config.in_repository || **folder == claude.workspace.root)
}

/// Whether `path` is the workspace's rather than the user's.
fn is_own(claude: &ClaudeCode, path: &Path) -> bool {
    path.starts_with(&claude.workspace.root)
        || own_folders(claude).any(|folder| path.starts_with(folder))
}

fn survey_folder(claude: &ClaudeCode, surveyor: &mut Surveyor, folder: &Path) {
    surveyor.prompt_texts(folder, PROMPT_TEXT);
    let path = folder.join(".mcp.json");
    if let Some(root) = record::json(&claude.workspace, surveyor, &path) {
        let when = "connects it at start-up, without asking in print mode";
        for (name, entry) in root.at(&["mcpServers"]).entries() {
            let mut server = servers::from_entry(name, entry);
            // The address is contacted at once, and the helper that makes its headers waits for trust.
            if let Transport::Address { helper, .. } = &mut server.transport
                && let Some(command) = helper.take()
            {
                let helper = Capability::HeadersHelper {
                    server: name.to_owned(),
                    line: entry.at(&["headersHelper"]).line,
                    command,
                };
                surveyor.add_waiting(
                    &path,
                    helper,
                    TrustRequirement::Folder,
                    "runs it once the workspace is trusted",
                );
            }
            surveyor.add(&path, Capability::Server(server), when);
        }
    }
}

/// Records the instruction files of every folder, and the files that they import.
fn survey_instructions(claude: &ClaudeCode, surveyor: &mut Surveyor) {
    if claude.workspace.extent == Extent::Subfolder {
        return;
    }
    surveyor.instruction_files(
        &["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"],
        instructions::MAX_IMPORT_DEPTH,
    );
    let instructions = instructions::read(claude, ProjectContext::Everything);
    for body in &instructions.bodies {
        if let Some(file) = body.file()
            && file.path.starts_with(&claude.workspace.root)
        {
            surveyor.prompt_text(&file.path);
        }
    }
    for gap in &instructions.gaps {
        report_gap(claude, surveyor, &gap.path, &gap.cause);
    }
}

/// Reports that one of the workspace's files could not be examined, unless the review says so already.
fn report_gap(claude: &ClaudeCode, surveyor: &mut Surveyor, path: &Path, cause: &str) {
    if !is_own(claude, path) {
        return;
    }
    let survey = &surveyor.survey;
    let is_reported = survey
        .capabilities
        .iter()
        .any(|found| *found.path == *path && matches!(found.capability, Capability::Unexamined(_)));
    // The review itself reports each recorded file that cannot be read.
    let will_be_reported = unreadable(&claude.workspace, path).is_some()
        && survey.files.iter().any(|(entry, _)| *entry.path == *path);
    if !is_reported && !will_be_reported {
        surveyor.unexamined(path, cause);
    }
}
