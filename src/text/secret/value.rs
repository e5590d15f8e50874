//! What a value looks like: a secret, a stand-in for one, a place, or a command.

use super::name::Name;
use super::usage::is_program;

/// How much the surroundings say that a value is a secret. The less they do, the more its looks must.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspicion {
    /// Only a random value is masked.
    Faint,
    /// A long value with several digits is masked too. This suits a word in a sentence.
    Weak,
    /// Any value that a person would choose as a password is masked.
    Fair,
    /// Any literal is masked, apart from a placeholder.
    Strong,
    /// Any literal is masked.
    Header,
}

impl Suspicion {
    /// For a value that is plainly a literal: quoted, a shell word, or parsed.
    pub(super) fn of_literal(name: Name) -> Self {
        match name {
            Name::Secret => Self::Strong,
            Name::Hint => Self::Weak,
            Name::Ordinary => Self::Faint,
        }
    }
}

pub(super) fn deserves_mask(value: &str, suspicion: Suspicion) -> bool {
    if suspicion == Suspicion::Header {
        return true;
    }
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_one_word = !value.contains(char::is_whitespace);
    let has_letter = value.contains(|c: char| c.is_ascii_alphabetic());

    let is_suspect = match suspicion {
        Suspicion::Faint => false,
        Suspicion::Weak => is_one_word && has_letter && value.len() >= 16 && digits >= 3,
        Suspicion::Fair => value.split_whitespace().any(could_be_password),
        Suspicion::Strong | Suspicion::Header => value.len() >= 4,
    };
    (is_suspect && !is_placeholder(value)) || (is_one_word && looks_random(value))
}

fn could_be_password(word: &str) -> bool {
    word.len() >= 8
        && word.contains(|c: char| c.is_ascii_digit())
        && word.contains(|c: char| c.is_ascii_alphabetic())
}

/// Whether a value under a secret's name is believable enough to report.
///
/// `is_live` is for a command or a setting, which is in use, as opposed to an example in prose.
/// There a long passphrase with a number in it counts too.
pub(super) fn is_credential(value: &str, is_live: bool) -> bool {
    let has_number = value
        .split(|c: char| !c.is_ascii_digit())
        .any(|digits| digits.len() >= 4);
    let is_passphrase = is_live
        && value.len() >= 16
        && has_number
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && !value.contains(char::is_whitespace);
    let is_random = value.split([' ', ';']).any(looks_random);
    (is_random || is_passphrase) && !is_placeholder(value) && !is_example(value)
}

/// Whether letters, case and digits alternate as they do in generated text.
///
/// `Zq7Lm2Vx9Rt4` switches at 7 of 12 characters. `getAccessToken2024` does at 3 of 18.
pub(super) fn looks_random(value: &str) -> bool {
    let mut length = 0;
    let mut switches = 0;
    let mut previous = b' ';
    for byte in value.bytes() {
        if byte.is_ascii_alphanumeric() {
            length += 1;
            let changes_kind = previous.is_ascii_alphanumeric()
                && previous.is_ascii_digit() != byte.is_ascii_digit();
            let starts_hump = previous.is_ascii_lowercase() && byte.is_ascii_uppercase();
            switches += usize::from(changes_kind || starts_hump);
        }
        previous = byte;
    }
    // A short value needs more switches, since a short word can have them by chance.
    let percent_needed = match length {
        0..10 => return false,
        10..16 => 35,
        _ if value.contains(|c: char| c.is_ascii_digit()) => 20,
        _ => 24,
    };
    switches * 100 >= length * percent_needed
}

/// Whether the value only stands for a secret, so that there is nothing to hide.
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
        "true", "false", "null", "none", "password", "token", "secret", "required", "optional",
        "string", "enabled", "disabled", "read", "write", "include", "omit", "oauth", "id_rsa",
    ];
    let lower = value.to_ascii_lowercase();
    let is_version = lower.contains('.')
        && lower
            .chars()
            .all(|c| c.is_ascii_digit() || ".^~<>= x".contains(c));
    let is_bracketed = matches!(
        lower.as_bytes(),
        [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']'] | [b'%', .., b'%']
    );
    is_version
        || (is_bracketed && !looks_random(value))
        || names_variable(value)
        || MARKS.iter().any(|mark| lower.contains(mark))
        || WORDS.contains(&lower.as_str())
}

