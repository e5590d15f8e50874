//! Finds credentials in text and masks them.
//!
//! This works on raw text, not on parsed values, so a secret on a broken line is still masked. A mask has the
//! length of what it covers, so offsets and byte counts hold for the masked text too.

mod assignment;
mod headers;
mod shape;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

pub use shape::{has_literal, names_secret, variables};

/// What kind of text is being read, which decides how readily a value counts as a secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextKind {
    /// Instructions, full of examples: only values that look generated.
    #[default]
    Prose,
    /// Shell text: any literal given to a secret's name, but never more than one word.
    Command,
    /// YAML or JSON: as for commands, and also whole values and every header.
    Config,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub range: Range<usize>,
    /// What the credential is, or `None` for a value that is masked only because it is a header.
    pub credential: Option<String>,
}

/// A prefix, the least number of characters after it, and whose token it is.
const TOKEN_FORMATS: &[(&str, usize, &str)] = &[
    ("ghp_", 30, "a GitHub token"),
    ("gho_", 30, "a GitHub token"),
    ("ghs_", 30, "a GitHub token"),
    ("ghu_", 30, "a GitHub token"),
    ("github_pat_", 30, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("sk-", 20, "an API key"),
    ("sk_live_", 16, "a Stripe key"),
    ("rk_live_", 16, "a Stripe key"),
    ("xoxb-", 16, "a Slack token"),
    ("xoxp-", 16, "a Slack token"),
    ("hooks.slack.com/services/", 30, "a Slack webhook"),
    ("AKIA", 16, "an AWS access key"),
    ("AIza", 35, "a Google API key"),
    ("npm_", 36, "an npm token"),
    ("hf_", 30, "a Hugging Face token"),
    ("eyJ", 60, "a JSON web token"),
];
/// Parts of a secret's name. Most lack their first letter, which may be in either case.
const NAME_CUES: &[&str] = &[
    "oken",
    "OKEN",
    "ecret",
    "ECRET",
    "assw",
    "assphrase",
    "PASS",
    "_pass",
    "_PWD",
    "_PAT",
    "key",
    "Key",
    "KEY",
    "auth",
    "Pwd",
    "uthorization",
    "AUTH",
    "redential",
    "REDENTIAL",
    "ookie",
    "COOKIE",
    "sig=",
];
const URL: &str = "://";
const BEARER: &str = "earer ";
const PEM: &str = "PRIVATE KEY";
const HEADERS: &str = "eaders";
const USER_FLAGS: [&str; 4] = [" -u ", "--user ", "--user=", "\"-u\","];

static CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let prefixes = TOKEN_FORMATS.iter().map(|(prefix, ..)| *prefix);
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(
            prefixes
                .chain([URL, BEARER, PEM, HEADERS])
                .chain(USER_FLAGS)
                .chain(NAME_CUES.iter().copied()),
        )
        .expect("the cues are a few short literals")
});

/// Every secret in `text`, in order and without overlaps.
pub fn find(text: &str, reading: TextKind) -> Vec<Hit> {
    const SHORTEST: usize = 8;
    let mut hits: Vec<Hit> = Vec::new();
    if text.len() < SHORTEST {
        return hits;
    }
    let (mut masked_to, mut headers_to) = (0, 0);
    let cues: Vec<_> = CUES.find_iter(text).collect();
    let whole = text;
    for (at, cue) in cues.iter().enumerate() {
        if cue.start() < masked_to {
            continue;
        }
        let text = cues
            .get(at + CUES_IN_REACH)
            .map_or(whole, |far| &whole[..far.start()]);
        let known = hits.len();
        match (
            TOKEN_FORMATS.get(cue.pattern().as_usize()),
            &text[cue.range()],
        ) {
            (Some(format), _) => hits.extend(formatted_token(text, cue.range(), format)),
            (_, URL) => hits.extend(url_password(text, cue.end(), reading)),
            (_, PEM) => hits.extend(private_key(text, cue.range())),
            (_, BEARER) => {
                let is_no_word = |hit: &Hit| {
                    !text[hit.range.clone()]
                        .bytes()
                        .all(|byte| byte.is_ascii_alphabetic() || b".:".contains(&byte))
                };
                hits.extend(
                    assignment::word(text, cue.end(), reading, "a bearer token").filter(is_no_word),
                );
            }
            (_, HEADERS) if reading == TextKind::Config && cue.start() >= headers_to => {
                headers_to = headers::values(whole, cue.range(), &mut hits);
                continue;
            }
            (_, HEADERS) => {}
            (_, flag) if USER_FLAGS.contains(&flag) => {
                hits.extend(user_password(text, cue.end(), reading))
            }
            _ => hits.extend(assignment::value(text, cue.start(), reading)),
        }
        masked_to = hits[known..]
            .iter()
            .fold(masked_to, |end, hit| end.max(hit.range.end));
    }
    if reading == TextKind::Config {
        hits.extend(behind_escapes(text));
    }
    hits.sort_by_key(|hit| hit.range.start);
    hits.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            kept.credential = kept.credential.take().or(next.credential.take());
        }
        overlaps
    });
    hits
}

