//! The places where a type loads, but Agent V does not read it as its author meant.

use super::data::DATA;
use super::instructions::BODY_CAP;
use super::lines::Header;
use crate::agent::{Definition, Remark, RemarkKind, Role};
use crate::text::js_trim;

/// Every remark on a definition that was read from `header`.
pub(super) fn about(definition: &Definition, header: &Header<'_>) -> Vec<Remark> {
    let mut remarks = Vec::new();
    remarks.extend(unread_tool_list(definition));
    for role in [Role::Name, Role::Description, Role::Tools, Role::Model] {
        remarks.extend(nested_key(header, role));
    }
    remarks.extend(wrapped_description(definition, header));
    remarks.extend(long_body(definition));
    remarks
}

/// For a `tools` key under which Agent V finds no entries.
fn unread_tool_list(definition: &Definition) -> Option<Remark> {
    let key = definition.key(Role::Tools)?;
    if definition.tools.is_some() {
        return None;
    }
    let cause = "the list under `tools` is empty, or in a form that Agent V cannot read";
    let remark = RemarkKind::Widens
        .at(key.line, "tools", cause)
        .consequence("finds no list, and so gives the child every tool")
        .fix("write the list on one line, as in `tools: Read, Grep`");
    Some(remark)
}

/// For a key whose last occurrence, which is the one that counts, is nested under another key.
fn nested_key(header: &Header<'_>, role: Role) -> Option<Remark> {
    let key = DATA.table.key_of(role)?;
    let field = header.last(key)?;
    if !field.is_nested {
        return None;
    }
    let kind = match role {
        Role::Tools => RemarkKind::Widens,
        _ => RemarkKind::Note,
    };
    let remark = kind
        .at(
            field.line,
            key,
            format!("`{key}` is nested under another key"),
        )
        .consequence(format!(
            "ignores indentation, and takes this for the agent's own `{key}`"
        ))
        .fix("rename the nested key");
    Some(remark)
}

/// For a description that goes on over indented lines without a `>` or `|`, which YAML would join.
fn wrapped_description(definition: &Definition, header: &Header<'_>) -> Option<Remark> {
    let line = definition.line_of(Role::Description);
    let lines_above = line.saturating_sub(header.first_line);
    let mut lines = header.text.lines().skip(lines_above);
    let key_line = lines.next()?;
    let next_line = lines.next()?;

    let is_block = js_trim(key_line)
        .trim_end_matches('-')
        .ends_with(['|', '>']);
    if is_block || !is_continuation(next_line) {
        return None;
    }
    let cause = "the description continues on further lines";
    let remark = RemarkKind::Cut
        .at(line, "description", cause)
        .consequence("reads only its first line")
        .fix("write it on one line, or as a `>-` block");
    Some(remark)
}

fn is_continuation(line: &str) -> bool {
    let text = js_trim(line);
    line.starts_with(' ') && !text.is_empty() && !text.starts_with('#')
}

fn long_body(definition: &Definition) -> Option<Remark> {
    let cut_point = BODY_CAP.cut_point(definition.body.raw())?;
    let line = definition.body.position(cut_point).line;
    let remark = BODY_CAP.remark(line, "", "the instructions are too long");
    Some(remark.fix("shorten them"))
}
