//! Turns a TOML file into definitions.

use std::borrow::Cow;
use std::sync::Arc;

use super::data::DATA;
use super::extras::ToyExtras;
use crate::agent::{Body, Definition, Fault, Hook, Parsed, Server, Transport, Verdict};
use crate::format::{Format, Node, Value};
use crate::fs::File;
use crate::harness::kit::fields::{Checked, Fields};
use crate::harness::kit::{faults, servers};
use crate::text::{Position, Untrusted};

/// The agents in a file: one at its top, named `STEM`, or one for each `[agents.KEY]`, named `STEM/KEY`.
pub(super) fn definitions(file: &Arc<File>) -> Vec<Parsed> {
    let root = match Format::Toml.parse(file.raw()) {
        Ok(root) => root,
        Err(error) => return vec![Err(error.into())],
    };
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let Some(tables) = root.get("agents") else {
        return vec![definition(file, &root, &stem).and_then(Definition::finish)];
    };
    if tables.pairs().is_empty() || root.pairs().len() > 1 {
        return vec![Err(Fault::at(
            Position::line(tables.line),
            "a file with `agents` must hold `[agents.KEY]` tables and nothing else",
            "put each agent's keys in a table of its own",
        ))];
    }
    let entries = tables.entries().into_iter();
    entries
        .map(|(key, table)| one_of_several(file, table, &stem, key))
        .collect()
}

/// The agent in `[agents.KEY]`. Its fault names it, so that the file's other agents still load.
fn one_of_several(file: &Arc<File>, table: &Node, stem: &str, key: &str) -> Parsed {
    let name = format!("{stem}/{key}");
    faults::placed(
        definition(file, table, &name),
        &name,
        format!("agents.{key}"),
    )
}

/// Reads one agent's table. Every key is optional, because another file may lend it.
fn definition(file: &Arc<File>, table: &Node, name: &str) -> Checked<Definition> {
    let fields = Fields {
        file,
        mapping: table,
        as_text: |node| node.text().map(Cow::Borrowed),
    };
    if !table.is_map() {
        return Err(fields.wrong_type("agents", table, "tables", "write `[agents.KEY]`"));
    }
    let extras = ToyExtras {
        is_enabled: is_enabled(fields)?,
        ask_before: text_list(fields, "ask_before")?.unwrap_or_default(),
        only_commands: text_list(fields, "only_commands")?,
    };
    Ok(Definition {
        name: Untrusted::prose(name),
        description: Untrusted::prose(fields.text("summary")?.unwrap_or_default()),
        body: body(file, fields)?,
        keys: DATA.table.keys_with_spans(table).into(),
        tools: text_list(fields, "tool_names")?.map(Into::into),
        denied_tools: text_list(fields, "denied_tools")?.unwrap_or_default(),
        model: fields.text("model_id")?.map(Cow::into_owned),
        max_turns: max_turns(fields)?,
        hooks: hooks(fields)?,
        servers: mcp_servers(fields)?,
        extras: Some(Arc::new(extras)),
        ..Definition::default()
    })
}

/// TOML strings have escapes, so the body is decoded text and not a slice of the file.
fn body(file: &Arc<File>, fields: Fields<'_>) -> Checked<Body> {
    let text = fields.text("system_prompt")?.unwrap_or_default();
    let span = fields.node("system_prompt").span.clone();
    Ok(Body::decoded(text.into_owned(), Some((file.clone(), span))))
}

fn text_list(fields: Fields<'_>, key: &str) -> Checked<Option<Vec<String>>> {
    let Some(list) = fields.mapping.get(key) else {
        return Ok(None);
    };
    let fix = "write a list such as [\"a\", \"b\"]";
    if !list.is_list() {
        return Err(fields.wrong_type(key, list, "a list of text", fix));
    }
    if let Some(item) = list.items().iter().find(|item| item.text().is_none()) {
        return Err(fields.wrong_type(key, item, "a list of text", fix));
    }
    Ok(Some(list.texts().map(str::to_owned).collect()))
}

fn is_enabled(fields: Fields<'_>) -> Checked<bool> {
    let node = fields.node("enabled");
    match node.value {
        Value::Null => Ok(true),
        Value::Bool(is_enabled) => Ok(is_enabled),
        _ => Err(fields.wrong_type("enabled", node, "a boolean", "write true or false")),
    }
}

fn max_turns(fields: Fields<'_>) -> Checked<Option<u64>> {
    let Some(node) = fields.mapping.get("max_turns") else {
        return Ok(None);
    };
    if let Value::Integer(number) = node.value
        && let Ok(turns @ 1..) = u64::try_from(number)
    {
        return Ok(Some(turns));
    }
    let wanted = "a whole number from 1";
    Err(fields.wrong_type("max_turns", node, wanted, "write a number such as 10"))
}

fn hooks(fields: Fields<'_>) -> Checked<Vec<Hook>> {
    let Some(command) = fields.text("on_start")? else {
        return Ok(Vec::new());
    };
    let line = fields.node("on_start").line;
    let hook = Hook::command("on_start", &command, line, Verdict::APPLIES);
    Ok(vec![hook])
}

fn mcp_servers(fields: Fields<'_>) -> Checked<Vec<Server>> {
    let tables = fields.node("mcp_servers");
    if !tables.is_map() && !tables.is_null() {
        let fix = "write `[mcp_servers.NAME]`";
        return Err(fields.wrong_type("mcp_servers", tables, "tables", fix));
    }
    let mut found = Vec::new();
    for (name, table) in tables.entries() {
        found.push(Server {
            name: name.to_owned(),
            line: table.line,
            transport: transport(fields.within(table))?,
        });
    }
    Ok(found)
}

fn transport(server: Fields<'_>) -> Checked<Transport> {
    if let Some(command) = server.text("command")? {
        let variables = servers::environment(server.node("env")).into_iter();
        return Ok(Transport::Process {
            command: Untrusted::command(command),
            environment: variables.map(|(_line, variable)| variable).collect(),
            folder: None,
        });
    }
    if let Some(url) = server.text("url")? {
        return Ok(Transport::Address {
            url: Untrusted::command(url),
            headers: servers::headers_of(server.node("headers")),
            helper: None,
            expands_variables: false,
        });
    }
    let why = "the server has neither a `command` nor a `url`";
    Ok(Transport::Rejected(why.into()))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_bad_table_does_not_hide_the_others() {
        let text = "[agents.a]\nmax_turns = 0\n[agents.b]\nsystem_prompt = \"x\\ty\"\n";
        let file = Arc::new(File::new(Path::new("team.toml").into(), text.into()));
        let parsed = definitions(&file);

        let fault = parsed[0].as_ref().unwrap_err();
        assert_eq!(fault.key_path.as_deref(), Some("agents.a"));
        assert_eq!(fault.position.unwrap().line, 2);
        let definition = parsed[1].as_ref().unwrap();
        assert_eq!(definition.name.raw(), "team/b");
        assert_eq!(definition.body.raw(), "x\ty");
    }
}
