//! What else Agent V takes from a workspace: its hooks file and prompt text.

use super::hooks::{self, Hooks};
use crate::agent::{Capability, ConfigEffect, ConfigProblem, Survey, TrustRequirement};
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Workspace;

const PROMPT_TEXT: &[&str] = &[
    "AGENTS.md",
    "CLAUDE.md",
    ".cursorrules",
    ".vyotiq/rules",
    ".vyotiq/skills",
    ".cursor/rules",
    ".cursor/skills",
];

pub fn survey(workspace: &Workspace, problems: &[ConfigProblem]) -> Survey {
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::NeedsTrust);
    let path = workspace.root.join(hooks::FILE);
    if let Some(root) = surveyor.settings(&path) {
        for hook in Hooks::of(&root).commands {
            surveyor.grant(
                &path,
                Capability::Hook(hook),
                "once you allow the file; a changed script does not ask again",
            );
        }
    }
    surveyor.gate = TrustRequirement::AppliesAlready;
    for problem in problems {
        // The surveyor has already reported the hooks file if it could not be examined.
        if problem.effect == ConfigEffect::Unknown && *problem.path != *path {
            let cause = Capability::Unexamined(problem.cause.to_string());
            surveyor.grant(&problem.path, cause, "may read it");
        }
    }
    for path in PROMPT_TEXT {
        surveyor.prompt_text(&workspace.root.join(path));
    }
    surveyor.survey
}
