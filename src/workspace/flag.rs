//! The command-line flags that harnesses bring, and the values that the user gave them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Workspace;

/// A flag of a harness, spelt as that harness spells it.
#[derive(Debug, PartialEq, Eq)]
pub struct Flag {
    pub name: &'static str,
    pub takes: Takes,
    /// Whether it changes a child. It is then an error with a harness that has no use for it.
    pub affects_child: bool,
    pub help: &'static str,
}

/// What follows a flag. The text in a variant is its placeholder in the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Boolean,
    Path(&'static str),
    Text(&'static str),
    OneOf(&'static [&'static str]),
}

/// The values that the user gave, by flag name and in order.
#[derive(Clone, Default)]
pub struct Flags(BTreeMap<&'static str, Vec<OsString>>);

impl Flags {
    /// Records one more value for a flag.
    pub fn add(&mut self, flag: &Flag, value: impl Into<OsString>) {
        self.0.entry(flag.name).or_default().push(value.into());
    }
}

impl Flag {
    /// A flag that says where definitions or skills come from.
    pub const fn source(name: &'static str, takes: Takes, help: &'static str) -> Self {
        Self {
            name,
            takes,
            affects_child: false,
            help,
        }
    }

    /// A flag that changes what a child gets.
    pub const fn setting(name: &'static str, takes: Takes, help: &'static str) -> Self {
        Self {
            name,
            takes,
            affects_child: true,
            help,
        }
    }

    fn values<'a>(&self, workspace: &'a Workspace) -> &'a [OsString] {
        workspace.flags.0.get(self.name).map_or(&[], Vec::as_slice)
    }

    /// Whether the user gave it.
    pub fn is_given(&self, workspace: &Workspace) -> bool {
        !self.values(workspace).is_empty()
    }

    /// Every value, in order.
    pub fn texts<'a>(&self, workspace: &'a Workspace) -> impl Iterator<Item = &'a str> + use<'a> {
        self.values(workspace)
            .iter()
            .filter_map(|value| value.to_str())
    }

    /// The last value.
    pub fn text<'a>(&self, workspace: &'a Workspace) -> Option<&'a str> {
        self.texts(workspace).last()
    }

    /// The last value of a [`Takes::Boolean`] flag.
    pub fn boolean(&self, workspace: &Workspace) -> Option<bool> {
        self.text(workspace).map(|value| value == "true")
    }

    /// Every value as an absolute path, in order.
    pub fn paths(&self, workspace: &Workspace) -> Vec<PathBuf> {
        let values = self.values(workspace).iter();
        values
            .map(|value| workspace.environment.absolute(Path::new(value)))
            .collect()
    }
}
