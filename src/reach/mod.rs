//! What a command can reach.

mod programs;

pub(crate) use programs::{PROGRAMS, Phrases, program_name};
