//! The first lines of a review, which give its verdict, and the last, which give its limits.

use crate::agent::TrustState;
use crate::lint::Tally;
use crate::output::{Badge, Document, Tone, severity_badge, trust_label};
use crate::review::{Approval, Baseline, Review};
use crate::text::counted;

const TRUST_COLUMN: usize = 15;
const REASON_COLUMN: usize = 30;

/// The verdict in one line, and each harness's trust.
pub(crate) fn overview(review: &Review) -> Document {
    let mut document = Document::default();
    document
        .line()
        .add(
            Tone::Strong,
            format!("Review of {}", review.workspace.title()),
        )
        .aside(format!(
            "{} examined",
            counted(review.files_examined(), "file")
        ));

    let tally = Tally::of(&review.findings);
    let line = document
        .line()
        .badge(tally.worst().map_or(Badge::BULLET, severity_badge));
    line.plain(verdict(review, tally));
    if tally.high_without_trust > 0 {
        line.plain(format!(
            "; {} high already in effect, trusted or not",
            tally.high_without_trust
        ));
    }
    if !review.known.is_empty() {
        line.dim(format!(
            " ({} not shown)",
            counted(review.known.len(), "known finding")
        ));
    }
    if let Baseline::Unusable(error) = &review.baseline {
        document.line().badge(Badge::BAD).plain(error.to_string());
    }

    for (harness, trust) in &review.trust {
        let (label, tone) = trust_label(trust);
        let line = document
            .indented(2)
            .plain(harness.title)
            .pad(TRUST_COLUMN)
            .hang();
        line.add(tone, label).pad(REASON_COLUMN).dim(&trust.reason);
    }
    document
}

fn verdict(review: &Review, tally: Tally) -> String {
    match (&review.baseline, review.is_unchanged()) {
        (Baseline::Approval { at }, true) => {
            format!("Nothing has changed since you approved it on {at}")
        }
        (Baseline::Approval { at }, false) => format!("{tally} since you approved it on {at}"),
        (Baseline::Revision(revision), true) => format!("Nothing differs from {revision}"),
        (Baseline::Revision(revision), false) => format!("{tally} added since {revision}"),
        (Baseline::None | Baseline::Unusable(_), _) => tally.to_string(),
    }
}

/// Adds how to grant trust in each harness that does not have it yet.
pub(crate) fn add_how_to_trust(document: &mut Document, review: &Review) {
    document.heading("Granting trust");
    document
        .line()
        .plain("An approval in muster (--approve) only records what you read. Trust is granted in each harness:");
    for (harness, trust) in &review.trust {
        if trust.stored != TrustState::Trusted {
            document
                .indented(2)
                .plain(harness.title)
                .pad(TRUST_COLUMN)
                .hang()
                .dim(harness.how_to_trust);
        }
    }
}

/// Adds what the review did not look at.
pub(crate) fn add_not_examined(document: &mut Document, review: &Review) {
    document.heading("Not examined");
    for what in &review.not_examined {
        document.line().badge(Badge::BULLET).plain(what);
    }
}

/// What to tell the user after an approval has been recorded.
pub(crate) fn approved(approval: &Approval) -> String {
    let except = match approval.left_out {
        0 => String::new(),
        count => format!(
            ", except {} that could not be examined",
            counted(count, "file")
        ),
    };
    format!(
        "Approved {}{except}. Later reviews show only what differs. This grants no trust in any harness.",
        approval.workspace
    )
}
