//! What else Claude Code takes from a workspace: settings, servers, plugins and prompt text.

mod plugins;
mod record;
mod settings;
mod skills;
mod workspace;

pub(crate) use workspace::survey;
