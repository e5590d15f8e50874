//! The hashes by which a baseline knows a file or a finding again.
//!
//! Approval records hold them, so what goes into one can change only with a new record format.

use std::path::Path;

use crate::base::{hash, limits};
use crate::fs::{DirEntry, Hidden, ReadError, ShowAs};
use crate::lint::{Finding, rules};
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// A file's name in a snapshot: its path from the workspace.
pub(super) fn name_of(workspace: &Workspace, path: &Path) -> String {
    let inside = path.strip_prefix(&workspace.root).unwrap_or(path);
    match inside.to_str() {
        Some(name) => name.to_owned(),
        // A lossy conversion could give two files the same name.
        None => format!("{inside:?}"),
    }
}

/// The hash of a file's content and of where its links lead. `None` if it cannot be read.
pub(super) fn of_file(workspace: &Workspace, dir_entry: &DirEntry) -> Option<String> {
    let content = match workspace.files.read(dir_entry) {
        Ok(file) => file.sha256().to_owned(),
        Err(ReadError::Folder | ReadError::Dangling) => String::new(),
        Err(_) => return None,
    };
    Some(with_link_target(workspace, dir_entry, content))
}

/// The same for a file that is only watched. It is not kept in memory, and so may be much larger.
pub(super) fn of_watched_file(workspace: &Workspace, dir_entry: &DirEntry) -> String {
    let content = match dir_entry.outside {
        // The link's target stands for what is behind it.
        Some(_) => String::new(),
        None => match workspace.files.read_bytes(dir_entry, limits::STORE_BYTES) {
            Ok(bytes) => hash::sha256(bytes),
            Err(ReadError::Folder | ReadError::Dangling) => String::new(),
            Err(_) => format!("unread, {} bytes", dir_entry.size()),
        },
    };
    with_link_target(workspace, dir_entry, content)
}

fn with_link_target(workspace: &Workspace, dir_entry: &DirEntry, content: String) -> String {
    let target = match &dir_entry.outside {
        Some(outside) => Some(outside.clone()),
        None if dir_entry.is_link => workspace.files.real_path(&dir_entry.path),
        None => None,
    };
    match target {
        Some(target) => hash::sha256(format!("{content} {}", name_of(workspace, &target))),
        None => content,
    }
}

/// The hash of a finding's stable key.
///
/// It takes in no message and no line number, so neither a rewording nor an edit elsewhere in the
/// file makes a finding new.
pub(super) fn of_finding(workspace: &Workspace, finding: &Finding) -> String {
    let name = finding.path.as_ref().map(|path| name_of(workspace, path));
    let mut parts = vec![
        finding.rule.id,
        finding.cause.kind,
        name.as_deref().unwrap_or_default(),
        finding.cause.key_path.as_deref().unwrap_or_default(),
        &finding.cause.subject,
    ];
    parts.extend(finding.values().iter().map(Untrusted::raw));
    hash::sha256_of_parts(parts)
}

/// The hash of the content that a finding depends on besides its key, such as a hook's scripts.
///
/// `None` if some of it could not be read. Such a finding cannot be approved.
pub(super) fn rests_on(workspace: &Workspace, finding: &Finding) -> Option<String> {
    // Its key holds git's ids of the content.
    if finding.cause.kind == Finding::ABSENT {
        return Some(String::new());
    }
    let mut parts = Vec::new();
    for script in finding.scripts() {
        // A secrets file is in no revision, so with it every comparison would make the hook new.
        // A change to one is reported for the file itself.
        if !is_secrets_file(workspace, script) {
            parts.push(name_of(workspace, &script.path));
            parts.push(of_file(workspace, script)?);
        }
    }

    let is_unchecked = *finding.rule == rules::unchecked::RULE;
    let own_file = finding
        .path
        .as_ref()
        .and_then(|path| workspace.files.find(path));
    if is_unchecked && !own_file.as_ref().is_some_and(|found| found.is_file()) {
        return None;
    }
    // Where a finding cannot show all that it is about, the whole file stands in.
    if let Some(own_file) = own_file
        && (is_unchecked || finding.file.is_none() || finding.cause.kind == Finding::CODE)
    {
        parts.push(of_file(workspace, &own_file)?);
    }
    Some(hash::sha256_of_parts(parts))
}

/// Whether a file holds only assignments, and so is never shown.
pub(super) fn is_secrets_file(workspace: &Workspace, dir_entry: &DirEntry) -> bool {
    let file = workspace.files.read(dir_entry);
    file.is_ok_and(|file| matches!(file.show(ShowAs::Text), Err(Hidden::Secrets)))
}
