//! Reads a plugin's agent. No content makes its file invalid: what cannot be read is simply absent.

use crate::harness::claude_code::calls;
use std::sync::Arc;

use crate::agent::{Body, Effect, Package, Parsed, Remark, RemarkKind, Role};
use crate::format::{Node, ParseError, SyntaxError};
use crate::fs::File;
use crate::harness::claude_code::{fields, header};
use crate::text::{Untrusted, js_trim};

/// The definition in a file of `plugin`.
pub(crate) fn definition(file: &Arc<File>, plugin: &Package) -> Parsed {
    let mut root = Node::default();
    let mut body = file.raw();
    let mut mistake = None;
    if let Some(split) = header::split_if_any(file) {
        body = split.body;
        match header::parse(&split) {
            Ok(header) => root = header.root,
            Err(ParseError::Syntax(error)) => mistake = Some(error),
            Err(undecided) => return Err(undecided.into()),
        }
    }

    let mut definition = fields::read_common(&root);
    for role in [Role::Hooks, Role::Servers, Role::Mode] {
        let why = "Claude Code ignores this key in a plugin's agent";
        definition.mark(role, Effect::Ignored(why.into()));
    }
    let description = filled_text(&root, "description")
        .or_else(|| filled_text(&root, "when_to_use"))
        .unwrap_or_else(|| "(a generic line that names the plugin)".to_owned());
    definition.name = Untrusted::prose(full_name(file, plugin, &root));
    definition.description = Untrusted::command(js_trim(&description));
    definition.body = Body::of(file, js_trim(body));
    definition.calls = calls::in_file(file);
    if let Some(mistake) = mistake {
        definition.remarks.push(lost_fields_remark(mistake));
    }
    definition.finish()
}

/// The agent's name behind those of its plugin and subfolders.
///
/// In the plugin `kit`, the file `agents/db/check.md` with no `name` gives `kit:db:check`.
fn full_name(file: &File, plugin: &Package, root: &Node) -> String {
    let mut name = format!("{}:", plugin.name);
    if let Some(folder) = file.path.parent()
        && let Ok(subfolders) = folder.strip_prefix(plugin.root.join("agents"))
    {
        for subfolder in subfolders {
            name.push_str(&subfolder.to_string_lossy());
            name.push(':');
        }
    }
    match filled_text(root, "name") {
        Some(own_name) => name.push_str(&own_name),
        None => name.push_str(&file.path.file_stem().unwrap_or_default().to_string_lossy()),
    }
    name
}

/// The value of `key` as text, unless it is blank. A number counts as text here.
fn filled_text(root: &Node, key: &str) -> Option<String> {
    let text = root.at(&[key]).scalar()?;
    (!js_trim(&text).is_empty()).then_some(text)
}

fn lost_fields_remark(mistake: SyntaxError) -> Remark {
    RemarkKind::Widens
        .at(mistake.position.line, "", mistake.cause)
        .consequence("loads the agent under its file name, with no fields and the default tools")
        .fix(mistake.fix)
}
