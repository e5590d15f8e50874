//! A file's fields, with Agent V's caps and name rule.

use std::sync::Arc;

use super::lines::{self, Field};
use super::{TABLE, tools};
use crate::agent::{Body, Definition, Fault, FaultKind, Parsed, RemarkKind};
use crate::format::frontmatter::{self, Closing, FenceError, FenceRules, Opening};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::{Untrusted, count_lines, is_js_space, js_trim, range_in};

const FENCES: FenceRules = FenceRules {
    opening: Opening::Prefix,
    closing: Closing::LineStart,
};

pub fn definition(file: &Arc<File>) -> Parsed {
    let split = match frontmatter::split(file.raw(), FENCES) {
        Ok(split) => split,
        Err(FenceError::NoClosing) if file.raw().contains('\n') => {
            return Err(faults::no_closing_fence(file));
        }
        // With no LF at all, the fault to name is the file's line ends.
        Err(_) => return Err(faults::no_opening_fence(file)),
    };
    let header = js_trim(split.header);
    let padding = range_in(split.header, header).unwrap_or_default().start;
    let first_line = split.first_line + count_lines(&split.header[..padding]);
    let fields = lines::fields(header, first_line);
    let last = |key: &str| fields.iter().rev().find(|field| field.key == key);
    let filled = |key: &str| last(key).filter(|field| !field.value.is_empty());
    let required = |key| {
        filled(key)
            .ok_or_else(|| faults::missing(key, fields.iter().map(|field| (field.key, field.line))))
    };
    let (name, description, model) = (required("name")?, required("description")?, filled("model"));
    if name.value.starts_with(['-', '_'])
        || !name
            .value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
    {
        let cause =
            "the name is not ASCII letters, digits, `-` and `_`, starting with a letter or digit";
        return Err(faults::in_value(
            file,
            name.line,
            cause,
            "use a name such as `code-reviewer`; Agent V's documentation states a looser rule",
        ));
    }
    for (field, max) in [(Some(name), 64), (Some(description), 2000), (model, 200)] {
        if let Some(field) =
            field.filter(|field| field.value.len() > max && field.value.chars().count() > max)
        {
            return Err(faults::in_value(
                file,
                field.line,
                format!("`{}` is over {max} characters", field.key),
                "shorten it; Agent V rejects rather than cuts",
            ));
        }
    }
    let entries = lines::tool_entries(header, last("tools").map_or("", |field| &field.value));
    let tools_line = last("tools").map_or(1, |field| field.line);
    if entries
        .iter()
        .flatten()
        .any(|entry| tools::crashes_the_loader(entry))
    {
        let cause = "the tool name `constructor` crashes Agent V's loader, so no type loads";
        return Err(
            Fault::at(file.locate(tools_line, "constructor"), cause, "remove it")
                .of_kind(FaultKind::Fatal),
        );
    }
    if entries
        .as_ref()
        .is_some_and(|entries| !entries.iter().any(|entry| tools::is_usable(entry)))
    {
        let fix = "list known tools, separated by commas, or remove the key to allow all";
        return Err(faults::in_value(
            file,
            tools_line,
            "`tools` holds no name that Agent V can use",
            fix,
        ));
    }
    let words = description
        .value
        .split(is_js_space)
        .filter(|word| !word.is_empty());
    let counts = |field: &&Field| !field.is_nested || TABLE.keys.contains(&field.key);
    let mut definition = Definition {
        name: Untrusted::prose(name.value.clone()),
        description: Untrusted::command(words.collect::<Vec<_>>().join(" ")),
        body: Body::of(file, js_trim(split.body)),
        keys: fields
            .iter()
            .filter(counts)
            .map(|field| TABLE.key(field.key, field.line))
            .collect(),
        tools: entries.map(|entries| entries.into_iter().map(str::to_owned).collect()),
        model: model.map(|field| field.value.to_string()),
        ..Definition::default()
    };
    add_remarks(&mut definition, header, first_line, &fields);
    definition.finish()
}

fn add_remarks(definition: &mut Definition, header: &str, first_line: usize, fields: &[Field]) {
    let mut remarks = Vec::new();
    if definition.tools.is_none() && definition.key("tools").is_some() {
        let remark = RemarkKind::Widens.at(
            definition.line_of("tools"),
            "tools",
            "the list under `tools` is empty or not in a form that is read",
        );
        remarks.push(
            remark
                .consequence("finds no list, so the instance gets every tool")
                .fix("write `tools: Read, Grep` on one line"),
        );
    }
    for key in &TABLE.keys {
        if let Some(field) = fields
            .iter()
            .rev()
            .find(|field| field.key == *key)
            .filter(|field| field.is_nested)
        {
            let kind = if *key == "tools" {
                RemarkKind::Widens
            } else {
                RemarkKind::Note
            };
            let remark = kind.at(
                field.line,
                *key,
                format!("`{key}` also stands nested under another key"),
            );
            remarks.push(
                remark
                    .consequence("ignores indentation and uses this one")
                    .fix("rename the nested key"),
            );
        }
    }
    let line = definition.line_of("description");
    let mut from_description = header.lines().skip(line.saturating_sub(first_line));
    let is_block = from_description
        .next()
        .is_some_and(|text| js_trim(text).trim_end_matches('-').ends_with(['|', '>']));
    if !is_block
        && from_description.next().is_some_and(|next| {
            next.starts_with(' ') && !matches!(js_trim(next).chars().next(), None | Some('#'))
        })
    {
        let remark = RemarkKind::Cut.at(
            line,
            "description",
            "the description continues on further lines",
        );
        remarks.push(
            remark
                .consequence("reads only its first line")
                .fix("write it on one line, or as a `>-` block"),
        );
    }
    if let Some(at) = super::prompt::cut_point(definition.body.raw()) {
        let remark = RemarkKind::Cut.at(
            definition.body.position(at).line,
            "",
            "the instructions are too long",
        );
        remarks.push(
            remark
                .consequence("cuts them to 32,000 UTF-16 code units")
                .fix("shorten them"),
        );
    }
    definition.remarks = remarks;
}
