//! The commands in a workspace's hooks file, and the parts of it that Agent V skips.

use std::path::Path;

use super::TABLE;
use crate::agent::{ConfigEffect, ConfigProblem, Hook, Outcome};
use crate::base::limits;
use crate::format::{Format, Node};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;

pub const FILE: &str = ".vyotiq/hooks.json";
const VOIDED: &str = "Agent V ignores the whole file, so none of its hooks run";

/// What a hooks file holds.
#[derive(Default)]
pub struct Hooks {
    /// A command with a bad matcher or timeout is kept, so that neither can hide it from a review.
    pub commands: Vec<Hook>,
    skipped: Vec<Skipped>,
}

struct Skipped {
    line: usize,
    cause: &'static str,
}

impl Hooks {
    pub fn of(root: &Node) -> Self {
        let mut hooks = Self::default();
        for (event, groups) in root.at(&["hooks"]).entries() {
            if !TABLE.list("hook_events").contains(&event) {
                hooks.skip(groups, "Agent V has no hook event of this name");
            } else if !groups.is_list() {
                hooks.skip(groups, "the value under this event is not a list");
            } else {
                for group in groups.items() {
                    hooks.add_group(event, group);
                }
            }
        }
        hooks
    }

    fn skip(&mut self, node: &Node, cause: &'static str) {
        let line = node.line;
        self.skipped.push(Skipped { line, cause });
    }

    fn add_group(&mut self, event: &str, group: &Node) {
        let entries = group.at(&["hooks"]);
        if !entries.is_list() {
            return self.skip(group, "this group has no `hooks` list");
        }
        let matcher = group.get("matcher");
        if matcher.is_some_and(|matcher| matcher.text().is_none()) {
            self.skip(group, "this group's `matcher` is not text");
        }
        let matcher = matcher
            .and_then(Node::text)
            .filter(|matcher| !matches!(matcher.trim(), "" | "*"));
        for entry in entries.items() {
            self.add_entry(event, matcher, entry);
        }
    }

    fn add_entry(&mut self, event: &str, matcher: Option<&str>, entry: &Node) {
        if entry.at(&["type"]).text() != Some("command") {
            return self.skip(entry, "this hook's `type` is not `command`");
        }
        let command = entry.at(&["command"]);
        let Some(text) = command.text().filter(|text| !text.trim().is_empty()) else {
            return self.skip(entry, "this hook has no command");
        };
        if let Some(timeout) = entry.get("timeout")
            && timeout.number().is_none_or(|seconds| seconds <= 0.0)
        {
            self.skip(timeout, "this hook's `timeout` is not a positive number");
        }
        self.commands.push(Hook {
            matcher: matcher.map(str::to_owned),
            ..Hook::command(event, text, command.line, Outcome::Applies.because(""))
        });
    }
}

/// Records whatever keeps the hooks file at `path`, or a part of it, from taking effect.
pub fn check(path: &Path, reader: &mut ConfigReader) {
    let Some(root) = reader.read(path, Format::Json, &OnError::drops_file(VOIDED)) else {
        return;
    };
    if !root.at(&["hooks"]).is_map() {
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: Some(Position::line(root.at(&["hooks"]).line)),
            effect: ConfigEffect::DropsFile,
            cause: "the file has no `hooks` object".into(),
            consequence: VOIDED.into(),
            fix: "put the events in an object under a top-level `hooks` key".into(),
        });
        return;
    }
    let skipped = Hooks::of(&root).skipped;
    for (part, number) in skipped.iter().zip(1..=limits::TEXT_FINDINGS) {
        let unlisted = skipped.len() - number;
        let consequence = if number == limits::TEXT_FINDINGS && unlisted > 0 {
            format!("Agent V skips it, and {unlisted} more faulty parts of this file").into()
        } else {
            "Agent V skips it and keeps the file's other hooks".into()
        };
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: Some(Position::line(part.line)),
            effect: ConfigEffect::DropsValue,
            cause: part.cause.into(),
            consequence,
            fix: "correct it or remove it".into(),
        });
    }
}
