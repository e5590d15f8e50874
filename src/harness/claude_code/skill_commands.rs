//! The shell commands that a skill runs while it loads.

use crate::base::limits;
use crate::fs::File;
use crate::text::{Untrusted, count_lines, range_in};

const FENCE: &str = "```";

/// The commands in `text`, which is a slice of `file`, each with its line.
///
/// ``Today is !`date` `` gives `date`, and so does a fenced block that opens with an exclamation mark.
/// The search stops one past muster's limit, so that a caller can tell that there are more.
pub(super) fn find(file: &File, text: &str) -> Vec<(usize, Untrusted)> {
    let mut commands = Vec::new();
    // Lines are counted on from the last command, so that many commands do not cost many passes.
    let mut line = 1;
    let mut counted_to = 0;
    let mut rest = text;
    while commands.len() <= limits::LIST_ITEMS
        && let Some((before, after)) = rest.split_once('!')
    {
        let Some((command, after_command)) = command_at(before, after) else {
            rest = after;
            continue;
        };
        rest = after_command;
        let command = command.trim();
        if !command.is_empty()
            && let Some(range) = range_in(file.raw(), command)
        {
            line += count_lines(&file.raw()[counted_to..range.start]);
            counted_to = range.start;
            commands.push((line, Untrusted::command(command)));
        }
    }
    commands
}

/// The command that an exclamation mark between `before` and `after` opens, and the text after it.
fn command_at<'a>(before: &str, after: &'a str) -> Option<(&'a str, &'a str)> {
    if before.ends_with(FENCE) {
        return after.split_once(FENCE);
    }
    let starts_word = before.is_empty() || before.ends_with(char::is_whitespace);
    if !starts_word {
        return None;
    }
    after.strip_prefix('`')?.split_once('`')
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_command_opens_at_the_start_of_a_word_or_of_a_fence() {
        for (text, expected) in [
            ("a\nnow !`date` and\n!`pwd`", vec![(2, "date"), (3, "pwd")]),
            ("```!\nls -l\n```", vec![(2, "ls -l")]),
            ("Run it!`not this`", vec![]),
            ("!` ` and !`unclosed", vec![]),
        ] {
            let file = File::new(Path::new("SKILL.md").into(), text.into());
            let found = find(&file, file.raw());
            let found: Vec<_> = found
                .iter()
                .map(|(line, text)| (*line, text.raw()))
                .collect();
            assert_eq!(found, expected, "{text:?}");
        }
    }
}
