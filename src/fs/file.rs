//! The text of one file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use crate::format::{Format, frontmatter, secrets};
use crate::text::secret::{self, Hit};
use crate::text::{Position, Untrusted, indent, line_offset, without_bom};

struct Secrets {
    hits: Vec<Hit>,
    masked: String,
}

/// A file's text, read once for all harnesses. Whatever is shown of it comes from [`File::masked`].
pub struct File {
    pub path: Arc<Path>,
    /// Reached through a link that leads out of the workspace, or to a private file in it.
    pub outside: bool,
    text: Arc<String>,
    /// The bytes, kept only when they are not UTF-8.
    undecodable: Option<Vec<u8>>,
    secrets: OnceLock<Option<Box<Secrets>>>,
    /// Where each line starts. Built only for a line far down.
    line_starts: OnceLock<Box<[usize]>>,
}

impl File {
    pub fn new(path: Arc<Path>, bytes: Vec<u8>, outside: bool) -> Self {
        let (text, undecodable) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => (
                String::from_utf8_lossy(error.as_bytes()).into_owned(),
                Some(error.into_bytes()),
            ),
        };
        Self {
            path,
            outside,
            text: Arc::new(text),
            undecodable,
            secrets: OnceLock::new(),
            line_starts: OnceLock::new(),
        }
    }

    /// The exact text, for decisions. Never for output.
    pub(crate) fn raw(&self) -> &str {
        &self.text
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.undecodable.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// The offset of the first byte that is not UTF-8.
    pub fn first_bad_byte(&self) -> Option<usize> {
        Some(
            self.undecodable
                .as_ref()?
                .utf8_chunks()
                .next()?
                .valid()
                .len(),
        )
    }

    /// The text with its secrets masked, at the same offsets, for a sink that escapes it.
    pub(crate) fn masked(&self) -> &str {
        self.scan().map_or(&self.text, |secrets| &secrets.masked)
    }

    pub fn secrets(&self) -> &[Hit] {
        self.scan().map_or(&[], |secrets| &secrets.hits)
    }

    fn scan(&self) -> Option<&Secrets> {
        let scan = || {
            let hits = secrets::find(&self.text, self.format());
            let masked = (!hits.is_empty()).then(|| secret::cover(&self.text, &hits).into_owned());
            masked.map(|masked| Box::new(Secrets { hits, masked }))
        };
        self.secrets.get_or_init(scan).as_deref()
    }

    /// How the file is written: as its name says, or Markdown if it starts with frontmatter.
    pub fn format(&self) -> Format {
        match Format::of_path(&self.path) {
            Format::Other if self.has_frontmatter() => Format::Markdown,
            format => format,
        }
    }

    /// Where a 1-based line starts.
    pub fn line_start(&self, line: usize) -> usize {
        const NEAR_TOP: usize = 200;
        if line < NEAR_TOP {
            return line_offset(&self.text, line);
        }
        let starts = self.line_starts.get_or_init(|| {
            memchr::memchr_iter(b'\n', self.text.as_bytes())
                .map(|at| at + 1)
                .collect()
        });
        starts.get(line - 2).copied().unwrap_or(self.text.len())
    }

    /// Lets the value of the key on `line` refer to the file's text. Descriptions are most of what a catalog holds besides.
    pub fn share(&self, value: &mut Untrusted, line: usize) {
        let rest = self.text[self.line_start(line)..]
            .split_once(':')
            .map_or("", |(_, rest)| rest);
        value.share(
            &self.text,
            self.text.len() - rest.trim_start_matches([' ', '"', '\'']).len(),
        );
    }

    pub fn has_frontmatter(&self) -> bool {
        without_bom(&self.text).trim_start().starts_with("---")
    }

    /// The text that any harness, or any author, could take for frontmatter.
    pub(crate) fn header(&self) -> &str {
        frontmatter::widest_header(&self.text).map_or("", |header| &self.text[..header.end])
    }

    /// What follows the colon on a key's line, with the lines nested under it. Masked.
    pub(crate) fn value_at(&self, line: usize) -> &str {
        frontmatter::written_value(&self.masked()[self.line_start(line)..])
    }

    /// Where `word` first stands as a word from the start of `line` on, or that line's first character.
    pub fn locate(&self, line: usize, word: &str) -> Position {
        const REACH: usize = 4 << 10;
        let start = self.line_start(line);
        let rest = &self.text[start..self.text.floor_char_boundary(start + REACH)];
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let whole = |at: &usize| {
            !rest[..*at].ends_with(in_word) && !rest[at + word.len()..].starts_with(in_word)
        };
        let found = word.bytes().next().and_then(|first| {
            memchr::memchr_iter(first, rest.as_bytes())
                .filter(|&at| rest[at..].starts_with(word))
                .find(whole)
        });
        let within = Position::of(rest, found.unwrap_or_else(|| indent(rest)));
        Position {
            line: line.max(1) + within.line - 1,
            ..within
        }
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.path).finish()
    }
}

/// Whether a file's name says that it holds the user's secrets. It is tracked by hash, and never shown.
pub fn is_private(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(".env") || name.ends_with(".env")
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    base16ct::lower::encode_string(&Sha256::digest(bytes))
}
