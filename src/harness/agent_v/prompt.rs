//! The instance's first message.

use super::{TABLE, path_scope};
use crate::agent::Place::{FirstMessage, SystemPrompt};
use crate::agent::{Agent, Block, Body, Call, Passage};
use crate::text::{is_js_space, js_trim};

const BODY_UNITS: usize = 32_000;

/// The byte offset at which a body passes the cap.
pub fn cut_point(body: &str) -> Option<usize> {
    utf16_cut(body, BODY_UNITS)
}

/// The byte offset at which `text` passes `max` UTF-16 code units.
pub fn utf16_cut(text: &str, max: usize) -> Option<usize> {
    if text.len() <= max {
        return None;
    }
    let mut units = 0;
    for (at, c) in text.char_indices() {
        units += c.len_utf16();
        if units > max {
            return Some(at);
        }
    }
    None
}

pub fn instructions(body: &Body) -> Passage {
    let (masked, cut) = (body.masked(), cut_point(body.raw()));
    let text = js_trim(&masked[..cut.unwrap_or(masked.len())])
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let mut pieces = text.split('<');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        escaped.extend([
            if opens_reserved_tag(piece) {
                "&lt;"
            } else {
                "<"
            },
            piece,
        ]);
    }
    Passage {
        text: escaped,
        cut: cut.map(|_| {
            format!(
                "cut from {} bytes to 32,000 UTF-16 code units",
                masked.len()
            )
        }),
    }
}

fn opens_reserved_tag(after: &str) -> bool {
    let after = after.trim_start_matches(is_js_space);
    let after = after
        .strip_prefix('/')
        .unwrap_or(after)
        .trim_start_matches(is_js_space);
    let name = after
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .next()
        .unwrap_or(after);
    TABLE
        .list("reserved_tags")
        .iter()
        .any(|tag| tag.eq_ignore_ascii_case(name))
}

pub fn blocks(agent: Agent<'_>, call: &Call) -> Vec<Block> {
    let with_brief = Call {
        prompt: call.prompt.as_deref().map(|goal| brief(goal, call)),
        ..Call::default()
    };
    let mut blocks = vec![
        SystemPrompt.fixed(
            "the instance's usual system prompt, to which the type adds nothing",
            None,
        ),
        FirstMessage.task("brief", &with_brief),
    ];
    if call.agent.is_some() {
        blocks.push(FirstMessage.fixed(
            "an opening agent_type tag and a line that names the type",
            Some(135),
        ));
        blocks.extend((!agent.definition.body.raw().is_empty()).then(|| {
            FirstMessage.text(
                "instructions",
                agent.path,
                instructions(&agent.definition.body),
            )
        }));
        blocks.push(FirstMessage.fixed("the closing tag", Some(13)));
    }
    blocks
}

/// What a call leaves out is copied from its goal.
fn brief(goal: &str, call: &Call) -> String {
    let (outcome, done_when) = (
        call.text("outcome").unwrap_or(goal),
        call.text("done_when").unwrap_or(goal),
    );
    let sub_tasks = Some(call.texts("sub_tasks"))
        .filter(|tasks| !tasks.is_empty())
        .unwrap_or_else(|| vec![goal]);
    let mut lines = vec![format!("Outcome: {outcome}\n\nSub-tasks:")];
    lines.extend(
        sub_tasks
            .iter()
            .zip(1..)
            .map(|(task, number)| format!("{number}. {task}")),
    );
    lines.push(format!("\nDone when: {done_when}"));
    let paths = path_scope::entries(call);
    lines.extend((!paths.is_empty()).then(|| format!("Paths: {}", paths.join(", "))));
    lines.extend(
        (goal != outcome && goal != done_when && !sub_tasks.contains(&goal))
            .then(|| goal.to_owned()),
    );
    lines.join("\n")
}
