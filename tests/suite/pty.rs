//! The real binary in a pseudo-terminal.

use std::os::unix::fs::PermissionsExt;

use crate::support::terminal::{Terminal, eventually};
use crate::support::{Sandbox, agent};

#[test]
fn every_way_out_restores_the_terminal() {
    let sandbox = Sandbox::new();
    let start = || Terminal::muster(&sandbox, &["--demo"]);
    for keys in ["q", "\x03", "/x\x03"] {
        start().sees("tester").send(keys).ends_restored(0);
    }
    for signal in ["TERM", "INT", "HUP"] {
        start().sees("tester").signal(signal).ends_restored(0);
    }
}

#[test]
fn a_panic_restores_the_terminal() {
    const INSIDE: &str = "MUSTER_TEST_PANICS";
    if std::env::var_os(INSIDE).is_some() {
        let _screen = muster::testing::Screen::enter().unwrap();
        _ = std::thread::spawn(|| panic!("on a worker")).join();
    }
    let program = std::env::current_exe().unwrap().display().to_string();
    let mut sandbox = Sandbox::new();
    let mut terminal = Terminal::spawn(
        sandbox.set(INSIDE, "1"),
        &program,
        &[
            "--exact",
            "pty::a_panic_restores_the_terminal",
            "--nocapture",
        ],
    );
    terminal.sees("on a worker").ends_restored(101);
}

#[test]
fn it_ends_when_the_terminal_goes_away_without_a_signal() {
    let pair = portable_pty::native_pty_system()
        .openpty(portable_pty::PtySize::default())
        .unwrap();
    let mut command = portable_pty::CommandBuilder::new(crate::support::sandbox::BINARY);
    command.arg("--demo");
    command.env_clear();
    command.set_controlling_tty(false);
    let mut child = pair.slave.spawn_command(command).unwrap();
    std::io::Read::read_exact(&mut pair.master.try_clone_reader().unwrap(), &mut [0; 200]).unwrap();
    drop(pair);
    let status = eventually("the program to end", || child.try_wait().unwrap());
    assert!(matches!(status.exit_code(), 0 | 2));
}

#[test]
fn it_follows_a_resize_and_copies_through_the_terminal() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::muster(&sandbox, &["--demo"]);
    terminal
        .sees("tester")
        .resize(30, 8)
        .sees("Too small")
        .resize(80, 24)
        .sees("Sources")
        .send("py");
    terminal.until(|terminal| terminal.raw.windows(7).any(|bytes| bytes == b"\x1b]52;c;"));
}

#[test]
fn no_color_is_honoured() {
    let mut sandbox = Sandbox::new();
    let mut coloured = Terminal::muster(&sandbox, &["--demo"]);
    coloured.sees("review ▲").send("q").ends_restored(0);
    assert!(coloured.raw.windows(5).any(|bytes| bytes == b"38;5;"));

    let mut terminal = Terminal::muster(sandbox.set("NO_COLOR", "1"), &["--demo"]);
    terminal.sees("review ▲").send("q").ends_restored(0);
    assert!(!terminal.raw.windows(5).any(|bytes| bytes == b"38;5;"));
}

#[test]
fn it_follows_edits_renames_new_folders_links_and_trust() {
    let sandbox = Sandbox::new();
    sandbox
        .write("~/.claude/agents/a.md", agent("first", ""))
        .write(
            "~/.claude/agents/b.md",
            agent("second", "") + &"line\n".repeat(80) + "the end\n",
        );
    let mut terminal = Terminal::muster(&sandbox, &["--harness", "mecatl"]);
    terminal.sees("▶ ✓ first").send("j\tG").sees("the end");
    sandbox.write(
        "~/.claude/agents/b.md",
        sandbox
            .read("~/.claude/agents/b.md")
            .replace("the end", "a new end"),
    );
    terminal.sees("a new end").sees("only after a restart");
    std::fs::rename(
        sandbox.path("~/.claude/agents/b.md"),
        sandbox.path("~/.claude/agents/0.md"),
    )
    .unwrap();
    sandbox
        .write("/far/target.md", agent("linked", ""))
        .link(".mecatl/agents/c.md", sandbox.path("/far/target.md"));
    terminal
        .sees("⊘ linked")
        .sees("▶ ✓ second")
        .sees("a new end");
    sandbox.write(
        "~/.config/mecatl/settings.yaml",
        format!("trustedWorkspaces: ['{}']", sandbox.path("").display()),
    );
    terminal.sees("✓ linked");
    sandbox.write("/far/target.md", agent("relinked", ""));
    terminal.sees("✓ relinked");
}

