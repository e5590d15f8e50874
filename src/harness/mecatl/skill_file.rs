//! Reads one skill from one folder of skills.

use std::path::Path;

use super::header;
use super::yaml::{is_collection, scalar_text};
use crate::agent::{Body, FaultKind};
use crate::format::Node;
use crate::fs::{Files, Kind, ReadError};

/// The file in a skill's own folder that holds the skill.
pub(super) const FILE_NAME: &str = "SKILL.md";

/// What a folder of skills has under one name.
pub(super) enum SkillFile {
    Absent,
    Valid(Body),
    /// Mecatl skips it, for this reason.
    Skipped(String),
    /// muster cannot tell, for this reason.
    Unexamined(String),
}

/// Reads `folder/name/SKILL.md`.
pub(super) fn load(files: &Files, folder: &Path, name: &str) -> SkillFile {
    // The name comes from a definition, so it is looked up in the listing and never joined to a path.
    let Ok(listing) = files.list(folder) else {
        return SkillFile::Absent;
    };
    let own_folder = match listing.named(name.as_ref()) {
        Some(entry) if entry.kind == Kind::Folder => entry,
        None if listing.left_out > 0 => {
            let cause = "the folder of skills holds more files than muster's limit";
            return SkillFile::Unexamined(cause.to_owned());
        }
        _ => return SkillFile::Absent,
    };
    let Some(entry) = files.find(&own_folder.path.join(FILE_NAME)) else {
        return SkillFile::Absent;
    };
    if own_folder.is_link {
        return SkillFile::Skipped("its folder is a link".to_owned());
    }
    if !is_valid_name(name) {
        let why = "a skill's name must be at most 64 lower-case letters, digits, `-` and `_`, and start with a letter or digit";
        return SkillFile::Skipped(why.to_owned());
    }

    let file = match files.read(&entry) {
        Ok(file) => file,
        Err(ReadError::Dangling | ReadError::Folder) => return SkillFile::Absent,
        Err(cause) => return SkillFile::Unexamined(cause.to_string()),
    };
    match header::split(&file) {
        Ok((fields, body)) => match check_fields(&fields, name) {
            Ok(()) => SkillFile::Valid(Body::of(&file, body)),
            Err(why) => SkillFile::Skipped(why),
        },
        Err(fault) if fault.kind == FaultKind::Unchecked => {
            SkillFile::Unexamined(fault.to_string())
        }
        Err(fault) => SkillFile::Skipped(fault.to_string()),
    }
}

fn is_valid_name(name: &str) -> bool {
    name.len() <= 64
        && !name.starts_with(['-', '_'])
        && name
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

/// Fails with the reason for which Mecatl skips a skill that has this frontmatter.
fn check_fields(fields: &Node, folder_name: &str) -> Result<(), String> {
    for key in ["name", "description", "license", "compatibility"] {
        if is_collection(fields.at(&[key])) {
            return Err(format!("its `{key}` is not text"));
        }
    }
    let metadata = fields.at(&["metadata"]);
    let is_flat_mapping = metadata.is_map() && !metadata.children().any(is_collection);
    if !is_flat_mapping && !metadata.is_null() {
        return Err("its `metadata` is not a mapping of names to text".to_owned());
    }
    let tools = fields.at(&["allowed-tools"]);
    if tools.is_map() || tools.children().any(is_collection) {
        return Err("its `allowed-tools` is neither text nor a list of text".to_owned());
    }
    let name = scalar_text(fields.at(&["name"])).unwrap_or_default();
    if name.trim() != folder_name {
        return Err("its `name` differs from the name of its folder".to_owned());
    }
    let description = scalar_text(fields.at(&["description"])).unwrap_or_default();
    if description.trim().is_empty() {
        return Err("it has no `description`".to_owned());
    }
    Ok(())
}
