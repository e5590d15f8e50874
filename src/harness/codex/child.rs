//! What a call to a Codex agent gives.

use super::agents::LINK_REMEDY;
use super::extras::Extras;
use super::model::{self, Models};
use super::session::Codex;
use super::{call, sandbox, tools};
use crate::agent::{Call, Child, Definition, Refusal};

/// The child of `definition`.
pub(super) fn resolve<'a>(codex: &Codex, definition: &'a Definition, call: &Call) -> Child<'a> {
    let config = &codex.config;
    let mode = sandbox::of_parent(&codex.workspace, config, call);
    let mut child = Child {
        works_in: "the parent's folder",
        read_only: (mode.name != sandbox::CUSTOM).then_some(mode.name == sandbox::READ_ONLY),
        permission_mode: Some(mode),
        ..Child::default()
    };
    let models = Models::of(config, definition, call);
    model::choose(config, definition, call, &models, &mut child);
    tools::add(config, Extras::of(definition), &models, &mut child);

    if codex.agents.is_linked(definition) {
        let reason = "Codex refuses the call because the agent's file is a link";
        child.refusal = Some(Refusal::new(reason, LINK_REMEDY));
    }
    if let Some(refusal) = call::refusal(config, call) {
        child.refusal = Some(refusal);
    }

    if !call::is_pasted(call) {
        child.assume("the call sets `fork_turns` to `none`; without that, the newer models pass on their whole conversation");
    }
    if !config.get(&["plugins"]).pairs().is_empty() {
        child.assume("the plugins in config.toml add no servers, hooks or skills");
    }
    if config.feature("multi_agent_v2") == Some(true) {
        child.assume("the feature `multi_agent_v2` does not change the child's tools");
    }
    child
}
