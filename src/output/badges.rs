//! The symbols that stand for statuses, severities and outcomes. Colour is never the only sign.

use super::Tone;
use crate::agent::{Abilities, Outcome, Trust, TrustState};
use crate::catalog::Status;
use crate::lint::Severity;

/// A symbol and its tone.
#[derive(Clone, Copy)]
pub struct Badge {
    pub symbol: &'static str,
    pub tone: Tone,
}

impl Badge {
    pub const GOOD: Self = Self::new("✓", Tone::Good);
    pub const BAD: Self = Self::new("✗", Tone::Bad);
    pub const BULLET: Self = Self::new("·", Tone::Dim);
    pub const LEFT_OUT: Self = Self::new("–", Tone::Dim);

    pub const fn new(symbol: &'static str, tone: Tone) -> Self {
        Self { symbol, tone }
    }
}

/// The badge of an entry.
pub(crate) fn status_badge(status: Status) -> Badge {
    match status {
        Status::Active => Badge::GOOD,
        Status::Shadowed => Badge::new("↷", Tone::Warn),
        Status::Disabled => Badge::new("–", Tone::Warn),
        Status::Untrusted => Badge::new("⊘", Tone::Warn),
        Status::Invalid | Status::Lost => Badge::BAD,
        Status::Unchecked => Badge::new("?", Tone::Bad),
        Status::Ignored => Badge::BULLET,
    }
}

/// The badge of a finding.
pub(crate) fn severity_badge(severity: Severity) -> Badge {
    match severity {
        Severity::High => Badge::new("▲", Tone::Bad),
        Severity::Medium => Badge::new("●", Tone::Warn),
        Severity::Low => Badge::BULLET,
    }
}

/// The badge of a tool, hook, server, skill or memory.
pub(crate) fn outcome_badge(outcome: Outcome) -> Badge {
    match outcome {
        Outcome::Applies => Badge::GOOD,
        Outcome::Unverified => Badge::new("?", Tone::Accent),
        Outcome::Withheld => Badge::LEFT_OUT,
        Outcome::Untrusted => Badge::new("⊘", Tone::Warn),
        Outcome::Dropped | Outcome::Missing | Outcome::Fails => Badge::BAD,
    }
}

/// `untrusted`, or `trusted (what-if)`, with its tone.
pub(crate) fn trust_label(trust: &Trust) -> (String, Tone) {
    let (label, tone) = match trust.effective() {
        TrustState::Trusted => ("trusted", Tone::Good),
        TrustState::Untrusted => ("untrusted", Tone::Warn),
        TrustState::Drifted => ("untrusted: drifted", Tone::Warn),
        TrustState::Ungated => ("no trust gate", Tone::Warn),
    };
    if trust.is_what_if() {
        (format!("{label} (what-if)"), tone)
    } else {
        (label.to_owned(), tone)
    }
}

/// A letter for each thing that a child can do, and a dot for each that it cannot: `rw····`.
pub(crate) fn ability_letters(can: Abilities) -> String {
    let letters = Abilities::all().iter().zip("rwxndm".chars());
    letters
        .map(|(ability, letter)| if can.contains(ability) { letter } else { '·' })
        .collect()
}
