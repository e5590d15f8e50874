//! Turns an agent's TOML file into a definition.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::config::encoding_error;
use super::data::{DATA, Type};
use super::extras::Extras;
use super::ignored;
use super::schema::{self, Violation, pairs};
use crate::agent::{Body, Definition, Fault};
use crate::format::{Format, Node};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::{Checked, Fields};
use crate::text::{Position, Untrusted, nearest};

const INSTRUCTIONS: &str = "developer_instructions";
const NICKNAMES: &str = "nickname_candidates";

/// The definition in a file. Its description may be empty, since another layer can lend one.
///
/// `table_key` is the key of the table that names the file. Without one, the file was found in a folder,
/// and must have its own name and instructions.
pub(super) fn definition(file: &Arc<File>, table_key: Option<&str>) -> Checked<Definition> {
    if let Some(error) = encoding_error(file) {
        return Err(error.into());
    }
    let root = Format::Toml.parse(file.raw())?;
    let fields = Fields {
        file,
        mapping: &root,
        as_text: |node| node.text().map(Cow::Borrowed),
    };
    let name = fields.text("name")?.unwrap_or_default();
    let name = match (name.trim(), table_key) {
        ("", Some(key)) => key,
        ("", None) => return Err(missing(fields, "name")),
        (name, _) => name,
    };
    if table_key.is_none() && root.get(INSTRUCTIONS).is_none() {
        check_placement(&root)?;
    }
    check_keys(file, &root)?;
    let description = non_blank(fields, "description")?.unwrap_or_default();
    let instructions = non_blank(fields, INSTRUCTIONS)?;
    if instructions.is_none() && table_key.is_none() {
        return Err(missing(fields, INSTRUCTIONS));
    }

    let mut definition = Definition {
        name: Untrusted::prose(name),
        description: Untrusted::prose(description.trim()),
        body: body(file, fields.node(INSTRUCTIONS)),
        keys: DATA.table.keys_with_spans(&root).into(),
        model: fields.node("model").text().map(str::to_owned),
        extras: Some(Arc::new(extras(file, &root))),
        ..Definition::default()
    };
    ignored::mark(&mut definition, &root);
    Ok(definition)
}

/// The instructions. Most have no escapes, and so need no copy apart from the file's text.
fn body(file: &Arc<File>, node: &Node) -> Body {
    let text = node.text().unwrap_or_default();
    let inside = file.raw()[node.span.clone()].trim_end_matches(['"', '\'']);
    if inside.ends_with(text) {
        return Body::of(file, &inside[inside.len() - text.len()..]);
    }
    Body::decoded(text.to_owned(), Some((file.clone(), node.span.clone())))
}

/// Text that may be absent, but not blank.
fn non_blank<'a>(fields: Fields<'a>, key: &str) -> Checked<Option<Cow<'a, str>>> {
    match fields.text(key)? {
        Some(text) if text.trim().is_empty() => Err(fields.missing(key)),
        text => Ok(text),
    }
}

/// The fault for a required key, which may be there under another name.
fn missing(fields: Fields<'_>, key: &str) -> Box<Fault> {
    if fields.mapping.get(key).is_some() {
        return fields.missing(key);
    }
    if key == INSTRUCTIONS
        && let Some(other) = fields.mapping.get("instructions")
    {
        let fix = format!("rename `instructions` to `{key}`");
        return Fault::at(
            Position::line(other.line),
            format!("`{key}` is missing"),
            fix,
        );
    }
    if key == "name" && fields.mapping.get(INSTRUCTIONS).is_some() {
        let fix = "add `name`, or name this file in the `config_file` of an `[agents.NAME]` table";
        return Fault::at(Position::START, "`name` is missing", fix);
    }
    fields.missing(key)
}

/// Finds instructions that were written too far down. Their table would otherwise get the blame.
fn check_placement(root: &Node) -> Checked<()> {
    match root.search(&|node| node.get(INSTRUCTIONS)) {
        Some(misplaced) => Err(Fault::at(
            Position::line(misplaced.line),
            format!("`{INSTRUCTIONS}` stands below a table's header, and so belongs to that table"),
            "move it above the first line in square brackets",
        )),
        None => Ok(()),
    }
}

fn check_keys(file: &File, root: &Node) -> Checked<()> {
    for (key, value) in pairs(root) {
        if !DATA.table.knows(key) && !DATA.settings.contains_key(key) {
            return Err(unknown_key(key, value.line));
        }
    }
    if let Some(tools) = root.get("tools").filter(|tools| !tools.is_map()) {
        let cause = "`tools` lists tools, but Codex has no such list and expects a table there";
        let fix = "remove the key. The child then has all the tools of its model";
        return Err(faults::in_value(file, tools.line, cause, fix));
    }
    schema::check_settings(root)
        .and_then(|()| check_nicknames(root))
        .map_err(|violation| {
            faults::in_value(file, violation.line, violation.cause(), violation.fix)
        })
}

fn unknown_key(key: &str, line: usize) -> Box<Fault> {
    let guess = (DATA.key_hints.get(key).copied())
        .or_else(|| DATA.table.guess_key(key))
        .or_else(|| nearest(key, DATA.settings.keys().map(String::as_str)));
    let fix = match guess {
        Some(known) => format!("rename it to `{known}`"),
        None => "remove the key, or make it a comment".to_owned(),
    };
    let cause = format!("`{key}` is not a key that Codex knows, and it allows no others");
    Fault::at(Position::line(line), cause, fix)
}

/// Checks the `nickname_candidates` of a file or a table.
pub(super) fn check_nicknames(table: &Node) -> Result<(), Violation> {
    let Some(list) = table.get(NICKNAMES) else {
        return Ok(());
    };
    schema::check(list, &Type::List(Box::new(Type::Text)))
        .map_err(|violation| violation.under(NICKNAMES))?;
    let names: Vec<&str> = list.texts().map(str::trim).collect();
    let complaint = if names.is_empty() || names.contains(&"") {
        "is empty, or holds a blank name"
    } else if names.iter().collect::<HashSet<_>>().len() < names.len() {
        "holds a name twice"
    } else if !names
        .iter()
        .all(|name| name.chars().all(is_nickname_character))
    {
        "holds a character that Codex does not allow"
    } else {
        return Ok(());
    };
    let fix = "list different names made of ASCII letters, digits, spaces, `-` and `_`";
    Err(Violation::new(list, complaint, fix).under(NICKNAMES))
}

fn is_nickname_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || " -_".contains(c)
}

fn extras(file: &File, root: &Node) -> Extras {
    let mut hidden_skills = Vec::new();
    if root.at(&["skills", "bundled", "enabled"]).is_false() {
        hidden_skills.push("the bundled skills".to_owned());
    }
    for entry in root.at(&["skills", "config"]).items() {
        hidden_skills.extend(ignored::skill_hidden_by(entry).map(str::to_owned));
    }
    Extras {
        file: Some(file.path.clone()),
        effort: root
            .at(&["model_reasoning_effort"])
            .text()
            .map(str::to_owned),
        has_shell: !root.at(&["features", "shell_tool"]).is_false(),
        lists_skills: !root.at(&["skills", "include_instructions"]).is_false(),
        hidden_skills,
    }
}
