//! What a key or a click asks for.

/// One thing that the user can ask of the inspector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// Moves by this many lines. A negative number goes up.
    Lines(isize),
    Pages(isize),
    ToStart,
    ToEnd,
    NextPane,
    PreviousPane,
    Zoom,
    Show(View),
    /// Shows the harness that has this index in the registry.
    Harness(usize),
    NextHarness,
    PickHarness,
    Overview,
    NextOrder,
    Fold,
    UnfoldAll,
    /// Goes to a later match of the search, or to an earlier one for -1.
    Match(isize),
    FlipTrust,
    Winner,
    Open,
    Ask(Question),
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

/// What the main pane shows of the selected entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    Definition,
    Preview,
    Compare,
    File,
}

impl View {
    /// Each view with the name on its tab.
    pub(super) const ALL: [(Self, &str); 4] = [
        (Self::Definition, "Definition"),
        (Self::Preview, "Preview"),
        (Self::Compare, "Compare"),
        (Self::File, "File"),
    ];
}

/// What the user can type at the bottom of the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Filter,
    /// Text to find in the focused pane.
    Search,
    Task,
    Model,
}

/// One of the three panes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Focus {
    List,
    Main,
    Side,
}

impl Focus {
    /// The pane to the right, and after the last one the first.
    pub(super) fn next(self) -> Self {
        match self {
            Self::List => Self::Main,
            Self::Main => Self::Side,
            Self::Side => Self::List,
        }
    }

    /// The pane to the left, and before the first one the last.
    pub(super) fn previous(self) -> Self {
        self.next().next()
    }
}
