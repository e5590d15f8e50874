//! The inspector on a test backend, with its jobs run at once.

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseEvent, MouseEventKind};
use muster::testing::{App, Effect, Job, Message, Start, Workspace};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;

use super::harness_named;

pub(crate) struct Driver {
    app: App,
    terminal: Terminal<TestBackend>,
    pub copied: Option<String>,
    pub highlights: bool,
}

impl Driver {
    pub(crate) fn new(workspace: Workspace, harness: &str, width: u16, height: u16) -> Self {
        let mut driver = Self::loading(workspace, harness, width, height);
        driver.settle();
        driver
    }

    /// Before the first load has run.
    pub(crate) fn loading(workspace: Workspace, harness: &str, width: u16, height: u16) -> Self {
        let tree = workspace.files.system().clone();
        let app = App::new(
            Start {
                session: super::session(workspace).only(harness_named(harness)),
                colour: true,
            },
            move || tree.clone(),
        );
        let mut driver = Self {
            app,
            terminal: Terminal::new(TestBackend::new(width, height)).unwrap(),
            copied: None,
            highlights: false,
        };
        driver.draw();
        driver
    }

    fn draw(&mut self) {
        self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
    }

    /// Draws and runs jobs until there are none. Drawing can ask for one: a pane's colours.
    pub(crate) fn settle(&mut self) -> &mut Self {
        loop {
            self.draw();
            let effects = self.app.take_effects();
            if effects.is_empty() {
                return self;
            }

            for effect in effects {
                match effect {
                    Effect::Run(Job::Highlight { .. }) if !self.highlights => {}
                    Effect::Run(job) => job.perform(&mut |message| _ = self.app.update(message)),
                    Effect::Copy(text) => self.copied = Some(text),
                    Effect::Edit { .. } | Effect::Suspend | Effect::Quit => {}
                }
            }
        }
    }

    /// Runs the waiting jobs, and returns their messages instead of delivering them.
    pub(crate) fn messages_of_jobs(&mut self) -> Vec<Message> {
        let mut messages = Vec::new();
        for effect in self.app.take_effects() {
            if let Effect::Run(job) = effect {
                job.perform(&mut |message| messages.push(message));
            }
        }
        messages
    }

    /// The frame that answers an event, before any job has run.
    pub(crate) fn frame_for(&mut self, event: Event) -> &mut Self {
        self.receive(Message::Terminal(event))
    }

    pub(crate) fn receive(&mut self, message: Message) -> &mut Self {
        self.app.update(message);
        self.draw();
        self
    }

    /// Reports an edit. The reload that it asks for runs with the next key.
    pub(crate) fn file_changed(&mut self, path: std::path::PathBuf) -> &mut Self {
        self.receive(Message::Watch(muster::testing::Notice::Changed(path)));
        self.receive(Message::Settled)
    }

    pub(crate) fn press(&mut self, key: KeyCode) -> &mut Self {
        self.frame_for(Event::Key(key.into())).settle()
    }

    /// One key for each character. A line feed is Enter.
    pub(crate) fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().fold(self, |driver, c| {
            driver.press(if c == '\n' {
                KeyCode::Enter
            } else {
                KeyCode::Char(c)
            })
        })
    }

    pub(crate) fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.frame_for(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }))
        .settle()
    }

    pub(crate) fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.frame_for(Event::Resize(width, height))
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        self.terminal.backend().buffer()
    }

    pub(crate) fn screen(&self) -> String {
        let rows = self
            .buffer()
            .content
            .chunks(usize::from(self.buffer().area.width).max(1));
        rows.map(|row| {
            row.iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .trim_end()
                .to_owned()
                + "\n"
        })
        .collect()
    }

    /// The column and row at which `text` is drawn.
    #[track_caller]
    pub(crate) fn find(&self, text: &str) -> (u16, u16) {
        let screen = self.screen();
        let found = screen
            .lines()
            .zip(0..)
            .find_map(|(line, row)| Some((line[..line.find(text)?].chars().count() as u16, row)));
        found.unwrap_or_else(|| panic!("no {text:?} in:\n{screen}"))
    }

    #[track_caller]
    pub(crate) fn shows(&mut self, wanted: &[&str]) -> &mut Self {
        for text in wanted {
            self.find(text);
        }
        self
    }
}
