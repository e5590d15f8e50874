//! What the names and values of secrets look like.

use std::ops::Range;

use super::TextKind;

/// Whether a key, variable, flag or header name says that its value is a credential.
pub fn names_secret(name: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "token",
        "secret",
        "password",
        "passwd",
        "passphrase",
        "authorization",
        "credential",
        "credentials",
        "cookie",
        "apikey",
        "accesskey",
        "secretkey",
        "privatekey",
        "authkey",
        "licensekey",
        "subscriptionkey",
    ];
    const LAST_WORDS: &[&str] = &["key", "pass", "pwd", "pat", "auth"];
    if name.starts_with("--no-") {
        return false;
    }
    let qualified = name
        .trim_start_matches('-')
        .rsplit_once(['_', '-'])
        .map(|(_, last)| last);
    let capitalised =
        qualified.is_some_and(|last| last.starts_with(|c: char| c.is_ascii_uppercase()));
    let key = crate::text::loose_key(name);
    if [
        "publickey",
        "sortkey",
        "cachekey",
        "primarykey",
        "projectkey",
    ]
    .iter()
    .any(|ending| key.ends_with(ending))
    {
        return false;
    }
    ENDINGS.iter().any(|ending| key.ends_with(ending))
        || qualified.is_some_and(|last| {
            LAST_WORDS
                .iter()
                .any(|word| last.eq_ignore_ascii_case(word))
                && (capitalised || last == "pass")
        })
}

/// Whether a name merely has a telling word in it, so that its value counts only if it looks generated.
pub(super) fn hints_secret(name: &str) -> bool {
    let is_hint = |word: &str| {
        ["key", "token", "secret", "password", "pass", "pwd", "auth"]
            .iter()
            .any(|hint| word.eq_ignore_ascii_case(hint))
    };
    name.split(['_', '-']).any(is_hint)
}

pub(super) fn is_placeholder(value: &str) -> bool {
    const MARKS: &[&str] = &[
        "example",
        "your",
        "xxxx",
        "****",
        "...",
        "…",
        "placeholder",
        "changeme",
        "change-me",
        "redacted",
        "{{",
    ];
    const WORDS: &[&str] = &[
        "true", "false", "null", "none", "password", "token", "secret", "required", "string",
        "enabled", "disabled", "id_rsa",
    ];
    // The name of a variable that holds the secret, such as `API_KEY` or `args.api_key`.
    let is_identifier = value.contains(['_', '.'])
        && value
            .chars()
            .all(|c| c.is_ascii_alphabetic() || "_.".contains(c));
    if is_identifier && names_secret(value.rsplit('.').next().unwrap_or(value)) {
        return true;
    }
    let value = value.to_ascii_lowercase();
    let is_version = value.contains('.')
        && value
            .chars()
            .all(|c| c.is_ascii_digit() || ".^~<>= x".contains(c));
    is_version
        || (value.starts_with('<') && value.ends_with('>'))
        || MARKS.iter().any(|mark| value.contains(mark))
        || WORDS.contains(&value.as_str())
}

/// A path, address, host or file name: masking one would hide where something goes or what runs.
fn is_location(value: &str) -> bool {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "._-/:".contains(c);
    let host = value.split(['/', ':']).next().unwrap_or(value);
    let suffix = |name: &str| {
        name.rsplit_once('.').is_some_and(|(_, last)| {
            (1..=8).contains(&last.len())
                && (last.bytes().all(|b| b.is_ascii_lowercase())
                    || name.parse::<std::net::Ipv4Addr>().is_ok())
        })
    };
    value.contains("://")
        || ["./", "../", "~/"]
            .iter()
            .any(|start| value.starts_with(start))
        || (value.chars().all(plain) && (value.starts_with('/') || suffix(host) || suffix(value)))
}

pub(super) fn is_credential(value: &str, reading: TextKind) -> bool {
    if is_placeholder(value) || is_location(value) || value.contains('`') || value.contains("$(") {
        return false;
    }
    match reading {
        TextKind::Prose => {
            value.len() >= 16
                && value
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_+/=.".contains(c))
                && value.bytes().filter(u8::is_ascii_digit).count() >= 3
                && value.contains(|c: char| c.is_ascii_alphabetic())
        }
        TextKind::Command | TextKind::Config => {
            value.len() >= 4 && references(value).next().is_none()
        }
    }
}

/// Each `$NAME` or `${NAME}`: the part that is syntax, and the name. A default after `:-` is not syntax.
fn references(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('$').filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let inner = rest
            .strip_prefix("{env:")
            .or(rest.strip_prefix('{'))
            .unwrap_or(rest);
        let name = inner
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()?;
        let braced = inner.len() < rest.len();
        // `pa$sword` is a password, not a reference.
        let whole_word = at == 0
            || text[..at].ends_with(|c: char| c.is_whitespace() || "=:\"'/?&,(-_.".contains(c));
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || braced);
        let closer = [":-", "}"]
            .into_iter()
            .find(|closer| braced && inner[name.len()..].starts_with(closer));
        let end = text.len() - inner.len() + name.len() + closer.map_or(0, str::len);
        (is_name && (braced || whole_word)).then_some((at..end, name))
    })
}

pub fn variables(text: &str) -> impl Iterator<Item = &str> {
    references(text).map(|(_, name)| name)
}

/// The length of a leading `Bearer ` or the like.
pub(super) fn scheme_len(value: &str) -> usize {
    let word = value.split([' ', ':']).next().unwrap_or(value);
    let is_scheme = ["bearer", "basic", "token", "apikey"]
        .iter()
        .any(|scheme| word.eq_ignore_ascii_case(scheme));
    if is_scheme {
        value.len() - value[word.len()..].trim_start_matches([' ', ':']).len()
    } else {
        0
    }
}

/// The parts of a value that are neither its scheme word nor a variable reference.
pub(super) fn literal_parts(value: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut from = scheme_len(value);
    for syntax in references(value)
        .map(|(range, _)| range)
        .chain(std::iter::once(value.len()..value.len()))
    {
        let part = value[from.min(syntax.start)..syntax.start].trim_matches([' ', '}', ':']);
        parts.extend(crate::text::range_in(value, part).filter(|range| !range.is_empty()));
        from = syntax.end;
    }
    parts
}

pub fn has_literal(value: &str) -> bool {
    !literal_parts(value).is_empty()
}
