//! Finds secrets in text, and masks them.
//!
//! Masking and accusing are separate. Whatever may be a secret is masked, short of hiding a path, a
//! host or something that is run. Only a known format, a private key, or a random value under a
//! secret's name is called a credential.
//!
//! A mask is as long as what it covers, so offsets and byte counts hold for the masked text too.

mod address;
mod assignment;
mod flag;
mod headers;
mod name;
mod private_key;
mod reference;
mod token;
mod usage;
mod value;

use super::window::{self, Window};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

pub(crate) use name::names_headers;
pub(crate) use reference::{has_literal, variables};
pub(crate) use value::is_command;

use name::Name;
use usage::Executed;
use value::Suspicion;

/// What kind of text is being read, which decides how readily a value is masked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextKind {
    /// Instructions, which are full of examples. Only values that look generated are masked.
    #[default]
    Prose,
    /// A command or a program. Any literal that is given to a secret's name is masked.
    Command,
    /// A configuration file that did not parse. Whole values and every header are masked too.
    Config,
    /// One `NAME=value`, in which all that follows the sign is the value.
    Variable,
}

/// A stretch of text to mask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub range: Range<usize>,
    /// What the credential is, such as "a GitHub token". `None` if it is masked only as a precaution.
    pub credential: Option<String>,
}

/// How far past a name its value is examined. This keeps a text made of names from being slow.
const MAX_VALUE_BYTES: usize = 256;

/// One pass over a text, with what it has found so far.
pub(crate) struct Scan<'a> {
    text: &'a str,
    kind: TextKind,
    hits: Vec<Hit>,
    /// The variables that the text runs. It is worked out only if one of them would be masked.
    executed: OnceCell<Executed<'a>>,
    has_secret_name: bool,
}

impl<'a> Scan<'a> {
    /// Scans `text`.
    pub(crate) fn new(text: &'a str, kind: TextKind) -> Self {
        const SHORTEST_SECRET_WITH_NAME: usize = 8;
        let mut scan = Self {
            text,
            kind,
            hits: Vec::new(),
            executed: OnceCell::new(),
            has_secret_name: false,
        };
        if text.len() < SHORTEST_SECRET_WITH_NAME {
            return scan;
        }
        if kind == TextKind::Variable
            && let Some((name, _)) = text.split_once('=')
        {
            scan.whole_value(name, name.len() + 1..text.len());
        }
        scan.punctuation();
        token::find(&mut scan);
        scan
    }

    /// Every name, flag, address and key has an `=`, a `:` or a `-` at a known place in it.
    fn punctuation(&mut self) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let mut done = 0;
        for at in window::offsets(text, 0, |start| telling_punctuation(text, start)) {
            if at < done {
                continue;
            }
            let known = self.hits.len();
            match bytes[at..] {
                [b':', b'/', b'/', ..] => address::find(self, at + 3),
                [b'-', b'-', b'-', ..] => private_key::find(self, at),
                [b'-', ..] => flag::find(self, at),
                _ => done = assignment::find(self, at),
            }
            if let Some(hit) = self.hits[known..].last() {
                done = done.max(hit.range.end);
            }
        }
    }

    /// Whether the text gives a value to a secret's name, so that parsing it could reveal more.
    pub(crate) fn has_secret_name(&self) -> bool {
        self.has_secret_name
    }

    /// The secrets in `value`, the whole of a parsed value that stands under `key` in this text.
    pub(crate) fn hits_in_value(&self, key: &str, value: &str) -> Vec<Hit> {
        let mut scan = Scan::new(value, TextKind::Command);
        if !self.is_run(key, value) {
            scan.whole_value(key, 0..value.len());
        }
        scan.into_hits()
    }

    /// The hits, in order and without overlaps.
    pub(crate) fn into_hits(self) -> Vec<Hit> {
        merge(self.hits)
    }

    /// Considers the text at `range`, which is known to be all of the value of `key`.
    fn whole_value(&mut self, key: &str, range: Range<usize>) {
        let name = Name::of(key);
        if name != Name::Ordinary {
            self.consider(key, range, Suspicion::of_literal(name));
        }
    }

    /// Masks the literal parts of the value at `range`, if they meet the bar. Returns whether it did.
    fn consider(&mut self, key: &str, range: Range<usize>, suspicion: Suspicion) -> bool {
        let whole = &self.text[range.clone()];
        if value::must_be_shown(whole) || self.is_run(key, whole) {
            return false;
        }
        let known = self.hits.len();
        for part in reference::literal_parts(whole) {
            let literal = &whole[part.clone()];
            if value::deserves_mask(literal, suspicion) {
                let is_credential = Name::of(key) == Name::Secret
                    && value::is_credential(literal, self.kind != TextKind::Prose);
                self.hits.push(Hit {
                    range: range.start + part.start..range.start + part.end,
                    credential: is_credential.then(|| format!("the value of {key}")),
                });
            }
        }
        self.hits.len() > known
    }

    /// Whether the text goes on to run `variable`, so that its value is a command.
    fn is_run(&self, variable: &str, value: &str) -> bool {
        let executed = self.executed.get_or_init(|| Executed::of(self.text));
        executed.runs(variable, value)
    }

    /// The text from `start` on, as far as a value is examined.
    fn ahead(&self, start: usize) -> &'a str {
        &self.text[start..self.text.floor_char_boundary(start + MAX_VALUE_BYTES)]
    }
}

