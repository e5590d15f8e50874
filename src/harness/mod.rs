//! All that is particular to one harness, behind [`Behaviour`].

mod agent_v;
mod claude_code;
mod kit;
mod mecatl;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use crate::agent::{
    Agent, Block, Call, Child, Discovered, Parsed, Passage, Refusal, Source, Survey, Trust,
    TrustRequirement,
};
use crate::agent::{ConfigProblem, Surroundings};
use crate::base::error::Result;
use crate::fs::File;
use crate::workspace::Workspace;

pub use kit::table::Table;

/// Every harness. The first is assumed where none shows signs of use.
pub static ALL: &[&Harness] = &[&claude_code::HARNESS, &mecatl::HARNESS, &agent_v::HARNESS];

/// The demo opens on the harness in which a file can be shadowed, untrusted or invalid.
pub static FOR_DEMO: &Harness = &mecatl::HARNESS;

/// The facts about a harness that need no workspace.
pub struct Harness {
    pub id: &'static str,
    pub title: &'static str,
    pub table: &'static LazyLock<Table>,
    pub flags: &'static [Flag],
    /// A file over this size is invalid.
    pub max_file_bytes: Option<u64>,
    /// A cap on what the parent is told of all agents.
    pub max_roster_bytes: Option<usize>,
    /// Which of two files in one source holds their name.
    pub duplicate_names: DuplicateNameRule,
    /// Whether a source that cannot be listed empties the roster.
    pub needs_every_source: bool,
    /// The values of `--mode` and `--as`, the default first.
    pub modes: &'static [&'static str],
    pub roles: &'static [&'static str],
    /// The mode in which a child gets the most, if that is not the default.
    pub fullest_mode: Option<&'static str>,
    /// Whether an unknown mode is for the harness to refuse, because the model supplies it.
    pub validates_mode_itself: bool,
    pub has_background: bool,
    /// Whether and when it runs git in the workspace.
    pub runs_git: GitUse,
    pub after_edit: &'static str,
    pub how_to_trust: &'static str,
    pub in_use: fn(&Workspace) -> bool,
    pub open: fn(&Workspace) -> Result<Box<dyn Behaviour>>,
    /// Fills a call's fields from its `arguments`.
    pub read_call: fn(&mut Call) -> Result<()>,
}

/// When a harness runs git in a workspace, and what each kind of program that git then starts waits for.
pub struct GitUse {
    /// What the harness does with git, as a phrase whose subject it is.
    pub when: &'static str,
    /// Programs that the repository's configuration names, and hooks that it takes from outside the repository.
    pub programs: TrustRequirement,
    /// Programs for transport, credentials or signatures that are named with no path or arguments.
    pub installed_helpers: TrustRequirement,
    /// The repository's own hooks.
    pub hooks: TrustRequirement,
}

impl GitUse {
    /// For a harness that treats all of git's programs alike.
    const fn behind_one_gate(gate: TrustRequirement, when: &'static str) -> Self {
        Self {
            when,
            programs: gate,
            installed_helpers: gate,
            hooks: gate,
        }
    }
}

impl PartialEq for Harness {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

pub struct DuplicateNameRule {
    pub last_wins: bool,
    pub rule: &'static str,
}

/// A command-line flag that a harness brings.
pub struct Flag {
    pub name: &'static str,
    pub takes: Takes,
    /// Whether it changes a child, and so is an error with a harness that has no use for it.
    pub affects_child: bool,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Takes {
    Nothing,
    Boolean,
    Path(&'static str),
    Text(&'static str),
    OneOf(&'static [&'static str]),
}

impl Flag {
    const fn source(name: &'static str, takes: Takes, help: &'static str) -> Self {
        Self {
            name,
            takes,
            affects_child: false,
            help,
        }
    }

    const fn strict(name: &'static str, takes: Takes, help: &'static str) -> Self {
        Self {
            name,
            takes,
            affects_child: true,
            help,
        }
    }
}

/// A harness as it is set up for one workspace.
pub trait Behaviour: Send + Sync {
    fn trust(&self) -> &Trust;

    /// The configuration files that the harness cannot use, or that muster could not examine.
    fn config_problems(&self) -> &[ConfigProblem] {
        &[]
    }

    /// The sources, strongest first.
    fn discover(&self) -> Result<Vec<Discovered>>;

    fn parse(&self, source: &Source, file: &Arc<File>) -> Parsed;

    /// What two names must share to clash.
    fn name_key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        name.into()
    }

    /// Which of the active agents a call reaches.
    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal>;

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a>;

    /// Called once with the active agents, before any is resolved, for settings that name one.
    fn learn_roster(&self, _roster: &[Agent<'_>]) {}

    /// What else reaches the child, and what muster could not examine of it. Only a preview asks.
    fn surroundings(&self, _agent: Agent<'_>, _child: &Child<'_>) -> Surroundings {
        Surroundings::default()
    }

    /// The body as the child receives it.
    fn instructions(&self, agent: Agent<'_>) -> Passage;

    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block>;

    /// What the parent is told of each agent when it chooses, or `None` for one that is left out.
    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>>;

    fn survey(&self) -> Survey;
}

impl Harness {
    pub fn named(id: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|harness| harness.id == id)
    }

    pub fn takes(&self, flag: &str) -> bool {
        self.flags.iter().any(|known| known.name == flag)
    }
}

/// The harnesses to use when none is named: those that show signs of use, by their folders or their flags.
pub fn detect(workspace: &Workspace) -> Vec<&'static Harness> {
    let matching = |test: &dyn Fn(&Harness) -> bool| {
        Some(
            ALL.iter()
                .copied()
                .filter(|harness| test(harness))
                .collect::<Vec<_>>(),
        )
        .filter(|found| !found.is_empty())
    };
    let is_given = |flag: &Flag| workspace.flags.has(flag.name);
    let is_exclusive = |flag: &Flag| {
        ALL.iter()
            .filter(|harness| harness.takes(flag.name))
            .count()
            == 1
    };
    // A flag that only one harness has any use for is as good as naming it.
    matching(&|harness| {
        harness
            .flags
            .iter()
            .any(|flag| is_given(flag) && flag.affects_child && is_exclusive(flag))
    })
    .or_else(|| {
        matching(&|harness| {
            (harness.in_use)(workspace)
                || harness
                    .flags
                    .iter()
                    .any(|flag| is_given(flag) && is_exclusive(flag))
        })
    })
    .unwrap_or_else(|| vec![ALL[0]])
}
