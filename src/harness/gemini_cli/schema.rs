//! Holds frontmatter to Gemini CLI's schema. One wrong key or value makes the whole file invalid.

use super::data::{DATA, Keys, Type};
use super::dialect;
use crate::agent::Fault;
use crate::format::{Format, Node};
use crate::harness::kit::faults;
use crate::harness::kit::fields::{Checked, Fields};
use crate::text::{Position, joined};

/// Refuses a key that is not among `keys`. `owner` is such as "a remote agent".
pub(super) fn check_no_other_keys(fields: Fields<'_>, keys: &Keys, owner: &str) -> Checked<()> {
    for (key, _) in fields.mapping.pairs() {
        let name = key.text().unwrap_or_default();
        if keys.contains_key(name) {
            continue;
        }
        let guess = DATA.table.guess_key(name);
        let fix = match guess.filter(|guess| keys.contains_key(*guess)) {
            Some(guess) => format!("rename it to `{guess}`"),
            None => format!("remove `{name}`"),
        };
        let cause = format!("`{name}` is not a key of {owner}");
        return Err(Fault::at(Position::line(key.line), cause, fix));
    }
    Ok(())
}

/// Checks the value of each of `keys` that is written.
pub(super) fn check_types(fields: Fields<'_>, keys: &Keys) -> Checked<()> {
    for (key, value) in fields.mapping.pairs() {
        let name = key.text().unwrap_or_default();
        if let Some(wanted) = keys.get(name) {
            check_type(fields, name, value, wanted)?;
        }
    }
    Ok(())
}

/// Checks the value of the key `name`.
pub(super) fn check_type(
    fields: Fields<'_>,
    name: &str,
    value: &Node,
    wanted: &Type,
) -> Checked<()> {
    if !fits(value, wanted) {
        let (words, fix) = describe(wanted);
        let (cause, fix) = match (value.text(), wanted) {
            _ if value.is_null() => (
                format!("`{name}` has no value"),
                "give it a value, or remove the key",
            ),
            (Some(_), Type::FilledText | Type::Url | Type::Json | Type::OneOf(_)) => {
                (format!("`{name}` must be {words}"), fix)
            }
            (None, Type::Count) if value.number().is_some() => {
                (format!("`{name}` must be {words}"), fix)
            }
            _ => (
                format!("`{name}` is {}, not {words}", dialect::shape(value)),
                fix,
            ),
        };
        return Err(faults::in_value(fields.file, value.line, cause, fix));
    }
    if matches!(wanted, Type::Texts | Type::TextMapping)
        && let Some(item) = value.children().find(|item| item.text().is_none())
    {
        let cause = format!("an item of `{name}` is {}, not text", dialect::shape(item));
        return Err(faults::in_value(fields.file, item.line, cause, "quote it"));
    }
    Ok(())
}

fn fits(value: &Node, wanted: &Type) -> bool {
    let text = value.text();
    match wanted {
        Type::Text => text.is_some(),
        Type::FilledText => text.is_some_and(|text| !text.is_empty()),
        Type::Url => text.is_some_and(is_url),
        Type::Json => text.is_some_and(|text| Format::Json.parse(text).is_ok()),
        Type::OneOf(words) => words.iter().any(|word| text == Some(word)),
        Type::Number => value.number().is_some_and(|number| !number.is_nan()),
        Type::Count => value
            .number()
            .is_some_and(|number| number > 0.0 && number.fract() == 0.0),
        Type::Boolean => value.is_true() || value.is_false(),
        Type::Texts => value.is_list(),
        Type::Mapping | Type::TextMapping => value.is_map(),
    }
}

/// The words for a type, and what to do about a value of another.
fn describe(wanted: &Type) -> (String, &'static str) {
    let (words, fix) = match wanted {
        Type::Text => ("text", "quote the value"),
        Type::FilledText => ("text that is not empty", "give it a value in quotes"),
        Type::Url => (
            "a URL",
            "write a whole address, such as https://example.com",
        ),
        Type::Json => ("text that holds JSON", "write valid JSON in a `|` block"),
        Type::OneOf(words) => {
            let quoted: Vec<String> = words.iter().map(|word| format!("`{word}`")).collect();
            return (quoted.join(" or "), "correct the value, or remove the key");
        }
        Type::Number => ("a number", "write a number without quotes"),
        Type::Count => ("a whole number above 0", "write a number such as 10"),
        Type::Boolean => ("a boolean", "write true or false"),
        Type::Texts => ("a list", "write a list in brackets, such as [a, b]"),
        Type::Mapping | Type::TextMapping => ("a mapping", "write `key: value` lines under it"),
    };
    (words.to_owned(), fix)
}

/// Whether JavaScript's `URL` could accept the text. In doubt it does, so that no address is hidden from a review.
fn is_url(text: &str) -> bool {
    let text = text.replace(['\t', '\n', '\r'], "");
    let Some((scheme, rest)) = text.trim_matches(|c| c <= ' ').split_once(':') else {
        return false;
    };
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && !scheme.contains(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
    if !scheme.eq_ignore_ascii_case("http") && !scheme.eq_ignore_ascii_case("https") {
        return is_scheme;
    }
    let from_authority = rest.trim_start_matches(['/', '\\']);
    let authority = from_authority.split(['/', '\\', '?', '#']).next();
    let host = authority.and_then(|authority| authority.rsplit('@').next());
    host.is_some_and(|host| !host.is_empty() && !host.contains([' ', '<', '>', '^', '|']))
}

/// The agent's name, which is made of lower-case letters, digits, `-` and `_`.
pub(super) fn name(fields: Fields<'_>) -> Checked<String> {
    let name = fields.required("name")?;
    if name.contains(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-' | '_')) {
        return Err(faults::in_value(
            fields.file,
            fields.node("name").line,
            "`name` holds something other than lower-case letters, digits, `-` and `_`",
            "write a name such as `code-reviewer`",
        ));
    }
    Ok(name.into_owned())
}

/// Checks an `auth` mapping, whose `type` must be one of `types`.
pub(super) fn check_auth(auth: Fields<'_>, types: &[&str]) -> Checked<()> {
    let written = auth.node("type").text().unwrap_or_default();
    match DATA.schema.auth.get(written) {
        Some(keys) if types.contains(&written) => check_types(auth, keys),
        _ => Err(Fault::at(
            Position::line(auth.mapping.line),
            "`auth` has no `type` that exists here",
            format!("give it one of these types: {}", joined(types)),
        )),
    }
}
