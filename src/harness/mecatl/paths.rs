//! Where Mecatl looks for its files. Each list is in the order in which Mecatl reads it.

use crate::harness::FileRule;
use crate::workspace::Location;

/// The workspace's definitions.
pub(super) const AGENT_FILES: FileRule = FileRule {
    project_folders: &[".mecatl/agents", ".claude/agents"],
    extension: "md",
    any_case: false,
    max_bytes: None,
};

/// The folders of the user's own definitions.
pub(super) const USER_AGENTS: &[Location] = &[
    Location::XdgConfig("mecatl/agents"),
    Location::Home(".claude/agents"),
];

/// Folders in which people put definitions, and which Mecatl does not read.
pub(super) const MISTAKEN_FOR_AGENTS: &[Location] = &[
    Location::Workspace(".mecatl/agent"),
    Location::Workspace(".mecatl/subagents"),
    Location::Workspace(".claude/agent"),
    Location::Home(".mecatl/agents"),
];

/// The usual folders of skills.
pub(super) const SKILLS: &[Location] = &[
    Location::Workspace(".mecatl/skills"),
    Location::Workspace(".claude/skills"),
    Location::XdgConfig("mecatl/skills"),
    Location::Home(".claude/skills"),
];

/// The folders of rules.
pub(super) const RULES: &[Location] = &[
    Location::Workspace(".mecatl/rules"),
    Location::Workspace(".claude/rules"),
    Location::XdgConfig("mecatl/rules"),
    Location::Home(".claude/rules"),
];

/// The names of a folder's instruction file. The first that is not blank is used.
pub(super) const INSTRUCTION_FILES: &[&str] = &["AGENTS.md", "CLAUDE.md"];

/// The folder of the memories whose scope is `user`.
pub(super) const USER_MEMORY: Location = Location::XdgConfig("mecatl/agents-memory");

/// The folder of the memories whose scope is `project`.
pub(super) const PROJECT_MEMORY: Location = Location::Workspace(".mecatl/agents-memory");

/// The user's settings.
pub(super) const USER_SETTINGS: Location = Location::XdgConfig("mecatl/settings.yaml");

/// The record of the workspaces that the user has trusted at mecatui's prompt.
pub(super) const TRUST_STORE: Location = Location::XdgConfig("mecatl/trust.yaml");

/// The workspace's own files of permission rules.
pub(super) const PROJECT_SETTINGS: &[&str] =
    &[".mecatl/settings.yaml", ".mecatl/settings.local.yaml"];

/// Claude Code's files in the workspace, whose permission rules mecatui imports.
pub(super) const IMPORTED_SETTINGS: &[&str] =
    &[".claude/settings.json", ".claude/settings.local.json"];

/// Whether Mecatl reads a location only in a trusted workspace.
pub(super) fn needs_trust(location: Location) -> bool {
    matches!(location, Location::Workspace(_))
}
