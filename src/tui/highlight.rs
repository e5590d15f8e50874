//! Syntax colours for a document's code, fenced blocks included.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ratatui::style::{Color, Modifier, Style};
use syntect::easy::HighlightLines;
use syntect::highlighting::{FontStyle, Theme};
use syntect::parsing::SyntaxSet;
use two_face::theme::EmbeddedThemeName;

use super::ticket::Ticket;
use crate::output::{Document, LineKind};

/// The styles of one line, by byte range.
pub(super) type Colours = Vec<(Range<usize>, Style)>;

/// A line cannot be interrupted, and some grammars take seconds over a long one.
const LONGEST_LINE: usize = 1000;
const TIME_BUDGET: Duration = Duration::from_secs(3);
/// About a screenful. Each later batch is twice as long as the one before.
const FIRST_BATCH: usize = 80;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static THEME: LazyLock<Theme> = LazyLock::new(|| {
    two_face::theme::extra()
        .get(EmbeddedThemeName::Ansi)
        .clone()
});

/// Colours a document, and sends the colours in batches, each with its line's index.
pub(super) fn run(
    document: &Document,
    ticket: &Ticket,
    send: &mut dyn FnMut(Vec<(usize, Colours)>),
) {
    let started = Instant::now();
    let mut batch = Vec::new();
    let mut batch_size = FIRST_BATCH;
    let mut stretch = None;
    for (index, line) in document.lines.iter().enumerate() {
        if !ticket.is_wanted() || started.elapsed() > TIME_BUDGET {
            break;
        }
        let LineKind::Code { from, opens } = &line.kind else {
            continue;
        };
        if let Some(language) = opens {
            stretch = Some(Stretch::new(language));
        }
        if let Some(stretch) = &mut stretch {
            batch.push((index, stretch.colours(&line.text()[*from..], *from)));
        }
        if batch.len() == batch_size {
            send(std::mem::take(&mut batch));
            batch_size *= 2;
        }
    }
    send(batch);
}

/// Consecutive lines of one text.
struct Stretch {
    grammar: HighlightLines<'static>,
    is_markdown: bool,
    is_at_start: bool,
    /// The Markdown grammar colours few languages inside fences, so each block gets a grammar of its own.
    block: Option<FencedBlock>,
}

/// A block of code in Markdown, or its frontmatter.
struct FencedBlock {
    fence: String,
    grammar: HighlightLines<'static>,
}

impl Stretch {
    fn new(language: &str) -> Self {
        Self {
            grammar: grammar_of(language),
            is_markdown: language.eq_ignore_ascii_case("md"),
            is_at_start: true,
            block: None,
        }
    }

    /// The colours of the next line, whose `text` starts at byte `from` of its row.
    fn colours(&mut self, text: &str, from: usize) -> Colours {
        if self.passes_fence(text.trim()) {
            return vec![(
                from..from + text.len(),
                Style::new().add_modifier(Modifier::DIM),
            )];
        }
        match &mut self.block {
            Some(block) => colour_line(&mut block.grammar, text, from),
            None => colour_line(&mut self.grammar, text, from),
        }
    }

    /// Opens or closes a block, if `line` is a fence that does so.
    fn passes_fence(&mut self, line: &str) -> bool {
        let is_at_start = std::mem::take(&mut self.is_at_start);
        let label = line.trim_start_matches(['`', '~', '-']);
        if let Some(block) = &self.block {
            let closes = line.starts_with(&block.fence) && label.is_empty();
            if closes {
                self.block = None;
            }
            return closes;
        }

        let language = if !self.is_markdown {
            return false;
        } else if is_at_start && line == "---" {
            "yaml"
        } else if line.starts_with("```") || line.starts_with("~~~") {
            label.split_whitespace().next().unwrap_or("txt")
        } else {
            return false;
        };
        let fence = line[..line.len() - label.len()].to_owned();
        self.block = Some(FencedBlock {
            fence,
            grammar: grammar_of(language),
        });
        true
    }
}

fn grammar_of(language: &str) -> HighlightLines<'static> {
    let syntax = SYNTAXES
        .find_syntax_by_token(language)
        .unwrap_or_else(|| SYNTAXES.find_syntax_plain_text());
    HighlightLines::new(syntax, &THEME)
}

fn colour_line(grammar: &mut HighlightLines<'_>, text: &str, from: usize) -> Colours {
    let mut colours = Colours::new();
    if text.len() > LONGEST_LINE {
        return colours;
    }
    // The grammars expect each line to have its line feed. A line that one fails on stays plain.
    let line = format!("{text}\n");
    let mut start = from;
    for (style, piece) in grammar.highlight_line(&line, &SYNTAXES).unwrap_or_default() {
        let end = (start + piece.len()).min(from + text.len());
        let style = convert(style);
        if start < end && style != Style::new() {
            colours.push((start..end, style));
        }
        start = end;
    }
    colours
}

fn convert(from: syntect::highlighting::Style) -> Style {
    let mut style = Style::new();
    // In this theme, an alpha of 0 makes the red channel an index into the terminal's palette.
    if from.foreground.a == 0 {
        style = style.fg(Color::Indexed(from.foreground.r));
    }
    for (font, modifier) in [
        (FontStyle::BOLD, Modifier::BOLD),
        (FontStyle::ITALIC, Modifier::ITALIC),
        (FontStyle::UNDERLINE, Modifier::UNDERLINED),
    ] {
        if from.font_style.contains(font) {
            style = style.add_modifier(modifier);
        }
    }
    style
}
