//! The instruction files that a child is given: CLAUDE.md, its imports and rules.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::folders;
use super::header::Document;
use super::options::ProjectContext;
use super::session::ClaudeCode;
use super::unreadable::unreadable;
use crate::agent::{Body, Passage, Unexamined};
use crate::format::ParseError;
use crate::fs::Links;
use crate::workspace::Workspace;

/// How many imports deep Claude Code goes.
pub(super) const MAX_IMPORT_DEPTH: usize = 5;

/// muster's own limit on instruction files, and on the imports in one of them.
const MAX_FILES: usize = 500;

const FENCE: &str = "```";

/// The instruction files of one workspace.
#[derive(Default)]
pub(super) struct Instructions {
    /// Each file in the order given, weakest first.
    pub bodies: Vec<Body>,
    /// What is past one of muster's limits, or cannot be read.
    pub gaps: Vec<Unexamined>,
    /// Imports that muster leaves closed, because they could name any private file.
    pub closed_imports: Vec<Unexamined>,
}

/// Reads the instruction files that `context` asks for, and follows their imports.
pub(super) fn read(claude: &ClaudeCode, context: ProjectContext) -> Instructions {
    let mut reader = Reader {
        workspace: &claude.workspace,
        found: Instructions::default(),
        seen: HashSet::new(),
        left_out: None,
    };
    let mut paths = Vec::new();
    if context != ProjectContext::Nothing {
        paths.push(claude.config.managed.join("CLAUDE.md"));
    }
    if context == ProjectContext::Everything {
        if let Some(user) = &claude.config.user {
            paths.push(user.join("CLAUDE.md"));
            paths.extend(reader.rule_files(&user.join("rules")));
        }
        let project_paths = reader.project_files(&paths);
        paths.extend(project_paths);
    }
    for path in &paths {
        reader.add(path, 0);
    }
    reader.finish()
}

struct Reader<'a> {
    workspace: &'a Workspace,
    found: Instructions,
    /// The real paths of the files so far, since each is given once.
    seen: HashSet<PathBuf>,
    /// The last file for which there was no room. The workspace's files come last.
    left_out: Option<PathBuf>,
}

