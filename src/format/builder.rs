//! Builds a [`Node`] from any deserializer, charging each part to a budget.
//!
//! A scalar that is borrowed from the source tells where it stands. Every ordinary key is, which gives each value
//! a line and lets the builder look at how it was written.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::{Node, ParseError, Value};
use crate::base::limits;
use crate::text::{count_lines, delimited_len, indent, line_around, range_in};

#[derive(Clone, Copy)]
enum Limit {
    Nesting,
    Expansion,
}

pub(super) struct State<'a> {
    source: &'a str,
    is_yaml: bool,
    bytes_left: Cell<usize>,
    tripped: Cell<Option<Limit>>,
    /// The offset and line of the latest borrowed scalar.
    cursor: Cell<(usize, usize)>,
    /// Where the scalar just built ends, if it was borrowed.
    scalar_end: Cell<Option<usize>>,
}

impl<'a> State<'a> {
    pub fn new(source: &'a str, first_line: usize, is_yaml: bool) -> Self {
        Self {
            source,
            is_yaml,
            bytes_left: Cell::new(source.len() + limits::EXPANSION_BYTES),
            tripped: Cell::new(None),
            cursor: Cell::new((0, first_line)),
            scalar_end: Cell::new(None),
        }
    }

    pub fn limit(&self) -> Option<ParseError> {
        Some(ParseError::Undecided(match self.tripped.get()? {
            Limit::Nesting => format!(
                "nested deeper than muster's limit of {} levels",
                limits::NESTING
            ),
            Limit::Expansion => format!(
                "expands past muster's limit of {} MiB",
                limits::EXPANSION_BYTES >> 20
            ),
        }))
    }

    fn trip<E: Error>(&self, limit: Limit) -> E {
        self.tripped.set(Some(limit));
        E::custom("limit")
    }

    fn move_to<E: Error>(&self, offset: usize) -> Result<(), E> {
        let (from, line) = self.cursor.get();
        let line = if offset >= from {
            line + count_lines(&self.source[from..offset])
        } else {
            // Only an alias goes back. Charging for the distance bounds the recounting.
            self.charge((from - offset) / 256)?;
            line - count_lines(&self.source[offset..from])
        };
        self.cursor.set((offset, line));
        Ok(())
    }

    fn charge<E: Error>(&self, bytes: usize) -> Result<(), E> {
        self.bytes_left.set(
            self.bytes_left
                .get()
                .checked_sub(bytes)
                .ok_or_else(|| self.trip(Limit::Expansion))?,
        );
        Ok(())
    }

    fn node<E: Error>(&self, value: Value) -> Result<Node, E> {
        self.charge(
            limits::NODE_BYTES
                + if let Value::Text(text) = &value {
                    text.len()
                } else {
                    0
                },
        )?;
        self.scalar_end.set(None);
        Ok(Node {
            value,
            line: self.cursor.get().1,
            property: None,
            opener: ' ',
            spelling: None,
            lax: false,
        })
    }

