//! The event loop. It sleeps until a key, a signal, a changed file or a finished job wakes it.

use std::io;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;
use tokio::time::Instant;

use super::app::{App, Effect, Start};
use super::editor;
use super::jobs::Job;
use super::message::Message;
use super::screen::Screen;
use crate::base::error::{Error, Result};
use crate::base::platform::{self, Signal, Signals};
use crate::fs::{FileSystem, Notice, Watched};

/// How long a save is given to finish before the files are read.
const SETTLING: Duration = Duration::from_millis(25);

/// Runs the inspector until the user quits.
pub(crate) fn run(start: Start) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::during("the inspector cannot start"))?;
    let outcome = runtime.block_on(async { EventLoop::new(start)?.run().await });
    runtime.shutdown_background();
    outcome.map_err(Error::during("the terminal failed"))
}

struct EventLoop {
    /// Left for the end of the process to free, so that quitting is instant.
    app: ManuallyDrop<App>,
    sender: UnboundedSender<Message>,
    messages: UnboundedReceiver<Message>,
    signals: Signals,
    /// When changed files will be read, if any have changed.
    settles_at: Option<Instant>,
    /// Jobs that write a file. Quitting waits for them.
    writes: Vec<JoinHandle<()>>,
}

/// Why the inspector lets go of the terminal.
enum Pause {
    Quit,
    Suspend,
    /// The terminal's modes may have been changed behind its back.
    Retake,
    Edit {
        path: PathBuf,
        line: usize,
    },
}

impl EventLoop {
    fn new(start: Start) -> io::Result<Self> {
        let (sender, messages) = mpsc::unbounded_channel();
        let signals = Signals::listen()?;
        platform::exit_on_hangup();
        // The demo has no disk to watch.
        let workspace = &start.session.workspace;
        let embedded = workspace.is_demo.then(|| workspace.files.system().clone());
        let notices = sender.clone();
        let app = App::new(start, move || match &embedded {
            Some(files) => files.clone(),
            None => watch_disk(notices.clone()),
        });
        Ok(Self {
            app: ManuallyDrop::new(app),
            sender,
            messages,
            signals,
            settles_at: None,
            writes: Vec::new(),
        })
    }

    async fn run(mut self) -> io::Result<()> {
        let mut screen = Screen::enter()?;
        loop {
            match self.answer_events(&mut screen).await? {
                Pause::Quit => break,
                Pause::Suspend => {
                    screen.release();
                    self.signals.stop().await?;
                    screen.retake()?;
                }
                Pause::Retake => {
                    screen.release();
                    screen.retake()?;
                }
                Pause::Edit { path, line } => {
                    // This also stops the reading of keys, which are the editor's now.
                    drop(screen);
                    self.edit(path, line).await?;
                    screen = Screen::enter()?;
                }
            }
        }
        drop(screen);
        for write in self.writes {
            write.await?;
        }
        Ok(())
    }

    /// Answers events until there is a reason to give the terminal back.
    async fn answer_events(&mut self, screen: &mut Screen) -> io::Result<Pause> {
        let mut needs_drawing = true;
        loop {
            if let Some(pause) = self.perform_effects()? {
                return Ok(pause);
            }
            if needs_drawing {
                screen.draw(|frame| self.app.draw(frame))?;
                // A frame of a new size fills the panes again, which asks for their colours.
                if let Some(pause) = self.perform_effects()? {
                    return Ok(pause);
                }
            }
            let settles_at = self.settles_at.unwrap_or_else(Instant::now);
            let message = tokio::select! {
                biased;
                signal = self.signals.next() => return Ok(match signal {
                    Signal::End | Signal::Interrupt => Pause::Quit,
                    Signal::Suspend => Pause::Suspend,
                    Signal::Resume => Pause::Retake,
                }),
                event = screen.next_event() => Message::Terminal(event?),
                () = tokio::time::sleep_until(settles_at), if self.settles_at.is_some() => {
                    self.settles_at = None;
                    Message::Settled
                }
                Some(message) = self.messages.recv() => message,
            };
            if matches!(message, Message::Watch(Notice::Changed(_))) && self.settles_at.is_none() {
                self.settles_at = Some(Instant::now() + SETTLING);
            }
            needs_drawing = self.app.update(message);
        }
    }

    fn perform_effects(&mut self) -> io::Result<Option<Pause>> {
        let mut pause = None;
        for effect in self.app.take_effects() {
            match effect {
                Effect::Quit => pause = Some(Pause::Quit),
                Effect::Suspend => pause = Some(Pause::Suspend),
                Effect::Edit { path, line } => pause = Some(Pause::Edit { path, line }),
                Effect::Run(job) => self.spawn(job),
                Effect::Copy(text) => {
                    crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?;
                }
            }
        }
        Ok(pause)
    }

    fn spawn(&mut self, job: Job) {
        let is_write = job.writes();
        let sender = self.sender.clone();
        let handle = tokio::task::spawn_blocking(move || {
            job.perform(&mut |message| send(&sender, message));
        });
        if is_write {
            self.writes.push(handle);
        }
    }

    async fn edit(&mut self, path: PathBuf, line: usize) -> io::Result<()> {
        let environment = self.app.workspace().environment.clone();
        let mut editor =
            tokio::task::spawn_blocking(move || editor::edit(&environment, &path, line));
        loop {
            tokio::select! {
                biased;
                signal = self.signals.next() => match signal {
                    // Ctrl-Z in the editor stops both, so that the shell gets the terminal back.
                    Signal::Suspend => self.signals.stop().await?,
                    Signal::End => std::process::exit(0),
                    // Ctrl-C is meant for the editor.
                    Signal::Interrupt | Signal::Resume => {}
                },
                outcome = &mut editor => {
                    send(&self.sender, Message::Edited(outcome?));
                    return Ok(());
                }
            }
        }
    }
}

fn watch_disk(sender: UnboundedSender<Message>) -> Arc<dyn FileSystem> {
    Arc::new(Watched::new(move |notice| {
        send(&sender, Message::Watch(notice))
    }))
}

fn send(sender: &UnboundedSender<Message>, message: Message) {
    // This fails only once the loop has ended, when no one waits for the message.
    sender.send(message).ok();
}
