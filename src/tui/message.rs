//! Everything that can wake the inspector.

use std::sync::Arc;

use crossterm::event::Event;

use super::data::{Browsable, Reviewed};
use super::filter::Scores;
use super::highlight::Colours;
use super::outline::Outline;
use crate::base::error::Result;
use crate::fix::Plan;
use crate::fs::Notice;

/// An event, or the result of a job.
pub enum Message {
    Terminal(Event),
    Watch(Notice),
    /// The files have been quiet for a moment since they changed.
    Settled,
    /// The files of a harness have been found, and are being read for the first time.
    Discovered {
        harness: usize,
        outline: Outline,
    },
    Loaded {
        generation: u64,
        /// An index into the registry.
        harness: usize,
        outcome: Result<Arc<Browsable>>,
    },
    /// A harness now has its faults, and the findings that take its whole catalog to see.
    Prepared {
        harness: usize,
    },
    /// A search of the instructions has ended.
    Searched {
        text: String,
        scores: Vec<(Arc<Browsable>, Arc<Scores>)>,
    },
    Reviewed {
        generation: u64,
        outcome: Result<Arc<Reviewed>>,
    },
    Highlighted {
        document: u64,
        lines: Vec<(usize, Colours)>,
    },
    Planned(Result<Plan>),
    /// A write has ended, with what to say of it.
    Written(Result<String>),
    /// The user's editor has ended.
    Edited(Result<()>),
}
