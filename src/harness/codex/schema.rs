//! Checks settings against the types that Codex gives them. One wrong value voids a whole file.

use super::data::{DATA, TableType, Type};
use crate::format::{Node, Value};
use crate::text::nearest;

/// A value that Codex does not accept. It never quotes the value.
pub(super) struct Violation {
    /// The keys that lead to it, outermost first. Lists add none.
    pub keys: Vec<String>,
    pub line: usize,
    /// The words that follow the key: "is a list, but must be text".
    complaint: String,
    pub fix: String,
}

type Checked = Result<(), Violation>;

impl Violation {
    /// A complaint about `node`. [`Violation::under`] adds its keys.
    pub(super) fn new(node: &Node, complaint: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            keys: Vec::new(),
            line: node.line,
            complaint: complaint.into(),
            fix: fix.into(),
        }
    }

    /// The same, as seen from the table that has `key`.
    pub(super) fn under(mut self, key: &str) -> Self {
        self.keys.insert(0, key.to_owned());
        self
    }

    /// What is wrong, as a sentence.
    pub(super) fn cause(&self) -> String {
        format!("`{}` {}", self.keys.join("."), self.complaint)
    }
}

/// The pairs of a table. TOML allows no repeats, so none need to be sorted out.
pub(super) fn pairs(table: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let pairs = table.pairs().iter();
    pairs.filter_map(|(key, value)| Some((key.text()?, value)))
}

/// Checks the known top-level keys of a `config.toml` or of an agent's file.
pub(super) fn check_settings(root: &Node) -> Checked {
    for (key, value) in pairs(root) {
        if let Some(wanted) = DATA.settings.get(key) {
            check(value, wanted).map_err(|violation| violation.under(key))?;
        }
    }
    let agents = root.at(&["agents"]);
    if let Some(older) = agents.get("max_threads")
        && agents.get("max_concurrent_threads_per_session").is_some()
    {
        let complaint =
            "is another name for `max_concurrent_threads_per_session`, which is set too";
        let violation = Violation::new(older, complaint, "keep only one of the two");
        return Err(violation.under("max_threads").under("agents"));
    }
    Ok(())
}

/// Checks one value.
pub(super) fn check(node: &Node, wanted: &Type) -> Checked {
    if !has_shape(node, wanted) {
        return Err(mismatch(node, wanted));
    }
    match wanted {
        Type::SomeText if node.text() == Some("") => Err(Violation::new(
            node,
            "is empty",
            "give it a value, or remove it",
        )),
        Type::Words(words) => check_word(node, words),
        Type::List(item) => node.items().iter().try_for_each(|node| check(node, item)),
        Type::Table(table) => check_table(node, table),
        Type::Either(choices) => choices
            .iter()
            .find(|choice| has_shape(node, choice))
            .map_or(Ok(()), |choice| check(node, choice)),
        Type::Server => check_server(node),
        Type::Hooks => check_hooks(node),
        Type::Handler => check_handler(node),
        _ => Ok(()),
    }
}

/// Whether the value is of the right kind, whatever is inside it.
fn has_shape(node: &Node, wanted: &Type) -> bool {
    match (wanted, &node.value) {
        (Type::Text | Type::SomeText | Type::Words(_), Value::Text(_))
        | (Type::Boolean, Value::Bool(_))
        | (Type::Integer | Type::Number, Value::Integer(_))
        | (Type::Number, Value::Float(_))
        | (Type::List(_), Value::List(_))
        | (Type::Table(_) | Type::Server | Type::Hooks | Type::Handler, Value::Map(_)) => true,
        (Type::Count, Value::Integer(number)) => *number >= 0,
        (Type::UpTo(max), Value::Integer(number)) => (0..=i128::from(*max)).contains(number),
        (Type::LoneTable, Value::List(items)) => items.len() <= 1 && items.iter().all(Node::is_map),
        (Type::Either(choices), _) => choices.iter().any(|choice| has_shape(node, choice)),
        _ => false,
    }
}

fn mismatch(node: &Node, wanted: &Type) -> Violation {
    let shape = if node.is_map() {
        "a table"
    } else {
        node.shape()
    };
    let wanted = describe(wanted);
    Violation::new(
        node,
        format!("holds {shape}, but Codex expects {wanted} there"),
        format!("write {wanted}, or remove the key"),
    )
}

