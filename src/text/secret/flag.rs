//! Secrets on a command line: `--token x`, `-u user:x`, `-H "Name: x"` and `-pSECRET`.

use std::ops::Range;

use super::assignment::{quoted, word};
use super::name::Name;
use super::value::Suspicion;
use super::{MAX_VALUE_BYTES, Scan, TextKind};
use crate::text::line_around;

/// Programs with a short flag for a password. The MySQL family and the archivers glue it on.
const PASSWORD_FLAGS: &[(&str, &str)] = &[
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("7z ", "-p"),
    ("unrar ", "-p"),
    ("sshpass ", "-p"),
    (" login ", "-p"),
    ("mongo", "-p"),
    ("redis-cli ", "-a"),
    ("sqlcmd ", "-P"),
    ("zip ", "-P"),
];

/// Examines the dash at `at`, if it starts a flag.
pub(super) fn find(scan: &mut Scan, at: usize) {
    let bytes = scan.text.as_bytes();
    let starts_word = at == 0 || b" \t\n\"'[,".contains(&bytes[at - 1]);
    if !starts_word || bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace) {
        return;
    }
    let rest = scan.ahead(at);
    let after =
        rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let flag = &rest[..rest.len() - after.len()];
    let end = at + flag.len();
    let literal = match scan.kind {
        TextKind::Prose => Suspicion::Fair,
        _ => Suspicion::Strong,
    };
    match flag {
        "-H" | "--header" => header(scan, end),
        "-u" | "--user" | "--proxy-user" => user_password(scan, end, literal),
        "-p" | "-P" | "-a" if takes_password(scan, at, flag) && !after.starts_with(['"', '\'']) => {
            // With a space after it, MySQL's `-p` asks for the password, and a database name follows.
            if let Some(range) = argument(scan, end) {
                scan.consider("-p", range, Suspicion::Fair);
            }
        }
        _ if flag.starts_with("-p") && Name::of(flag) != Name::Secret => {
            glued_password(scan, at, literal);
        }
        _ if flag.len() > 2 && !after.starts_with('=') => {
            let name = Name::of(flag);
            if name == Name::Ordinary {
                return;
            }
            scan.has_secret_name = true;
            let suspicion = match name {
                Name::Secret => literal,
                _ => Suspicion::Faint,
            };
            if let Some(range) = argument(scan, end) {
                scan.consider(flag, range, suspicion);
            }
        }
        _ => {}
    }
}

fn takes_password(scan: &Scan, at: usize, flag: &str) -> bool {
    let (before, _) = line_around(scan.text, at, MAX_VALUE_BYTES);
    let statement = before.rsplit([';', '|', '&']).next().unwrap_or(before);
    PASSWORD_FLAGS
        .iter()
        .any(|(program, known)| *known == flag && statement.contains(program))
}

/// `-pSECRET`. After another program it must look like a password, since `-print` and `-p8080` do not.
fn glued_password(scan: &mut Scan, at: usize, literal: Suspicion) {
    let is_quote_next = scan.text[at + 2..].starts_with(['"', '\'']);
    if is_quote_next && scan.text[..at].ends_with(['"', '\'']) {
        return;
    }
    let range = quoted(scan, at + 2).unwrap_or_else(|| word(scan, at + 2));
    let value = &scan.text[range.clone()];
    let is_capitalised = value.len() >= 6 && value.starts_with(char::is_uppercase);
    let suspicion = if takes_password(scan, at, "-p") || is_capitalised {
        literal
    } else if value.contains([':', '=']) {
        Suspicion::Faint
    } else {
        Suspicion::Fair
    };
    scan.consider("-p", range, suspicion);
}

/// The argument after the flag that ends at `end`, past a space or the punctuation of a list.
fn argument(scan: &Scan, end: usize) -> Option<Range<usize>> {
    let after_flag = scan.ahead(end);
    let unquoted = after_flag.trim_start_matches(['"', '\'']);
    let same_line = unquoted.trim_start_matches([' ', '\t', ',', '=']);
    let next_line = same_line.trim_start_matches(['\\', '\r', '\n']);
    let goes_on =
        same_line.starts_with(['\\', '\r', '\n']) && next_line.starts_with([' ', '\t', '-']);
    let mut value = if goes_on {
        next_line.trim_start()
    } else {
        same_line
    };
    if goes_on {
        value = value.strip_prefix("- ").unwrap_or(value);
    }
    if value.len() == unquoted.len() || value.trim_start_matches(['"', '\'']).starts_with('-') {
        return None;
    }
    let start = end + after_flag.len() - value.len();
    Some(quoted(scan, start).unwrap_or_else(|| word(scan, start)))
}

/// `-H "Name: value"`. A header with a secret's name is found at its colon, like any other name.
fn header(scan: &mut Scan, end: usize) {
    let Some(range) = argument(scan, end) else {
        return;
    };
    scan.has_secret_name = true;
    if let Some((name, value)) = scan.text[range.clone()].split_once(':')
        && Name::of(name) != Name::Secret
    {
        let value = range.end - value.trim_start().len()..range.end;
        scan.consider(name, value, Suspicion::Weak);
    }
}

/// `-u user:password`. Two numbers are a user and a group.
fn user_password(scan: &mut Scan, end: usize, suspicion: Suspicion) {
    let Some(range) = argument(scan, end) else {
        return;
    };
    let Some((user, password)) = scan.text[range.clone()].split_once(':') else {
        return;
    };
    if user.bytes().all(|byte| byte.is_ascii_digit()) || password.starts_with("//") {
        return;
    }
    scan.has_secret_name = true;
    // Some services take a token in the user's place.
    scan.consider(
        "the token",
        range.start..range.start + user.len(),
        Suspicion::Faint,
    );
    scan.consider(
        "the password",
        range.end - password.len()..range.end,
        suspicion,
    );
}
