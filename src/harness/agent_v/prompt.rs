//! The instance's first message, and the task's list of types.

use super::TABLE;
use crate::agent::Place::{FirstMessage, SystemPrompt};
use crate::agent::{Agent, Block, Body, Call, Passage};
use crate::text::{Untrusted, is_js_space, js_trim};

const BODY_UNITS: usize = 32_000;
const LISTED_DESCRIPTION: usize = 300;
pub const ROSTER_CHARACTERS: usize = 6000;
const ROSTER_INTRODUCTION: usize = 180;

/// The byte offset at which a body passes the cap.
pub fn cut_point(body: &str) -> Option<usize> {
    let mut units = 0;
    let passes = |(_, c): &(usize, char)| {
        units += c.len_utf16();
        units > BODY_UNITS
    };
    (body.len() > BODY_UNITS)
        .then(|| body.char_indices().find(passes))?
        .map(|(at, _)| at)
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
    let paths = call.texts("path_scope");
    lines.extend((!paths.is_empty()).then(|| format!("Paths: {}", paths.join(", "))));
    lines.extend(
        (goal != outcome && goal != done_when && !sub_tasks.contains(&goal))
            .then(|| goal.to_owned()),
    );
    lines.join("\n")
}

pub fn advertise(roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
    let mut used = ROSTER_INTRODUCTION;
    let line = |agent: &Agent| {
        let definition = agent.definition;
        let description = definition.description.masked();
        let is_cut = description.chars().count() > LISTED_DESCRIPTION;
        let short = if is_cut {
            description
                .chars()
                .take(LISTED_DESCRIPTION - 1)
                .chain(['…'])
                .collect()
        } else {
            description
        };
        let tools = definition
            .tools
            .as_ref()
            .map(|tools| format!(" ({})", declared(tools).join(", ")))
            .unwrap_or_default();
        let text = Untrusted::prose(format!("{}: {short}{tools}", definition.name.raw()))
            .masked()
            .into_owned();
        used += text.chars().count() + 1;
        (used <= ROSTER_CHARACTERS).then(|| Passage {
            text,
            cut: is_cut.then(|| "cut to 300 characters".to_owned()),
        })
    };
    roster.iter().map(line).collect()
}

fn declared(entries: &[String]) -> Vec<&str> {
    use super::tools::{Mapped, map};
    let mut names = Vec::new();
    for entry in entries {
        let mapped = match map(entry) {
            Mapped::Tools { tools, .. } => tools
                .iter()
                .filter(|tool| tool.class != "root")
                .map(|tool| tool.name)
                .collect(),
            Mapped::Server { .. } => vec![entry.as_str()],
            Mapped::Unknown => Vec::new(),
        };
        let new: Vec<&str> = mapped
            .into_iter()
            .filter(|name| !names.contains(name))
            .collect();
        names.extend(new);
    }
    names
}
