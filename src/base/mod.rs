//! What every other module stands on: errors, limits, threads, the platform and the environment.

pub mod environment;
pub mod error;
pub mod hash;
pub mod limits;
pub mod parallel;
pub mod platform;
