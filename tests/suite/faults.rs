//! Hostile files and failing surroundings. Each gives a clear message, and hides or loses nothing else.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use muster::testing::{Catalog, Disk, FileSystem, Kind, Message, Notice};

use crate::support::sandbox::{BINARY, Run};
use crate::support::{Driver, Sandbox, agent};

#[test]
fn each_hostile_file_gets_a_status_and_the_rest_load() {
    let sandbox = Sandbox::new();
    let bomb = format!(
        "x: &a [{}]\ny: [{}]",
        "b,".repeat(15_000),
        "*a,".repeat(10_000)
    );
    sandbox
        .agent("good", "")
        .agent("bomb", &bomb)
        .agent("nested", &format!("x: {}", "[".repeat(60_000)));
    sandbox.agent("tools", &format!("tools: {}", "a ".repeat(2000)));
    sandbox
        .pipe(".claude/agents/pipe.md")
        .link(".claude/agents/device.md", "/dev/zero");
    sandbox
        .link(".claude/agents/loop.md", "loop.md")
        .link(".claude/agents/around", ".");
    sandbox.write(
        ".claude/agents/bytes.md",
        b"---\nname: bytes\ndescription: \xff\n---\n",
    );
    sandbox.write(
        ".claude/agents/utf16.md",
        agent("a", "")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    std::fs::File::create(sandbox.path(".claude/agents/huge.md"))
        .unwrap()
        .set_len(1 << 34)
        .unwrap();
    let listed = sandbox.json("list --harness all --trust trusted");
    for (file, statuses, cause) in [
        ("good", ["active", "active", "active"], "it is loaded"),
        ("bomb", ["unchecked", "unchecked", "active"], "expands past"),
        ("nested", ["unchecked", "unchecked", "active"], "brackets"),
        (
            "tools",
            ["unchecked", "unchecked", "invalid"],
            "longer than",
        ),
        ("pipe", ["unchecked", "unchecked", "ignored"], "named pipe"),
        ("device", ["unchecked", "unchecked", "ignored"], "device"),
        ("loop", ["ignored", "invalid", "ignored"], "circle"),
        ("bytes", ["active", "active", "active"], ""),
        ("utf16", ["invalid", "invalid", "invalid"], "UTF-16"),
        (
            "huge",
            ["invalid", "unchecked", "invalid"],
            "limit of 8 MiB",
        ),
    ] {
        let entry = |harness: usize| {
            let mut definitions = listed["harnesses"][harness]["definitions"]
                .as_array()
                .unwrap()
                .iter();
            definitions
                .find(|entry| {
                    entry["path"]
                        .as_str()
                        .is_some_and(|path| path.ends_with(&format!("/{file}.md")))
                })
                .unwrap()
        };
        assert_eq!(
            [0, 1, 2].map(|harness| entry(harness)["status"].as_str().unwrap()),
            statuses,
            "{file}"
        );
        assert!(
            entry(1)["reason"]
                .as_str()
                .unwrap_or_default()
                .contains(cause),
            "{}",
            entry(1)
        );
    }
}

#[test]
fn files_as_people_save_them_name_the_cause() {
    for (text, cause) in [
        (
            agent("a", "").replace("description: ", "description:\u{a0}"),
            "3:13: a no-break space",
        ),
        (agent("a", "").replace("a.", "a.\0"), "a NUL character"),
        (agent("a", "").replace('\n', "\r"), "carriage return alone"),
        (agent("a", "").replace('\n', " \n"), "white space follows"),
        (
            agent("a", "").replace("description", "\u{200b}description"),
            "hidden characters",
        ),
    ] {
        Sandbox::new()
            .write(".mecatl/agents/a.md", text)
            .run("list --trust trusted")
            .says(0, &[cause]);
    }
}

#[test]
fn a_folder_past_the_depth_limit_is_unchecked() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            format!(".claude/agents/{}a.md", "d/".repeat(40)),
            agent("a", ""),
        )
        .run("review")
        .says(1, &["deeper than muster's limit"]);
}

