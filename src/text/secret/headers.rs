//! The values under a `headers` key. All are masked, whatever their names.

use std::ops::Range;

use super::{Hit, TextKind, assignment, shape};
use crate::text::{delimited_len, indent, line_around, range_in};

/// Adds the values of the mapping that follows `key`, and returns where that mapping ends.
pub(super) fn values(text: &str, key: Range<usize>, hits: &mut Vec<Hit>) -> usize {
    let (before, _) = line_around(text, key.start, 512);
    let lead = before
        .strip_suffix(['h', 'H'])
        .map(|lead| lead.trim_end_matches(['"', '\'']).trim_end());
    let is_key = lead.is_some_and(|lead| {
        lead.ends_with(['{', ',']) || lead.trim_start_matches([' ', '\t', '-']).is_empty()
    });
    let rest = text[key.end..]
        .trim_start_matches(['"', '\'', ' '])
        .strip_prefix(':')
        .filter(|_| is_key);
    let Some(rest) = rest else { return key.end };
    if let Some(alias) = rest
        .trim_start()
        .strip_prefix('*')
        .and_then(|alias| alias.split([' ', ',', '}', '\r', '\n']).next())
    {
        let earlier =
            &text[text.floor_char_boundary(key.start.saturating_sub(16 * super::REACH))..key.start];
        let anchored = earlier
            .rsplit_once(&format!("&{alias}"))
            .and_then(|(_, mapping)| range_in(text, mapping));
        anchored.inspect(|mapping| {
            _ = entries(
                text,
                mapping.start,
                indent(line_around(text, mapping.start, 512).0),
                hits,
            )
        });
        return key.end;
    }
    entries(text, text.len() - rest.len(), before.len() - 1, hits)
}

fn entries(text: &str, start: usize, key_column: usize, hits: &mut Vec<Hit>) -> usize {
    let rest = &text[start..];
    let flow = rest.trim_start();
    if flow.starts_with(['{', '[']) {
        let start = text.len() - flow.len();
        let end =
            start + delimited_len(flow).unwrap_or_else(|| flow.lines().next().map_or(0, str::len));
        flow_values(&text[..end], start + 1, hits);
        return end;
    }
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let belongs = |line: &&str| {
        let depth = indent(line);
        line.trim().is_empty()
            || line.contains('\t')
            || depth > key_column
            || (depth == key_column && line[depth..].starts_with("- "))
    };
    let end = start + first.len() + lines.take_while(belongs).map(str::len).sum::<usize>();
    for line in text[start..end].lines() {
        let entry = line.trim_start_matches([' ', '\t', '-', '#']);
        let (name, value) = entry.split_once(':').unwrap_or(("", entry));
        let Some(value) = range_in(text, value.trim_start()) else {
            continue;
        };
        for range in assignment::scalar(&text[..value.end], value.start, false, 0) {
            push(text, name, range, hits);
        }
    }
    end
}

fn flow_values(text: &str, mut at: usize, hits: &mut Vec<Hit>) {
    while at < text.len() {
        let entry = text[at..].trim_start_matches([' ', '\t', '\r', '\n', ',', '{', '}']);
        let name_len = delimited_len(entry).unwrap_or(0);
        let Some(colon) = entry[name_len..].find(':').map(|colon| name_len + colon) else {
            return;
        };
        let value = entry[colon + 1..].trim_start();
        at = text.len() - value.len();
        for range in assignment::scalar(text, at, true, 0) {
            push(text, &entry[..colon], range, hits);
        }
        at += delimited_len(value)
            .or_else(|| value.find([',', '\n']))
            .unwrap_or(value.len());
    }
}

fn push(text: &str, name: &str, value: Range<usize>, hits: &mut Vec<Hit>) {
    let name = name.trim_matches([' ', '"', '\'']);
    for part in shape::literal_parts(&text[value.clone()]) {
        let range = value.start + part.start..value.start + part.end;
        let literal = &text[range.clone()];
        let is_credential =
            shape::names_secret(name) && shape::is_credential(literal, TextKind::Config);
        hits.push(Hit {
            range,
            credential: is_credential.then(|| format!("the value of {name}")),
        });
    }
}
