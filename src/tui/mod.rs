//! The inspector: a key becomes an action, the action updates the state, and the view draws the state.
//!
//! Slow work leaves as a [`Job`] and comes back as a [`Message`], so a frame never waits for it.

mod action;
mod app;
mod content;
mod data;
mod editor;
mod filter;
mod help;
mod highlight;
mod jobs;
mod keys;
mod legend;
mod list;
mod message;
mod outline;
mod overview;
mod pane;
mod picker;
mod review_tree;
mod runtime;
mod screen;
mod ticket;
mod tree;
mod update;
mod view;

pub use app::{App, Effect, Start};
pub use help::key_reference;
pub use jobs::Job;
pub use message::Message;
pub(crate) use runtime::run;
pub use screen::Screen;
