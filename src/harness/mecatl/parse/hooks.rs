//! A definition's hooks: a flat mapping of event to command.

use crate::agent::{Hook, Outcome, Verdict};
use crate::harness::kit::fields::{Checked, Fields};
use crate::harness::mecatl::data::DATA;
use crate::harness::mecatl::yaml::{is_collection, scalar_text};
use crate::text::nearest;

/// The hooks in a file. Claude Code's nested form makes the whole file invalid.
pub(crate) fn read(fields: Fields<'_>) -> Checked<Vec<Hook>> {
    const FIX: &str = "write `hooks: {Event: command}`, or keep a file that has nested hooks out of Mecatl's folders";
    let mapping = fields.node("hooks");
    if !mapping.is_map() && !mapping.is_null() {
        return Err(fields.wrong_type("hooks", mapping, "a mapping of event to command", FIX));
    }

    let mut hooks = Vec::new();
    for (key, value) in mapping.pairs() {
        if is_collection(value) {
            return Err(fields.wrong_type("hooks", value, "one command for each event", FIX));
        }
        if let Some(event) = scalar_text(key)
            && let Some(command) = scalar_text(value)
            && let Some(hook) = hook(&event, &command, value.line)
        {
            hooks.push(hook);
        }
    }
    Ok(hooks)
}

/// The hook that runs `command` on `event`, unless either is blank.
pub(crate) fn hook(event: &str, command: &str, line: usize) -> Option<Hook> {
    let event = event.trim();
    let command = command.trim();
    if event.is_empty() || command.is_empty() {
        return None;
    }
    Some(Hook::command(event, command, line, verdict(event)))
}

fn verdict(event: &str) -> Verdict {
    if DATA.firing_events.contains(&event) {
        return Outcome::Applies
            .because("it runs on Mecatl's host, with its full environment and no prompt");
    }
    if DATA.silent_events.contains(&event) {
        return Outcome::Dropped
            .because("Mecatl accepts this event, but never fires it for a definition");
    }
    Outcome::Dropped
        .because("Mecatl has no such event, so the hook never runs")
        .suggesting(nearest(event, DATA.firing_events.iter().copied()))
}
