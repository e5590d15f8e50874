//! Turns a file into a definition, or into the fault for which Agent V skips it.

use std::sync::Arc;

use super::data::DATA;
use super::lines::{Field, Header};
use super::{remarks, tool_list, tool_names};
use crate::agent::{Body, Definition, Fault, FaultKind, Key, Parsed};
use crate::base::shared::Shared;
use crate::format::frontmatter::{Closing, FenceRules, Opening};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::Checked;
use crate::text::{Untrusted, is_js_space, js_trim};

/// Neither fence has to be alone on its line.
const FENCES: FenceRules = FenceRules {
    opening: Opening::Prefix,
    closing: Closing::LineStart,
};

const MAX_NAME_CHARACTERS: usize = 64;
const MAX_DESCRIPTION_CHARACTERS: usize = 2000;
const MAX_MODEL_CHARACTERS: usize = 200;

/// The type that a file defines.
pub(super) fn definition(file: &Arc<File>) -> Parsed {
    let split = faults::split(file, FENCES)?;
    let header = Header::parse(&split);
    let name = required(&header, "name")?;
    let description = required(&header, "description")?;
    let model = header.filled("model");

    check_name(file, name)?;
    check_length(file, name, MAX_NAME_CHARACTERS)?;
    check_length(file, description, MAX_DESCRIPTION_CHARACTERS)?;
    if let Some(model) = model {
        check_length(file, model, MAX_MODEL_CHARACTERS)?;
    }

    let mut definition = Definition {
        name: Untrusted::prose(name.value.clone()),
        description: Untrusted::command(with_single_spaces(&description.value)),
        body: Body::of(file, js_trim(split.body)),
        keys: keys(&header).into(),
        tools: tools(file, &header)?.map(Shared::from),
        model: model.map(|field| field.value.to_string()),
        ..Definition::default()
    };
    definition.remarks = remarks::about(&definition, &header);
    definition.finish()
}

fn required<'h>(header: &'h Header<'_>, key: &str) -> Checked<&'h Field<'h>> {
    if let Some(field) = header.filled(key) {
        return Ok(field);
    }
    let fields = header.fields.iter();
    let present: Vec<(&str, usize)> = fields.map(|field| (field.key, field.line)).collect();
    Err(faults::missing(key, &present))
}

fn check_name(file: &File, name: &Field<'_>) -> Checked<()> {
    let starts_well = name.value.starts_with(|c: char| c.is_ascii_alphanumeric());
    if starts_well && name.value.chars().all(is_name_character) {
        return Ok(());
    }
    Err(faults::in_value(
        file,
        name.line,
        "the name must start with a letter or digit, and hold only ASCII letters, digits, `-` and `_`",
        "use a name such as `code-reviewer`; Agent V's documentation states a looser rule",
    ))
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

fn check_length(file: &File, field: &Field<'_>, max_characters: usize) -> Checked<()> {
    if field.value.chars().count() <= max_characters {
        return Ok(());
    }
    Err(faults::in_value(
        file,
        field.line,
        format!("`{}` is over {max_characters} characters", field.key),
        "shorten it; Agent V skips the file instead of cutting the value",
    ))
}

fn with_single_spaces(text: &str) -> String {
    let pieces = text.split(is_js_space);
    let words: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
    words.join(" ")
}

/// The top-level keys, and the nested ones that Agent V takes for its own.
fn keys(header: &Header<'_>) -> Vec<Key> {
    let mut keys = Vec::new();
    for field in &header.fields {
        if !field.is_nested || DATA.table.keys.contains_key(field.key) {
            keys.push(DATA.table.key(field.key, field.line));
        }
    }
    keys
}

/// The entries of `tools` as they are written, or `None` if Agent V finds no list.
fn tools(file: &File, header: &Header<'_>) -> Checked<Option<Vec<String>>> {
    let field = header.last("tools");
    let value = field.map_or("", |field| &field.value);
    let line = field.map_or(1, |field| field.line);
    let Some(entries) = tool_list::entries(value, header.text) else {
        return Ok(None);
    };

    if entries
        .iter()
        .any(|entry| tool_names::crashes_the_loader(entry))
    {
        let fault = Fault::at(
            file.locate(line, "constructor"),
            "the tool name `constructor` crashes Agent V's loader, so no agent loads",
            "remove it from the list",
        );
        return Err(fault.of_kind(FaultKind::Fatal));
    }
    if tool_names::declared(&entries).is_empty() {
        return Err(faults::in_value(
            file,
            line,
            "`tools` holds no name that Agent V can use",
            "list tools that it knows, separated by commas, or remove the key to allow all tools",
        ));
    }
    Ok(Some(entries.into_iter().map(str::to_owned).collect()))
}
