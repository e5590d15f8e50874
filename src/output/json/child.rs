//! Previews.

use serde_json::{Value, json};

use super::path;
use crate::agent::{
    Block, Child, Content, Outcome, SessionHook, Surroundings, ToolOrigin, Verdict, estimate_tokens,
};
use crate::analysis::preview::{Preview, RosterCost};

fn with_verdict(mut value: Value, verdict: &Verdict) -> Value {
    value["state"] = verdict.outcome.name().into();
    value["reason"] = verdict.why.as_ref().into();
    value["suggestion"] = verdict.suggestion.as_deref().into();
    value
}

pub fn tool_mapping(child: &Child) -> Vec<Value> {
    let row = |tool: &crate::agent::Tool| {
        let (origin, written) = match tool.origin {
            ToolOrigin::Written(written) => ("written", Some(written)),
            ToolOrigin::Disallowed(written) => ("disallowed", Some(written)),
            ToolOrigin::Default => ("default", None),
            ToolOrigin::Implied => ("implied", None),
        };
        with_verdict(
            json!({"origin": origin, "written": written, "tool": tool.name, "can": tool.abilities.names()}),
            &tool.verdict,
        )
    };
    child.tools.iter().map(row).collect()
}

fn block(block: &Block) -> Value {
    let (text, cut, about) = match &block.content {
        Content::Text(passage) => (Some(&passage.text), passage.cut.as_ref(), None),
        Content::Fixed { about_bytes } => (None, None, *about_bytes),
        Content::Outside { .. } => (None, None, None),
    };
    json!({
        "place": block.place.name(),
        "label": block.label,
        "source": path(block.source.as_deref()),
        "placeholder": block.content.bytes().is_none(),
        "bytes": block.content.bytes(),
        "about_bytes": about,
        "estimated_tokens": block.content.bytes().or(about).map(estimate_tokens),
        "text": text,
        "cut": cut,
    })
}

fn session_hook(found: &SessionHook) -> Value {
    let hook = &found.hook;
    let value = json!({
        "event": hook.event,
        "matcher": hook.matcher,
        "action": hook.action,
        "path": path(Some(&found.path)),
        "line": hook.line,
    });
    with_verdict(value, &hook.verdict)
}

/// The events with a hook that is known to fire, whichever file declares it.
fn hook_events<'a>(child: &'a Child, around: &'a Surroundings) -> Vec<&'a str> {
    let mut events = child.hook_events();
    for SessionHook { hook, .. } in &around.hooks {
        if hook.verdict.outcome == Outcome::Applies && !events.contains(&hook.event.as_str()) {
            events.push(&hook.event);
        }
    }
    events
}

pub fn preview(preview: &Preview, cost: &RosterCost) -> Value {
    let (delivery, none) = (preview.outcome.as_ref().ok(), Child::default());
    let child = delivery.map_or(&none, |delivery| &delivery.child);
    let around = match delivery {
        Some(delivery) => preview
            .catalog
            .behaviour
            .surroundings(delivery.agent, child),
        None => Surroundings::default(),
    };
    let unexamined = around
        .unexamined
        .iter()
        .map(|gap| json!({"path": path(Some(&gap.path)), "cause": gap.cause}));
    let inputs =
        child.model.inputs.iter().map(
            |input| json!({"from": input.from, "value": input.value, "decided": input.decided, "note": input.note}),
        );
    let servers = child.servers.iter().map(|(server, verdict)| {
        with_verdict(
            json!({"name": server.name, "kind": server.transport.name(), "details": server.transport.details()}),
            verdict,
        )
    });
    let hooks = child.hooks.iter().map(|(hook, verdict)| {
        with_verdict(
            json!({"event": hook.event, "matcher": hook.matcher, "action": hook.action}),
            verdict,
        )
    });
    let skills = child.skills.iter().map(|skill| {
        with_verdict(
            json!({"name": skill.name, "path": path(skill.body.file().map(|file| &*file.path))}),
            &skill.verdict,
        )
    });
    let remarks = delivery
        .iter()
        .flat_map(|delivery| &delivery.agent.definition.remarks)
        .chain(&child.remarks);
    json!({
        "harness": preview.catalog.harness.id,
        "agent": delivery.map_or(json!(preview.call.agent), |delivery| json!(delivery.agent.definition.name)),
        "ok": preview.refusal().is_none(),
        "refusal": preview.refusal().map(|refusal| format!("{}; {}", refusal.reason, refusal.remedy)),
        "tools": child.tool_names(),
        "read_only": child.read_only,
        "model": delivery.map(|_| &child.model.model),
        "provider": child.model.provider,
        "permission_mode": child.permission_mode.as_ref().map(|(mode, _)| mode),
        "max_turns": child.max_turns,
        "max_tool_calls": child.max_tool_calls,
        "instructions": delivery.map(|delivery| &delivery.instructions.text),
        "skills": child.skill_names(),
        "mcp_servers": child.server_names(),
        "hooks": hook_events(child, &around),
        "memory": child.memory_tier(),
        "blocks": delivery.iter().flat_map(|delivery| &delivery.blocks).map(block).collect::<Vec<_>>(),
        "path": delivery.and_then(|delivery| path(delivery.agent.path)),
        "can": child.abilities().names(),
        "works_in": delivery.map(|_| child.works_in),
        "tool_mapping": tool_mapping(child),
        "model_inputs": inputs.collect::<Vec<_>>(),
        "router": child.model.router,
        "server_details": servers.collect::<Vec<_>>(),
        "hook_details": hooks.collect::<Vec<_>>(),
        "session_hooks": around.hooks.iter().map(session_hook).collect::<Vec<_>>(),
        "unexamined": unexamined.collect::<Vec<_>>(),
        "skill_details": skills.collect::<Vec<_>>(),
        "memory_details": child.memory.as_ref().map(|memory| with_verdict(json!({"tier": memory.tier, "path": path(memory.path.as_deref())}), &memory.verdict)),
        "notes": remarks.map(|remark| format!("{}: {}", remark.cause, remark.consequence)).collect::<Vec<_>>(),
        "assumptions": child.assumptions,
        "checked_against": preview.catalog.harness.table.checked_against,
        "parent_sees": delivery.and_then(|delivery| delivery.advertisement.as_ref()).map(|passage| &passage.text),
        "roster": {"agents": cost.agents, "left_out": cost.left_out, "bytes": cost.bytes, "estimated_tokens": estimate_tokens(cost.bytes)},
    })
}
