//! Questions about a loaded catalog: what is this entry, what does a call get, and how do two differ?

pub(crate) mod calls;
pub(crate) mod compare;
pub(crate) mod inspect;
pub(crate) mod lookup;
pub(crate) mod loose;
pub(crate) mod named;
pub(crate) mod preview;
pub(crate) mod roster;
