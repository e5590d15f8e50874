//! One styled line. Every character enters through [`SafeText`], so whatever draws a line is safe.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Badge;
use super::document::Document;
use crate::text::SafeText;

/// How a stretch of text is set off.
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
    /// Its style, from the terminal's own palette so that light and dark themes both work.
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

    /// The tone of one line of a unified diff.
    pub fn of_diff_line(line: &str) -> Self {
        match line.as_bytes().first() {
            Some(b'+') => Self::Good,
            Some(b'-') => Self::Bad,
            Some(b'@') => Self::Accent,
            _ => Self::Plain,
        }
    }
}

/// What a line holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LineKind {
    #[default]
    Text,
    /// A heading, in muster's own words only.
    Heading,
    /// Source text, which the inspector highlights.
    Code {
        /// The byte at which the source text starts.
        from: usize,
        /// Its language, on the first line of a stretch.
        opens: Option<Box<str>>,
    },
}

/// One line of a document, before it is wrapped.
#[derive(Clone, Debug, Default)]
pub struct Line {
    text: SafeText,
    tones: Vec<(Range<usize>, Tone)>,
    /// The column at which wrapped rows continue.
    pub hang: usize,
    pub kind: LineKind,
    /// Whether it differs from what was on the screen before.
    pub is_changed: bool,
    /// More about it, which the inspector shows on request.
    pub detail: Option<Box<Document>>,
}

impl Line {
    /// Its text, masked and escaped.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// The number of columns that it takes.
    pub fn width(&self) -> usize {
        if self.text().is_ascii() {
            self.text().len()
        } else {
            self.text().width()
        }
    }

    /// Appends text.
    pub fn add(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        let start = self.text().len();
        self.text.push(text.as_ref());
        self.set_tone_from(start, tone)
    }

    /// Appends a line of a text that was masked as a whole. See [`SafeText::push_masked`].
    pub fn add_masked(&mut self, tone: Tone, text: &str) -> &mut Self {
        let start = self.text().len();
        self.text.push_masked(text);
        self.set_tone_from(start, tone)
    }

    fn set_tone_from(&mut self, start: usize, tone: Tone) -> &mut Self {
        if tone != Tone::Plain && self.text().len() > start {
            self.tones.push((start..self.text().len(), tone));
        }
        self
    }

    /// Appends text with no tone.
    pub fn plain(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Tone::Plain, text)
    }

    /// Appends text that matters less.
    pub fn dim(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Tone::Dim, text)
    }

    /// Appends a dim remark after a gap, unless the remark is empty.
    pub fn aside(&mut self, text: impl AsRef<str>) -> &mut Self {
        if text.as_ref().is_empty() {
            return self;
        }
        self.plain("  ").dim(text)
    }

    /// Appends a badge. Wrapped rows continue after it.
    pub fn badge(&mut self, badge: Badge) -> &mut Self {
        self.add(badge.tone, badge.symbol).plain(" ").hang()
    }

    /// Appends a line of masked source text. `opens` is its language, if it starts a stretch.
    pub fn code(&mut self, text: &str, opens: Option<&str>) -> &mut Self {
        self.kind = LineKind::Code {
            from: self.text().len(),
            opens: opens.map(Box::from),
        };
        self.add_masked(Tone::Plain, text)
    }

    /// Appends `count` spaces.
    pub fn spaces(&mut self, count: usize) -> &mut Self {
        self.text.push_spaces(count);
        self
    }

    /// Fills up to `column`, with at least one space.
    pub fn pad(&mut self, column: usize) -> &mut Self {
        self.spaces(column.saturating_sub(self.width()).max(1))
    }

    /// Makes wrapped rows continue from here.
    pub fn hang(&mut self) -> &mut Self {
        self.hang_at(self.width())
    }

    /// Makes wrapped rows continue from `column`.
    pub fn hang_at(&mut self, column: usize) -> &mut Self {
        self.hang = column;
        self
    }

    /// Whether what hangs stands behind a bar, which wrapped rows repeat.
    pub fn has_bar(&self) -> bool {
        self.hang >= 2 && self.text().chars().nth(self.hang - 2) == Some('│')
    }

    /// Cuts `range` wherever the tone changes. A marker shows through any other tone.
    pub fn segments(&self, range: Range<usize>) -> Vec<(Range<usize>, Tone)> {
        // A line may hold thousands of markers, so only those in the range are looked at.
        let markers = self.text.markers();
        let first = markers.partition_point(|marker| marker.end <= range.start);
        let mut layers: Vec<(Range<usize>, Tone)> = markers[first..]
            .iter()
            .take_while(|marker| marker.start < range.end)
            .map(|marker| (marker.clone(), Tone::Marker))
            .collect();
        layers.extend(self.tones.iter().cloned());

        let mut segments = Vec::new();
        let mut start = range.start;
        while start < range.end {
            let topmost = layers.iter().find(|(layer, _)| layer.contains(&start));
            let edges = layers
                .iter()
                .flat_map(|(layer, _)| [layer.start, layer.end]);
            let end = edges
                .filter(|&edge| edge > start)
                .fold(range.end, usize::min);
            segments.push((start..end, topmost.map_or(Tone::Plain, |(_, tone)| *tone)));
            start = end;
        }
        segments
    }
}
