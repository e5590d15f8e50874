//! JSON. Text is exact apart from masked secrets; control and invisible characters are written as `\uXXXX`.

mod child;
mod entries;
mod findings;

pub use child::preview;
pub use entries::{harness, shown};
pub use findings::{finding, plan, review, rule};

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::text::hidden;
use crate::text::secret::{self, TextKind};

const SCHEMA: u32 = 1;

/// A list that is built while it is written, and so never held whole.
pub struct Lazy<F>(pub F);

impl<F: Fn() -> I, I: IntoIterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((self.0)())
    }
}

/// A command's answer: the schema, a few small values, and its main list.
pub struct Answer<T> {
    pub about: serde_json::Value,
    pub key: &'static str,
    pub list: T,
}

impl<T: Serialize> Serialize for Answer<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("schema", &SCHEMA)?;
        self.about
            .as_object()
            .into_iter()
            .flatten()
            .try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.serialize_entry(self.key, &self.list)?;
        map.end()
    }
}

/// The last guard on every string.
struct Guarded;

impl Formatter for Guarded {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let text = secret::mask(fragment, TextKind::Prose);
        let mut done = 0;
        for run in hidden::runs(&text) {
            out.write_all(text[done..run.range.start].as_bytes())?;
            text[run.range.clone()]
                .encode_utf16()
                .try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            done = run.range.end;
        }
        out.write_all(text[done..].as_bytes())
    }
}

pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(64 << 10, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut out, Guarded,
    ))?;
    out.write_all(b"\n")?;
    out.flush()
}

fn path(path: Option<&Path>) -> Option<Cow<'_, str>> {
    path.map(Path::to_string_lossy)
}
