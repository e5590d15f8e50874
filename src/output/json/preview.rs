//! `preview`.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use super::catalog::config_problems;
use super::verdict::{tool_mapping, with_verdict};
use super::{Answer, path_text};
use crate::agent::{
    Block, Child, Content, Hook, Memory, MemoryScope, ModelInput, Outcome, Server, SessionHook,
    Skill, Surroundings, Unexamined, Verdict, estimate_tokens,
};
use crate::analysis::preview::{Delivery, Preview};
use crate::analysis::roster::Roster;

/// The answer of `preview`.
pub(crate) fn previews(previews: &[Preview<'_>]) -> impl Serialize + use<> {
    Answer::new(
        "previews",
        previews.iter().map(preview).collect::<Vec<Value>>(),
    )
}

fn preview(preview: &Preview<'_>) -> Value {
    // A call that reaches no agent still has every key, so that a script need not test for each.
    let no_child = Child::default();
    let no_surroundings = Surroundings::default();
    let delivery = preview.outcome.as_ref().ok();
    let child = delivery.map_or(&no_child, |delivery| &delivery.child);
    let surroundings = delivery.map_or(&no_surroundings, |delivery| &delivery.surroundings);
    let blocks = delivery.map_or(&[][..], |delivery| &delivery.blocks);

    let agent = match delivery {
        Some(delivery) => json!(delivery.agent.definition.name),
        None => json!(preview.call.agent),
    };
    let refusal = preview
        .refusal()
        .map(|refusal| format!("{}; {}", refusal.reason, refusal.remedy));
    let remarks = delivery.into_iter().flat_map(Delivery::remarks);
    let notes: Vec<String> = remarks
        .map(|remark| format!("{}: {}", remark.cause, remark.consequence))
        .collect();
    let advertisement = delivery.and_then(|delivery| delivery.advertisement.as_ref());

    json!({
        "harness": preview.catalog.harness.id,
        "agent": agent,
        "ok": refusal.is_none(),
        "refusal": refusal,
        "tools": child.tool_names(),
        "read_only": child.read_only,
        "model": delivery.map(|_| &child.model.model),
        "provider": child.model.provider,
        "permission_mode": child.permission_mode.as_ref().map(|mode| mode.name),
        "max_turns": child.max_turns,
        "max_tool_calls": child.max_tool_calls,
        "instructions": delivery.map(|delivery| &delivery.instructions.text),
        "skills": child.skill_names(),
        "mcp_servers": child.server_names(),
        "hooks": hook_events(child, surroundings),
        "memory": child.memory_scope().map(MemoryScope::name),
        "blocks": list(blocks, block),
        "path": delivery.and_then(|delivery| path_text(delivery.agent.path)),
        "can": child.abilities(),
        "works_in": delivery.map(|_| child.works_in),
        "tool_mapping": tool_mapping(child),
        "model_inputs": list(&child.model.inputs, model_input),
        "router": child.model.router,
        "server_details": list(&child.servers, server),
        "hook_details": list(&child.hooks, |(own, verdict)| hook(own, verdict)),
        "session_hooks": list(&surroundings.hooks, session_hook),
        "unexamined": list(&surroundings.unexamined, unexamined),
        "skill_details": list(&child.skills, skill),
        "memory_details": child.memory.as_ref().map(memory),
        "notes": notes,
        "assumptions": child.assumptions,
        "config_problems": config_problems(preview.catalog),
        "checked_against": preview.catalog.harness.table().checked_against,
        "parent_sees": advertisement.map(|passage| &passage.text),
        "roster": roster(preview.roster),
    })
}

fn list<T>(items: &[T], to_json: impl Fn(&T) -> Value) -> Value {
    items.iter().map(to_json).collect()
}

/// The events with a hook that is known to fire, whichever file declares it.
fn hook_events<'a>(child: &'a Child<'_>, surroundings: &'a Surroundings) -> Vec<&'a str> {
    let mut events = child.hook_events();
    for SessionHook { hook, .. } in &surroundings.hooks {
        if hook.verdict.outcome == Outcome::Applies && !events.contains(&hook.event.as_str()) {
            events.push(&hook.event);
        }
    }
    events
}

fn block(block: &Block) -> Value {
    let (passage, about_bytes) = match &block.content {
        Content::Text(passage) => (Some(passage), None),
        Content::Fixed { about_bytes } => (None, *about_bytes),
        Content::Hidden { .. } => (None, None),
    };
    let bytes = block.content.bytes();
    json!({
        "place": block.place.name(),
        "label": block.label,
        "source": path_text(block.source.as_deref()),
        "placeholder": bytes.is_none(),
        "bytes": bytes,
        "about_bytes": about_bytes,
        "estimated_tokens": bytes.or(about_bytes).map(estimate_tokens),
        "text": passage.map(|passage| &passage.text),
        "cut": passage.and_then(|passage| passage.cut.as_ref()),
    })
}

fn model_input(input: &ModelInput) -> Value {
    json!({
        "from": <&str>::from(input.source),
        "value": input.value,
        "decided": input.decided,
        "note": input.note,
    })
}

fn server((server, verdict): &(Cow<'_, Server>, Verdict)) -> Value {
    let part = json!({"name": server.name, "kind": server.transport.name(), "details": server.transport.details()});
    with_verdict(part, verdict)
}

fn hook(hook: &Hook, verdict: &Verdict) -> Value {
    with_verdict(
        json!({"event": hook.event, "matcher": hook.matcher, "action": hook.action}),
        verdict,
    )
}

fn session_hook(found: &SessionHook) -> Value {
    let mut part = hook(&found.hook, &found.hook.verdict);
    part["path"] = found.path.to_string_lossy().into();
    part["line"] = found.hook.line.into();
    part
}

fn unexamined(gap: &Unexamined) -> Value {
    json!({"path": gap.path.to_string_lossy(), "cause": gap.cause})
}

fn skill(skill: &Skill<'_>) -> Value {
    let path = skill.body.file().map(|file| file.path.to_string_lossy());
    with_verdict(json!({"name": skill.name, "path": path}), &skill.verdict)
}

fn memory(memory: &Memory) -> Value {
    with_verdict(
        json!({"tier": memory.scope.name(), "path": path_text(memory.path.as_deref())}),
        &memory.verdict,
    )
}

fn roster(roster: &Roster) -> Value {
    json!({
        "agents": roster.agents,
        "left_out": roster.left_out,
        "bytes": roster.bytes,
        "estimated_tokens": estimate_tokens(roster.bytes),
    })
}
