//! The event loop. It sleeps until a key, a signal, a changed file or a finished job wakes it.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::EventStream;
use futures_util::StreamExt;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::Instant;

use super::app::{App, Effect, Message, Start};
use super::editor;
use super::screen::Screen;
use crate::base::error::{Error, Result};
use crate::base::platform::{self, Signals};
use crate::fs::{FileSystem, Notice, Watched};

/// How long a save is given to finish before the files are read.
const SETTLING: Duration = Duration::from_millis(25);

pub fn run(start: Start) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::during("cannot start"))?;
    let outcome = runtime.block_on(event_loop(start));
    runtime.shutdown_background();
    outcome.map_err(Error::during("the terminal failed"))
}

fn new_app(start: Start, sender: &UnboundedSender<Message>) -> App {
    let (sender, embedded) = (
        sender.clone(),
        start
            .workspace
            .is_demo
            .then(|| start.workspace.files.tree().clone()),
    );
    App::new(start, move || {
        let sender = sender.clone();
        embedded.clone().unwrap_or_else(|| {
            Arc::new(Watched::new(move |notice| {
                _ = sender.send(Message::Watch(notice))
            })) as Arc<dyn FileSystem>
        })
    })
}

async fn event_loop(start: Start) -> io::Result<()> {
    let (sender, mut messages) = mpsc::unbounded_channel();
    let mut signals = Signals::listen()?;
    platform::exit_on_hangup();
    // Left for the process's end to free, so that quitting is instant.
    let mut app = std::mem::ManuallyDrop::new(new_app(start, &sender));
    let (mut screen, mut events) = (Screen::enter()?, EventStream::new());
    let (mut is_dirty, mut settles) = (true, None);
    loop {
        for effect in app.take_effects() {
            match effect {
                Effect::Quit => return Ok(()),
                Effect::Copy(text) => {
                    crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?
                }
                Effect::Run(job) => {
                    let sender = sender.clone();
                    tokio::task::spawn_blocking(move || {
                        job.perform(&mut |message| _ = sender.send(message))
                    });
                }
                Effect::Edit { path, line } => {
                    drop((events, screen));
                    let outcome = editor::edit(&app.workspace.environment, &path, line);
                    signals.forget_interrupts().await;
                    (screen, events, is_dirty) = (Screen::enter()?, EventStream::new(), true);
                    _ = sender.send(Message::Finished(outcome.map(|()| String::new())));
                }
            }
        }
        if std::mem::take(&mut is_dirty) {
            screen.terminal.draw(|frame| app.draw(frame))?;
        }
        let message = tokio::select! {
            biased;
            () = signals.received() => return Ok(()),
            event = events.next() => Message::Terminal(event.ok_or(io::ErrorKind::UnexpectedEof)??),
            () = tokio::time::sleep_until(settles.unwrap_or_else(Instant::now)), if settles.is_some() => Message::Settled,
            Some(message) = messages.recv() => message,
        };
        match &message {
            Message::Watch(Notice::Changed(_)) => {
                _ = settles.get_or_insert(Instant::now() + SETTLING)
            }
            Message::Settled => settles = None,
            _ => {}
        }
        is_dirty = app.update(message);
    }
}
