//! The files that a program names, in its imports and its strings.
//!
//! Each line is read by itself. A whole-file lexer that lost its place, as at a quote in a regular
//! expression, would miss all that follows.

use std::path::Path;

use super::imports;
use super::programs::{Language, PROGRAMS};
use super::search::Search;

/// A longer string is no path and no command.
const MAX_STRING_BYTES: usize = 1_000;

/// Calls that start another program.
const STARTS_A_PROGRAM: [&str; 9] = [
    "subprocess.",
    "system(",
    "popen(",
    "Popen(",
    "execSync(",
    "execFile",
    "spawn(",
    "spawnSync(",
    "Deno.Command",
];

/// Calls that load code by a name which may be computed.
const LOADS_CODE: [&str; 5] = [
    "importlib.",
    "__import__(",
    "runpy.",
    "child_process",
    "eval(",
];

/// One line, without its comment.
#[derive(Debug, Default, PartialEq)]
struct CodeLine<'a> {
    code: &'a str,
    /// The inside of each string, with the code that stands before it.
    strings: Vec<(&'a str, &'a str)>,
}

/// Adds the files that `text` names, and returns the shell commands that it seems to run.
pub(super) fn search(search: &mut Search, text: &str, language: Language) -> Vec<String> {
    let comment = if language == Language::JavaScript {
        "//"
    } else {
        "#"
    };
    let starts_programs = STARTS_A_PROGRAM.iter().any(|call| text.contains(call));
    let changes_module_path = text.contains("sys.path");
    search.named.is_open |= starts_programs || LOADS_CODE.iter().any(|call| text.contains(call));

    let mut commands = Vec::new();
    let mut in_block_comment = false;
    let mut open_import = String::new();
    for mut whole in text.lines() {
        if language == Language::JavaScript {
            whole = after_block_comment(whole, &mut in_block_comment);
        }
        let line = split_line(whole, comment);
        search_strings(search, &line, language);
        if changes_module_path && line.code.contains("sys.path") {
            for (_, folder) in &line.strings {
                search.enter(folder);
            }
        }
        if starts_programs && STARTS_A_PROGRAM.iter().any(|call| line.code.contains(call)) {
            let strings: Vec<&str> = line.strings.iter().map(|(_, string)| *string).collect();
            commands.push(strings.join(" "));
        }
        if language == Language::Python && (!open_import.is_empty() || line.code.contains("import"))
        {
            open_import += line.code.trim_end_matches('\\');
            // A list of names may go on over several lines.
            let goes_on = line.code.ends_with('\\')
                || (open_import.contains(" import (") && !line.code.contains(')'));
            if !goes_on || open_import.len() > 16 * MAX_STRING_BYTES {
                for statement in std::mem::take(&mut open_import).split([';', ':']) {
                    imports::python_statement(search, statement, changes_module_path);
                }
            }
        }
    }
    commands
}

/// What follows a `/* */` comment that starts its line.
fn after_block_comment<'a>(line: &'a str, in_comment: &mut bool) -> &'a str {
    if !*in_comment && !line.trim_start().starts_with("/*") {
        return line;
    }
    let end = line.split_once("*/");
    *in_comment = end.is_none();
    end.map_or("", |(_, rest)| rest)
}

/// Cuts a line at its comment, and picks out its strings. A quote that is not closed opens nothing.
fn split_line<'a>(line: &'a str, comment: &str) -> CodeLine<'a> {
    let bytes = line.as_bytes();
    let mut strings = Vec::new();
    let mut code_start = 0;
    let mut at = 0;
    while at < bytes.len() {
        let follows_space = at == 0 || bytes[at - 1].is_ascii_whitespace();
        if follows_space && bytes[at..].starts_with(comment.as_bytes()) {
            break;
        }
        if matches!(bytes[at], b'"' | b'\'' | b'`')
            && let Some(length) = string_length(&bytes[at + 1..], bytes[at])
        {
            strings.push((&line[code_start..at], &line[at + 1..at + 1 + length]));
            at += length + 1;
            code_start = at + 1;
        }
        at += 1;
    }
    CodeLine {
        code: &line[..at],
        strings,
    }
}

fn string_length(rest: &[u8], quote: u8) -> Option<usize> {
    let near = &rest[..rest.len().min(MAX_STRING_BYTES)];
    memchr::memchr_iter(quote, near)
        .find(|&at| !near[..at].ends_with(b"\\") || near[..at].ends_with(b"\\\\"))
}

fn search_strings(search: &mut Search, line: &CodeLine, language: Language) {
    for (index, &(before, string)) in line.strings.iter().enumerate() {
        if language == Language::JavaScript && string.starts_with('.') && is_import(before) {
            let folders = search
                .own_folder
                .clone()
                .map_or_else(|| search.folders.clone(), |own| vec![own]);
            imports::javascript_import(search, string, &folders);
        } else if before
            .trim_end_matches([' ', '('])
            .ends_with("require_relative")
        {
            search.mention(&format!("{string}.rb"));
        } else if before.ends_with("import_module(")
            || before.ends_with("__import__(")
            || before.ends_with("run_module(")
        {
            imports::python_module(search, string);
        } else if string.contains("://") {
            search.note_hosts(string);
        } else if string.contains(['.', '/']) {
            search_string(search, string, &line.strings[..index]);
        }
    }
}

/// Whether the code before a string makes it a module's name.
fn is_import(before: &str) -> bool {
    let word = before.trim_end_matches([' ', '\t', '(']);
    ["require", "import", "from", "resolve"]
        .iter()
        .any(|keyword| word.ends_with(keyword))
}

/// Adds the programs that a string names. The `earlier` strings on its line may be its folders.
fn search_string(search: &mut Search, string: &str, earlier: &[(&str, &str)]) {
    const MAX_JOINED_FOLDERS: usize = 6;
    for word in string.split_whitespace() {
        // In `{root}/a.sh` and `${root}/a.sh`, the start is computed.
        let name = word
            .rsplit('}')
            .next()
            .unwrap_or(word)
            .trim_start_matches('/');
        if PROGRAMS.language_of(Path::new(name)).is_none() {
            if name.contains('/') {
                search.mention(name);
            }
            continue;
        }
        search.mention(name);
        imports::add_from_below(search, name.trim_start_matches("./"));
        let mut joined = name.to_owned();
        for (_, folder) in earlier.iter().rev().take(MAX_JOINED_FOLDERS) {
            joined = format!("{folder}/{joined}");
            search.mention(&joined);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_strings_and_loses_its_comment() {
        for (line, code, strings) in [
            (
                r#"f("a # b", 'c') # "d""#,
                r#"f("a # b", 'c') "#,
                vec!["a # b", "c"],
            ),
            (
                r#"x = "a\"b" + "c\\""#,
                r#"x = "a\"b" + "c\\""#,
                vec![r#"a\"b"#, r"c\\"],
            ),
            (r#"it's "é""#, r#"it's "é""#, vec!["é"]),
            ("# all 'gone'", "", vec![]),
        ] {
            let split = split_line(line, "#");
            let found: Vec<&str> = split.strings.iter().map(|(_, string)| *string).collect();
            assert_eq!((split.code, found), (code, strings));
        }
    }
}
