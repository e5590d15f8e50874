//! A program in a pseudo-terminal, read through a screen parser.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, WaitOptions, waitpid};

use super::Sandbox;

/// Only a bound on a test that has gone wrong.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Terminal {
    master: Box<dyn MasterPty + Send>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    child: Box<dyn Child + Send + Sync>,
    pub parser: vt100::Parser,
    pub raw: Vec<u8>,
}

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

/// Asks until there is an answer. Every wait for a program is bounded, so that a fault fails a test and cannot hang it.
#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl Terminal {
    pub(crate) fn muster(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        Self::spawn(sandbox, super::sandbox::BINARY, arguments)
    }

    pub(crate) fn spawn(sandbox: &Sandbox, program: &str, arguments: &[&str]) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize {
                rows: 30,
                cols: 130,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.env_clear();
        command.cwd(sandbox.path(""));
        for (name, value) in &sandbox.variables {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        let input = pair.master.take_writer().unwrap();
        Self {
            master: pair.master,
            input,
            output,
            child,
            parser: vt100::Parser::new(cells(30), cells(130), 0),
            raw: Vec::new(),
        }
    }

    fn take(&mut self, deadline: Instant) -> bool {
        let bytes = self
            .output
            .recv_timeout(deadline.saturating_duration_since(Instant::now()));
        bytes
            .inspect(|bytes| self.parser.process(bytes))
            .map(|bytes| self.raw.extend(bytes))
            .is_ok()
    }

    #[track_caller]
    pub(crate) fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(
                self.take(deadline),
                "gave up waiting, with:\n{}",
                self.screen()
            );
        }
        self
    }

    #[track_caller]
    pub(crate) fn sees(&mut self, text: &str) -> &mut Self {
        self.until(|terminal| terminal.screen().contains(text))
    }

    pub(crate) fn screen(&self) -> String {
        self.parser.screen().contents()
    }

    pub(crate) fn send(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(cells(rows), cells(cols));
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        self
    }

    pub(crate) fn signal(&mut self, name: &str) -> &mut Self {
        let line = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &line])
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// Waits until the program has left its screen and stopped.
    pub(crate) fn is_suspended(&mut self) {
        self.until(|terminal| !terminal.parser.screen().alternate_screen());
        let process = self.child.process_id().unwrap();
        let process = Pid::from_raw(process.try_into().unwrap());
        let options = WaitOptions::UNTRACED | WaitOptions::NOHANG;
        let (_, status) = eventually("the program to stop", || waitpid(process, options).unwrap());
        assert!(status.stopped());
    }

    /// Waits for the end, and checks that the terminal is as it was found.
    #[track_caller]
    pub(crate) fn ends_restored(&mut self, code: u32) {
        let deadline = Instant::now() + PATIENCE;
        while self.take(deadline) {}
        let status = eventually("the program to end", || self.child.try_wait().unwrap());
        assert_eq!(status.exit_code(), code, "{}", self.screen());
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}
