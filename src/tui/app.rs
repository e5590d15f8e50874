//! The inspector's state.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ratatui::layout::Rect;
use tui_input::Input;

use super::Job;
use super::action::{Action, Focus, Question, View};
use super::data::{Browsable, Reviewed};
use super::filter::Filter;
use super::outline::Outline;
use super::overview::Overview;
use super::pane::{Cause, Pane};
use super::review_tree::{ReviewRow, ReviewTree};
use super::ticket::Latest;
use super::tree::Tree;
use crate::agent::Call;
use crate::base::error::Result;
use crate::catalog::Entry;
use crate::fix::Repair;
use crate::fs::FileSystem;
use crate::harness::Harness;
use crate::lint::Finding;
use crate::output::{Document, Tone};
use crate::session::Session;
use crate::workspace::Workspace;

/// What the inspector opens on.
pub struct Start {
    pub session: Session,
    pub colour: bool,
}

/// What an update asks of the world outside the state.
pub enum Effect {
    Run(Job),
    Copy(String),
    Suspend,
    Edit { path: PathBuf, line: usize },
    Quit,
}

/// A box over the panes.
pub(super) struct Dialog {
    pub kind: DialogKind,
    pub pane: Pane,
}

/// What a dialog is for.
pub(super) enum DialogKind {
    Help,
    /// More about one row.
    Detail,
    /// The list of harnesses.
    Picker,
    /// It holds the review that it shows, so that exactly that one is approved.
    Approve(Arc<Reviewed>),
    Repair(Box<Repair>),
}

/// A line of text that the user is typing.
pub(super) struct Prompt {
    pub question: Question,
    pub input: Input,
    /// The answer to go back to if the user presses Escape.
    pub before: String,
}

/// What the inspector keeps for each harness in the registry.
#[derive(Default)]
pub(super) struct Tab {
    /// `None` until it has been loaded.
    pub outcome: Option<Result<Arc<Browsable>>>,
    /// What stands in for its tree until then.
    pub outline: Option<Outline>,
    pub call: Call,
    pub is_in_use: bool,
}

impl Tab {
    /// Its catalog, if that has loaded.
    pub(super) fn browsable(&self) -> Option<&Arc<Browsable>> {
        self.outcome.as_ref()?.as_ref().ok()
    }
}

/// All that the inspector knows and shows.
pub struct App {
    pub(super) session: Session,
    pub(super) colour: bool,
    /// Gives a fresh view of the files for each reload.
    pub(super) open_files: Box<dyn Fn() -> Arc<dyn FileSystem>>,

    pub(super) tabs: Vec<Tab>,
    /// The index of the harness on the screen, in the registry and in `tabs`.
    pub(super) current: usize,
    pub(super) reviewed: Option<Result<Arc<Reviewed>>>,
    pub(super) loads: Latest,
    pub(super) highlights: Latest,
    pub(super) searches: Latest,
    pub(super) is_loading: bool,
    /// A file that has changed, and has not been read again.
    pub(super) changed: Option<PathBuf>,
    /// The file whose saving caused the load that is under way.
    pub(super) saved: Option<PathBuf>,
    /// Whether the user has been told that changes to files will be missed.
    pub(super) is_blind: bool,

    pub(super) filter: Filter,
    pub(super) tree: Tree,
    /// At most one of these two is open, in place of the source tree.
    pub(super) review_tree: Option<ReviewTree>,
    pub(super) overview: Option<Overview>,
    pub(super) view: View,
    pub(super) focus: Focus,
    pub(super) is_zoomed: bool,
    pub(super) main: Pane,
    pub(super) side: Pane,
    /// The columns for text in those two, which their tables are laid out for.
    pub(super) text_widths: (usize, usize),
    pub(super) prompt: Option<Prompt>,
    pub(super) dialog: Option<Dialog>,
    pub(super) notice: Option<(Tone, String)>,

    /// Where the last frame drew each pane and each button, for the mouse.
    pub(super) areas: Vec<(Rect, Focus)>,
    pub(super) buttons: Vec<(Rect, Action)>,
    pub(super) effects: Vec<Effect>,
}

