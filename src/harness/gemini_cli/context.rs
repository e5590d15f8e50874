//! The `GEMINI.md` files that reach a child, with what they import.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders;
use super::session::Gemini;
use crate::agent::Unexamined;
use crate::base::limits;
use crate::format::Node;
use crate::fs::{File, ReadError, without_dots};
use crate::workspace::Workspace;

const DEFAULT_NAME: &str = "GEMINI.md";
/// How many imports may lead to one file.
pub(super) const IMPORT_DEPTH: usize = 5;

/// The context files of a session, in the order in which a child reads them.
#[derive(Default)]
pub(super) struct Context {
    pub of_user: Vec<Arc<File>>,
    pub of_extensions: Vec<Arc<File>>,
    pub of_project: Vec<Arc<File>>,
    pub unexamined: Vec<Unexamined>,
}

/// Reads each file once, and keeps what could not be read.
struct Reader<'a> {
    workspace: &'a Workspace,
    seen: HashSet<PathBuf>,
    unexamined: Vec<Unexamined>,
}

/// The names in `context.fileName`, which is text or a list, and then the usual one.
pub(super) fn file_names(setting: &Node) -> Vec<&str> {
    let mut names: Vec<&str> = setting.text().into_iter().chain(setting.texts()).collect();
    if !names.contains(&DEFAULT_NAME) {
        names.push(DEFAULT_NAME);
    }
    names
}

impl Context {
    pub(super) fn read(gemini: &Gemini) -> Self {
        let workspace = &gemini.workspace;
        let names = file_names(gemini.settings.get(&["context", "fileName"]));
        let mut reader = Reader {
            workspace,
            seen: HashSet::new(),
            unexamined: Vec::new(),
        };
        let mut context = Self::default();
        if let Some(folder) = folders::user(workspace, "") {
            context.of_user = reader.in_folder(&folder, &names, &folder);
        }
        for extension in gemini.active_extensions() {
            let setting = extension.manifest.at(&["contextFileName"]);
            let mut names: Vec<&str> = setting.text().into_iter().chain(setting.texts()).collect();
            if names.is_empty() {
                names.push(DEFAULT_NAME);
            }
            let files = reader.in_folder(&extension.root, &names, &extension.root);
            context.of_extensions.extend(files);
        }
        if gemini.trust.is_trusted() {
            let top = workspace
                .repository_root(&workspace.root)
                .unwrap_or(&workspace.root);
            for folder in folders::up_to_repository(workspace).into_iter().rev() {
                context
                    .of_project
                    .extend(reader.in_folder(folder, &names, top));
            }
        }
        context.unexamined = reader.unexamined;
        context
    }
}

impl Reader<'_> {
    /// The files called `names` in `folder`, each followed by what it imports from under `top`.
    fn in_folder(&mut self, folder: &Path, names: &[&str], top: &Path) -> Vec<Arc<File>> {
        let mut files = Vec::new();
        for name in names {
            let path = without_dots(&folder.join(name));
            if path.starts_with(top) {
                self.add(&path, top, 0, &mut files);
            } else {
                let cause = "a setting names a context file outside its folder";
                self.unexamined.push(Unexamined::new(&path, cause));
            }
        }
        files
    }

    fn add(&mut self, path: &Path, top: &Path, depth: usize, files: &mut Vec<Arc<File>>) {
        let Some(entry) = self.workspace.files.find(path) else {
            return;
        };
        if !self.seen.insert(path.to_owned()) {
            return;
        }
        let file = match self.workspace.files.read(&entry) {
            Ok(file) => file,
            Err(ReadError::Folder | ReadError::Dangling) => return,
            Err(error) => return self.unexamined.push(Unexamined::new(path, error)),
        };
        files.push(file.clone());
        if depth == IMPORT_DEPTH {
            return;
        }
        for (count, name) in imports(file.raw()).enumerate() {
            if count == limits::LIST_ITEMS {
                let cause = format!("the file has more imports than muster's limit of {count}");
                return self.unexamined.push(Unexamined::new(path, cause));
            }
            let import = without_dots(&path.with_file_name(name));
            if import.starts_with(top) {
                self.add(&import, top, depth + 1, files);
            }
        }
    }
}

/// The words that start with `@`, outside code. Fences and spans both have an odd number of backticks.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split('`').step_by(2).flat_map(str::split_whitespace);
    words.filter_map(|word| word.strip_prefix('@'))
}