impl Reader<'_> {
    /// The files that may be in the workspace or above it, farthest first.
    ///
    /// AGENTS.md counts only if there is no CLAUDE.md, other than those that are `not_the_projects`.
    fn project_files(&mut self, not_the_projects: &[PathBuf]) -> Vec<PathBuf> {
        let workspace = self.workspace;
        let folders: Vec<&Path> = workspace.root.ancestors().collect();
        let has_claude_md = folders
            .iter()
            .flat_map(|folder| claude_md_paths(folder))
            .any(|path| !not_the_projects.contains(&path) && workspace.files.exists(&path));
        let mut paths = Vec::new();
        for folder in folders.into_iter().rev() {
            paths.extend(claude_md_paths(folder));
            if !has_claude_md {
                paths.push(folder.join("AGENTS.md"));
            }
            paths.extend(self.rule_files(&folder.join(".claude/rules")));
            paths.push(folder.join("CLAUDE.local.md"));
        }
        paths
    }

    fn rule_files(&mut self, folder: &Path) -> Vec<PathBuf> {
        let walk = match self.workspace.files.walk(folder, Links::Follow) {
            Ok(walk) => walk,
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => return Vec::new(),
            Err(cause) => {
                self.add_gap(folder, format!("the folder cannot be listed: {cause}"));
                return Vec::new();
            }
        };
        for gap in walk.gaps {
            self.add_gap(&gap.path, gap.cause);
        }
        walk.found
            .iter()
            .map(|(entry, _)| entry.path.to_path_buf())
            .filter(|path| folders::has_extension(path, "md"))
            .collect()
    }

    /// Adds the file at `path`, which is `depth` imports deep, and then the files that it imports.
    fn add(&mut self, path: &Path, depth: usize) {
        let Some(file) = self.workspace.files.text(path) else {
            self.found.gaps.extend(unreadable(self.workspace, path));
            return;
        };
        if !self.admit(path) {
            return;
        }
        let document = Document::read(&file);
        match document.frontmatter {
            // A rule with `paths` loads later, when a matching file is read.
            Ok(frontmatter) if frontmatter.get("paths").is_some() => return,
            Err(ParseError::Undecided(cause)) => self.add_gap(path, cause),
            _ => {}
        }
        let text = document.text.trim();
        if text.is_empty() {
            return;
        }
        self.found.bodies.push(Body::of(&file, text));
        if depth < MAX_IMPORT_DEPTH {
            self.add_imports(path, text, depth + 1);
        }
    }

    /// Counts a file in. It is false for one that was seen before, or for which there is no room.
    fn admit(&mut self, path: &Path) -> bool {
        let real = self.workspace.files.real_path(path);
        let real = real.unwrap_or_else(|| path.to_owned());
        if self.seen.len() == MAX_FILES && !self.seen.contains(&real) {
            self.left_out = Some(path.to_owned());
            return false;
        }
        self.seen.insert(real)
    }

    fn add_imports(&mut self, importer: &Path, text: &str, depth: usize) {
        for (count, written) in imports(text).enumerate() {
            if count == MAX_FILES {
                let cause = format!("the file has more imports than muster's limit of {MAX_FILES}");
                self.add_gap(importer, cause);
                return;
            }
            self.add_import(importer, written, depth);
        }
    }

    fn add_import(&mut self, importer: &Path, written: &str, depth: usize) {
        let workspace = self.workspace;
        let path = match (written.strip_prefix("~/"), workspace.home()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => importer.with_file_name(written),
        };
        let Some(target) = workspace.files.real_path(&path) else {
            return;
        };
        // A project's import from outside needs the user's approval, and could name any private file.
        let boundary = if importer.starts_with(&workspace.root) {
            &workspace.root
        } else {
            importer.parent().unwrap_or(importer)
        };
        let is_text =
            folders::has_extension(&target, "md") || folders::has_extension(&target, "txt");
        if is_text && target.starts_with(boundary) {
            self.add(&target, depth);
        } else if let Some(entry) = workspace.files.find(&target)
            && entry.is_file()
        {
            let cause = "an instruction file imports it, but muster opens only .md and .txt imports that stay in the workspace or the importing file's folder";
            self.found
                .closed_imports
                .push(Unexamined::new(&target, cause));
        }
    }

    fn add_gap(&mut self, path: &Path, cause: String) {
        self.found.gaps.push(Unexamined::new(path, cause));
    }

    fn finish(mut self) -> Instructions {
        if let Some(path) = self.left_out.take() {
            let cause = format!(
                "this file, and perhaps others, are past muster's limit of {MAX_FILES} instruction files"
            );
            self.add_gap(&path, cause);
        }
        self.found
    }
}

fn claude_md_paths(folder: &Path) -> [PathBuf; 2] {
    [folder.join("CLAUDE.md"), folder.join(".claude/CLAUDE.md")]
}

/// The paths that `text` imports: `docs/a.md` for `see @docs/a.md`, unless that is in a fenced block.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let outside_fences = text.split(FENCE).step_by(2);
    outside_fences
        .flat_map(str::split_whitespace)
        .filter_map(|word| word.strip_prefix('@'))
}

/// An instruction file's text as the child receives it.
pub(super) fn passage(body: &Body) -> Passage {
    let mut passage = Passage::whole(without_comments(body.masked()).trim());
    if passage.text.len() < body.masked().len() {
        passage.cut = Some("HTML comments removed".to_owned());
    }
    passage
}

/// Removes the HTML comments that stand on lines of their own, outside fenced blocks.
fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut in_comment = false;
    let mut in_fence = false;
    for line in text.split_inclusive('\n') {
        let closes_comment = line.contains("-->");
        if in_comment {
            in_comment = !closes_comment;
            continue;
        }
        if line.trim_start().starts_with(FENCE) {
            in_fence = !in_fence;
        }
        let has_text_after_comment = closes_comment && !line.trim_end().ends_with("-->");
        if !in_fence && line.starts_with("<!--") && !has_text_after_comment {
            in_comment = !closes_comment;
            continue;
        }
        kept.push_str(line);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_on_their_own_lines_are_removed() {
        for (text, kept) in [
            ("a\n<!-- b -->\nc\n", "a\nc\n"),
            ("a\n<!-- b\n```\n-->\nc\n", "a\nc\n"),
            ("<!-- a --> b\n", "<!-- a --> b\n"),
            ("a <!-- b -->\n", "a <!-- b -->\n"),
            ("```\n<!-- a -->\n```\n", "```\n<!-- a -->\n```\n"),
        ] {
            assert_eq!(without_comments(text), kept);
        }
    }
}
