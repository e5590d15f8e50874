//! What a review examined, and what it did not.

use std::collections::BTreeSet;

use super::rows;
use crate::output::{Badge, Document};
use crate::review::{NEVER_EXAMINED, Review};
use crate::text::{and_list, counted};

/// `Examined 58 files for Claude Code and VS Code, and watched 12 more that could be run.`
pub(crate) fn examined(review: &Review) -> String {
    let mut programs = review.programs_concerned();
    if review.files_examined() == 0 {
        programs.clone_from(&review.programs);
    }
    let titles = and_list(programs.iter().map(|program| program.title));
    let mut sentence = match review.files_examined() {
        0 => format!("Found no files for {titles}"),
        count => format!("Examined {} for {titles}", counted(count, "file")),
    };
    match review.files_watched() {
        0 => {}
        count => sentence += &format!(", and watched {count} more that could be run"),
    }
    sentence + "."
}

/// What this workspace holds and the review left alone, as noun phrases.
fn left_alone(review: &Review) -> Vec<String> {
    let mut phrases: Vec<String> = review
        .not_examined
        .iter()
        .map(|phrase| phrase.to_string())
        .collect();
    let commands = review
        .open_commands()
        .filter_map(|finding| finding.values().first());
    match rows::distinct(commands.map(|command| command.to_string())).as_slice() {
        [] => {}
        [command] if command.len() <= 40 && !command.contains('\n') => {
            phrases.push(format!("whatever `{command}` goes on to run"));
        }
        commands => phrases.push(format!(
            "whatever {} may go on to run through a build tool or a computed name",
            counted(commands.len(), "command")
        )),
    }
    let outside: BTreeSet<&String> = review.reaches().flat_map(|reach| &reach.outside).collect();
    if !outside.is_empty() {
        phrases.push(format!(
            "{} outside the workspace",
            counted(outside.len(), "script")
        ));
    }
    phrases
}

/// All that the review did not examine, as noun phrases.
pub(crate) fn not_examined(review: &Review) -> Vec<String> {
    let mut phrases = left_alone(review);
    phrases.extend(NEVER_EXAMINED.iter().map(|phrase| phrase.to_string()));
    phrases
}

/// The same as the rest of a sentence, with what holds for every workspace kept short.
pub(crate) fn not_examined_briefly(review: &Review) -> String {
    let mut phrases = left_alone(review);
    phrases.push("what prose asks of a model, and code from elsewhere.".to_owned());
    phrases.join("; ")
}

/// Adds the whole list under a heading.
pub(crate) fn add_not_examined(document: &mut Document, review: &Review) {
    document.heading("Not examined");
    for phrase in not_examined(review) {
        document.line().badge(Badge::BULLET).plain(phrase);
    }
}
