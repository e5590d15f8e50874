//! The `.rules` files, which say what runs outside the sandbox. A bad one stops Codex.

mod syntax;

use std::collections::HashMap;

use syntax::Call;

use super::config::encoding_error;
use crate::base::limits;
use crate::format::{Node, ParseError};
use crate::fs::DirEntry;
use crate::text::Position;
use crate::workspace::Workspace;

/// The folder of rules in a layer's folder.
pub(super) const FOLDER: &str = "rules";

/// What a pattern with alternatives may come to once they are written out.
const MAX_EXPANDED_BYTES: usize = 16 << 10;

/// One command prefix or host, with what Codex does about it.
pub(super) struct Rule {
    pub line: usize,
    pub decision: Decision,
    pub subject: Subject,
}

/// What a rule decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decision {
    Allow,
    Prompt,
    Forbidden,
}

/// What a rule is about.
pub(super) enum Subject {
    /// The commands that start with these words.
    Prefix(Vec<String>),
    Host(String),
}

/// A call's arguments by name.
type Arguments<'a> = HashMap<&'static str, &'a Node>;

/// Whether Codex reads this entry of a `rules` folder. It passes over links.
pub(super) fn is_rules_file(entry: &DirEntry) -> bool {
    entry
        .path
        .extension()
        .is_some_and(|ending| ending == "rules")
        && entry.is_file()
        && !entry.is_link
}

/// The rules in a file. A pattern with alternatives gives one for each.
pub(super) fn read(workspace: &Workspace, entry: &DirEntry) -> Result<Vec<Rule>, ParseError> {
    let file =
        (workspace.files.read(entry)).map_err(|error| ParseError::Undecided(error.to_string()))?;
    if let Some(error) = encoding_error(&file) {
        return Err(error);
    }
    let mut rules = Vec::new();
    for call in syntax::calls(file.raw())? {
        match call.function {
            "prefix_rule" => rules.extend(prefix_rules(&call)?),
            "network_rule" => rules.push(network_rule(&call)?),
            // It only narrows which programs a rule's first word stands for.
            "host_executable" => {}
            _ => {
                return Err(undecided(
                    &call,
                    "calls a function that muster does not know",
                ));
            }
        }
        if rules.len() > limits::FILE_COUNT {
            return Err(undecided(
                &call,
                "is past muster's limit on the number of rules",
            ));
        }
    }
    Ok(rules)
}

fn undecided(call: &Call<'_>, why: &str) -> ParseError {
    ParseError::Undecided(format!("line {} {why}", call.line))
}

fn invalid(call: &Call<'_>, cause: &'static str, fix: &'static str) -> ParseError {
    ParseError::syntax(Position::line(call.line), cause, fix)
}

fn bind<'a>(call: &'a Call<'_>, parameters: &[&'static str]) -> Result<Arguments<'a>, ParseError> {
    let mut bound = Arguments::new();
    for (index, (name, value)) in call.arguments.iter().enumerate() {
        let parameter = match name {
            Some(name) => parameters.iter().find(|known| *known == name),
            None => parameters.get(index),
        };
        let Some(parameter) = parameter else {
            return Err(invalid(
                call,
                "a rule has an argument that Codex does not know",
                "remove it",
            ));
        };
        if bound.insert(parameter, value).is_some() {
            return Err(invalid(
                call,
                "a rule has one argument twice",
                "remove one of them",
            ));
        }
    }
    if let Some(why) = bound.get("justification")
        && why.text().is_none_or(|text| text.trim().is_empty())
    {
        return Err(invalid(
            call,
            "a rule's `justification` holds no text",
            "fill it in, or remove it",
        ));
    }
    Ok(bound)
}

fn decision(call: &Call<'_>, word: Option<&str>) -> Result<Decision, ParseError> {
    match word {
        Some("allow") => Ok(Decision::Allow),
        Some("prompt") => Ok(Decision::Prompt),
        Some("forbidden") => Ok(Decision::Forbidden),
        _ => Err(invalid(
            call,
            "a rule has a `decision` that Codex does not know",
            "write \"allow\", \"prompt\" or \"forbidden\"",
        )),
    }
}

