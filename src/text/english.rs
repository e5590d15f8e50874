//! Counts and lists in muster's own sentences.

use std::borrow::Cow;
use std::fmt::Display;

/// A message: fixed words, or words built around a value.
pub(crate) type Message = Cow<'static, str>;

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// All the items joined by commas, or `none`.
pub(crate) fn joined<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    listed(items, usize::MAX)
}

/// The first `max` items joined by commas and then how many more there are, or `none`.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>, max: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(max)
        .map(|item| item.to_string())
        .collect();
    if shown.is_empty() {
        return "none".to_owned();
    }
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn and_list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// `text` with its first letter in upper case, to start a sentence.
pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}