impl App {
    /// An inspector that has asked for its first load.
    pub fn new(start: Start, open_files: impl Fn() -> Arc<dyn FileSystem> + 'static) -> Self {
        let Start { session, colour } = start;
        let first = session.first_harness();
        let mut app = Self {
            session: session.with_every_harness(),
            colour,
            open_files: Box::new(open_files),
            tabs: session
                .registry
                .iter()
                .map(|harness| Tab {
                    is_in_use: harness.is_in_use(&session.workspace),
                    ..Tab::default()
                })
                .collect(),
            current: session
                .registry
                .iter()
                .position(|harness| *harness == first)
                .unwrap_or(0),
            reviewed: None,
            loads: Latest::default(),
            highlights: Latest::default(),
            searches: Latest::default(),
            is_loading: false,
            changed: None,
            saved: None,
            is_blind: false,
            filter: Filter::default(),
            tree: Tree::default(),
            review_tree: None,
            overview: None,
            view: View::Definition,
            focus: Focus::List,
            is_zoomed: false,
            main: Pane::default(),
            side: Pane::default(),
            text_widths: (0, 0),
            prompt: None,
            dialog: None,
            notice: None,
            areas: Vec::new(),
            buttons: Vec::new(),
            effects: Vec::new(),
        };
        app.reload();
        app.refresh(Cause::Selection);
        app
    }

    /// The effects that have been asked for since the last call.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub(super) fn run(&mut self, job: Job) {
        self.effects.push(Effect::Run(job));
    }

    /// Shows a sentence in the bottom row until the next key.
    pub(super) fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.notice = Some((tone, text.into()));
    }

    pub(super) fn open_dialog(&mut self, kind: DialogKind, document: Document) {
        self.prompt = None;
        self.dialog = Some(Dialog {
            kind,
            pane: Pane::of(document),
        });
    }

    pub(super) fn dialog_kind(&self) -> Option<&DialogKind> {
        self.dialog.as_ref().map(|dialog| &dialog.kind)
    }

    pub(super) fn workspace(&self) -> &Workspace {
        &self.session.workspace
    }

    pub(super) fn harness(&self) -> &'static Harness {
        self.session.registry[self.current]
    }

    pub(super) fn call(&mut self) -> &mut Call {
        &mut self.tabs[self.current].call
    }

    pub(super) fn browsable(&self) -> Option<&Arc<Browsable>> {
        self.tabs[self.current].browsable()
    }

    pub(super) fn selected(&self) -> Option<&Entry> {
        self.browsable()?
            .catalog()
            .entries
            .get(self.tree.selected_entry()?)
    }

    pub(super) fn review(&self) -> Option<&Arc<Reviewed>> {
        self.reviewed.as_ref()?.as_ref().ok()
    }

    pub(super) fn findings(&self) -> &[Finding] {
        self.review()
            .map_or(&[], |reviewed| &reviewed.review.findings)
    }

    pub(super) fn selected_finding(&self) -> Option<&Finding> {
        match self.review_tree.as_ref()?.selected_row()? {
            ReviewRow::Finding(index) => self.findings().get(index),
            _ => None,
        }
    }

    /// Changes the review's tree, if it is open. `change` is also given the findings.
    pub(super) fn with_review_tree(&mut self, change: impl FnOnce(&mut ReviewTree, &[Finding])) {
        let reviewed = self.review().cloned();
        if let Some(tree) = &mut self.review_tree {
            change(
                tree,
                reviewed
                    .as_ref()
                    .map_or(&[], |reviewed| &reviewed.review.findings),
            );
        }
    }

    /// The pane of text that has the focus, if one has.
    pub(super) fn focused_pane(&mut self) -> Option<&mut Pane> {
        match self.focus {
            Focus::List => None,
            Focus::Main => Some(&mut self.main),
            Focus::Side => Some(&mut self.side),
        }
    }

    /// The file to open in an editor, with the line of its fault or finding.
    pub(super) fn edit_target(&self) -> Option<(&Path, usize)> {
        let (path, position) = if self.is_browsing() {
            let entry = self.selected()?;
            (
                &entry.file.as_ref()?.path,
                entry.fault().and_then(|fault| fault.position),
            )
        } else {
            let finding = self.selected_finding()?;
            (&finding.file.as_ref()?.path, finding.position)
        };
        Some((path, position.map_or(1, |position| position.line)))
    }

    /// Whether the source tree is on the screen, as opposed to the review or the overview.
    pub(super) fn is_browsing(&self) -> bool {
        self.review_tree.is_none() && self.overview.is_none()
    }
}
