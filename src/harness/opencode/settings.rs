//! Reads one settings file as OpenCode does: placeholders first, then JSON with comments, then types.

use std::path::Path;

use super::placeholders::Expander;
use super::{permissions, schema};
use crate::agent::Scope;
use crate::base::limits;
use crate::format::{Format, Node, ParseError, SyntaxError, SyntaxKind, Value};
use crate::fs::File;
use crate::text::{Position, without_bom};
use crate::workspace::Workspace;

/// The keys of the settings under which agents stand.
pub(super) const AGENT_SECTIONS: [&str; 3] = ["agent", "agents", "mode"];

/// The expander for the settings in `file`. Those in a variable start their paths from the workspace.
pub(super) fn expander<'a>(workspace: &'a Workspace, file: &'a Path, scope: Scope) -> Expander<'a> {
    let folder = file.parent().filter(|folder| folder.is_absolute());
    Expander {
        workspace,
        folder: folder.unwrap_or(&workspace.root),
        scope,
    }
}

/// The settings in `file`. A syntax error stands for anything that stops OpenCode.
pub(super) fn read(workspace: &Workspace, file: &File, scope: Scope) -> Result<Node, ParseError> {
    if without_bom(file.raw()).is_empty() {
        return Ok(Node::default());
    }
    let text = expander(workspace, &file.path, scope).expand(file.raw())?;
    let mut root = parse(&text)?;
    if text != file.raw() {
        point_into(file, &mut root);
    }
    check_size(&root)?;
    validate(file, &root)?;
    Ok(root)
}

/// Refuses settings with more rules, agents, servers or other items than muster compares.
pub(super) fn check_size(root: &Node) -> Result<(), ParseError> {
    let mut sections = root.children().chain([root.at(&["mcp", "servers"])]);
    if sections.any(|section| section.children().count() > limits::LIST_ITEMS) {
        return Err(ParseError::Undecided(format!(
            "a list is longer than muster's limit of {} entries",
            limits::LIST_ITEMS
        )));
    }
    permissions::check_size(root)
}

fn parse(text: &str) -> Result<Node, ParseError> {
    let root = Format::Jsonc.parse(text)?;
    if !root.is_map() {
        return Err(ParseError::syntax(
            Position::START,
            "the file holds no JSON object",
            "put the settings between `{` and `}`",
        ));
    }
    let with_control = root.search(&|node| {
        let written = &text[node.span.clone()];
        (node.text().is_some() && written.contains(|c| c < ' ')).then_some(node)
    });
    match with_control {
        Some(node) => Err(ParseError::syntax(
            Position::of(text, node.span.start),
            "a JSON string holds a line break, a tab or another control character",
            "write it as an escape, such as \\n",
        )),
        None => Ok(root),
    }
}

/// Makes the spans of a tree that was parsed from the expanded text refer to the file.
fn point_into(file: &File, root: &mut Node) {
    match Format::Jsonc.parse(file.raw()) {
        Ok(written) if has_same_outline(&written, root) => copy_spans(&written, root),
        _ => root.walk_mut(&mut |node| {
            let start = file.line_start(node.line);
            node.span = start..start;
        }),
    }
}

/// Whether two trees differ in nothing but the texts that are values.
pub(super) fn has_same_outline(one: &Node, other: &Node) -> bool {
    match (&one.value, &other.value) {
        (Value::Text(_), Value::Text(_)) => true,
        (Value::List(items), Value::List(others)) => {
            let mut both = items.iter().zip(others);
            items.len() == others.len() && both.all(|(a, b)| has_same_outline(a, b))
        }
        (Value::Map(pairs), Value::Map(others)) => {
            let mut both = pairs.iter().zip(others);
            pairs.len() == others.len()
                && both.all(|(a, b)| a.0.value == b.0.value && has_same_outline(&a.1, &b.1))
        }
        (one, other) => one == other,
    }
}

fn copy_spans(from: &Node, to: &mut Node) {
    to.span = from.span.clone();
    match &mut to.value {
        Value::List(items) => {
            for (from, to) in from.items().iter().zip(items) {
                copy_spans(from, to);
            }
        }
        Value::Map(pairs) => {
            for (from, to) in from.pairs().iter().zip(pairs) {
                copy_spans(&from.0, &mut to.0);
                copy_spans(&from.1, &mut to.1);
            }
        }
        _ => {}
    }
}

fn validate(file: &File, root: &Node) -> Result<(), ParseError> {
    let agents = AGENT_SECTIONS
        .iter()
        .flat_map(|section| root.at(&[section]).children());
    for owner in std::iter::once(root).chain(agents) {
        if let Some(node) = owner.get("permissions") {
            return Err(ParseError::syntax(
                file.locate(node.line, "permissions"),
                "the key `permissions` is refused",
                "write `permission`, with a mapping of tools to `allow`, `ask` or `deny`",
            ));
        }
    }
    schema::check("settings", root).map_err(|mismatch| {
        ParseError::Syntax(SyntaxError {
            kind: SyntaxKind::Other,
            position: Position::of(file.raw(), mismatch.node.span.start),
            cause: mismatch.cause().into(),
            fix: mismatch.fix(),
        })
    })
}

/// The MCP servers in one file, from `mcp` and from `mcp.servers`. The first has a name that both have.
pub(super) fn servers(root: &Node) -> Vec<(&str, &Node)> {
    let mut servers = root.at(&["mcp"]).entries();
    servers.retain(|(name, entry)| !matches!(*name, "servers" | "timeout") || is_server(entry));
    let nested = root.at(&["mcp", "servers"]);
    if !is_server(nested) {
        let mut others = nested.entries();
        others.retain(|(name, _)| root.at(&["mcp"]).get(name).is_none() || *name == "servers");
        servers.extend(others);
    }
    servers
}

fn is_server(entry: &Node) -> bool {
    ["type", "enabled"]
        .iter()
        .any(|key| entry.get(key).is_some_and(|value| !value.is_map()))
}

/// Whether a server's entry switches it on or off, if it does either.
pub(super) fn server_switch(entry: &Node) -> Option<bool> {
    match (entry.get("enabled"), entry.get("disabled")) {
        (Some(enabled), _) => Some(!enabled.is_false()),
        (None, Some(disabled)) => Some(!disabled.is_true()),
        (None, None) => None,
    }
}
