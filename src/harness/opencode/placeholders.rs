//! `{env:NAME}` and `{file:PATH}`, which OpenCode replaces in the text of settings before it parses them.
//!
//! Settings can name any variable or file of the user's. Where muster may not show the value, the
//! placeholder stays in its place.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::agent::Scope;
use crate::base::limits;
use crate::format::ParseError;
use crate::fs::{ReadError, ShowAs, without_dots};
use crate::text::{Position, Untrusted, js_trim};
use crate::workspace::{Extent, Workspace};

const VARIABLE: &str = "{env:";
const FILE: &str = "{file:";

/// One placeholder in a text.
pub(super) struct Placeholder<'a> {
    pub range: Range<usize>,
    /// The variable's name, or the file's path.
    pub name: &'a str,
}

impl Placeholder<'_> {
    /// Whether its line in `text` starts with `//`. OpenCode reads no file that is named there.
    pub(super) fn is_commented_out(&self, text: &str) -> bool {
        let line = text[..self.range.start].rsplit('\n').next();
        line.is_some_and(|line| line.trim_start().starts_with("//"))
    }
}

/// Every `{env:NAME}` in `text`.
pub(super) fn variables(text: &str) -> Vec<Placeholder<'_>> {
    find(text, VARIABLE)
}

/// Every `{file:PATH}` in `text`.
pub(super) fn files(text: &str) -> Vec<Placeholder<'_>> {
    find(text, FILE)
}

/// Whether a text has a placeholder of either kind.
pub(super) fn has_any(text: &str) -> bool {
    !variables(text).is_empty() || !files(text).is_empty()
}

/// `text` as OpenCode reads it where none of its variables is set.
pub(super) fn without_variables(text: &str) -> String {
    let mut rest = String::with_capacity(text.len());
    let mut done = 0;
    for placeholder in variables(text) {
        rest.push_str(&text[done..placeholder.range.start]);
        done = placeholder.range.end;
    }
    rest + &text[done..]
}

fn find<'a>(text: &'a str, opening: &str) -> Vec<Placeholder<'a>> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(distance) = text[from..].find(opening) {
        let start = from + distance;
        let rest = &text[start + opening.len()..];
        let length = if opening == FILE {
            path_length(rest)
        } else {
            rest.find('}')
        };
        let Some(name) = length.map(|length| &rest[..length]) else {
            break;
        };
        from = start + opening.len() + name.len() + 1;
        if !name.is_empty() {
            let range = start..from;
            found.push(Placeholder { range, name });
        }
    }
    found
}

/// The length of a path up to its closing brace. Variables are replaced first, so `{env:HOME}/a}` gives all but the last `}`.
fn path_length(rest: &str) -> Option<usize> {
    let mut length = 0;
    for part in rest.split_inclusive('}') {
        length += part.len();
        if part.ends_with('}') && !part.contains(VARIABLE) {
            return Some(length - 1);
        }
    }
    None
}

/// What the placeholders of one settings file are worked out from.
#[derive(Clone, Copy)]
pub(super) struct Expander<'a> {
    pub workspace: &'a Workspace,
    /// The folder from which its relative paths start.
    pub folder: &'a Path,
    pub scope: Scope,
}

