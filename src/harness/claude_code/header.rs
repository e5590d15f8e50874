//! Splits a file, and parses its header: once as YAML and, failing that, once more after a repair of every line.

use super::{repair, yaml};
use crate::agent::Fault;
use crate::format::frontmatter::{self, Closing, FenceRules, Opening, Split};
use crate::format::{Node, ParseError, SyntaxError};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::{Position, range_in};

const FENCES: FenceRules = FenceRules {
    opening: Opening::Padded,
    closing: Closing::Anywhere,
};

/// A header that Claude Code can read.
pub(super) struct Header {
    pub root: Node,
    /// The mistake that the repair overcame, if it was needed.
    pub repaired: Option<SyntaxError>,
}

/// Cuts a file at its fences, or says what is wrong with them.
pub(super) fn split(file: &File) -> Result<Split<'_>, Box<Fault>> {
    faults::split(file, FENCES)
}

/// Cuts a file that need not have frontmatter.
pub(super) fn split_if_any(file: &File) -> Option<Split<'_>> {
    frontmatter::split(file.raw(), FENCES).ok()
}

/// Where the header ends, if that is in the middle of a line.
pub(super) fn early_end(file: &File, split: &Split) -> Option<Position> {
    if split.header.is_empty() || split.header.ends_with('\n') {
        return None;
    }
    let end = range_in(file.raw(), split.header)?.end;
    Some(Position::of(file.raw(), end))
}

/// Parses the header, with the repair if it needs it.
pub(super) fn parse(split: &Split) -> Result<Header, ParseError> {
    let mistake = match yaml::parse(split.header, split.first_line, split.memo) {
        Ok(root) => {
            return Ok(Header {
                root,
                repaired: None,
            });
        }
        Err(ParseError::Syntax(mistake)) => mistake,
        Err(undecided) => return Err(undecided),
    };
    match repair::parse_repaired(split.header, split.first_line) {
        Ok(root) => Ok(Header {
            root,
            repaired: Some(mistake),
        }),
        // The first mistake is the author's. The second may be the repair's own doing.
        Err(ParseError::Syntax(_)) => Err(ParseError::Syntax(mistake)),
        Err(undecided) => Err(undecided),
    }
}

/// A skill, rule or command file, in which frontmatter is optional.
pub(super) struct Document<'a> {
    /// It is null for a file that has none.
    pub frontmatter: Result<Node, ParseError>,
    pub text: &'a str,
}

impl<'a> Document<'a> {
    pub(super) fn read(file: &'a File) -> Self {
        match split_if_any(file) {
            Some(split) => Self {
                frontmatter: parse(&split).map(|header| header.root),
                text: split.body.trim_start(),
            },
            None => Self {
                frontmatter: Ok(Node::default()),
                text: file.raw(),
            },
        }
    }
}
