//! The instruction files that a child is given: CLAUDE.md, its imports and rules.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::ClaudeCode;
use super::skills::front_and_text;
use crate::agent::{Body, Passage};
use crate::fs::Links;

const IMPORT_DEPTH: usize = 5;
const MAX_FILES: usize = 500;

/// Each file in the order given, weakest first.
pub fn files(claude: &ClaudeCode, managed_only: bool) -> Vec<Body> {
    let (workspace, config) = (&claude.workspace, &claude.config);
    let rules = |folder: PathBuf| {
        let found = workspace
            .files
            .walk(&folder, Links::Follow)
            .unwrap_or_default()
            .found
            .into_iter();
        found
            .map(|(found, _)| found.path.to_path_buf())
            .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
    };
    let mut paths = vec![config.managed.join("CLAUDE.md")];
    if !managed_only {
        paths.extend(config.user.iter().flat_map(|user| {
            std::iter::once(user.join("CLAUDE.md")).chain(rules(user.join("rules")))
        }));
        let folders: Vec<&Path> = workspace.root.ancestors().collect();
        let own = |folder: &Path| ["CLAUDE.md", ".claude/CLAUDE.md"].map(|name| folder.join(name));
        let has_own = folders
            .iter()
            .flat_map(|folder| own(folder))
            .any(|path| !paths.contains(&path) && workspace.files.exists(&path));
        for folder in folders.into_iter().rev() {
            paths.extend(
                own(folder)
                    .into_iter()
                    .chain((!has_own).then(|| folder.join("AGENTS.md"))),
            );
            paths.extend(
                rules(folder.join(".claude/rules")).chain([folder.join("CLAUDE.local.md")]),
            );
        }
    }
    let (mut bodies, mut seen) = (Vec::new(), HashSet::new());
    paths
        .iter()
        .for_each(|path| add(claude, path, 0, &mut seen, &mut bodies));
    bodies
}

fn add(
    claude: &ClaudeCode,
    path: &Path,
    depth: usize,
    seen: &mut HashSet<PathBuf>,
    bodies: &mut Vec<Body>,
) {
    let files = &claude.workspace.files;
    let Some(file) = files.text(path).filter(|_| {
        seen.len() < MAX_FILES && files.real_path(path).is_some_and(|real| seen.insert(real))
    }) else {
        return;
    };
    let (front, text) = front_and_text(&file);
    // A rule with `paths` loads later, when a matching file is read.
    if front.get("paths").is_some() || text.trim().is_empty() {
        return;
    }
    bodies.push(Body::of(&file, text.trim()));
    let prose = text.split("```").step_by(2);
    let imports = prose
        .flat_map(str::split_whitespace)
        .filter_map(|word| word.strip_prefix('@'))
        .filter(|_| depth < IMPORT_DEPTH);
    for import in imports.take(MAX_FILES) {
        // A project's import from outside needs the user's approval, and could name any private file.
        let boundary = if path.starts_with(&claude.workspace.root) {
            &claude.workspace.root
        } else {
            path.parent().unwrap_or(path)
        };
        let is_text = |target: &PathBuf| {
            target
                .extension()
                .is_some_and(|extension| extension == "md" || extension == "txt")
        };
        if let Some(target) = files
            .real_path(&path.with_file_name(import))
            .filter(|target| target.starts_with(boundary) && is_text(target))
        {
            add(claude, &target, depth + 1, seen, bodies);
        }
    }
}

/// The text without comments that stand on lines of their own.
pub fn passage(body: &Body) -> Passage {
    let (mut in_comment, mut in_fence) = (false, false);
    let kept = body.masked().split_inclusive('\n').filter(|line| {
        in_fence ^= !in_comment && line.trim_start().starts_with("```");
        let is_comment = in_comment
            || (!in_fence
                && line.starts_with("<!--")
                && (!line.contains("-->") || line.trim_end().ends_with("-->")));
        in_comment = is_comment && !line.contains("-->");
        !is_comment
    });
    let text = kept.collect::<String>().trim().to_owned();
    Passage {
        cut: (text.len() < body.masked().len()).then(|| "HTML comments removed".to_owned()),
        text,
    }
}
