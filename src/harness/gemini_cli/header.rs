//! Cuts a definition at its fences: whole lines of three dashes, which spaces and tabs may follow.

use crate::agent::Fault;
use crate::format::frontmatter::{Closing, FenceRules, Opening, Split};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::Checked;
use crate::text::{Position, without_bom};

/// The frontmatter and the body.
pub(super) fn split(file: &File) -> Checked<Split<'_>> {
    let Some(rest) = after_fence(without_bom(file.raw())) else {
        return Err(explain(file, Opening::Exact));
    };
    for at in memchr::memmem::find_iter(rest.as_bytes(), b"\n---") {
        if let Some(body) = after_fence(&rest[at + 1..]) {
            // The parser gets the text without its last line end, and adds one only if none is left.
            let bare = rest[..at].strip_suffix('\r').unwrap_or(&rest[..at]);
            return Ok(Split {
                memo: None,
                header: if bare.ends_with('\n') {
                    bare
                } else {
                    &rest[..=at]
                },
                first_line: 2,
                body,
            });
        }
    }
    Err(explain(file, Opening::Padded))
}

/// What follows the first line of `text`, if that line is a fence.
fn after_fence(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("---")?.trim_start_matches([' ', '\t']);
    if rest.is_empty() {
        return Some(rest);
    }
    rest.strip_prefix("\r\n").or(rest.strip_prefix('\n'))
}

/// Why a file has no fences, in the words that all harnesses share.
fn explain(file: &File, opening: Opening) -> Box<Fault> {
    let closing = Closing::ExactLine;
    match faults::split(file, FenceRules { opening, closing }) {
        Err(fault) => fault,
        // The shared rules differ only in allowing two fences with no line between them.
        Ok(_) => Fault::at(
            Position::line(2),
            "the frontmatter is empty",
            "give it a `name` and a `description`",
        ),
    }
}