fn network_rule(call: &Call<'_>) -> Result<Rule, ParseError> {
    let arguments = bind(call, &["host", "protocol", "decision", "justification"])?;
    let Some(host) = arguments.get("host").and_then(|host| host.text()) else {
        return Err(invalid(call, "a network rule has no `host`", "add one"));
    };
    let decision = match arguments.get("decision").and_then(|word| word.text()) {
        Some("deny") => Decision::Forbidden,
        word => decision(call, word)?,
    };
    Ok(Rule {
        line: call.line,
        decision,
        subject: Subject::Host(host.to_owned()),
    })
}

fn prefix_rules(call: &Call<'_>) -> Result<Vec<Rule>, ParseError> {
    let arguments = bind(
        call,
        &["pattern", "decision", "match", "not_match", "justification"],
    )?;
    let decision = decision(
        call,
        arguments
            .get("decision")
            .map_or(Some("allow"), |word| word.text()),
    )?;
    let prefixes = expand(
        call,
        arguments
            .get("pattern")
            .map_or(&[], |pattern| pattern.items()),
    )?;
    for (key, should_match) in [("match", true), ("not_match", false)] {
        for example in arguments.get(key).map_or(&[][..], |list| list.items()) {
            if matches(&prefixes, example) != Some(should_match) {
                return Err(invalid(
                    call,
                    "an example in `match` or `not_match` does not agree with the rule's pattern",
                    "correct the pattern or the example",
                ));
            }
        }
    }
    let rules = prefixes.into_iter().map(|words| Rule {
        line: call.line,
        decision,
        subject: Subject::Prefix(words),
    });
    Ok(rules.collect())
}

/// Every prefix that a pattern stands for: `["git", ["add", "rm"]]` gives `git add` and `git rm`.
fn expand(call: &Call<'_>, pattern: &[Node]) -> Result<Vec<Vec<String>>, ParseError> {
    let mut prefixes = vec![Vec::new()];
    let mut bytes_in_each = 0;
    for part in pattern {
        let choices: Option<Vec<&str>> = match part.text() {
            Some(word) => Some(vec![word]),
            None => part.items().iter().map(Node::text).collect(),
        };
        let choices = choices.unwrap_or_default();
        bytes_in_each += 1 + choices.iter().map(|word| word.len()).max().unwrap_or(0);
        let count = prefixes.len() * choices.len();
        if count > limits::LIST_ITEMS || (count > 1 && count * bytes_in_each > MAX_EXPANDED_BYTES) {
            return Err(undecided(call, "has more alternatives than muster's limit"));
        }
        prefixes = extended(prefixes, &choices);
    }
    if pattern.is_empty() || prefixes.is_empty() {
        let fix = "write a list of words, such as [\"git\", \"status\"]";
        return Err(invalid(call, "a rule has no usable `pattern`", fix));
    }
    Ok(prefixes)
}

/// Each prefix, followed by each of the choices.
fn extended(prefixes: Vec<Vec<String>>, choices: &[&str]) -> Vec<Vec<String>> {
    let mut longer = Vec::new();
    for prefix in prefixes {
        for (mut copy, word) in std::iter::repeat_n(prefix, choices.len()).zip(choices) {
            copy.push((*word).to_owned());
            longer.push(copy);
        }
    }
    longer
}

/// Whether an example starts with one of the prefixes, or `None` if it is no command.
fn matches(prefixes: &[Vec<String>], example: &Node) -> Option<bool> {
    let mut words = match example.text() {
        Some(line) => shlex::split(line)?,
        None => example.texts().map(str::to_owned).collect(),
    };
    if prefixes.iter().any(|prefix| words.starts_with(prefix)) {
        return Some(true);
    }
    // A program that is named by its full path counts under its last part too.
    let program = words.first_mut()?;
    if program.starts_with('/') {
        *program = program.rsplit('/').next()?.to_owned();
    }
    Some(prefixes.iter().any(|prefix| words.starts_with(prefix)))
}