    /// Notes how the value after the key that ends at `key_end` was written.
    fn describe(&self, key_end: usize, value: &mut Node) {
        let Some(after) = self.source[key_end..]
            .trim_start_matches(['"', '\'', ' '])
            .strip_prefix(':')
        else {
            return;
        };
        let mut written = if value.is_null() {
            after.trim_start_matches([' ', '\t'])
        } else {
            after.trim_start()
        };
        while written.starts_with('#') && !value.is_null() {
            written = written
                .split_once('\n')
                .map_or("", |(_, rest)| rest.trim_start());
        }
        value.property = written
            .chars()
            .next()
            .filter(|c| self.is_yaml && "&!*".contains(*c));
        if value.property == Some('*') {
            return;
        }
        let is_text_tag = written.starts_with("!!str");
        while value.property.is_some() && written.starts_with(['&', '!']) {
            written = written
                .split_once(char::is_whitespace)
                .map_or("", |(_, rest)| rest.trim_start());
        }
        value.opener = if is_text_tag {
            '"'
        } else {
            written.chars().next().unwrap_or(' ')
        };
        if matches!(
            value.value,
            Value::Null | Value::Bool(_) | Value::Integer(_) | Value::Float(_)
        ) {
            value.spelling = written
                .split(|c: char| c.is_whitespace() || ",]}#".contains(c))
                .next()
                .map(Box::from);
        }
        if !self.is_yaml || is_text_tag || !"\"'[{|>".contains(value.opener) {
            return;
        }
        let (before, _) = line_around(self.source, key_end, 1024);
        let key_indent = indent(&before.replace("- ", "  "));
        let in_flow = before.contains(['{', '[']);
        if "[{".contains(value.opener) {
            value.forgive();
        }
        let header_len = || {
            written.len()
                - written[1..]
                    .trim_start_matches(|c: char| "+-123456789".contains(c))
                    .len()
        };
        let length = if "|>".contains(value.opener) {
            Some(header_len())
        } else {
            delimited_len(written)
        };
        let Some((inside, rest)) = length.map(|length| written.split_at(length)) else {
            return;
        };
        let closes =
            |line: &str| "[{".contains(value.opener) && line.trim_start().starts_with([']', '}']);
        let too_far_left =
            |line: &str| !line.trim().is_empty() && indent(line) <= key_indent && !closes(line);
        value.lax = rest.starts_with('#') || (!in_flow && inside.lines().skip(1).any(too_far_left));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Builder<'a> {
    state: &'a State<'a>,
    depth: usize,
}

impl<'a> Builder<'a> {
    pub fn new(state: &'a State<'a>) -> Self {
        Self { state, depth: 0 }
    }

    fn deeper<E: Error>(self) -> Result<Self, E> {
        if self.depth >= limits::NESTING {
            Err(self.state.trip(Limit::Nesting))
        } else {
            Ok(Self {
                depth: self.depth + 1,
                ..self
            })
        }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<Node, E> {
        self.state.node(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Node, E> {
        self.state.node(Value::Bool(truth))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Node, E> {
        self.visit_i128(number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Node, E> {
        self.visit_i128(number.into())
    }

    fn visit_i128<E: Error>(self, number: i128) -> Result<Node, E> {
        self.state.node(Value::Integer(number))
    }

    fn visit_u128<E: Error>(self, number: u128) -> Result<Node, E> {
        self.state
            .node(i128::try_from(number).map_or(Value::Float(number as f64), Value::Integer))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Node, E> {
        self.state.node(Value::Float(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        // Text that had to be copied was a block or had escapes. The key of a value knows better.
        Ok(Node {
            opener: if text.ends_with('\n') { '|' } else { '"' },
            ..self.state.node(Value::Text(text.to_owned()))?
        })
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Node, E> {
        let Some(range) = range_in(self.state.source, text) else {
            return self.visit_str(text);
        };
        self.state.move_to(range.start)?;
        let mut node = self.visit_str(text)?;
        let quote = self.state.source[..range.start]
            .chars()
            .next_back()
            .filter(|c| matches!(c, '"' | '\''));
        node.opener = quote.or(text.chars().next()).unwrap_or(' ');
        self.state.scalar_end.set(Some(range.end));
        Ok(node)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (inner, mut items) = (self.deeper()?, Vec::new());
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        let line = items
            .first()
            .map_or(self.state.cursor.get().1, |item| item.line);
        Ok(Node {
            line,
            ..self.state.node(Value::List(items))?
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (inner, mut pairs) = (self.deeper()?, Vec::new());
        while let Some(key) = access.next_key_seed(inner)? {
            let key_end = self.state.scalar_end.get();
            let mut value = access.next_value_seed(inner)?;
            value.line = key.line;
            if let Some(key_end) = key_end {
                self.state.describe(key_end, &mut value);
            }
            pairs.push((key, value));
        }
        let line = pairs
            .first()
            .map_or(self.state.cursor.get().1, |(key, _)| key.line);
        Ok(Node {
            line,
            ..self.state.node(Value::Map(pairs))?
        })
    }

    /// A value with a tag of its own. The tag is dropped.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        let (IgnoredAny, value) = access.variant()?;
        value.newtype_variant_seed(self.deeper()?)
    }
}
