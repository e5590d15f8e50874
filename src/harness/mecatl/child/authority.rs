//! A Subagent call's `authority.tools`, which can only take tools away.

use crate::agent::{Call, Child, Outcome, Refusal, Tool};

/// Withholds the tools that the call leaves out, and refuses a call that names one the child lacks.
pub fn narrow(call: &Call, child: &mut Child) {
    let Some(authority) = call.arguments.get("authority") else {
        return;
    };
    let listed = &authority["tools"];
    if listed.is_null() {
        return;
    }
    let Ok(names) = serde_json::from_value::<Vec<String>>(listed.clone()) else {
        child.refusal.get_or_insert(Refusal::new(
            "the call's `authority.tools` is not a list of tool names",
            "write it as a list of text",
        ));
        return;
    };

    let lacking = names
        .iter()
        .find(|name| !child.granted().any(|tool| covers(tool, name)));
    if let Some(name) = lacking {
        child.refusal.get_or_insert(Refusal::new(
            format!("the call's `authority.tools` names `{name}`, which the child does not have"),
            "name only tools that the child gets without `authority`",
        ));
    }
    for tool in &mut child.tools {
        // The output schema adds SubmitResult after the narrowing.
        let is_kept = tool.name == "SubmitResult" || names.iter().any(|name| covers(tool, name));
        if tool.verdict.takes_effect() && !is_kept {
            tool.verdict = Outcome::Withheld.because("the call's `authority.tools` leaves it out");
        }
    }
}

/// Whether `name` is this tool, or one of the server's tools that a row `mcp__server__*` stands for.
fn covers(tool: &Tool, name: &str) -> bool {
    match tool.name.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => tool.name == name,
    }
}
