//! Which plugins Claude Code loads, and the agents in them.

mod find;
mod marketplace;
mod parse;
mod plugin;
mod published;
mod source;

pub(crate) use find::find;
pub(crate) use marketplace::Catalogues;
pub(crate) use parse::definition;
pub(crate) use plugin::{MANIFEST, Plugin, path_inside};
pub(crate) use source::agent_source;

pub(crate) use published::{Listing, Published, published};
