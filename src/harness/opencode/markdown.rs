//! Turns a Markdown file into an agent.

use std::path::Path;
use std::sync::Arc;

use super::data::DATA;
use super::fields::{self, Written};
use super::header::{self, Header};
use super::visibility::Mode;
use super::{permissions, schema};
use crate::agent::{Body, Effect, Fault, FaultKind, Parsed, Remark, RemarkKind, Source};
use crate::format::{Node, Style, SyntaxError, Value, frontmatter};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::Untrusted;

/// The folders whose files are main agents, strongest first.
pub(super) const MODE_FOLDERS: [&str; 2] = ["modes", "mode"];

/// Whether a source is one of the [`MODE_FOLDERS`].
pub(super) fn holds_modes(source: &Source) -> bool {
    let name = source.path.as_deref().and_then(Path::file_name);
    name.is_some_and(|name| MODE_FOLDERS.iter().any(|known| name == *known))
}

/// The agent in `file`.
pub(super) fn parse(source: &Source, file: &Arc<File>) -> Parsed {
    let path_name = name_from_path(source, &file.path);
    let is_markdown = file.path.as_os_str().as_encoded_bytes().ends_with(b".md");
    if !is_markdown && !file.has_frontmatter() {
        let cause = "the file has no frontmatter, and looks like documentation";
        return Err(Fault::new(FaultKind::Documentation, cause));
    }
    agent(source, file, &path_name).map_err(|mut fault| {
        fault.name = Some(Untrusted::prose(path_name));
        fault
    })
}

/// `team/qa` for `agents/team/qa.md`.
fn name_from_path(source: &Source, path: &Path) -> String {
    let folder = source.path.as_deref().or(path.parent());
    let inside = folder.and_then(|folder| path.strip_prefix(folder).ok());
    let name = inside.unwrap_or(path).with_extension("");
    name.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

fn agent(source: &Source, file: &Arc<File>, path_name: &str) -> Parsed {
    let document = header::read(file.raw())?;
    let is_computed = matches!(document.header, Header::Code);
    let (mut root, remark) = match document.header {
        Header::Fields(root) => {
            let remark = unread_header(file, &root);
            (root, remark)
        }
        Header::Repaired(root, error) => (root, Some(repaired(error))),
        Header::Bare(error) => (Node::default(), Some(bare(error))),
        Header::Code => (Node::default(), None),
    };
    let keys = DATA.table.keys_of(&root);
    if let Value::Map(pairs) = &mut root.value {
        // The body replaces this key before its type is checked.
        pairs.retain(|(key, _)| key.text() != Some("prompt"));
        check_types(source, file, &root)?;
    }
    permissions::check_size(&root)?;

    let name = root.get("name").map(|name| name.text().unwrap_or("null"));
    let mut definition = fields::definition(Written {
        name: name.unwrap_or(path_name),
        fields: &root,
        keys,
        prompt: Some(Body::of(file, document.body)),
        forced_mode: holds_modes(source).then_some(Mode::Primary),
        is_computed,
    });
    let why = "the body of a Markdown file always replaces it";
    definition.mark_named("prompt", Effect::Ignored(why.into()));
    definition.remarks.extend(remark);
    definition.finish()
}

fn check_types(source: &Source, file: &File, root: &Node) -> Result<(), Box<Fault>> {
    let Err(mismatch) = schema::check("agent", root) else {
        return Ok(());
    };
    let line = mismatch.node.line;
    let mut lines = file.raw()[file.line_start(line)..].lines();
    let is_bracketed = lines.next().is_some_and(|written| written.contains('{'));
    let (cause, fix) = if mismatch.node.style == Style::Block && is_bracketed {
        let cause = "an error on another line makes OpenCode rewrite this mapping as text";
        (
            format!("{}, but {cause}", mismatch.cause()),
            "quote every value that holds a colon and a space",
        )
    } else if mismatch.node.is_null() && lines.next().is_some_and(|below| below.starts_with('\t')) {
        (
            format!(
                "{}; a tab does not indent the line below it",
                mismatch.cause()
            ),
            "indent with spaces",
        )
    } else {
        (mismatch.cause(), mismatch.fix())
    };
    let fault = faults::in_value(file, line, cause, fix);
    // A bad name gets past OpenCode's own check, and breaks the program later.
    if holds_modes(source) && mismatch.keys != ["name"] {
        return Err(fault);
    }
    Err(fault.of_kind(FaultKind::Fatal))
}

fn repaired(error: SyntaxError) -> Remark {
    RemarkKind::Fragile
        .at(error.position.line, "", error.cause)
        .consequence("loads the file after it turns every unquoted value with a colon into text")
        .fix(error.fix)
}

fn bare(error: SyntaxError) -> Remark {
    RemarkKind::Widens
        .at(error.position.line, "", error.cause)
        .consequence(
            "ignores all of the frontmatter, so the agent has every default tool, and the whole file as its prompt",
        )
        .fix(error.fix)
}

/// For fields between fences that do not start the file.
fn unread_header(file: &File, root: &Node) -> Option<Remark> {
    if root.is_map() || header::has_opening_fence(file.raw()) {
        return None;
    }
    let header = &file.raw()[frontmatter::widest_header(file.raw())?];
    let mut keys = header.lines().filter_map(frontmatter::key_line);
    keys.find(|(key, _)| matches!(*key, "tools" | "permission" | "disable"))?;
    let remark = RemarkKind::Widens
        .at(1, "", "the file does not start with exactly `---`")
        .consequence("takes the frontmatter for part of the prompt, so none of its limits applies")
        .fix("make `---` the very start of the file");
    Some(remark)
}
