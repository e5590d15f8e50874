//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Once;

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
    EventStream,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use futures_util::StreamExt;
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

type BufferedTerminal = Terminal<CrosstermBackend<BufWriter<Stdout>>>;

/// The terminal in raw mode, on its alternate screen. Dropping it restores the terminal.
pub struct Screen {
    /// Never dropped: that would print a complaint, and so panic, once the terminal has hung up.
    terminal: ManuallyDrop<BufferedTerminal>,
    events: EventStream,
}

impl Screen {
    /// Takes the terminal over.
    pub fn enter() -> io::Result<Self> {
        restore_on_panic();
        let screen = Self {
            terminal: ManuallyDrop::new(blank_terminal()?),
            events: EventStream::new(),
        };
        take_over()?;
        Ok(screen)
    }

    /// Gives the terminal back until [`Screen::retake`]. Nothing else may read keys from it meanwhile.
    pub(super) fn release(&mut self) {
        restore();
    }

    /// Sets the terminal's modes again, and makes the next frame a whole one.
    ///
    /// The stream of events is kept. A new one, started while the old one's thread is still
    /// winding down, can wait forever for a lock that the two share.
    pub(super) fn retake(&mut self) -> io::Result<()> {
        self.terminal = ManuallyDrop::new(blank_terminal()?);
        take_over()
    }

    pub(super) fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.terminal.draw(render)?;
        Ok(())
    }

    pub(super) async fn next_event(&mut self) -> io::Result<Event> {
        self.events
            .next()
            .await
            .ok_or(io::ErrorKind::UnexpectedEof)?
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// A panic on any thread ends the program, which would otherwise go on drawing on a restored terminal.
fn restore_on_panic() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            std::process::exit(101);
        }));
    });
}

fn blank_terminal() -> io::Result<BufferedTerminal> {
    let output = BufWriter::with_capacity(64 << 10, io::stdout());
    Terminal::new(CrosstermBackend::new(output))
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture
    )?;
    // With this, pasted text arrives as one event, and can never run as keys.
    // The old Windows console does not have it.
    execute!(io::stdout(), EnableBracketedPaste).ok();
    Ok(())
}

fn restore() {
    // If these fail, there is no terminal left to restore.
    execute!(io::stdout(), DisableBracketedPaste).ok();
    execute!(
        io::stdout(),
        DisableMouseCapture,
        LeaveAlternateScreen,
        cursor::Show
    )
    .ok();
    terminal::disable_raw_mode().ok();
}
