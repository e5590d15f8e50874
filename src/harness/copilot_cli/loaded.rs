//! Parses the files of all sources ahead of the catalog, since who wins an id depends on their content.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::folders::AGENT_FILES;
use super::parse;
use crate::agent::{Candidate, Definition, Discovered, Parsed, Source};
use crate::base::parallel;
use crate::fs::File;
use crate::workspace::Workspace;

/// A file that parses, and its place among the sources.
#[derive(Clone)]
pub(super) struct Loaded {
    pub source: usize,
    pub candidate: usize,
    pub path: Arc<Path>,
    pub definition: Arc<Definition>,
}

/// What each file gave, so that the catalog does not parse it again.
#[derive(Default)]
pub(super) struct ParsedFiles(HashMap<usize, ParsedFile>);

struct ParsedFile {
    /// It is kept so that no other file can take its address, which is the key.
    _file: Arc<File>,
    id: String,
    parsed: Parsed,
}

impl ParsedFiles {
    /// What this very text gave, if it was parsed under the id that it has in `source`.
    pub(super) fn get(&self, source: &Source, file: &Arc<File>) -> Option<Parsed> {
        let known = self.0.get(&Arc::as_ptr(file).addr())?;
        (known.id == parse::id_of(source, &file.path)).then(|| known.parsed.clone())
    }
}

/// The valid files in load order, and what every file gave.
pub(super) fn load(workspace: &Workspace, sources: &[Discovered]) -> (Vec<Loaded>, ParsedFiles) {
    let mut loaded = Vec::new();
    let mut all = ParsedFiles::default();
    let mut folders = HashSet::new();
    for (at, Discovered { source, candidates }) in sources.iter().enumerate() {
        if source.is_withheld() || !folders.insert(&source.path) {
            continue;
        }
        let results = parallel::map(candidates, parallel::MANY_FILES, |candidate| {
            let file = read(workspace, candidate)?;
            let id = parse::id_of(source, &file.path);
            Some((parse::definition(source, &file), id, file))
        });
        for (candidate, result) in results.into_iter().enumerate() {
            let Some((parsed, id, file)) = result else {
                continue;
            };
            if let Ok(definition) = &parsed {
                loaded.push(Loaded {
                    source: at,
                    candidate,
                    path: file.path.clone(),
                    definition: definition.clone(),
                });
            }
            let key = Arc::as_ptr(&file).addr();
            all.0.insert(
                key,
                ParsedFile {
                    _file: file,
                    id,
                    parsed,
                },
            );
        }
    }
    (loaded, all)
}

/// The catalog says why a file that gives nothing here cannot be read.
fn read(workspace: &Workspace, candidate: &Candidate) -> Option<Arc<File>> {
    match candidate {
        Candidate::File(entry, None) if Some(entry.size()) <= AGENT_FILES.max_bytes => {
            workspace.files.read(entry).ok()
        }
        _ => None,
    }
}
