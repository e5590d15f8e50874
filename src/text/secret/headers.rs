//! The values under a `headers` key in a file that does not parse. All are masked, whatever their names.

use super::assignment::entry_value;
use super::value::Suspicion;
use super::{MAX_VALUE_BYTES, Scan};
use crate::text::{delimited_len, indent, line_around, range_in};

/// Masks the mapping that starts at `start`, under the key at `key_start`. Returns where it ends.
pub(super) fn find(scan: &mut Scan, key_start: usize, start: usize) -> usize {
    let text = scan.text;
    let value = text[start..].trim_start();
    if value.starts_with(['{', '[']) {
        let start = text.len() - value.len();
        let window = &value[..value.floor_char_boundary(64 * MAX_VALUE_BYTES)];
        let length = delimited_len(window).or_else(|| window.find('\n'));
        let end = start + length.unwrap_or(window.len());
        bracketed_entries(scan, start + 1, end);
        return end;
    }
    let key_column = line_around(text, key_start, MAX_VALUE_BYTES).0.len();
    let mut end = start;
    for (number, line) in text[start..].split_inclusive('\n').enumerate() {
        if number > 0 && !is_nested(line, key_column) {
            break;
        }
        end += line.len();
        let entry = line.trim_start_matches([' ', '\t', '-', '#']);
        let (name, value) = entry.split_once(':').unwrap_or(("", entry));
        if let Some(value) = range_in(text, value.trim()) {
            mask_entry(scan, name, value.start, value.end);
        }
    }
    end
}

fn is_nested(line: &str, key_column: usize) -> bool {
    let depth = indent(line);
    line.trim().is_empty()
        || line.starts_with('\t')
        || depth > key_column
        || (depth == key_column && line[depth..].starts_with("- "))
}

fn bracketed_entries(scan: &mut Scan, mut at: usize, end: usize) {
    let text = &scan.text[..end];
    while at < end {
        let entry = text[at..].trim_start_matches([' ', '\t', '\r', '\n', ',', '{', '}']);
        let quoted_name = delimited_len(entry).unwrap_or(0);
        let Some(joint) = entry[quoted_name..].find([':', '=']) else {
            return;
        };
        let (name, rest) = entry.split_at(quoted_name + joint);
        let value = rest[1..].trim_start();
        let length = delimited_len(value).or_else(|| value.find([',', '\n']));
        at = end - value.len();
        let value_end = at + length.unwrap_or(value.len());
        mask_entry(scan, name, at, value_end);
        at = value_end;
    }
}

fn mask_entry(scan: &mut Scan, name: &str, start: usize, end: usize) {
    let name = name.trim_matches([' ', '"', '\'']);
    for range in entry_value(&scan.text[..end], start, 0) {
        if !scan.consider(name, range.clone(), Suspicion::Header) {
            // An address is shown, apart from the password in it.
            for mut hit in super::find(&scan.text[range.clone()], super::TextKind::Command) {
                hit.range = range.start + hit.range.start..range.start + hit.range.end;
                scan.hits.push(hit);
            }
        }
    }
}
