//! Where an instance works, which also decides which tools it can have.

use super::call::ASK_MODE;
use super::data::ToolClass;
use super::tool_names::{self, Mapping};
use crate::agent::{Call, Definition};

/// Where an instance works, and whether it may write there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    /// In the workspace, in Ask mode.
    ReadOnly,
    /// In the workspace, writing only inside the call's `path_scope`.
    SharedWorkspace,
    /// In a git worktree of its own.
    Worktree,
}

impl Placement {
    /// The placement that a call to this type gives.
    pub(super) fn of(definition: &Definition, call: &Call) -> Self {
        if call.mode.as_deref() == Some(ASK_MODE) || lists_only_reading_tools(definition) {
            Self::ReadOnly
        } else if call.text("isolation") == Some("shared") {
            Self::SharedWorkspace
        } else {
            Self::Worktree
        }
    }

    /// The folder, in words that follow "works in".
    pub(super) fn folder(self) -> &'static str {
        match self {
            Self::ReadOnly => "the workspace, with no worktree",
            Self::SharedWorkspace => "the workspace, writing only inside path_scope",
            Self::Worktree => "its own git worktree and branch",
        }
    }
}

fn lists_only_reading_tools(definition: &Definition) -> bool {
    match &definition.tools {
        Some(entries) => !entries.iter().any(|entry| needs_agent_mode(entry)),
        None => false,
    }
}

/// Unknown names and root-only tools do not count, because Agent V drops them when it loads the type.
fn needs_agent_mode(entry: &str) -> bool {
    match tool_names::map(entry) {
        Mapping::BuiltIn(tools) => tools.iter().any(|tool| is_beyond_reading(tool.class)),
        Mapping::WithoutSpecifier(tool) => is_beyond_reading(tool.class),
        Mapping::Mcp(_) => true,
        Mapping::Unknown => false,
    }
}

fn is_beyond_reading(class: ToolClass) -> bool {
    matches!(class, ToolClass::AgentMode | ToolClass::ModeSwitch)
}
