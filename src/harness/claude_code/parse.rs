//! A file's fields. Only the name, the description and hooks can make it invalid.

use std::path::Path;
use std::sync::Arc;

use super::header::{self, Split, string};
use super::{TABLE, hooks, servers};
use crate::agent::{Body, Definition, Effect, Fault, FaultKind, Parsed, RemarkKind};
use crate::format::SyntaxError;
use crate::format::{Node, ParseError};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::{Untrusted, js_trim};

pub const BACKGROUND: &str = "background";
pub const WORKTREE: &str = "worktree";
pub const REMOTE: &str = "remote";
pub const OMIT_INSTRUCTIONS: &str = "omitClaudeMd";
const EARLY_END: &str = "`---` in the middle of a line ends the frontmatter";

pub fn definition(file: &Arc<File>) -> Parsed {
    let split = header::split(file)?;
    let parsed = fields(file, &split);
    match (parsed, split.early_end(file)) {
        (Err(fault), Some(position)) if fault.kind != FaultKind::Unchecked => {
            let is_at_fault = fault
                .position
                .is_none_or(|at| at.line == 1 || at.line >= position.line)
                || fault.cause.contains("never closed");
            Err(if is_at_fault {
                Fault::at(position, EARLY_END, "write a dash or two instead")
            } else {
                fault
            })
        }
        (parsed, _) => parsed,
    }
}

fn fields(file: &Arc<File>, split: &Split) -> Parsed {
    let (root, repaired) = split.parse()?;
    if !root.is_map() {
        return Err(faults::not_a_mapping(&root));
    }
    let required = |key| match (root.at(&[key]), string(root.at(&[key]))) {
        (_, Some(text)) if !text.is_empty() => Ok(text),
        (node, None) if !node.is_null() => Err(faults::not_text(file, key, node)),
        _ => Err(faults::missing_in(key, &root)),
    };
    let (name, description) = (required("name")?, required("description")?);
    let name_faults = [
        (name.starts_with('-'), "the name starts with `-`"),
        (
            name.contains([':', '\u{ff1a}']),
            "the name holds a colon, which is kept for plugins",
        ),
        (
            name.len() > 256 && name.encode_utf16().count() > 256,
            "the name is over 256 characters",
        ),
    ];
    if let Some((_, cause)) = name_faults.into_iter().find(|(holds, _)| *holds) {
        return Err(faults::in_value(
            file,
            root.at(&["name"]).line,
            cause,
            "use a name such as `code-reviewer`",
        ));
    }
    let mut definition = common_fields(&root);
    host_fields(&root, &mut definition)
        .map_err(|(line, cause)| faults::in_value(file, line, cause, hooks::SHAPE))?;
    definition.name = Untrusted::prose(name);
    definition.description = Untrusted::command(if description.contains("\\n") {
        description.replace("\\n", "\n")
    } else {
        description
    });
    definition.body = Body::of(file, split.body());
    add_remarks(&mut definition, file, split, repaired);
    definition.finish()
}

/// No content makes a plugin's file invalid: what cannot be read is simply absent.
pub fn plugin_definition(file: &Arc<File>, plugin: &str, root_folder: &Path) -> Parsed {
    let split = header::split(file).ok();
    let (root, failure) = match split.as_ref().map(Split::parse) {
        Some(Ok((root, _))) => (root, None),
        Some(Err(undecided @ ParseError::Undecided(_))) => return Err(undecided.into()),
        Some(Err(ParseError::Syntax(SyntaxError {
            position,
            cause,
            fix,
            ..
        }))) => (Node::null().clone(), Some((position.line, cause, fix))),
        None => (Node::null().clone(), None),
    };
    let mut definition = common_fields(&root);
    for key in ["hooks", "mcpServers", "permissionMode"] {
        definition.mark(
            key,
            Effect::Ignored("dropped from a plugin's agents".into()),
        );
    }
    let text = |key| {
        root.at(&[key])
            .scalar()
            .filter(|text| !js_trim(text).is_empty())
    };
    let folders = file
        .path
        .parent()
        .and_then(|parent| parent.strip_prefix(root_folder.join("agents")).ok());
    let prefix: String = folders
        .into_iter()
        .flatten()
        .map(|folder| format!("{}:", folder.to_string_lossy()))
        .collect();
    let name = text("name").unwrap_or_else(|| {
        file.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    });
    let description = text("description")
        .or(text("when_to_use"))
        .unwrap_or_else(|| "(a generic line that names the plugin)".to_owned());
    definition.name = Untrusted::prose(format!("{plugin}:{prefix}{name}"));
    definition.description = Untrusted::command(js_trim(&description));
    definition.body = Body::of(
        file,
        split.as_ref().map_or(js_trim(file.raw()), Split::body),
    );
    if let Some((line, cause, fix)) = failure {
        let remark = RemarkKind::Widens.at(line, "", cause);
        definition.remarks.push(
            remark
                .consequence("loads it under its file name, with no fields and the default tools")
                .fix(fix),
        );
    }
    definition.finish()
}

