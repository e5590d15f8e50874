//! The commands in a workspace's hooks file, and the parts of it that Agent V skips.
//!
//! The file has the usual nested form, but Agent V knows only commands and skips each faulty part alone.

use std::path::{Path, PathBuf};

use super::data::DATA;
use crate::agent::{Hook, Outcome, Verdict};
use crate::base::limits;
use crate::format::{Format, Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::Workspace;

/// Where the hooks file is in a workspace.
pub(super) const FILE: &str = ".vyotiq/hooks.json";

/// The absolute path of the hooks file.
pub(super) fn path(workspace: &Workspace) -> PathBuf {
    workspace.root.join(FILE)
}

/// What a hooks file holds.
#[derive(Default)]
pub(super) struct Hooks {
    /// A command with a bad matcher or timeout is kept, so that neither can hide it from a review.
    pub commands: Vec<Hook>,
    skipped: Vec<SkippedPart>,
}

/// An event, group or hook that Agent V leaves out.
struct SkippedPart {
    line: usize,
    cause: &'static str,
}

impl Hooks {
    /// Reads `{"hooks": {"Stop": [{"matcher": "*", "hooks": [{"type": "command", "command": "./check"}]}]}}`.
    pub(super) fn of(root: &Node) -> Self {
        let mut hooks = Self::default();
        for (event, groups) in root.at(&["hooks"]).entries() {
            hooks.add_event(event, groups);
        }
        hooks
    }

    fn add_event(&mut self, event: &str, groups: &Node) {
        if !DATA.hook_events.contains(&event) {
            self.skip(groups, "Agent V has no hook event of this name");
            return;
        }
        if !groups.is_list() {
            self.skip(groups, "the value under this event is not a list");
            return;
        }
        for group in groups.items() {
            self.add_group(event, group);
        }
    }

    fn add_group(&mut self, event: &str, group: &Node) {
        let handlers = group.at(&["hooks"]);
        if !handlers.is_list() {
            self.skip(group, "this group has no `hooks` list");
            return;
        }
        let matcher = group.get("matcher");
        if matcher.is_some_and(|matcher| matcher.text().is_none()) {
            self.skip(group, "this group's `matcher` is not text");
        }
        // A blank matcher or `*` matches everything, as no matcher does.
        let matcher = matcher
            .and_then(Node::text)
            .filter(|matcher| !matches!(matcher.trim(), "" | "*"));
        for handler in handlers.items() {
            self.add_handler(event, matcher, handler);
        }
    }

    fn add_handler(&mut self, event: &str, matcher: Option<&str>, handler: &Node) {
        if handler.at(&["type"]).text() != Some("command") {
            self.skip(handler, "this hook's `type` is not `command`");
            return;
        }
        let command = handler.at(&["command"]);
        let command_text = command.text().unwrap_or_default();
        if command_text.trim().is_empty() {
            self.skip(handler, "this hook has no command");
            return;
        }
        if let Some(timeout) = handler.get("timeout")
            && timeout.number().is_none_or(|seconds| seconds <= 0.0)
        {
            self.skip(timeout, "this hook's `timeout` is not a positive number");
        }
        let mut hook = Hook::command(event, command_text, command.line, Verdict::APPLIES);
        hook.matcher = matcher.map(str::to_owned);
        self.commands.push(hook);
    }

    fn skip(&mut self, part: &Node, cause: &'static str) {
        self.skipped.push(SkippedPart {
            line: part.line,
            cause,
        });
    }
}

/// Records whatever keeps the workspace's hooks file, or a part of it, from taking effect.
pub(super) fn check(workspace: &Workspace, reader: &mut ConfigReader) {
    let path = path(workspace);
    let drops_file =
        OnError::drops_file("Agent V ignores the whole file, so none of its hooks run");
    let Some(root) = reader.read(&path, Format::Json, &drops_file) else {
        return;
    };
    let events = root.at(&["hooks"]);
    if !events.is_map() {
        let error = ParseError::syntax(
            Position::line(events.line),
            "the file has no `hooks` object",
            "put the events in an object under a top-level `hooks` key",
        );
        reader.reject(&path, error, &drops_file);
        return;
    }
    report_skipped(&path, &Hooks::of(&root).skipped, reader);
}

/// Reports the first few parts. The last report counts the rest, so that one file cannot flood the output.
fn report_skipped(path: &Path, skipped: &[SkippedPart], reader: &mut ConfigReader) {
    let listed = skipped.len().min(limits::TEXT_FINDINGS);
    let unlisted = skipped.len() - listed;
    for (index, part) in skipped[..listed].iter().enumerate() {
        let is_last = index + 1 == listed;
        let on_error = if is_last && unlisted > 0 {
            OnError::drops_value(format!(
                "Agent V skips it, and {unlisted} more faulty parts of this file"
            ))
        } else {
            OnError::drops_value("Agent V skips it and keeps the file's other hooks")
        };
        let position = Position::line(part.line);
        let error = ParseError::syntax(position, part.cause, "correct it or remove it");
        reader.reject(path, error, &on_error);
    }
}

/// Why a matcher of plain names can match no tool, as when it was written for Claude Code.
pub(super) fn why_matcher_is_dead(hook: &Hook) -> Option<Verdict> {
    let matcher = hook
        .matcher
        .as_deref()
        .filter(|_| hook.event.ends_with("ToolUse"))?;
    let mut meant = Vec::new();
    for name in matcher.trim().split('|') {
        if DATA.tools.get(name).is_some() {
            return None;
        }
        // Any other name may be a tool that only the parent has.
        let mut claudes = DATA.tool_aliases.iter().chain(&DATA.tool_expansions);
        let (_, tools) = claudes.find(|(theirs, _)| theirs.eq_ignore_ascii_case(name))?;
        meant.extend(tools.iter().copied());
    }
    let why = "Agent V gives hooks its own names for tools";
    Some(
        Outcome::Dropped
            .because(why)
            .suggesting(Some(meant.join("|"))),
    )
}
