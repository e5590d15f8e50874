//! The workspace scripts that a command names, and those that they name in turn.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::context::Context;
use crate::limits;
use crate::source::{Found, Kind, without_dots};

const EXTENSIONS: &[&str] = &[
    "sh", "bash", "zsh", "fish", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "lua", "ps1", "bat", "cmd",
    "mk", "jar", "exe", "so",
];
/// Words after which any file is a script, whatever its name.
const LAUNCHERS: &[&str] =
    &["sh", "bash", "zsh", "dash", "source", ".", "exec", "python", "python3", "node", "ruby", "perl", "deno", "bun"];
/// Programs that run what a file of the workspace tells them to.
const TASK_RUNNERS: &[(&str, &str)] = &[
    ("npm", "package.json"),
    ("pnpm", "package.json"),
    ("yarn", "package.json"),
    ("make", "Makefile"),
    ("just", "justfile"),
];
const MOST_BASES: usize = 8;

/// A file of the user's secrets that a script may load. It is tracked by hash, and never shown.
pub fn is_private(path: &Path) -> bool {
    path.file_name()
        .map(|name| name.to_string_lossy())
        .is_some_and(|name| name.starts_with(".env") || name.ends_with(".env"))
}

/// Remembers what each script names, since many commands may run the same one.
pub struct Scripts<'a> {
    context: &'a Context,
    named_by: Mutex<HashMap<Arc<Path>, Vec<Arc<Found>>>>,
}

impl<'a> Scripts<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, named_by: Mutex::default() }
    }

    pub fn named(&self, command: &str, base: Option<&Path>) -> Vec<Arc<Found>> {
        let mut scripts = collect(self.context, command, base, true);
        let mut next = 0;
        while let Some(script) = scripts.get(next).cloned() {
            self.named_by(&script).into_iter().for_each(|further| add(&mut scripts, further));
            next += 1;
        }
        scripts
    }

    fn named_by(&self, script: &Found) -> Vec<Arc<Found>> {
        let read = || {
            let file = self
                .context
                .files
                .read(script)
                .ok()
                .filter(|file| !file.outside && !file.raw().contains('\0') && !is_private(&file.path));
            file.map(|file| collect(self.context, file.raw(), script.path.parent(), false)).unwrap_or_default()
        };
        self.named_by
            .lock()
            .map(|mut known| known.entry(script.path.clone()).or_insert_with(read).clone())
            .unwrap_or_default()
    }
}

fn add(scripts: &mut Vec<Arc<Found>>, script: Arc<Found>) {
    if scripts.len() < limits::SCRIPTS_PER_COMMAND && !scripts.iter().any(|known| known.path == script.path) {
        scripts.push(script);
    }
}

fn collect(context: &Context, text: &str, base: Option<&Path>, is_command: bool) -> Vec<Arc<Found>> {
    let mut scripts = Vec::new();
    let mut bases: Vec<PathBuf> = [base, Some(&context.workspace), context.repository_root(&context.workspace)]
        .into_iter()
        .flatten()
        .map(Path::to_owned)
        .collect();
    bases.dedup();
    let mut words_left = limits::SCRIPT_WORDS;
    for statement in text.split(['\n', ';', '|', '&', '`']) {
        // As a shell would split it, for paths with spaces, and again crudely, for commands inside quotes.
        let shell_words = shlex::split(statement).filter(|_| is_command).unwrap_or_default();
        let crude =
            statement.split(|c: char| c.is_whitespace() || "\"'()=<>,".contains(c)).filter(|word| !word.is_empty());
        for words in [shell_words.iter().map(String::as_str).collect::<Vec<_>>(), crude.collect()] {
            let mut previous = "";
            for (at, word) in words.into_iter().enumerate().take(words_left) {
                words_left -= 1;
                let runner =
                    TASK_RUNNERS.iter().find(|(program, _)| is_command && *program == word).map(|(_, file)| *file);
                let is_run = runner.is_some()
                    || previous == "cd"
                    || LAUNCHERS.contains(&previous)
                    || (at == 0 && word.contains('/'));
                match locate(context, &bases, runner.unwrap_or(word), is_run) {
                    Some(folder) if folder.kind == Kind::Folder && previous == "cd" && bases.len() < MOST_BASES => {
                        bases.push(folder.path.to_path_buf())
                    }
                    Some(script) if script.kind != Kind::Folder => add(&mut scripts, script),
                    _ => {}
                }
                previous = if word.starts_with('-') && word != "-c" {
                    previous
                } else {
                    word.rsplit('/').next().unwrap_or(word)
                };
            }
        }
    }
    scripts
}

fn locate(context: &Context, bases: &[PathBuf], word: &str, is_run: bool) -> Option<Arc<Found>> {
    let has_extension = word.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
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
    let candidates = bases.iter().map(|base| base.join(relative)).chain([PathBuf::from(word)]);
    let mut inside =
        candidates.map(|path| without_dots(&path)).filter(|path| bases.iter().any(|base| path.starts_with(base)));
    let found = inside.find_map(|path| context.files.find(&path))?;
    let has_shebang = || context.files.read_start(&found, 2).is_ok_and(|start| start == b"#!");
    (is_run || has_extension || has_shebang()).then_some(found)
}
