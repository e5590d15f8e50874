//! The variables that Gemini CLI sees: the process's own, and then those of one `.env` file.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use regex_lite::{Captures, Regex};

use super::folders;
use crate::format::{Node, Value};
use crate::fs::{Hidden, ShowAs};
use crate::text::{Untrusted, count_lines};
use crate::workspace::Workspace;

/// `NAME=value` or `NAME: value`, with an optional `export`. A quoted value may span lines.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?m)^[^\w\n#=]*(?:export\s+)?([\w.-]+)(?:\s*=|:[ \t])[ \t]*";
    let value = r#"(?:'((?:\\'|[^'])*)'|"((?:\\"|[^"])*)"|`((?:\\`|[^`])*)`|([^#\n]*))"#;
    Regex::new(&[name, value].concat()).expect("the pattern is well formed")
});

/// `$NAME`, `${NAME}` or `${NAME:-default}`.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})").expect("the pattern is well formed")
});

/// One variable in a `.env` file.
pub(super) struct Assignment {
    pub name: String,
    pub value: String,
    pub line: usize,
}

/// Looks up variables. The `.env` file is read only once one is needed.
pub(super) struct Variables {
    workspace: Workspace,
    is_trusted: bool,
    from_file: OnceLock<Vec<Assignment>>,
}

impl Variables {
    pub(super) fn new(workspace: &Workspace, is_trusted: bool) -> Self {
        Self {
            workspace: workspace.clone(),
            is_trusted,
            from_file: OnceLock::new(),
        }
    }

    /// A variable that is set and not empty.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        if let Some(value) = self.workspace.environment.text(name) {
            return Some(value);
        }
        let from_file = self.from_file.get_or_init(|| self.read_file());
        let last = from_file.iter().rfind(|known| known.name == name)?;
        Some(last.value.as_str()).filter(|value| !value.is_empty())
    }

    fn read_file(&self) -> Vec<Assignment> {
        // Without trust the file supplies only a login, on which no prediction rests.
        if !self.is_trusted {
            return Vec::new();
        }
        let workspace = &self.workspace;
        let home = folders::in_user_folder("").resolve(workspace);
        let path = nearest_file(workspace, workspace.root.ancestors().chain(home.as_deref()));
        match path.and_then(|path| workspace.files.text(&path)) {
            // A link can lead to any private file, whose values must not reach a preview.
            Some(file) if !matches!(file.show(ShowAs::Text), Err(Hidden::Outside)) => {
                assignments(file.raw())
            }
            _ => Vec::new(),
        }
    }

    /// `text` with its variables filled in. One that holds a secret stays a reference, so that it cannot be printed.
    pub(super) fn expand(&self, text: &str) -> String {
        if !text.contains('$') {
            return text.to_owned();
        }
        let expanded = REFERENCE.replace_all(text, |found: &Captures<'_>| self.value_of(found));
        expanded.into_owned()
    }

    fn value_of(&self, reference: &Captures<'_>) -> String {
        let name = reference.get(1).or(reference.get(2));
        let name = name.map_or("", |name| name.as_str());
        match (self.get(name), reference.get(3)) {
            (Some(value), _) if !is_secret(name, value) => value.to_owned(),
            (None, Some(default)) => default.as_str().to_owned(),
            _ => reference[0].to_owned(),
        }
    }

    /// Fills in the variables in every value of a tree.
    pub(super) fn expand_values(&self, node: &mut Node) {
        match &mut node.value {
            Value::Text(text) => *text = self.expand(text),
            Value::List(items) => {
                for item in items {
                    self.expand_values(item);
                }
            }
            Value::Map(pairs) => {
                for (_, value) in pairs {
                    self.expand_values(value);
                }
            }
            _ => {}
        }
    }
}

fn is_secret(name: &str, value: &str) -> bool {
    let variable = Untrusted::variable(name, value);
    variable.masked() != variable.raw()
}

/// The one file that a trusted session reads: `.gemini/.env` or else `.env`, in the first of `folders` that has either.
pub(super) fn nearest_file<'a>(
    workspace: &Workspace,
    folders: impl Iterator<Item = &'a Path>,
) -> Option<PathBuf> {
    folders
        .flat_map(|folder| [folder.join(".gemini").join(".env"), folder.join(".env")])
        .find(|path| workspace.files.real_path(path).is_some())
}

/// The variables in the text of a `.env` file, in order. Other lines are passed over.
pub(super) fn assignments(text: &str) -> Vec<Assignment> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut found = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for parts in ASSIGNMENT.captures_iter(&text) {
        let Some(name) = parts.get(1) else { continue };
        line += count_lines(&text[counted_to..name.start()]);
        counted_to = name.start();
        let value = parts.iter().skip(2).flatten().next();
        found.push(Assignment {
            name: name.as_str().to_owned(),
            value: value.map_or("", |value| value.as_str().trim()).to_owned(),
            line,
        });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::assignments;

    #[test]
    fn a_dotenv_file_has_several_spellings() {
        let text = "\u{FEFF}A=1 # one\r\n# B=2\nexport C = \"x\ny\"\nD: z\nE=\nnot one\n";
        let found: Vec<String> = assignments(text)
            .iter()
            .map(|one| format!("{} {}={}", one.line, one.name, one.value))
            .collect();
        assert_eq!(found, ["1 A=1", "3 C=x\ny", "5 D=z", "6 E="]);
    }
}
