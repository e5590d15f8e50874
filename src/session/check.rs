//! `check`: which files are judged, in which project and by which harness, and which findings are kept.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Session;
use crate::analysis::{loose, named};
use crate::base::error::{Error, Result};
use crate::catalog::Catalog;
use crate::fs::{DirEntry, Keep, Sides};
use crate::lint::{self, Finding, Severity};
use crate::text::wildcard;
use crate::workspace::Workspace;

/// What to check, and what to leave out.
#[derive(Default)]
pub struct CheckOptions {
    /// Only these files, or those under these folders. With none, all of the user's are checked.
    pub paths: Vec<PathBuf>,
    /// Whether a named file that no harness reads is passed over, instead of being judged as a definition.
    pub only_read: bool,
    /// Findings that this revision has too are left out.
    pub against: Option<String>,
    /// The ids of rules to leave out.
    pub ignored_rules: Vec<String>,
    /// Patterns of paths to leave out.
    pub excluded: Vec<String>,
}

/// The result of `check`.
#[derive(Default)]
pub struct Checked {
    /// Those of the workspace itself come first.
    pub catalogs: Vec<Catalog>,
    pub findings: Vec<Finding>,
    /// The number of definition files that were examined.
    pub files: usize,
    /// The number of findings that the options left out.
    pub left_out: usize,
}

impl Session {
    /// The faults in the user's definitions, and in what they rely on.
    pub fn check(&self, options: &CheckOptions) -> Result<Checked> {
        let mut checked = self.check_in(&self.workspace, options)?;
        let total = checked.findings.len();
        if let Some(range) = &options.against {
            self.drop_known(&mut checked, range, options)?;
        }
        checked
            .findings
            .retain(|finding| !options.ignored_rules.iter().any(|id| id == finding.rule.id));
        for pattern in &options.excluded {
            checked.findings.retain(|finding| {
                let path = finding
                    .path
                    .as_deref()
                    .map(|path| self.workspace.short(path));
                !is_excluded(pattern, &path.unwrap_or_default())
            });
        }
        checked.left_out = total - checked.findings.len();
        Ok(checked)
    }

    fn check_in(&self, workspace: &Workspace, options: &CheckOptions) -> Result<Checked> {
        workspace
            .keeping(Keep::FrontmatterAndScans)
            .repeatably(|workspace| {
                let session = Self {
                    workspace: workspace.clone(),
                    ..self.clone()
                };
                if options.paths.is_empty() {
                    return session.check_all();
                }
                let files = named::files_at(workspace, self.registry, &options.paths)?;
                let mut checked = Checked::default();
                for (root, files) in session.by_project(files) {
                    let project = Self {
                        workspace: workspace.at(&root),
                        ..self.clone()
                    };
                    project.check_files(&files, options, &mut checked)?;
                }
                checked.findings = lint::merge(checked.findings);
                Ok(checked)
            })
    }

    fn check_all(&self) -> Result<Checked> {
        let catalogs = self.load_catalogs(&self.workspace)?;
        Ok(Checked {
            findings: lint::check(&self.workspace, &catalogs, None),
            files: count_editable_files(&catalogs),
            catalogs,
            left_out: 0,
        })
    }

