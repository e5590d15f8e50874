//! The `${word}` placeholders that Gemini CLI fills in, or fails on.

use std::path::{MAIN_SEPARATOR_STR, Path};

use super::data::DATA;
use crate::agent::{Body, Refusal, Remark, RemarkKind};
use crate::format::{Node, Value};

/// The paths that are filled into an extension's files as they load.
#[derive(Clone, Copy)]
pub(super) struct ExtensionPaths<'a> {
    pub extension: &'a Path,
    pub workspace: &'a Path,
}

impl ExtensionPaths<'_> {
    pub(super) fn fill(self, text: &str) -> String {
        text.replace("${extensionPath}", &self.extension.to_string_lossy())
            .replace("${workspacePath}", &self.workspace.to_string_lossy())
            .replace("${pathSeparator}", MAIN_SEPARATOR_STR)
            .replace("${/}", MAIN_SEPARATOR_STR)
    }

    /// Fills every text in a tree.
    pub(super) fn fill_tree(self, root: &mut Node) {
        root.walk_mut(&mut |node| {
            if let Value::Text(text) = &mut node.value
                && text.contains("${")
            {
                *text = self.fill(text);
            }
        });
    }
}

/// Each `${word}` in `text`, as its offset and its word. Code fences and backslashes protect none.
fn placeholders(text: &str) -> impl Iterator<Item = (usize, &str)> {
    memchr::memmem::find_iter(text.as_bytes(), b"${").filter_map(|at| {
        let rest = &text[at + 2..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
        (end > 0 && rest[end..].starts_with('}')).then_some((at, &rest[..end]))
    })
}

/// What is wrong with a body on which every call fails.
pub(super) fn fault(body: &Body) -> Option<Remark> {
    if body.raw().is_empty() {
        let remark = RemarkKind::FailsCalls
            .at(body.position(0).line, "", "the body is empty")
            .consequence("loads the agent, but fails every call to it")
            .fix("write the agent's instructions below the frontmatter");
        return Some(remark);
    }
    let (at, word) =
        placeholders(body.raw()).find(|(_, word)| !DATA.placeholders.contains(word))?;
    let cause = format!("the body is a template, and `${{{word}}}` has no value in it");
    let remark = RemarkKind::FailsCalls
        .at(body.position(at).line, format!("${{{word}}}"), cause)
        .consequence("loads the agent, but fails every call to it")
        .fix(format!("write `${word}` without the braces"));
    Some(remark)
}

/// How a call fails on the [`fault`] of its agent's body.
pub(super) fn refusal(fault: &Remark) -> Refusal {
    Refusal::new(fault.cause.clone(), fault.fix.clone())
}

/// Whether the body has a placeholder that is filled in for each call.
pub(super) fn has_known_placeholder(body: &Body) -> bool {
    placeholders(body.raw()).any(|(_, word)| DATA.placeholders.contains(&word))
}
