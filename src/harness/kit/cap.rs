//! A harness's limit on the length of a text.

use std::fmt;

use crate::agent::{Passage, Remark, RemarkKind};

/// What a cap counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Bytes,
    /// As JavaScript measures a string.
    Utf16,
    Lines,
}

/// The most of a text that a harness keeps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cap {
    pub limit: usize,
    pub unit: Unit,
    /// Whether a text that is cut ends with `…`, which counts towards the limit.
    pub has_ellipsis: bool,
}

impl Cap {
    /// The offset at which `text` is cut, if it is over the cap.
    ///
    /// With a cap of 5 bytes and an ellipsis, which takes 3, `abcdef` is cut at 2 and `abcde` not at all.
    pub(crate) fn cut_point(self, text: &str) -> Option<usize> {
        self.offset_past(text, self.limit)?;
        let room_for_ellipsis = match self.unit {
            Unit::Bytes if self.has_ellipsis => '…'.len_utf8(),
            Unit::Utf16 if self.has_ellipsis => 1,
            _ => 0,
        };
        self.offset_past(text, self.limit - room_for_ellipsis)
    }

    /// The start of the first character that does not fit into `limit` units.
    fn offset_past(self, text: &str, limit: usize) -> Option<usize> {
        // No unit is smaller than a byte.
        if text.len() <= limit {
            return None;
        }
        match self.unit {
            Unit::Bytes => Some(text.floor_char_boundary(limit)),
            Unit::Lines => {
                let kept: usize = text.split_inclusive('\n').take(limit).map(str::len).sum();
                (kept < text.len()).then_some(kept)
            }
            Unit::Utf16 => {
                let mut units = 0;
                for (at, c) in text.char_indices() {
                    units += c.len_utf16();
                    if units > limit {
                        return Some(at);
                    }
                }
                None
            }
        }
    }

    /// What is kept of `masked`, which is `raw` with its secrets masked.
    ///
    /// The exact text is measured and the masked one is cut: half a secret would no longer be recognised.
    pub(crate) fn apply(self, raw: &str, masked: &str) -> Passage {
        let Some(end) = self.cut_point(raw) else {
            return Passage::whole(masked);
        };
        let ellipsis = if self.has_ellipsis { "…" } else { "" };
        Passage {
            text: format!("{}{ellipsis}", &masked[..end]),
            cut: Some(format!("cut from {} bytes to {self}", raw.len())),
        }
    }

    /// The remark for a text that is over the cap. `cause` is such as "the description is too long".
    pub(crate) fn remark(self, line: usize, word: &'static str, cause: &'static str) -> Remark {
        RemarkKind::Cut
            .at(line, word, cause)
            .consequence(format!("keeps only the first {self}"))
    }
}

/// `32,768 bytes`.
impl fmt::Display for Cap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self.unit {
            Unit::Bytes => "bytes",
            Unit::Utf16 => "UTF-16 code units",
            Unit::Lines => "lines",
        };
        match self.limit / 1000 {
            0 => write!(f, "{} {unit}", self.limit),
            thousands => write!(f, "{thousands},{:03} {unit}", self.limit % 1000),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_cuts_at_a_character() {
        for (limit, unit, has_ellipsis, text, kept) in [
            (5, Unit::Bytes, true, "abcde", "abcde"),
            (5, Unit::Bytes, true, "abcdef", "ab…"),
            (5, Unit::Bytes, true, "aé345", "a…"),
            (3, Unit::Utf16, false, "ab😀", "ab"),
            (3, Unit::Utf16, true, "éééé", "éé…"),
            (2, Unit::Lines, false, "a\nb\nc", "a\nb\n"),
        ] {
            let cap = Cap {
                limit,
                unit,
                has_ellipsis,
            };
            assert_eq!(cap.apply(text, text).text, kept);
        }
    }
}
