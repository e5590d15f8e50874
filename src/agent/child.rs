//! A definition resolved for one call: what the child gets, and why it does not get the rest.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{Body, Effect, Hook, Key, Outcome, Refusal, Remark, Server, Verdict};
use crate::text::{Message, Untrusted, counted, listed};

#[derive(Default)]
pub struct Child<'a> {
    pub refusal: Option<Refusal>,
    pub tools: Vec<Tool<'a>>,
    /// `None` where the harness has no such mode.
    pub read_only: Option<bool>,
    pub works_in: &'static str,
    pub model: ModelChoice,
    /// The mode, and what decided it.
    pub permission_mode: Option<(&'static str, Message)>,
    pub max_turns: Option<u64>,
    pub max_tool_calls: Option<u64>,
    pub servers: Vec<(Cow<'a, Server>, Verdict)>,
    pub hooks: Vec<(&'a Hook, Verdict)>,
    pub skills: Vec<Skill<'a>>,
    pub memory: Option<Memory>,
    /// Keys whose effect depends on the call or the settings.
    pub effects: Vec<(&'static str, Effect)>,
    pub remarks: Vec<Remark>,
    pub assumptions: Vec<Message>,
}

/// What a preview shows of a child besides what its definition asks for.
#[derive(Default)]
pub struct Surroundings {
    pub hooks: Vec<SessionHook>,
    pub unexamined: Vec<Unexamined>,
}

/// A hook from settings or a plugin. Its verdict says whether it fires for one child.
pub struct SessionHook {
    pub hook: Hook,
    /// The file that declares it.
    pub path: Arc<Path>,
}

/// A file or folder that may reach a child, and that muster did not examine in full.
#[derive(Clone, Debug)]
pub struct Unexamined {
    pub path: Arc<Path>,
    pub cause: String,
}

impl Unexamined {
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self {
            path: path.into(),
            cause: cause.to_string(),
        }
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

impl Child<'_> {
    pub fn granted(&self) -> impl Iterator<Item = &Tool<'_>> {
        self.tools.iter().filter(|tool| tool.verdict.takes_effect())
    }

    /// The final tool names, each once.
    pub fn tool_names(&self) -> Vec<&str> {
        distinct(
            self.granted()
                .filter(|tool| tool.is_named)
                .map(|tool| &*tool.name),
        )
    }

    pub fn abilities(&self) -> Abilities {
        self.granted()
            .fold(Abilities::NONE, |all, tool| all.with(tool.abilities))
    }

    pub fn server_names(&self) -> Vec<&str> {
        distinct(
            self.servers
                .iter()
                .filter(|(_, verdict)| verdict.takes_effect())
                .map(|(server, _)| &*server.name),
        )
    }

    pub fn skill_names(&self) -> Vec<&str> {
        self.skills
            .iter()
            .filter(|skill| skill.verdict.takes_effect())
            .map(|skill| skill.name)
            .collect()
    }

    /// The events whose hooks are known to fire.
    pub fn hook_events(&self) -> Vec<&str> {
        let firing = self
            .hooks
            .iter()
            .filter(|(_, verdict)| verdict.outcome == Outcome::Applies);
        distinct(firing.map(|(hook, _)| &*hook.event))
    }

    /// Each hook, server, skill and memory: the key that asks for it, its name and its verdict.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &str, &Verdict)> {
        let hooks = self
            .hooks
            .iter()
            .map(|(hook, verdict)| ("hooks", &*hook.event, verdict));
        let servers = self
            .servers
            .iter()
            .map(|(server, verdict)| ("mcpServers", &*server.name, verdict));
        let skills = self
            .skills
            .iter()
            .map(|skill| ("skills", skill.name, &skill.verdict));
        hooks.chain(servers).chain(skills).chain(
            self.memory
                .iter()
                .map(|memory| ("memory", memory.tier, &memory.verdict)),
        )
    }

    /// What a written key does in this call.
    pub fn effect<'k>(&'k self, key: &'k Key) -> &'k Effect {
        self.effects
            .iter()
            .find(|(name, _)| *name == key.name)
            .map_or(&key.effect, |(_, effect)| effect)
    }

    /// `8 turns, 40 tool calls`.
    pub fn limits(&self) -> String {
        let limits = [(self.max_turns, "turn"), (self.max_tool_calls, "tool call")];
        listed(
            limits
                .into_iter()
                .filter_map(|(limit, unit)| Some(counted(limit? as usize, unit))),
            2,
        )
    }

    pub fn memory_tier(&self) -> Option<&'static str> {
        self.memory
            .as_ref()
            .filter(|memory| memory.verdict.takes_effect())
            .map(|memory| memory.tier)
    }
}

