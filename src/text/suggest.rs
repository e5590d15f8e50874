//! "Did you mean": the nearest known name.

/// A name with case and separators taken out.
pub(crate) fn loose_key(name: &str) -> String {
    let mut key = name.to_lowercase();
    key.retain(|c| !matches!(c, '-' | '_' | ' '));
    key
}

/// The closest of `known` to `written`, if it is close enough to be a slip.
pub(crate) fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const MAX_NAME_BYTES: usize = 64;
    if written.len() > MAX_NAME_BYTES {
        return None;
    }
    let key = loose_key(written);
    let max_edits = (key.len() / 4).min(2);
    let written_letters = letters(written);
    let mut best = None;
    for name in known {
        // An edit changes the length by one at most, and two letters of the set. That rules most names out cheaply.
        if name.len() + max_edits < key.len() && key.is_ascii() {
            continue;
        }
        let differing_letters = (letters(name) ^ written_letters).count_ones() as usize;
        if name == written || differing_letters > 2 * max_edits {
            continue;
        }
        let candidate = (strsim::osa_distance(&key, &loose_key(name)), name);
        if candidate.0 <= max_edits && best.is_none_or(|best| candidate < best) {
            best = Some(candidate);
        }
    }
    best.map(|(_, name)| name)
}

/// The set of ASCII letters in a name, as one bit for each.
fn letters(name: &str) -> u32 {
    name.bytes()
        .filter(u8::is_ascii_alphabetic)
        .fold(0, |set, letter| set | 1 << (letter & 31))
}

/// ``; did you mean `guess`?`` to follow a sentence, or nothing without a guess.
pub(crate) fn did_you_mean(guess: Option<&str>) -> String {
    match guess {
        Some(guess) => format!("; did you mean `{guess}`?"),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_slips_and_nothing_else() {
        let known = ["Grep", "Glob", "WebFetch", "maxTurns"];
        assert_eq!(nearest("Gerp", known), Some("Grep"));
        assert_eq!(nearest("web_fetch", known), Some("WebFetch"));
        assert_eq!(nearest("max_turn", known), Some("maxTurns"));
        assert_eq!(nearest("codebase", known), None);
    }
}
