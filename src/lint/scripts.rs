//! The workspace scripts that a command names, and those that they name in turn.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::base::limits;
use crate::fs::{DirEntry, File, Kind, ShowAs, without_dots};
use crate::text::range_in;
use crate::workspace::Workspace;

const EXTENSIONS: &str = "sh bash zsh fish ps1 bat cmd py js mjs cjs jsx ts mts cts tsx rb pl php lua go rs java kts swift \
    exs dart awk sed jq tcl mk jar exe so";
/// Words after which any file is a script, whatever its name.
const LAUNCHERS: &str =
    "sh bash zsh dash source . exec env python python3 node ruby perl deno bun tsx";
/// Programs that run what a file of the workspace tells them to.
const TASK_RUNNERS: &[(&str, &str)] = &[
    ("npm pnpm yarn bun", "package.json"),
    ("make", "GNUmakefile makefile Makefile"),
    ("just", "justfile Justfile"),
];
const MAX_BASES: usize = 8;

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

pub(super) fn is_compiled(file: &File) -> bool {
    [
        &b"\x7fELF"[..],
        b"MZ\x90",
        b"\xcf\xfa\xed\xfe",
        b"PK\x03\x04",
    ]
    .iter()
    .any(|magic| file.bytes().starts_with(magic))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'()=<>,;|&`".contains(c))
        .filter(|word| !word.is_empty())
}

pub(super) fn is_too_long(file: &File) -> bool {
    !is_compiled(file) && words(file.raw()).nth(limits::SCRIPT_WORDS).is_some()
}

/// Remembers what each script names, since many commands may run the same one.
pub(super) struct Scripts<'a> {
    workspace: &'a Workspace,
    named_by: Mutex<HashMap<Arc<Path>, Vec<Arc<DirEntry>>>>,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            named_by: Mutex::default(),
        }
    }

    pub(super) fn named(&self, command: &str, base: Option<&Path>) -> Vec<Arc<DirEntry>> {
        let mut scripts = collect(self.workspace, command, base);
        let mut next = 0;
        while let Some(script) = scripts.get(next).cloned() {
            self.named_by(&script)
                .into_iter()
                .for_each(|further| add(&mut scripts, further));
            next += 1;
        }
        scripts
    }

    fn named_by(&self, script: &DirEntry) -> Vec<Arc<DirEntry>> {
        let read = || {
            let file = self
                .workspace
                .files
                .read(script)
                .ok()
                .filter(|file| !is_compiled(file) && file.show(ShowAs::Text).is_ok());
            file.map(|file| collect(self.workspace, file.raw(), script.path.parent()))
                .unwrap_or_default()
        };
        self.named_by
            .lock()
            .map(|mut known| {
                known
                    .entry(script.path.clone())
                    .or_insert_with(read)
                    .clone()
            })
            .unwrap_or_default()
    }
}

fn add(scripts: &mut Vec<Arc<DirEntry>>, script: Arc<DirEntry>) {
    if scripts.len() < limits::SCRIPTS_PER_COMMAND
        && !scripts.iter().any(|known| known.path == script.path)
    {
        scripts.push(script);
    }
}

/// The files that a word stands for, when that is not just the word itself.
fn implied(previous: &str, word: &str) -> Vec<String> {
    let run_by = TASK_RUNNERS
        .iter()
        .filter(|(programs, _)| is_among(programs, word))
        .flat_map(|(_, files)| files.split(' '));
    let endings: &[&str] = match previous {
        "node" | "bun" | "tsx" => &[".js", ".ts", "/index.js"],
        "python" | "python3" => &[".py", "/__main__.py"],
        _ => &[],
    };
    let stem = if previous.starts_with("python") {
        word.replace('.', "/")
    } else {
        word.to_owned()
    };
    run_by
        .map(str::to_owned)
        .chain(endings.iter().map(|ending| format!("{stem}{ending}")))
        .collect()
}

fn collect(workspace: &Workspace, text: &str, base: Option<&Path>) -> Vec<Arc<DirEntry>> {
    let bases = [
        base,
        Some(&workspace.root),
        workspace.repository_root(&workspace.root),
    ];
    let mut bases: Vec<PathBuf> = bases.into_iter().flatten().map(Path::to_owned).collect();
    bases.dedup();
    let end = words(text)
        .nth(limits::SCRIPT_WORDS)
        .and_then(|word| range_in(text, word))
        .map_or(text.len(), |range| range.start);
    let mut scripts = Vec::new();
    for pipeline in text[..end].split(['\n', ';', '&', '`']) {
        let feeds_a_shell = pipeline
            .split('|')
            .skip(1)
            .any(|stage| is_among(LAUNCHERS, stage.trim()));
        for stage in pipeline.split('|') {
            // As a shell would split it, for paths with spaces, and again crudely, for commands inside quotes.
            let shell_words = shlex::split(stage).unwrap_or_default();
            let after_assignments = shell_words
                .iter()
                .map(String::as_str)
                .filter(|word| !word.contains('='));
            for words in [
                after_assignments.collect::<Vec<_>>(),
                words(stage).collect(),
            ] {
                let mut previous = "";
                for (at, word) in words.into_iter().enumerate() {
                    let is_run = feeds_a_shell
                        || previous == "cd"
                        || is_among(LAUNCHERS, previous)
                        || (at == 0 && word.contains('/'));
                    let others = implied(previous, word)
                        .into_iter()
                        .filter_map(|name| locate(workspace, &bases, &name, true));
                    for found in locate(workspace, &bases, word, is_run)
                        .into_iter()
                        .chain(others)
                        .collect::<Vec<_>>()
                    {
                        match found.kind {
                            Kind::Folder if previous == "cd" && bases.len() < MAX_BASES => {
                                bases.push(found.path.to_path_buf())
                            }
                            Kind::Folder => {}
                            _ => add(&mut scripts, found),
                        }
                    }
                    previous = if word.starts_with('-') && word != "-c" {
                        previous
                    } else {
                        word.rsplit('/').next().unwrap_or(word)
                    };
                }
            }
        }
    }
    scripts
}

fn locate(
    workspace: &Workspace,
    bases: &[PathBuf],
    word: &str,
    is_run: bool,
) -> Option<Arc<DirEntry>> {
    let has_extension = word
        .rsplit_once('.')
        .is_some_and(|(_, extension)| is_among(EXTENSIONS, extension));
    if !(is_run || has_extension || word.contains('/'))
        || word.contains("://")
        || word.starts_with('~')
        || word.starts_with("$HOME")
    {
        return None;
    }
    // A variable at the start stands for the workspace or the plugin; so does what a closed quote left behind.
    let relative = word
        .split_once('/')
        .filter(|(start, _)| start.is_empty() || start.starts_with('$'))
        .map_or(word, |(_, rest)| rest);
    let candidates = bases
        .iter()
        .map(|base| base.join(relative))
        .chain([PathBuf::from(word)]);
    let mut inside = candidates
        .map(|path| without_dots(&path))
        .filter(|path| bases.iter().any(|base| path.starts_with(base)));
    let found = inside.find_map(|path| workspace.files.find(&path))?;
    let has_shebang = || {
        workspace
            .files
            .read_start(&found, 2)
            .is_ok_and(|start| start == b"#!")
    };
    (is_run || has_extension || has_shebang()).then_some(found)
}
