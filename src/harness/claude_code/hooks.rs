//! Reads the hooks of a definition, a settings file or a plugin.

use std::path::Path;

use super::asset::{ASSET, EventClass};
use super::guards::{self, HookError};
use crate::agent::{Hook, Outcome, Verdict};
use crate::format::Node;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::hooks::{Shape, dropped, under_event};
use crate::text::nearest;

/// A definition's hooks, each with whether it fires for a child. An error makes the definition invalid.
pub(super) fn of_definition(root: &Node) -> Result<Vec<Hook>, HookError> {
    let events = root.at(&["hooks"]);
    if !events.is_map() && (events.is_list() || guards::has_content(events)) {
        let cause = format!("`hooks` is {}, not a mapping of events", events.shape());
        return Err(HookError::new(events.line, cause));
    }
    if let Some(error) = guards::misplaced(root) {
        return Err(error);
    }
    let mut hooks = Vec::new();
    for (event, groups) in events.entries() {
        let Some(class) = ASSET.events.class_of(event) else {
            let why = "there is no event of this name, so the hook never runs";
            let guess = nearest(event, ASSET.events.firing.iter().copied());
            hooks.push(dropped(event, groups, why, guess));
            continue;
        };
        let handlers = under_event(event, groups, &verdict_for(class), Shape::Strict);
        hooks.extend(handlers.hooks);
        let Some(line) = handlers.misshapen else {
            continue;
        };
        if ASSET.events.is_guard(event) {
            return Err(HookError::malformed(line, event));
        }
        let why = "the hook is malformed, so it never runs";
        hooks.push(Hook {
            line,
            ..dropped(event, groups, why, None)
        });
    }
    Ok(hooks)
}

/// Whether a definition's hook on an event of this class fires.
pub(super) fn verdict_for(class: EventClass) -> Verdict {
    match class {
        EventClass::Firing => Outcome::Applies.because("it runs on this machine without asking"),
        EventClass::Silent => Outcome::Dropped.because("this event does not fire for a child"),
        EventClass::Unobserved => {
            Outcome::Unverified.because("whether this event fires for a child is not known")
        }
    }
}

/// Every handler under `events`, even one that has a bad matcher or option.
///
/// Every event counts: one that muster does not know may be one that Claude Code has since gained.
pub(super) fn as_written(events: &Node) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for (event, groups) in events.entries() {
        hooks.extend(under_event(event, groups, &Verdict::APPLIES, Shape::Lenient).hooks);
    }
    hooks
}

/// Records the parts of a JSON file's `events` that Claude Code skips because of their shape.
pub(super) fn report_skipped(reader: &mut ConfigReader, path: &Path, events: &Node) {
    let skips = OnError::drops_value("Claude Code never runs what is written there");
    let is_empty_list = events.is_list() && events.items().is_empty();
    if !events.is_map() && !events.is_null() && !is_empty_list {
        let cause = format!("`hooks` is {}, not an object of events", events.shape());
        reader.reject(path, HookError::new(events.line, cause).in_json(), &skips);
    }
    for (event, groups) in events.entries() {
        let handlers = under_event(event, groups, &Verdict::APPLIES, Shape::Strict);
        if let Some(line) = handlers.misshapen
            && ASSET.events.contains(event)
        {
            reader.reject(path, HookError::malformed(line, event).in_json(), &skips);
        }
    }
}
