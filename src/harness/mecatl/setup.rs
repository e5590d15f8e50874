//! The state that every prediction starts from.

use super::config::Config;
use crate::agent::Trust;
use crate::workspace::Workspace;

/// Mecatl as it is set up for one workspace.
pub(super) struct Mecatl {
    pub workspace: Workspace,
    pub config: Config,
    pub trust: Trust,
}
