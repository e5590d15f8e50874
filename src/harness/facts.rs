//! The facts about a harness that need no workspace.

use std::path::Path;

use super::{Behaviour, Table};
use crate::agent::{Call, TrustRequirement};
use crate::base::error::Result;
use crate::workspace::{Flag, Location, Workspace};

/// A program that reads agent definitions and delegates to them.
pub struct Harness {
    /// Its name for `--harness` and in JSON.
    pub id: &'static str,
    pub title: &'static str,
    pub table: fn() -> &'static Table,
    /// Its own flags. Giving one is a sign that the user means this harness.
    pub flags: &'static [&'static Flag],
    /// Flags that it takes and does not own. They never select it, so adding one changes no other harness.
    pub borrowed_flags: &'static [&'static Flag],
    /// It is in use if any of these exists.
    pub markers: &'static [Location],
    /// The files and folders that it reads in a project, apart from instruction files. A subfolder with one is a subproject.
    pub project_names: &'static [&'static str],
    pub files: FileRule,
    pub duplicate_names: DuplicateNameRule,
    pub calls: CallOptions,
    pub runs_git: GitUse,
    /// A sentence on when the harness notices an edit.
    pub after_edit: &'static str,
    /// What the user does to trust a workspace, as an instruction.
    pub how_to_trust: &'static str,
    pub open: fn(&Workspace) -> Result<Box<dyn Behaviour>>,
}

/// A harness or an editor, as a finding names it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Program {
    pub id: &'static str,
    pub title: &'static str,
}

impl PartialEq for Harness {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Harness {
    /// Its name in findings.
    pub fn program(&self) -> Program {
        Program {
            id: self.id,
            title: self.title,
        }
    }

    /// Its keys, the arguments of its calls, and the version that it was checked against.
    pub fn table(&self) -> &'static Table {
        (self.table)()
    }

    /// Every flag that it takes.
    pub fn all_flags(&self) -> impl Iterator<Item = &'static Flag> + use<> {
        self.flags.iter().chain(self.borrowed_flags).copied()
    }

    /// Whether it has a use for a flag.
    pub fn takes(&self, flag: &Flag) -> bool {
        self.all_flags().any(|own| own.name == flag.name)
    }

    /// Whether one of its own folders exists, in the workspace or in the user's configuration.
    pub fn is_in_use(&self, workspace: &Workspace) -> bool {
        self.markers.iter().any(|marker| marker.exists(workspace))
    }
}

/// Which files hold a harness's definitions.
pub struct FileRule {
    /// The folders of a project that it reads them from, written with `/`.
    pub project_folders: &'static [&'static str],
    /// The ending of their names, without the dot.
    pub extension: &'static str,
    /// Whether that ending may be in any letter case.
    pub any_case: bool,
    /// A file over this size is invalid.
    pub max_bytes: Option<u64>,
}

impl FileRule {
    /// Whether the harness would read a file of this name.
    pub fn accepts(&self, path: &Path) -> bool {
        self.has_ending(path, self.any_case)
    }

    /// Whether the file is in the harness's format, by its name in any letter case.
    pub fn is_of_format(&self, path: &Path) -> bool {
        self.has_ending(path, true)
    }

    fn has_ending(&self, path: &Path, any_case: bool) -> bool {
        // `Path::extension` would miss a file that is named just `.md`.
        let name = path.as_os_str().as_encoded_bytes();
        let Some(dot) = name.len().checked_sub(self.extension.len() + 1) else {
            return false;
        };
        let ending = &name[dot + 1..];
        name[dot] == b'.'
            && (ending == self.extension.as_bytes()
                || (any_case && ending.eq_ignore_ascii_case(self.extension.as_bytes())))
    }
}

/// Which of two definitions in one source holds their name.
pub struct DuplicateNameRule {
    pub winner: Winner,
    /// The rule as a sentence. It says so if the order cannot be predicted.
    pub explanation: &'static str,
}

/// A place in the order in which a harness meets a source's files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Winner {
    First,
    Last,
}

/// The ways in which a harness's children can be called.
pub struct CallOptions {
    /// The values of `--mode`, with the default first.
    pub modes: &'static [&'static str],
    /// The values of `--as`, with the default first.
    pub roles: &'static [&'static str],
    /// Whether an unknown `--mode` is passed on for the harness to refuse, because a model supplies it.
    pub validates_mode_itself: bool,
    /// Whether a call runs in the background by default. `None` if the harness has no such choice.
    pub background_by_default: Option<bool>,
    /// Completes a pasted call, after the arguments that the table maps to fields have been copied.
    pub complete: fn(&mut Call) -> Result<()>,
}

impl CallOptions {
    /// For a harness that has one way of calling a child.
    pub const PLAIN: Self = Self {
        modes: &[],
        roles: &[],
        validates_mode_itself: false,
        background_by_default: None,
        complete: |_| Ok(()),
    };
}

/// When a harness runs git in a workspace, and what each kind of program that git then starts waits for.
pub struct GitUse {
    /// What the harness does with git. It follows the harness's name.
    pub when: &'static str,
    /// Programs that the repository's configuration names, and hooks that it takes from outside the repository.
    pub programs: TrustRequirement,
    /// Programs for transport, credentials or signatures that are named with no path or arguments.
    pub installed_helpers: TrustRequirement,
    /// The repository's own hooks.
    pub hooks: TrustRequirement,
    /// Whether git then starts the program in `core.fsmonitor`. Some harnesses switch that off.
    pub starts_file_monitor: bool,
}

impl GitUse {
    /// For a harness that treats all of git's programs alike.
    pub const fn behind_one_gate(requirement: TrustRequirement, when: &'static str) -> Self {
        Self {
            when,
            programs: requirement,
            installed_helpers: requirement,
            hooks: requirement,
            starts_file_monitor: true,
        }
    }
}
