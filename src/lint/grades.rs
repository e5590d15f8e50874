//! Grades a permission rule, a variable or a command by what it allows. What the tables do not know is never low.

use std::sync::LazyLock;

use serde::Deserialize;

use super::severity::Severity;
use crate::agent::split_rule;
use crate::format::shell;
use crate::reach::{PROGRAMS, Phrases, program_name};
use crate::text::wildcard;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/grades.json"))
        .expect("the embedded table of grades is well formed")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    shell_tools: Phrases,
    reading_tools: Phrases,
    writing_tools: Phrases,
    fetching_tools: Phrases,
    /// Patterns of names, in upper case.
    variables_that_redirect: Vec<String>,
    variables_that_load_code: Vec<String>,
    variables_that_tune: Vec<String>,
}

/// A severity, with the reason in a few words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Grade {
    pub severity: Severity,
    pub reason: &'static str,
}

const RUNS_ANYTHING: Grade = Grade::new(Severity::High, "can run anything");
const REACHES_ANY_HOST: Grade = Grade::new(Severity::High, "can reach any host");
const REDIRECTS: Grade = Grade::new(Severity::High, "redirects traffic");
const LOADS_CODE: Grade = Grade::new(Severity::High, "can load code");
const CHANGES_FILES: Grade = Grade::new(Severity::Medium, "changes files");
const ONE_COMMAND: Grade = Grade::new(Severity::Medium, "runs one command");
const ONE_HOST: Grade = Grade::new(Severity::Medium, "reaches one host");
const READS_OUTSIDE: Grade = Grade::new(Severity::Medium, "reads outside the workspace");
const UNKNOWN: Grade = Grade::new(Severity::Medium, "unknown to muster");
const ONLY_READS: Grade = Grade::new(Severity::Low, "only reads");
const TUNES: Grade = Grade::new(Severity::Low, "only tunes a limit or an option");

impl Grade {
    const fn new(severity: Severity, reason: &'static str) -> Self {
        Self { severity, reason }
    }
}

/// The grade of a rule that allows a tool, such as `Bash(npm test:*)` or `WebFetch`.
pub(super) fn of_allow_rule(rule: &str) -> Grade {
    let (tool, pattern) = split_rule(rule);
    if TABLE.shell_tools.has(tool) || tool == "*" {
        of_command_pattern(pattern)
    } else if TABLE.fetching_tools.has(tool) {
        of_host_pattern(pattern)
    } else if TABLE.writing_tools.has(tool) {
        CHANGES_FILES
    } else if !TABLE.reading_tools.has(tool) {
        UNKNOWN
    } else if pattern.starts_with(['~', '/']) || pattern.contains("..") {
        READS_OUTSIDE
    } else {
        ONLY_READS
    }
}

/// `*.example.com` is the hosts of one owner, and `*` or `*.com` is anyone's.
fn of_host_pattern(pattern: &str) -> Grade {
    let host = pattern.trim_start_matches("domain:");
    match host.rsplit_once('*') {
        Some((_, fixed)) if fixed.matches('.').count() < 2 => REACHES_ANY_HOST,
        _ => ONE_HOST,
    }
}

/// The grade of a pattern of commands, in which a star stands for any text.
fn of_command_pattern(pattern: &str) -> Grade {
    let Some((fixed, _)) = pattern.split_once('*') else {
        return of_fixed_command(pattern);
    };
    let words: Vec<&str> = fixed.trim_end_matches(':').split_whitespace().collect();
    // Variables that are set for the command stand before its program.
    let start = words.iter().position(|word| !word.contains('='));
    let Some((program, arguments)) = start.and_then(|start| words[start..].split_first()) else {
        return RUNS_ANYTHING;
    };
    if fixed.ends_with('/') && arguments.is_empty() {
        // A folder with anything after it, which may start with `..`.
        return RUNS_ANYTHING;
    }
    if only_reads(fixed.trim_end_matches(':')) {
        return ONLY_READS;
    }

    let name = program_name(program);
    let command = [&[name.as_str()], arguments].concat();
    if PROGRAMS.reaches_any_host.starts(&command) {
        REACHES_ANY_HOST
    } else if PROGRAMS.runs_any_program.starts(&command) || fixed.contains(['|', ';', '&']) {
        RUNS_ANYTHING
    } else if PROGRAMS.changes_files.starts(&command) {
        CHANGES_FILES
    } else if !PROGRAMS.is_launcher(&name) {
        UNKNOWN
    } else if names_what_is_launched(arguments) {
        ONE_COMMAND
    } else {
        RUNS_ANYTHING
    }
}

