//! The key table. Dispatch, the bottom bar, the help and the manual all come from it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::App;
use super::action::{Action, Focus, Question, View};
use super::app::DialogKind;
use super::review_tree::ReviewRow;
use super::tree::TreeRow;
use crate::catalog::Entry;

/// A key that the user can press.
#[derive(Clone, Copy)]
enum Key {
    Plain(KeyCode),
    Letter(char),
    Control(char),
}

/// The keys that do one kind of thing.
pub(super) struct Binding {
    /// How the main keys are written.
    pub label: &'static str,
    keys: &'static [(Key, Action)],
    /// Its word in the bottom bar. It is empty for a key that only the help lists.
    pub hint: &'static str,
    pub help: &'static str,
    pub group: Group,
    applies: fn(&App) -> bool,
}

/// The parts of the help, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Movement,
    General,
    /// The keys that stay at the right end of the bar.
    Always,
    Occasional,
    Preview,
    Overview,
    Review,
    /// A key that is listed under another binding, and also works where that one is not offered.
    Unlisted,
}

/// In the order of the bottom bar, which leaves out whatever does not fit.
pub(super) static BINDINGS: &[Binding] = &[
    Binding {
        label: "y",
        keys: &[(Key::Letter('y'), Action::Confirm)],
        hint: "yes",
        help: "Confirm an approval or a repair",
        group: Group::Occasional,
        applies: is_asked_to_confirm,
    },
    Binding {
        label: "esc",
        keys: &[
            (Key::Plain(KeyCode::Esc), Action::Back),
            (Key::Letter('n'), Action::Back),
        ],
        hint: "back",
        help: "Close, unzoom, or clear the search or the filter (also n)",
        group: Group::Occasional,
        applies: |app| {
            !is_browsing(app) || app.is_zoomed || !app.filter.text.is_empty() || is_searching(app)
        },
    },
    Binding {
        label: "↑↓",
        keys: &[
            (Key::Plain(KeyCode::Up), Action::Lines(-1)),
            (Key::Plain(KeyCode::Down), Action::Lines(1)),
            (Key::Letter('k'), Action::Lines(-1)),
            (Key::Letter('j'), Action::Lines(1)),
        ],
        hint: "move",
        help: "Move or scroll (also k j, and the wheel)",
        group: Group::Movement,
        applies: |_| true,
    },
    Binding {
        label: "pgup pgdn",
        keys: &[
            (Key::Plain(KeyCode::PageUp), Action::Pages(-1)),
            (Key::Plain(KeyCode::PageDown), Action::Pages(1)),
            (Key::Control('u'), Action::Pages(-1)),
            (Key::Control('d'), Action::Pages(1)),
            (Key::Control('b'), Action::Pages(-1)),
            (Key::Control('f'), Action::Pages(1)),
            (Key::Letter(' '), Action::Pages(1)),
        ],
        hint: "",
        help: "A page at a time (also ctrl-u ctrl-d)",
        group: Group::Movement,
        applies: |_| true,
    },
    Binding {
        label: "home end",
        keys: &[
            (Key::Plain(KeyCode::Home), Action::ToStart),
            (Key::Plain(KeyCode::End), Action::ToEnd),
            (Key::Letter('g'), Action::ToStart),
            (Key::Letter('G'), Action::ToEnd),
        ],
        hint: "",
        help: "To the start or the end (also g G)",
        group: Group::Movement,
        applies: |_| true,
    },
    Binding {
        label: "enter",
        keys: &[(Key::Plain(KeyCode::Enter), Action::Open)],
        hint: "why",
        help: "On a field or a tool, give the reason and the fix",
        group: Group::General,
        applies: has_a_detail,
    },
    Binding {
        label: "enter",
        keys: &[(Key::Plain(KeyCode::Enter), Action::Open)],
        hint: "open",
        help: "Unfold a group, or open the selected agent or harness",
        group: Group::General,
        applies: has_a_row_to_open,
    },
    Binding {
        label: "[ ]",
        keys: &[
            (Key::Letter('['), Action::Match(-1)),
            (Key::Letter(']'), Action::Match(1)),
        ],
        hint: "match",
        help: "The previous or the next match of a search",
        group: Group::Occasional,
        applies: is_searching,
    },
    Binding {
        label: "s",
        keys: &[(Key::Letter('s'), Action::NextOrder)],
        hint: "sort",
        help: "sort by the next column",
        group: Group::Overview,
        applies: is_in_overview,
    },
    Binding {
        label: "w",
        keys: &[(Key::Letter('w'), Action::Winner)],
        hint: "winner",
        help: "Jump from a shadowed file to its winner",
        group: Group::Occasional,
        applies: |app| has_selected(app, |entry| entry.shadowed_by.is_some()),
    },
    Binding {
        label: "x",
        keys: &[(Key::Letter('x'), Action::Repair)],
        hint: "fix",
        help: "Offer a repair for this file",
        group: Group::Occasional,
        applies: |app| has_selected(app, |entry| entry.file.is_some() && entry.fault().is_some()),
    },
    Binding {
        label: "enter",
        keys: &[(Key::Plain(KeyCode::Enter), Action::Open)],
        hint: "file",
        help: "go to the finding's line in its file",
        group: Group::Review,
        applies: |app| is_reviewing(app) && app.edit_target().is_some(),
    },
    Binding {
        label: "a",
        keys: &[(Key::Letter('a'), Action::Approve)],
        hint: "approve",
        help: "record this content as approved",
        group: Group::Review,
        applies: is_reviewing,
    },
    Binding {
        label: "m",
        keys: &[(Key::Letter('m'), Action::NextMode)],
        hint: "mode",
        help: "the next mode of the call",
        group: Group::Preview,
        applies: is_previewing,
    },
    Binding {
        label: "o",
        keys: &[(Key::Letter('o'), Action::NextRole)],
        hint: "role",
        help: "the next role, such as team member",
        group: Group::Preview,
        applies: |app| is_previewing(app) && !app.harness().calls.roles.is_empty(),
    },
    Binding {
        label: "M",
        keys: &[(Key::Letter('M'), Action::Ask(Question::Model))],
        hint: "model",
        help: "type the call's model",
        group: Group::Preview,
        applies: is_previewing,
    },
    Binding {
        label: "i",
        keys: &[(Key::Letter('i'), Action::Ask(Question::Task))],
        hint: "task",
        help: "type the task",
        group: Group::Preview,
        applies: is_previewing,
    },
    Binding {
        label: "y",
        keys: &[(Key::Letter('y'), Action::Copy)],
        hint: "copy",
        help: "copy it, through the terminal (OSC 52)",
        group: Group::Preview,
        applies: is_previewing,
    },
    Binding {
        label: "b",
        keys: &[(Key::Letter('b'), Action::FlipBackground)],
        hint: "background",
        help: "foreground or background",
        group: Group::Preview,
        applies: |app| is_previewing(app) && app.harness().calls.background_by_default.is_some(),
    },
    Binding {
        label: "tab",
        keys: &[
            (Key::Plain(KeyCode::Tab), Action::NextPane),
            (Key::Plain(KeyCode::BackTab), Action::PreviousPane),
            (Key::Plain(KeyCode::Right), Action::NextPane),
            (Key::Plain(KeyCode::Left), Action::PreviousPane),
            (Key::Letter('l'), Action::NextPane),
            (Key::Letter('h'), Action::PreviousPane),
        ],
        hint: "pane",
        help: "The next pane (also ← → h l, or a click)",
        group: Group::Movement,
        applies: has_panes,
    },
    Binding {
        label: "/",
        keys: &[(Key::Letter('/'), Action::Ask(Question::Filter))],
        hint: "filter",
        help: "In a list, filter it with a query",
        group: Group::General,
        applies: |app| has_no_dialog(app) && app.focus == Focus::List,
    },
    Binding {
        label: "/",
        keys: &[(Key::Letter('/'), Action::Ask(Question::Search))],
        hint: "find",
        help: "In a pane of text, search that text",
        group: Group::General,
        applies: |app| has_no_dialog(app) && app.focus != Focus::List,
    },
    Binding {
        label: "p",
        keys: &[(Key::Letter('p'), Action::Show(View::Preview))],
        hint: "preview",
        help: "View what a child would receive",
        group: Group::General,
        applies: |app| is_browsing(app) && app.view != View::Preview,
    },
    Binding {
        label: "d",
        keys: &[(Key::Letter('d'), Action::Show(View::Definition))],
        hint: "definition",
        help: "View the resolved definition",
        group: Group::General,
        applies: |app| is_browsing(app) && app.view != View::Definition,
    },
    Binding {
        label: "O",
        keys: &[(Key::Letter('O'), Action::Overview)],
        hint: "overview",
        help: "Open or leave the overview of all agents in all harnesses",
        group: Group::General,
        applies: has_no_dialog,
    },
    Binding {
        label: "t",
        keys: &[(Key::Letter('t'), Action::FlipTrust)],
        hint: "trust",
        help: "Flip trust, as a what-if",
        group: Group::General,
        applies: is_browsing,
    },
    Binding {
        label: "r",
        keys: &[(Key::Letter('r'), Action::Review)],
        hint: "review",
        help: "Open or leave the trust review",
        group: Group::General,
        applies: has_no_dialog,
    },
    Binding {
        label: "v",
        keys: &[(Key::Letter('v'), Action::PickHarness)],
        hint: "harness",
        help: "Choose the harness from a list",
        group: Group::General,
        applies: is_browsing,
    },
    Binding {
        label: "H",
        keys: &[(Key::Letter('H'), Action::NextHarness)],
        hint: "",
        help: "The next harness (or its number)",
        group: Group::General,
        applies: is_browsing,
    },
    Binding {
        label: "c",
        keys: &[(Key::Letter('c'), Action::Show(View::Compare))],
        hint: "compare",
        help: "Compare across harnesses, and with the winner",
        group: Group::General,
        applies: |app| is_browsing(app) && app.view != View::Compare,
    },
    Binding {
        label: "f",
        keys: &[(Key::Letter('f'), Action::Show(View::File))],
        hint: "file",
        help: "View the file, with findings in place",
        group: Group::General,
        applies: |app| is_browsing(app) && app.view != View::File,
    },
    Binding {
        label: "e",
        keys: &[(Key::Letter('e'), Action::Edit)],
        hint: "edit",
        help: "Edit at the fault, in $VISUAL or $EDITOR",
        group: Group::General,
        applies: |app| has_no_dialog(app) && app.edit_target().is_some(),
    },
    Binding {
        label: "- +",
        keys: &[
            (Key::Letter('-'), Action::Fold),
            (Key::Letter('+'), Action::UnfoldAll),
            (Key::Letter('='), Action::UnfoldAll),
        ],
        hint: "fold",
        help: "Fold this group, or unfold every one",
        group: Group::General,
        applies: |app| has_panes(app) && app.focus == Focus::List,
    },
    Binding {
        label: "z",
        keys: &[(Key::Letter('z'), Action::Zoom)],
        hint: "zoom",
        help: "Zoom the pane",
        group: Group::General,
        applies: has_panes,
    },
    Binding {
        label: "R",
        keys: &[(Key::Letter('R'), Action::Reload)],
        hint: "reload",
        help: "Reload, and fetch a remote source again",
        group: Group::General,
        applies: has_no_dialog,
    },
    Binding {
        label: "m o b enter",
        keys: &[
            (Key::Letter('m'), Action::NextMode),
            (Key::Letter('o'), Action::NextRole),
            (Key::Letter('b'), Action::FlipBackground),
            (Key::Plain(KeyCode::Enter), Action::Open),
        ],
        hint: "",
        help: "Change the call from any view, or go to the main pane",
        group: Group::Unlisted,
        applies: has_an_agent,
    },
    Binding {
        label: "enter",
        keys: &[(Key::Plain(KeyCode::Enter), Action::Back)],
        hint: "",
        help: "Close a detail with the key that opened it",
        group: Group::Unlisted,
        applies: |app| matches!(app.dialog_kind(), Some(DialogKind::Detail)),
    },
    Binding {
        label: "x",
        keys: &[(Key::Letter('x'), Action::Repair)],
        hint: "",
        help: "Offer a repair for a file that loads",
        group: Group::Unlisted,
        applies: |app| has_selected(app, |entry| entry.file.is_some()),
    },
    Binding {
        label: "?",
        keys: &[(Key::Letter('?'), Action::Help)],
        hint: "help",
        help: "This list, and a legend",
        group: Group::Always,
        applies: |app| matches!(app.dialog_kind(), None | Some(DialogKind::Help)),
    },
    Binding {
        label: "q",
        keys: &[(Key::Letter('q'), Action::Quit)],
        hint: "quit",
        help: "Quit (also ctrl-c)",
        group: Group::Always,
        applies: |_| true,
    },
];

