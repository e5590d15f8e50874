//! Puts an instance together from its type, the call and the settings.

use super::placement::Placement;
use super::settings::Settings;
use super::{call, model, tools};
use crate::agent::{Call, Child, Definition, Refusal, Remark, RemarkKind};

/// The instance that `call` starts. `is_in_repository` says whether git can make it a worktree.
pub(super) fn resolve<'a>(
    definition: &'a Definition,
    call: &Call,
    settings: &Settings,
    is_in_repository: bool,
) -> Child<'a> {
    let placement = Placement::of(definition, call);
    let mut child = Child {
        refusal: refusal(call, placement),
        read_only: Some(placement == Placement::ReadOnly),
        works_in: placement.folder(),
        ..Child::default()
    };
    tools::grant(definition, placement, settings, &mut child);
    model::choose(definition, call, settings, &mut child);

    if placement == Placement::ReadOnly && child.has_tool("switch_mode") {
        child.remarks.push(can_leave_ask_mode());
    }
    if placement == Placement::Worktree {
        child.assume(if is_in_repository {
            "Agent V can make a git worktree for the child"
        } else {
            "Agent V can make a git worktree for the child, although this folder is no git repository; without one, the call needs `path_scope` and the child loses `terminal`"
        });
    }
    child.assume("no marketplace package or workspace override adds servers or changes the model");
    child
}

fn refusal(call: &Call, placement: Placement) -> Option<Refusal> {
    if let Some(refusal) = call::refusal(call) {
        return Some(refusal);
    }
    if placement == Placement::SharedWorkspace && call::path_scope(call).is_empty() {
        return Some(Refusal::new(
            "Agent V refuses the call because a child that shares the workspace needs `path_scope`",
            "list the paths that the child may write in `path_scope`",
        ));
    }
    None
}

fn can_leave_ask_mode() -> Remark {
    RemarkKind::Note
        .at(1, "", "the read-only child keeps `switch_mode`")
        .consequence("lets it switch itself to Agent mode, and then write with no worktree")
}
