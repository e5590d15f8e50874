//! What else Agent V takes from a workspace: its hooks file and prompt text.

use super::{TABLE, settings};
use crate::agent::{Capability, Hook, Outcome, Survey, Trust, TrustRequirement, TrustState};
use crate::fs::sha256;
use crate::harness::kit::hooks;
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Workspace;

const HOOKS: &str = ".vyotiq/hooks.json";
const PROMPT_TEXT: &[&str] = &[
    "AGENTS.md",
    "CLAUDE.md",
    ".cursorrules",
    ".vyotiq/rules",
    ".vyotiq/skills",
    ".cursor/rules",
    ".cursor/skills",
];

/// The user's recorded answer for the hooks file as it now stands.
fn decision(workspace: &Workspace) -> Option<&'static str> {
    let file = workspace.files.text(&workspace.root.join(HOOKS))?;
    let store = settings::user_file(workspace, "hook-trust.json");
    let here =
        |path: &str| workspace.files.real_path(path.as_ref()).as_ref() == Some(&workspace.root);
    let record = store
        .at(&["workspaces"])
        .entries()
        .into_iter()
        .find(|(path, _)| here(path))
        .map(|(_, record)| record);
    Some(
        match record.map(|record| {
            (
                record.at(&["hash"]).text() == Some(&sha256(file.raw())),
                record.at(&["decision"]).text(),
            )
        }) {
            Some((true, Some("allow"))) => "allowed",
            Some((true, _)) => "denied",
            Some((false, _)) => "changed since you answered",
            None => "not yet allowed",
        },
    )
}

pub fn trust(workspace: &Workspace) -> Trust {
    let hooks = decision(workspace)
        .map(|decision| format!("; {HOOKS} is {decision}"))
        .unwrap_or_default();
    Trust {
        stored: TrustState::Ungated,
        reason: format!("a workspace's agent types load at once{hooks}"),
        what_if: workspace.trust,
    }
}

pub fn survey(workspace: &Workspace) -> Survey {
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::NeedsTrust);
    let path = workspace.root.join(HOOKS);
    if let Some(root) = surveyor.settings(&path) {
        let events = root
            .at(&["hooks"])
            .entries()
            .into_iter()
            .filter(|(event, _)| TABLE.list("hook_events").contains(event));
        let handlers = events.flat_map(|(event, groups)| {
            hooks::under_event(event, groups, &Outcome::Applies.because(""), false).0
        });
        for hook in
            handlers.filter(|hook| hook.verb == Hook::RUNS && !hook.action.raw().trim().is_empty())
        {
            surveyor.grant(
                &path,
                Capability::Hook(hook),
                "once you allow the file; a changed script does not ask again",
            );
        }
    }
    surveyor.gate = TrustRequirement::AppliesAlready;
    PROMPT_TEXT
        .iter()
        .for_each(|path| surveyor.prompt_text(&workspace.root.join(path)));
    surveyor.survey
}