fn describe(wanted: &Type) -> String {
    match wanted {
        Type::Text | Type::SomeText => "text in quotes".to_owned(),
        Type::Boolean => "`true` or `false`".to_owned(),
        Type::Integer => "a whole number".to_owned(),
        Type::Count => "a whole number from 0".to_owned(),
        Type::UpTo(max) => format!("a whole number from 0 to {max}"),
        Type::Number => "a number".to_owned(),
        Type::Words(words) => format!("one of \"{}\"", words.join("\", \"")),
        Type::List(_) | Type::LoneTable => "a list".to_owned(),
        Type::Table(_) | Type::Server | Type::Hooks | Type::Handler => "a table".to_owned(),
        Type::Either(choices) => describe(&choices[0]),
    }
}

fn check_word(node: &Node, words: &[String]) -> Checked {
    let written = node.text().unwrap_or_default();
    if words.iter().any(|word| word == written) {
        return Ok(());
    }
    let fix = match nearest(written, words.iter().map(String::as_str)) {
        Some(word) => format!("write \"{word}\""),
        None => format!("write one of \"{}\"", words.join("\", \"")),
    };
    Err(Violation::new(
        node,
        "has a value that Codex does not know",
        fix,
    ))
}

fn check_table(node: &Node, table: &TableType) -> Checked {
    for (key, value) in pairs(node) {
        let checked = match (table.keys.get(key), &table.others) {
            // Only JSON has null, and Codex takes it for an absent value.
            (Some(_), _) if value.is_null() => Ok(()),
            (Some(wanted), _) => check(value, wanted),
            (None, Some(others)) => check_other(key, value, others, table),
            (None, None) => Ok(()),
        };
        checked.map_err(|violation| violation.under(key))?;
    }
    require(node, table.required.iter().map(String::as_str))
}

/// In `[agents]`, a mistyped setting is taken for an agent's table, so it is explained as a setting.
fn check_other(key: &str, value: &Node, others: &Type, table: &TableType) -> Checked {
    if table.keys.is_empty() || value.is_map() || !matches!(others, Type::Table(_)) {
        return check(value, others);
    }
    let fix = match nearest(key, table.keys.keys().map(String::as_str)) {
        Some(known) => format!("rename it to `{known}`"),
        None => "remove the key".to_owned(),
    };
    Err(Violation::new(
        value,
        "is not a setting that Codex knows",
        fix,
    ))
}

fn require<'a>(node: &Node, keys: impl IntoIterator<Item = &'a str>) -> Checked {
    match keys.into_iter().find(|key| node.at(&[key]).is_null()) {
        Some(key) => Err(Violation::new(
            node,
            format!("lacks `{key}`"),
            format!("add `{key}`"),
        )),
        None => Ok(()),
    }
}

fn check_server(server: &Node) -> Checked {
    check(server, &DATA.server)?;
    let (transport, forbidden) = if server.get("command").is_some() {
        ("command", &DATA.not_beside_command)
    } else if server.get("url").is_some() {
        ("url", &DATA.not_beside_url)
    } else {
        return Err(Violation::new(
            server,
            "has neither a `command` nor a `url`",
            "add one of them, which even a server that is switched off needs",
        ));
    };
    for key in forbidden {
        if let Some(value) = server.get(key) {
            let complaint = format!("is not allowed in a server that has a `{transport}`");
            return Err(Violation::new(value, complaint, "remove the key").under(key));
        }
    }
    Ok(())
}

fn check_hooks(events: &Node) -> Checked {
    for (event, groups) in pairs(events) {
        if DATA.event(event).is_some() {
            check(groups, &DATA.hook_groups).map_err(|violation| violation.under(event))?;
        }
    }
    Ok(())
}

fn check_handler(handler: &Node) -> Checked {
    check(handler, &DATA.handler)?;
    match handler.at(&["type"]).text() {
        Some("command") => require(handler, ["command"]),
        Some("mcp_tool") => require(handler, ["server", "tool"]),
        _ => Ok(()),
    }
}
