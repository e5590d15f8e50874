//! Gives each node its span, style and properties, by walking saphyr's events beside the tree.

use std::collections::HashMap;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, Tag};

use crate::format::{Node, Properties, Style, Value};
use crate::text::delimited_len;

/// Returns false if saphyr refuses the text, or sees another structure than serde_yaml did.
///
/// `readable` is what was parsed. It has a character for each character of `original`, and saphyr
/// counts characters, so its positions hold for both. The spans are byte offsets into `original`.
pub(super) fn attach(documents: &mut [Node], readable: &str, original: &str) -> bool {
    let mut walker = Walker {
        events: Parser::new_from_str(readable).map_while(Result::ok),
        text: original,
        cursor: Cursor::default(),
        is_ascii: original.is_ascii(),
        anchored: HashMap::new(),
    };
    documents.iter_mut().all(|root| walker.node(root).is_some()) && walker.is_finished()
}

/// Whether a strict YAML 1.2 parser accepts the text.
pub(super) fn is_valid(text: &str) -> bool {
    Parser::new_from_str(text).all(|event| event.is_ok())
}

/// The latest position that was converted. Events come in order, so conversion goes on from here.
#[derive(Default)]
struct Cursor {
    characters: usize,
    bytes: usize,
}

struct Walker<'a, Events> {
    events: Events,
    text: &'a str,
    cursor: Cursor,
    is_ascii: bool,
    anchored: HashMap<usize, Node>,
}

impl<'a, Events: Iterator<Item = (Event<'a>, Span)>> Walker<'a, Events> {
    /// The next event that belongs to a node.
    fn next_event(&mut self) -> Option<(Event<'a>, Span)> {
        loop {
            match self.events.next()? {
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                event => return Some(event),
            }
        }
    }

    fn is_finished(&mut self) -> bool {
        matches!(self.next_event(), Some((Event::StreamEnd, _)))
    }

    fn node(&mut self, node: &mut Node) -> Option<()> {
        let (event, span) = self.next_event()?;
        let span = self.offset(span.start.index())..self.offset(span.end.index());
        let (anchor, tag) = match event {
            Event::Alias(anchor) => {
                *node = self.anchored.get(&anchor)?.clone();
                node.properties.is_alias = true;
                return Some(());
            }
            Event::Scalar(written, style, anchor, tag) if !node.is_list() && !node.is_map() => {
                self.scalar(node, &written, style, span);
                (anchor, tag)
            }
            Event::SequenceStart(anchor, tag) if node.is_list() => {
                self.collection(node, span.start)?;
                (anchor, tag)
            }
            Event::MappingStart(anchor, tag) if node.is_map() => {
                self.collection(node, span.start)?;
                (anchor, tag)
            }
            _ => return None,
        };
        // saphyr numbers anchors from 1.
        node.properties = Properties {
            has_anchor: anchor > 0,
            is_alias: false,
            tag: tag.map(|tag| short_tag(&tag)),
        };
        if anchor > 0 {
            self.anchored.insert(anchor, node.clone());
        }
        Some(())
    }

    fn scalar(&self, node: &mut Node, written: &str, style: ScalarStyle, span: Range<usize>) {
        node.style = match style {
            ScalarStyle::Plain => Style::Plain,
            ScalarStyle::SingleQuoted => Style::SingleQuoted,
            ScalarStyle::DoubleQuoted => Style::DoubleQuoted,
            ScalarStyle::Literal | ScalarStyle::Folded => Style::Block,
        };
        node.span = span.start..span.end.max(span.start);
        // The span of a quoted value can run on over a comment, and that of an absent one is a neighbour's.
        let source = &self.text[node.span.clone()];
        let length = match node.style {
            Style::SingleQuoted | Style::DoubleQuoted => delimited_len(source),
            _ if written.is_empty() => Some(0),
            _ => None,
        };
        if let Some(length) = length {
            node.span.end = node.span.start + length;
        }
        if node.text().is_none() {
            node.spelling = Some(written.into());
        }
    }

    fn collection(&mut self, node: &mut Node, start: usize) -> Option<()> {
        match &mut node.value {
            Value::List(items) => {
                for item in items {
                    self.node(item)?;
                }
            }
            Value::Map(pairs) => {
                for (key, value) in pairs {
                    self.node(key)?;
                    self.node(value)?;
                }
            }
            _ => {}
        }
        let (Event::SequenceEnd | Event::MappingEnd, closer) = self.next_event()? else {
            return None;
        };
        let closer = self.offset(closer.start.index()).max(start);
        let is_flow = self.text[start..].starts_with(['[', '{'])
            && self.text[closer..].starts_with([']', '}']);
        if is_flow {
            node.style = Style::Flow;
            node.span = start..closer + 1;
        } else {
            let end = node.children().map(|child| child.span.end).max();
            node.span = start..end.unwrap_or(start).max(start);
        }
        Some(())
    }

    /// The byte offset of a character index.
    fn offset(&mut self, index: usize) -> usize {
        if self.is_ascii {
            return index.min(self.text.len());
        }
        let Cursor { characters, bytes } = self.cursor;
        let offset = if index >= characters {
            let ahead = self.text[bytes..].char_indices().nth(index - characters);
            let Some((distance, _)) = ahead else {
                return self.text.len();
            };
            bytes + distance
        } else {
            let behind = self.text[..bytes]
                .char_indices()
                .nth_back(characters - index - 1);
            behind.map_or(0, |(at, _)| at)
        };
        self.cursor = Cursor {
            characters: index,
            bytes: offset,
        };
        offset
    }
}

fn short_tag(tag: &Tag) -> Box<str> {
    if tag.is_yaml_core_schema() {
        format!("!!{}", tag.suffix).into()
    } else {
        format!("{}{}", tag.handle, tag.suffix).into()
    }
}
