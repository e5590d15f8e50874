//! Control and invisible characters: where they are, whether they are ordinary, and what they spell.

use super::window::{self, Window};
use std::ops::Range;

use unicode_properties::UnicodeEmoji;

/// Scripts in which a zero-width joiner or non-joiner shapes a word: Arabic, Indic, Myanmar, Khmer and Mongolian.
const JOINING_SCRIPTS: &[Range<u32>] =
    &[0x600..0xE00, 0x1000..0x10A0, 0x1780..0x18B0, 0xFB50..0xFF00];
const RIGHT_TO_LEFT_SCRIPTS: &[Range<u32>] = &[0x590..0x900, 0xFB1D..0xFF00];
/// Scripts that mark the ends of words with a zero-width space: Thai, Lao, Myanmar and Khmer.
const UNSPACED_SCRIPTS: &[Range<u32>] = &[0xE00..0x10A0, 0x1780..0x1800];
/// Each printable ASCII character has an invisible tag character this much further on.
const TAG_BASE: u32 = 0xE0000;

/// What a run of invisible characters is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    /// It is part of an emoji or a word, and is drawn as it is.
    Ordinary,
    /// It cannot hide anything, but is not for a terminal. It is drawn as a marker.
    Harmless,
    /// It hides or reorders text. It is drawn as a marker, and reported.
    Hiding,
}

/// Adjacent invisible characters.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub range: Range<usize>,
    pub intent: Intent,
}

/// Whether `c` is a control or draws nothing. Tab and line feed are layout, and do not count.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c as u32,
        0..=8 | 0x0B..=0x1F | 0x7F..=0x9F | 0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5
        | 0x180B..=0x180F | 0x200B..=0x200F | 0x2028..=0x202E | 0x2060..=0x206F | 0x3164
        | 0xFE00..=0xFE0F | 0xFEFF | 0xFFA0 | 0xFFF0..=0xFFFB | 0xFFFE | 0xFFFF | 0x13430..=0x1343F
        | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

/// Every run of invisible characters in `text`.
pub(crate) fn runs(text: &str) -> impl Iterator<Item = Run> {
    let mut end = 0;
    let mut has_line_feeds = None;
    std::iter::from_fn(move || {
        let start = next_invisible(text, end)?;
        end = text.len() - text[start..].trim_start_matches(is_invisible).len();
        let run = &text[start..end];
        let before = text[..start].chars().next_back();
        let after = text[end..].chars().next();
        let intent = if run.bytes().all(|byte| byte == b'\r') {
            // A lone CR overwrites a line on a terminal, unless it is how this text ends its lines.
            let overwrites = after.is_some_and(|c| c != '\n')
                && *has_line_feeds.get_or_insert_with(|| text.contains('\n'));
            if overwrites {
                Intent::Hiding
            } else {
                Intent::Harmless
            }
        } else if let Some(run) = run.strip_suffix('\r').filter(|_| after == Some('\n')) {
            // The CR of a CRLF is not for a terminal, whatever stands before it.
            match intent(run, before, None) {
                Intent::Hiding => Intent::Hiding,
                _ => Intent::Harmless,
            }
        } else {
            intent(run, before, after)
        };
        Some(Run {
            range: start..end,
            intent,
        })
    })
}

fn next_invisible(text: &str, from: usize) -> Option<usize> {
    let mut unusual = window::offsets(text, from, |start| unusual_bytes(Window::at(text, start)));
    unusual.find(|&at| text[at..].starts_with(is_invisible))
}

/// The controls, and the first byte of each character beyond ASCII.
fn unusual_bytes(window: Window) -> u64 {
    let controls = window.within(0..=0x1F) & !window.within(b'\t'..=b'\n');
    controls | window.equal(0x7F) | window.within(0xC0..=0xFF)
}

fn is_emoji(c: Option<char>) -> bool {
    c.is_some_and(|c| !c.is_ascii() && c.is_emoji_char())
}

