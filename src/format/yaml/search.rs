//! Finds spans by searching the text, for YAML that serde_yaml accepts and saphyr does not.
//!
//! A cursor moves through the text in step with the tree: past a key, its colon, any anchor or tag,
//! and then the value.

use crate::format::{Node, Properties, Style, Value};
use crate::text::delimited_len;

/// How far ahead a key is looked for, so that keys which are never found cannot take quadratic time.
const MAX_DISTANCE: usize = 16 << 10;

/// Gives every node a span, a style and properties.
pub(super) fn attach(documents: &mut [Node], text: &str) {
    let mut search = Search { text, at: 0 };
    for document in documents {
        search.node(document);
    }
}

struct Search<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Search<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The text up to the next white space or flow punctuation.
    fn word(&self) -> &'a str {
        let rest = self.rest();
        let end = rest.find(|c: char| c.is_whitespace() || ",[]{}".contains(c));
        &rest[..end.unwrap_or(rest.len())]
    }

    /// Moves past white space, comments, and the punctuation between values.
    fn skip_punctuation(&mut self) {
        loop {
            let rest = self
                .rest()
                .trim_start_matches([' ', '\t', '\r', '\n', ',', ']', '}']);
            self.at = self.text.len() - rest.len();
            if rest.starts_with('#') {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if matches!(self.word(), "-" | "?" | "---" | "...") {
                self.at += self.word().len();
            } else {
                return;
            }
        }
    }

    fn properties(&mut self) -> Properties {
        let mut properties = Properties::default();
        loop {
            self.skip_punctuation();
            let word = self.word();
            match word.chars().next() {
                Some('&') => properties.has_anchor = true,
                Some('!') => properties.tag = Some(word.into()),
                Some('*') => properties.is_alias = true,
                _ => return properties,
            }
            self.at += word.len();
            if properties.is_alias {
                return properties;
            }
        }
    }

    fn node(&mut self, node: &mut Node) {
        let before = self.at;
        node.properties = self.properties();
        let is_absent = node.is_null()
            && !node.properties.is_alias
            && !matches!(self.word(), "~" | "null" | "Null" | "NULL");
        if is_absent {
            self.at = before;
            node.properties = Properties::default();
        }
        let start = self.at;
        if is_absent || node.properties.is_alias {
            node.walk_mut(&mut |part| part.span = start..start);
            return;
        }

        node.style = match self.rest().chars().next() {
            Some('[' | '{') if node.is_list() || node.is_map() => Style::Flow,
            _ if node.is_list() || node.is_map() => Style::Plain,
            Some('\'') => Style::SingleQuoted,
            Some('"') => Style::DoubleQuoted,
            Some('|' | '>') => Style::Block,
            _ => Style::Plain,
        };
        let delimited = match node.style {
            Style::Plain | Style::Block => None,
            _ => delimited_len(self.rest()),
        };
        if node.style == Style::Flow {
            self.at += 1;
        }
        match &mut node.value {
            Value::List(items) => {
                for item in items {
                    self.node(item);
                }
            }
            Value::Map(pairs) => {
                for (key, value) in pairs {
                    self.key(key);
                    self.node(value);
                }
            }
            Value::Text(_) if delimited.is_some() => {}
            Value::Text(text) => self.skip_words(text),
            _ => {
                node.spelling = Some(self.word().into());
                self.at += self.word().len();
            }
        }
        if let Some(length) = delimited {
            self.at = start + length;
        }
        node.span = start..self.at.max(start);
    }

    fn key(&mut self, key: &mut Node) {
        self.skip_punctuation();
        let start = self.at;
        let quoted = delimited_len(self.rest()).unwrap_or(0);
        self.at += quoted;
        key.span = start..self.at;
        if quoted > 0 {
            key.style = Style::DoubleQuoted;
        }
        let name = key.text().filter(|_| quoted == 0).unwrap_or_default();
        self.skip_words(name);
        if let Some(colon) = self.find(":") {
            key.span.end = self.at + colon;
            self.at += colon + 1;
        }
    }

    /// Moves past an unquoted value, which may be folded over several lines.
    fn skip_words(&mut self, value: &str) {
        for word in value.split_whitespace() {
            match self.find(word) {
                Some(distance) => self.at += distance + word.len(),
                None => return,
            }
        }
    }

    fn find(&self, wanted: &str) -> Option<usize> {
        let rest = self.rest();
        rest[..rest.floor_char_boundary(MAX_DISTANCE + wanted.len())].find(wanted)
    }
}
