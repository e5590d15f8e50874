//! What Copilot CLI takes from a workspace apart from definitions.

mod plugins;
mod record;
mod settings;
mod skills;
mod workspace;

pub(crate) use workspace::survey;
