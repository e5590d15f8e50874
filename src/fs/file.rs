//! The text of one file.

use super::dropped::DroppedBody;
use crate::text::hidden::{self, Intent};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::base::hash;
use crate::format::yaml::Memo;
use crate::format::{Format, frontmatter, secrets};
use crate::text::secret::{self, Hit};
use crate::text::{Position, Untrusted, indent, line_offset, without_bom};

/// A file's text, read once for all harnesses.
///
/// To print any of it, ask [`File::show`], which decides whether that may be done.
pub struct File {
    pub path: Arc<Path>,
    /// Whether a link that leads out of the workspace was followed to reach it.
    pub(super) is_outside: bool,
    /// The whole text, or only up to the end of the frontmatter if the body has been dropped.
    text: Arc<String>,
    dropped_body: Option<Box<DroppedBody>>,
    has_hidden_text: OnceLock<bool>,
    format: Format,
    has_frontmatter: bool,
    /// The length of [`File::fields_text`].
    fields_length: usize,
    /// The bytes, which are kept only when they are not UTF-8.
    undecodable: Option<Box<[u8]>>,
    /// `None` inside for a file that has no secrets, as most have not.
    secrets: OnceLock<Option<Box<Secrets>>>,
    rarely_needed: OnceLock<Box<RarelyNeeded>>,
    /// `None` where only one harness reads the file, so that keeping its parse would only take memory.
    pub(super) yaml_memo: Option<Box<Memo>>,
}

/// What is worked out for few files. It is boxed, so that the others stay small.
#[derive(Default)]
struct RarelyNeeded {
    /// Where each line starts. It is built only when a line far down is asked for.
    line_starts: OnceLock<Box<[usize]>>,
    sha256: OnceLock<Box<str>>,
}

#[derive(Clone)]
struct Secrets {
    hits: Vec<Hit>,
    masked: OnceLock<String>,
}

