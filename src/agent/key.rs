//! A key as it is written in a definition, and what it means to the harness.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::format::frontmatter;
use crate::fs::File;
use crate::text::Message;

/// What a key is for. Shared code asks by role, since each harness spells its keys in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Name,
    Description,
    Instructions,
    Tools,
    DeniedTools,
    /// Rules that allow, ask about or deny calls of tools.
    Permissions,
    Model,
    Provider,
    /// The permission mode, or the sandbox.
    Mode,
    MaxTurns,
    MaxToolCalls,
    Hooks,
    Servers,
    Skills,
    Memory,
}

/// What a written key does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Applied,
    /// The harness accepts it, and nothing that a child receives depends on it.
    Cosmetic,
    /// The harness knows the key, and does not use it. The message is a sentence about the harness.
    Ignored(Message),
    /// It is not a key of this harness.
    Unrecognised,
    /// The harness reads it, and what it then does is not known.
    Unknown(Message),
}

/// One written key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// As it is written.
    pub name: Message,
    /// `None` for a key that only this harness has, or that it does not know.
    pub role: Option<Role>,
    pub line: usize,
    /// The bytes of its value in the file. Frontmatter has none, since a harness may repair it before parsing.
    pub value_span: Option<Range<usize>>,
    pub effect: Effect,
    /// The rival definition's file that it comes from, where the harness merges rivals.
    pub lent_by: Option<Arc<Path>>,
}

impl Key {
    /// Its value as it is written in `file`, with secrets masked.
    pub fn written_value<'f>(&self, file: &'f File) -> &'f str {
        match &self.value_span {
            _ if self.lent_by.is_some() => "",
            Some(span) => file.masked().get(span.clone()).unwrap_or_default(),
            None => frontmatter::written_value(file.masked_from(self.line)),
        }
    }
}
