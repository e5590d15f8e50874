//! Hooks: what a harness does by itself when an event occurs.

use std::sync::LazyLock;

use serde::Deserialize;
use strum::IntoStaticStr;

use super::Verdict;
use crate::text::{Secret, Untrusted};

static EVENTS: LazyLock<Events> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/hook-events.json"))
        .expect("the embedded table of events is well formed")
});

/// The events of all harnesses and editors that a review treats apart. Letter case does not count.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Events {
    opening: Vec<String>,
    guards: Vec<String>,
}

/// What a hook does with its action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum HookKind {
    /// It runs the action in a shell.
    Command,
    /// It sends the event to the action, which is an address.
    Request,
    /// It gives the action to a model as a prompt.
    Prompt,
    /// It starts an agent with the action as its task.
    Agent,
    /// It calls the MCP tool that the action names.
    ToolCall,
}

/// One handler for one event.
#[derive(Clone, Debug)]
pub struct Hook {
    /// As the harness spells it.
    pub event: String,
    /// What narrows the event, usually to some tools. `None` is every occurrence.
    pub matcher: Option<String>,
    pub kind: HookKind,
    pub action: Untrusted,
    /// The headers of a [`HookKind::Request`].
    pub headers: Vec<(String, Secret)>,
    pub line: usize,
    /// Whether the harness ever fires it, before trust and settings are considered.
    pub verdict: Verdict,
}

impl Hook {
    /// A hook that runs `command` on every occurrence of `event`.
    pub fn command(event: &str, command: &str, line: usize, verdict: Verdict) -> Self {
        Self {
            event: event.to_owned(),
            matcher: None,
            kind: HookKind::Command,
            action: Untrusted::command(command),
            headers: Vec::new(),
            line,
            verdict,
        }
    }

    /// Whether it runs as soon as the folder is opened, before anyone has asked for anything.
    pub fn runs_on_opening(&self) -> bool {
        self.is_on(&EVENTS.opening)
    }

    /// How an approval records it, if it can block a tool call. That is never reworded.
    pub fn as_guard(&self) -> Option<Untrusted> {
        let guard = format!("hook {} {}", self.trigger(), self.action.raw());
        self.is_on(&EVENTS.guards)
            .then(|| Untrusted::command(guard))
    }

    fn is_on(&self, events: &[String]) -> bool {
        events
            .iter()
            .any(|event| event.eq_ignore_ascii_case(&self.event))
    }

    /// The event with its matcher: `PreToolUse (Bash)`.
    pub fn trigger(&self) -> String {
        match &self.matcher {
            Some(matcher) => format!("{} ({matcher})", self.event),
            None => self.event.clone(),
        }
    }
}
