//! Which plugins Claude Code loads, and the agents in them.

mod find;
mod marketplace;
mod parse;
mod plugin;
mod source;

pub use find::find;
pub use marketplace::Catalogues;
pub use parse::definition;
pub use plugin::{MANIFEST, Plugin, path_inside};
pub use source::agent_source;