impl Expander<'_> {
    /// `text` with its variables replaced, and then its files.
    pub(super) fn expand(self, text: &str) -> Result<String, ParseError> {
        self.with_files(&self.with_variables(text)?)
    }

    /// One parsed value with its placeholders replaced, or as it is if that fails.
    pub(super) fn expand_value(self, written: &str) -> String {
        let quoted = serde_json::Value::from(written).to_string();
        let expanded = self.expand(&quoted).ok();
        let value = expanded.and_then(|json| serde_json::from_str(&json).ok());
        value.unwrap_or_else(|| written.to_owned())
    }

    /// The path that is meant by `written`.
    pub(super) fn path_of(self, written: &str) -> PathBuf {
        match (written.strip_prefix("~/"), self.workspace.home()) {
            (Some(rest), Some(home)) => without_dots(&home.join(rest)),
            _ => without_dots(&self.folder.join(written)),
        }
    }

    /// Whether a path lies in the project that the settings belong to, once links are resolved.
    pub(super) fn is_in_project(self, path: &Path) -> bool {
        let workspace = self.workspace;
        let top = workspace.files.top();
        let repository = workspace
            .repository_root(top)
            .filter(|root| Some(*root) != workspace.home());
        let real = workspace.files.real_path(path);
        let real = real.as_deref().unwrap_or(path);
        real.starts_with(repository.unwrap_or(top)) || real.starts_with(self.folder)
    }

    /// Whether a file is the project's own, and no file of secrets.
    pub(super) fn may_show_file(self, path: &Path) -> bool {
        if !self.is_in_project(path) {
            return false;
        }
        let file = self.workspace.files.text(path);
        file.is_none_or(|file| file.show(ShowAs::Text).is_ok())
    }

    fn with_variables(self, text: &str) -> Result<String, ParseError> {
        let mut expanded = String::with_capacity(text.len());
        let mut done = 0;
        for Placeholder { range, name } in variables(text) {
            let value = self.workspace.environment.text(name).unwrap_or_default();
            if value.is_empty() || self.may_show_variable(name, value) {
                expanded.push_str(&text[done..range.start]);
                expanded.push_str(value);
                done = range.end;
            }
            check_length(&expanded)?;
        }
        Ok(expanded + &text[done..])
    }

    /// A review may be published, so the workspace gets none of the user's variables into it.
    fn may_show_variable(self, name: &str, value: &str) -> bool {
        let is_under_review =
            self.scope == Scope::Project && self.workspace.extent != Extent::Harness;
        let variable = Untrusted::variable(name, value);
        !is_under_review && variable.masked() == variable.raw()
    }

    fn with_files(self, text: &str) -> Result<String, ParseError> {
        let placeholders = files(text);
        if placeholders.len() > limits::LIST_ITEMS {
            return Err(ParseError::Undecided(format!(
                "the file names more other files than muster's limit of {}",
                limits::LIST_ITEMS
            )));
        }
        let mut expanded = String::with_capacity(text.len());
        let mut done = 0;
        for placeholder in placeholders {
            // The path is not known if it holds a variable whose value was withheld.
            if placeholder.is_commented_out(text) || placeholder.name.contains(VARIABLE) {
                continue;
            }
            if let Some(content) = self.content(text, &placeholder)? {
                expanded.push_str(&text[done..placeholder.range.start]);
                expanded.push_str(&content);
                done = placeholder.range.end;
            }
            check_length(&expanded)?;
        }
        Ok(expanded + &text[done..])
    }

    /// The file's trimmed text as the inside of a JSON string, or `None` if it may not be shown.
    fn content(self, text: &str, placeholder: &Placeholder) -> Result<Option<String>, ParseError> {
        let files = &self.workspace.files;
        let path = self.path_of(placeholder.name);
        let is_private = self.scope == Scope::Project && !self.is_in_project(&path);
        let outcome = match files.find(&path) {
            Some(entry) if is_private && entry.is_file() => return Ok(None),
            Some(entry) => files.read(&entry),
            None => Err(ReadError::Dangling),
        };
        match outcome {
            Ok(file) if file.show(ShowAs::Text).is_err() => Ok(None),
            Ok(file) => {
                let quoted = serde_json::Value::from(js_trim(file.raw())).to_string();
                Ok(Some(quoted[1..quoted.len() - 1].to_owned()))
            }
            Err(ReadError::Dangling | ReadError::Folder) => Err(ParseError::syntax(
                Position::of(text, placeholder.range.start),
                "this `{file:…}` names no file",
                "create the file, or correct the path, which starts from the folder of the settings",
            )),
            Err(error) => Err(ParseError::Undecided(format!(
                "a `{{file:…}}` names a file that muster could not examine: {error}"
            ))),
        }
    }
}

fn check_length(expanded: &str) -> Result<(), ParseError> {
    if expanded.len() as u64 > limits::FILE_BYTES {
        return Err(ParseError::Undecided(format!(
            "the file expands past muster's limit of {} MiB",
            limits::FILE_BYTES >> 20
        )));
    }
    Ok(())
}
