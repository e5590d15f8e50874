//! The search of one text for the files that it names.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::finder::{Finder, without_unknown_start};
use super::programs::{Language, PROGRAMS};
use crate::format::shell::UNKNOWN;
use crate::fs::{DirEntry, Kind, without_dots};

/// More working folders than this are not followed, and the command then counts as open.
const MAX_FOLDERS: usize = 32;

/// What one text names itself.
#[derive(Default)]
pub(super) struct Named {
    pub scripts: Vec<(Arc<DirEntry>, Language)>,
    pub missing: BTreeSet<String>,
    pub outside: BTreeSet<String>,
    pub hosts: BTreeSet<String>,
    pub is_open: bool,
}

/// A search in progress.
pub(super) struct Search<'a> {
    pub finder: &'a Finder<'a>,
    pub named: Named,
    /// The folders from which a relative name may be meant.
    pub folders: Vec<PathBuf>,
    /// The folders that the text puts on `PATH`.
    pub program_folders: Vec<PathBuf>,
    /// The folder of the script that is being searched.
    pub own_folder: Option<PathBuf>,
    /// How many quoted commands deep the search is.
    pub depth: usize,
    /// The scripts of each `package.json` that have been searched.
    pub package_scripts: HashSet<(Arc<Path>, String)>,
}

impl<'a> Search<'a> {
    /// A search of a command that starts in the workspace or in one of `folders`.
    pub(super) fn new(finder: &'a Finder<'a>, folders: Vec<PathBuf>) -> Self {
        let mut search = Self {
            finder,
            named: Named::default(),
            folders,
            program_folders: Vec::new(),
            own_folder: None,
            depth: 0,
            package_scripts: HashSet::new(),
        };
        for folder in finder.usual_folders() {
            search.add_folder(folder);
        }
        search
    }

    /// A search of a script, which can work out its own folder and so each one above it.
    pub(super) fn in_script(
        finder: &'a Finder<'a>,
        script: &DirEntry,
        folders: &[PathBuf],
    ) -> Self {
        let mut search = Self::new(finder, folders.to_vec());
        search.own_folder = script.path.parent().map(Path::to_owned);
        for folder in script.path.ancestors().skip(1) {
            search.add_folder(folder);
        }
        search
    }

    pub(super) fn add_folder(&mut self, folder: &Path) {
        if !self.finder.is_inside(folder) || self.folders.iter().any(|known| known == folder) {
            return;
        }
        if self.folders.len() < MAX_FOLDERS {
            self.folders.push(folder.to_owned());
        } else {
            self.named.is_open = true;
        }
    }

    /// The folders that `written` may name.
    pub(super) fn folders_named(&self, written: &str) -> Vec<PathBuf> {
        let found = self.finder.find(&self.folders, written).into_iter();
        found
            .filter(|entry| entry.kind == Kind::Folder)
            .map(|entry| entry.path.to_path_buf())
            .collect()
    }

    /// Takes `written` for a folder that the text goes on to work in.
    pub(super) fn enter(&mut self, written: &str) {
        for folder in self.folders_named(written) {
            self.add_folder(&folder);
        }
    }

    /// Adds a file that is run. `language` is its interpreter's, if that is known.
    pub(super) fn add(&mut self, entry: Arc<DirEntry>, language: Option<Language>) {
        if entry.kind == Kind::Folder {
            return;
        }
        // A file with neither an ending nor a first line that says otherwise is run by the shell.
        let language = language
            .or_else(|| self.finder.language_of(&entry))
            .unwrap_or(Language::Shell);
        // A script finds its modules beside the file that the link leads to.
        if entry.is_link
            && entry.outside.is_none()
            && let Some(real) = self.finder.files().real_path(&entry.path)
            && let Some(target) = self.finder.files().find(&real)
        {
            self.named.scripts.push((target, language));
        }
        self.named.scripts.push((entry, language));
    }

    /// Adds each file that `written` may name, whatever is in it. Returns whether there was one.
    pub(super) fn run(&mut self, written: &str, language: Option<Language>) -> bool {
        let known = self.named.scripts.len();
        for entry in self.finder.find(&self.folders, written) {
            self.add(entry, language);
        }
        self.named.is_open |= without_unknown_start(written).contains(UNKNOWN);
        self.named.scripts.len() > known
    }

    /// Adds the programs that `written` may name, where nothing says that it is run.
    pub(super) fn mention(&mut self, written: &str) {
        for entry in self.finder.find_mention(&self.folders, written) {
            if self.finder.is_program(&entry) {
                self.add(entry, None);
            }
        }
    }

    /// Records that nothing was found for something that is run, if it reads as a script's path.
    pub(super) fn not_found(&mut self, written: &str) {
        let relative = without_unknown_start(written);
        let path = Path::new(relative);
        let is_script = PROGRAMS.language_of(path).is_some();
        let is_system = ["/bin", "/sbin", "/usr", "/dev"]
            .iter()
            .any(|folder| path.starts_with(folder));
        let is_package_or_address = relative.starts_with('@') || relative.contains("://");
        let is_plain = !relative.contains([UNKNOWN, '*', '?', '\\']);
        if is_package_or_address
            || !is_plain
            || (!is_script && (is_system || !written.contains('/')))
        {
            return;
        }
        let from_workspace = without_dots(&self.finder.usual_folders()[0].join(path));
        if relative.starts_with('~') || !self.finder.is_inside(&from_workspace) {
            self.named.outside.insert(relative.to_owned());
        } else {
            self.named.missing.insert(relative.to_owned());
        }
    }

    /// Records the host of each web address in `text`.
    pub(super) fn note_hosts(&mut self, text: &str) {
        for rest in text.split("://").skip(1) {
            let authority = rest
                .split(['/', ' ', '?', '#', '"', '\''])
                .next()
                .unwrap_or_default();
            let after_user = authority.rsplit('@').next().unwrap_or_default();
            let mut parts =
                after_user.split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-');
            let host = parts.next().unwrap_or_default().trim_matches('.');
            if host.contains('.') {
                self.named.hosts.insert(host.to_ascii_lowercase());
            }
        }
    }
}
