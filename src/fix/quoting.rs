//! Quotes the free-text values in frontmatter that do not parse.

use super::reading::KnownKeys;
use crate::format::{frontmatter, yaml};
use crate::text::indent;

const DESCRIPTION: &str = "description";

/// A way to write text in YAML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum QuoteStyle {
    Double,
    Single,
    Block,
}

/// What to do with ` #` in a value that has no quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comments {
    Leave,
    /// Some harnesses take it for text, and must go on doing so.
    QuoteAsText,
}

/// One key with all the lines of its value.
struct Field<'a> {
    key: &'a str,
    /// What follows the colon on the key's own line.
    value: &'a str,
    first_line: &'a str,
    further_lines: &'a [String],
    /// Whether some further line is not indented, so that YAML does not see it as part of the value.
    has_stray_lines: bool,
}

impl QuoteStyle {
    /// All the styles, starting with the one that needs the fewest escapes in the description.
    pub(super) fn best_for(header: &[String]) -> [Self; 3] {
        let mut fields = header.iter().filter_map(|line| key_and_value(line));
        let description = fields
            .find(|(key, _)| *key == DESCRIPTION)
            .map_or("", |(_, value)| value);
        if !description.contains(['"', '\\']) {
            [Self::Double, Self::Single, Self::Block]
        } else if !description.contains('\'') {
            [Self::Single, Self::Block, Self::Double]
        } else {
            [Self::Block, Self::Single, Self::Double]
        }
    }
}

/// The carriage return and line feed that end a line.
pub(super) fn line_end(line: &str) -> &str {
    &line[line.trim_end_matches(['\r', '\n']).len()..]
}

/// The two halves of `key: value`, without the line end.
pub(super) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = frontmatter::key_line(line)?;
    if !rest.starts_with(char::is_whitespace) {
        return None;
    }
    Some((
        key,
        rest.trim_start_matches([' ', '\t'])
            .trim_end_matches(['\r', '\n']),
    ))
}

/// Rewrites each free-text value in `header` that does not parse, and returns the steps taken.
///
/// `description: Use when: tests fail` becomes `description: "Use when: tests fail"`. The result is
/// `None` if a value has a shape whose meaning is not plain.
pub(super) fn quote_values(
    header: &mut Vec<String>,
    style: QuoteStyle,
    comments: Comments,
    known: &KnownKeys,
) -> Option<Vec<String>> {
    let mut steps = Vec::new();
    let mut index = 0;
    while index < header.len() {
        let Some(field) = Field::free_text_at(&header[index..], known) else {
            index += 1;
            continue;
        };
        let length = 1 + field.further_lines.len();
        if !field.needs_quotes(comments) {
            index += length;
            continue;
        }

        let (rewritten, step) = field.rewritten(style)?;
        header.splice(index..index + length, [rewritten]);
        steps.push(step);
        index += 1;
    }
    Some(steps)
}

impl<'a> Field<'a> {
    /// The field that `lines` start with, if it is the description or has a key that no harness knows.
    fn free_text_at(lines: &'a [String], known: &KnownKeys) -> Option<Self> {
        let (first_line, below) = lines.split_first()?;
        let (key, value) = key_and_value(first_line)?;
        if key != DESCRIPTION && (known.contains(key) || value.is_empty()) {
            return None;
        }

        // The value goes on through the last stray line before a known key, and then while lines are indented.
        let next_key = below
            .iter()
            .position(|line| key_and_value(line).is_some_and(|(key, _)| known.contains(key)));
        let below = &below[..next_key.unwrap_or(below.len())];
        let through_strays = below
            .iter()
            .rposition(|line| is_stray(line))
            .map_or(0, |last| last + 1);
        let mut length = through_strays;
        for (index, line) in below.iter().enumerate().skip(through_strays) {
            if line.trim().is_empty() {
                continue;
            }
            if indent(line) == 0 {
                break;
            }
            length = index + 1;
        }

        Some(Self {
            key,
            value,
            first_line,
            further_lines: &below[..length],
            has_stray_lines: through_strays > 0,
        })
    }

    fn is_plain(&self) -> bool {
        !self.value.starts_with(['"', '\'', '|', '>'])
    }

