//! The wrappers that keep untrusted text and secrets out of the output in raw form.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::SafeText;
use super::secret::{self, TextKind};

/// A value from a file or a server. It prints masked and escaped, and serialises masked.
#[derive(Clone)]
pub struct Untrusted {
    text: Storage,
    kind: TextKind,
}

#[derive(Clone)]
enum Storage {
    Own(Box<str>),
    /// A stretch of a file's text. Short offsets keep a definition small.
    Shared(Arc<String>, Range<u32>),
}

impl Untrusted {
    fn new(text: String, kind: TextKind) -> Self {
        Self {
            text: Storage::Own(text.into()),
            kind,
        }
    }

    /// Text for people or a model to read.
    pub fn prose(text: impl Into<String>) -> Self {
        Self::new(text.into(), TextKind::Prose)
    }

    /// A command, an address, or the value of a setting.
    pub fn command(text: impl Into<String>) -> Self {
        Self::new(text.into(), TextKind::Command)
    }

    /// An environment variable, which prints as `NAME=value`.
    pub fn variable(name: &str, value: &str) -> Self {
        Self::new(format!("{name}={value}"), TextKind::Variable)
    }

    /// The exact text. It is for decisions, and never for output.
    pub fn raw(&self) -> &str {
        match &self.text {
            Storage::Own(text) => text,
            Storage::Shared(whole, range) => &whole[range.start as usize..range.end as usize],
        }
    }

    /// The text with secrets masked, for a sink that escapes it.
    pub fn masked(&self) -> Cow<'_, str> {
        secret::mask(self.raw(), self.kind)
    }

    /// What each credential in it is.
    pub fn credentials(&self) -> impl Iterator<Item = String> {
        let hits = secret::find(self.raw(), self.kind).into_iter();
        hits.filter_map(|hit| hit.credential)
    }

    /// Gives up its own copy of the text, if `whole` has the same text at `offset`.
    pub fn share(&mut self, whole: &Arc<String>, offset: usize) {
        let end = offset + self.raw().len();
        if whole.get(offset..end) == Some(self.raw())
            && let (Ok(start), Ok(end)) = (offset.try_into(), end.try_into())
        {
            self.text = Storage::Shared(whole.clone(), start..end);
        }
    }
}

impl Default for Untrusted {
    fn default() -> Self {
        Self::prose("")
    }
}

impl PartialEq for Untrusted {
    fn eq(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }
}

impl fmt::Display for Untrusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut safe = SafeText::default();
        safe.push_masked(&self.masked());
        safe.fmt(f)
    }
}

impl fmt::Debug for Untrusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Untrusted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.masked())
    }
}

/// The value of a header. Only the variables that it refers to are kept, so it cannot be printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub variables: Vec<String>,
    /// Whether it holds more than a scheme word and references to variables.
    pub literal: bool,
    /// Whether that literal is believable as a credential.
    pub is_credential: bool,
}

impl Secret {
    /// The value of the header `name`.
    pub fn new(name: &str, value: &str) -> Self {
        let hits = secret::find_in_header(name, value);
        Self {
            variables: secret::variables(value).map(str::to_owned).collect(),
            literal: secret::has_literal(value),
            is_credential: hits.iter().any(|hit| hit.credential.is_some()),
        }
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.literal {
            f.write_str("********")?;
        }
        for name in &self.variables {
            write!(f, "${{{name}}}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untrusted_text_prints_escaped_and_masked() {
        let command = Untrusted::command("API_TOKEN=abc123def456 ./run\u{1b}[2J\nls");
        let expected = "API_TOKEN=************ ./run⟨ESC⟩[2J⟨LF⟩ls";
        assert_eq!(format!("{command}"), expected);
        assert_eq!(format!("{command:?}"), expected);
    }

    #[test]
    fn a_variable_is_masked_to_its_end() {
        let variable = Untrusted::variable("DB_PASSWORD", "my -pass`9");
        assert_eq!(variable.to_string(), "DB_PASSWORD=**********");
    }

    #[test]
    fn a_secret_keeps_only_its_variables() {
        for (value, printed) in [
            ("Bearer ${TOKEN}", "${TOKEN}"),
            ("Bearer abc", "********"),
            ("${TOKEN:-abc}", "********${TOKEN}"),
        ] {
            assert_eq!(Secret::new("Authorization", value).to_string(), printed);
        }
    }
}
