//! A file as one harness reads it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Fault, Hook, Remark, Server};
use crate::fs::File;
use crate::text::{Message, Position, Untrusted, range_in};

#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub name: Untrusted,
    pub description: Untrusted,
    pub body: Body,
    /// The top-level keys as written.
    pub keys: Vec<Key>,
    /// `None` when the harness finds no list and falls back to its default set.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    pub model: Option<String>,
    pub provider: Option<String>,
    pub permission_mode: Option<String>,
    pub max_turns: Option<u64>,
    pub max_tool_calls: Option<u64>,
    pub skills: Vec<String>,
    pub memory: Option<&'static str>,
    pub hooks: Vec<Hook>,
    pub servers: Vec<Server>,
    /// Settings that only this harness has.
    pub switches: Vec<&'static str>,
    pub remarks: Vec<Remark>,
}

impl Definition {
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().rev().find(|key| key.name == name)
    }

    pub fn line_of(&self, name: &str) -> usize {
        self.key(name).map_or(1, |key| key.line)
    }

    pub fn has(&self, switch: &str) -> bool {
        self.switches.contains(&switch)
    }

    /// Changes what a written key is said to do.
    pub fn mark(&mut self, name: &str, effect: Effect) {
        if let Some(key) = self.keys.iter_mut().rev().find(|key| key.name == name) {
            key.effect = effect;
        }
    }

    /// Without spare capacity or a second copy of the description, since thousands are kept.
    pub fn finish(mut self) -> Parsed {
        let line = self.line_of("description");
        self.body
            .file
            .iter()
            .for_each(|file| file.share(&mut self.description, line));
        self.keys.shrink_to_fit();
        self.tools.iter_mut().for_each(Vec::shrink_to_fit);
        self.remarks.shrink_to_fit();
        Ok(Arc::new(self))
    }

    /// The length of its longest list.
    pub fn longest_list(&self) -> usize {
        let lists = [
            self.keys.len(),
            self.disallowed_tools.len(),
            self.skills.len(),
            self.hooks.len(),
            self.servers.len(),
        ];
        lists
            .into_iter()
            .fold(self.tools.as_ref().map_or(0, Vec::len), usize::max)
    }
}

/// A stretch of a file, which is shown from the file's masked text.
#[derive(Clone, Debug, Default)]
pub struct Body {
    file: Option<Arc<File>>,
    range: Range<usize>,
}

impl Body {
    /// `part` must be a slice of the file's text.
    pub fn of(file: &Arc<File>, part: &str) -> Self {
        Self {
            file: Some(file.clone()),
            range: range_in(file.raw(), part).unwrap_or_default(),
        }
    }

    /// Text that came from no file.
    pub fn given(text: String) -> Self {
        let range = 0..text.len();
        Self {
            file: Some(Arc::new(File::new(
                Path::new("given.md").into(),
                text.into_bytes(),
                false,
            ))),
            range,
        }
    }

    pub fn file(&self) -> Option<&Arc<File>> {
        self.file.as_ref()
    }

    pub(crate) fn raw(&self) -> &str {
        self.file
            .as_ref()
            .map_or("", |file| &file.raw()[self.range.clone()])
    }

    pub(crate) fn masked(&self) -> &str {
        self.file
            .as_ref()
            .map_or("", |file| &file.masked()[self.range.clone()])
    }

    /// The place in the file of an offset in the body.
    pub fn position(&self, offset: usize) -> Position {
        self.file.as_ref().map_or(Position::START, |file| {
            Position::of(file.raw(), self.range.start + offset)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: Message,
    pub line: usize,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Applied,
    /// Accepted and harmless, but nothing that a child receives.
    Cosmetic,
    Ignored(Message),
    /// Not a key of this harness.
    Unrecognised,
    /// The harness reads it, and what it then does is not known.
    Unknown(Message),
}

pub type Parsed = Result<Arc<Definition>, Box<Fault>>;
