//! A harness's tools as data, and the rows that every harness makes for names that are not among them.

use std::collections::BTreeMap;
use std::sync::RwLock;

use serde::Deserialize;

use crate::agent::{Abilities, Definition, Outcome, Role, Tool, ToolOrigin, Verdict};
use crate::base::limits;
use crate::text::nearest;

/// The tools of a harness. `C` is its own enum of classes, which say when a child can have a tool.
#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    bound(deserialize = "'de: 'static, C: Deserialize<'de>")
)]
pub(crate) struct ToolTable<C> {
    groups: Vec<ToolGroup<C>>,
    /// Other products' names for its tools, for suggestions.
    #[serde(default)]
    hints: BTreeMap<&'static str, &'static str>,
    /// The answers of [`ToolTable::guess`] so far. The same few wrong names stand in many files.
    #[serde(skip)]
    guesses: RwLock<foldhash::HashMap<String, Guess<C>>>,
}

/// The tool that a name was probably meant to be, among some classes.
struct Guess<C> {
    classes: Vec<C>,
    tool: Option<&'static str>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    bound(deserialize = "'de: 'static, C: Deserialize<'de>")
)]
struct ToolGroup<C> {
    class: C,
    #[serde(default)]
    can: Abilities,
    names: Vec<&'static str>,
}

/// One tool of a harness.
#[derive(Clone, Copy)]
pub(crate) struct KnownTool<C> {
    pub name: &'static str,
    pub class: C,
    pub can: Abilities,
}

impl<C> KnownTool<C> {
    /// Its row in a child's tool mapping.
    pub(crate) fn row(self, origin: ToolOrigin<'_>, verdict: Verdict) -> Tool<'_> {
        Tool::new(origin, self.name, self.can, verdict)
    }
}

impl<C: Copy + PartialEq> ToolTable<C> {
    /// Every tool, in the order of the table.
    pub(crate) fn all(&self) -> impl Iterator<Item = KnownTool<C>> {
        self.groups.iter().flat_map(|group| {
            group.names.iter().map(|name| KnownTool {
                name,
                class: group.class,
                can: group.can,
            })
        })
    }

    /// The tool of exactly this name.
    pub(crate) fn get(&self, name: &str) -> Option<KnownTool<C>> {
        self.all().find(|tool| tool.name == name)
    }

    /// The tool among `classes` that `written` was probably meant to be.
    pub(crate) fn guess(&self, written: &str, classes: &[C]) -> Option<&'static str> {
        if let Ok(guesses) = self.guesses.read()
            && let Some(guess) = guesses.get(written)
            && guess.classes == classes
        {
            return guess.tool;
        }
        let tool = self.guess_anew(written, classes);
        if let Ok(mut guesses) = self.guesses.write()
            && guesses.len() < limits::LIST_ITEMS
        {
            guesses.insert(
                written.to_owned(),
                Guess {
                    classes: classes.to_vec(),
                    tool,
                },
            );
        }
        tool
    }

    fn guess_anew(&self, written: &str, classes: &[C]) -> Option<&'static str> {
        let hint = self
            .hints
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(written));
        if let Some((_, tool)) = hint {
            return Some(tool);
        }
        let usable = self.all().filter(|tool| classes.contains(&tool.class));
        nearest(written, usable.map(|tool| tool.name))
    }

    /// The row for a listed name that is no tool of the harness.
    pub(crate) fn unknown<'a>(&self, written: &'a str, classes: &[C]) -> Tool<'a> {
        let verdict = no_such_tool().suggesting(self.guess(without_specifier(written), classes));
        Tool::new(
            ToolOrigin::Written(written),
            written,
            Abilities::empty(),
            verdict,
        )
    }

    /// The row for a denied name that is no tool of the harness, and so removes nothing.
    pub(crate) fn unknown_denial<'a>(&self, written: &'a str, classes: &[C]) -> Tool<'a> {
        let name = without_specifier(written);
        let aimed_at = self
            .get(name)
            .map(|tool| tool.name)
            .or_else(|| self.guess(name, classes));
        Tool::new(
            ToolOrigin::Disallowed(written),
            aimed_at.unwrap_or(written),
            Abilities::empty(),
            no_such_tool().suggesting(aimed_at),
        )
    }
}

fn no_such_tool() -> Verdict {
    Outcome::Dropped.because("there is no tool of this name")
}

/// `Bash` for `Bash(git:*)`.
pub(crate) fn without_specifier(written: &str) -> &str {
    written.split('(').next().unwrap_or(written)
}

/// The verdict on a tool that the definition's own list of denied tools removes.
pub(crate) fn denied_by(definition: &Definition) -> Verdict {
    match definition.key(Role::DeniedTools) {
        Some(key) => Outcome::Withheld.because(format!("`{}` removes it", key.name)),
        None => Outcome::Withheld.because("this agent is built without it"),
    }
}

/// The row that stands for all the tools of one server. `label` is such as `mcp__docs__*`.
pub(crate) fn of_server(origin: ToolOrigin<'_>, label: String) -> Tool<'_> {
    let verdict = Outcome::Unverified.because("its tools are known only once the server runs");
    Tool {
        is_named: false,
        ..Tool::new(origin, label, Abilities::MCP, verdict)
    }
}
