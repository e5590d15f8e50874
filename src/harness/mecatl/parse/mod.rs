//! Reads a definition from a file. Any known field of the wrong shape makes the whole file invalid.

pub(super) mod hooks;
pub(super) mod servers;
mod values;

use std::sync::Arc;

use super::data::DATA;
use super::{caps, header, yaml};
use crate::agent::{Body, Definition, Effect, MemoryScope, Parsed, RemarkKind, Role};
use crate::fs::File;
use crate::harness::kit::fields::{Checked, Fields};
use crate::text::Untrusted;

/// Marks a definition whose file says `Bash` where its list of tools says `Shell`.
#[derive(Debug, PartialEq)]
pub(super) struct WroteBash;

/// The definition in `file`, or the first thing that is wrong with it.
pub(super) fn definition(file: &Arc<File>) -> Parsed {
    let (root, body) = header::split(file)?;
    let fields = Fields {
        file,
        mapping: &root,
        as_text: yaml::scalar_text,
    };
    let mut definition = Definition {
        body: Body::of(file, body),
        keys: DATA.table.keys_of(&root).into(),
        ..Definition::default()
    };

    // The colour is only for display, but one of the wrong shape still makes the file invalid.
    fields.text("color")?;
    read_tools(fields, &mut definition)?;
    definition.skills = values::names(fields, "skills")?;
    definition.model = values::text(fields, "model")?;
    definition.provider = values::text(fields, "provider")?.map(Box::from);
    definition.permission_mode = values::text(fields, "permissionMode")?;
    read_limits(fields, &mut definition)?;
    definition.hooks = hooks::read(fields)?;
    definition.servers = servers::read(fields)?;
    definition.name = Untrusted::prose(values::required(fields, "name")?);
    definition.description = Untrusted::command(values::required(fields, "description")?);
    read_memory(fields, &mut definition)?;

    caps::cut_description(&mut definition);
    caps::check_body(&mut definition, measured_length(body));
    definition.finish()
}

fn read_tools(fields: Fields<'_>, definition: &mut Definition) -> Checked<()> {
    let mut tools = values::names(fields, "tools")?;
    if tools.iter().any(|name| name == "Bash") {
        definition.extras = Some(Arc::new(WroteBash));
        rename_bash(&mut tools);
    }
    if !tools.is_empty() {
        definition.tools = Some(tools.into());
    } else if let Some(key) = definition.key(Role::Tools) {
        let remark = RemarkKind::Widens
            .at(key.line, "tools", "`tools` is an empty list")
            .consequence("treats the key as absent, and gives the child the default tools")
            .fix("list the tools that the agent needs");
        definition.remarks.push(remark);
    }

    definition.denied_tools = values::names(fields, "disallowedTools")?;
    rename_bash(&mut definition.denied_tools);
    Ok(())
}

/// `Bash` is the only name of Claude Code's that Mecatl translates.
fn rename_bash(names: &mut [String]) {
    for name in names {
        if name == "Bash" {
            *name = "Shell".to_owned();
        }
    }
}

fn read_limits(fields: Fields<'_>, definition: &mut Definition) -> Checked<()> {
    const UNUSED: &str = "Mecatl uses its default limit, because this is not a positive number";
    definition.max_turns = values::limit(fields, "maxTurns")?;
    if definition.max_turns.is_none() {
        definition.mark(Role::MaxTurns, Effect::Ignored(UNUSED.into()));
    }
    definition.max_tool_calls = values::limit(fields, "maxToolCalls")?;
    if definition.max_tool_calls.is_none() {
        definition.mark(Role::MaxToolCalls, Effect::Ignored(UNUSED.into()));
    }
    Ok(())
}

fn read_memory(fields: Fields<'_>, definition: &mut Definition) -> Checked<()> {
    let Some(scope) = values::text(fields, "memory")? else {
        return Ok(());
    };
    if scope.eq_ignore_ascii_case("user") {
        definition.memory = Some(MemoryScope::User);
    } else if scope.eq_ignore_ascii_case("project") {
        definition.memory = Some(MemoryScope::Project);
    } else {
        let why = "Mecatl knows only `user` and `project` memory, so this agent gets none";
        definition.mark(Role::Memory, Effect::Ignored(why.into()));
    }
    Ok(())
}

/// The length that Mecatl compares with its cap, which is after it has turned each CRLF into LF.
fn measured_length(body: &str) -> usize {
    // A body that fits anyway need not be searched.
    if body.len() <= caps::BODY.limit {
        return body.len();
    }
    body.len() - body.matches("\r\n").count()
}
