//! The tools that a child gets.

use super::data::{BuiltIn, DATA, ToolClass};
use super::mcp_tools::McpTools;
use super::tool_names::tools_for;
use crate::agent::{Definition, Outcome, Tool, ToolOrigin, Verdict};
use crate::harness::kit::servers::split_mcp_name;
use crate::harness::kit::tools::KnownTool;

/// The classes among which a misspelt name is looked for.
const SUGGESTED: &[ToolClass] = &[
    ToolClass::Default,
    ToolClass::ReplacedForGpt,
    ToolClass::OnRequest,
];

/// What decides a child's tools besides its own list.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    pub is_newer_gpt: bool,
    pub has_language_server: bool,
}

impl Conditions {
    /// Whether a tool of this class is in the default set.
    fn gives_by_default(self, class: ToolClass) -> bool {
        match class {
            ToolClass::Default | ToolClass::SignedIn => true,
            ToolClass::ReplacedForGpt => !self.is_newer_gpt,
            ToolClass::OnlyForGpt => self.is_newer_gpt,
            ToolClass::LanguageServer => self.has_language_server,
            ToolClass::OnRequest => false,
        }
    }
}

/// A row for every tool that the definition lists, or gets by default.
pub(super) fn rows<'a>(
    definition: &'a Definition,
    conditions: Conditions,
    mcp: &mut McpTools,
) -> Vec<Tool<'a>> {
    let Some(names) = &definition.tools else {
        return default_set(ToolOrigin::Default, conditions, mcp);
    };
    let mut rows = Vec::with_capacity(names.len());
    for written in names.iter() {
        if written == "*" {
            rows.extend(default_set(ToolOrigin::Written(written), conditions, mcp));
            continue;
        }
        let tools = tools_for(written);
        match mcp.selected_by(written) {
            Some(row) => rows.push(row),
            None if tools.is_empty() => rows.push(unknown(written)),
            None => {}
        }
        let first = rows.len();
        for tool in tools {
            let row = row(tool, ToolOrigin::Written(written), conditions);
            // `create` and `edit` can both become `apply_patch`.
            if rows[first..].iter().all(|other| other.name != row.name) {
                rows.push(row);
            }
        }
    }
    rows
}

fn default_set<'a>(
    origin: ToolOrigin<'a>,
    conditions: Conditions,
    mcp: &mut McpTools,
) -> Vec<Tool<'a>> {
    let tools = DATA.tools.all();
    let mut rows: Vec<Tool> = tools
        .filter(|tool| conditions.gives_by_default(tool.class))
        .map(|tool| row(tool, origin, conditions))
        .collect();
    rows.extend(mcp.all(origin));
    rows
}

fn row(tool: KnownTool<ToolClass>, origin: ToolOrigin<'_>, conditions: Conditions) -> Tool<'_> {
    if conditions.is_newer_gpt
        && let Some(name) = DATA.gpt_replacements.get(tool.name)
        && let Some(replacement) = DATA.tools.get(name)
    {
        let why = "a newer GPT model gets this tool in place of the usual one";
        return replacement.row(origin, Outcome::Applies.because(why));
    }
    let verdict = match tool.class {
        ToolClass::OnlyForGpt if !conditions.is_newer_gpt => {
            Outcome::Withheld.because("only a child on a newer GPT model has this tool")
        }
        ToolClass::LanguageServer if !conditions.has_language_server => {
            Outcome::Withheld.because("no language server is configured")
        }
        ToolClass::SignedIn => Outcome::Unverified
            .because("the documentation gives it to a signed-in session; offline it is absent"),
        _ => Verdict::APPLIES,
    };
    Tool {
        // The list of a child's tools holds only those that were observed.
        is_named: tool.class != ToolClass::SignedIn,
        ..tool.row(origin, verdict)
    }
}

fn unknown(written: &str) -> Tool<'_> {
    let mut row = DATA.tools.unknown(written, SUGGESTED);
    if let Some((server, tool)) = split_mcp_name(written) {
        let spelling = format!("{server}/{}", tool.unwrap_or("*"));
        let why = "an MCP tool must be written as `server/tool`";
        row.verdict = Outcome::Dropped.because(why).suggesting(Some(spelling));
    } else if written.contains('(') {
        let why = "a name with a pattern in brackets matches no tool";
        row.verdict = Outcome::Dropped.because(why);
    } else if written.contains('/') {
        let why = "it names neither a tool of Copilot CLI nor one of a configured server";
        row.verdict = Outcome::Dropped.because(why);
    } else if written.contains([' ', ',']) {
        let why = "this is read as one name, and no tool has it; list each tool by itself";
        row.verdict = Outcome::Dropped.because(why);
    }
    row
}

/// Changes the `rows` of a definition to those of the built-in agent that is started for it.
pub(super) fn fit_to_built_in(rows: &mut Vec<Tool<'_>>, built_in: &BuiltIn, has_file: bool) {
    if let Some(only) = &built_in.only {
        rows.retain(|row| row.origin != ToolOrigin::Default || only.contains(&&*row.name));
        for row in rows {
            if row.verdict.takes_effect() && !only.contains(&&*row.name) {
                let why = format!("the built-in agent `{}` never has it", built_in.name);
                row.verdict = Outcome::Withheld.because(why);
            }
        }
    } else if has_file {
        for name in &DATA.built_ins.keep {
            if rows.iter().all(|row| row.name != *name) {
                let verdict = Outcome::Applies.because("the built-in agent keeps it");
                let tool = DATA.tools.get(name);
                rows.extend(tool.map(|tool| tool.row(ToolOrigin::Implied, verdict)));
            }
        }
    } else {
        rows.retain(|row| !DATA.built_ins.lack.contains(&&*row.name));
    }
}
