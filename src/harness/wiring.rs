//! What definitions rely on, or are relied on by: the hooks around them, and the places that name an agent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::{Capability, Hook, Outcome, Survey, Verdict};
use crate::text::Untrusted;

/// The hooks and the references that a harness takes from files other than definitions, and from their bodies.
#[derive(Default)]
pub struct Wiring {
    pub hooks: Vec<WiredHook>,
    pub references: Vec<AgentReference>,
}

/// A hook in a settings file, a plugin or a skill.
pub struct WiredHook {
    pub hook: Hook,
    pub path: Arc<Path>,
    /// The folder of the plugin that declares it.
    pub plugin: Option<PathBuf>,
}

/// A place that names an agent.
pub struct AgentReference {
    pub name: Untrusted,
    pub path: Arc<Path>,
    pub line: usize,
    /// Where the name starts on that line, if that is known.
    pub column: Option<usize>,
    pub kind: ReferenceKind,
    /// The name of the plugin that it is in.
    pub package: Option<String>,
}

/// What a name is given for, which decides what follows if no agent has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum ReferenceKind {
    /// A skill runs in that agent.
    Fork,
    /// A setting makes it the parent.
    MainAgent,
    /// A text tells the model to call it.
    Call,
    /// A rule or a list of tools allows or denies calls to it.
    Rule,
}

/// How a harness runs the command of a hook.
pub struct HookRunner {
    /// The variables that it sets to the project's folder.
    pub project_variables: &'static [&'static str],
    /// Those that it sets to a plugin's folder.
    pub plugin_variables: &'static [&'static str],
    /// What becomes of a tool call when its guard exits with a code other than 0.
    pub after_failure: fn(exit_code: u8) -> AfterFailure,
}

/// What becomes of a tool call whose guard has failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterFailure {
    LetThrough,
    Blocked,
    Unknown,
}

impl HookRunner {
    /// For a harness of which none of this is known.
    pub const UNKNOWN: Self = Self {
        project_variables: &[],
        plugin_variables: &[],
        after_failure: |_| AfterFailure::Unknown,
    };

    /// The rule of Claude Code and of those that follow it.
    pub fn only_exit_2_blocks(exit_code: u8) -> AfterFailure {
        if exit_code == 2 {
            AfterFailure::Blocked
        } else {
            AfterFailure::LetThrough
        }
    }
}

impl Wiring {
    /// The hooks among all that a harness takes from a workspace.
    pub fn of_survey(survey: Survey) -> Self {
        let mut wiring = Self::default();
        for found in survey.capabilities {
            if let Capability::Hook(hook) = found.capability {
                wiring.hooks.push(WiredHook {
                    hook,
                    path: found.path,
                    plugin: found.base,
                });
            }
        }
        wiring
    }
}

/// Why a matcher of plain names can match none of `tools`, if each name is one of them in the wrong letter case.
pub(crate) fn miscased_matcher(matcher: &str, tools: &[&str]) -> Option<Verdict> {
    let mut meant = Vec::new();
    for name in matcher.split('|') {
        if tools.contains(&name) {
            return None;
        }
        meant.push(*tools.iter().find(|tool| tool.eq_ignore_ascii_case(name))?);
    }
    let verdict = Outcome::Dropped.because("a tool's name must be in its own letter case");
    Some(verdict.suggesting(Some(meant.join("|"))))
}
