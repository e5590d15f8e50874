//! The instructions of an agent, or the text of a skill or memory.

use std::ops::Range;
use std::sync::Arc;

use crate::fs::File;
use crate::text::secret::{self, TextKind};
use crate::text::{Position, range_in};

/// Text for a model, and where it was written. The default is a text that muster does not know.
#[derive(Clone, Debug, Default)]
pub struct Body {
    origin: Option<(Arc<File>, Range<usize>)>,
    /// Present when the text is not simply the bytes at `origin`.
    decoded: Option<Arc<Decoded>>,
}

struct Decoded {
    text: String,
    masked: String,
}

impl std::fmt::Debug for Decoded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.masked.fmt(f)
    }
}

impl Body {
    /// A stretch of a file. `part` must be a slice of the file's text.
    pub fn of(file: &Arc<File>, part: &str) -> Self {
        let span = range_in(file.raw(), part).unwrap_or_default();
        Self {
            origin: Some((file.clone(), span)),
            decoded: None,
        }
    }

    /// Text that was decoded from a string, as in TOML or JSON. `origin` is its file and span, if it has one.
    pub fn decoded(text: String, origin: Option<(Arc<File>, Range<usize>)>) -> Self {
        let masked = secret::mask(&text, TextKind::Prose).into_owned();
        Self {
            origin,
            decoded: Some(Arc::new(Decoded { text, masked })),
        }
    }

    /// Takes `kept` in place of its own file, if the two are the same file.
    pub fn refer_to(&mut self, kept: &Arc<File>) {
        if let Some((file, _)) = &mut self.origin
            && Arc::ptr_eq(&file.path, &kept.path)
        {
            *file = kept.clone();
        }
    }

    /// The length of the text in bytes.
    pub fn size(&self) -> usize {
        match (&self.decoded, &self.origin) {
            (None, Some((_, span))) => span.len(),
            _ => self.raw().len(),
        }
    }

    /// Whether muster has the text. It does not have that of a built-in agent.
    pub fn is_known(&self) -> bool {
        self.origin.is_some() || self.decoded.is_some()
    }

    /// The file that it was written in.
    pub fn file(&self) -> Option<&Arc<File>> {
        self.origin.as_ref().map(|(file, _)| file)
    }

    /// The exact text. It is for decisions, and never for output.
    pub fn raw(&self) -> &str {
        match (&self.decoded, &self.origin) {
            (Some(decoded), _) => &decoded.text,
            (None, Some((file, span))) => &file.raw()[span.clone()],
            (None, None) => "",
        }
    }

    /// The text with its secrets masked, at the same offsets.
    pub fn masked(&self) -> &str {
        match (&self.decoded, &self.origin) {
            (Some(decoded), _) => &decoded.masked,
            (None, Some((file, span))) => &file.masked()[span.clone()],
            (None, None) => "",
        }
    }

    /// The place in the file of an offset in the text. For decoded text, it is where the string starts.
    pub fn position(&self, offset: usize) -> Position {
        match &self.origin {
            Some((file, span)) if self.decoded.is_some() => Position::of(file.raw(), span.start),
            Some((file, span)) => Position::of(file.raw(), span.start + offset),
            None => Position::START,
        }
    }
}
