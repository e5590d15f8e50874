//! How the parent asks for a child.

use serde_json::{Map, Value};

use crate::text::{Message, listed, loose_key, nearest};

#[derive(Clone, Debug, Default)]
pub struct Call {
    pub agent: Option<String>,
    pub prompt: Option<String>,
    pub mode: Option<String>,
    pub role: Option<String>,
    pub model: Option<String>,
    pub parent_model: Option<String>,
    pub background: Option<bool>,
    /// The harness's own tool-call arguments, for what has no field above.
    pub arguments: Map<String, Value>,
}

impl Call {
    /// An argument that is text and not blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.arguments
            .get(key)?
            .as_str()
            .filter(|text| !text.trim().is_empty())
    }

    pub fn texts(&self, key: &str) -> Vec<&str> {
        self.arguments
            .get(key)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.arguments
            .get(key)
            .is_some_and(|value| value.as_bool() == Some(true) || value.is_object())
            || self.text(key).is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub reason: Message,
    /// What to change.
    pub remedy: Message,
}

impl Refusal {
    pub fn new(reason: impl Into<Message>, remedy: impl Into<Message>) -> Self {
        Self {
            reason: reason.into(),
            remedy: remedy.into(),
        }
    }

    pub fn unknown_name(written: &str, names: &[&str]) -> Self {
        const MAX_NAMES: usize = 100;
        let unprefixed = |name: &&str| {
            name.rsplit(':')
                .next()
                .is_some_and(|last| loose_key(last) == loose_key(written))
        };
        let guess = nearest(written, names.iter().copied())
            .or_else(|| names.iter().copied().find(unprefixed));
        let guess = guess
            .map(|name| format!("did you mean `{name}`? "))
            .unwrap_or_default();
        Self::new(
            format!("no agent is named `{written}`"),
            format!("{guess}valid names: {}", listed(names, MAX_NAMES)),
        )
    }
}
