//! A definition resolved for one call: what the child gets, and why it does not get the rest.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use strum::IntoStaticStr;

use super::{
    Abilities, Body, Effect, Hook, Key, ModelChoice, Outcome, Refusal, Remark, Role, Server, Tool,
    Verdict,
};
use crate::text::{Message, Untrusted, counted, joined};

/// What one call to one agent gives.
#[derive(Default)]
pub struct Child<'a> {
    /// Why the harness turns the call down. The rest then says what it would have given.
    pub refusal: Option<Refusal>,
    pub tools: Vec<Tool<'a>>,
    /// `None` where the harness has no such mode.
    pub read_only: Option<bool>,
    /// The folder that it works in, in words.
    pub works_in: &'static str,
    pub model: ModelChoice,
    pub permission_mode: Option<PermissionMode>,
    pub max_turns: Option<u64>,
    pub max_tool_calls: Option<u64>,
    pub servers: Vec<(Cow<'a, Server>, Verdict)>,
    pub hooks: Vec<(&'a Hook, Verdict)>,
    pub skills: Vec<Skill<'a>>,
    pub memory: Option<Memory>,
    /// Keys whose effect depends on the call or the settings.
    pub effects: Vec<(Role, Effect)>,
    pub remarks: Vec<Remark>,
    /// What the prediction takes for granted, each as a sentence.
    pub assumptions: Vec<Message>,
}

/// How far a child may act without asking.
#[derive(Clone, Debug)]
pub struct PermissionMode {
    /// As the harness spells it.
    pub name: &'static str,
    /// What decided it.
    pub reason: Message,
}

/// A skill that a definition asks to have preloaded.
pub struct Skill<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub body: Body,
    /// Commands that run while it loads, with their lines.
    pub commands: Arc<[(usize, Untrusted)]>,
}

impl<'a> Skill<'a> {
    /// A skill that has no text.
    pub fn new(name: &'a str, verdict: Verdict) -> Self {
        Self {
            name,
            verdict,
            body: Body::default(),
            commands: Arc::default(),
        }
    }
}

/// Whose memory an agent keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum MemoryScope {
    User,
    Project,
    /// The project's, kept out of version control.
    Local,
}

impl MemoryScope {
    /// The word for it in definitions and in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The memory file that a definition asks for.
pub struct Memory {
    pub scope: MemoryScope,
    pub path: Option<PathBuf>,
    pub verdict: Verdict,
    pub body: Body,
}

/// One hook, server, skill or memory that a definition asks for.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub role: Role,
    pub name: &'a str,
    pub verdict: &'a Verdict,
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

impl Child<'_> {
    /// Records something that the prediction takes for granted.
    pub fn assume(&mut self, assumption: impl Into<Message>) {
        self.assumptions.push(assumption.into());
    }

    /// The tools that the child gets.
    pub fn granted(&self) -> impl Iterator<Item = &Tool<'_>> {
        self.tools.iter().filter(|tool| tool.verdict.takes_effect())
    }

    /// Whether the child gets the tool of this name.
    pub fn has_tool(&self, name: &str) -> bool {
        self.granted().any(|tool| tool.name == name)
    }

    /// The names of the tools that it gets, each once.
    pub fn tool_names(&self) -> Vec<&str> {
        distinct(
            self.granted()
                .filter(|tool| tool.is_named)
                .map(|tool| &*tool.name),
        )
    }

    /// What its tools let it do.
    pub fn abilities(&self) -> Abilities {
        self.granted().map(|tool| tool.abilities).collect()
    }

    /// The servers that are started or contacted for it.
    pub fn server_names(&self) -> Vec<&str> {
        let attached = self
            .servers
            .iter()
            .filter(|(_, verdict)| verdict.takes_effect());
        distinct(attached.map(|(server, _)| server.name.as_str()))
    }

    /// The skills that are preloaded.
    pub fn skill_names(&self) -> Vec<&str> {
        let loaded = self
            .skills
            .iter()
            .filter(|skill| skill.verdict.takes_effect());
        loaded.map(|skill| skill.name).collect()
    }

    /// The events for which the definition has a hook that is known to fire.
    pub fn hook_events(&self) -> Vec<&str> {
        let firing = self
            .hooks
            .iter()
            .filter(|(_, verdict)| matches!(verdict.outcome, Outcome::Applies | Outcome::Fails));
        distinct(firing.map(|(hook, _)| hook.event.as_str()))
    }

    /// The memory that is put into its prompt.
    pub fn memory_scope(&self) -> Option<MemoryScope> {
        let memory = self.memory.as_ref()?;
        memory.verdict.takes_effect().then_some(memory.scope)
    }

    /// Every hook, server, skill and memory, whether or not it takes effect.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let hooks = self.hooks.iter().map(|(hook, verdict)| Part {
            role: Role::Hooks,
            name: &hook.event,
            verdict,
        });
        let servers = self.servers.iter().map(|(server, verdict)| Part {
            role: Role::Servers,
            name: &server.name,
            verdict,
        });
        let skills = self.skills.iter().map(|skill| Part {
            role: Role::Skills,
            name: skill.name,
            verdict: &skill.verdict,
        });
        let memory = self.memory.iter().map(|memory| Part {
            role: Role::Memory,
            name: memory.scope.name(),
            verdict: &memory.verdict,
        });
        hooks.chain(servers).chain(skills).chain(memory)
    }

    /// What a written key does in this call.
    pub fn effect<'k>(&'k self, key: &'k Key) -> &'k Effect {
        let in_this_call = self
            .effects
            .iter()
            .find(|(role, _)| key.role == Some(*role));
        in_this_call.map_or(&key.effect, |(_, effect)| effect)
    }

    /// `8 turns, 40 tool calls`, or `none`.
    pub fn limits(&self) -> String {
        let turns = self.max_turns.map(|max| counted(max as usize, "turn"));
        let tool_calls = self
            .max_tool_calls
            .map(|max| counted(max as usize, "tool call"));
        joined(turns.into_iter().chain(tool_calls))
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}
