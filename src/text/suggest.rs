//! "Did you mean": the nearest known name.

/// A name with case and separators taken out.
pub fn loose_key(name: &str) -> String {
    name.chars()
        .filter(|c| !matches!(c, '-' | '_' | ' '))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The closest of `known` to `written`, if it is close enough to be a slip.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 64;
    if written.len() > LONGEST_NAME {
        return None;
    }
    let key = loose_key(written);
    let (max_edits, key_letters) = ((key.len() / 4).min(2), letters(written));
    known
        .into_iter()
        // An edit changes at most two letters of the set, which rules most names out cheaply.
        .filter(|name| {
            *name != written && (letters(name) ^ key_letters).count_ones() as usize <= 2 * max_edits
        })
        .map(|name| (strsim::osa_distance(&key, &loose_key(name)), name))
        .filter(|(edits, _)| *edits <= max_edits)
        .min()
        .map(|(_, name)| name)
}

fn letters(name: &str) -> u32 {
    name.bytes()
        .filter(u8::is_ascii_alphabetic)
        .fold(0, |set, letter| set | 1 << (letter & 31))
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
