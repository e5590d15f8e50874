//! The order in which an English locale sorts file names.

use gix::utils::str::decompose;

/// ASCII punctuation, in sorting order. All of it goes before digits and letters.
const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
/// The usual combining accents, in sorting order. The others follow them.
const ACCENTS: &str = "\u{301}\u{300}\u{306}\u{302}\u{30c}\u{30a}\u{308}\u{30b}\u{303}\u{307}\u{338}\u{327}\u{328}\u{304}";

/// Sorts names by their letters, then by their accents, then with lower case first.
///
/// So `ea` < `éa` < `Éa` < `eb`. Scripts other than Latin go last by code point, which is an approximation.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey {
    // The derived order compares these fields from top to bottom.
    letters: Vec<Weight>,
    /// Zero for each letter, and a rank from one for each accent.
    accents: Vec<usize>,
    capitals: Vec<bool>,
}

/// The place of a character that is no accent. The variants are in sorting order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// Its offset in [`PUNCTUATION`].
    Punctuation(usize),
    Symbol(char),
    Alphanumeric(char),
}

impl Weight {
    fn of(c: char) -> Self {
        if c.is_alphanumeric() {
            return Self::Alphanumeric(c);
        }
        match PUNCTUATION.find(c) {
            Some(rank) => Self::Punctuation(rank),
            None => Self::Symbol(c),
        }
    }
}

impl SortKey {
    /// The key of a file name.
    pub(super) fn of(name: &str) -> Self {
        let mut key = Self::default();
        // Decomposing turns `é` into `e` and a combining accent.
        for written in decompose(name.into()).chars() {
            key.capitals.push(written.is_uppercase());
            for lower in written.to_lowercase() {
                key.push_spelt_out(lower);
            }
        }
        key
    }

    fn push_spelt_out(&mut self, c: char) {
        match spelt_out(c) {
            Some(parts) => {
                for part in parts.chars() {
                    self.push(part);
                }
            }
            None => self.push(c),
        }
    }

    fn push(&mut self, c: char) {
        if is_combining_accent(c) {
            // Every code point of an accent is larger than any offset in `ACCENTS`.
            let rank = ACCENTS.find(c).unwrap_or(c as usize);
            self.accents.push(1 + rank);
        } else {
            self.accents.push(0);
            self.letters.push(Weight::of(c));
        }
    }
}

fn is_combining_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

/// Letters that sort as base letters and an accent, although Unicode does not decompose them.
fn spelt_out(letter: char) -> Option<&'static str> {
    match letter {
        'ø' => Some("o\u{338}"),
        'ł' => Some("l\u{335}"),
        'đ' => Some("d\u{335}"),
        'ħ' => Some("h\u{335}"),
        'ð' => Some("d\u{36f}"),
        'æ' => Some("a\u{36f}e"),
        'œ' => Some("o\u{36f}e"),
        'ß' => Some("s\u{36f}s"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::SortKey;

    /// Each line is in the order that `localeCompare` gives under Node.
    #[test]
    fn names_sort_as_in_an_english_locale() {
        for line in [
            "10.md 9.md a.md b.md B.md x_1.md x-1.md x.md x1.md",
            "ea éa Éa èa ĕa êa ěa ëa ẽa ėa ȩa ęa ēa ẹa eb",
            "€ 1 aea æa aeb af da đb dc la łb lc oa öa õa øa ōa ob oe œ of ssa ßa ssb",
        ] {
            let mut names: Vec<&str> = line.split(' ').rev().collect();
            names.sort_by_key(|name| SortKey::of(name));
            assert_eq!(names.join(" "), line);
        }
    }
}
