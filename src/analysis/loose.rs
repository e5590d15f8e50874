//! Files that are in no source, and that may be definitions all the same.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::{Role, Scope, Source, Tier};
use crate::analysis::named;
use crate::base::error::Result;
use crate::catalog::Catalog;
use crate::format::Format;
use crate::fs::{DirEntry, File};
use crate::harness::Harness;
use crate::workspace::Workspace;

/// Folders whose Markdown has frontmatter too, and is never an agent.
const NOT_FOR_AGENTS: [&str; 6] = [
    "commands",
    "output-styles",
    "prompts",
    "rules",
    "skills",
    "agent-memory",
];

/// Those of `files` that are worth judging as definitions. `typed` are the paths that the user gave.
pub(crate) fn could_be_agents(
    workspace: &Workspace,
    catalogs: &[Catalog],
    files: &[Arc<DirEntry>],
    typed: &[PathBuf],
) -> Vec<Arc<DirEntry>> {
    let typed: HashSet<PathBuf> = typed.iter().map(|path| workspace.locate(path)).collect();
    let mut kept = files.to_vec();
    kept.retain(|file| {
        let is_in_their_format = catalogs
            .iter()
            .any(|catalog| catalog.harness.files.is_of_format(&file.path));
        // A file that was typed is judged even in another format, unless it holds settings.
        let is_asked_for =
            typed.contains(&*file.path) && Format::of_path(&file.path) != Format::Json;
        (is_in_their_format || is_asked_for) && !is_skill_or_command(workspace, &file.path)
    });
    kept
}

/// The nearest telling folder decides, so that `skills/x/agents/a.md` is an agent.
fn is_skill_or_command(workspace: &Workspace, path: &Path) -> bool {
    let inside = path
        .strip_prefix(&workspace.root)
        .or_else(|_| path.strip_prefix(workspace.home().unwrap_or(path)));
    let mut folders = inside
        .unwrap_or(path)
        .iter()
        .rev()
        .skip(1)
        .filter_map(OsStr::to_str);
    let telling = folders.find(|name| *name == "agents" || NOT_FOR_AGENTS.contains(name));
    path.ends_with("SKILL.md") || telling.is_some_and(|name| name != "agents")
}

/// A harness's catalog, with the definitions in the workspace's own folder.
pub(crate) fn load_catalog(workspace: &Workspace, harness: &'static Harness) -> Result<Catalog> {
    let mut catalog = Catalog::load(workspace, harness, None)?;
    add_from_own_folder(&mut catalog);
    Ok(catalog)
}

/// Adds the definitions that lie in the workspace's own folder, as a collection of agents keeps them.
pub(crate) fn add_from_own_folder(catalog: &mut Catalog) {
    let workspace = catalog.workspace.clone();
    if NOT_FOR_AGENTS
        .iter()
        .any(|name| workspace.root.ends_with(name))
    {
        return;
    }
    let rule = &catalog.harness.files;
    let mut files = workspace.files.entries(&workspace.root);
    files.retain(|file| {
        file.is_file() && rule.accepts(&file.path) && !file.path.ends_with("SKILL.md")
    });
    let mut files = named::in_no_source(std::slice::from_ref(catalog), &files);

    // A README is left out, and a broken definition beside a sound one is not.
    files.retain(|file| {
        workspace
            .files
            .read(file)
            .is_ok_and(|file| names_itself(catalog, &file))
    });
    let source = Source::new("", Tier::Named, Scope::Explicit);
    let has_sound_one = files
        .iter()
        .filter_map(|file| workspace.files.read(file).ok())
        .any(|file| {
            let mut definitions = catalog.parse(&source, &file).into_iter().flatten();
            definitions.any(|definition| definition.key(Role::Description).is_some())
        });
    if has_sound_one {
        catalog.add_loose(&files);
    }
}

/// Whether a file has a line that starts with the harness's key for a name.
fn names_itself(catalog: &Catalog, file: &File) -> bool {
    let key = catalog.harness.table().key_of(Role::Name).unwrap_or("name");
    file.fields_text().lines().any(|line| {
        line.strip_prefix(key)
            .is_some_and(|rest| rest.trim_start().starts_with([':', '=']))
    })
}
