//! The inspector's state.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossterm::event::Event;
use ratatui::layout::Rect;
use tui_input::Input;

use super::highlight::Colours;
use super::jobs::{Job, Latest, Loaded};
use super::keys::Action;
use super::list::List;
use super::pane::Pane;
use super::tree::Tree;
use crate::agent::Call;
use crate::base::error::Result;
use crate::catalog::{Catalog, Entry};
use crate::fix::{Plan, Repair};
use crate::fs::{FileSystem, Notice};
use crate::harness::{self, Harness};
use crate::lint::{Finding, Severity};
use crate::output::Tone;
use crate::review::Review;
use crate::workspace::Workspace;

pub struct Start {
    pub workspace: Workspace,
    pub harness: &'static Harness,
    pub colour: bool,
}

pub enum Message {
    Terminal(Event),
    Watch(Notice),
    /// The files have been quiet for a moment since they changed.
    Settled,
    Loaded {
        generation: u64,
        harness: usize,
        outcome: Result<Arc<Loaded>>,
    },
    Reviewed {
        generation: u64,
        outcome: Result<Arc<Reviewed>>,
    },
    Highlighted {
        document: u64,
        lines: Vec<(usize, Colours)>,
    },
    Planned(Result<Plan>),
    /// A write or an edit has ended, with what to say of it.
    Finished(Result<String>),
}

/// What an update asks of the world.
pub enum Effect {
    Run(Job),
    Copy(String),
    Suspend,
    Edit { path: PathBuf, line: usize },
    Quit,
}

/// A review, with each file's worst severity and its number of findings.
pub struct Reviewed {
    pub review: Review,
    pub badges: HashMap<OsString, (Severity, usize)>,
    pub counts: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Definition,
    Preview,
    Compare,
    File,
}

impl View {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Definition, "Definition"),
        (Self::Preview, "Preview"),
        (Self::Compare, "Compare"),
        (Self::File, "File"),
    ];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    List,
    Main,
    Side,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    Filter,
    Task,
    Model,
}

pub enum Dialog {
    Help,
    Approve(Arc<Reviewed>),
    Repair(Box<Repair>),
}

/// The review screen's own state.
pub struct ReviewScreen {
    /// Row 0 is the whole report, and each further row a finding.
    pub list: List,
    pub shows_file: bool,
}

type Opener = Box<dyn Fn() -> Arc<dyn FileSystem>>;

pub struct App {
    pub(super) workspace: Workspace,
    pub(super) colour: bool,
    /// Gives a fresh view of the files for each reload.
    pub(super) open_files: Opener,
    /// An index into [`harness::ALL`], as for `catalogs` and `calls`.
    pub(super) harness: usize,
    pub(super) catalogs: Vec<Option<Result<Arc<Loaded>>>>,
    pub(super) calls: Vec<Call>,
    pub(super) reviewed: Option<Result<Arc<Reviewed>>>,
    pub(super) loads: Latest,
    pub(super) highlights: Latest,
    pub(super) is_loading: bool,
    /// A file that changed and has not been read again.
    pub(super) changed: Option<PathBuf>,
    pub(super) is_blind: bool,

    pub(super) tree: Tree,
    pub(super) review_screen: Option<ReviewScreen>,
    pub(super) view: View,
    pub(super) focus: Focus,
    pub(super) is_zoomed: bool,
    pub(super) main: Pane,
    pub(super) side: Pane,
    pub(super) prompt: Option<(Prompt, Input, String)>,
    pub(super) dialog: Option<(Dialog, Pane)>,
    pub(super) notice: Option<(Tone, String)>,
    /// What the last frame drew where, for the mouse.
    pub(super) areas: Vec<(Rect, Focus)>,
    pub(super) buttons: Vec<(Rect, Action)>,
    pub(super) effects: Vec<Effect>,
}

impl App {
    pub fn new(
        Start {
            workspace,
            harness,
            colour,
        }: Start,
        open_files: impl Fn() -> Arc<dyn FileSystem> + 'static,
    ) -> Self {
        let mut app = Self {
            workspace,
            colour,
            open_files: Box::new(open_files),
            harness: harness::ALL
                .iter()
                .position(|known| *known == harness)
                .unwrap_or(0),
            catalogs: harness::ALL.iter().map(|_| None).collect(),
            calls: harness::ALL.iter().map(|_| Call::default()).collect(),
            reviewed: None,
            loads: Latest::default(),
            highlights: Latest::default(),
            is_loading: false,
            changed: None,
            is_blind: false,
            tree: Tree::default(),
            review_screen: None,
            view: View::Definition,
            focus: Focus::List,
            is_zoomed: false,
            main: Pane::default(),
            side: Pane::default(),
            prompt: None,
            dialog: None,
            notice: None,
            areas: Vec::new(),
            buttons: Vec::new(),
            effects: Vec::new(),
        };
        app.reload();
        app.refresh(super::content::Cause::Selection);
        app
    }

    /// The effects asked for since the last call.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub(super) fn run(&mut self, job: Job) {
        self.effects.push(Effect::Run(job));
    }

    pub(super) fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.notice = Some((tone, text.into()));
    }

    pub(super) fn current(&self) -> &'static Harness {
        harness::ALL[self.harness]
    }

    pub(super) fn loaded(&self) -> Option<&Arc<Loaded>> {
        self.catalogs[self.harness].as_ref()?.as_ref().ok()
    }

    pub(super) fn selected(&self) -> Option<(&Catalog, &Entry)> {
        let catalog = &self.loaded()?.catalog;
        Some((catalog, catalog.entries.get(self.tree.selected_entry()?)?))
    }

    pub(super) fn review(&self) -> Option<&Arc<Reviewed>> {
        self.reviewed.as_ref()?.as_ref().ok()
    }

    pub(super) fn selected_finding(&self) -> Option<&Finding> {
        self.review()?
            .review
            .findings
            .get(self.review_screen.as_ref()?.list.selected.checked_sub(1)?)
    }

    /// The file to open in an editor, and the line of its fault or finding.
    pub(super) fn edit_target(&self) -> Option<(&Path, usize)> {
        let (file, position) = match self.review_screen {
            Some(_) => self
                .selected_finding()
                .map(|finding| (finding.file.as_ref(), finding.position))?,
            None => self.selected().map(|(_, entry)| {
                (
                    entry.file.as_ref(),
                    entry.fault().and_then(|fault| fault.position),
                )
            })?,
        };
        Some((&file?.path, position.map_or(1, |position| position.line)))
    }

    pub(super) fn is_browsing(&self) -> bool {
        self.review_screen.is_none()
    }
}
