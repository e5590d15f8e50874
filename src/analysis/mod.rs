//! Questions about a loaded catalog: what is this entry, what does a call get, and how do two differ?

pub mod compare;
pub mod inspect;
pub mod lookup;
pub mod preview;
