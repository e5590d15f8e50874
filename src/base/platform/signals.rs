//! Signals: requests to end, stop or continue the program.

use std::io;

/// What a signal asks of the inspector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), expect(dead_code, reason = "Windows has only Ctrl-C"))]
pub(crate) enum Signal {
    End,
    /// Ctrl-C, when the terminal is not in raw mode.
    Interrupt,
    /// Ctrl-Z, or `kill -TSTP`.
    Suspend,
    /// The program runs again after it was stopped, and the shell may have reset the terminal.
    Resume,
}

#[cfg(unix)]
pub(crate) use unix::{Signals, exit_on_hangup, without_interruption};

#[cfg(not(unix))]
pub(crate) use other::{Signals, exit_on_hangup, without_interruption};

#[cfg(unix)]
mod unix {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
    use std::sync::{Arc, Mutex, OnceLock};

    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGSTOP, SIGTERM, SIGTSTP, SIGXFSZ};
    use signal_hook::{flag, low_level};
    use tokio::signal::unix::{self, SignalKind};

    use super::{Signal, io};

    /// Whether the inspector listens for signals. It then ends by its own event loop.
    static IS_LISTENING: AtomicBool = AtomicBool::new(false);

    /// The signals that the inspector listens for.
    pub(crate) struct Signals(Vec<(unix::Signal, Signal)>);

    impl Signals {
        /// Starts listening. It needs a tokio runtime.
        pub(crate) fn listen() -> io::Result<Self> {
            IS_LISTENING.store(true, Ordering::SeqCst);
            let mut streams = Vec::new();
            for (number, meaning) in [
                (SIGTERM, Signal::End),
                (SIGHUP, Signal::End),
                (SIGINT, Signal::Interrupt),
                (SIGTSTP, Signal::Suspend),
                (SIGCONT, Signal::Resume),
            ] {
                streams.push((unix::signal(SignalKind::from_raw(number))?, meaning));
            }
            Ok(Self(streams))
        }

        /// Waits for the next signal.
        pub(crate) async fn next(&mut self) -> Signal {
            std::future::poll_fn(|task| {
                for (stream, meaning) in &mut self.0 {
                    if stream.poll_recv(task).is_ready() {
                        return std::task::Poll::Ready(*meaning);
                    }
                }
                std::task::Poll::Pending
            })
            .await
        }

        /// Stops the program, and returns when the shell continues it.
        ///
        /// The signal that continues it is taken here, so that [`Signals::next`] does not report it too.
        pub(crate) async fn stop(&mut self) -> io::Result<()> {
            low_level::raise(SIGSTOP)?;
            for (stream, meaning) in &mut self.0 {
                if *meaning == Signal::Resume {
                    stream.recv().await;
                }
            }
            Ok(())
        }
    }

    /// Ends the program if its terminal goes away without a signal, when the input library would spin forever.
    pub(crate) fn exit_on_hangup() {
        std::thread::spawn(|| {
            use rustix::event::{PollFd, PollFlags, poll};
            let input = io::stdin();
            let mut watched = [PollFd::new(&input, PollFlags::empty())];
            while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
            if watched[0].revents().contains(PollFlags::HUP) {
                std::process::exit(0);
            }
        });
    }

    /// What the handlers for ending signals share with [`without_interruption`].
    #[derive(Default)]
    struct Deferral {
        may_end: Arc<AtomicBool>,
        pending: Arc<AtomicUsize>,
    }

    impl Deferral {
        fn install() -> io::Result<Self> {
            let deferral = Self::default();
            for signal in [SIGINT, SIGTERM, SIGHUP] {
                flag::register_usize(signal, deferral.pending.clone(), signal as usize)?;
                flag::register_conditional_default(signal, deferral.may_end.clone())?;
            }
            // With a handler, a write past the file size limit fails instead of killing the program.
            flag::register(SIGXFSZ, Arc::default())?;
            Ok(deferral)
        }
    }

    /// Runs `work` to its end. A request to end the program takes effect after it.
    pub(crate) fn without_interruption(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        static DEFERRAL: OnceLock<Option<Deferral>> = OnceLock::new();
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        if IS_LISTENING.load(Ordering::SeqCst) {
            return work();
        }
        let _turn = ONE_AT_A_TIME.lock();
        let Some(deferral) = DEFERRAL.get_or_init(|| Deferral::install().ok()) else {
            return Err(io::Error::other(
                "signals cannot be held back during the write",
            ));
        };
        deferral.may_end.store(false, Ordering::SeqCst);
        let outcome = work();
        deferral.may_end.store(true, Ordering::SeqCst);
        match deferral.pending.load(Ordering::SeqCst) {
            0 => outcome,
            signal => low_level::emulate_default_handler(signal as i32),
        }
    }
}

#[cfg(not(unix))]
mod other {
    use super::{Signal, io};

    /// The signals that the inspector listens for.
    pub(crate) struct Signals;

    impl Signals {
        /// Starts listening. It needs a tokio runtime.
        pub(crate) fn listen() -> io::Result<Self> {
            Ok(Self)
        }

        /// Waits for the next signal.
        pub(crate) async fn next(&mut self) -> Signal {
            match tokio::signal::ctrl_c().await {
                Ok(()) => Signal::Interrupt,
                Err(_) => std::future::pending().await,
            }
        }

        /// This system cannot stop a program.
        pub(crate) async fn stop(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    /// This system ends a program when its console closes.
    pub(crate) fn exit_on_hangup() {}

    /// Runs `work`. This system has no signals to hold back.
    pub(crate) fn without_interruption(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        work()
    }
}