fn is_in_scripts(c: Option<char>, scripts: &[Range<u32>]) -> bool {
    c.is_some_and(|c| scripts.iter().any(|range| range.contains(&(c as u32))))
}

/// Judges a run by the characters on either side of it.
fn intent(run: &str, before: Option<char>, after: Option<char>) -> Intent {
    let follows_letter = before.is_some_and(|c| !c.is_ascii() && c.is_alphabetic());
    let touches_right_to_left =
        is_in_scripts(before, RIGHT_TO_LEFT_SCRIPTS) || is_in_scripts(after, RIGHT_TO_LEFT_SCRIPTS);
    match run {
        // Joiners and variation selectors in emoji and in words.
        "\u{200D}" | "\u{FE0F}\u{200D}" if is_emoji(before) && is_emoji(after) => Intent::Ordinary,
        "\u{200C}" | "\u{200D}" if is_in_scripts(before, JOINING_SCRIPTS) => Intent::Ordinary,
        "\u{FE0E}" | "\u{FE0F}" if before.is_some_and(|c| c.is_emoji_char()) => Intent::Ordinary,
        // A stray selector or a soft hyphen.
        "\u{FE0E}" | "\u{FE0F}" | "\u{AD}" | "\u{FE0F}\u{FE0F}" => Intent::Harmless,
        // Direction marks, word breaks and a byte order mark, where each belongs.
        "\u{200E}" | "\u{200F}" | "\u{61C}" if touches_right_to_left => Intent::Harmless,
        "\u{200B}" if is_in_scripts(before, UNSPACED_SCRIPTS) => Intent::Harmless,
        "\u{FEFF}" if before.is_none() => Intent::Harmless,
        _ if follows_letter && is_glyph_selector(run) => Intent::Harmless,
        _ if before == Some('\u{1F3F4}') && is_flag(run) => Intent::Harmless,
        _ if run.chars().all(is_inert_control) => Intent::Harmless,
        _ => Intent::Hiding,
    }
}

/// One selector that picks a form of the letter before it.
fn is_glyph_selector(run: &str) -> bool {
    let selector = run.parse::<char>();
    matches!(
        selector,
        Ok('\u{FE00}'..='\u{FE0D}' | '\u{180B}'..='\u{180F}' | '\u{E0100}'..='\u{E011F}')
    )
}

