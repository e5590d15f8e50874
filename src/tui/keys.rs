//! The key table. Dispatch, the bar, the help and the manual all come from it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::app::{App, Dialog, Prompt, View};
use crate::output::{Document, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Lines(isize),
    Pages(isize),
    Ends(isize),
    Pane(isize),
    Zoom,
    Show(View),
    Harness(usize),
    NextHarness,
    FlipTrust,
    Winner,
    Open,
    Ask(Prompt),
    NextMode,
    NextRole,
    FlipBackground,
    Copy,
    Edit,
    Repair,
    Review,
    Approve,
    Confirm,
    Reload,
    Help,
    Back,
    Quit,
}

#[derive(Clone, Copy)]
enum Key {
    Plain(KeyCode),
    Control(char),
}

pub struct Binding {
    pub label: &'static str,
    keys: &'static [(Key, Action)],
    /// Its word in the bar. Empty for a key that only the help lists.
    pub hint: &'static str,
    help: &'static str,
    applies: fn(&App) -> bool,
}

const fn key(c: char) -> Key {
    Key::Plain(KeyCode::Char(c))
}

const fn bind(
    label: &'static str,
    keys: &'static [(Key, Action)],
    hint: &'static str,
    help: &'static str,
    applies: fn(&App) -> bool,
) -> Binding {
    Binding {
        label,
        keys,
        hint,
        help,
        applies,
    }
}

fn always(_: &App) -> bool {
    true
}

fn free(app: &App) -> bool {
    app.dialog.is_none()
}

fn browsing(app: &App) -> bool {
    free(app) && app.is_browsing()
}

fn calling(app: &App) -> bool {
    browsing(app)
        && app
            .selected()
            .is_some_and(|(_, entry)| entry.definition().is_some())
}

fn previewing(app: &App) -> bool {
    calling(app) && app.view == View::Preview
}

fn reviewing(app: &App) -> bool {
    free(app) && !app.is_browsing() && app.review().is_some()
}

/// In the order of the bar, which drops from the end what does not fit.
pub static BINDINGS: &[Binding] = {
    use Action::*;
    use Key::{Control, Plain};
    use KeyCode::{BackTab, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up};
    &[
        bind(
            "y",
            &[(key('y'), Confirm)],
            "yes",
            "Confirm an approval or a repair",
            |app| {
                matches!(
                    app.dialog,
                    Some((Dialog::Approve(_) | Dialog::Repair(_), _))
                )
            },
        ),
        bind(
            "esc",
            &[(Plain(Esc), Back), (key('n'), Back)],
            "back",
            "Close, unzoom or clear the filter (also n)",
            |app| !browsing(app) || app.is_zoomed || !app.tree.query.is_empty(),
        ),
        bind(
            "↑↓",
            &[
                (Plain(Up), Lines(-1)),
                (Plain(Down), Lines(1)),
                (key('k'), Lines(-1)),
                (key('j'), Lines(1)),
            ],
            "move",
            "Move or scroll (also k j, and the wheel)",
            always,
        ),
        bind(
            "pgup pgdn",
            &[
                (Plain(PageUp), Pages(-1)),
                (Plain(PageDown), Pages(1)),
                (Control('u'), Pages(-1)),
                (Control('d'), Pages(1)),
                (Control('b'), Pages(-1)),
                (Control('f'), Pages(1)),
                (key(' '), Pages(1)),
            ],
            "",
            "A page at a time (also ctrl-u ctrl-d)",
            always,
        ),
        bind(
            "home end",
            &[
                (Plain(Home), Ends(-1)),
                (Plain(End), Ends(1)),
                (key('g'), Ends(-1)),
                (key('G'), Ends(1)),
            ],
            "",
            "To the start or the end (also g G)",
            always,
        ),
        bind(
            "w",
            &[(key('w'), Winner)],
            "winner",
            "Jump from a shadowed file to its winner",
            |app| {
                browsing(app)
                    && app
                        .selected()
                        .is_some_and(|(_, entry)| entry.shadowed_by.is_some())
            },
        ),
        bind(
            "x",
            &[(key('x'), Repair)],
            "fix",
            "Offer a repair for this file",
            |app| {
                browsing(app)
                    && app
                        .selected()
                        .is_some_and(|(_, entry)| entry.file.is_some() && entry.fault().is_some())
            },
        ),
        bind(
            "enter",
            &[(Plain(Enter), Open)],
            "file",
            "Review: go to the finding's line in its file",
            |app| {
                reviewing(app)
                    && app
                        .selected_finding()
                        .is_some_and(|finding| finding.file.is_some())
            },
        ),
        bind(
            "a",
            &[(key('a'), Approve)],
            "approve",
            "Review: record this content as approved",
            reviewing,
        ),
        bind(
            "m",
            &[(key('m'), NextMode)],
            "mode",
            "Preview: the next mode of the call",
            previewing,
        ),
        bind(
            "o",
            &[(key('o'), NextRole)],
            "role",
            "Preview: the next role, such as team member",
            |app| previewing(app) && !app.current().roles.is_empty(),
        ),
        bind(
            "M",
            &[(key('M'), Ask(Prompt::Model))],
            "model",
            "Preview: type the call's model",
            previewing,
        ),
        bind(
            "i",
            &[(key('i'), Ask(Prompt::Task))],
            "task",
            "Preview: type the task",
            previewing,
        ),
        bind(
            "y",
            &[(key('y'), Copy)],
            "copy",
            "Preview: copy it, through the terminal (OSC 52)",
            previewing,
        ),
        bind(
            "b",
            &[(key('b'), FlipBackground)],
            "background",
            "Preview: foreground or background",
            |app| previewing(app) && app.current().has_background,
        ),
        bind(
            "tab",
            &[
                (Plain(Tab), Pane(1)),
                (Plain(BackTab), Pane(-1)),
                (Plain(Right), Pane(1)),
                (Plain(Left), Pane(-1)),
                (key('l'), Pane(1)),
                (key('h'), Pane(-1)),
            ],
            "pane",
            "The next pane (also ← → h l, or a click)",
            free,
        ),
        bind(
            "/",
            &[(key('/'), Ask(Prompt::Filter))],
            "filter",
            "Filter by name or description",
            browsing,
        ),
        bind(
            "p",
            &[(key('p'), Show(View::Preview))],
            "preview",
            "View what a child would receive",
            |app| browsing(app) && app.view != View::Preview,
        ),
        bind(
            "d",
            &[(key('d'), Show(View::Definition))],
            "definition",
            "View the resolved definition",
            |app| browsing(app) && app.view != View::Definition,
        ),
        bind(
            "t",
            &[(key('t'), FlipTrust)],
            "trust",
            "Flip trust, as a what-if",
            browsing,
        ),
        bind(
            "r",
            &[(key('r'), Review)],
            "review",
            "Open or leave the trust review",
            free,
        ),
        bind(
            "H",
            &[
                (key('H'), NextHarness),
                (key('1'), Harness(0)),
                (key('2'), Harness(1)),
                (key('3'), Harness(2)),
            ],
            "harness",
            "The next harness (or its number)",
            browsing,
        ),
        bind(
            "c",
            &[(key('c'), Show(View::Compare))],
            "compare",
            "Compare across harnesses, and with the winner",
            |app| browsing(app) && app.view != View::Compare,
        ),
        bind(
            "f",
            &[(key('f'), Show(View::File))],
            "file",
            "View the file, with findings in place",
            |app| browsing(app) && app.view != View::File,
        ),
        bind(
            "e",
            &[(key('e'), Edit)],
            "edit",
            "Edit at the fault, in $VISUAL or $EDITOR",
            |app| free(app) && app.edit_target().is_some(),
        ),
        bind("z", &[(key('z'), Zoom)], "zoom", "Zoom the pane", free),
        bind(
            "R",
            &[(key('R'), Reload)],
            "reload",
            "Reload, and fetch a remote source again",
            free,
        ),
        bind(
            "",
            &[
                (key('m'), NextMode),
                (key('o'), NextRole),
                (key('b'), FlipBackground),
                (Plain(Enter), Open),
            ],
            "",
            "",
            calling,
        ),
        bind("", &[(key('x'), Repair)], "", "", |app| {
            browsing(app) && app.edit_target().is_some()
        }),
        bind("?", &[(key('?'), Help)], "help", "This list", |app| {
            matches!(app.dialog, None | Some((Dialog::Help, _)))
        }),
        bind(
            "q",
            &[(key('q'), Quit)],
            "quit",
            "Quit (also ctrl-c)",
            always,
        ),
    ]
};

