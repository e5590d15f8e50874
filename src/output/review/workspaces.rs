//! Tables of several workspaces: their reviews, or their approvals.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::lint::Tally;
use crate::output::{Document, Tone};
use crate::review::{Baseline, Recorded, Review};

/// How a workspace stands to its baseline, in a word.
pub(super) fn state(review: &Review) -> &'static str {
    match (&review.baseline, review.is_unchanged()) {
        (Baseline::None, _) => "new",
        (Baseline::Unusable(_), _) => "failed",
        (Baseline::Approval { .. }, true) => "approved",
        (Baseline::Revision { .. }, true) => "same",
        (_, false) => "changed",
    }
}

/// One row for each folder, with the counts of its review or the reason why it has none.
pub(crate) fn table(folders: &[PathBuf], outcomes: &[Result<Review>]) -> Document {
    let mut document = Document::default();
    document
        .line()
        .dim("state     high  medium  no prompt  workspace");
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
                let tone = if review.is_unchanged() {
                    Tone::Good
                } else {
                    Tone::Warn
                };
                line.add(tone, format!("{:8}", state(review)));
                line.add(
                    if high > 0 { Tone::Bad } else { Tone::Plain },
                    format!("{high:6}"),
                );
                line.plain(format!("{medium:8}{high_without_trust:11}  "))
                    .hang()
                    .plain(folder.to_string_lossy());
            }
            Err(error) => {
                line.add(Tone::Bad, format!("{:35}", "failed")).hang();
                line.plain(folder.to_string_lossy())
                    .aside(error.to_string());
            }
        }
    }
    document
}

/// One row for each approval that could be read.
pub(crate) fn approvals(all: &[Result<Recorded>]) -> Document {
    let mut document = Document::default();
    if all.is_empty() {
        document
            .line()
            .plain("You have approved no workspace. `muster review --approve` approves one.");
        return document;
    }
    document.line().dim("approved              workspace");
    for recorded in all.iter().flatten() {
        let line = document.line().plain(&recorded.approved_at).pad(22).hang();
        line.plain(recorded.workspace.to_string_lossy());
        if !recorded.exists {
            line.aside("the folder is gone");
        }
    }
    document.gap();
    document
        .line()
        .dim("`muster review DIR...` shows what has changed, and `--forget` removes an approval.");
    document
}