    fn needs_quotes(&self, comments: Comments) -> bool {
        let Ok(root) = yaml::document(&[self.first_line, &self.further_lines.concat()].concat())
        else {
            return true;
        };
        let is_text = root.at(&[self.key]).text().is_some() || self.value.is_empty();
        if self.key == DESCRIPTION && !is_text {
            return true;
        }
        comments == Comments::QuoteAsText
            && self.is_plain()
            && self.further_lines.is_empty()
            && self.value.contains(" #")
    }

    /// The field in another style, with the step that says so.
    fn rewritten(&self, style: QuoteStyle) -> Option<(String, String)> {
        let is_one_line = self.further_lines.is_empty();
        if !is_one_line && (!self.is_plain() || self.key != DESCRIPTION) {
            return None;
        }

        let end = line_end(self.first_line);
        let lead = match self.value {
            "" => &format!("{}: ", self.key),
            value => &self.first_line[..self.first_line.len() - end.len() - value.len()],
        };
        let quoted = match style {
            QuoteStyle::Double if is_one_line => format!(
                "\"{}\"",
                self.value.replace('\\', "\\\\").replace('"', "\\\"")
            ),
            QuoteStyle::Single if is_one_line => format!("'{}'", self.value.replace('\'', "''")),
            _ => {
                return Some((
                    format!("{lead}{}", self.as_block()),
                    format!("write `{}` as a block", self.key),
                ));
            }
        };
        Some((
            format!("{lead}{quoted}{end}"),
            format!("quote `{}`", self.key),
        ))
    }

    fn as_block(&self) -> String {
        // YAML folds the indented lines of a plain value into one, so the block must do the same.
        let is_folded = !self.further_lines.is_empty() && !self.has_stray_lines;
        let end = line_end(self.first_line);
        let mut block = format!("{}{end}", if is_folded { ">-" } else { "|-" });
        if !self.value.is_empty() {
            block += &format!("  {}{end}", self.value);
        }
        for line in self.further_lines {
            if line.trim().is_empty() {
                block += line_end(line);
            } else {
                block += "  ";
                block += if is_folded { line.trim_start() } else { line };
            }
        }
        block
    }
}

/// Whether a line is prose at the left margin.
fn is_stray(line: &str) -> bool {
    indent(line) == 0
        && key_and_value(line).is_none()
        && !line.trim().is_empty()
        && !line.starts_with(['#', '-'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(header: &str, style: QuoteStyle) -> Option<String> {
        let known = KnownKeys::from(["name", "description", "tools"]);
        let mut lines: Vec<String> = header.split_inclusive('\n').map(str::to_owned).collect();
        quote_values(&mut lines, style, Comments::Leave, &known)?;
        Some(lines.concat())
    }

    #[test]
    fn only_free_text_that_does_not_parse_is_rewritten() {
        use QuoteStyle::{Block, Double, Single};
        let cases = [
            ("description: fine\n", Double, Some("description: fine\n")),
            (
                "description: a: b\n",
                Double,
                Some("description: \"a: b\"\n"),
            ),
            (
                "description: a: \"b\"\r\n",
                Double,
                Some("description: \"a: \\\"b\\\"\"\r\n"),
            ),
            (
                "description: it's: b\n",
                Single,
                Some("description: 'it''s: b'\n"),
            ),
            (
                "description: a: b\n",
                Block,
                Some("description: |-\n  a: b\n"),
            ),
            ("description: [a]\n", Double, Some("description: \"[a]\"\n")),
            ("note: a: b\n", Double, Some("note: \"a: b\"\n")),
            ("tools: a: b\n", Double, Some("tools: a: b\n")),
            (
                "description: a: b\n  c\nname: n\n",
                Double,
                Some("description: >-\n  a: b\n  c\nname: n\n"),
            ),
            (
                "description: a\nstray words\nname: n\n",
                Double,
                Some("description: |-\n  a\n  stray words\nname: n\n"),
            ),
            ("description: \"a\nstray words\n", Double, None),
        ];
        for (header, style, expected) in cases {
            assert_eq!(quoted(header, style).as_deref(), expected, "{header:?}");
        }
    }
}