pub fn action(app: &App, event: KeyEvent) -> Option<Action> {
    let is_control = event.modifiers.contains(KeyModifiers::CONTROL);
    let matches = |(key, _): &&(Key, Action)| match *key {
        Key::Plain(code) => !is_control && event.code == code,
        Key::Control(c) => is_control && event.code == KeyCode::Char(c),
    };
    BINDINGS
        .iter()
        .find_map(|binding| {
            binding
                .keys
                .iter()
                .find(matches)
                .filter(|_| (binding.applies)(app))
        })
        .map(|(_, action)| *action)
}

/// The keys that apply now and have a word for the bar.
pub fn hints(app: &App) -> Vec<&'static Binding> {
    BINDINGS
        .iter()
        .filter(|binding| !binding.hint.is_empty() && (binding.applies)(app))
        .collect()
}

/// Every key with what it does: the general ones, then those of a screen or view, which say so before a colon.
pub fn key_reference() -> Vec<(&'static str, &'static str)> {
    let mut bindings: Vec<&Binding> = BINDINGS
        .iter()
        .filter(|binding| !binding.help.is_empty())
        .collect();
    let is_movement = |binding: &Binding| {
        matches!(
            binding.keys[0].1,
            Action::Lines(_) | Action::Pages(_) | Action::Ends(_) | Action::Pane(_)
        )
    };
    let is_occasional = |binding: &Binding| {
        matches!(
            binding.keys[0].1,
            Action::Confirm | Action::Back | Action::Winner | Action::Repair
        )
    };
    bindings.sort_by_key(|binding| {
        (
            binding.help.split_once(": ").map(|(view, _)| view),
            !is_movement(binding),
            is_occasional(binding),
        )
    });
    bindings
        .into_iter()
        .map(|binding| (binding.label, binding.help))
        .collect()
}

/// The keys, with those of the screen or view in use first.
pub fn help(app: &App) -> Document {
    let here = if app.is_browsing() {
        (app.view == View::Preview).then_some("Preview: ")
    } else {
        Some("Review: ")
    };
    let mut keys = key_reference();
    keys.sort_by_key(|(_, help)| !here.is_some_and(|here| help.starts_with(here)));
    let mut document = Document::default();
    keys.into_iter()
        .for_each(|(label, help)| _ = document.labelled(label, 11).plain(help));
    document.gap();
    let line = document.line();
    use crate::catalog::Status::{Active, Ignored, Invalid, Shadowed, Unchecked, Untrusted};
    for status in [Active, Shadowed, Untrusted, Invalid, Unchecked, Ignored] {
        let (symbol, tone) = crate::output::status_badge(status);
        line.add(tone, symbol)
            .add(Tone::Plain, format!(" {}  ", status.name()));
    }
    document
}