#[test]
fn names_that_are_not_utf8() {
    let sandbox = Sandbox::new();
    sandbox.write(
        Path::new(".claude/agents").join(OsStr::from_bytes(b"\xff.md")),
        agent("odd", "tools: read"),
    );
    for command in [
        "list",
        "list --format json",
        "review --approve",
        "check --format sarif",
        "fix --write",
    ] {
        assert!(matches!(sandbox.run(command).code, 0 | 1), "{command}");
    }
    sandbox.run("show odd").says(0, &["\u{fffd}.md", "✓ Read"]);
}

#[test]
fn no_home() {
    let mut sandbox = Sandbox::new();
    sandbox.variables.clear();
    sandbox
        .agent("a", "")
        .run("list --harness all")
        .says(0, &["HOME is not set", "✓ a"]);
    sandbox.run("review --approve").fails("set HOME");
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_output_is_not() {
    let sandbox = Sandbox::new();
    for words in [["--demo", "list"], ["completions", "bash"]] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Run::of(sandbox.program(BINARY).args(words).stdout(writer))
                .says(0, &[])
                .err,
            ""
        );
    }
    if let Ok(full) = std::fs::OpenOptions::new().write(true).open("/dev/full") {
        Run::of(
            sandbox
                .program(BINARY)
                .args(["--demo", "list"])
                .stdout(full),
        )
        .fails("cannot write the output");
    }
}

#[test]
fn a_write_that_fails_loses_nothing() {
    let (sandbox, text) = (Sandbox::new(), agent("a", "tools: read"));
    sandbox
        .write(".claude/agents/a.md", &text)
        .run("review --approve")
        .says(0, &[]);
    // With no room for a single byte, as on a full disk.
    let without_room = |line: &str| {
        Run::of(sandbox.program("/bin/sh").args([
            "-c",
            &format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}"),
            BINARY,
        ]))
    };
    without_room("fix --write").fails("was not written");
    without_room("review --approve").fails("cannot save the approval");
    assert_eq!(
        (
            sandbox.read(".claude/agents/a.md"),
            sandbox.path(".claude/agents").read_dir().unwrap().count()
        ),
        (text, 1)
    );
    sandbox.run("review").says(0, &["Nothing has changed"]);
}

/// The disk, with reads that fail and listings in reverse.
pub(crate) struct Unreliable;

impl FileSystem for Unreliable {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, muster::testing::NameKind)>> {
        Ok(Disk.list(folder)?.into_iter().rev().collect())
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Disk.kind(path)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        Disk.link_target(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path)
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        match path.file_stem().and_then(OsStr::to_str) {
            Some("forbidden") => Err(io::ErrorKind::PermissionDenied.into()),
            Some("vanished") => Err(io::ErrorKind::NotFound.into()),
            _ => Disk.read(path, size, max),
        }
    }
}

#[test]
fn unreadable_and_vanishing_files() {
    let sandbox = Sandbox::new();
    let workspace = sandbox
        .agent("forbidden", "")
        .agent("good", "")
        .agent("vanished", "")
        .workspace()
        .over(Arc::new(Unreliable));
    let catalog = Catalog::load(&workspace, muster::testing::HARNESSES[0], None).unwrap();
    let reasons: Vec<_> = catalog.entries[..3]
        .iter()
        .map(|entry| catalog.reason(entry))
        .collect();
    assert_eq!(
        reasons,
        [
            "the file cannot be read: permission denied",
            "it is loaded, and no other file overrides it",
            "the file cannot be read: entity not found"
        ]
    );
    let review = crate::support::session(workspace).review(None).unwrap();
    assert_eq!(
        review
            .findings
            .iter()
            .map(|finding| finding.rule.id)
            .collect::<Vec<_>>(),
        ["unchecked"; 2]
    );
}

#[test]
fn with_no_watches_left_the_inspector_says_so_and_reloads_on_request() {
    let sandbox = Sandbox::new();
    let mut driver = Driver::new(sandbox.agent("a", "").workspace(), "claude-code", 100, 24);
    driver
        .receive(Message::Watch(Notice::Blind(
            "the limit is reached".to_owned(),
        )))
        .shows(&["Live reload is off", "press R"]);
    sandbox.agent("added", "");
    driver.keys("R").shows(&["✓ added"]);
}
