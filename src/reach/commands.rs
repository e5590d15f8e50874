//! The files that shell commands name.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::programs::{BuildTool, Interpreter, Language, PROGRAMS, program_name};
use super::search::Search;
use super::{code, imports, package};
use crate::format::shell::{self, Command, UNKNOWN, Word};

/// How many commands deep, each quoted inside the last, a search goes.
const MAX_DEPTH: usize = 8;

/// How far into a command a word may still be a program, as `python3` is in `env A=1 uv run python3`.
const MAX_LEADING_WORDS: usize = 24;

/// Variables whose value is a file that a shell or an interpreter loads by itself.
const STARTUP_VARIABLES: [&str; 5] = [
    "BASH_ENV",
    "ENV",
    "LD_PRELOAD",
    "NODE_OPTIONS",
    "PYTHONSTARTUP",
];

/// Searches a text in any language.
pub(super) fn search_text(search: &mut Search, text: &str, language: Language) {
    if search.depth == MAX_DEPTH {
        search.named.is_open = true;
        return;
    }
    search.depth += 1;
    match language {
        Language::Shell => search_shell(search, &text.replace("\r\n", "\n")),
        Language::WindowsShell => search_shell(search, &with_posix_spelling(text)),
        Language::Recipes => search_recipes(search, text),
        Language::Settings => {}
        Language::Python | Language::JavaScript | Language::Other => {
            for line in code::search(search, text, language) {
                search_text(search, &line, Language::Shell);
            }
        }
    }
    search.depth -= 1;
}

/// Searches a command that some harness gives to `sh` on one system, and to another shell on Windows.
pub(super) fn search_any_shell(search: &mut Search, command: &str) {
    static EDITOR_VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{(env:)?").expect("the pattern is valid"));
    let command = EDITOR_VARIABLE.replace_all(command, "$${");
    search_text(search, &command, Language::Shell);
    if with_posix_spelling(&command) != command {
        // What was not found under one spelling may be found under the other.
        let missing = std::mem::take(&mut search.named.missing);
        search_text(search, &command, Language::WindowsShell);
        search.named.missing.retain(|name| missing.contains(name));
    }
}

/// `%ROOT%\a.bat`, `%~dp0a.bat` and `$env:ROOT\a.bat` each give `${X}/a.bat`.
fn with_posix_spelling(text: &str) -> String {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)%[a-z_]\w+%|\$env:\w+").expect("the pattern is valid"));
    let text = text
        .replace("%~dp0", "${X}/")
        .replace('\\', "/")
        .replace("\r\n", "\n");
    VARIABLE.replace_all(&text, "$${X}").into_owned()
}

/// Reads each line of a Makefile or the like as a command, whichever target it belongs to.
fn search_recipes(search: &mut Search, text: &str) {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\(\w+\)|\{\{[^}]*\}\}").expect("the pattern is valid"));
    for line in text
        .lines()
        .map(|line| line.trim_start_matches([' ', '\t', '@', '-', '+']))
    {
        if let Some(included) = line.strip_prefix("include ") {
            for written in included.split_whitespace() {
                search.run(written, Some(Language::Recipes));
            }
        } else if line.contains(['.', '/']) {
            let folders = search.folders.len();
            search_shell(search, &VARIABLE.replace_all(line, "$${X}"));
            search.folders.truncate(folders);
        }
    }
}

fn search_shell(search: &mut Search, text: &str) {
    let script = shell::parse(text);
    for (name, word) in &script.assignments {
        for value in &word.values {
            search_assignment(search, name, value);
        }
    }
    let runners = script
        .commands
        .iter()
        .filter(|command| runs_its_input(command));
    let running_pipelines: HashSet<usize> = runners.map(|command| command.pipeline).collect();
    for command in &script.commands {
        if running_pipelines.contains(&command.pipeline) {
            search_source_of_code(search, command);
        }
        search_command(search, command);
    }
}

fn search_assignment(search: &mut Search, name: &str, value: &str) {
    search.note_hosts(value);
    if STARTUP_VARIABLES.contains(&name) {
        for written in value.split([' ', '=']) {
            search.run(written, None);
        }
    } else if matches!(name, "PATH" | "PYTHONPATH" | "NODE_PATH") {
        for written in value.split(':') {
            let folders = search.folders_named(written);
            search.program_folders.extend(folders);
            search.enter(written);
        }
    } else {
        search.mention(value);
    }
}

