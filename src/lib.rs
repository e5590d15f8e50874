//! muster shows what coding agents really do with their agent definitions.
//!
//! The library exists for the `muster` program and its tests, and has no stable interface.
//! `docs/architecture.md` describes the modules, each of which uses only those listed before it there.

mod agent;
mod analysis;
mod base;
mod catalog;
mod cli;
mod fix;
mod format;
mod fs;
mod harness;
mod lint;
mod output;
mod query;
mod reach;
mod review;
mod session;
mod text;
mod tui;
mod wiring;
mod workspace;

pub use cli::main;

/// What the tests, the benchmarks and the fuzz targets reach into.
#[doc(hidden)]
pub mod testing {
    pub use crate::agent::{
        Agent, ConfigEffect, ConfigProblem, Scope, Server, Source, Tier, Transport,
    };
    pub use crate::base::environment::Environment;
    pub use crate::base::hash::sha256;
    pub use crate::base::platform::Os;
    pub use crate::catalog::Catalog;
    pub use crate::format::yaml::check_shortcut as check_yaml_shortcut;
    pub use crate::fs::{Disk, File, FileSystem, Kind, NameKind, Notice};
    pub use crate::harness::{ALL as HARNESSES, Harness};
    pub use crate::lint::rules::ALL as RULES;
    pub use crate::output::json::list as list_as_json;
    pub use crate::output::listing::Listing;
    pub use crate::query::Query;
    pub use crate::session::Session;
    pub use crate::text::SafeText;
    pub use crate::text::secret::{TextKind, mask};
    pub use crate::tui::{App, Effect, Job, Message, Screen, Start, key_reference};
    pub use crate::workspace::{Flags, Workspace};

    /// The number of scripts that a command reaches.
    pub fn scripts_reached(workspace: &Workspace, command: &str) -> usize {
        let commands = [crate::text::Untrusted::command(command)];
        crate::reach::Tracer::new(workspace)
            .trace(&commands, &[])
            .scripts
            .len()
    }
}
