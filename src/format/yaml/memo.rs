//! One parse of a file's frontmatter, kept for the other harnesses that read the file.

use std::sync::OnceLock;

use super::Stream;
use crate::format::{Node, ParseError, Style};

/// The first text that was parsed for a file, with its documents.
#[derive(Default)]
pub(crate) struct Memo(OnceLock<Box<Parsed>>);

struct Parsed {
    text: Box<str>,
    first_line: usize,
    stream: Stream,
}

impl Memo {
    /// What `parse` gives for `text`. The first text that parses is not parsed again.
    pub(super) fn get_or_parse(
        &self,
        text: &str,
        first_line: usize,
        parse: fn(&str, usize) -> Result<Stream, ParseError>,
    ) -> Result<Stream, ParseError> {
        if let Some(parsed) = self.0.get()
            && *parsed.text == *text
            && parsed.first_line == first_line
        {
            return Ok(parsed.stream.clone());
        }
        let stream = parse(text, first_line)?;
        self.0.get_or_init(|| {
            Box::new(Parsed {
                text: text.into(),
                first_line,
                stream: stream.clone(),
            })
        });
        Ok(stream)
    }

    /// The tree of `text`, if the same text with a last line end has been parsed, and nothing in it was relaxed.
    pub(super) fn without_last_line_end(&self, text: &str, first_line: usize) -> Option<Node> {
        let parsed = self.0.get()?;
        let [root] = parsed.stream.documents.as_slice() else {
            return None;
        };
        let is_same =
            parsed.first_line == first_line && parsed.text.strip_prefix(text) == Some("\n");
        let is_strict = parsed.stream.is_yaml_1_2 && !parsed.stream.was_relaxed;
        (is_same && is_strict && !ends_with_its_line(root)).then(|| root.clone())
    }
}

/// Whether the last value is a block or is absent. Only then does the last line end make a difference.
fn ends_with_its_line(node: &Node) -> bool {
    match node.children().last() {
        Some(last) => ends_with_its_line(last),
        None => node.style == Style::Block || node.span.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse_strictly;
    use super::*;
    use crate::format::yaml::parse_once;

    #[test]
    fn a_remembered_parse_is_the_same_as_a_fresh_one() {
        for header in [
            "a: b",
            "a: [b, 'c']",
            "a: |\n  b",
            "a: b\nc:",
            "a:\n- b\n# c",
            "a: 1\na: 2",
            "a: \"\u{7}\"",
        ] {
            let memo = Memo::default();
            let with_line_end = format!("{header}\n");
            let first = parse_once(&with_line_end, 2, Some(&memo)).unwrap();
            let second = parse_once(&with_line_end, 2, Some(&memo)).unwrap();
            assert_eq!(
                format!("{:?}", first.documents),
                format!("{:?}", second.documents)
            );

            let remembered = parse_strictly(header, 2, Some(&memo)).ok();
            let fresh = parse_strictly(header, 2, None).ok();
            assert_eq!(format!("{remembered:?}"), format!("{fresh:?}"), "{header}");
        }
    }
}
