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
        let words = words(name);
        let joined = words.concat();
        let is_upper_case = !name.contains(|c: char| c.is_ascii_lowercase());
        let is_secret = match words.as_slice() {
            [.., qualifier, last] if last == "key" && is_upper_case => {
                !HARMLESS_KEYS.contains(&qualifier.as_str())
            }
            [.., last] if SECRET_LAST_WORDS.contains(&last.as_str()) => true,
            _ => SECRET_ENDINGS.iter().any(|ending| joined.ends_with(ending)),
        };
        if is_secret {
            Self::Secret
        } else if words.iter().any(|word| HINT_WORDS.contains(&word.as_str())) {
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

/// The lower-case words of `dbPassword`, `DB_PASSWORD` or `--db-password`.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for c in name.chars() {
        if !c.is_ascii_alphabetic() || (c.is_ascii_uppercase() && previous.is_ascii_lowercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_ascii_alphabetic()) {
            word.push(c.to_ascii_lowercase());
        }
        previous = c;
    }
    words.retain(|word| !word.is_empty());
    words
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
    // The operators that do not short-circuit save a branch for each byte.
    byte.is_ascii_alphanumeric() | (byte == b'-') | (byte == b'_')
}