/// One row of the tool mapping. A written name that becomes several tools has a row for each.
#[derive(Clone, Debug)]
pub struct Tool<'a> {
    pub origin: ToolOrigin<'a>,
    pub name: Cow<'a, str>,
    pub verdict: Verdict,
    pub abilities: Abilities,
    /// False for a row that stands for a server's tools, whose names are not known.
    pub is_named: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolOrigin<'a> {
    Written(&'a str),
    /// In the set that a definition with no list gets.
    Default,
    /// Added without being written.
    Implied,
    /// An entry of `disallowedTools` that removes nothing. The row is named for the tool that it was aimed at.
    Disallowed(&'a str),
}

impl<'a> Tool<'a> {
    pub fn new(
        origin: ToolOrigin<'a>,
        name: impl Into<Cow<'a, str>>,
        abilities: Abilities,
        verdict: Verdict,
    ) -> Self {
        Self {
            origin,
            name: name.into(),
            verdict,
            abilities,
            is_named: true,
        }
    }

    pub fn of_server(origin: ToolOrigin<'a>, server: &str) -> Self {
        let verdict = Outcome::Unverified.because("its tools are known only once it runs");
        Self {
            is_named: false,
            ..Self::new(
                origin,
                format!("mcp__{server}__*"),
                Abilities::SERVER,
                verdict,
            )
        }
    }
}

/// What tools let a child do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<&str>")]
pub struct Abilities(u8);

impl Abilities {
    const NAMES: [(&str, &str); 6] = [
        ("read", "read"),
        ("write", "write"),
        ("run", "run commands"),
        ("network", "reach the network"),
        ("delegate", "delegate"),
        ("mcp", "use MCP tools"),
    ];
    pub const NONE: Self = Self(0);
    pub const WRITE: Self = Self(1 << 1);
    pub const RUN: Self = Self(1 << 2);
    pub const SERVER: Self = Self(1 << 5);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn present(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        Self::NAMES
            .into_iter()
            .enumerate()
            .filter(move |(bit, _)| self.0 & (1 << bit) != 0)
            .map(|(_, names)| names)
    }

    pub fn names(self) -> Vec<&'static str> {
        self.present().map(|(name, _)| name).collect()
    }
}

impl TryFrom<Vec<&str>> for Abilities {
    type Error = &'static str;

    fn try_from(names: Vec<&str>) -> Result<Self, Self::Error> {
        let bit = |name: &str| {
            Self::NAMES
                .iter()
                .position(|(known, _)| *known == name)
                .ok_or("unknown ability")
        };
        names
            .into_iter()
            .try_fold(Self::NONE, |all, name| Ok(all.with(Self(1 << bit(name)?))))
    }
}

impl fmt::Display for Abilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrases: Vec<_> = self.present().map(|(_, phrase)| phrase).collect();
        if phrases.is_empty() {
            f.write_str("only answer")
        } else {
            f.write_str(&phrases.join(", "))
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ModelChoice {
    /// An id, an alias, or `inherit` for a parent's model that is not known.
    pub model: String,
    pub provider: Option<String>,
    /// Every input that had a say, strongest first.
    pub inputs: Vec<ModelInput>,
    /// Why the file's own model or provider is not used, and the key that names it.
    pub fallback: Option<(&'static str, Verdict)>,
    /// Whether something may choose another model at run time, and among what.
    pub router: Option<String>,
}

impl ModelChoice {
    pub const INHERIT: &str = "inherit";

    /// The model in words, with its provider where that is known.
    pub fn label(&self) -> String {
        let model = if self.model == Self::INHERIT {
            "the parent's"
        } else {
            &self.model
        };
        let provider = self
            .provider
            .as_ref()
            .filter(|provider| *provider != Self::INHERIT);
        provider.map_or_else(
            || model.to_owned(),
            |provider| format!("{model} on {provider}"),
        )
    }

    pub fn decided_by(&mut self, from: &'static str, value: &str, note: impl Into<Message>) {
        self.inputs.push(ModelInput {
            from,
            value: value.to_owned(),
            decided: true,
            note: note.into(),
        });
    }

    pub fn passed_over(&mut self, from: &'static str, value: &str, note: impl Into<Message>) {
        self.inputs.push(ModelInput {
            from,
            value: value.to_owned(),
            decided: false,
            note: note.into(),
        });
    }
}

#[derive(Clone, Debug)]
pub struct ModelInput {
    /// `call`, `file`, `environment`, `settings`, `alias`, `parent` or `fallback`.
    pub from: &'static str,
    pub value: String,
    pub decided: bool,
    pub note: Message,
}

pub struct Skill<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub body: Body,
    /// Commands that run while it loads, with their lines.
    pub commands: Arc<[(usize, Untrusted)]>,
}

impl<'a> Skill<'a> {
    pub fn new(name: &'a str, verdict: Verdict) -> Self {
        Self {
            name,
            verdict,
            body: Body::default(),
            commands: Arc::default(),
        }
    }
}

pub struct Memory {
    pub tier: &'static str,
    pub path: Option<PathBuf>,
    pub verdict: Verdict,
    pub body: Body,
}
