//! Styled lines. Every character enters through [`SafeText`], so whatever draws a document is safe.

use std::collections::HashSet;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Badge;
use crate::text::SafeText;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Dim,
    Strong,
    Accent,
    Good,
    Warn,
    Bad,
    /// A marker for a hidden character.
    Marker,
    /// What a search matched.
    Match,
}

impl Tone {
    /// From the terminal's own palette, so that light and dark themes both work.
    pub fn style(self) -> anstyle::Style {
        use anstyle::{AnsiColor, Style};
        match self {
            Self::Plain => Style::new(),
            Self::Dim => Style::new().dimmed(),
            Self::Strong => Style::new().bold(),
            Self::Accent => AnsiColor::Cyan.on_default(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warn => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Marker => AnsiColor::Red.on_default().invert(),
            Self::Match => AnsiColor::Magenta.on_default().bold().underline(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LineKind {
    #[default]
    Text,
    /// In muster's own words only.
    Heading,
    /// Source text from this byte on. `opens` names the language on the first line of a stretch.
    Code {
        from: usize,
        opens: Option<Box<str>>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    shown: SafeText,
    tones: Vec<(Range<usize>, Tone)>,
    /// The column at which wrapped rows continue.
    pub hang: usize,
    pub kind: LineKind,
    /// It differs from what was on the screen before.
    pub is_changed: bool,
}

impl Line {
    pub fn text(&self) -> &str {
        self.shown.as_str()
    }

    pub fn width(&self) -> usize {
        if self.text().is_ascii() {
            self.text().len()
        } else {
            self.text().width()
        }
    }

    pub fn add(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        let start = self.text().len();
        self.shown.push(text.as_ref());
        if tone != Tone::Plain && self.text().len() > start {
            self.tones.push((start..self.text().len(), tone));
        }
        self
    }

    pub fn plain(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Tone::Plain, text)
    }

    pub fn dim(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Tone::Dim, text)
    }

    /// A remark after a gap, if there is one.
    pub fn aside(&mut self, text: impl AsRef<str>) -> &mut Self {
        if text.as_ref().is_empty() {
            self
        } else {
            self.plain("  ").dim(text)
        }
    }

    pub fn badge(&mut self, (symbol, tone): Badge) -> &mut Self {
        self.add(tone, symbol).plain(" ").hang()
    }

    pub fn code(&mut self, text: &str, opens: Option<&str>) -> &mut Self {
        self.kind = LineKind::Code {
            from: self.text().len(),
            opens: opens.map(Box::from),
        };
        self.plain(text)
    }

    /// Fills up to `column`, with at least one space.
    pub fn pad(&mut self, column: usize) -> &mut Self {
        self.shown
            .push_spaces(column.saturating_sub(self.width()).max(1));
        self
    }

    /// Makes wrapped rows continue from here.
    pub fn hang(&mut self) -> &mut Self {
        self.hang = self.width();
        self
    }

    /// Whether what hangs stands behind a bar, which wrapped rows repeat.
    pub fn has_bar(&self) -> bool {
        self.hang >= 2 && self.text().chars().nth(self.hang - 2) == Some('│')
    }

    /// The tone at each stretch of `range`. Markers show through any other.
    pub fn segments(&self, range: Range<usize>) -> Vec<(Range<usize>, Tone)> {
        let markers = self.shown.markers();
        let markers = &markers[markers.partition_point(|marker| marker.end <= range.start)..];
        let markers = markers
            .iter()
            .take_while(|marker| marker.start < range.end)
            .map(|marker| (marker.clone(), Tone::Marker));
        let layers: Vec<_> = markers.chain(self.tones.iter().cloned()).collect();
        let mut segments = Vec::new();
        let mut at = range.start;
        while at < range.end {
            let tone = layers
                .iter()
                .find(|(layer, _)| layer.contains(&at))
                .map_or(Tone::Plain, |(_, tone)| *tone);
            let edges = layers
                .iter()
                .flat_map(|(layer, _)| [layer.start, layer.end]);
            let end = edges.filter(|&edge| edge > at).fold(range.end, usize::min);
            segments.push((at..end, tone));
            at = end;
        }
        segments
    }
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub lines: Vec<Line>,
}

impl Document {
    pub fn line(&mut self) -> &mut Line {
        self.lines.push_mut(Line::default())
    }

    pub fn indented(&mut self, columns: usize) -> &mut Line {
        let line = self.line();
        line.shown.push_spaces(columns);
        line.hang()
    }

    /// One empty line, unless the document is empty or ends with one.
    pub fn gap(&mut self) {
        if self
            .lines
            .last()
            .is_some_and(|line| !line.text().is_empty())
        {
            self.line();
        }
    }

    pub fn heading(&mut self, title: &'static str) -> &mut Line {
        self.gap();
        let line = self.line();
        line.kind = LineKind::Heading;
        line.add(Tone::Strong, title)
    }

    /// A label, with what follows hanging from `column`.
    pub fn labelled(&mut self, label: &str, column: usize) -> &mut Line {
        let line = self.line().add(Tone::Accent, label).pad(column);
        line.hang = column;
        line
    }

    /// Foreign text behind a bar, so that none of its lines can pass for one of muster's.
    pub fn quote(&mut self, indent: usize, tone: Tone, text: &str) {
        for line in text.lines().chain(text.is_empty().then_some("")) {
            self.indented(indent).dim("│ ").hang().add(tone, line);
        }
    }

    /// Source text, to be highlighted as `language`.
    pub fn code(&mut self, text: &str, language: &str) {
        for (at, text) in text.lines().enumerate() {
            self.line()
                .dim("│ ")
                .hang()
                .code(text, (at == 0).then_some(language));
        }
    }

    /// The hunks of a unified diff.
    pub fn diff(&mut self, indent: usize, hunks: &str, max_lines: usize) {
        let mut lines = hunks.lines();
        for line in lines.by_ref().take(max_lines) {
            self.indented(indent).add(diff_tone(line), line).hang = indent + 1;
        }
        self.more(indent, lines.count(), "line");
    }

    /// Says how much was folded away, if anything was.
    pub fn more(&mut self, indent: usize, count: usize, noun: &str) {
        if count > 0 {
            self.indented(indent).dim(format!(
                "… {}",
                crate::text::counted(count, &format!("more {noun}"))
            ));
        }
    }

    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    /// Marks the lines that `earlier` does not have.
    pub fn mark_changes(&mut self, earlier: &Self) {
        let squeezed = |line: &Line| line.text().replace(' ', "");
        let known: HashSet<String> = earlier.lines.iter().map(squeezed).collect();
        self.lines
            .iter_mut()
            .for_each(|line| line.is_changed = !known.contains(&squeezed(line)));
    }
}

pub(super) fn diff_tone(line: &str) -> Tone {
    match line.as_bytes().first() {
        Some(b'+') => Tone::Good,
        Some(b'-') => Tone::Bad,
        Some(b'@') => Tone::Accent,
        _ => Tone::Plain,
    }
}