#[test]
fn the_editor_gets_the_line_and_a_name_that_stays_a_name() {
    let (mut sandbox, name) = (Sandbox::new(), ".claude/agents/-x $(touch RAN);.md");
    sandbox
        .write(name, "---\nname: a\ndescription: d\nstray\n---\n")
        .write("/mended.md", agent("mended", ""));
    sandbox.write(
        "/my editor",
        "#!/bin/sh\nprintf '%s\\n' \"$@\" > ../arguments\necho editing\nread -r _\ncat ../mended.md > \"$3\"\n",
    );
    std::fs::set_permissions(sandbox.path("/my editor"), PermissionsExt::from_mode(0o755)).unwrap();
    let editor = format!("'{}' --wait", sandbox.path("/my editor").display());
    let mut terminal = Terminal::muster(
        sandbox
            .set("EDITOR", "false")
            .set("VISUAL", editor)
            .set("PATH", "/usr/bin:/bin"),
        &[],
    );
    terminal
        .sees("invalid")
        .send("e")
        .sees("editing")
        .send("\n")
        .sees("▶ ✓ mended")
        .send("q")
        .ends_restored(0);
    assert_eq!(
        sandbox.read("/arguments"),
        format!("--wait\n+4\n{}\n", sandbox.path(name).display())
    );
    assert!(!sandbox.path("RAN").exists());
}

#[test]
fn a_missing_editor_is_reported() {
    let mut sandbox = Sandbox::new();
    sandbox.agent("a", "");
    Terminal::muster(sandbox.set("EDITOR", "/no/such/editor"), &[])
        .sees("▶ ✓ a")
        .send("e")
        .sees("cannot start /no/such/editor")
        .send("q")
        .ends_restored(0);
}

#[test]
fn pasted_text_never_runs_as_keys() {
    let sandbox = Sandbox::new();
    sandbox.agent(
        "a",
        "hooks: {Stop: [{hooks: [{type: command, command: date}]}]}",
    );
    let mut terminal = Terminal::muster(&sandbox, &[]);
    terminal.sees("▶ ✓ a");
    assert!(terminal.parser.screen().bracketed_paste());
    terminal
        .send("\x1b[200~ray\x1b[201~")
        .sees("Pasted text is ignored");
    terminal.send("pi\x1b[200~Check it.\rgray will do\x1b[201~");
    terminal
        .sees("task: Check it. gray will do")
        .send("\x03")
        .ends_restored(0);
    assert_eq!(sandbox.run("review").code, 1);
}

#[test]
fn it_gives_the_terminal_back_while_suspended_and_then_takes_keys_again() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::muster(&sandbox, &["--demo"]);
    terminal.sees("Sources").send("\x1a").is_suspended();
    terminal.signal("CONT").sees("Sources");
    terminal.signal("TSTP").is_suspended();
    terminal
        .signal("CONT")
        .sees("Sources")
        .send("q")
        .ends_restored(0);
}

#[test]
fn a_key_typed_while_it_is_suspended_is_not_lost() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::muster(&sandbox, &["--demo"]);
    terminal.sees("Sources").send("\x1a").is_suspended();
    terminal.send("q").signal("CONT").ends_restored(0);
}