/// Secrets in double-quoted strings that show only once the escapes are read.
fn behind_escapes(text: &str) -> Vec<Hit> {
    let (mut hits, mut from) = (Vec::new(), if text.contains('\\') { 0 } else { text.len() });
    while let Some(start) = text[from..].find('"').map(|at| from + at) {
        let line = ahead(text, start).lines().next().unwrap_or("\"");
        let literal = &line[..super::delimited_len(line).unwrap_or(line.len())];
        from = start + literal.len();
        let Some(decoded) = literal
            .contains('\\')
            .then(|| serde_json::from_str::<String>(literal).ok())
            .flatten()
        else {
            continue;
        };
        for hit in find(&decoded, TextKind::Command) {
            let places = decoded[hit.range]
                .split(['/', '"', '\n'])
                .filter(|piece| piece.len() >= 4)
                .filter_map(|piece| Some((literal.find(piece)?, piece.len())));
            hits.extend(places.map(|(at, length)| Hit {
                range: start + at..start + at + length,
                credential: hit.credential.clone(),
            }));
        }
    }
    hits
}

pub fn mask(text: &str, reading: TextKind) -> Cow<'_, str> {
    cover(text, &find(text, reading))
}

/// `text` with a star for each byte of each hit. Line ends are kept.
pub fn cover<'a>(text: &'a str, hits: &[Hit]) -> Cow<'a, str> {
    if hits.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    for hit in hits {
        masked.push_str(&text[masked.len()..hit.range.start]);
        let stars = text[hit.range.clone()].bytes().map(|b| {
            if matches!(b, b'\n' | b'\r') {
                b as char
            } else {
                '*'
            }
        });
        masked.extend(stars);
    }
    masked.push_str(&text[masked.len()..]);
    Cow::Owned(masked)
}

/// How far a scan looks from a cue, in bytes and in further cues, which keeps a text of cues from being slow.
const REACH: usize = 4096;
const CUES_IN_REACH: usize = 32;

fn ahead(text: &str, from: usize) -> &str {
    &text[from..text.floor_char_boundary(from + REACH)]
}

fn formatted_token(
    text: &str,
    prefix: Range<usize>,
    &(spelling, least, owner): &(&str, usize, &str),
) -> Option<Hit> {
    if text[..prefix.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_') {
        return None;
    }
    let separator = match spelling {
        "eyJ" => '.',
        path if path.ends_with('/') => '/',
        _ => '-',
    };
    let rest = ahead(text, prefix.end);
    let token = rest
        .split(|c: char| !c.is_ascii_alphanumeric() && !['-', '_', separator].contains(&c))
        .next()?;
    // Other base64 starts with `eyJ` too, and may be a command's payload.
    let well_formed = token.len() >= least && (separator != '.' || token.matches('.').count() >= 2);
    let varied = token.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    let is_host_or_file = rest[token.len()..]
        .strip_prefix('.')
        .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_lowercase()));
    (well_formed && varied && !is_host_or_file && !shape::is_placeholder(token)).then(|| Hit {
        range: prefix.end..prefix.end + token.len(),
        credential: Some(owner.to_owned()),
    })
}

fn url_password(text: &str, start: usize, reading: TextKind) -> Option<Hit> {
    let authority = ahead(text, start)
        .split(|c: char| c.is_whitespace() || "/?\\\"'`;|<>".contains(c))
        .next()?;
    let (user_info, _) = authority.rsplit_once('@')?;
    let (password, reading) = user_info
        .split_once(':')
        .map_or((user_info, TextKind::Prose), |(_, rest)| (rest, reading));
    let end = start + user_info.len();
    shape::is_credential(password, reading).then(|| Hit {
        range: end - password.len()..end,
        credential: Some("a password in an address".to_owned()),
    })
}

fn user_password(text: &str, start: usize, reading: TextKind) -> Option<Hit> {
    let (user, _) = ahead(text, start)
        .split_whitespace()
        .next()?
        .split_once(':')?;
    let at = start + text[start..].find(':')? + 1;
    let is_id = user.bytes().all(|byte| byte.is_ascii_digit());
    assignment::word(text, at, reading, "a password").filter(|_| !is_id)
}

fn private_key(text: &str, label: Range<usize>) -> Option<Hit> {
    let (before, after) = super::line_around(text, label.end, 64);
    let start = label.end
        + after
            .find("-----")
            .filter(|_| before.contains("-----BEGIN"))?
        + "-----".len();
    // An encrypted key has `Name: value` lines first.
    let is_preamble = |line: &&str| {
        line.trim().is_empty()
            || ["Proc-Type:", "DEK-Info:"]
                .iter()
                .any(|name| line.trim_start().starts_with(name))
    };
    let start = start
        + ahead(text, start)
            .split_inclusive('\n')
            .take_while(is_preamble)
            .map(str::len)
            .sum::<usize>();
    let encoded = |c: char| c.is_ascii_alphanumeric() || c.is_whitespace() || "+/=\\".contains(c);
    let key = text[start..].split(|c| !encoded(c)).next()?;
    let key = key.trim_end();
    // A line of words after the label is not key material, and masking it could hide a command.
    let is_key = key.len() >= 40
        && key
            .split_whitespace()
            .rev()
            .skip(1)
            .all(|line| line.len() >= 40);
    is_key.then(|| Hit {
        range: start..start + key.len(),
        credential: Some("a private key".to_owned()),
    })
}

#[cfg(test)]
mod tests;
