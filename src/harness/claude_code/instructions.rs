//! The instruction files that a child is given: CLAUDE.md, its imports and rules.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::skills::front_and_text;
use super::{ClaudeCode, prompt};
use crate::agent::{Body, Passage, Unexamined};
use crate::format::ParseError;
use crate::fs::Links;

const IMPORT_DEPTH: usize = 5;
const MAX_FILES: usize = 500;

/// The instruction files of one workspace.
#[derive(Default)]
pub struct Instructions {
    /// Each file in the order given, weakest first.
    pub bodies: Vec<Body>,
    /// What is past one of muster's limits, or cannot be read.
    pub gaps: Vec<Unexamined>,
    /// Imports that muster leaves closed, because they could name any private file.
    pub closed_imports: Vec<Unexamined>,
    seen: HashSet<PathBuf>,
    /// The last file for which there was no room. The workspace's files come last.
    left_out: Option<PathBuf>,
}

/// Reads the instruction files, and follows their imports.
pub fn files(claude: &ClaudeCode, managed_only: bool) -> Instructions {
    let (workspace, config) = (&claude.workspace, &claude.config);
    let mut found = Instructions::default();
    let mut paths = vec![config.managed.join("CLAUDE.md")];
    if !managed_only {
        if let Some(user) = &config.user {
            paths.push(user.join("CLAUDE.md"));
            paths.extend(found.rules(claude, &user.join("rules")));
        }
        let folders: Vec<&Path> = workspace.root.ancestors().collect();
        let has_own = folders
            .iter()
            .flat_map(|folder| own_files(folder))
            .any(|path| !paths.contains(&path) && workspace.files.exists(&path));
        for folder in folders.into_iter().rev() {
            paths.extend(own_files(folder));
            if !has_own {
                paths.push(folder.join("AGENTS.md"));
            }
            paths.extend(found.rules(claude, &folder.join(".claude/rules")));
            paths.push(folder.join("CLAUDE.local.md"));
        }
    }
    for path in &paths {
        found.add(claude, path, 0);
    }
    if let Some(path) = &found.left_out {
        let cause = format!(
            "this file, and perhaps others, are past muster's limit of {MAX_FILES} instruction files"
        );
        found.gaps.push(Unexamined::new(path, cause));
    }
    found
}

fn own_files(folder: &Path) -> [PathBuf; 2] {
    ["CLAUDE.md", ".claude/CLAUDE.md"].map(|name| folder.join(name))
}

impl Instructions {
    fn rules(&mut self, claude: &ClaudeCode, folder: &Path) -> Vec<PathBuf> {
        let walk = match claude.workspace.files.walk(folder, Links::Follow) {
            Ok(walk) => walk,
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => return Vec::new(),
            Err(cause) => {
                let cause = format!("the folder cannot be listed: {cause}");
                self.gaps.push(Unexamined::new(folder, cause));
                return Vec::new();
            }
        };
        for (path, cause, _) in walk.gaps {
            self.gaps.push(Unexamined { path, cause });
        }
        walk.found
            .iter()
            .map(|(found, _)| found.path.to_path_buf())
            .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
            .collect()
    }

    fn add(&mut self, claude: &ClaudeCode, path: &Path, depth: usize) {
        let files = &claude.workspace.files;
        let Some(file) = files.text(path) else {
            self.gaps
                .extend(prompt::unreadable(&claude.workspace, path));
            return;
        };
        let real = files.real_path(path).unwrap_or_else(|| path.to_owned());
        if self.seen.contains(&real) {
            return;
        }
        if self.seen.len() == MAX_FILES {
            self.left_out = Some(path.to_owned());
            return;
        }
        self.seen.insert(real);
        let (front, text) = front_and_text(&file);
        match front {
            // A rule with `paths` loads later, when a matching file is read.
            Ok(front) if front.get("paths").is_some() => return,
            Err(ParseError::Undecided(cause)) => self.gaps.push(Unexamined::new(path, cause)),
            _ => {}
        }
        if text.trim().is_empty() {
            return;
        }
        self.bodies.push(Body::of(&file, text.trim()));
        if depth == IMPORT_DEPTH {
            return;
        }
        let prose = text.split("```").step_by(2);
        let mut imports = prose
            .flat_map(str::split_whitespace)
            .filter_map(|word| word.strip_prefix('@'));
        for import in imports.by_ref().take(MAX_FILES) {
            self.import(claude, path, import, depth);
        }
        if imports.next().is_some() {
            let cause = format!("the file has more imports than muster's limit of {MAX_FILES}");
            self.gaps.push(Unexamined::new(path, cause));
        }
    }

    fn import(&mut self, claude: &ClaudeCode, from: &Path, import: &str, depth: usize) {
        let workspace = &claude.workspace;
        let written = match (import.strip_prefix("~/"), workspace.home()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => from.with_file_name(import),
        };
        let Some(target) = workspace.files.real_path(&written) else {
            return;
        };
        // A project's import from outside needs the user's approval, and could name any private file.
        let boundary = if from.starts_with(&workspace.root) {
            &workspace.root
        } else {
            from.parent().unwrap_or(from)
        };
        let is_text = target
            .extension()
            .is_some_and(|extension| extension == "md" || extension == "txt");
        if target.starts_with(boundary) && is_text {
            self.add(claude, &target, depth + 1);
        } else if workspace
            .files
            .find(&target)
            .is_some_and(|found| found.is_file())
        {
            let cause = "an instruction file imports it, but muster opens only .md and .txt imports that stay in the workspace or the importing file's folder";
            self.closed_imports.push(Unexamined::new(&target, cause));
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
