//! JSON. Text is exact apart from masked secrets, and control and invisible characters are written as `\uXXXX`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::ser::Formatter;

use crate::text::hidden;
use crate::text::secret::{self, TextKind};

mod catalog;
mod finding;
mod plan;
mod preview;
mod review;
mod verdict;

pub use catalog::list;
pub(crate) use catalog::show;
pub(crate) use finding::{check, explain};
pub(crate) use plan::plan;
pub(crate) use preview::previews;
pub(crate) use review::{approvals, forgotten, reviews};

const SCHEMA: u32 = 1;

/// A list that is built while it is written, and so is never held whole.
pub(crate) struct Lazy<F>(pub F);

impl<F: Fn() -> I, I: IntoIterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((self.0)())
    }
}

/// A command's answer: the schema, a few small values, and its main list.
pub(crate) struct Answer<T> {
    about: Vec<(&'static str, Value)>,
    list_key: &'static str,
    list: T,
}

impl<T> Answer<T> {
    fn new(list_key: &'static str, list: T) -> Self {
        Self {
            about: Vec::new(),
            list_key,
            list,
        }
    }

    fn with(mut self, key: &'static str, value: Value) -> Self {
        self.about.push((key, value));
        self
    }
}

impl<T: Serialize> Serialize for Answer<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("schema", &SCHEMA)?;
        for (key, value) in &self.about {
            map.serialize_entry(key, value)?;
        }
        map.serialize_entry(self.list_key, &self.list)?;
        map.end()
    }
}

/// The last guard on every string: it masks credentials and escapes hidden characters.
struct Guarded;

impl Formatter for Guarded {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let text = secret::mask(fragment, TextKind::Prose);
        let mut written = 0;
        for run in hidden::runs(&text) {
            out.write_all(text[written..run.range.start].as_bytes())?;
            for unit in text[run.range.clone()].encode_utf16() {
                write!(out, "\\u{unit:04x}")?;
            }
            written = run.range.end;
        }
        out.write_all(text[written..].as_bytes())
    }
}

/// Writes one value on one line.
pub(crate) fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // The serializer writes a few bytes at a time, which is slow through `dyn Write`.
    let mut out = io::BufWriter::with_capacity(64 << 10, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut out, Guarded,
    ))?;
    out.write_all(b"\n")?;
    out.flush()
}

fn path_text(path: Option<&Path>) -> Option<Cow<'_, str>> {
    path.map(Path::to_string_lossy)
}
