//! What the engine gives to a rule's checks.

use super::limit_keys;
use crate::agent::{Child, Definition, Effect, Key, Outcome, Remark, RemarkKind, Role, Verdict};
use crate::catalog::{Catalog, Entry};
use crate::fs::{DirEntry, File};
use crate::text::joined;
use crate::workspace::Workspace;

/// One entry as one harness sees it.
pub(super) struct Subject<'a> {
    pub catalog: &'a Catalog,
    pub entry: &'a Entry,
    child: Option<Child<'a>>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(catalog: &'a Catalog, entry: &'a Entry) -> Self {
        let child = if entry.status.could_be_called() {
            catalog.child(entry)
        } else {
            None
        };
        Self {
            catalog,
            entry,
            child,
        }
    }

    /// The definition and its fullest child, if a call could reach it.
    pub(super) fn callable(&self) -> Option<(&'a Definition, &Child<'a>)> {
        self.entry.definition().zip(self.child.as_ref())
    }

    /// The quirks of one kind that it meets, if a call could reach it.
    pub(super) fn remarks(&self, kind: RemarkKind) -> impl Iterator<Item = &Remark> {
        self.callable()
            .into_iter()
            .flat_map(|(definition, child)| definition.remarks.iter().chain(&child.remarks))
            .filter(move |remark| remark.kind == kind)
    }

    /// The keys in its own file that do nothing.
    pub(super) fn ignored_keys(&self) -> impl Iterator<Item = &Key> {
        self.callable().into_iter().flat_map(|(definition, child)| {
            definition.keys.iter().filter(|key| {
                key.lent_by.is_none()
                    && matches!(child.effect(key), Effect::Ignored(_) | Effect::Unrecognised)
            })
        })
    }

    /// Why one of the [`Subject::ignored_keys`] does nothing.
    pub(super) fn why_ignored(&self, key: &Key) -> Verdict {
        if let Some(child) = &self.child
            && let Effect::Ignored(why) = child.effect(key)
        {
            return Outcome::Dropped.because(why.clone());
        }
        Outcome::Dropped
            .because("the key is unknown, and is ignored")
            .suggesting(self.catalog.harness.table().guess_key(&key.name))
    }

    /// How to correct an ignored key's value. It is empty if the value is not what is wrong, as far as is known.
    pub(super) fn how_to_write(&self, key: &Key) -> String {
        let table = self.catalog.harness.table();
        let written = self.written_value(key).trim().trim_matches(['"', '\'']);
        let is_in_plugin = self.catalog.source(self.entry).package.is_some();
        if is_in_plugin && matches!(key.role, Some(Role::Hooks | Role::Servers | Role::Mode)) {
            return "a plugin's agent cannot have it; keep the agent in a project if it needs it"
                .to_owned();
        }
        match table.choices.get(&*key.name) {
            Some(choices) if choices.contains(&written) => String::new(),
            Some(choices) => format!(
                "write one of {}",
                joined(choices.iter().map(|choice| format!("`{choice}`")))
            ),
            None => table.shapes.get(&*key.name).cloned().unwrap_or_default(),
        }
    }

    /// Whether a key, with its value as it is written, looks like a limit on the child.
    pub(super) fn looks_like_limit(&self, key: &Key) -> bool {
        limit_keys::could_be_limit(&key.name)
            && limit_keys::looks_like_limit(&key.name, self.written_value(key))
    }

    /// A key's value as it is written, with secrets masked.
    pub(super) fn written_value(&self, key: &Key) -> &'a str {
        self.entry
            .file
            .as_ref()
            .map_or("", |file| key.written_value(file))
    }
}

/// Why a file is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// It is in a source of definitions, and so has a status of its own.
    Definition,
    /// A command may run it.
    Script,
    /// It lies where a command could reach it. Its text is not examined.
    Watched,
    /// It holds settings or prompt text.
    Other,
}

/// A file that some harness reads.
pub(super) struct Text<'a> {
    pub workspace: &'a Workspace,
    pub dir_entry: &'a DirEntry,
    /// Its content, if that could be read and may be shown.
    pub file: Option<&'a File>,
    pub used_as: Use,
}
