//! A table of several workspaces.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::lint::Tally;
use crate::output::{Document, Tone};
use crate::review::Review;

/// One row for each folder, with the counts of its review or the reason why it has none.
pub(crate) fn table(folders: &[PathBuf], outcomes: &[Result<Review>]) -> Document {
    let mut document = Document::default();
    document.heading("Summary");
    document
        .line()
        .dim(" high  medium  apply already  workspace");
    for (folder, outcome) in folders.iter().zip(outcomes) {
        let line = document.line();
        match outcome {
            Ok(review) => {
                let Tally {
                    high,
                    medium,
                    high_without_trust,
                    ..
                } = Tally::of(&review.findings);
                line.add(
                    if high > 0 { Tone::Bad } else { Tone::Plain },
                    format!("{high:5}"),
                );
                line.plain(format!("{medium:8}{high_without_trust:15}  "))
                    .hang()
                    .plain(folder.to_string_lossy());
            }
            Err(error) => {
                line.add(Tone::Bad, format!("{:>28}  ", "failed")).hang();
                line.plain(folder.to_string_lossy())
                    .aside(error.to_string());
            }
        }
    }
    document
}