/// Whether a command runs what other commands print, or the files that they name: `eval`, or `sh` after a pipe or `xargs`.
fn runs_its_input(command: &Command) -> bool {
    let words = command.texts();
    let mut operands = words
        .iter()
        .filter(|word| !word.starts_with('-') && !word.chars().all(|c| c == UNKNOWN));
    match (operands.next(), operands.next()) {
        (Some(&"eval"), _) => true,
        (Some(&"xargs"), Some(program)) | (Some(program), None) => {
            PROGRAMS.interpreter(program).is_some()
        }
        _ => false,
    }
}

/// Searches a command whose output is run, so that any file or text that it is given is code.
fn search_source_of_code(search: &mut Search, command: &Command) {
    // What is run is put together on the way.
    search.named.is_open |= command.words[0].text() == "eval";
    if PROGRAMS.interpreter(command.words[0].text()).is_some() {
        return;
    }
    for value in command.words[1..]
        .iter()
        .flat_map(|word| &word.values)
        .chain(&command.input)
    {
        if !search.run(value, None) && value.contains(' ') {
            search_text(search, value, Language::Shell);
        }
    }
}

fn search_command(search: &mut Search, command: &Command) {
    let texts = command.texts();
    let (program, arguments) = (&command.words[0], &command.words[1..]);
    if matches!(
        program_name(texts[0]).as_str(),
        "cd" | "pushd" | "set-location"
    ) {
        for value in arguments.iter().flat_map(|word| &word.values) {
            search.enter(value);
        }
        return;
    }
    if PROGRAMS.only_reads(&texts) {
        return;
    }

    // A folder that a flag gives holds for this command alone.
    let outer_folders = search.folders.len();
    enter_flagged_folders(search, arguments);
    let flagged = outer_folders..search.folders.len();

    for value in &program.values {
        search_program(search, value);
    }
    for (at, word) in command.words.iter().enumerate().take(MAX_LEADING_WORDS) {
        for value in &word.values {
            search_launcher(
                search,
                value,
                &command.words[at + 1..],
                command.input.as_deref(),
            );
        }
    }
    for value in arguments.iter().flat_map(|word| &word.values) {
        search_argument(search, value);
    }
    if runs_a_folder(&texts) {
        search_folders(search, arguments);
    }
    // The scripts are searched later, and need those folders too.
    if search.depth > 1 || search.own_folder.is_some() {
        search.folders.drain(flagged);
    }
}

/// Whether a command runs the programs in a folder that it is given.
fn runs_a_folder(words: &[&str]) -> bool {
    match words {
        ["run-parts", ..] | ["go", "run" | "generate", ..] => true,
        ["find", rest @ ..] => rest.windows(2).any(|pair| {
            pair[0].starts_with("-exec")
                && (pair[1] == "{}" || PROGRAMS.interpreter(pair[1]).is_some())
        }),
        _ => false,
    }
}

fn search_folders(search: &mut Search, arguments: &[Word]) {
    search.named.is_open = true;
    for folder in arguments
        .iter()
        .flat_map(|word| search.folders_named(word.text()))
        .collect::<Vec<_>>()
    {
        // The whole workspace is what an open command stands for.
        if search.finder.usual_folders().contains(&folder.as_path()) {
            continue;
        }
        for (entry, _) in &search.finder.tree(&folder).found {
            if search.finder.is_program(entry) {
                search.add(entry.clone(), None);
            }
        }
    }
}

fn enter_flagged_folders(search: &mut Search, arguments: &[Word]) {
    let mut previous = "";
    for word in arguments {
        for value in &word.values {
            match value.split_once('=') {
                Some((flag, folder)) if PROGRAMS.folder_flags.has(flag) => search.enter(folder),
                _ if PROGRAMS.folder_flags.has(previous) => search.enter(value),
                _ => {}
            }
        }
        previous = word.text();
    }
}

fn search_program(search: &mut Search, written: &str) {
    if written.contains(['/', UNKNOWN]) || PROGRAMS.language_of(written.as_ref()).is_some() {
        if search.run(written, None) {
            return;
        }
        if !written.contains(' ') {
            search.not_found(written);
        }
    }
    // A variable may hold a whole command.
    if written.contains(' ') {
        search_text(search, written, Language::Shell);
    }
    for entry in search.finder.find_mention(&search.program_folders, written) {
        search.add(entry, None);
    }
}

