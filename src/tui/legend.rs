//! What each symbol on the screen means, and how to write a query.

use crate::agent::Outcome;
use crate::catalog::Status;
use crate::lint::Severity;
use crate::output::{Document, Tone, outcome_badge, severity_badge, status_badge};

const COLUMN: usize = 11;

const STATUSES: [(Status, &str); 8] = [
    (Status::Active, "loads, and a call can reach it"),
    (Status::Shadowed, "another definition holds its name"),
    (Status::Untrusted, "waits until you trust the workspace"),
    (Status::Invalid, "the harness tries it and skips it"),
    (
        Status::Lost,
        "is valid, but the harness drops all agents or does not start",
    ),
    (Status::Disabled, "is switched off"),
    (Status::Unchecked, "muster could not examine it"),
    (Status::Ignored, "the harness never reads it"),
];

const OUTCOMES: [(Outcome, &str); 5] = [
    (Outcome::Applies, "the child gets it"),
    (
        Outcome::Withheld,
        "is left out, and the file is not at fault",
    ),
    (Outcome::Untrusted, "needs trust"),
    (Outcome::Dropped, "cannot work as it is written"),
    (
        Outcome::Unverified,
        "may work; muster cannot know without running it",
    ),
];

/// Adds the legend.
pub(super) fn add(document: &mut Document) {
    document.heading("Files");
    for (status, meaning) in STATUSES {
        document
            .line()
            .badge(status_badge(status))
            .plain(status.name())
            .pad(COLUMN + 2)
            .hang()
            .dim(meaning);
    }
    document
        .labelled("rwxndm", COLUMN + 2)
        .dim("can read, write, run commands, reach the network, delegate, use MCP tools");

    document.heading("Fields and tools");
    for (outcome, meaning) in OUTCOMES {
        document.line().badge(outcome_badge(outcome)).dim(meaning);
    }
    document
        .line()
        .add(Tone::Good, "+ ")
        .dim("the harness adds it, although it is not written");
    document
        .line()
        .add(Tone::Warn, "▌ ")
        .dim("your last change to the call altered this line");

    document.heading("Findings");
    let line = document.line();
    for severity in Severity::DESCENDING {
        line.badge(severity_badge(severity))
            .plain(severity.name())
            .spaces(2);
    }
    document
        .labelled("faults", COLUMN + 2)
        .dim("what `muster check` finds wrong in this harness");
    document
        .labelled("review", COLUMN + 2)
        .dim("what trusting the workspace switches on, in any harness");

    document.heading("Filter");
    document
        .line()
        .plain("review can:write model:opus tool:Bash status:invalid source:project text:deploy");
    document
        .line()
        .dim("A bare word matches a name or a description. `-` before any word leaves those out.");
}
