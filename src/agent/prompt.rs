//! The child's prompt, block by block.

use std::path::Path;
use std::sync::Arc;

use super::{Body, Call};
use crate::fs::ShowAs;
use crate::text::{Message, Untrusted};

/// Which message a block is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    SystemPrompt,
    FirstMessage,
    /// A further message that the harness adds before the child's first turn.
    Context,
}

impl Place {
    /// The words for it in text and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::SystemPrompt => "system prompt",
            Self::FirstMessage => "first message",
            Self::Context => "context message",
        }
    }

    /// A block of the harness's own prose, of about this many bytes if that is known.
    pub fn fixed(self, label: impl Into<Message>, about_bytes: Option<usize>) -> Block {
        Block {
            place: self,
            label: label.into(),
            source: None,
            content: Content::Fixed { about_bytes },
        }
    }

    /// A block of the user's own text.
    pub fn text(self, label: impl Into<Message>, source: Option<&Path>, passage: Passage) -> Block {
        Block {
            place: self,
            label: label.into(),
            source: source.map(Arc::from),
            content: Content::Text(passage),
        }
    }

    /// A block from another file than the definition's. Its text is left out if that file may not be shown.
    pub fn pulled(self, label: impl Into<Message>, body: &Body, passage: Passage) -> Block {
        let file = body.file();
        let bytes = passage.text.len();
        let mut block = self.text(label, file.map(|file| &*file.path), passage);
        if file.is_some_and(|file| file.show(ShowAs::Text).is_err()) {
            block.content = Content::Hidden { bytes };
        }
        block
    }

    /// The call's task, or a placeholder until one is given.
    pub fn task(self, label: &'static str, call: &Call) -> Block {
        match &call.prompt {
            Some(task) => self.text(label, None, Passage::whole(Untrusted::prose(task).masked())),
            None => self.fixed(format!("{label} (none given yet)"), None),
        }
    }
}

/// One stretch of the prompt.
#[derive(Clone, Debug)]
pub struct Block {
    pub place: Place,
    pub label: Message,
    pub source: Option<Arc<Path>>,
    pub content: Content,
}

/// What muster can say of a block's text.
#[derive(Clone, Debug)]
pub enum Content {
    Text(Passage),
    /// The label describes it, and muster does not have it.
    Fixed {
        about_bytes: Option<usize>,
    },
    /// The child gets it, but its file may not be shown.
    Hidden {
        bytes: usize,
    },
}

impl Content {
    /// The exact size, for text that is not the harness's own.
    pub fn bytes(&self) -> Option<usize> {
        match self {
            Self::Text(passage) => Some(passage.text.len()),
            Self::Hidden { bytes } => Some(*bytes),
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
    /// Text that was not cut.
    pub fn whole(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            cut: None,
        }
    }
}

/// A rough count, since no harness's tokenizer is public.
pub(crate) fn estimate_tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}
