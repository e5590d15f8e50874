//! The verdict of a review, and each harness's trust.

use super::scope;
use crate::agent::{Trust, TrustState};
use crate::harness::Harness;
use crate::lint::Tally;
use crate::output::badges::severity_badge;
use crate::output::{Badge, Document, Tone, trust_label};
use crate::review::{Approval, Baseline, Review};
use crate::text::counted;

const TRUST_COLUMN: usize = 15;
const REASON_COLUMN: usize = 30;

/// The verdict on the workspace called `name`, and anything that is wrong with its baseline.
pub(super) fn headline(review: &Review, name: &str) -> Document {
    let mut document = Document::default();
    let tally = Tally::of(&review.findings);
    let line = document
        .line()
        .badge(tally.worst().map_or(Badge::BULLET, severity_badge));
    line.add(Tone::Strong, name)
        .plain(format!(": {}", sentences(review)));
    if let Some(warning) = baseline_warning(review) {
        document.line().badge(Badge::BAD).plain(warning);
    }
    document
}

/// The verdict in muster's own words, apart from the name of a revision.
pub(super) fn sentences(review: &Review) -> String {
    let tally = Tally::of(&review.findings);
    let mut text = match (&review.baseline, review.is_unchanged()) {
        (Baseline::Approval { at }, true) => {
            format!("Nothing has changed since you approved it on {at}")
        }
        (Baseline::Approval { at }, false) => format!("{tally} since you approved it on {at}"),
        (Baseline::Revision { name, .. }, true) => format!("Nothing differs from {name}"),
        (Baseline::Revision { name, .. }, false) if name.contains("..") => {
            format!("{tally} added in {name}")
        }
        (Baseline::Revision { name, .. }, false) => format!("{tally} added since {name}"),
        (Baseline::None | Baseline::Unusable(_), _) => tally.to_string(),
    };
    if !review.known.is_empty() {
        text += &format!(
            " ({} not shown)",
            counted(review.known.len(), "known finding")
        );
    }
    match tally.high_without_trust {
        0 => text + ".",
        1 => text + ". 1 applies without a trust prompt.",
        count => format!("{text}. {count} apply without a trust prompt."),
    }
}

/// Why the review is not compared with what the user meant, if it is not.
pub(super) fn baseline_warning(review: &Review) -> Option<String> {
    match &review.baseline {
        Baseline::Unusable(error) => Some(error.to_string()),
        Baseline::Revision {
            lacks_merge_base: true,
            ..
        } => Some(
            "No merge base was found, as in a shallow clone, so the revision itself was compared."
                .to_owned(),
        ),
        _ => None,
    }
}

/// The verdict, its scope, and the trust of each harness that has something to say.
pub(super) fn overview(review: &Review) -> Document {
    let mut document = headline(review, &review.workspace.title());
    document.line().dim(scope::examined(review));
    for (harness, trust) in concerned_harnesses(review) {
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

fn concerned_harnesses(review: &Review) -> impl Iterator<Item = &(&'static Harness, Trust)> {
    let concerned = review.programs_concerned();
    review
        .trust
        .iter()
        .filter(move |(harness, _)| concerned.contains(&harness.program()))
}

/// Adds how to grant trust in each of those harnesses that does not have it yet.
pub(crate) fn add_how_to_trust(document: &mut Document, review: &Review) {
    document.heading("Granting trust");
    document
        .line()
        .plain("An approval in muster (--approve) only records what you read. Trust is granted in each harness.");
    for (harness, trust) in concerned_harnesses(review) {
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
