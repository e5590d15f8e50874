//! What else Agent V takes from a workspace: its hooks file and prompt text.

use super::hooks::{self, Hooks};
use crate::agent::{Capability, ConfigEffect, ConfigProblem, Survey, TrustRequirement};
use crate::format::Format;
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Workspace;

/// Files and folders whose text Agent V gives to the model without asking.
const PROMPT_TEXT: &[&str] = &[
    "AGENTS.md",
    "CLAUDE.md",
    ".cursorrules",
    ".vyotiq/rules",
    ".vyotiq/skills",
    ".cursor/rules",
    ".cursor/skills",
];

/// Surveys the workspace. `problems` are those that were found in Agent V's configuration.
pub(super) fn survey(workspace: &Workspace, problems: &[ConfigProblem]) -> Survey {
    // Agent V records the hash of the hooks file, and asks again when it changes.
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::Content);
    let hooks_path = hooks::path(workspace);
    if let Some(root) = surveyor.settings(&hooks_path, Format::Json) {
        for hook in Hooks::of(&root).commands {
            surveyor.add(
                &hooks_path,
                Capability::Hook(hook),
                "runs it once you allow the hooks file, and does not ask again when a script changes",
            );
        }
    }

    surveyor.requirement = TrustRequirement::None;
    for problem in problems {
        // The surveyor has already reported the hooks file if it could not be examined.
        if problem.effect == ConfigEffect::Unknown && *problem.path != *hooks_path {
            surveyor.unexamined(&problem.path, &problem.cause);
        }
    }
    surveyor.prompt_texts(&workspace.root, PROMPT_TEXT);
    surveyor.survey
}