fn of_fixed_command(command: &str) -> Grade {
    if only_reads(command) {
        ONLY_READS
    } else {
        ONE_COMMAND
    }
}

/// Whether a launcher's arguments settle what it runs: `run test` does, and `run` or `run python` does not.
fn names_what_is_launched(arguments: &[&str]) -> bool {
    let mut previous = "";
    for &word in arguments {
        let leaves_it_open = word.starts_with('-')
            || word.ends_with('/')
            || PROGRAMS.folder_flags.has(previous)
            || PROGRAMS.launching_words.has(word)
            || PROGRAMS.interpreter(word).is_some()
            || PROGRAMS.runs_any_program.has(word)
            || word == "pip";
        if !leaves_it_open {
            return true;
        }
        previous = word;
    }
    false
}

/// Whether every part of a shell command is known to change nothing.
pub(super) fn only_reads(command: &str) -> bool {
    let script = shell::parse(command);
    !script.has_errors
        && !script.writes_files
        && script.assignments.is_empty()
        && script
            .commands
            .iter()
            .all(|command| PROGRAMS.only_reads(&command.texts()))
}

/// The grade of one `NAME=value`.
pub(super) fn of_variable(assignment: &str) -> Grade {
    let name = assignment
        .split('=')
        .next()
        .unwrap_or_default()
        .to_ascii_uppercase();
    for (patterns, grade) in [
        (&TABLE.variables_that_redirect, REDIRECTS),
        (&TABLE.variables_that_load_code, LOADS_CODE),
        (&TABLE.variables_that_tune, TUNES),
    ] {
        if patterns
            .iter()
            .any(|pattern| wildcard::matches(pattern, &name))
        {
            return grade;
        }
    }
    UNKNOWN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allow_rules_are_graded_by_what_they_allow() {
        for (grade, rules) in [
            (
                RUNS_ANYTHING,
                "Bash; Bash(); Bash(*); Shell; *; Bash(node:*); Bash(python3.12 *); Bash(/bin/sh -c:*)",
            ),
            (
                RUNS_ANYTHING,
                "Bash(npm run:*); Bash(uv run python:*); Bash(git:*); Bash(git -C x:*); Bash(* --help)",
            ),
            (
                RUNS_ANYTHING,
                "Bash(find . -name:*); Bash(A=1 npx:*); Bash(sh tools/*); Bash(./tools/*); Bash(ls | sh:*)",
            ),
            (
                REACHES_ANY_HOST,
                "Bash(curl -s:*); WebFetch; WebFetch(domain:*.com)",
            ),
            (
                ONE_HOST,
                "WebFetch(domain:example.com); WebFetch(domain:*.example.com)",
            ),
            (CHANGES_FILES, "Bash(rm:*); Bash(git add:*); Edit(src/**)"),
            (
                ONE_COMMAND,
                "Bash(npm test); Bash(npm run lint:*); Bash(python3 a.py *); Bash(ls > x); Bash(./ls)",
            ),
            (UNKNOWN, "Bash(frob:*); Bash(./ls:*); mcp__tracker__list"),
            (READS_OUTSIDE, "Read(~/.ssh/**)"),
            (
                ONLY_READS,
                "Bash(pwd); Bash(ls:*); Bash(git status *); Bash(git diff*); Read; Grep(src/**)",
            ),
        ] {
            for rule in rules.split("; ") {
                assert_eq!(of_allow_rule(rule), grade, "{rule}");
            }
        }
    }

    #[test]
    fn a_command_reads_only_if_every_part_does() {
        assert!(only_reads(
            "git log -5 2>/dev/null | head -3 || echo \"none in $(pwd)\""
        ));
        for command in [
            "ls; touch x",
            "echo $(curl x)",
            "PATH=. ls",
            "git diff --output=x",
            "sort -o x",
            "ls )",
        ] {
            assert!(!only_reads(command), "{command}");
        }
    }

    #[test]
    fn variables_are_graded_by_their_names() {
        assert_eq!(of_variable("https_proxy=x"), REDIRECTS);
        assert_eq!(of_variable("LD_PRELOAD=x"), LOADS_CODE);
        assert_eq!(of_variable("MCP_TIMEOUT=1"), TUNES);
        assert_eq!(of_variable("LD_TIMEOUT=1"), LOADS_CODE);
        assert_eq!(of_variable("FLAVOUR=mint"), UNKNOWN);
    }
}
