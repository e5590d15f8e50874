//! What the name of a key, variable, flag or header says about its value.

/// A name that ends with one of these holds a secret, however its words are joined.
const SECRET_ENDINGS: &[&str] = &[
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "authorization",
    "credential",
    "credentials",
    "cookie",
    "apikey",
    "accesskey",
    "accountkey",
    "secretkey",
    "privatekey",
    "masterkey",
    "signingkey",
    "encryptionkey",
    "authkey",
    "licensekey",
    "subscriptionkey",
];
/// These say so only as a word of their own, since `bypass` and `compat` end with them too.
const SECRET_LAST_WORDS: &[&str] = &["pass", "pwd", "pw", "pat", "auth", "creds"];
const HINT_WORDS: &[&str] = &[
    "key",
    "token",
    "secret",
    "password",
    "pass",
    "auth",
    "sig",
    "signature",
    "session",
    "sid",
];
/// Words before `KEY` that make it a lookup key, or one that is meant to be public.
const HARMLESS_KEYS: &[&str] = &[
    "public",
    "publishable",
    "anon",
    "site",
    "sort",
    "cache",
    "primary",
    "foreign",
    "partition",
    "project",
    "storage",
    "idempotency",
];

/// How strongly a name suggests that its value is a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Ordinary,
    /// It has a telling word in it, as `--key` and `SECRET_KEY_BASE` do.
    Hint,
    Secret,
}

impl Name {
    pub(super) fn of(name: &str) -> Self {
        if !has_telling_letters(name) || name.starts_with("--no-") {
            return Self::Ordinary;
        }
        let mut from_last = words_from_last(name);
        let (last, qualifier) = (from_last.next().unwrap_or_default(), from_last.next());
        let is_upper_case = !name.contains(|c: char| c.is_ascii_lowercase());
        let is_secret = match qualifier {
            Some(qualifier) if is_upper_case && last == "KEY" => {
                !is_among(HARMLESS_KEYS, qualifier)
            }
            _ => {
                is_among(SECRET_LAST_WORDS, last)
                    || SECRET_ENDINGS
                        .iter()
                        .any(|ending| letters_end_with(name, ending))
            }
        };
        if is_secret {
            Self::Secret
        } else if words_from_last(name).any(|word| is_among(HINT_WORDS, word)) {
            Self::Hint
        } else {
            Self::Ordinary
        }
    }
}

/// Every name that is not ordinary has one of these in it, or ends in `pw`.
const TELLING_LETTERS: [&[u8; 3]; 12] = [
    b"key", b"tok", b"sec", b"pas", b"pat", b"pwd", b"aut", b"cre", b"coo", b"sig", b"ses", b"sid",
];

/// A cheap test that rules out most names before any is split into words.
fn has_telling_letters(name: &str) -> bool {
    let telling = TELLING_LETTERS.map(|&[a, b, c]| u32::from_be_bytes([0, a, b, c]));
    // The last three letters are kept as one number, and compared with all twelve at once.
    let mut last_three = 0;
    let mut is_found = false;
    for byte in name.bytes() {
        last_three = (last_three << 8 | u32::from(byte.to_ascii_lowercase())) & 0xFF_FFFF;
        is_found |= telling
            .iter()
            .fold(false, |any, &letters| any | (letters == last_three));
    }
    is_found || last_three.to_be_bytes().ends_with(b"pw")
}

/// The words of `dbPassword`, `DB_PASSWORD` or `--db-password`, the last one first.
fn words_from_last(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
        let bytes = rest.as_bytes();
        let start =
            (0..bytes.len()).rfind(|&at| at == 0 || starts_a_word(bytes[at - 1], bytes[at]))?;
        let word;
        (rest, word) = rest.split_at(start);
        Some(word)
    })
}

fn starts_a_word(previous: u8, letter: u8) -> bool {
    !previous.is_ascii_alphabetic()
        || (previous.is_ascii_lowercase() && letter.is_ascii_uppercase())
}

fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `name` ends with `ending`, whatever its case and its separators.
fn letters_end_with(name: &str, ending: &str) -> bool {
    let letters = name.bytes().rev().filter(u8::is_ascii_alphabetic);
    letters
        .map(|letter| letter.to_ascii_lowercase())
        .take(ending.len())
        .eq(ending.bytes().rev())
}

/// Whether a key holds request headers, as `headers` and `http_headers` do.
///
/// A key such as `env_http_headers` holds the names of variables, which a reviewer must see.
pub(crate) fn names_headers(key: &str) -> bool {
    let ending = key.as_bytes().last_chunk::<7>();
    ending.is_some_and(|ending| ending.eq_ignore_ascii_case(b"headers")) && !key.starts_with("env")
}

/// Whether a byte can be part of a name or a token: a letter, a digit, `-` or `_`.
pub(super) fn is_name_byte(byte: u8) -> bool {
    // A table takes no branches, which the processor would often mispredict here.
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