/// Each `=` and `:` in the window at `start`, and each `-` that could start a flag or a private key.
///
/// Most dashes in prose join two words, start an item of a list, or rule a table.
fn telling_punctuation(text: &str, start: usize) -> u64 {
    let window = Window::at(text, start);
    let dashes = window.equal(b'-');
    let goes_on_a_word = (window.letters() | dashes) << 1;
    let is_before_a_space = window.equal(b' ') >> 1;
    let flags = dashes & !goes_on_a_word & !is_before_a_space;
    let armour = dashes & Window::at(text, start + "-----".len()).equal(b'B');
    window.equal(b'=') | window.equal(b':') | flags | armour
}

/// Every secret in `text`, in order and without overlaps.
pub(crate) fn find(text: &str, kind: TextKind) -> Vec<Hit> {
    Scan::new(text, kind).into_hits()
}

/// The secrets in the value of a request header. Any literal in it is masked, whatever the header.
pub(crate) fn find_in_header(name: &str, value: &str) -> Vec<Hit> {
    let mut scan = Scan::new(value, TextKind::Command);
    scan.consider(name, 0..value.len(), Suspicion::Header);
    scan.into_hits()
}

/// Sorts hits, and joins those that overlap.
pub(crate) fn merge(mut hits: Vec<Hit>) -> Vec<Hit> {
    hits.sort_by_key(|hit| hit.range.start);
    let mut merged: Vec<Hit> = Vec::with_capacity(hits.len());
    for hit in hits {
        match merged.last_mut() {
            Some(last) if hit.range.start < last.range.end => {
                last.range.end = last.range.end.max(hit.range.end);
                last.credential = hit.credential.or(last.credential.take());
            }
            _ => merged.push(hit),
        }
    }
    merged
}

/// `text` with its secrets masked.
pub fn mask(text: &str, kind: TextKind) -> Cow<'_, str> {
    cover(text, &find(text, kind))
}

/// `text` with a star for each byte of each hit. Line ends are kept.
pub(crate) fn cover<'a>(text: &'a str, hits: &[Hit]) -> Cow<'a, str> {
    if hits.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    for hit in hits {
        masked.push_str(&text[masked.len()..hit.range.start]);
        for byte in text[hit.range.clone()].bytes() {
            let is_line_end = matches!(byte, b'\n' | b'\r');
            masked.push(if is_line_end { byte as char } else { '*' });
        }
    }
    masked.push_str(&text[masked.len()..]);
    Cow::Owned(masked)
}

#[cfg(test)]
mod tests;
