//! A proposed text for a file.

/// A file's text after some edits. It is not trusted until it is proved.
#[derive(Clone)]
pub(super) struct Edited {
    pub text: String,
    /// What was done, each as an instruction.
    pub steps: Vec<String>,
    pub aim: Aim,
}

/// What an edit is allowed to change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// It makes the file load, and changes nothing for a harness in which it loaded before.
    Loading,
    /// It may also change the child's tools, to those that the file plainly asks for.
    Tools,
}

impl Edited {
    /// A text with no edits yet.
    pub(super) fn unchanged(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            steps: Vec::new(),
            aim: Aim::Loading,
        }
    }
}
