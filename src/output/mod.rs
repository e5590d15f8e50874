//! Renders results. Text and the inspector share one [`Document`], so they cannot disagree.

pub mod comparison;
pub mod definition;
mod document;
pub mod findings;
pub mod json;
pub mod listing;
pub mod markdown;
pub mod patch;
pub mod preview;
pub mod review;
pub mod rules;
pub mod sarif;
pub mod source;
pub mod terminal;
pub mod tools;
mod wrap;

pub use document::{Document, Line, LineKind, Tone};
pub use wrap::{Row, fit};

use crate::agent::{Outcome, Trust, TrustState, estimate_tokens};
use crate::catalog::Status;
use crate::lint::Severity;
use crate::text::counted;

/// A symbol and a tone. Colour is never the only sign.
pub type Badge = (&'static str, Tone);

pub fn status_badge(status: Status) -> Badge {
    match status {
        Status::Active => ("✓", Tone::Good),
        Status::Shadowed => ("↷", Tone::Warn),
        Status::Untrusted => ("⊘", Tone::Warn),
        Status::Invalid | Status::Lost => ("✗", Tone::Bad),
        Status::Unchecked => ("?", Tone::Bad),
        Status::Ignored => ("·", Tone::Dim),
    }
}

pub fn severity_badge(severity: Severity) -> Badge {
    match severity {
        Severity::High => ("▲", Tone::Bad),
        Severity::Medium => ("●", Tone::Warn),
        Severity::Low => ("·", Tone::Dim),
    }
}

fn outcome_badge(outcome: Outcome) -> Badge {
    match outcome {
        Outcome::Applies => ("✓", Tone::Good),
        Outcome::Unverified => ("?", Tone::Accent),
        Outcome::Withheld => ("–", Tone::Dim),
        Outcome::Untrusted => ("⊘", Tone::Warn),
        Outcome::Dropped | Outcome::Missing => ("✗", Tone::Bad),
    }
}

/// `untrusted`, or `trusted (what-if)`.
pub fn trust_label(trust: &Trust) -> (String, Tone) {
    let (label, tone) = match trust.effective() {
        TrustState::Trusted => ("trusted", Tone::Good),
        TrustState::Untrusted => ("untrusted", Tone::Warn),
        TrustState::Drifted => ("untrusted: drifted", Tone::Warn),
        TrustState::Ungated => ("no trust gate", Tone::Warn),
    };
    (
        if trust.is_what_if() {
            format!("{label} (what-if)")
        } else {
            label.to_owned()
        },
        tone,
    )
}

fn size(bytes: usize) -> String {
    format!(
        "{} · ~{} (estimate)",
        counted(bytes, "byte"),
        counted(estimate_tokens(bytes), "token")
    )
}
