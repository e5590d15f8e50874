//! Finds the skills that a definition preloads.

use std::path::{Path, PathBuf};

use super::yaml::scalar_text;
use super::{Mecatl, config, header};
use crate::agent::{Body, FaultKind, Outcome, Skill, Unexamined};
use crate::format::Node;
use crate::fs::{Kind, ReadError};
use crate::text::{listed, nearest};

/// Each skill folder, strongest first, and whether it needs trust.
fn folders(mecatl: &Mecatl) -> Vec<(PathBuf, bool)> {
    let workspace = &mecatl.workspace;
    let explicit = workspace
        .flag_paths("skills-dir")
        .into_iter()
        .filter(|_| !workspace.flags.has("no-skills"));
    let project =
        [".mecatl/skills", ".claude/skills"].map(|folder| (workspace.root.join(folder), true));
    let user = [
        config::folder(workspace).map(|cfg| cfg.join("skills")),
        workspace.home().map(|home| home.join(".claude/skills")),
    ];
    let conventional = project
        .into_iter()
        .chain(user.into_iter().flatten().map(|folder| (folder, false)));
    explicit
        .map(|folder| (folder, false))
        .chain(conventional.filter(|_| mecatl.config.conventional_skills))
        .collect()
}

pub fn find<'a>(mecatl: &Mecatl, name: &'a str) -> Skill<'a> {
    let (workspace, folders) = (&mecatl.workspace, folders(mecatl));
    let mut miss = None;
    for (folder, needs_trust) in &folders {
        match load(mecatl, folder, name) {
            Loaded::Absent => {}
            Loaded::Valid(_) | Loaded::Unexamined(_)
                if *needs_trust && !mecatl.trust.is_trusted() =>
            {
                miss = Some(Outcome::Untrusted.because("project skills need trust"));
            }
            Loaded::Unexamined(cause) => {
                let path = workspace.short(&folder.join(name));
                let why =
                    format!("muster could not examine {path}, which Mecatl may preload: {cause}");
                return Skill::new(name, Outcome::Unverified.because(why));
            }
            Loaded::Valid(body) if body.raw().is_empty() => {
                return Skill::new(name, Outcome::Dropped.because("its body is blank"));
            }
            Loaded::Valid(body) => {
                return Skill {
                    body,
                    ..Skill::new(name, Outcome::Applies.because(""))
                };
            }
            Loaded::Skipped(why) => {
                miss.get_or_insert(Outcome::Missing.because(format!(
                    "{} is skipped: {why}",
                    workspace.short(&folder.join(name))
                )));
            }
        }
    }
    let verdict = miss.unwrap_or_else(|| {
        if folders.is_empty() {
            return Outcome::Missing.because(
                "no skill source is switched on; use --skills-dir or --skills-conventional",
            );
        }
        let entries: Vec<_> = folders
            .iter()
            .flat_map(|(folder, _)| workspace.files.entries(folder))
            .collect();
        let guess = nearest(
            name,
            entries.iter().filter_map(|found| found.name().to_str()),
        )
        .map(str::to_owned);
        let searched = listed(
            folders.iter().map(|(folder, _)| workspace.short(folder)),
            usize::MAX,
        );
        Outcome::Missing
            .because(format!("not found in {searched}; not preloaded"))
            .suggesting(guess)
    });
    Skill::new(name, verdict)
}

/// The skill's file, if muster could not examine it.
pub fn unexamined(mecatl: &Mecatl, skill: &Skill) -> Option<Unexamined> {
    if skill.verdict.outcome != Outcome::Unverified {
        return None;
    }
    for (folder, needs_trust) in folders(mecatl) {
        if needs_trust && !mecatl.trust.is_trusted() {
            continue;
        }
        if let Loaded::Unexamined(cause) = load(mecatl, &folder, skill.name) {
            return Some(Unexamined::new(
                &folder.join(skill.name).join("SKILL.md"),
                cause,
            ));
        }
    }
    None
}

/// What one folder has under a skill's name.
enum Loaded {
    Absent,
    Valid(Body),
    /// Why Mecatl skips it.
    Skipped(String),
    /// Why muster cannot tell.
    Unexamined(String),
}

fn load(mecatl: &Mecatl, folder: &Path, name: &str) -> Loaded {
    let files = &mecatl.workspace.files;
    let Ok(listing) = files.list(folder) else {
        return Loaded::Absent;
    };
    let home = match listing.named(name.as_ref()) {
        Some(home) if home.kind == Kind::Folder => home,
        None if listing.left_out > 0 => {
            return Loaded::Unexamined(
                "its folder holds more files than muster's limit".to_owned(),
            );
        }
        _ => return Loaded::Absent,
    };
    let Some(entry) = files.find(&home.path.join("SKILL.md")) else {
        return Loaded::Absent;
    };
    if home.is_link {
        return Loaded::Skipped("its folder is a link".to_owned());
    }
    if !is_skill_name(name) {
        return Loaded::Skipped("a skill's name is lower-case letters, digits, - and _".to_owned());
    }
    let file = match files.read(&entry) {
        Ok(file) => file,
        Err(ReadError::Dangling | ReadError::Folder) => return Loaded::Absent,
        Err(cause) => return Loaded::Unexamined(cause.to_string()),
    };
    match header::split(&file) {
        Ok((root, body)) => match check_header(&root, name) {
            Ok(()) => Loaded::Valid(Body::of(&file, body)),
            Err(why) => Loaded::Skipped(why),
        },
        Err(fault) if fault.kind == FaultKind::Unchecked => Loaded::Unexamined(fault.to_string()),
        Err(fault) => Loaded::Skipped(fault.to_string()),
    }
}

fn is_skill_name(name: &str) -> bool {
    name.len() <= 64
        && !name.starts_with(['-', '_'])
        && name
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

fn check_header(root: &Node, name: &str) -> Result<(), String> {
    for key in ["name", "description", "license", "compatibility"] {
        if is_collection(root.at(&[key])) {
            return Err(format!("its `{key}` is not text"));
        }
    }
    let metadata = root.at(&["metadata"]);
    if !(metadata.is_null() || metadata.is_map()) || metadata.children().any(is_collection) {
        return Err("its `metadata` is not a mapping of names to text".to_owned());
    }
    let tools = root.at(&["allowed-tools"]);
    if tools.is_map() || tools.children().any(is_collection) {
        return Err("its `allowed-tools` is neither text nor a list of text".to_owned());
    }
    if scalar_text(root.at(&["name"])).unwrap_or_default().trim() != name {
        return Err("its `name` is not the folder's".to_owned());
    }
    if scalar_text(root.at(&["description"]))
        .unwrap_or_default()
        .trim()
        .is_empty()
    {
        return Err("it has no `description`".to_owned());
    }
    Ok(())
}

fn is_collection(node: &Node) -> bool {
    node.is_list() || node.is_map()
}
