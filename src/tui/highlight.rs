//! Syntax colours for a document's code, fenced blocks included.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ratatui::style::{Color, Modifier, Style};
use syntect::easy::HighlightLines;
use syntect::highlighting::{FontStyle, Theme};
use syntect::parsing::SyntaxSet;

use super::jobs::Ticket;
use crate::output::{Document, LineKind};

pub type Colours = Vec<(Range<usize>, Style)>;

/// A line cannot be interrupted, and some grammars take seconds over a long one.
const LONGEST_LINE: usize = 1000;
const TIME_BUDGET: Duration = Duration::from_secs(3);
const FIRST_BATCH: usize = 80;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static THEME: LazyLock<Theme> = LazyLock::new(|| {
    two_face::theme::extra()
        .get(two_face::theme::EmbeddedThemeName::Ansi)
        .clone()
});

fn highlighter(language: &str) -> HighlightLines<'static> {
    HighlightLines::new(
        SYNTAXES
            .find_syntax_by_token(language)
            .unwrap_or_else(|| SYNTAXES.find_syntax_plain_text()),
        &THEME,
    )
}

/// The Markdown grammar colours few languages inside fences, so fences and frontmatter get their own.
struct Stretch {
    outer: HighlightLines<'static>,
    is_markdown: bool,
    /// The line that closes the block, and its grammar.
    inner: Option<(String, HighlightLines<'static>)>,
}

impl Stretch {
    fn colours(&mut self, text: &str, is_first: bool, from: usize) -> Colours {
        let trimmed = text.trim();
        let fence = vec![(
            from..from + text.len(),
            Style::new().add_modifier(Modifier::DIM),
        )];
        let grammar = match &mut self.inner {
            Some((closer, _))
                if trimmed.starts_with(closer.as_str())
                    && trimmed.trim_start_matches(['`', '~', '-']).is_empty() =>
            {
                self.inner = None;
                return fence;
            }
            Some((_, inner)) => inner,
            None if self.is_markdown
                && (trimmed.starts_with("```")
                    || trimmed.starts_with("~~~")
                    || (is_first && trimmed == "---")) =>
            {
                let label = trimmed.trim_start_matches(['`', '~', '-']);
                let language = if trimmed == "---" {
                    "yaml"
                } else {
                    label.split_whitespace().next().unwrap_or("txt")
                };
                self.inner = Some((
                    trimmed[..trimmed.len() - label.len()].to_owned(),
                    highlighter(language),
                ));
                return fence;
            }
            None => &mut self.outer,
        };
        let line = format!("{text}\n");
        let pieces = (text.len() <= LONGEST_LINE)
            .then(|| grammar.highlight_line(&line, &SYNTAXES).ok())
            .flatten()
            .unwrap_or_default();
        let mut at = from;
        let placed = pieces.into_iter().map(|(style, piece)| {
            at += piece.len();
            (at - piece.len()..at.min(from + text.len()), convert(style))
        });
        placed
            .filter(|(range, style)| !range.is_empty() && *style != Style::new())
            .collect()
    }
}

/// In this theme, alpha 0 makes the red channel an index into the terminal's palette.
fn convert(style: syntect::highlighting::Style) -> Style {
    let base = if style.foreground.a == 0 {
        Style::new().fg(Color::Indexed(style.foreground.r))
    } else {
        Style::new()
    };
    let modifiers = [
        (FontStyle::BOLD, Modifier::BOLD),
        (FontStyle::ITALIC, Modifier::ITALIC),
        (FontStyle::UNDERLINE, Modifier::UNDERLINED),
    ];
    modifiers
        .into_iter()
        .filter(|(font, _)| style.font_style.contains(*font))
        .fold(base, |style, (_, modifier)| style.add_modifier(modifier))
}

/// Sends colours in growing batches, the first screenful first.
pub fn run(document: &Document, ticket: &Ticket, send: &mut dyn FnMut(Vec<(usize, Colours)>)) {
    let (started, mut batch, mut batch_size) = (Instant::now(), Vec::new(), FIRST_BATCH);
    let mut stretch = None;
    for (number, line) in document
        .lines
        .iter()
        .enumerate()
        .take_while(|_| ticket.is_wanted() && started.elapsed() < TIME_BUDGET)
    {
        let LineKind::Code { from, opens } = &line.kind else {
            continue;
        };
        if let Some(language) = opens {
            stretch = Some(Stretch {
                outer: highlighter(language),
                is_markdown: language.eq_ignore_ascii_case("md"),
                inner: None,
            });
        }
        batch.extend(stretch.as_mut().map(|stretch| {
            (
                number,
                stretch.colours(&line.text()[*from..], opens.is_some(), *from),
            )
        }));
        if batch.len() == batch_size {
            send(std::mem::take(&mut batch));
            batch_size *= 2;
        }
    }
    send(batch);
}
