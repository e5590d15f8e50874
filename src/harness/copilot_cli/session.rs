//! Copilot CLI as it is set up for one workspace.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::config::Config;
use super::loaded::{self, ParsedFiles};
use super::rivals::Rivals;
use super::skills::Skills;
use super::{built_in, discover, parse};
use crate::agent::{Discovered, Parsed, Source};
use crate::fs::File;
use crate::workspace::Workspace;

/// The configuration, and what is learnt of the files on first use.
pub(super) struct CopilotCli {
    pub config: Config,
    parsed: OnceLock<ParsedFiles>,
    rivals: OnceLock<Rivals>,
    skills: OnceLock<Skills>,
    are_names_settled: AtomicBool,
}

impl CopilotCli {
    pub(super) fn open(workspace: &Workspace) -> Self {
        Self {
            config: Config::read(workspace),
            parsed: OnceLock::new(),
            rivals: OnceLock::new(),
            skills: OnceLock::new(),
            are_names_settled: AtomicBool::new(false),
        }
    }

    /// Every source, strongest first, with ids settled.
    pub(super) fn sources(&self) -> Vec<Discovered> {
        let workspace = &self.config.workspace;
        let mut sources = discover::sources(&self.config);
        let (files, parsed) = loaded::load(workspace, &sources);
        let mut rivals = Rivals::settle(workspace, &mut sources, &files);

        sources.push(built_in::source(&self.config.folders, &mut rivals));
        sources.extend(discover::near_misses(&self.config));
        self.parsed.get_or_init(|| parsed);
        self.rivals.get_or_init(|| rivals);
        sources
    }

    /// The definition in a file of `source`.
    pub(super) fn definition(&self, source: &Source, file: &Arc<File>) -> Parsed {
        let known = self.parsed.get().and_then(|all| all.get(source, file));
        let definition = known.unwrap_or_else(|| parse::definition(source, file))?;
        match parse::reserved_name(&definition) {
            Some(fault) => Err(fault),
            None => Ok(definition),
        }
    }

    /// Which files keep their id. The catalog asks for the sources before anything that needs this.
    pub(super) fn rivals(&self) -> &Rivals {
        self.rivals.get_or_init(Rivals::default)
    }

    /// The other name that `name` clashes with because of an id, while the catalog settles names.
    pub(super) fn clashing_name(&self, name: &str) -> Option<&str> {
        if self.are_names_settled.load(Ordering::Relaxed) {
            return None;
        }
        self.rivals().keys.get(name).map(String::as_str)
    }

    /// Makes every name stand for itself again, so that looking up a loser does not find its winner.
    pub(super) fn finish_names(&self) {
        self.are_names_settled.store(true, Ordering::Relaxed);
    }

    /// The skills, which are read only once a definition lists one.
    pub(super) fn skills(&self) -> &Skills {
        self.skills.get_or_init(|| Skills::read(&self.config))
    }
}
