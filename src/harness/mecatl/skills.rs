//! Finds the skills that a definition preloads.

use std::path::{Path, PathBuf};

use super::{Mecatl, config, header};
use crate::agent::{Body, Outcome, Skill};
use crate::fs::Kind;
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
            None => {}
            Some(Ok(_)) if *needs_trust && !mecatl.trust.is_trusted() => {
                miss = Some(Outcome::Untrusted.because("project skills need trust"));
            }
            Some(Ok(body)) if body.raw().is_empty() => {
                return Skill::new(name, Outcome::Dropped.because("its body is blank"));
            }
            Some(Ok(body)) => {
                return Skill {
                    body,
                    ..Skill::new(name, Outcome::Applies.because(""))
                };
            }
            Some(Err(why)) => {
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

fn load(mecatl: &Mecatl, folder: &Path, name: &str) -> Option<Result<Body, String>> {
    let files = &mecatl.workspace.files;
    let listing = files.list(folder).ok()?;
    let home = listing
        .named(name.as_ref())
        .filter(|found| found.kind == Kind::Folder)?;
    let file = files.text(&home.path.join("SKILL.md"))?;
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_');
    Some(
        header::split(&file)
            .map_err(|fault| fault.to_string())
            .and_then(|(root, body)| {
                let field = |key| {
                    header::scalar_text(root.at(&[key]))
                        .map(|text| text.trim().to_owned())
                        .unwrap_or_default()
                };
                let faults = [
                    (home.is_link, "its folder is a link"),
                    (
                        name.len() > 64
                            || !name.chars().all(allowed)
                            || name.starts_with(['-', '_']),
                        "a skill's name is lower-case letters, digits, - and _",
                    ),
                    (field("name") != name, "its `name` is not the folder's"),
                    (field("description").is_empty(), "it has no `description`"),
                ];
                faults
                    .into_iter()
                    .find(|(holds, _)| *holds)
                    .map_or_else(|| Ok(Body::of(&file, body)), |(_, why)| Err(why.to_owned()))
            }),
    )
}
