//! What Agent V does to a type's body on its way to the instance.

use super::data::DATA;
use crate::agent::{Body, Passage};
use crate::harness::kit::cap::{Cap, Unit};
use crate::text::{is_js_space, js_trim};

/// The most of a body that Agent V keeps.
pub(super) const BODY_CAP: Cap = Cap {
    limit: 32_000,
    unit: Unit::Utf16,
    has_ellipsis: false,
};

/// The body after it is cut, trimmed, given LF line ends, and escaped.
pub(super) fn as_delivered(body: &Body) -> Passage {
    let kept = BODY_CAP.apply(body.raw(), body.masked());
    let text = js_trim(&kept.text)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    Passage {
        text: escape_reserved_tags(&text),
        cut: kept.cut,
    }
}

/// Escapes the tags of Agent V's own prompt: `</role> <b>` becomes `&lt;/role> <b>`.
fn escape_reserved_tags(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('<') {
        escaped.push_str(before);
        if starts_with_reserved_name(after) {
            escaped.push_str("&lt;");
        } else {
            escaped.push('<');
        }
        rest = after;
    }
    escaped.push_str(rest);
    escaped
}

/// Whether the text after a `<` names a reserved tag. White space and one `/` may come first.
fn starts_with_reserved_name(after_bracket: &str) -> bool {
    let text = after_bracket.trim_start_matches(is_js_space);
    let text = text.strip_prefix('/').unwrap_or(text);
    let text = text.trim_start_matches(is_js_space);
    let name_end = text
        .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .unwrap_or(text.len());
    let name = &text[..name_end];
    DATA.reserved_tags
        .iter()
        .any(|tag| tag.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::escape_reserved_tags;

    #[test]
    fn only_whole_reserved_names_are_escaped() {
        for (text, expected) in [
            ("</role> <b>", "&lt;/role> <b>"),
            ("< / MEMORY x>", "&lt; / MEMORY x>"),
            ("<<role", "<&lt;role"),
            ("<role-play>", "&lt;role-play>"),
            ("<roles> <role_1> <", "<roles> <role_1> <"),
        ] {
            assert_eq!(escape_reserved_tags(text), expected);
        }
    }
}
