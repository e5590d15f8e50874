//! File formats. Frontmatter, YAML, JSON and TOML each give the same tree of [`Node`]s, with spans.

mod error;
pub(crate) mod frontmatter;
pub(crate) mod json;
mod node;
pub(crate) mod secrets;
pub(crate) mod shell;
pub(crate) mod toml;
pub(crate) mod yaml;

use std::path::Path;

pub(crate) use error::{ParseError, SyntaxError, SyntaxKind};
pub(crate) use node::{Node, Properties, Style, Value};

/// How a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Prose, with or without YAML frontmatter.
    Markdown,
    Yaml,
    /// Strict JSON.
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    Toml,
    /// A script, or anything else.
    Other,
}

impl Format {
    /// The format that a file's name promises.
    pub fn of_path(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        match extension.to_ascii_lowercase().as_str() {
            "md" | "mdc" | "markdown" => Self::Markdown,
            "yaml" | "yml" => Self::Yaml,
            "json" => Self::Json,
            "jsonc" => Self::Jsonc,
            "toml" => Self::Toml,
            _ => Self::Other,
        }
    }

    /// The tree of a whole file, with spans that are offsets into `text`.
    ///
    /// For Markdown that is the tree of its frontmatter. A text that has no tree gives null.
    pub fn parse(self, text: &str) -> Result<Node, ParseError> {
        match self {
            Self::Markdown => frontmatter::tree(text),
            Self::Yaml => yaml::document(text),
            Self::Json => json::parse(text),
            Self::Jsonc => json::parse_with_comments(text),
            Self::Toml => toml::parse(text),
            Self::Other => Ok(Node::default()),
        }
    }

    /// Whether the whole file is data, as opposed to prose or a program.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Yaml | Self::Json | Self::Jsonc | Self::Toml)
    }
}