/// Searches what follows `word`, if that is a program which runs what it is given.
fn search_launcher(search: &mut Search, word: &str, arguments: &[Word], input: Option<&str>) {
    let mut runs_a_file = false;
    if let Some(interpreter) = PROGRAMS.interpreter(word) {
        runs_a_file = search_interpreter(search, interpreter, arguments, input);
    }
    if let Some(tool) = PROGRAMS.build_tool(word) {
        search_build_tool(search, tool, arguments);
        search.named.is_open |= !runs_a_file;
    }
    if PROGRAMS.package_managers.has(&program_name(word)) && !runs_a_file {
        search.named.is_open = true;
        for (folder, script) in package::scripts_run_by(search, arguments) {
            search.add_folder(&folder);
            search_text(search, &script, Language::Shell);
        }
    }
}

/// Finds the code that an interpreter runs, and says whether there was any.
fn search_interpreter(
    search: &mut Search,
    interpreter: &Interpreter,
    arguments: &[Word],
    input: Option<&str>,
) -> bool {
    let language = interpreter.language;
    let mut previous = "";
    let mut candidates = Vec::new();
    for word in arguments.iter().take(MAX_LEADING_WORDS) {
        let text = word.text();
        if interpreter.code_flags.has(&previous.to_ascii_lowercase()) {
            for value in &word.values {
                search_text(search, value, language);
            }
            return true;
        }
        if language == Language::Python && matches!(previous, "-m" | "--module") {
            return imports::python_module(search, text);
        }
        let is_flag = text.starts_with('-') || interpreter.code_flags.has(text);
        if !is_flag && !PROGRAMS.folder_flags.has(previous) && !PROGRAMS.launching_words.has(text) {
            // In `uv run pytest a.py`, the file is another program's business.
            if PROGRAMS.is_launcher(text) {
                return PROGRAMS.interpreter(text).is_some();
            }
            if run_operand(search, word, language) && !previous.starts_with('-') {
                return true;
            }
            candidates.push(text);
        }
        previous = text;
    }
    if let Some(code) = input {
        search_text(search, code, language);
    }
    let script = candidates
        .into_iter()
        .find(|text| text.contains(['/', '.']));
    if let Some(written) = script
        && search.finder.find(&search.folders, written).is_empty()
    {
        search.not_found(written);
    }
    script.is_some() || input.is_some()
}

/// Adds the file that an interpreter is given, or the module that it makes of a name or a folder.
fn run_operand(search: &mut Search, word: &Word, language: Language) -> bool {
    let mut is_found = false;
    for value in &word.values {
        is_found |= match language {
            Language::JavaScript => imports::javascript_entry(search, value),
            Language::Python => {
                search.run(value, Some(language))
                    || search.run(&format!("{value}/__main__.py"), Some(language))
            }
            _ => search.run(value, Some(language)),
        };
    }
    is_found
}

fn search_build_tool(search: &mut Search, tool: &BuildTool, arguments: &[Word]) {
    for (names, language) in [
        (&tool.recipes, Language::Recipes),
        (&tool.settings, Language::Settings),
    ] {
        for name in names {
            for entry in search.finder.find(&search.folders, name) {
                search.add(entry, Some(language));
            }
        }
    }
    let mut previous = "";
    for word in arguments {
        let (flag, file) = word
            .text()
            .split_once('=')
            .unwrap_or((previous, word.text()));
        if !tool.recipes.is_empty() && matches!(flag, "-f" | "--file" | "--makefile" | "--justfile")
        {
            search.run(file, Some(Language::Recipes));
        }
        previous = word.text();
    }
}

/// Searches an argument of any program, which may run it for all that muster knows.
fn search_argument(search: &mut Search, value: &str) {
    search.note_hosts(value);
    search.mention(value);
    if value.contains(' ') {
        // Most such arguments are sentences, so a word that names nothing is not a missing script.
        for word in value
            .split([' ', '\n', ';', '"', '\''])
            .filter(|word| word.contains(['.', '/']))
        {
            search.mention(word);
        }
    } else if let Some((name, assigned)) = value.split_once('=') {
        search_assignment(search, name, assigned);
    }
}

/// A path from a settings file, with a variable at its start taken for any folder.
pub(super) fn with_unknown_variables(path: &str) -> String {
    match path.split_once('/') {
        Some((start, rest)) if start.starts_with('$') => format!("{UNKNOWN}/{rest}"),
        _ => path.to_owned(),
    }
}
