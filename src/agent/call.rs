//! How the parent asks for a child.

use serde_json::{Map, Value};

use crate::text::{Message, listed, loose_key, nearest};

/// One request to delegate. Whatever is `None` is left to the harness.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub agent: Option<String>,
    pub prompt: Option<String>,
    pub mode: Option<String>,
    /// What the child is called as, such as a member of a team.
    pub role: Option<String>,
    pub model: Option<String>,
    pub parent_model: Option<String>,
    pub background: Option<bool>,
    /// The arguments of the harness's own tool call, for what has no field above.
    pub arguments: Map<String, Value>,
}

impl Call {
    /// An argument that is text and not blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        let text = self.arguments.get(key)?.as_str()?;
        (!text.trim().is_empty()).then_some(text)
    }

    /// The texts in an argument that is a list.
    pub fn texts(&self, key: &str) -> Vec<&str> {
        let items = self.arguments.get(key).and_then(Value::as_array);
        items
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    /// Whether an argument is true, an object, or text that is not blank.
    pub fn is_set(&self, key: &str) -> bool {
        match self.arguments.get(key) {
            Some(Value::Bool(true) | Value::Object(_)) => true,
            _ => self.text(key).is_some(),
        }
    }
}

/// Why a harness turns a call down.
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

    /// For a call to a name that is none of `names`.
    pub fn unknown_name(written: &str, names: &[&str]) -> Self {
        const MAX_NAMES: usize = 100;
        let guess = nearest(written, names.iter().copied())
            .or_else(|| with_prefix(written, names))
            .map(|name| format!("did you mean `{name}`? "));
        Self::new(
            format!("no agent is named `{written}`"),
            format!(
                "{}valid names: {}",
                guess.unwrap_or_default(),
                listed(names, MAX_NAMES)
            ),
        )
    }
}

/// The name that is `written` behind a plugin's prefix.
fn with_prefix<'a>(written: &str, names: &[&'a str]) -> Option<&'a str> {
    let key = loose_key(written);
    names.iter().copied().find(|name| {
        let bare = name.rsplit(':').next().unwrap_or(name);
        loose_key(bare) == key
    })
}