    /// Sorts files by the project that each belongs to. The workspace itself is always there, and first.
    fn by_project(&self, files: Vec<Arc<DirEntry>>) -> Vec<(PathBuf, Vec<Arc<DirEntry>>)> {
        let root = &self.workspace.root;
        let mut others: BTreeMap<PathBuf, Vec<Arc<DirEntry>>> = BTreeMap::new();
        for siblings in files.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
            let project = self.project_of(&siblings[0].path).unwrap_or(root);
            others
                .entry(project.to_owned())
                .or_default()
                .extend_from_slice(siblings);
        }
        let own = others.remove(root).unwrap_or_default();
        std::iter::once((root.clone(), own)).chain(others).collect()
    }

    /// The subfolder whose harness folder holds `file`, or that is a plugin which the workspace does not publish.
    fn project_of<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let root = &self.workspace.root;
        let has_manifest = |folder: &Path| {
            let mut names = self
                .registry
                .iter()
                .flat_map(|harness| (harness.table)().package_folders.iter());
            names.any(|name| self.workspace.files.exists(&folder.join(name)))
        };
        let mut folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(root) && folder != root);
        folders.find(|folder| {
            let mut names = self
                .registry
                .iter()
                .flat_map(|harness| harness.project_names);
            names.any(|name| file.starts_with(folder.join(name)))
                || (has_manifest(folder) && !has_manifest(root))
        })
    }

    fn check_files(
        &self,
        files: &[Arc<DirEntry>],
        options: &CheckOptions,
        checked: &mut Checked,
    ) -> Result<()> {
        let workspace = &self.workspace;
        let mut catalogs = self.load_catalogs(workspace)?;
        if !options.only_read {
            let loose = loose::could_be_agents(workspace, &catalogs, files, &options.paths);
            named::add_to(&mut catalogs, &loose);
        }

        let mut only: HashSet<&OsStr> = files.iter().map(|file| file.path.as_os_str()).collect();
        let mut definitions = HashSet::new();
        for entry in catalogs.iter().flat_map(|catalog| &catalog.entries) {
            let Some(path) = entry.path.as_deref() else {
                continue;
            };
            // A file is also meant when it is named by the path that a link in a source leads to.
            let is_named = only.contains(path.as_os_str())
                || workspace
                    .files
                    .real_path(path)
                    .is_some_and(|real| only.contains(real.as_os_str()));
            if is_named {
                only.insert(path.as_os_str());
                definitions.insert(path.as_os_str());
            }
        }
        checked
            .findings
            .extend(lint::check(workspace, &catalogs, Some(&only)));
        checked.files += definitions.len();
        checked.catalogs.extend(catalogs);
        Ok(())
    }

    /// Leaves only the findings that the earlier side of `range` does not have.
    fn drop_known(&self, checked: &mut Checked, range: &str, options: &CheckOptions) -> Result<()> {
        let workspace = &self.workspace;
        let Some(root) = workspace.repository_root(&workspace.root) else {
            return Err(Error::new("--against needs a git repository"));
        };
        let sides = Sides::open(root, range)?;
        if sides.later.is_some() {
            return Err(Error::new(
                "check compares the working tree, so --against takes one revision",
            ));
        }
        let earlier = workspace.over(sides.earlier.clone());
        let mut paths = options.paths.clone();
        paths.retain(|path| earlier.files.exists(&workspace.locate(path)));
        if paths.is_empty() && !options.paths.is_empty() {
            return Ok(());
        }
        let earlier_options = CheckOptions {
            paths,
            only_read: options.only_read,
            ..CheckOptions::default()
        };
        let known = self.check_in(&earlier, &earlier_options)?.findings;
        if let Some(cause) = sides.earlier.failure() {
            return Err(Error::new(format!("cannot read the revision: {cause}")));
        }

        let mut counts: HashMap<_, usize> = HashMap::new();
        for finding in &known {
            *counts.entry(identity(finding)).or_default() += 1;
        }
        checked
            .findings
            .retain(|finding| match counts.get_mut(&identity(finding)) {
                Some(count) if *count > 0 => {
                    *count -= 1;
                    false
                }
                _ => true,
            });
        Ok(())
    }
}

/// What a finding keeps when other lines of its file change. Both sides are worded by the same release.
fn identity(finding: &Finding) -> (&'static str, Severity, Option<Arc<Path>>, String) {
    let key_path = finding.cause.key_path.as_deref().unwrap_or_default();
    (
        finding.rule.id,
        finding.severity,
        finding.path.clone(),
        format!("{key_path}\n{}", finding.cause.message),
    )
}

/// As in `.gitignore`, a pattern with no slash fits at any depth, and one that fits a folder fits all under it.
fn is_excluded(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let anywhere = if pattern.contains('/') { "" } else { "**/" };
    let path = path.replace('\\', "/");
    ["", "/**"]
        .iter()
        .any(|below| wildcard::matches_path(&format!("{anywhere}{pattern}{below}"), &path))
}

fn count_editable_files(catalogs: &[Catalog]) -> usize {
    let mut files = HashSet::new();
    for catalog in catalogs {
        for entry in catalog
            .entries
            .iter()
            .filter(|entry| catalog.is_editable(entry))
        {
            // A file is read once for all harnesses, so its address stands for it.
            files.extend(entry.file.as_ref().map(Arc::as_ptr));
        }
    }
    files.len()
}
