pub(crate) mod case;
pub(crate) mod driver;
pub(crate) mod sandbox;
pub(crate) mod svg;
pub(crate) mod terminal;

use muster::testing::{HARNESSES, Harness, Session, Workspace};

pub(crate) use driver::Driver;
pub(crate) use sandbox::{Sandbox, agent};

/// The first character that must never reach a terminal raw.
pub(crate) fn raw_control(text: &str) -> Option<char> {
    text.chars().find(|&c| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    })
}

#[track_caller]
pub(crate) fn assert_has(text: &str, wanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The built-in harness that has this id.
pub(crate) fn harness_named(id: &str) -> &'static Harness {
    HARNESSES.iter().find(|harness| harness.id == id).unwrap()
}

/// A session on `workspace` in which every harness is named.
pub(crate) fn session(workspace: Workspace) -> Session {
    Session::new(workspace, HARNESSES, HARNESSES.to_vec()).unwrap()
}
