//! Control and invisible characters: where they are, whether they are ordinary, and what they spell.

use std::ops::Range;

use unicode_properties::UnicodeEmoji;

const TAG_BASE: u32 = 0xE0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// Part of an emoji or a word. Drawn as it is.
    Ordinary,
    /// No way to hide anything, but not for a terminal. Drawn as a marker.
    Harmless,
    /// Hides or reorders text. Drawn as a marker, and reported.
    Hiding,
}

/// Adjacent invisible characters.
#[derive(Clone, Debug)]
pub struct Run {
    pub range: Range<usize>,
    pub intent: Intent,
}

/// Whether `c` is a control or draws nothing. Tab and line feed are layout, and do not count.
pub fn is_invisible(c: char) -> bool {
    matches!(c as u32,
        0..=8 | 0x0B..=0x1F | 0x7F..=0x9F | 0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5
        | 0x180B..=0x180F | 0x200B..=0x200F | 0x2028..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F
        | 0xFEFF | 0xFFA0 | 0xFFF0..=0xFFFB | 0xFFFE | 0xFFFF | 0x13430..=0x1343F | 0x1BCA0..=0x1BCA3
        | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

pub fn runs(text: &str) -> impl Iterator<Item = Run> {
    let mut at = 0;
    let mut has_line_feeds = None;
    std::iter::from_fn(move || {
        let start = next_invisible(text, at)?;
        at = text[start..]
            .find(|c| !is_invisible(c))
            .map_or(text.len(), |length| start + length);
        let (before, after) = (text[..start].chars().next_back(), text[at..].chars().next());
        let intent = match &text[start..at] {
            // A lone CR overwrites a line on a terminal, unless it is how this text ends its lines.
            run if run.bytes().all(|byte| byte == b'\r') => {
                let overwrites = after.is_some_and(|c| c != '\n');
                let hides =
                    overwrites && *has_line_feeds.get_or_insert_with(|| text.contains('\n'));
                if hides {
                    Intent::Hiding
                } else {
                    Intent::Harmless
                }
            }
            run => intent(
                run.strip_suffix('\r').filter(|_| after == Some('\n')),
                run,
                before,
                after,
            ),
        };
        Some(Run {
            range: start..at,
            intent,
        })
    })
}

fn next_invisible(text: &str, from: usize) -> Option<usize> {
    const STRIDE: usize = 32;
    // Controls, and the first byte of every character beyond ASCII.
    let unusual = |byte: u8| {
        ((byte < 0x20) & (byte != b'\n') & (byte != b'\t')) | (byte == 0x7F) | (byte >= 0xC0)
    };
    // At a fixed length and without an early exit, this test compiles to a few vector instructions.
    let has_unusual = |bytes: &[u8; STRIDE]| {
        bytes
            .iter()
            .fold(0, |any, &byte| any | u8::from(unusual(byte)))
            != 0
    };
    let in_stride = |number: usize, bytes: &[u8]| {
        let starts = (from + number * STRIDE..)
            .zip(bytes)
            .filter(|(_, byte)| unusual(**byte));
        starts
            .map(|(at, _)| at)
            .find(|&at| text[at..].starts_with(is_invisible))
    };
    let (strides, rest) = text.as_bytes()[from..].as_chunks::<STRIDE>();
    let mut suspect = strides
        .iter()
        .enumerate()
        .filter(|(_, bytes)| has_unusual(bytes));
    suspect
        .find_map(|(number, bytes)| in_stride(number, bytes))
        .or_else(|| in_stride(strides.len(), rest))
}

fn intent(
    before_line_end: Option<&str>,
    run: &str,
    before: Option<char>,
    after: Option<char>,
) -> Intent {
    if let Some(run) = before_line_end {
        let hides = intent(None, run, before, None) == Intent::Hiding;
        return if hides {
            Intent::Hiding
        } else {
            Intent::Harmless
        };
    }
    let emoji = |c: Option<char>| c.is_some_and(|c| !c.is_ascii() && c.is_emoji_char());
    let within = |c: Option<char>, ranges: &[Range<u32>]| {
        c.is_some_and(|c| ranges.iter().any(|range| range.contains(&(c as u32))))
    };
    let joining = [0x600..0xE00, 0x1000..0x10A0, 0x1780..0x18B0, 0xFB50..0xFF00];
    let right_to_left = [0x590..0x900, 0xFB1D..0xFF00];
    let unspaced = [0xE00..0x10A0, 0x1780..0x1800];
    let single = run.chars().next().filter(|c| c.len_utf8() == run.len());
    match (single, run) {
        (_, "\u{200D}" | "\u{FE0F}\u{200D}") if emoji(before) && emoji(after) => Intent::Ordinary,
        (Some('\u{200C}' | '\u{200D}'), _) if within(before, &joining) => Intent::Ordinary,
        (Some('\u{FE0E}' | '\u{FE0F}'), _) if before.is_some_and(|c| c.is_emoji_char()) => {
            Intent::Ordinary
        }
        (Some('\u{FE0E}' | '\u{FE0F}' | '\u{AD}'), _) | (_, "\u{FE0F}\u{FE0F}") => Intent::Harmless,
        (Some('\u{200E}' | '\u{200F}' | '\u{61C}'), _)
            if within(before, &right_to_left) || within(after, &right_to_left) =>
        {
            Intent::Harmless
        }
        (Some('\u{200B}'), _) if within(before, &unspaced) => Intent::Harmless,
        (Some('\u{FEFF}'), _) if before.is_none() => Intent::Harmless,
        (
            Some('\u{FE00}'..='\u{FE0D}' | '\u{180B}'..='\u{180F}' | '\u{E0100}'..='\u{E011F}'),
            _,
        ) if before.is_some_and(|c| !c.is_ascii() && c.is_alphabetic()) => Intent::Harmless,
        _ if before == Some('\u{1F3F4}') && is_flag(run) => Intent::Harmless,
        _ if run.chars().all(is_inert_control) => Intent::Harmless,
        _ => Intent::Hiding,
    }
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
    let code = run
        .strip_suffix('\u{E007F}')
        .and_then(|tags| tags.chars().map(tag).collect::<Option<String>>());
    code.is_some_and(|code| {
        matches!(code.as_str(), "gbeng" | "gbsct" | "gbwls" | "gbnir")
            || (code.len() == 4 && code.starts_with("us"))
    })
}

fn tag(c: char) -> Option<char> {
    (c as u32)
        .checked_sub(TAG_BASE)
        .filter(|code| (0x20..0x7F).contains(code))
        .and_then(char::from_u32)
}

fn selector_byte(c: char) -> Option<u8> {
    match c as u32 {
        code @ 0xFE00..=0xFE0F => Some((code - 0xFE00) as u8),
        code @ 0xE0100..=0xE01EF => Some((code - 0xE0100 + 16) as u8),
        _ => None,
    }
}

/// Two zero-width characters standing for the bits of bytes.
fn bits(run: &str) -> Option<Vec<u8>> {
    let chars: Vec<char> = run.chars().collect();
    let zero = *chars.first()?;
    let one = *chars.iter().find(|&&c| c != zero)?;
    let (bytes, rest) = chars.as_chunks::<8>();
    (rest.is_empty() && chars.iter().all(|&c| c == zero || c == one)).then(|| {
        bytes
            .iter()
            .map(|byte| byte.iter().fold(0, |sum, &c| sum << 1 | u8::from(c == one)))
            .collect()
    })
}

/// The text that a run spells in tag characters, variation selectors or zero-width bits.
pub fn decode(run: &str) -> Option<String> {
    let tags: String = run.chars().filter_map(tag).collect();
    if !tags.is_empty() {
        return Some(tags);
    }
    let bytes = run
        .chars()
        .map(selector_byte)
        .collect::<Option<Vec<u8>>>()
        .or_else(|| bits(run))?;
    let text = String::from_utf8(bytes).ok()?.replace(['\n', '\t'], " ");
    (text.len() > 1 && !text.contains(is_invisible)).then_some(text)
}

/// `U+202E`, or `U+200B ×12`, for the first few characters of a run.
pub fn code_points(run: &str) -> String {
    const MAX_SHOWN: usize = 4;
    let chars: Vec<char> = run.chars().collect();
    let mut groups = chars.chunk_by(|a, b| a == b).map(|group| {
        let name = match group[0] {
            '\u{1B}' => "ESC".to_owned(),
            '\r' => "CR".to_owned(),
            c => format!("U+{:04X}", c as u32),
        };
        if group.len() > 1 {
            format!("{name} ×{}", group.len())
        } else {
            name
        }
    });
    let first = groups
        .by_ref()
        .take(MAX_SHOWN)
        .collect::<Vec<_>>()
        .join(" ");
    if groups.next().is_some() {
        format!("{first} …")
    } else {
        first
    }
}

/// What stands on the screen in place of a run.
pub fn marker(run: &str) -> String {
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
