//! Values given to a secret's name: `TOKEN=x`, `password: x`, `--api-key x`.

use std::ops::Range;

use super::{Hit, TextKind, ahead, shape};
use crate::text::{delimited_len, indent, line_around, range_in};

const LINE_REACH: usize = 512;
const LONGEST_NAME: usize = 80;

/// The secret given to the name that `inside` falls in, if that is what stands there.
pub(super) fn value(text: &str, inside: usize, reading: TextKind) -> Vec<Hit> {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let bytes = text.as_bytes();
    let start = inside
        - bytes[..inside]
            .iter()
            .rev()
            .take(LONGEST_NAME)
            .take_while(in_name)
            .count();
    let end = inside
        + bytes[inside..]
            .iter()
            .take(LONGEST_NAME)
            .take_while(in_name)
            .count();
    let name = &text[start..end];
    let after = ahead(text, end).trim_start_matches(['\\', '"', '\'', '*', '`']);
    let (separator, rest) = match after.trim_start_matches(' ').split_at_checked(1) {
        Some((separator @ ("=" | ":"), rest)) => (separator, rest),
        _ if name.starts_with("--") => (" ", next_argument(after)),
        _ => return Vec::new(),
    };
    let in_query = text[..start].ends_with(['?', '&']) && matches!(name, "key" | "sig");
    let reading = match in_query || shape::names_secret(name) {
        true => reading,
        false if shape::hints_secret(name) && !name.starts_with("--no-") => TextKind::Prose,
        false => return Vec::new(),
    };
    // After `NAME=` a space starts the command, unless there is one before the sign too.
    let spaced = separator != "=" || after.starts_with(' ');
    let rest = if spaced {
        rest.trim_start_matches([' ', '\t'])
    } else {
        rest
    };
    // In JSON the value may stand on the next line, and in Markdown in backticks.
    let rest = if text[end..].starts_with('"') && rest.trim_start().starts_with('"') {
        rest.trim_start()
    } else {
        rest
    };
    let rest = if reading == TextKind::Prose {
        rest.trim_start_matches(['`', '*', ' '])
    } else {
        rest
    };
    if separator == " " && rest.starts_with('-') {
        return Vec::new();
    }
    let Some(at) = range_in(text, rest).map(|range| range.start) else {
        return Vec::new();
    };
    let what = format!("the value of {name}");
    let (before, _) = line_around(text, start, LINE_REACH);
    let lead = before.trim_end_matches(['"', '\'']).trim_end();
    let in_flow = lead.ends_with(['{', ',']);
    let is_key =
        separator == ":" && (in_flow || lead.trim_start_matches([' ', '\t', '-', '#']).is_empty());
    if reading == TextKind::Config && is_key {
        let values = scalar(text, at, in_flow, indent(before));
        if !values
            .iter()
            .any(|range| looks_like_shell(&text[range.clone()]))
        {
            return values
                .into_iter()
                .flat_map(|range| credentials(text, range, &what))
                .collect();
        }
    }
    // In a sentence, a colon after "token" is followed by ordinary words.
    let is_header = name.contains('-') || name.ends_with("uthorization") || name.ends_with("ookie");
    let in_sentence = separator == ":" && !is_header && !text[end..].starts_with(['\\', '"']);
    // In a program, an unquoted value after a spaced sign is an expression.
    let is_expression = separator == "=" && spaced && !rest.starts_with(['"', '\'']);
    let reading = if in_sentence || is_expression {
        TextKind::Prose
    } else {
        reading
    };
    let Some(hit) = phrase(text, at, reading, &what).or_else(|| word(text, at, reading, &what))
    else {
        return default_value(text, at, reading, &what);
    };
    if separator == "=" && is_executed(text, at, name) {
        Vec::new()
    } else {
        vec![hit]
    }
}

/// Skips what parts a flag from its value: a space, or the punctuation of a JSON or YAML list.
fn next_argument(after_flag: &str) -> &str {
    let rest = after_flag.trim_start_matches([' ', ',']);
    let listed = after_flag.starts_with(',');
    match rest.trim_start().strip_prefix("- ") {
        Some(item) => item,
        None if listed
            || rest.starts_with(['\n', '\r'])
                && rest.trim_start_matches(['\n', '\r']).starts_with(' ') =>
        {
            rest.trim_start()
        }
        None if rest.starts_with(['\\']) && rest[1..].starts_with(['\n', '\r']) => {
            rest[1..].trim_start()
        }
        None => rest,
    }
}

fn looks_like_shell(value: &str) -> bool {
    [
        "; ", " | ", "&&", "|sh", ";./", " -", " /", " ./", " ~/", "://",
    ]
    .iter()
    .any(|operator| value.contains(operator))
}

/// Whether the text goes on to run the variable, so that its value is the command.
fn is_executed(text: &str, at: usize, name: &str) -> bool {
    let after = ahead(text, at).replace(['{', '"'], "");
    let evaluates = ["eval ", "base64 -d", "| sh", "|sh", "| bash", "sh -c"]
        .iter()
        .any(|word| after.contains(word));
    after.match_indices(&format!("${name}")).any(|(at, _)| {
        evaluates
            || after[..at]
                .trim_end_matches(' ')
                .ends_with([';', '&', '|', '\n'])
            || after[..at].ends_with("\\n")
    })
}

