//! The anchor: the hash by which Mecatl notices that a trusted workspace has changed.

use std::path::{Path, PathBuf};

use crate::agent::{ConfigEffect, ConfigProblem};
use crate::base::hash::sha256;
use crate::base::parallel;
use crate::fs::{DirEntry, Gap, Kind, Links};
use crate::workspace::Workspace;

const MAX_FILES: usize = 4096;
/// Only this much of each file is hashed.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// This file is part of the anchor even when it is missing.
const SOUL: &str = ".mecatl/soul.md";

/// Every regular file under these folders is part of the anchor.
const FOLDERS: &[&str] = &[
    ".claude/agents",
    ".claude/commands",
    ".claude/skills",
    ".mecatl/agents",
    ".mecatl/commands",
    ".mecatl/skills",
];

/// The workspace's anchor. A folder that muster cannot list in full is added to `problems`.
///
/// It is the SHA-256 of one line for each file, sorted by path. An empty workspace has the single line
/// `.mecatl/soul.md`, NUL, `absent:.mecatl/soul.md`, LF.
pub(super) fn compute(workspace: &Workspace, problems: &mut Vec<ConfigProblem>) -> String {
    let paths = anchored_files(workspace, problems);
    let mut lines = parallel::map(&paths, parallel::MANY_FILES, |path| {
        line_for(workspace, path)
    });
    // NUL sorts before every other byte, so sorting the lines sorts them by path.
    lines.sort();
    sha256(lines.concat())
}

/// Links are no part of the anchor, although Mecatl follows them when it looks for definitions.
fn anchored_files(workspace: &Workspace, problems: &mut Vec<ConfigProblem>) -> Vec<PathBuf> {
    let mut paths = vec![workspace.root.join(SOUL)];
    for name in FOLDERS {
        let Some(folder) = workspace.files.find(&workspace.root.join(name)) else {
            continue;
        };
        if folder.kind != Kind::Folder || folder.is_link {
            continue;
        }
        let Ok(walk) = workspace.files.walk(&folder.path, Links::Stop) else {
            continue;
        };
        problems.extend(walk.gaps.into_iter().map(unknown_files));
        for (entry, _) in walk.found {
            if is_regular_file(&entry) {
                paths.push(entry.path.to_path_buf());
            }
        }
    }
    paths.truncate(MAX_FILES);
    paths
}

fn unknown_files(gap: Gap) -> ConfigProblem {
    ConfigProblem {
        path: gap.path,
        position: None,
        effect: ConfigEffect::Unknown,
        cause: gap.cause.into(),
        consequence: "Mecatl's trust depends on every file here, so muster may be wrong about whether the workspace is trusted".into(),
        fix: "pass --trust trusted or --trust untrusted".into(),
    }
}

fn is_regular_file(entry: &DirEntry) -> bool {
    entry.is_file() && !entry.is_link
}

/// A file's line: its path, NUL, its hash, LF.
fn line_for(workspace: &Workspace, path: &Path) -> Vec<u8> {
    let name = relative_name(workspace, path);
    let mut line = name.clone();
    line.push(0);
    match hash_of(workspace, path) {
        Some(hash) => line.extend(hash.as_bytes()),
        None => {
            line.extend(b"absent:");
            line.extend(name);
        }
    }
    line.push(b'\n');
    line
}

/// The path from the workspace, with `/` on every system. It need not be UTF-8.
fn relative_name(workspace: &Workspace, path: &Path) -> Vec<u8> {
    let relative = path.strip_prefix(&workspace.root).unwrap_or(path);
    let steps: Vec<&[u8]> = relative
        .iter()
        .map(|step| step.as_encoded_bytes())
        .collect();
    steps.join(&b'/')
}

/// `None` for anything but a regular file that can be read.
fn hash_of(workspace: &Workspace, path: &Path) -> Option<String> {
    let entry = workspace.files.find(path)?;
    if !is_regular_file(&entry) {
        return None;
    }
    let bytes = workspace.files.read_start(&entry, MAX_FILE_BYTES).ok()?;
    Some(sha256(bytes))
}
