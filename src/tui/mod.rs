//! The inspector: key → action → update → view. Slow work leaves as a [`Job`] and comes back as a [`Message`].

mod app;
mod content;
mod editor;
mod filter;
mod highlight;
mod jobs;
mod keys;
mod list;
mod pane;
mod results;
mod runtime;
mod screen;
mod tree;
mod update;
mod view;

pub use app::{App, Effect, Message, Start};
pub use jobs::Job;
pub use keys::key_reference;
pub use runtime::run;
pub use screen::Screen;
