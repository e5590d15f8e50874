//! A Subagent call's `authority.tools`, which can only take tools away.

use serde::Deserialize;

use super::tools::SUBMIT_RESULT;
use crate::agent::{Call, Child, Outcome, Refusal, Tool};

/// Withholds the tools that the call leaves out, and refuses a call that names one the child lacks.
pub(super) fn narrow(call: &Call, child: &mut Child<'_>) {
    let Some(authority) = call.arguments.get("authority") else {
        return;
    };
    let listed = &authority["tools"];
    if listed.is_null() {
        return;
    }
    let Ok(names) = Vec::<String>::deserialize(listed) else {
        let refusal = Refusal::new(
            "the call's `authority.tools` is not a list of tool names",
            "write it as a list of strings",
        );
        return refuse(child, refusal);
    };

    for name in &names {
        if !child.granted().any(|tool| covers(tool, name)) {
            let refusal = Refusal::new(
                format!(
                    "the call's `authority.tools` names `{name}`, which the child does not have"
                ),
                "name only tools that the child gets without `authority`",
            );
            refuse(child, refusal);
            break;
        }
    }
    for tool in &mut child.tools {
        // Mecatl adds the tool for an output schema after it has narrowed the others.
        let is_kept = tool.name == SUBMIT_RESULT || names.iter().any(|name| covers(tool, name));
        if tool.verdict.takes_effect() && !is_kept {
            tool.verdict = Outcome::Withheld.because("the call's `authority.tools` leaves it out");
        }
    }
}

/// Refuses the call, unless it is refused already for an earlier reason.
fn refuse(child: &mut Child<'_>, refusal: Refusal) {
    if child.refusal.is_none() {
        child.refusal = Some(refusal);
    }
}

/// Whether `name` is this tool, or one of the server's tools that a row `mcp__server__*` stands for.
fn covers(tool: &Tool<'_>, name: &str) -> bool {
    match tool.name.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => tool.name == name,
    }
}
