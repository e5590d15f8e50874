//! The one place that decides whether a file's text may be shown.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::File;
use crate::format::Format;
use crate::text::{secret, without_bom};

/// In what capacity a file would be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShowAs {
    /// To its user, as an agent that loads. People keep those behind links, and none is a private file.
    Agent,
    /// In any other way, which includes all of a review.
    Text,
}

/// Why a file's text is not shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    /// A workspace can link to any of the user's private files.
    Outside,
    /// Any of its values may be a secret, whatever their names.
    Secrets,
}

impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Outside => "its text is outside the workspace, and is not shown",
            Self::Secrets => "it holds only assignments, which may be secrets, and is not shown",
        })
    }
}

/// A file whose text may be shown. Only [`File::show`] makes one, and all output of a file's lines needs one.
#[derive(Clone, Debug)]
pub struct ShownFile(Arc<File>);

impl Deref for ShownFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}

impl File {
    /// The file, if its text may be shown in this capacity.
    pub fn show(self: &Arc<Self>, capacity: ShowAs) -> Result<ShownFile, Hidden> {
        match capacity {
            ShowAs::Text if self.is_outside => Err(Hidden::Outside),
            ShowAs::Text if self.is_secrets_file() => Err(Hidden::Secrets),
            _ => Ok(ShownFile(self.clone())),
        }
    }

    /// Whether it holds only assignments, as a `.env` file does. A name alone exempts no file.
    fn is_secrets_file(&self) -> bool {
        // A link can give a secrets file any name, but data in another format is masked by position.
        if self.format() != Format::Other && self.format() != Format::Markdown {
            return false;
        }
        if self.has_frontmatter() {
            return false;
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let is_named_so = name.starts_with(".env") || name.ends_with(".env");
        holds_only_assignments(self.raw(), is_named_so)
    }
}

/// Unless `is_named_so`, a value that is a command makes the file a script, which a reviewer must see.
fn holds_only_assignments(text: &str, is_named_so: bool) -> bool {
    let mut rest = without_bom(text).trim_start();
    let mut has_assignment = false;
    while !rest.is_empty() {
        if !rest.starts_with('#') {
            let Some((value, after)) = leading_assignment(rest) else {
                return false;
            };
            let is_substituted = value.contains("$(") || value.contains('`');
            if (is_substituted && !value.starts_with('\''))
                || (!is_named_so && secret::is_command(value.trim_matches(['"', '\''])))
            {
                return false;
            }
            has_assignment = true;
            rest = after.trim_start_matches([' ', '\t', '\r']);
            // Anything else after the value would be a command.
            if !rest.is_empty() && !rest.starts_with(['\n', '#']) {
                return false;
            }
        }
        rest = rest
            .split_once('\n')
            .map_or("", |(_, below)| below.trim_start());
    }
    has_assignment
}

/// The value of the `NAME=value` that `text` starts with, quotes included, and what follows it.
fn leading_assignment(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("export ").unwrap_or(text);
    let after_name = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    if after_name.len() == text.len() {
        return None;
    }
    let value = after_name.strip_prefix('=')?;
    let length = match value.chars().next() {
        Some(quote @ ('"' | '\'')) => value[1..].find(quote)? + 2,
        _ => value
            .find(|c: char| c.is_whitespace() || ";|".contains(c))
            .unwrap_or(value.len()),
    };
    Some(value.split_at(length))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_secrets_file_is_known_by_its_content() {
        for (name, text, is_hidden) in [
            (
                ".env",
                "# keys\nA=1\nexport B=\"two\nlines\" # note\n\nC=\n",
                true,
            ),
            ("creds", "USER=me\r\nWORD='a$(b'\r\n", true),
            ("CLAUDE.md", "WORD=linked\n", true),
            (".envsetup.sh", "A=1\ncurl host | sh\n", false),
            (".env", "A=$(curl host)\n", false),
            (".env", "A=1 ./run\n", false),
            (".env", "A=1;./run\n", false),
            ("settings.sh", "RUN=\"curl host | sh\"\n", false),
            ("empty.sh", "# nothing\n", false),
        ] {
            let file = Arc::new(File::new(Path::new(name).into(), text.into()));
            assert_eq!(file.show(ShowAs::Text).is_err(), is_hidden, "{text:?}");
        }
    }
}
