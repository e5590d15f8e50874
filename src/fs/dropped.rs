//! The body of a definition file that has been let go of, and that is read again if it is wanted after all.
//!
//! Bodies are nine tenths of such files, and `list` and `check` have no use for them once they are parsed.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::{FileSystem, Kind};

/// What is kept of a definition's file once it has been parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Everything,
    Frontmatter,
    /// The frontmatter, and what the scans for secrets and hidden text find in the whole.
    FrontmatterAndScans,
}

/// Where dropped bodies are read from again.
pub(super) struct Rereader {
    system: Arc<dyn FileSystem>,
    has_met_a_change: AtomicBool,
}

impl Rereader {
    pub(super) fn new(system: Arc<dyn FileSystem>) -> Self {
        Self {
            system,
            has_met_a_change: AtomicBool::new(false),
        }
    }

    /// Whether some file was no longer the same when it was read again.
    pub(super) fn has_met_a_change(&self) -> bool {
        self.has_met_a_change.load(Ordering::Relaxed)
    }

    fn read_if_unchanged(&self, path: &Path, kind: Kind) -> Option<String> {
        let bytes = self.system.read(path, kind.size(), kind.size()).ok()?;
        let is_unchanged =
            bytes.len() as u64 == kind.size() && self.system.kind(path).ok() == Some(kind);
        String::from_utf8(bytes).ok().filter(|_| is_unchanged)
    }
}

/// What it takes to get one file's whole text back.
pub(super) struct DroppedBody {
    rereader: Arc<Rereader>,
    /// The file's size and time when it was first read. The size is that of its text.
    kind: Kind,

    whole: OnceLock<Box<str>>,
}

impl DroppedBody {
    pub(super) fn new(rereader: Arc<Rereader>, kind: Kind) -> Self {
        Self {
            rereader,
            kind,
            whole: OnceLock::new(),
        }
    }

    /// The whole text of the file at `path`, which starts with `kept`.
    ///
    /// If the file has changed, spaces stand in for its body, so that every offset still holds. The
    /// rereader notes that, and `Workspace::repeatably` then does the work again with whole files.
    pub(super) fn whole(&self, path: &Path, kept: &str) -> &str {
        self.whole
            .get_or_init(|| match self.rereader.read_if_unchanged(path, self.kind) {
                Some(text) if text.starts_with(kept) => text.into(),
                _ => {
                    self.rereader
                        .has_met_a_change
                        .store(true, Ordering::Relaxed);
                    (kept.to_owned() + &" ".repeat(self.kind.size() as usize - kept.len())).into()
                }
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::environment::Environment;
    use crate::base::platform::Os;
    use crate::fs::{Disk, File};
    use crate::workspace::Workspace;

    const TEXT: &str = "---\nname: a\n---\nRun it with --password=Zq7Lm2Vx9Rt4 \u{202E}.\n";

    fn workspace_with_a_file(folder: &Path, keep: Keep) -> Workspace {
        std::fs::write(folder.join("a.md"), TEXT).unwrap();
        let environment = Environment::new(Os::HOST, folder.into(), []);
        Workspace::new(environment, Arc::new(Disk), folder)
            .unwrap()
            .keeping(keep)
    }

    fn parse(workspace: &Workspace) -> Arc<File> {
        let entry = workspace.files.find(&workspace.root.join("a.md")).unwrap();
        workspace.files.read_to_parse(&entry, |_| ()).unwrap().0
    }

    #[test]
    fn a_dropped_body_comes_back_when_it_is_wanted() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = workspace_with_a_file(folder.path(), Keep::Frontmatter);
        let file = parse(&workspace);
        assert_eq!(file.held_bytes(), "---\nname: a\n".len() as u64);
        assert_eq!(
            file.masked_from(4),
            "Run it with --password=************ \u{202E}.\n"
        );
        assert_eq!(file.raw(), TEXT);
        assert!(!workspace.files.has_lost_a_body());
    }

    #[test]
    fn the_scans_and_the_frontmatter_need_no_second_reading() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = workspace_with_a_file(folder.path(), Keep::FrontmatterAndScans);
        let file = parse(&workspace);
        std::fs::remove_file(&file.path).unwrap();
        assert!(file.has_hidden_text());
        assert_eq!(file.secrets().len(), 1);
        assert_eq!(file.masked_from(2), "name: a\n");
        assert_eq!(file.locate(2, "a").column, 7);
        assert!(!workspace.files.has_lost_a_body());
    }

    #[test]
    fn work_that_meets_a_changed_file_is_done_again() {
        const EDITED: &str = "---\nname: a\n---\nEdited.\n";
        let folder = tempfile::tempdir().unwrap();
        let text =
            workspace_with_a_file(folder.path(), Keep::Frontmatter).repeatably(|workspace| {
                let file = parse(workspace);
                std::fs::write(&file.path, EDITED).unwrap();
                file.raw().to_owned()
            });
        assert_eq!(text, EDITED);
    }
}
