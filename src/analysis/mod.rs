//! Questions about a loaded catalog: what is this entry, what does a call get, and how do two differ?

pub mod calls;
pub mod compare;
pub mod inspect;
pub mod lookup;
pub mod named;
pub mod preview;
pub mod roster;
