//! Builds nodes from serde_yaml's values, charging each to a budget so that aliases cannot explode.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::errors::{self, Parser};
use crate::base::limits;
use crate::format::{Node, ParseError, Value};

/// The documents in `text`. Their nodes have values, and no places yet.
pub(super) fn parse(
    text: &str,
    first_line: usize,
    parser: Parser,
) -> Result<Vec<Node>, ParseError> {
    let budget = Budget {
        bytes_left: Cell::new(text.len() + limits::EXPANSION_BYTES),
        tripped: Cell::new(None),
    };
    let mut documents = Vec::new();
    for document in serde_yaml::Deserializer::from_str(text) {
        let builder = Builder {
            budget: &budget,
            depth: 0,
        };
        match builder.deserialize(document) {
            Ok(root) => documents.push(root),
            Err(error) => {
                let limit = budget.tripped.take();
                return Err(
                    limit.unwrap_or_else(|| errors::explain(&error, text, first_line, parser))
                );
            }
        }
    }
    Ok(documents)
}

struct Budget {
    bytes_left: Cell<usize>,
    /// The limit that stopped the parse. serde's own error can carry only a message.
    tripped: Cell<Option<ParseError>>,
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    budget: &'a Budget,
    depth: usize,
}

impl Builder<'_> {
    fn stop<E: Error>(self, limit: ParseError) -> E {
        self.budget.tripped.set(Some(limit));
        E::custom("past a limit")
    }

    fn deeper<E: Error>(self) -> Result<Self, E> {
        if self.depth >= limits::NESTING {
            return Err(self.stop(ParseError::too_deep()));
        }
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }

    fn node<E: Error>(self, value: Value) -> Result<Node, E> {
        let node = Node::new(value);
        let cost = limits::NODE_BYTES + node.text().map_or(0, str::len);
        let Some(bytes_left) = self.budget.bytes_left.get().checked_sub(cost) else {
            return Err(self.stop(ParseError::Undecided(format!(
                "the YAML expands past muster's limit of {} MiB",
                limits::EXPANSION_BYTES >> 20
            ))));
        };
        self.budget.bytes_left.set(bytes_left);
        Ok(node)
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
        self.node(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Node, E> {
        self.node(Value::Null)
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Node, E> {
        self.node(Value::Bool(truth))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Node, E> {
        self.node(Value::Integer(number.into()))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Node, E> {
        self.node(Value::Integer(number.into()))
    }

    fn visit_i128<E: Error>(self, number: i128) -> Result<Node, E> {
        self.node(Value::Integer(number))
    }

    fn visit_u128<E: Error>(self, number: u128) -> Result<Node, E> {
        self.node(i128::try_from(number).map_or(Value::Float(number as f64), Value::Integer))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Node, E> {
        self.node(Value::Float(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        self.node(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        self.node(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let inner = self.deeper()?;
        let mut pairs = Vec::with_capacity(8);
        while let Some(pair) = access.next_entry_seed(inner, inner)? {
            pairs.push(pair);
        }
        self.node(Value::Map(pairs))
    }

    /// serde_yaml offers a value with a tag of its own as an enum. The tag is noted with the spans.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        let (IgnoredAny, value) = access.variant()?;
        value.newtype_variant_seed(self.deeper()?)
    }
}
