//! The text of one file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use crate::text::secret::{self, Hit, TextKind};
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
            let (header, reading) = match self
                .path
                .extension()
                .and_then(|extension| extension.to_str())
            {
                Some("json" | "yaml" | "yml") => (self.text.len(), TextKind::Config),
                Some("md" | "mdc") => (header_len(&self.text), TextKind::Prose),
                _ if self.has_frontmatter() => (header_len(&self.text), TextKind::Prose),
                _ => (0, TextKind::Command),
            };
            let mut hits = secret::find(&self.text[..header], TextKind::Config);
            let shifted = |hit: Hit| Hit {
                range: header + hit.range.start..header + hit.range.end,
                ..hit
            };
            hits.extend(
                secret::find(&self.text[header..], reading)
                    .into_iter()
                    .map(shifted),
            );
            let masked = (!hits.is_empty()).then(|| secret::cover(&self.text, &hits).into_owned());
            masked.map(|masked| Box::new(Secrets { hits, masked }))
        };
        self.secrets.get_or_init(scan).as_deref()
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
        &self.text[..header_len(&self.text)]
    }

    /// What follows the colon on a key's line, with the lines nested under it. Masked.
    pub(crate) fn value_at(&self, line: usize) -> &str {
        let rest = &self.masked()[self.line_start(line)..];
        let mut lines = rest.split_inclusive('\n');
        let first = lines.next().unwrap_or_default();
        let nested: usize = lines
            .take_while(|line| indent(line) > indent(first) || line.starts_with("- "))
            .map(str::len)
            .sum();
        rest[first.find(':').map_or(first.len(), |colon| colon + 1)..first.len() + nested].trim()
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

/// Up to the second line that is a fence, when the first is near the top. Unclosed, it is the whole text.
fn header_len(text: &str) -> usize {
    const LINES_BEFORE_FENCE: usize = 20;
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').inspect(|line| end += line.len());
    let is_fence = |line: &str| without_bom(line).trim_start().starts_with("---");
    let opens = lines.by_ref().take(LINES_BEFORE_FENCE).position(is_fence);
    let first = lines
        .by_ref()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    // Further down, a fence that no key follows is a rule in ordinary Markdown.
    if opens.is_none_or(|line| {
        line > 0
            && !first
                .split(' ')
                .next()
                .is_some_and(|word| word.ends_with(':'))
    }) {
        return 0;
    }
    if first.trim_end() != "---" {
        lines.find(|line| line.trim_end() == "---");
    }
    end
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
