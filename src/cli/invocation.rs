//! One command line, read and checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgMatches, Command, FromArgMatches};

use super::arguments::{Action, Arguments, Format, General, TrustChoice};
use super::grammar::{self, ALL_HARNESSES, HarnessFlag};
use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::fs::Disk;
use crate::harness::Harness;
use crate::session::{Registry, Session};
use crate::text::{and_list, nearest};
use crate::workspace::{FetchedReply, Flags, Workspace};

/// A command's answer, which is its exit code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Yes,
    No,
}

impl Answer {
    /// Yes if `holds`.
    pub(super) fn yes_if(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// What the user asked for, and in which surroundings.
pub(super) struct Invocation {
    pub action: Option<Action>,
    /// The flags before and after the command, as one.
    pub general: General,
    pub registry: Registry,
    pub environment: Environment,
    /// The workspace's folder as the user typed it. It is empty for the current folder.
    pub root: PathBuf,
    flags: Arc<Flags>,
    /// Several workspaces share one reply from a remote source.
    remote: Arc<FetchedReply>,
}

impl Invocation {
    pub(super) fn new(
        matches: &ArgMatches,
        registry: Registry,
        environment: Environment,
    ) -> Result<Self> {
        let Arguments { folder, action } =
            Arguments::from_arg_matches(matches).map_err(unreadable)?;
        let mut general = General::default();
        let mut flags = Flags::default();

        let after_command = matches.subcommand().map(|(_, inner)| inner);
        // A command that takes no shared flags has no place for them in its matches.
        for part in std::iter::once(matches)
            .chain(after_command)
            .filter(|part| part.ids().any(|id| id == "demo"))
        {
            general = general.then(General::from_arg_matches(part).map_err(unreadable)?);
            add_harness_flags(&mut flags, part, registry);
        }
        check_format(general.format, matches.subcommand_name())?;

        let mut root = general.workspace.clone().unwrap_or_default();
        if let Some(folder) = folder {
            root.push(&folder);
            if folder.components().count() == 1 && !environment.absolute(&root).exists() {
                return Err(unknown_word(&folder.to_string_lossy(), registry));
            }
        }
        Ok(Self {
            action,
            general,
            registry,
            environment,
            root,
            flags: Arc::new(flags),
            remote: Arc::default(),
        })
    }

    /// A session on the workspace that the user named.
    pub(super) fn session(&self) -> Result<Session> {
        self.session_at(&self.root)
    }

    /// A session with the same flags on another folder.
    pub(super) fn session_at(&self, root: &Path) -> Result<Session> {
        let mut workspace = if self.general.demo {
            Workspace::demo()?
        } else {
            Workspace::new(self.environment.clone(), Arc::new(Disk), root)?
        };
        workspace.flags = self.flags.clone();
        workspace.remote = self.remote.clone();
        workspace.trust = match self.general.trust {
            None | Some(TrustChoice::Auto) => None,
            Some(TrustChoice::Trusted) => Some(true),
            Some(TrustChoice::Untrusted) => Some(false),
        };
        Session::new(workspace, self.registry, self.named_harnesses())
    }

    /// The harnesses that `--harness` names, in the user's order and each once.
    fn named_harnesses(&self) -> Vec<&'static Harness> {
        let mut named = Vec::new();
        for name in &self.general.harness {
            for &harness in self.registry {
                if (name == ALL_HARNESSES || name == harness.id) && !named.contains(&harness) {
                    named.push(harness);
                }
            }
        }
        named
    }
}

fn unreadable(error: clap::Error) -> Error {
    Error::new(error.to_string())
}

fn add_harness_flags(flags: &mut Flags, matches: &ArgMatches, registry: Registry) {
    for HarnessFlag { flag, .. } in grammar::harness_flags(registry) {
        // A switch that was not given still has a value, which is its default.
        if matches.value_source(flag.name) != Some(clap::parser::ValueSource::CommandLine) {
            continue;
        }
        for value in matches.get_raw(flag.name).into_iter().flatten() {
            flags.add(flag, value);
        }
    }
}

/// A format that stands before the command has not been checked against it.
fn check_format(format: Option<Format>, command: Option<&str>) -> Result<()> {
    match format {
        Some(format) if !grammar::formats_of(command).contains(&format) => {
            let commands = ["check", "review"]
                .into_iter()
                .filter(|name| grammar::formats_of(Some(name)).contains(&format));
            Err(Error::new(format!(
                "--format {} is for {}",
                <&str>::from(format),
                and_list(commands)
            )))
        }
        _ => Ok(()),
    }
}

/// For `muster lsit` or `muster reviewer`.
fn unknown_word(word: &str, registry: Registry) -> Error {
    let grammar = grammar::command(registry);
    let guess = match nearest(word, grammar.get_subcommands().map(Command::get_name)) {
        Some(command) => command.to_owned(),
        None => format!("show {word}"),
    };
    Error::new(format!(
        "`{word}` is no command and no folder; did you mean `muster {guess}`?"
    ))
}