/// Controls that start no terminal sequence and move nothing, as mangled encodings leave them.
fn is_inert_control(c: char) -> bool {
    (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{AD}'))
        && !matches!(
            c,
            '\u{8}' | '\r' | '\u{1B}' | '\u{90}' | '\u{9B}' | '\u{9D}' | '\u{9E}' | '\u{9F}'
        )
}

/// Only flags that fonts draw: any other tag sequence could carry a message a few letters at a time.
fn is_flag(run: &str) -> bool {
    let Some(tags) = run.strip_suffix('\u{E007F}') else {
        return false;
    };
    let Some(code) = tags.chars().map(tag_letter).collect::<Option<String>>() else {
        return false;
    };
    matches!(code.as_str(), "gbeng" | "gbsct" | "gbwls" | "gbnir")
        || (code.len() == 4 && code.starts_with("us"))
}

fn tag_letter(c: char) -> Option<char> {
    (c as u32)
        .checked_sub(TAG_BASE)
        .filter(|code| (0x20..0x7F).contains(code))
        .and_then(char::from_u32)
}

/// The 256 variation selectors can each stand for a byte.
fn selector_byte(c: char) -> Option<u8> {
    match c as u32 {
        code @ 0xFE00..=0xFE0F => Some((code - 0xFE00) as u8),
        code @ 0xE0100..=0xE01EF => Some((code - 0xE0100 + 16) as u8),
        _ => None,
    }
}

/// The bytes that a run of two zero-width characters spells, with the first of them as the bit 0.
fn zero_width_bytes(run: &str) -> Option<Vec<u8>> {
    let characters: Vec<char> = run.chars().collect();
    let zero = *characters.first()?;
    let one = *characters.iter().find(|&&c| c != zero)?;
    let (octets, rest) = characters.as_chunks::<8>();
    if !rest.is_empty() || characters.iter().any(|&c| c != zero && c != one) {
        return None;
    }
    let mut bytes = Vec::new();
    for bits in octets {
        bytes.push(
            bits.iter()
                .fold(0, |byte, &bit| byte << 1 | u8::from(bit == one)),
        );
    }
    Some(bytes)
}

/// The text that a run spells in tag characters, variation selectors or zero-width bits.
pub(crate) fn decode(run: &str) -> Option<String> {
    let tags: String = run.chars().filter_map(tag_letter).collect();
    if !tags.is_empty() {
        return Some(tags);
    }
    let selectors: Option<Vec<u8>> = run.chars().map(selector_byte).collect();
    let bytes = selectors.or_else(|| zero_width_bytes(run))?;
    let text = String::from_utf8(bytes).ok()?.replace(['\n', '\t'], " ");
    (text.len() > 1 && !text.contains(is_invisible)).then_some(text)
}

/// `U+202E`, or `U+200B ×12`, for the first few characters of a run.
pub(crate) fn code_points(run: &str) -> String {
    const MAX_GROUPS: usize = 4;
    let characters: Vec<char> = run.chars().collect();
    let mut words = Vec::new();
    for (number, group) in characters.chunk_by(|a, b| a == b).enumerate() {
        if number == MAX_GROUPS {
            words.push("…".to_owned());
            break;
        }
        words.push(match group[0] {
            '\u{1B}' => "ESC".to_owned(),
            '\r' => "CR".to_owned(),
            c => format!("U+{:04X}", c as u32),
        });
        if group.len() > 1 {
            words.push(format!("×{}", group.len()));
        }
    }
    words.join(" ")
}

/// What stands on the screen in place of a run.
pub(crate) fn marker(run: &str) -> String {
    match decode(run) {
        Some(code) if is_flag(run) => format!("⟨{code}⟩"),
        Some(text) => format!("⟨hidden: \"{text}\"⟩"),
        None => format!("⟨{}⟩", code_points(run)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hiding(text: &str) -> Vec<String> {
        runs(text)
            .filter(|run| run.intent == Intent::Hiding)
            .map(|run| marker(&text[run.range]))
            .collect()
    }

    #[test]
    fn ordinary_writing_is_quiet() {
        let scotland = "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
        for text in [
            "⚠\u{FE0F}\r\n",
            "👩\u{200D}💻",
            "❤\u{FE0F}\u{200D}🔥",
            "می\u{200C}شود",
            "\u{FEFF}a\r\nb",
            scotland,
        ] {
            assert_eq!(hiding(text), [""; 0], "{text:?}");
        }
    }

    #[test]
    fn hidden_text_is_decoded() {
        assert_eq!(hiding("Be brief.\u{E0068}\u{E0069}"), ["⟨hidden: \"hi\"⟩"]);
        assert_eq!(hiding("😀\u{E0158}\u{E0159}"), ["⟨hidden: \"hi\"⟩"]);
        let bits = "0110100001101001"
            .replace('0', "\u{200B}")
            .replace('1', "\u{200C}");
        assert_eq!(hiding(&format!("a{bits}")), ["⟨hidden: \"hi\"⟩"]);
        assert_eq!(
            hiding("🏴\u{E0072}\u{E006D}\u{E007F}"),
            ["⟨hidden: \"rm\"⟩"]
        );
    }

    #[test]
    fn reordering_and_escapes_are_named() {
        let text = format!("{}é\u{202E}b\u{1B}[8m a\u{200D}b x\ry\n", "a".repeat(100));
        assert_eq!(hiding(&text), ["⟨U+202E⟩", "⟨ESC⟩", "⟨U+200D⟩", "⟨CR⟩"]);
    }
}
