//! What an unquoted YAML value is to js-yaml 3, which follows YAML 1.1 for numbers and dates.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::format::{Node, Style, Value};

static INTEGER: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)")
});

static FLOAT: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"([-+]?(0|[1-9][0-9_]*)(\.[0-9_]*)?|\.[0-9_]+)([eE][-+]?[0-9]+)?",
        r"|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*",
        r"|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
    ))
});

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"\d{4}-\d\d-\d\d",
        r"|\d{4}-\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?",
    ))
});

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("^(?:{pattern})$")).expect("the pattern is well formed")
}

/// Gives an unquoted value that starts like a number the type that js-yaml gives it.
///
/// `1_000` and `1:30` become numbers, and `0o17` becomes text. A date becomes a number that no field accepts.
pub(super) fn retype(node: &mut Node) {
    if node.style != Style::Plain || node.properties.tag.is_some() {
        return;
    }
    let Some(written) = node.spelling.as_deref().or(node.text()) else {
        return;
    };
    if !written.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return;
    }
    node.value = if written.ends_with('_') {
        Value::Text(written.to_owned())
    } else if INTEGER.is_match(written) {
        integer(written).map_or(Value::Float(f64::MAX), Value::Integer)
    } else if FLOAT.is_match(written) {
        Value::Float(written.replace('_', "").parse().unwrap_or(f64::NAN))
    } else if DATE.is_match(written) {
        Value::Float(f64::NAN)
    } else {
        Value::Text(written.to_owned())
    };
}

/// The value of an integer, unless it is too great to hold.
fn integer(written: &str) -> Option<i128> {
    let digits = written.trim_start_matches(['+', '-']).replace('_', "");
    let size = if let Some(binary) = digits.strip_prefix("0b") {
        i128::from_str_radix(binary, 2).ok()?
    } else if let Some(hexadecimal) = digits.strip_prefix("0x") {
        i128::from_str_radix(hexadecimal, 16).ok()?
    } else if digits.starts_with('0') {
        i128::from_str_radix(&digits, 8).ok()?
    } else {
        let mut size: i128 = 0;
        for part in digits.split(':') {
            size = size.checked_mul(60)?.checked_add(part.parse().ok()?)?;
        }
        size
    };
    Some(if written.starts_with('-') {
        -size
    } else {
        size
    })
}
