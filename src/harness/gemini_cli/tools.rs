//! The tools that a local agent's child gets.

use super::data::{BuiltIn, DATA, ToolClass};
use super::session::Gemini;
use super::settings::{PLAN_MODE, YOLO_MODE};
use super::tool_names::{self, Item};
use super::{model, servers};
use crate::agent::{Abilities, Call, Child, Definition, Outcome, Tool, ToolOrigin, Verdict};
use crate::harness::kit::tools::KnownTool;

/// What decides one child's tools.
#[derive(Clone, Copy)]
pub(super) struct Toolbox<'a> {
    pub gemini: &'a Gemini,
    pub definition: &'a Definition,
    pub call: &'a Call,
    pub mode: &'a str,
}

impl Toolbox<'_> {
    /// Adds a row for each item of `listed`, or for the default set, and for the tool that every child has.
    pub(super) fn fill<'a>(self, listed: Option<&'a [String]>, child: &mut Child<'a>) {
        for written in listed.unwrap_or_default() {
            let origin = ToolOrigin::Written(written);
            match tool_names::item(written) {
                Some(Item::Tool(tool)) => child.tools.push(self.row(tool, origin)),
                Some(Item::Discovered) => child.tools.push(self.discovered(written, origin)),
                Some(Item::Mcp) => self.add_servers(origin, child),
                Some(Item::Everything) | None => {}
            }
        }
        if listed.is_none_or(|names| names.iter().any(|name| name == "*")) {
            self.add_default_set(child);
        }
        for tool in DATA.tools.all() {
            if tool.class == ToolClass::Finishing && !has_row(child, tool.name) {
                child.tools.push(self.row(tool, ToolOrigin::Implied));
            }
        }
    }

    fn add_servers<'a>(self, origin: ToolOrigin<'a>, child: &mut Child<'a>) {
        servers::add_from_session(self.gemini, self.definition, origin, self.mode, child);
    }

    fn add_default_set(self, child: &mut Child<'_>) {
        for tool in DATA.tools.all() {
            let is_default = !matches!(tool.class, ToolClass::Finishing | ToolClass::BuiltInOnly);
            if is_default && self.unavailable(tool.class).is_none() && !has_row(child, tool.name) {
                child.tools.push(self.row(tool, ToolOrigin::Default));
            }
        }
        if self.has_discovery() {
            child.tools.push(Tool {
                is_named: false,
                ..self.discovered("discovered_tool_*", ToolOrigin::Default)
            });
        }
        self.add_servers(ToolOrigin::Default, child);
    }

    fn row(self, tool: KnownTool<ToolClass>, origin: ToolOrigin<'_>) -> Tool<'_> {
        let verdict = self
            .unavailable(tool.class)
            .or_else(|| self.left_out_of_core(tool))
            .or_else(|| servers::removal(self.gemini, tool.name, self.mode))
            .unwrap_or(Verdict::APPLIES);
        let name = self.definition.name.raw();
        Tool {
            access: self.gemini.policy.access(tool.name, name, self.mode),
            ..tool.row(origin, verdict)
        }
    }

    /// Why no tool of this class reaches the child, whatever the permission rules say.
    fn unavailable(self, class: ToolClass) -> Option<Verdict> {
        let settings = &self.gemini.settings;
        let why = match class {
            ToolClass::NeverGiven => {
                return Some(Outcome::Dropped.because("no child is given this tool"));
            }
            ToolClass::BuiltInOnly if BuiltIn::of(self.definition).is_none() => {
                return Some(Outcome::Dropped.because("only a built-in agent is given this tool"));
            }
            ToolClass::Planning if [YOLO_MODE, PLAN_MODE].contains(&self.mode) => {
                "this approval mode does not have it"
            }
            ToolClass::Planning
                if settings.flag(&["general", "plan", "enabled"]) == Some(false) =>
            {
                "the settings switch plan mode off"
            }
            ToolClass::Tracker if !self.has_tracker() => "it needs `experimental.taskTracker`",
            ToolClass::Todos if self.has_tracker() => "the task tracker replaces it",
            ToolClass::Todos if settings.flag(&["useWriteTodos"]) == Some(false) => {
                "`useWriteTodos` is false in the settings"
            }
            ToolClass::Todos if !model::has_older_parent(self.gemini, self.call) => {
                "it exists only when the parent runs on Gemini 2.5"
            }
            ToolClass::Resources if servers::session_has_any(self.gemini) => {
                "it is given only if a server has resources, which muster assumes that none has"
            }
            ToolClass::Resources => "it needs an MCP server that has resources",
            _ => return None,
        };
        Some(Outcome::Withheld.because(why))
    }

    fn has_tracker(self) -> bool {
        self.gemini.settings.flag(&["experimental", "taskTracker"]) == Some(true)
    }

    fn left_out_of_core(self, tool: KnownTool<ToolClass>) -> Option<Verdict> {
        // These two do not come from the session's registry, so only the rules can remove them.
        let is_childs_own = matches!(tool.class, ToolClass::Finishing | ToolClass::BuiltInOnly);
        (!is_childs_own && !is_registered(self.gemini, tool.name))
            .then(|| Outcome::Withheld.because("`tools.core` does not list it"))
    }

    fn has_discovery(self) -> bool {
        let command = self.gemini.settings.get(&["tools", "discoveryCommand"]);
        command.text().is_some()
    }

    fn discovered<'a>(self, name: &'a str, origin: ToolOrigin<'a>) -> Tool<'a> {
        let verdict = if self.has_discovery() {
            servers::removal(self.gemini, name, self.mode).unwrap_or(
                Outcome::Unverified.because("it is known only once `tools.discoveryCommand` runs"),
            )
        } else {
            Outcome::Dropped.because("the settings have no `tools.discoveryCommand` to supply it")
        };
        Tool::new(origin, name, Abilities::RUN, verdict)
    }
}

fn has_row(child: &Child<'_>, name: &str) -> bool {
    child.tools.iter().any(|row| row.name == name)
}

/// Whether the session creates a tool at all. `tools.core` must name it or its class; a former name does not do.
pub(super) fn is_registered(gemini: &Gemini, tool: &str) -> bool {
    let core = gemini.settings.get(&["tools", "core"]);
    !core.is_list()
        || core.texts().any(|entry| {
            let (name, _) = tool_names::split_argument(entry);
            name == tool || DATA.tool_classes.get(name) == Some(&tool)
        })
}
