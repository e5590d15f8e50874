//! What a call to a Toy agent gives.

use super::data::{DATA, ToolClass};
use super::extras::ToyExtras;
use crate::agent::{
    Access, Call, Child, Definition, ModelChoice, ModelSource, Outcome, Tool, ToolOrigin, Verdict,
};
use crate::harness::kit;
use crate::harness::kit::model::{ModelChooser, Resolution};
use crate::harness::kit::tools::KnownTool;
use crate::text::Untrusted;

/// The classes of the tools that a child can have.
const GRANTABLE: &[ToolClass] = &[ToolClass::Ordinary, ToolClass::Shell];

/// The child of `definition`. `forced_model` is the value of `--toy-model`.
pub(super) fn resolve<'a>(
    definition: &'a Definition,
    call: &Call,
    forced_model: Option<&str>,
) -> Child<'a> {
    let mut child = Child {
        works_in: "the workspace",
        tools: tools(definition),
        model: model(definition, call, forced_model),
        max_turns: definition.max_turns,
        // Toy has no servers of its own for a definition to refer to.
        servers: kit::servers::attach(definition, &[], |_| Verdict::APPLIES),
        ..Child::default()
    };
    for hook in &definition.hooks {
        child.hooks.push((hook, hook.verdict.clone()));
    }
    for (server, verdict) in &child.servers {
        if verdict.takes_effect() {
            let label = format!("{}/*", server.name);
            let row = kit::tools::of_server(ToolOrigin::Implied, label);
            child.tools.push(row);
        }
    }
    child
}

fn model(definition: &Definition, call: &Call, forced_model: Option<&str>) -> ModelChoice {
    let mut chooser = ModelChooser::default();
    chooser.offer(ModelSource::Settings, forced_model, |name, _| {
        Resolution::as_written(name)
    });
    chooser.offer(ModelSource::File, definition.model.as_deref(), |name, _| {
        Resolution::as_written(name)
    });
    chooser.or_parent(call, "a child that names no model inherits the parent's")
}

/// A row for every tool that is listed or given by default, and for every denial that removes nothing.
fn tools(definition: &Definition) -> Vec<Tool<'_>> {
    let mut rows = Vec::new();
    if let Some(names) = &definition.tools {
        for name in names.iter() {
            rows.push(match DATA.tools.get(name) {
                Some(tool) => row(definition, tool, ToolOrigin::Written(name)),
                None => DATA.tools.unknown(name, GRANTABLE),
            });
        }
    } else {
        for tool in DATA.tools.all() {
            if GRANTABLE.contains(&tool.class) {
                rows.push(row(definition, tool, ToolOrigin::Default));
            }
        }
    }
    for name in &definition.denied_tools {
        if DATA.tools.get(name).is_none() {
            rows.push(DATA.tools.unknown_denial(name, GRANTABLE));
        }
    }
    rows
}

fn row<'a>(
    definition: &Definition,
    tool: KnownTool<ToolClass>,
    origin: ToolOrigin<'a>,
) -> Tool<'a> {
    let verdict = if tool.class == ToolClass::ParentOnly {
        Outcome::Dropped.because("only the parent has it; Toy gives it to no child")
    } else if definition.denied_tools.iter().any(|name| name == tool.name) {
        kit::tools::denied_by(definition)
    } else {
        Verdict::APPLIES
    };
    Tool {
        access: access(ToyExtras::of(definition), tool),
        ..tool.row(origin, verdict)
    }
}

/// A shell that is limited to some commands runs those without asking.
fn access(extras: &ToyExtras, tool: KnownTool<ToolClass>) -> Access {
    if tool.class == ToolClass::Shell
        && let Some(commands) = &extras.only_commands
    {
        return Access::Limited(commands.iter().map(Untrusted::command).collect());
    }
    if extras.ask_before.iter().any(|name| name == tool.name) {
        return Access::Asks;
    }
    Access::Allowed
}