impl File {
    /// A file inside the workspace. Bytes that are not UTF-8 become U+FFFD in its text.
    pub fn new(path: Arc<Path>, bytes: Vec<u8>) -> Self {
        let (text, undecodable) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
                (text, Some(error.into_bytes().into()))
            }
        };
        let has_frontmatter = without_bom(&text).trim_start().starts_with("---");
        let format = match Format::of_path(&path) {
            Format::Other if has_frontmatter => Format::Markdown,
            format => format,
        };
        let fields_length = if format.is_data() {
            text.len()
        } else {
            frontmatter::widest_header(&text).map_or(0, |header| header.end)
        };
        Self {
            path,
            format,
            has_frontmatter,
            fields_length,
            is_outside: false,
            text: Arc::new(text),
            dropped_body: None,
            has_hidden_text: OnceLock::new(),
            undecodable,
            secrets: OnceLock::new(),
            rarely_needed: OnceLock::new(),
            yaml_memo: None,
        }
    }

    /// The same file as it would be with another text.
    pub fn with_text(&self, text: &str) -> Self {
        Self {
            is_outside: self.is_outside,
            ..Self::new(self.path.clone(), text.into())
        }
    }

    /// The exact text. It is for decisions, and never for output.
    pub fn raw(&self) -> &str {
        match &self.dropped_body {
            Some(body) => body.whole(&self.path, &self.text),
            None => &self.text,
        }
    }

    /// The same file with only its frontmatter in memory, and what has been found in it so far.
    ///
    /// `None` if it has no frontmatter, or is not UTF-8.
    pub(super) fn without_body(&self, body: DroppedBody) -> Option<Self> {
        if self.undecodable.is_some()
            || self.format() != Format::Markdown
            || !self.has_frontmatter()
        {
            return None;
        }
        Some(Self {
            dropped_body: Some(Box::new(body)),
            has_hidden_text: self.has_hidden_text.clone(),
            secrets: self.secrets.clone(),
            text: Arc::new(self.fields_text().to_owned()),
            path: self.path.clone(),
            undecodable: None,
            rarely_needed: OnceLock::new(),
            yaml_memo: None,
            ..*self
        })
    }

    /// Where the harnesses share their parse of its frontmatter.
    pub(crate) fn yaml_memo(&self) -> Option<&Memo> {
        self.yaml_memo.as_deref()
    }

    /// The bytes as they are on disk.
    pub fn bytes(&self) -> &[u8] {
        self.undecodable.as_deref().unwrap_or(self.raw().as_bytes())
    }

    fn rarely_needed(&self) -> &RarelyNeeded {
        self.rarely_needed.get_or_init(Box::default)
    }

    /// The hash of the bytes.
    pub fn sha256(&self) -> &str {
        self.rarely_needed()
            .sha256
            .get_or_init(|| hash::sha256(self.bytes()).into())
    }

    /// The memory that it takes. Bytes that are not UTF-8 are kept beside a text of up to three times their length.
    pub(super) fn held_bytes(&self) -> u64 {
        (self.text.len() + self.undecodable.as_ref().map_or(0, |bytes| bytes.len())) as u64
    }

    /// The offset of the first byte that is not UTF-8.
    pub fn first_bad_byte(&self) -> Option<usize> {
        let first_chunk = self.undecodable.as_ref()?.utf8_chunks().next()?;
        Some(first_chunk.valid().len())
    }

    /// Whether it is a compiled program, an archive or a picture, which has no lines to show.
    ///
    /// A few NULs do not make it so, since a shell runs such a script all the same.
    pub fn is_binary(&self) -> bool {
        const MOST_IN_A_TEXT: usize = 16;
        let nuls = memchr::memchr_iter(0, self.raw().as_bytes())
            .take(MOST_IN_A_TEXT + 1)
            .count();
        nuls > MOST_IN_A_TEXT || (nuls > 0 && self.undecodable.is_some())
    }

    /// How the file is written: as its name says, or Markdown if it starts with frontmatter.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the first thing in the file is a `---` fence.
    pub fn has_frontmatter(&self) -> bool {
        self.has_frontmatter
    }

    /// The part of the text that holds keys and values: all of a data file, or the frontmatter of Markdown.
    pub fn fields_text(&self) -> &str {
        &self.text[..self.fields_length]
    }

    /// The text with its secrets masked, at the same offsets.
    pub fn masked(&self) -> &str {
        match self.scan() {
            Some(secrets) => secrets
                .masked
                .get_or_init(|| secret::cover(self.raw(), &secrets.hits).into_owned()),
            None => self.raw(),
        }
    }

    /// The masked text from the start of `line` on. For a line of the frontmatter, it may end where that does.
    pub fn masked_from(&self, line: usize) -> &str {
        let start = self.line_start(line);
        let text = self.text_at(start);
        let has_secret = self
            .secrets()
            .first()
            .is_some_and(|hit| hit.range.start < text.len());
        let masked = if has_secret { self.masked() } else { text };
        &masked[start..]
    }

    /// The text up to the end of the frontmatter if `offset` is in that, and otherwise all of it.
    fn text_at(&self, offset: usize) -> &str {
        if offset < self.fields_length {
            self.fields_text()
        } else {
            self.raw()
        }
    }

    /// Whether the text holds characters that hide or reorder something.
    pub fn has_hidden_text(&self) -> bool {
        *self
            .has_hidden_text
            .get_or_init(|| hidden::runs(self.raw()).any(|run| run.intent == Intent::Hiding))
    }

    /// The secrets in the text.
    pub fn secrets(&self) -> &[Hit] {
        self.scan().map_or(&[], |secrets| &secrets.hits)
    }

    fn scan(&self) -> Option<&Secrets> {
        let secrets = self.secrets.get_or_init(|| {
            let hits = secrets::find(self.raw(), self.format());
            if hits.is_empty() {
                return None;
            }
            Some(Box::new(Secrets {
                hits,
                masked: OnceLock::new(),
            }))
        });
        secrets.as_deref()
    }

    /// The offset at which a line starts.
    pub fn line_start(&self, line: usize) -> usize {
        const NEAR_TOP: usize = 200;
        if line < NEAR_TOP {
            let start = line_offset(&self.text, line);
            // The line may lie in a body that has been dropped.
            return if start < self.text.len() {
                start
            } else {
                line_offset(self.raw(), line)
            };
        }
        let starts = self.rarely_needed().line_starts.get_or_init(|| {
            let line_feeds = memchr::memchr_iter(b'\n', self.raw().as_bytes());
            line_feeds.map(|at| at + 1).collect()
        });
        starts.get(line - 2).copied().unwrap_or(self.raw().len())
    }

    /// Lets `value` refer to the file's text instead of a copy, if it stands there after the key on `line`.
    pub fn share(&self, value: &mut Untrusted, line: usize) {
        let from_line = self.text.get(self.line_start(line)..).unwrap_or_default();
        if let Some((_, rest)) = from_line.split_once([':', '=']) {
            let from_value = rest.trim_start_matches([' ', '"', '\'']);
            value.share(&self.text, self.text.len() - from_value.len());
        }
    }

    /// Where `word` first stands as a whole word from `line` on, or else that line's first character.
    ///
    /// From a line of the frontmatter, the search ends where that does.
    pub fn locate(&self, line: usize, word: &str) -> Position {
        const MAX_DISTANCE: usize = 4 << 10;
        let start = self.line_start(line);
        let text = self.text_at(start);
        let rest = &text[start..text.floor_char_boundary(start + MAX_DISTANCE)];
        let mut position =
            Position::of(rest, find_word(rest, word).unwrap_or_else(|| indent(rest)));
        position.line += line.max(1) - 1;
        position
    }
}

fn find_word(text: &str, word: &str) -> Option<usize> {
    memchr::memchr_iter(*word.as_bytes().first()?, text.as_bytes()).find(|&at| {
        text[at..].starts_with(word)
            && !text[..at].ends_with(is_word_character)
            && !text[at + word.len()..].starts_with(is_word_character)
    })
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.path).finish()
    }
}
