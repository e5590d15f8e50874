//! What every other module stands on: errors, limits, threads, the platform and the environment.

pub(crate) mod environment;
pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod limits;
pub(crate) mod parallel;
pub(crate) mod platform;
pub(crate) mod shared;
