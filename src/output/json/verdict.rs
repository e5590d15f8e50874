//! The parts of a child, each with what becomes of it.

use serde_json::{Value, json};

use crate::agent::{Access, Child, Tool, ToolOrigin, Verdict};

/// `part`, which is an object, with the keys of a verdict added.
pub(super) fn with_verdict(mut part: Value, verdict: &Verdict) -> Value {
    part["state"] = <&str>::from(verdict.outcome).into();
    part["reason"] = verdict.why.as_ref().into();
    part["suggestion"] = verdict.suggestion.as_deref().into();
    part
}

/// A row for each tool that was considered.
pub(super) fn tool_mapping(child: &Child<'_>) -> Vec<Value> {
    child.tools.iter().map(tool_row).collect()
}

fn tool_row(tool: &Tool<'_>) -> Value {
    let (origin, written) = match tool.origin {
        ToolOrigin::Written(written) => ("written", Some(written)),
        ToolOrigin::Disallowed(written) => ("disallowed", Some(written)),
        ToolOrigin::Default => ("default", None),
        ToolOrigin::Implied => ("implied", None),
    };
    let rules = match &tool.access {
        Access::Limited(rules) => rules.as_slice(),
        Access::Allowed | Access::Asks => &[],
    };
    let row = json!({
        "origin": origin,
        "written": written,
        "tool": tool.name,
        "can": tool.abilities,
        "access": tool.access_name(),
        "rules": rules,
    });
    with_verdict(row, &tool.verdict)
}
