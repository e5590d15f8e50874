//! The optional fields of a definition. A bad value in any but `hooks` only counts as absent.

use super::asset::ASSET;
use super::guards::HookError;
use super::options::{Isolation, Options, ProjectContext};
use super::{hooks, servers};
use crate::agent::{Definition, Effect, MemoryScope, Remark, RemarkKind, Role};
use crate::base::shared::Shared;
use crate::format::Node;
use crate::text::js_trim;

/// A definition with the fields that work from every source, plugins included.
pub(super) fn read_common(root: &Node) -> Definition {
    let mut remarks = Vec::new();
    let tools = tool_list(root, "tools", &mut remarks);
    let denied_tools = tool_list(root, "disallowedTools", &mut remarks);
    let mut definition = Definition {
        keys: ASSET.table.keys_of(root).into(),
        tools: tools.map(Shared::from),
        denied_tools: denied_tools.unwrap_or_default(),
        model: model(root.at(&["model"])),
        max_turns: positive_integer(root.at(&["maxTurns"])),
        skills: names(root.at(&["skills"])),
        memory: memory_scope(root.at(&["memory"])),
        remarks,
        ..Definition::default()
    };
    let options = options(root);
    options.store_in(&mut definition);
    mark_unusable_values(&mut definition, root, options);
    definition
}

/// Adds hooks, servers and the permission mode, which Claude Code takes from any source but a plugin.
pub(super) fn read_privileged(root: &Node, definition: &mut Definition) -> Result<(), HookError> {
    definition.hooks = hooks::of_definition(root)?;
    definition.permission_mode = root.at(&["permissionMode"]).scalar();
    let listed = root.at(&["mcpServers"]);
    definition.servers = listed.items().iter().map(servers::from_list_item).collect();
    if !listed.is_list() {
        let why = "Claude Code ignores `mcpServers` unless it is a list";
        definition.mark(Role::Servers, ignored(why));
    }
    Ok(())
}

/// Whether a value is `true` or `"true"`.
pub(super) fn is_on(node: &Node) -> bool {
    node.is_true() || node.text() == Some("true")
}

fn options(root: &Node) -> Options {
    let project_context = if is_on(root.at(&["omitClaudeMd"])) {
        ProjectContext::ManagedOnly
    } else {
        ProjectContext::Everything
    };
    Options {
        forces_background: is_on(root.at(&["background"])),
        isolation: root.at(&["isolation"]).text().and_then(Isolation::parse),
        project_context,
    }
}

fn model(node: &Node) -> Option<String> {
    let name = js_trim(node.text()?);
    (!name.is_empty()).then(|| name.to_owned())
}

fn memory_scope(node: &Node) -> Option<MemoryScope> {
    match node.text()? {
        "user" => Some(MemoryScope::User),
        "project" => Some(MemoryScope::Project),
        "local" => Some(MemoryScope::Local),
        _ => None,
    }
}

/// The names under `key`, or `None` if the key counts as absent, as it does when one name is `*`.
fn tool_list(root: &Node, key: &str, remarks: &mut Vec<Remark>) -> Option<Vec<String>> {
    let node = root.get(key)?;
    let names = names(node);
    if !names.iter().any(|name| name == "*") {
        return Some(names);
    }
    if names.len() > 1 {
        let cause = format!("`{key}` has a lone `*` among other names");
        let remark = RemarkKind::Widens
            .at(node.line, "*", cause)
            .consequence("ignores the whole list, as if the key were not there")
            .fix("remove the `*`");
        remarks.push(remark);
    }
    None
}

/// The names in a text or a list of texts. Commas and spaces separate them, except inside parentheses.
///
/// `Read, Bash(git log) Edit` gives `Read`, `Bash(git log)` and `Edit`.
fn names(node: &Node) -> Vec<String> {
    let mut names = Vec::new();
    for text in node.one_or_many() {
        let mut start = 0;
        let mut in_parentheses = false;
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'(' => in_parentheses = true,
                b')' => in_parentheses = false,
                b',' | b' ' if !in_parentheses => {
                    push_name(&mut names, &text[start..at]);
                    start = at + 1;
                }
                _ => {}
            }
        }
        push_name(&mut names, &text[start..]);
    }
    names
}

fn push_name(names: &mut Vec<String>, piece: &str) {
    let name = js_trim(piece);
    if !name.is_empty() {
        names.push(name.to_owned());
    }
}

/// A whole number above zero, or text that starts with one: `3`, `"3"` and `3x` all give 3.
fn positive_integer(node: &Node) -> Option<u64> {
    let value = match node.number() {
        Some(number) if number.fract() == 0.0 => number as u64,
        Some(_) => return None,
        None => {
            let mut runs_of_digits = js_trim(node.text()?).split(|c: char| !c.is_ascii_digit());
            runs_of_digits.next()?.parse().ok()?
        }
    };
    (value > 0).then_some(value)
}

fn is_effort(node: &Node) -> bool {
    let text = node.text().unwrap_or_default();
    let mut levels = ASSET.efforts.iter();
    levels.any(|level| level.eq_ignore_ascii_case(text)) || positive_integer(node).is_some()
}

/// Says, of each key that is written and gave no value, why it has no effect.
fn mark_unusable_values(definition: &mut Definition, root: &Node, options: Options) {
    if definition.model.is_none() {
        let why = "Claude Code ignores a `model` that is empty or is not text";
        definition.mark(Role::Model, ignored(why));
    }
    if definition.max_turns.is_none() {
        let why = "Claude Code sets no turn limit unless `maxTurns` is a positive whole number";
        definition.mark(Role::MaxTurns, ignored(why));
    }
    if definition.memory.is_none() {
        let why = "Claude Code ignores `memory` unless it is exactly `user`, `project` or `local`";
        definition.mark(Role::Memory, ignored(why));
    }
    if !is_effort(root.at(&["effort"])) {
        let why = "Claude Code ignores `effort` unless it is a known level or a whole number";
        definition.mark_named("effort", ignored(why));
    }
    match options.isolation {
        Some(Isolation::Worktree) => {}
        Some(Isolation::Remote) => {
            let why = "what Claude Code does with `isolation: remote` was not observed";
            definition.mark_named("isolation", Effect::Unknown(why.into()));
        }
        None => {
            let why = "Claude Code ignores `isolation` unless it is `worktree` or `remote`";
            definition.mark_named("isolation", ignored(why));
        }
    }
    let why = "Claude Code does not give `initialPrompt` to a child";
    definition.mark_named("initialPrompt", ignored(why));
}

fn ignored(why: &'static str) -> Effect {
    Effect::Ignored(why.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::yaml;

    #[test]
    fn names_split_outside_parentheses() {
        for (written, expected) in [
            (
                "Read, Bash(git log) Edit",
                vec!["Read", "Bash(git log)", "Edit"],
            ),
            ("['a,b', 3, ' c ']", vec!["a", "b", "c"]),
            ("A((x), y)", vec!["A((x)", "y)"]),
            ("\"a\\tb\"", vec!["a\tb"]),
            ("7", vec![]),
        ] {
            assert_eq!(names(&yaml::document(written).unwrap()), expected);
        }
    }

    #[test]
    fn a_turn_limit_is_a_positive_whole_number() {
        for (written, expected) in [
            ("3", Some(3)),
            ("' 3'", Some(3)),
            ("3x", Some(3)),
            ("x3", None),
            ("0", None),
            ("-1", None),
            ("2.5", None),
        ] {
            let node = yaml::document(written).unwrap();
            assert_eq!(positive_integer(&node), expected, "{written}");
        }
    }
}
