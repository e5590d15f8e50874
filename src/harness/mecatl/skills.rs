//! Finds the skills that a definition preloads.

use std::path::PathBuf;

use super::setup::Mecatl;
use super::skill_file::{self, SkillFile};
use super::{flags, paths};
use crate::agent::{Outcome, Skill, Unexamined, Verdict};
use crate::text::{joined, nearest};
use crate::workspace::Workspace;

/// A folder that Mecatl is set up to take skills from.
struct SkillFolder {
    path: PathBuf,
    /// Whether Mecatl leaves it unread, because the workspace is not trusted.
    is_withheld: bool,
}

/// The skill `name`, from the first folder in which Mecatl can use it.
pub(super) fn find<'a>(mecatl: &Mecatl, name: &'a str) -> Skill<'a> {
    let workspace = &mecatl.workspace;
    let folders = folders(mecatl);
    // Why a copy that exists is not used. It is reported only if no later folder has a usable one.
    let mut passed_over = None;

    for folder in &folders {
        match skill_file::load(&workspace.files, &folder.path, name) {
            SkillFile::Absent => {}
            SkillFile::Valid(_) | SkillFile::Unexamined(_) if folder.is_withheld => {
                passed_over =
                    Some(Outcome::Untrusted.because("project skills need a trusted workspace"));
            }
            SkillFile::Valid(body) if body.raw().is_empty() => {
                return Skill::new(name, Outcome::Dropped.because("the skill's body is blank"));
            }
            SkillFile::Valid(body) => {
                return Skill {
                    body,
                    ..Skill::new(name, Verdict::APPLIES)
                };
            }
            SkillFile::Unexamined(cause) => {
                let path = workspace.short(&folder.path.join(name));
                let why =
                    format!("Mecatl may preload {path}, and muster could not examine it: {cause}");
                return Skill::new(name, Outcome::Unverified.because(why));
            }
            SkillFile::Skipped(why) if passed_over.is_none() => {
                let path = workspace.short(&folder.path.join(name));
                passed_over = Some(Outcome::Missing.because(format!("Mecatl skips {path}: {why}")));
            }
            SkillFile::Skipped(_) => {}
        }
    }
    let verdict = passed_over.unwrap_or_else(|| not_found(workspace, &folders, name));
    Skill::new(name, verdict)
}

/// The skill's file, if muster could not examine it.
pub(super) fn unexamined(mecatl: &Mecatl, skill: &Skill<'_>) -> Option<Unexamined> {
    if skill.verdict.outcome != Outcome::Unverified {
        return None;
    }
    for folder in folders(mecatl) {
        if folder.is_withheld {
            continue;
        }
        let found = skill_file::load(&mecatl.workspace.files, &folder.path, skill.name);
        if let SkillFile::Unexamined(cause) = found {
            let path = folder.path.join(skill.name).join(skill_file::FILE_NAME);
            return Some(Unexamined::new(&path, cause));
        }
    }
    None
}

/// The folders of skills, strongest first.
fn folders(mecatl: &Mecatl) -> Vec<SkillFolder> {
    let workspace = &mecatl.workspace;
    let mut folders = Vec::new();
    if !flags::NO_SKILLS.is_given(workspace) {
        for path in flags::SKILLS_DIR.paths(workspace) {
            folders.push(SkillFolder {
                path,
                is_withheld: false,
            });
        }
    }
    if mecatl.config.reads_usual_skills {
        for &location in paths::SKILLS {
            if let Some(path) = location.resolve(workspace) {
                let is_withheld = paths::needs_trust(location) && !mecatl.trust.is_trusted();
                folders.push(SkillFolder { path, is_withheld });
            }
        }
    }
    folders
}

fn not_found(workspace: &Workspace, folders: &[SkillFolder], name: &str) -> Verdict {
    if folders.is_empty() {
        return Outcome::Missing.because(
            "no source of skills is switched on; use --skills-dir or --skills-conventional",
        );
    }
    let mut searched = Vec::new();
    let mut entries = Vec::new();
    for folder in folders {
        searched.push(workspace.short(&folder.path));
        entries.extend(workspace.files.entries(&folder.path));
    }
    let known_names = entries.iter().filter_map(|entry| entry.name().to_str());
    Outcome::Missing
        .because(format!("no skill of this name is in {}", joined(searched)))
        .suggesting(nearest(name, known_names).map(str::to_owned))
}