/// Splits at commas and spaces outside parentheses.
fn names(node: &Node) -> Vec<String> {
    let pieces = node.texts().chain(node.text()).flat_map(|text| {
        let mut inside = false;
        text.split(move |c| {
            inside = (inside || c == '(') && c != ')';
            !inside && matches!(c, ',' | ' ')
        })
    });
    pieces
        .map(js_trim)
        .filter(|piece| !piece.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The fields that work from every source.
pub fn common_fields(root: &Node) -> Definition {
    let field = |key| root.at(&[key]);
    let is_on = |key| field(key).is_true() || field(key).text() == Some("true");
    let isolation = [WORKTREE, REMOTE]
        .into_iter()
        .find(|kind| field("isolation").text() == Some(kind));
    let mut definition = Definition {
        keys: TABLE.keys_of(root),
        model: field("model")
            .text()
            .map(js_trim)
            .filter(|model| !model.is_empty())
            .map(str::to_owned),
        max_turns: turns(field("maxTurns")),
        skills: names(field("skills")),
        memory: ["user", "project", "local"]
            .into_iter()
            .find(|tier| field("memory").text() == Some(tier)),
        switches: [BACKGROUND, OMIT_INSTRUCTIONS]
            .into_iter()
            .filter(|key| is_on(key))
            .chain(isolation)
            .collect(),
        ..Definition::default()
    };
    let mut list = |key: &'static str| {
        let list = names(root.get(key)?);
        let has_star = list.iter().any(|name| name == "*");
        if has_star && list.len() > 1 {
            let remark = RemarkKind::Widens.at(
                field(key).line,
                "*",
                format!("`{key}` has a lone `*` among other names"),
            );
            definition.remarks.push(
                remark
                    .consequence("counts the whole key as absent")
                    .fix("remove the `*`"),
            );
        }
        (!has_star).then_some(list)
    };
    (definition.tools, definition.disallowed_tools) =
        (list("tools"), list("disallowedTools").unwrap_or_default());
    let effort = field("effort").text().is_some_and(|effort| {
        TABLE
            .list("efforts")
            .contains(&effort.to_lowercase().as_str())
    });
    for (key, is_usable, why) in [
        (
            "model",
            definition.model.is_some(),
            "not text, so it counts as absent",
        ),
        (
            "maxTurns",
            definition.max_turns.is_some(),
            "not a positive whole number, so there is no limit",
        ),
        (
            "memory",
            definition.memory.is_some(),
            "not exactly `user`, `project` or `local`",
        ),
        (
            "isolation",
            isolation.is_some(),
            "not `worktree` or `remote`",
        ),
        (
            "effort",
            effort || turns(field("effort")).is_some(),
            "not a known level or a whole number",
        ),
        ("initialPrompt", false, "no effect on a child"),
    ] {
        if !is_usable {
            definition.mark(key, Effect::Ignored(why.into()));
        }
    }
    if isolation == Some(REMOTE) {
        definition.mark(
            "isolation",
            Effect::Unknown("what `remote` does was not observed".into()),
        );
    }
    definition
}

fn turns(node: &Node) -> Option<u64> {
    let leading_digits = |text: &str| {
        js_trim(text)
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    let whole = node
        .number()
        .filter(|number| number.fract() == 0.0)
        .map(|number| number as u64);
    whole
        .or_else(|| leading_digits(node.text()?))
        .filter(|&turns| turns > 0)
}

/// The fields that reach the host, which plugins lose. An error is a line and a cause.
pub fn host_fields(root: &Node, definition: &mut Definition) -> Result<(), (usize, String)> {
    definition.hooks = hooks::of_definition(root)?;
    definition.permission_mode = root.at(&["permissionMode"]).scalar();
    let listed = root.at(&["mcpServers"]);
    definition.servers = listed.items().iter().map(servers::listed).collect();
    if !listed.is_list() {
        definition.mark("mcpServers", Effect::Ignored("not a list".into()));
    }
    Ok(())
}

fn add_remarks(
    definition: &mut Definition,
    file: &File,
    split: &Split,
    repaired: Option<ParseError>,
) {
    if let Some(ParseError::Syntax(SyntaxError {
        position,
        cause,
        fix,
        ..
    })) = repaired
    {
        definition.remarks.push(
            RemarkKind::Fragile
                .at(position.line, "", cause)
                .consequence("loads the file only through its repair pass")
                .fix(fix),
        );
    }
    if let Some(position) = split.early_end(file) {
        let mut lost = split
            .rest
            .lines()
            .take_while(|line| line.trim_end() != "---")
            .take(crate::base::limits::LIST_ITEMS);
        let loses_limit = lost.any(|line| {
            ["tools:", "disallowedTools:", "maxTurns:", "hooks:"]
                .iter()
                .any(|key| line.starts_with(key))
        });
        let remark = if loses_limit {
            RemarkKind::Widens
        } else {
            RemarkKind::Cut
        }
        .at(position.line, "---", EARLY_END);
        definition.remarks.push(
            remark
                .consequence("reads the fields after it as body text")
                .fix("write a dash or two instead"),
        );
    }
}
