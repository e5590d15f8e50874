//! The one way for text to reach a terminal.

use std::fmt;
use std::ops::Range;

use super::hidden::{self, Intent};
use super::secret::{self, TextKind};

/// One line that is safe on a terminal: it holds no control or invisible character.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SafeText {
    text: String,
    markers: Vec<Range<usize>>,
}

impl SafeText {
    /// `text`, made safe as by [`SafeText::push`].
    pub fn of(text: &str) -> Self {
        let mut safe = Self::default();
        safe.push(text);
        safe
    }

    /// Appends `text`, with credentials masked and each hidden character drawn as a marker.
    pub fn push(&mut self, text: &str) {
        self.push_masked(&secret::mask(text, TextKind::Prose));
    }

    /// Appends a line of a text that was masked as a whole.
    ///
    /// Masking the line again, without the lines around it, could hide a value that the text runs.
    pub fn push_masked(&mut self, text: &str) {
        let mut done = 0;
        for run in hidden::runs(text).filter(|run| run.intent != Intent::Ordinary) {
            self.push_visible(&text[done..run.range.start]);
            let start = self.text.len();
            // A marker decodes what the characters spell, and that could be a secret.
            let marker = hidden::marker(&text[run.range.clone()]);
            self.text.push_str(&secret::mask(&marker, TextKind::Prose));
            self.markers.push(start..self.text.len());
            done = run.range.end;
        }
        self.push_visible(&text[done..]);
    }

    fn push_visible(&mut self, text: &str) {
        let mut done = 0;
        for at in memchr::memchr2_iter(b'\t', b'\n', text.as_bytes()) {
            self.text.push_str(&text[done..at]);
            let is_tab = text.as_bytes()[at] == b'\t';
            self.text.push_str(if is_tab { "    " } else { "⟨LF⟩" });
            done = at + 1;
        }
        self.text.push_str(&text[done..]);
    }

    /// Appends `count` spaces.
    pub fn push_spaces(&mut self, count: usize) {
        self.text.extend(std::iter::repeat_n(' ', count));
    }

    /// The safe text.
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
