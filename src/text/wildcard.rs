//! Patterns with `*`, `?` and `[…]`.

use gix::glob::wildmatch::Mode;

/// Whether all of `text` fits `pattern`, in which a star stands for anything.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    gix::glob::wildmatch(pattern.into(), text.into(), Mode::empty())
}

/// Whether a path fits `pattern`, in any letter case. Only `**` reaches across folders.
pub(crate) fn matches_path(pattern: &str, path: &str) -> bool {
    let mode = Mode::NO_MATCH_SLASH_LITERAL | Mode::IGNORE_CASE;
    gix::glob::wildmatch(pattern.into(), path.into(), mode)
}

/// Whether a text has any of the characters that make it a pattern.
pub(crate) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}