/// A quoted value with spaces in it, when the quote really opens one.
fn phrase(text: &str, at: usize, reading: TextKind, what: &str) -> Option<Hit> {
    let (before, after) = line_around(text, at, LINE_REACH);
    let quote = after.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let (value, _) = after[1..].split_once(quote)?;
    let opens = before.matches(quote).count() % 2 == 0 && !value.starts_with([' ', ';', '|', '&']);
    (opens && !looks_like_shell(value) && shape::is_credential(value, reading))
        .then(|| Hit {
            range: at + 1 + shape::scheme_len(value)..at + 1 + value.len(),
            credential: Some(what.to_owned()),
        })
        .filter(|hit| !hit.range.is_empty())
}

fn shell_word(text: &str, at: usize) -> &str {
    let rest = ahead(text, at).trim_start_matches(['\\', '"', '\'']);
    let rest = &rest[shape::scheme_len(rest)..];
    let word = rest
        .split(|c: char| c.is_whitespace() || "\\\"'`;&|<>()".contains(c))
        .next()
        .unwrap_or(rest);
    word.trim_end_matches([',', ']'])
}

/// The one shell word at `at`, if it is a credential.
pub(super) fn word(text: &str, at: usize, reading: TextKind, what: &str) -> Option<Hit> {
    let word = shell_word(text, at);
    let range = range_in(text, word)?;
    let is_call = text[range.end..].starts_with('(')
        || word.ends_with('[')
        || word.contains('{')
        || word.starts_with("process.env");
    let is_word = word.len() < 16
        && word
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    (!is_call
        && !word.starts_with(['=', '$'])
        && shape::is_credential(word.trim_end_matches('}'), reading))
    .then(|| Hit {
        range,
        credential: (!is_word).then(|| what.to_owned()),
    })
}

/// The literal in `${NAME:-literal}`.
fn default_value(text: &str, at: usize, reading: TextKind, what: &str) -> Vec<Hit> {
    let word = shell_word(text, at);
    let range = range_in(text, word).filter(|_| word.starts_with("${") && word.contains(":-"));
    range
        .filter(|_| reading != TextKind::Prose)
        .map(|range| credentials(text, range, what))
        .unwrap_or_default()
}

fn credentials(text: &str, value: Range<usize>, what: &str) -> Vec<Hit> {
    let whole = &text[value.clone()];
    let parts = shape::literal_parts(whole)
        .into_iter()
        .map(|part| value.start + part.start..value.start + part.end);
    parts
        .filter(|part| {
            !whole.contains("$(") && shape::is_credential(&text[part.clone()], TextKind::Config)
        })
        .map(|range| Hit {
            range,
            credential: Some(what.to_owned()),
        })
        .collect()
}

/// The lines of the YAML or JSON scalar at `at`, without quotes. An alias gives the scalar at its anchor.
pub(super) fn scalar(text: &str, at: usize, in_flow: bool, key_indent: usize) -> Vec<Range<usize>> {
    let rest = ahead(text, at);
    let first = rest.lines().next().unwrap_or(rest);
    let parts: Vec<&str> = match rest.as_bytes().first() {
        Some(b'"' | b'\'') => {
            vec![delimited_len(rest).map_or(&first[1..], |length| &rest[1..length - 1])]
        }
        Some(b'{') => Vec::new(),
        Some(b'*') if rest[1..].starts_with(char::is_alphanumeric) => {
            let name = first[1..].split([' ', ',', '}']).next().unwrap_or_default();
            let anchor = format!("&{name} ");
            let before = &text[text.floor_char_boundary(at.saturating_sub(16 * super::REACH))..at];
            let target = before
                .rfind(&anchor)
                .map(|found| &before[found + anchor.len()..]);
            vec![
                target
                    .and_then(|target| target.lines().next())
                    .map_or(first, |line| line.trim_matches(['"', '\''])),
            ]
        }
        _ if in_flow => first
            .split([',', '\n'])
            .take(1)
            .map(before_closing_brace)
            .collect(),
        _ => {
            let is_header = first.starts_with(['|', '>']) && first.len() <= 3;
            let more = rest
                .lines()
                .skip(1)
                .take_while(|line| indent(line) > key_indent || line.trim().is_empty());
            let more = more.take_while(|line| {
                is_header || !(line.contains(": ") || line.trim_end().ends_with(':'))
            });
            let first = first.split(" #").next().filter(|_| !is_header);
            first
                .into_iter()
                .chain(more.map(|line| line.trim_start_matches([' ', '\t', '-'])))
                .collect()
        }
    };
    parts
        .into_iter()
        .filter_map(|part| range_in(text, part.trim()))
        .filter(|range| !range.is_empty())
        .collect()
}

fn before_closing_brace(value: &str) -> &str {
    let mut open = 0_usize;
    let closes = |c: char| {
        open += usize::from(c == '{');
        c == '}' && open.checked_sub(1).map(|fewer| open = fewer).is_none()
    };
    value.split(closes).next().unwrap_or(value)
}
