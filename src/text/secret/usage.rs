//! Which variables a shell text goes on to run. Their values are commands, whatever their names say.

use std::collections::HashSet;

use super::reference::references;
use super::value::looks_random;
use crate::text::line_around;

/// Programs that run what they read, when they are given no file.
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "zsh", "dash", "ksh", "python", "python3", "node", "perl", "ruby", "pwsh",
];
/// Words that run the word after them.
const LAUNCHERS: &[&str] = &[
    "exec", "eval", "source", ".", "sudo", "env", "command", "nohup", "xargs", "then", "do", "else",
];
const OTHER_PROGRAMS: &[&str] = &[
    "curl", "wget", "nc", "ssh", "scp", "rm", "touch", "cat", "echo", "chmod", "git", "npm", "npx",
    "uv", "uvx", "make", "docker", "gh", "aws", "gcloud", "tsx", "bun", "deno",
];

/// Whether a word is the name of a common program.
pub(super) fn is_program(word: &str) -> bool {
    INTERPRETERS.contains(&word)
        || OTHER_PROGRAMS.contains(&word)
        || ["exec", "eval", "sudo"].contains(&word)
}

/// The variables that a text runs.
#[derive(Default)]
pub(super) struct Executed<'a> {
    /// Run as they are: `$X`, `exec $X`, `sh -c "$X"`.
    directly: HashSet<&'a str>,
    /// Printed into an interpreter, perhaps through a decoder: `echo $X | base64 -d | sh`.
    through_pipe: HashSet<&'a str>,
}

impl<'a> Executed<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        const MAX_STATEMENT_BYTES: usize = 120;
        let mut executed = Self::default();
        for reference in references(text) {
            let (before, after) = line_around(text, reference.range.start, MAX_STATEMENT_BYTES);
            let above = text[..reference.range.start - before.len()].trim_end_matches(['\r', '\n']);
            let continues_line =
                before.trim_matches([' ', '\t', '"']).is_empty() && above.ends_with('\\');
            let words = statement_words(before);
            if is_command_position(&words) && !continues_line && !is_inside_string(before) {
                executed.directly.insert(reference.name);
            } else if matches!(words.first(), Some(&("echo" | "printf")))
                && (feeds_interpreter(after) || before.trim_start().starts_with("eval"))
            {
                executed.through_pipe.insert(reference.name);
            }
        }
        executed
    }

    /// Whether `value`, given to `variable`, would be run. A random string is no command until it is decoded.
    pub(super) fn runs(&self, variable: &str, value: &str) -> bool {
        self.through_pipe.contains(variable)
            || (self.directly.contains(variable) && (value.contains(' ') || !looks_random(value)))
    }
}

/// The words of the last statement in `before`, without quotes.
fn statement_words(before: &str) -> Vec<&str> {
    let statement = before.rsplit([';', '&', '|', '(', '`']).next();
    statement
        .unwrap_or(before)
        .split([' ', '\t', '"', '\'', '\\'])
        .filter(|word| !word.is_empty())
        .collect()
}

fn is_command_position(words_before: &[&str]) -> bool {
    match words_before {
        [] => true,
        [.., interpreter, "-c" | "-e"] => INTERPRETERS.contains(interpreter),
        [.., last] => LAUNCHERS.contains(last) || INTERPRETERS.contains(last),
    }
}

/// Whether the separator before a reference is only text, as in `"user;$PASSWORD"` or `f($password)`.
fn is_inside_string(before: &str) -> bool {
    let Some(lead) = before.strip_suffix([';', '&', '|', '(']) else {
        return false;
    };
    let is_call = before.ends_with('(') && lead.ends_with(char::is_alphanumeric);
    is_call || (!lead.ends_with('$') && lead.matches('"').count() % 2 == 1)
}

fn feeds_interpreter(after: &str) -> bool {
    let pipeline = after.split([';', '"']).filter(|piece| piece.contains('|'));
    pipeline
        .flat_map(|piece| piece.split('|').skip(1))
        .any(|stage| {
            let mut words = stage.split_whitespace();
            let program = words.next().and_then(|path| path.rsplit('/').next());
            program.is_some_and(|program| INTERPRETERS.contains(&program))
                && words.all(|word| word.starts_with('-'))
        })
}
