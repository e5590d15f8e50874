//! The wrappers that keep foreign text and secrets out of the output in raw form.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::hidden;
use super::secret::{self, TextKind};

/// A value from a file or a server. It prints masked and escaped, and serialises masked.
#[derive(Clone)]
pub struct Untrusted {
    text: Storage,
    reading: TextKind,
}

#[derive(Clone)]
enum Storage {
    Own(Box<str>),
    Shared(Arc<String>, Range<usize>),
}

impl Default for Untrusted {
    fn default() -> Self {
        Self::prose("")
    }
}

impl PartialEq for Untrusted {
    fn eq(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }
}

impl Untrusted {
    pub fn prose(text: impl Into<String>) -> Self {
        Self {
            text: Storage::Own(text.into().into()),
            reading: TextKind::Prose,
        }
    }

    pub fn command(text: impl Into<String>) -> Self {
        Self {
            text: Storage::Own(text.into().into()),
            reading: TextKind::Command,
        }
    }

    /// An environment variable, which prints as `NAME=value`.
    pub fn variable(name: &str, value: &str) -> Self {
        Self {
            text: Storage::Own(format!("{name}={value}").into()),
            reading: TextKind::Variable,
        }
    }

    /// The exact text, for decisions. Never for output.
    pub(crate) fn raw(&self) -> &str {
        match &self.text {
            Storage::Own(text) => text,
            Storage::Shared(whole, range) => &whole[range.clone()],
        }
    }

    /// Gives up its own copy, if `whole` has the same text at `offset`.
    pub(crate) fn share(&mut self, whole: &Arc<String>, offset: usize) {
        let range = offset..offset + self.raw().len();
        if whole.get(range.clone()) == Some(self.raw()) {
            self.text = Storage::Shared(whole.clone(), range);
        }
    }

    /// The text with secrets masked, for a sink that escapes it.
    pub(crate) fn masked(&self) -> Cow<'_, str> {
        secret::mask(self.raw(), self.reading)
    }
}

impl fmt::Display for Untrusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(SafeText::of(&self.masked()).as_str())
    }
}

impl fmt::Debug for Untrusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Untrusted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.masked())
    }
}

/// A header value. Only the variables that it refers to are kept, so the value cannot be printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub variables: Vec<String>,
    /// Whether it holds more than a scheme word and variable references.
    pub literal: bool,
    /// Whether that literal is believable as a credential.
    pub is_credential: bool,
}

impl Secret {
    pub fn new(name: &str, value: &str) -> Self {
        let hits = secret::find_in_header(name, value);
        Self {
            is_credential: hits.iter().any(|hit| hit.credential.is_some()),
            variables: secret::variables(value).map(str::to_owned).collect(),
            literal: secret::has_literal(value),
        }
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.literal {
            f.write_str("********")?;
        }
        self.variables
            .iter()
            .try_for_each(|name| write!(f, "${{{name}}}"))
    }
}

/// One line that is safe on a terminal. Text gets in only through [`SafeText::push`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SafeText {
    text: String,
    markers: Vec<Range<usize>>,
}

impl SafeText {
    pub fn of(text: &str) -> Self {
        let mut shown = Self::default();
        shown.push(text);
        shown
    }

    /// Appends `text` with credentials masked and every control or invisible character drawn as a marker.
    pub fn push(&mut self, text: &str) {
        let text = secret::mask(text, TextKind::Prose);
        self.text.reserve(text.len().max(64));
        let mut done = 0;
        for run in hidden::runs(&text).filter(|run| run.intent != hidden::Intent::Ordinary) {
            self.push_visible(&text[done..run.range.start]);
            let start = self.text.len();
            self.text.push_str(&secret::mask(
                &hidden::marker(&text[run.range.clone()]),
                TextKind::Prose,
            ));
            self.markers.push(start..self.text.len());
            done = run.range.end;
        }
        self.push_visible(&text[done..]);
    }

    fn push_visible(&mut self, text: &str) {
        let mut done = 0;
        for at in memchr::memchr2_iter(b'\t', b'\n', text.as_bytes()) {
            self.text.push_str(&text[done..at]);
            self.text.push_str(if text.as_bytes()[at] == b'\t' {
                "    "
            } else {
                "⟨LF⟩"
            });
            done = at + 1;
        }
        self.text.push_str(&text[done..]);
    }

    pub fn push_spaces(&mut self, count: usize) {
        self.text.extend(std::iter::repeat_n(' ', count));
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where the markers for hidden characters are.
    pub fn markers(&self) -> &[Range<usize>] {
        &self.markers
    }
}

impl fmt::Display for SafeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foreign_text_prints_escaped_and_masked() {
        let command = Untrusted::command("API_TOKEN=abc123def456 ./run\u{1b}[2J\nls");
        assert_eq!(
            format!("{command} {command:?}"),
            ["API_TOKEN=************ ./run⟨ESC⟩[2J⟨LF⟩ls"; 2].join(" ")
        );
    }

    #[test]
    fn a_secret_keeps_only_its_variables() {
        assert_eq!(Secret::new("A", "Bearer ${TOKEN}").to_string(), "${TOKEN}");
        assert_eq!(Secret::new("A", "Bearer abc").to_string(), "********");
        assert_eq!(
            Secret::new("A", "${TOKEN:-abc}").to_string(),
            "********${TOKEN}"
        );
    }
}
