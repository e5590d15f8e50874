//! A list of styled lines, with the building blocks that reports share.

use std::collections::HashSet;

use super::{Line, LineKind, Tone};
use crate::base::limits;
use crate::text::counted;

/// How much of a long report is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Repeats and long lists are folded.
    Folded,
    All,
}

impl Detail {
    /// How many items of a list to show, where a folded report shows `folded`.
    pub(crate) fn limit(self, folded: usize) -> usize {
        match self {
            Self::Folded => folded,
            Self::All => usize::MAX,
        }
    }
}

/// What a command prints, or a pane holds.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub lines: Vec<Line>,
}

impl Document {
    /// Starts a line.
    pub fn line(&mut self) -> &mut Line {
        self.lines.push_mut(Line::default())
    }

    /// Starts a line after `columns` spaces.
    pub fn indented(&mut self, columns: usize) -> &mut Line {
        self.line().spaces(columns).hang()
    }

    /// Adds one empty line, unless the document is empty or ends with one.
    pub fn gap(&mut self) {
        if self
            .lines
            .last()
            .is_some_and(|line| !line.text().is_empty())
        {
            self.line();
        }
    }

    /// Starts a section.
    pub fn heading(&mut self, title: &'static str) -> &mut Line {
        self.gap();
        self.title(title)
    }

    /// Starts a section with no gap before it.
    pub fn title(&mut self, title: &'static str) -> &mut Line {
        let line = self.line();
        line.kind = LineKind::Heading;
        line.add(Tone::Strong, title)
    }

    /// Starts a line with a label. What follows it hangs from `column`.
    pub fn labelled(&mut self, label: &str, column: usize) -> &mut Line {
        self.line()
            .add(Tone::Accent, label)
            .pad(column)
            .hang_at(column)
    }

    /// Adds masked text behind a bar, so that none of its lines can pass for one of muster's.
    pub fn quote(&mut self, indent: usize, tone: Tone, masked: &str) {
        let mut lines = masked.lines();
        let first = lines.next().unwrap_or_default();
        for text in std::iter::once(first).chain(lines.by_ref().take(limits::SHOWN_LINES)) {
            self.indented(indent)
                .dim("│ ")
                .hang()
                .add_masked(tone, text);
        }
        self.more(indent, lines.count(), "line");
    }

    /// Adds masked source text, to be highlighted as `language`.
    pub fn code(&mut self, masked: &str, language: &str) {
        let mut lines = masked.lines();
        let mut opens = Some(language);
        for text in lines.by_ref().take(limits::SHOWN_LINES) {
            self.line().dim("│ ").hang().code(text, opens.take());
        }
        self.more(0, lines.count(), "line");
    }

    /// Adds the hunks of a unified diff of masked texts.
    pub fn diff(&mut self, indent: usize, hunks: &str) {
        let mut lines = hunks.lines();
        for text in lines.by_ref().take(limits::SHOWN_LINES) {
            self.indented(indent)
                .add_masked(Tone::of_diff_line(text), text)
                .hang_at(indent + 1);
        }
        self.more(indent, lines.count(), "line");
    }

    /// Says how much was left out, if anything was.
    pub fn more(&mut self, indent: usize, count: usize, noun: &str) {
        if count > 0 {
            self.indented(indent)
                .dim(format!("… {}", counted(count, &format!("more {noun}"))));
        }
    }

    /// Adds the lines of another document.
    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    /// Adds another document after an empty line, unless it is empty.
    pub fn append_apart(&mut self, other: Self) {
        if !other.lines.is_empty() {
            self.gap();
            self.append(other);
        }
    }

    /// Marks the lines that `earlier` does not have. Spaces do not count, since columns shift.
    pub fn mark_changes(&mut self, earlier: &Self) {
        let known: HashSet<String> = earlier
            .lines
            .iter()
            .map(|line| line.text().replace(' ', ""))
            .collect();
        for line in &mut self.lines {
            line.is_changed = !known.contains(&line.text().replace(' ', ""));
        }
    }

    /// The text of its lines, with no styles.
    pub fn text(&self) -> String {
        let lines: Vec<&str> = self.lines.iter().map(Line::text).collect();
        lines.join("\n")
    }
}
