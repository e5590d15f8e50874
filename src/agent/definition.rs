//! One agent as one harness reads it.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::{Body, Effect, Fault, Hook, Key, MemoryScope, Remark, Role, Server};
use crate::base::shared::Shared;
use crate::fs::File;
use crate::text::{Position, Untrusted};

/// A definition, or why its text gives none.
pub(crate) type Parsed = Result<Arc<Definition>, Box<Fault>>;

/// What a harness makes of the text of one agent, before any call.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    /// It may come from the file's path. No key has [`Role::Name`] then.
    pub name: Untrusted,
    pub description: Untrusted,
    pub body: Body,
    /// Where it stands in a file that holds several, such as `agents.reviewer`.
    pub key_path: Option<Box<str>>,
    /// Its keys as written, in order.
    pub keys: Shared<Vec<Key>>,
    /// `None` when the harness finds no list, and falls back to its default set.
    pub tools: Option<Shared<Vec<String>>>,
    pub denied_tools: Vec<String>,
    pub model: Option<String>,
    pub provider: Option<Box<str>>,
    pub permission_mode: Option<String>,
    pub max_turns: Option<u64>,
    pub max_tool_calls: Option<u64>,
    pub skills: Vec<String>,
    pub memory: Option<MemoryScope>,
    pub hooks: Vec<Hook>,
    pub servers: Vec<Server>,
    /// The agents that its text tells the child to call, each with its position.
    pub calls: Box<[(Position, Untrusted)]>,
    /// What only this harness has, in a type of its own.
    pub extras: Option<Arc<dyn Extras>>,
    pub remarks: Vec<Remark>,
}

/// A harness's own part of a definition. Any type that can be compared is one.
pub trait Extras: Any + Debug + Send + Sync {
    /// Whether `other` is of the same type, and equal.
    fn equals(&self, other: &dyn Extras) -> bool;
}

impl<T: Any + Debug + PartialEq + Send + Sync> Extras for T {
    fn equals(&self, other: &dyn Extras) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

impl Definition {
    /// The harness's own part, if the definition has one of this type.
    pub fn extras<T: Extras>(&self) -> Option<&T> {
        (self.extras.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The names in its list of tools. There are none if it has no list.
    pub fn listed_tools(&self) -> &[String] {
        self.tools.as_ref().map_or(&[], |tools| tools)
    }

    /// The key that has a role. Of several, the last counts.
    pub fn key(&self, role: Role) -> Option<&Key> {
        self.keys.iter().rfind(|key| key.role == Some(role))
    }

    /// The key of a role, unless it was lent by another file.
    pub fn own_key(&self, role: Role) -> Option<&Key> {
        self.key(role).filter(|key| key.lent_by.is_none())
    }

    /// The line of the key that has a role, or else the line on which the definition starts.
    pub fn line_of(&self, role: Role) -> usize {
        match (self.own_key(role), &self.key_path) {
            (Some(key), _) => key.line,
            (None, Some(_)) => self.keys.first().map_or(1, |key| key.line),
            (None, None) => 1,
        }
    }

    /// Changes what the key of a role is said to do, if it is written.
    pub fn mark(&mut self, role: Role, effect: Effect) {
        if let Some(key) = self.keys.iter_mut().rfind(|key| key.role == Some(role)) {
            key.effect = effect;
        }
    }

    /// As [`Definition::mark`], for a key that has no role.
    pub fn mark_named(&mut self, name: &str, effect: Effect) {
        if let Some(key) = self.keys.iter_mut().rfind(|key| key.name == name) {
            key.effect = effect;
        }
    }

    /// Lets the instructions and the description refer to `file`, which is what is kept of their own.
    pub fn refer_to(&mut self, file: &Arc<File>) {
        self.body.refer_to(file);
        let line = self.line_of(Role::Description);
        file.share(&mut self.description, line);
    }

    /// Makes the definition as small as it can be, since a catalog may keep thousands.
    pub fn finish(mut self) -> Parsed {
        self.remarks.shrink_to_fit();

        Ok(Arc::new(self))
    }

    /// The length of its longest list.
    pub fn longest_list(&self) -> usize {
        let lengths = [
            self.keys.len(),
            self.listed_tools().len(),
            self.denied_tools.len(),
            self.skills.len(),
            self.hooks.len(),
            self.servers.len(),
        ];
        lengths.into_iter().max().unwrap_or(0)
    }
}
