//! A usage error or a failure to do the job.

use std::fmt;

use crate::text::{SafeText, counted};

/// One line that names the cause. It prints escaped, since causes quote paths and servers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

/// The result of anything that can end a command.
pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }

    /// The first of several failures, with a count of the rest.
    pub fn first_of(failures: Vec<Self>) -> Result<()> {
        match failures.as_slice() {
            [] => Ok(()),
            [only] => Err(only.clone()),
            [first, rest @ ..] => Err(Self::new(format!(
                "{first} (and {})",
                counted(rest.len(), "more failure")
            ))),
        }
    }

    /// For `map_err`: says what was being done when the cause struck.
    pub fn during<C: fmt::Display>(action: impl fmt::Display) -> impl FnOnce(C) -> Self {
        move |cause| Self(format!("{action}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        SafeText::of(&self.0).fmt(f)
    }
}

impl std::error::Error for Error {}
