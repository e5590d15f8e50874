//! What a command can reach: the files that it names, those that they name in turn, and what lies beside them.
//!
//! Which single file a command runs cannot be known without running it. So wherever several files
//! fit a name, all are taken.

mod code;
mod commands;
mod defect;
mod finder;
mod imports;
mod package;
mod programs;
mod search;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use self::programs::Language;
use self::search::{Named, Search};
use crate::base::limits;
use crate::fs::{DirEntry, ShowAs};
use crate::text::{Untrusted, without_bom};
use crate::workspace::Workspace;

pub(crate) use defect::{Defect, DefectKind, Setting, defect_of};
pub(crate) use finder::Finder;
pub(crate) use programs::{PROGRAMS, Phrases, program_name};

/// All that some commands reach.
#[derive(Clone, Default)]
pub(crate) struct Reach {
    /// The files that they name or import, at any remove, nearest first.
    pub scripts: Vec<Arc<DirEntry>>,
    /// The folders of those scripts. A computed name could reach anything in them.
    pub folders: BTreeSet<PathBuf>,
    /// Scripts that they name, and that are not there.
    pub missing: BTreeSet<String>,
    /// Scripts that they name outside the workspace.
    pub outside: BTreeSet<String>,
    /// The hosts of the addresses in the scripts.
    pub hosts: BTreeSet<String>,
    /// Whether a build tool or a computed name can take them further than this.
    pub is_open: bool,
    /// Whether there were more scripts than the limit.
    pub is_cut_short: bool,
}

/// One way of reading a script: as which language, and from which working folders.
type Reading = (Arc<Path>, Language, Vec<PathBuf>);

/// Follows commands in one workspace. It remembers what each script names, since many commands share one.
pub(crate) struct Tracer<'a> {
    pub finder: Finder<'a>,
    named_by: Mutex<HashMap<Reading, Arc<Named>>>,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(workspace: &'a Workspace) -> Self {
        Self {
            finder: Finder::new(workspace),
            named_by: Mutex::default(),
        }
    }

    /// What `commands` reach. They may name files from the workspace, or from any of `folders`, which may be relative.
    pub(crate) fn trace(&self, commands: &[Untrusted], folders: &[PathBuf]) -> Reach {
        let mut search = Search::new(&self.finder, Vec::new());
        for folder in folders {
            search.enter(&commands::with_unknown_variables(&folder.to_string_lossy()));
        }
        for command in commands {
            commands::search_any_shell(&mut search, command.raw());
        }
        self.follow(search)
    }

    /// What a harness reaches by importing JavaScript modules. Each is a path, a `file:` address or a package.
    pub(crate) fn trace_modules(&self, modules: &[Untrusted], folders: &[PathBuf]) -> Reach {
        let mut search = Search::new(&self.finder, folders.to_vec());
        for module in modules {
            if !module.raw().starts_with(['.', '/']) && !module.raw().starts_with("file:") {
                // A package's code comes from elsewhere.
                continue;
            }
            let written = module
                .raw()
                .trim_start_matches("file://")
                .trim_start_matches("file:");
            if !imports::javascript_entry(&mut search, written) {
                search.not_found(written);
            }
        }
        self.follow(search)
    }

    /// What a harness reaches by importing or evaluating the file at `path`, that file included.
    pub(crate) fn trace_file(&self, path: &Path) -> Reach {
        let mut search = Search::new(&self.finder, Vec::new());
        if let Some(entry) = self.finder.files().find(path) {
            // The code that harnesses evaluate inside other files, such as frontmatter, is JavaScript.
            let language = self.finder.language_of(&entry);
            search.add(entry, language.or(Some(Language::JavaScript)));
        }
        self.follow(search)
    }

    /// Reads the scripts that a search has found, and those that they name in turn.
    fn follow(&self, search: Search<'_>) -> Reach {
        let folders = search.folders;
        let first = search.named;

        let mut reach = Reach {
            missing: first.missing,
            outside: first.outside,
            is_open: first.is_open,
            ..Reach::default()
        };
        let mut waiting = VecDeque::from(first.scripts);
        let mut read = HashSet::new();
        let mut listed = HashSet::new();
        while let Some((script, language)) = waiting.pop_front() {
            if !read.insert((script.path.clone(), language)) {
                continue;
            }
            if listed.len() == limits::SCRIPTS_PER_COMMAND {
                reach.is_cut_short = true;
                break;
            }
            let named = self.named_by(&script, language, &folders);
            waiting.extend(named.scripts.iter().cloned());
            reach.hosts.extend(named.hosts.iter().cloned());
            reach.is_open |= named.is_open;
            // A build tool's folder is a whole project, which counts as open instead.
            if !matches!(language, Language::Recipes | Language::Settings) {
                reach
                    .folders
                    .extend(self.finder.folder_to_watch(&script.path));
            }
            if listed.insert(script.path.clone()) {
                reach.scripts.push(script);
            }
        }
        reach
    }

    fn named_by(&self, script: &DirEntry, language: Language, folders: &[PathBuf]) -> Arc<Named> {
        let reading = (script.path.clone(), language, folders.to_vec());
        let memory = || self.named_by.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(named) = memory().get(&reading) {
            return named.clone();
        }
        let named = Arc::new(self.read(script, language, folders));
        memory().insert(reading, named.clone());
        named
    }

    fn read(&self, script: &DirEntry, language: Language, folders: &[PathBuf]) -> Named {
        let mut search = Search::in_script(&self.finder, script, folders);
        // A file that cannot be read, or is no text, has an `unchecked` finding of its own.
        if let Ok(file) = self.finder.files().read(script)
            && let Ok(file) = file.show(ShowAs::Text)
            && !file.is_binary()
        {
            commands::search_text(&mut search, without_bom(file.raw()), language);
        }
        search.named
    }
}