/// Whether the value is the name of a variable that holds the secret, such as `args.api_key`.
fn names_variable(value: &str) -> bool {
    let is_identifier = value.contains(['_', '.'])
        && value
            .chars()
            .all(|c| c.is_ascii_alphabetic() || "_.".contains(c));
    let last = value.rsplit('.').next().unwrap_or(value);
    let starts_like_code = ["process.env", "os.environ", "self.", "this.", "args."]
        .iter()
        .any(|start| value.starts_with(start));
    starts_like_code || (is_identifier && value != last && Name::of(last) == Name::Secret) || {
        let is_upper_case = !value.contains(|c: char| c.is_ascii_lowercase());
        is_identifier && is_upper_case && Name::of(last) == Name::Secret
    }
}

/// Whether the value was plainly typed for a test or a manual. It is masked, but not reported.
pub(super) fn is_example(value: &str) -> bool {
    const MARKS: &[&str] = &[
        "test",
        "fake",
        "dummy",
        "sample",
        "mock",
        "demo",
        "secret",
        "password",
        "invalid",
        "abc123",
        "12345",
        "abcdef",
        "000000",
        "a1b2c3d4",
        "deadbeef",
        // The digits 1 to 0 in base 64, as in the sample JSON web token that manuals use.
        "mjm0nty3odkw",
    ];
    let lower = value.to_ascii_lowercase();
    MARKS.iter().any(|mark| lower.contains(mark))
}

/// Whether masking the value would hide where something goes, or what runs.
pub(super) fn must_be_shown(value: &str) -> bool {
    is_location(value) || is_command(value)
}

/// An address, a path, a host or the name of a file.
fn is_location(value: &str) -> bool {
    const ROOTS: &[&str] = &["./", "../", "~/", ".\\", "..\\"];
    if value.contains("://") || ROOTS.iter().any(|root| value.starts_with(root)) {
        return true;
    }
    let has_drive = matches!(value.as_bytes(), [_, b':', b'\\' | b'/', ..]);
    let is_rooted =
        has_drive || value.starts_with('/') || (value.starts_with('$') && value.contains('/'));
    if looks_random(value) && !(is_rooted && value.contains('.')) {
        return false;
    }
    let is_plain = value
        .chars()
        .all(|c| c.is_alphanumeric() || "._-/:\\@".contains(c));
    let host = value.split(['/', ':']).next().unwrap_or(value);
    is_rooted || (is_plain && (has_known_suffix(host) || has_known_suffix(value)))
}

/// Whether a name ends like a host or a file. `hunter2.secure` does not.
fn has_known_suffix(name: &str) -> bool {
    const SUFFIXES: &str = "com net org edu gov dev app xyz top info biz site online cloud tech link \
        club shop live onion test invalid example local localhost internal lan \
        json yaml yml toml txt env pem key crt pub conf cfg ini bash zsh mjs cjs ps1 bat cmd exe jar";
    let Some((_, suffix)) = name.rsplit_once('.') else {
        return false;
    };
    // Two letters are a country, or an ending such as `sh` or `py`.
    let is_short = suffix.len() == 2 && suffix.bytes().all(|byte| byte.is_ascii_lowercase());
    is_short
        || SUFFIXES.split(' ').any(|known| known == suffix)
        || name.parse::<std::net::Ipv4Addr>().is_ok()
}

/// Shell text, as opposed to a password that happens to hold a space or a backtick.
pub(crate) fn is_command(value: &str) -> bool {
    let has_substitution = (value.contains("$(") && value.contains([')', ' ']))
        || (value.starts_with('`') && value[1..].contains(['`', ' ']));
    if has_substitution {
        return true;
    }
    if !value.contains(' ') {
        return false;
    }
    let starts_with_program = value
        .split([';', '|', '&'])
        .filter_map(|statement| statement.split_whitespace().next())
        .any(is_program);
    starts_with_program
        || value.contains(" | ")
        || value.contains(" && ")
        || value.split_whitespace().any(is_location)
}