/// What a key does now, if anything.
pub(super) fn action(app: &App, event: KeyEvent) -> Option<Action> {
    for binding in BINDINGS {
        if let Some((_, action)) = binding.keys.iter().find(|(key, _)| key.matches(event))
            && (binding.applies)(app)
        {
            return Some(*action);
        }
    }
    harness_by_number(app, event)
}

/// The digits from 1 on stand for the harnesses, in the order of the registry.
fn harness_by_number(app: &App, event: KeyEvent) -> Option<Action> {
    let number = event.code.as_char()?.to_digit(10)? as usize;
    let is_harness =
        (1..=app.tabs.len()).contains(&number) && !event.modifiers.contains(KeyModifiers::CONTROL);
    (is_harness && (is_browsing(app) || is_picking(app))).then(|| Action::Harness(number - 1))
}

/// The bindings that apply now and have a word for the bottom bar.
pub(super) fn hints(app: &App) -> impl Iterator<Item = &'static Binding> {
    BINDINGS
        .iter()
        .filter(|binding| !binding.hint.is_empty() && (binding.applies)(app))
}

impl Key {
    fn matches(self, event: KeyEvent) -> bool {
        let is_control = event.modifiers.contains(KeyModifiers::CONTROL);
        match self {
            Self::Plain(code) => !is_control && event.code == code,
            Self::Letter(letter) => !is_control && event.code == KeyCode::Char(letter),
            Self::Control(letter) => is_control && event.code == KeyCode::Char(letter),
        }
    }
}

