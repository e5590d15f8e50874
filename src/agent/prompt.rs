//! The child's prompt, block by block.

use std::path::Path;
use std::sync::Arc;

use super::{Body, Call};
use crate::text::{Message, Untrusted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    SystemPrompt,
    FirstMessage,
    /// A further message that the harness adds before the child's first turn.
    Context,
}

impl Place {
    pub fn name(self) -> &'static str {
        match self {
            Self::SystemPrompt => "system prompt",
            Self::FirstMessage => "first message",
            Self::Context => "context message",
        }
    }

    /// The harness's own prose, of about this many bytes if that is known.
    pub fn fixed(self, label: impl Into<Message>, about_bytes: Option<usize>) -> Block {
        Block {
            place: self,
            label: label.into(),
            source: None,
            content: Content::Fixed { about_bytes },
        }
    }

    pub fn text(self, label: impl Into<Message>, source: Option<&Path>, passage: Passage) -> Block {
        Block {
            place: self,
            label: label.into(),
            source: source.map(Arc::from),
            content: Content::Text(passage),
        }
    }

    /// Text that a definition pulls in. A link out of the workspace could lead to any private file.
    pub fn pulled(self, label: impl Into<Message>, body: &Body, passage: Passage) -> Block {
        let block = self.text(label, body.file().map(|file| &*file.path), passage);
        match &block.content {
            Content::Text(passage) if body.file().is_some_and(|file| file.outside) => Block {
                content: Content::Outside {
                    bytes: passage.text.len(),
                },
                ..block
            },
            _ => block,
        }
    }

    /// The call's task, or a placeholder until one is given.
    pub fn task(self, label: &'static str, call: &Call) -> Block {
        match &call.prompt {
            Some(prompt) => self.text(
                label,
                None,
                Passage::whole(Untrusted::prose(prompt).masked()),
            ),
            None => self.fixed(format!("{label} (none given yet)"), None),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub place: Place,
    pub label: Message,
    pub source: Option<Arc<Path>>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Text(Passage),
    /// Described by the label, never reproduced.
    Fixed {
        about_bytes: Option<usize>,
    },
    /// The child gets it, but it comes from outside the workspace and is not shown.
    Outside {
        bytes: usize,
    },
}

impl Content {
    /// The exact size, for text that is not the harness's own.
    pub fn bytes(&self) -> Option<usize> {
        match self {
            Self::Text(passage) => Some(passage.text.len()),
            Self::Outside { bytes } => Some(*bytes),
            Self::Fixed { .. } => None,
        }
    }
}

/// The user's own text after the harness's cuts and escapes, with secrets masked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    pub text: String,
    /// How it was cut, if it was.
    pub cut: Option<String>,
}

impl Passage {
    pub fn whole(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            cut: None,
        }
    }
}

/// A rough count. No harness's tokenizer is public.
pub fn estimate_tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}
