//! Turns a Markdown file into one local agent, or into any number of remote ones.

use std::borrow::Cow;
use std::sync::Arc;

use super::data::{DATA, Type};
use super::server_entry::{self, Written};
use super::template::{self, ExtensionPaths};
use super::{dialect, header, remote, schema, tool_names};
use crate::agent::{Body, Definition, Effect, Fault, Parsed, Remark, RemarkKind};
use crate::base::shared::Shared;
use crate::format::Node;
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::{Checked, Fields};
use crate::text::{Untrusted, js_trim, loose_key, range_in, secret};

/// The agents in a file. `paths` is given for the file of an extension.
pub(super) fn definitions(file: &Arc<File>, paths: Option<ExtensionPaths<'_>>) -> Vec<Parsed> {
    match read(file, paths) {
        Ok(definitions) => definitions.into_iter().map(Definition::finish).collect(),
        Err(fault) => vec![Err(fault)],
    }
}

fn read(file: &Arc<File>, paths: Option<ExtensionPaths<'_>>) -> Checked<Vec<Definition>> {
    let split = header::split(file)?;
    let mut root = dialect::parse(&split)?;
    if let Some(paths) = paths {
        paths.fill_tree(&mut root);
    }
    let fields = Fields {
        file,
        mapping: &root,
        as_text: |node| node.text().map(Cow::Borrowed),
    };
    let no_body = Body::of(file, &split.body[..0]);
    if root.items().first().is_some_and(remote::is_meant) {
        return remote_agents(fields, &no_body);
    }
    if !root.is_map() {
        return Err(faults::not_a_mapping(&root));
    }
    if remote::is_meant(&root) {
        return Ok(vec![remote::definition(fields, no_body)?]);
    }
    Ok(vec![local(fields, body(file, split.body, paths))?])
}

/// The agents in frontmatter that is a list. One bad item makes the whole file invalid.
fn remote_agents(list: Fields<'_>, no_body: &Body) -> Checked<Vec<Definition>> {
    let mut definitions = Vec::new();
    for (index, item) in list.mapping.items().iter().enumerate() {
        let mut definition = remote::definition(list.within(item), no_body.clone())?;
        definition.key_path = Some(format!("item {}", index + 1).into());
        definitions.push(definition);
    }
    Ok(definitions)
}

fn body(file: &Arc<File>, written: &str, paths: Option<ExtensionPaths<'_>>) -> Body {
    let text = js_trim(written);
    if let Some(filled) = paths.map(|paths| paths.fill(text))
        && filled != text
    {
        let span = range_in(file.raw(), text).unwrap_or_default();
        return Body::decoded(filled, Some((file.clone(), span)));
    }
    Body::of(file, text)
}

fn local(fields: Fields<'_>, body: Body) -> Checked<Definition> {
    let name = schema::name(fields)?;
    schema::check_types(fields, &DATA.schema.local)?;
    let description = fields.required("description")?;
    schema::check_no_other_keys(fields, &DATA.schema.local, "a Gemini CLI agent")?;

    let model = fields.node("model").text();
    let mut definition = Definition {
        name: Untrusted::prose(name),
        description: Untrusted::prose(description),
        remarks: template::fault(&body).into_iter().collect(),
        body,
        keys: DATA.table.keys_of(fields.mapping).into(),
        tools: tools(fields)?.map(Shared::from),
        model: model.filter(|model| !model.is_empty()).map(str::to_owned),
        max_turns: fields.node("max_turns").number().map(|turns| turns as u64),
        ..Definition::default()
    };
    add_servers(fields, &mut definition)?;
    let temperature = effect_of_temperature(definition.model.as_deref());
    definition.mark_named("temperature", temperature);
    Ok(definition)
}

fn effect_of_temperature(model: Option<&str>) -> Effect {
    match model {
        Some(model) if DATA.models.routed.contains(&model) => Effect::Applied,
        None | Some("inherit") => {
            Effect::Unknown("it is sent only if a router picks the parent's model".into())
        }
        Some(_) => Effect::Ignored(
            "a temperature is sent only when a router picks the model, as for `auto`".into(),
        ),
    }
}

fn tools(fields: Fields<'_>) -> Checked<Option<Vec<String>>> {
    let Some(list) = fields.mapping.get("tools") else {
        return Ok(None);
    };
    if let Some(written) = list.texts().find(|name| tool_names::item(name).is_none()) {
        return Err(Fault::at(
            fields.file.locate(list.line, written),
            format!("`{written}` is not a tool that a Gemini CLI agent may list"),
            tool_names::advice(written),
        ));
    }
    Ok(Some(list.texts().map(str::to_owned).collect()))
}

fn add_servers(fields: Fields<'_>, definition: &mut Definition) -> Checked<()> {
    for (name, entry) in fields.node("mcp_servers").entries() {
        schema::check_type(fields, name, entry, &Type::Mapping)?;
        schema::check_types(fields.within(entry), &DATA.schema.server)?;
        if let Some(auth) = entry.get("auth") {
            schema::check_auth(fields.within(auth), &["oauth", "google-credentials"])?;
        }
        let server = server_entry::read(name, entry, Written::InDefinition);
        if server.transport.is_inline() {
            definition.remarks.extend(remarks_on_server(name, entry));
        }
        definition.servers.push(server);
    }
    Ok(())
}

/// A server's unknown keys are dropped and not refused, even those that would limit its tools.
fn remarks_on_server(name: &str, entry: &Node) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for (key, value) in entry.entries() {
        if key == "trust" && value.is_true() {
            let cause = format!("the agent marks the server `{name}` as trusted");
            let remark = RemarkKind::Loosens
                .at(value.line, name.to_owned(), cause)
                .consequence("runs the server's tools without asking")
                .fix("remove `trust` to keep the permission prompts");
            remarks.push(remark);
        } else if key == "env" || key == "headers" {
            remarks.extend(value.children().filter_map(emptied_variable));
        } else if !DATA.schema.server.contains_key(key) {
            remarks.push(dropped_key(key, value.line));
        }
    }
    remarks
}

fn emptied_variable(value: &Node) -> Option<Remark> {
    let name = secret::variables(value.text()?).find(|name| {
        let name = name.to_ascii_uppercase();
        DATA.variables
            .secret_words
            .iter()
            .any(|word| name.contains(word))
    })?;
    let remark = RemarkKind::Note
        .at(
            value.line,
            name.to_owned(),
            format!("`${name}` has the name of a secret"),
        )
        .consequence("gives an agent's own server an empty value for it");
    Some(remark)
}

fn dropped_key(key: &str, line: usize) -> Remark {
    let mut limits = ["include_tools", "exclude_tools"].into_iter();
    match limits.find(|limit| loose_key(limit) == loose_key(key)) {
        Some(limit) => RemarkKind::Widens
            .at(
                line,
                key.to_owned(),
                format!("`{key}` looks like a limit on the server's tools"),
            )
            .consequence("drops the key, and gives the child all of them")
            .fix(format!("write `{limit}`")),
        None => RemarkKind::Note
            .at(
                line,
                key.to_owned(),
                format!("`{key}` is not a key of a server"),
            )
            .consequence("drops the key"),
    }
}
