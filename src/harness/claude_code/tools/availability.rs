//! Which of Claude Code's own tools one child could have, whatever its file lists.

use super::names;
use crate::agent::{Definition, Outcome, Verdict};
use crate::harness::claude_code::asset::{ASSET, ToolClass};
use crate::harness::claude_code::config::Config;
use crate::harness::kit::tools::KnownTool;

/// The classes among which a name that was probably meant is sought.
pub(super) const SUGGESTED: &[ToolClass] = &[ToolClass::Default, ToolClass::Search];

/// All that decides whether a tool is on offer in one call.
pub(crate) struct Availability<'a> {
    pub config: &'a Config,
    pub definition: &'a Definition,
    pub is_foreground: bool,
    pub has_older_parent: bool,
}

impl Availability<'_> {
    /// Whether a deny rule in the settings takes this tool away.
    pub(super) fn is_denied(&self, name: &str) -> bool {
        let mut rules = self.config.deny_rules.iter();
        rules.any(|rule| names::rule_removes(rule, name))
    }

    /// Why the tool cannot be had in this call, if it cannot.
    pub(super) fn obstacle(&self, tool: KnownTool<ToolClass>) -> Option<Verdict> {
        // Monitor runs commands, so it goes with Bash.
        if self.is_denied(tool.name) || (tool.name == "Monitor" && self.is_denied("Bash")) {
            return Some(denied_in_settings());
        }
        let verdict = match tool.class {
            ToolClass::Default if tool.name == "Agent" && self.forbids_nesting() => {
                Outcome::Withheld.because("a spawn depth of 1 lets no child delegate")
            }
            ToolClass::Foreground if !self.is_foreground => {
                Outcome::Withheld.because("only a foreground call gets it")
            }
            ToolClass::Plan if self.definition.permission_mode.as_deref() != Some("plan") => {
                Outcome::Dropped.because("it needs `permissionMode: plan`")
            }
            ToolClass::ToolSearch if self.config.is_switched_off("ENABLE_TOOL_SEARCH") => {
                Outcome::Withheld.because("ENABLE_TOOL_SEARCH is off")
            }
            ToolClass::Tasks if self.task_tools() != Some(ToolClass::Tasks) => {
                Outcome::Dropped.because("it needs a foreground call and an older parent model")
            }
            ToolClass::Todo if self.task_tools() != Some(ToolClass::Todo) => {
                Outcome::Dropped.because("it needs an older parent model, and tasks switched off")
            }
            ToolClass::Never => Outcome::Dropped.because("a child never gets it"),
            ToolClass::Retired => Outcome::Dropped
                .because("this tool no longer exists")
                .suggesting(ASSET.tools.guess(tool.name, SUGGESTED)),
            ToolClass::Unobserved => Outcome::Dropped
                .because("no observed child got it, and when one would is not known"),
            _ => return None,
        };
        Some(verdict)
    }

    fn forbids_nesting(&self) -> bool {
        let depth = self.config.variable("CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH");
        depth.as_deref() == Some("1")
    }

    /// Which of the two sets of tools for tracking tasks is on offer, if either is.
    fn task_tools(&self) -> Option<ToolClass> {
        if !self.is_foreground {
            return None;
        }
        if !self.has_older_parent && !self.config.is_switched_on("CLAUDE_CODE_ENABLE_TODO_TOOLS") {
            return None;
        }
        if self.config.is_switched_off("CLAUDE_CODE_ENABLE_TASKS") {
            Some(ToolClass::Todo)
        } else {
            Some(ToolClass::Tasks)
        }
    }
}

/// The verdict on a tool that a deny rule takes away.
pub(super) fn denied_in_settings() -> Verdict {
    Outcome::Withheld.because("a deny rule in the settings removes it")
}
