//! Reads the JSON files of a project, which Copilot CLI holds to stricter rules than the user's own.

use std::path::Path;

use crate::format::{Format, Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::Workspace;

/// The tree of a file that may have no comment, trailing comma or byte order mark.
pub(super) fn read_strictly(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    path: &Path,
    on_error: &OnError,
) -> Option<Node> {
    let root = reader.read(path, Format::Json, on_error)?;
    let (cause, fix) = if workspace.files.text(path)?.raw().starts_with('\u{feff}') {
        (
            "the file starts with a byte order mark",
            "save it as UTF-8 without one",
        )
    } else if !root.is_map() {
        ("the file does not hold a JSON object", "write `{}`")
    } else {
        return Some(root);
    };
    let error = ParseError::syntax(Position::START, cause, fix);
    reader.reject(path, error, on_error);
    None
}