fn has_no_dialog(app: &App) -> bool {
    app.dialog.is_none()
}

fn is_asked_to_confirm(app: &App) -> bool {
    matches!(
        app.dialog_kind(),
        Some(DialogKind::Approve(_) | DialogKind::Repair(_))
    )
}

fn is_browsing(app: &App) -> bool {
    has_no_dialog(app) && app.is_browsing()
}

fn is_reviewing(app: &App) -> bool {
    has_no_dialog(app) && app.review_tree.is_some() && app.review().is_some()
}

fn is_in_overview(app: &App) -> bool {
    has_no_dialog(app) && app.overview.is_some()
}

fn has_panes(app: &App) -> bool {
    has_no_dialog(app) && app.overview.is_none()
}

fn is_picking(app: &App) -> bool {
    matches!(app.dialog_kind(), Some(DialogKind::Picker))
}

fn is_searching(app: &App) -> bool {
    has_panes(app)
        && match app.focus {
            Focus::List => false,
            Focus::Main => !app.main.search.is_empty(),
            Focus::Side => !app.side.search.is_empty(),
        }
}

fn has_a_detail(app: &App) -> bool {
    has_panes(app)
        && match app.focus {
            Focus::List => false,
            Focus::Main => app.main.detail().is_some(),
            Focus::Side => app.side.detail().is_some(),
        }
}

fn has_a_row_to_open(app: &App) -> bool {
    let is_on_a_head = match &app.review_tree {
        Some(tree) => matches!(tree.selected_row(), Some(ReviewRow::Head { .. })),
        None => matches!(app.tree.selected_row(), Some(TreeRow::Head { .. })),
    };
    is_picking(app)
        || is_in_overview(app)
        || (has_panes(app) && app.focus == Focus::List && is_on_a_head)
}

fn has_selected(app: &App, test: fn(&Entry) -> bool) -> bool {
    is_browsing(app) && app.selected().is_some_and(test)
}

fn has_an_agent(app: &App) -> bool {
    has_selected(app, |entry| entry.definition().is_some())
}

fn is_previewing(app: &App) -> bool {
    has_an_agent(app) && app.view == View::Preview
}
