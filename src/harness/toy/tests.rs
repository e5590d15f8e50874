//! Drives Toy through every command and the inspector. Nothing outside this folder knows of it.

use std::fs;
use std::path::PathBuf;

use crossterm::event::{Event, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde_json::{Value, json};

use super::HARNESS;
use crate::base::environment::Environment;
use crate::base::platform::Os;
use crate::cli::{self, Streams};
use crate::fs::Disk;
use crate::harness::{self, ALL, Harness};
use crate::session::{Registry, Session};
use crate::tui::{App, Effect, Message, Start};
use crate::workspace::Workspace;

const TEAM_FILE: &str = "work/.toy/agents/team.toml";
const TEAM: &str = r#"[agents.review]
summary = "Reviews a change."
system_prompt = "Read it.\nThen judge it."
tool_names = ["read_file", "SearchText"]

[agents.build]
summary = "Builds it."
tool_names = ["read_file"]
on_start = "sh prepare.sh"
"#;

/// A workspace in `work`, and a home in `home`.
struct Scratch {
    _folder: tempfile::TempDir,
    root: PathBuf,
    registry: Registry,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let registry: Vec<&'static Harness> = [ALL, &[&HARNESS]].concat();
        let scratch = Self {
            root: folder.path().canonicalize().unwrap(),
            _folder: folder,
            registry: registry.leak(),
        };
        scratch.write(TEAM_FILE, TEAM);
        scratch.write("work/prepare.sh", "echo ready\n");
        scratch.write("home/.profile", "");
        scratch
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn environment(&self) -> Environment {
        Environment::new(
            Os::Linux,
            self.root.join("work"),
            [("HOME".into(), self.root.join("home").into())],
        )
    }

    /// The exit code, and all that the command prints.
    fn run(&self, line: &str) -> (u8, String) {
        let words = ["muster"]
            .into_iter()
            .chain(line.split(' '))
            .map(Into::into);
        let mut out = Vec::new();
        let mut err = Vec::new();
        let streams = Streams {
            out: &mut out,
            err: &mut err,
            is_terminal: false,
        };
        let code = cli::run(words, self.registry, Ok(self.environment()), streams);
        (code, String::from_utf8([out, err].concat()).unwrap())
    }

    #[track_caller]
    fn says(&self, line: &str, expected_code: u8, wanted: &[&str]) {
        let (code, text) = self.run(line);
        assert_eq!(code, expected_code, "{text}");
        assert_has(&text, wanted);
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).1).unwrap()
    }

    /// The inspector's screen after `keys`.
    fn screen_after(&self, keys: &str) -> String {
        let workspace =
            Workspace::new(self.environment(), std::sync::Arc::new(Disk), ".".as_ref()).unwrap();
        let session = Session::new(workspace, self.registry, Vec::new()).unwrap();
        let mut app = App::new(
            Start {
                session,
                colour: false,
            },
            || std::sync::Arc::new(Disk),
        );
        run_jobs(&mut app);
        for key in keys.chars() {
            app.update(Message::Terminal(Event::Key(KeyCode::Char(key).into())));
            run_jobs(&mut app);
        }

        let mut terminal = Terminal::new(TestBackend::new(180, 40)).unwrap();
        terminal.draw(|frame| app.draw(frame)).unwrap();
        terminal.backend().to_string()
    }
}

fn run_jobs(app: &mut App) {
    let mut effects = app.take_effects();
    while let Some(effect) = effects.pop() {
        if let Effect::Run(job) = effect {
            job.perform(&mut |message| {
                app.update(message);
            });
        }
        effects.extend(app.take_effects());
    }
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn list_detects_it_and_names_each_agent_in_a_file() {
    let listed = Scratch::new().json("list");
    let [toy] = listed["harnesses"].as_array().unwrap().as_slice() else {
        panic!("{listed}");
    };
    assert_eq!(toy["harness"], "toy");
    let definitions = toy["definitions"].as_array().unwrap();
    let places: Vec<_> = definitions
        .iter()
        .map(|found| json!([found["name"], found["key_path"]]))
        .collect();
    assert_eq!(
        places,
        [
            json!(["team/review", "agents.review"]),
            json!(["team/build", "agents.build"])
        ]
    );
}

#[test]
fn show_takes_a_name_or_a_path_and_says_where_a_merged_value_comes_from() {
    let scratch = Scratch::new();
    scratch.write(
        "home/.toy/agents/team.toml",
        "[agents.review]\nsummary = \"Mine.\"\nmodel_id = \"large\"\n",
    );
    scratch.says(
        "show team/review",
        0,
        &[
            "tool_names",
            "│ Then judge it.",
            "large",
            "from ~/.toy/agents/team.toml",
        ],
    );
    scratch.says(
        "show .toy/agents/team.toml",
        0,
        &["Reviews a change.", "Builds it.", "sh prepare.sh"],
    );
}

#[test]
fn preview_takes_its_flag_and_its_own_call() {
    let scratch = Scratch::new();
    scratch.write(
        "work/call.json",
        r#"{"agent_name": "team/build", "task_text": "Build."}"#,
    );
    let preview = &scratch.json("preview --call call.json --toy-model small")["previews"][0];
    assert_eq!(preview["agent"], "team/build");
    assert_eq!(preview["model"], "small");
    assert_eq!(preview["tools"], json!(["read_file"]));
}

#[test]
fn check_reports_a_tool_that_fix_respells_in_toml() {
    let scratch = Scratch::new();
    scratch.says("check", 0, &["tool-dropped", "team.toml:4:", "search_text"]);
    scratch.says("fix --write", 0, &["Repaired 1 file."]);
    assert_eq!(
        fs::read_to_string(scratch.root.join(TEAM_FILE)).unwrap(),
        TEAM.replace("SearchText", "search_text")
    );
    scratch.says("check", 0, &["no findings in 1 file"]);
}

#[test]
fn review_follows_its_hooks_and_its_code_through_an_approval() {
    let scratch = Scratch::new();
    scratch.write("work/.toy/plugins/a.js", "one()\n");
    scratch.says("review", 1, &["sh prepare.sh", ".toy/plugins/a.js"]);
    scratch.says("review --approve", 0, &["Approved"]);
    scratch.says("review", 0, &["Nothing has changed"]);

    scratch.write("work/.toy/plugins/a.js", "two()\n");
    scratch.says("review", 1, &["+two()"]);
}

#[test]
fn a_broken_settings_file_and_a_disabled_agent_have_statuses_of_their_own() {
    let scratch = Scratch::new();
    scratch.write(
        "work/.toy/agents/off.toml",
        "summary = \"Off.\"\nenabled = false\n",
    );
    scratch.says("show off", 1, &["disabled: "]);
    scratch.write("work/.toy/config.toml", "notify = \n");
    scratch.says("list", 0, &["Toy does not start", "lost"]);
    scratch.says("check", 1, &["invalid-settings"]);
}

#[test]
fn adding_it_changes_no_other_harness() {
    let with_toy = Scratch::new();
    with_toy.write(
        "work/.claude/agents/a.md",
        "---\nname: a\ndescription: b: c\ntools: read\n---\nBody.\n",
    );
    let without_toy = Scratch {
        registry: ALL,
        root: with_toy.root.clone(),
        ..Scratch::new()
    };
    for command in ["list", "preview a", "check", "fix", "review"] {
        let line = format!("{command} --harness claude-code,mecatl --add-dir .");
        assert_eq!(with_toy.run(&line), without_toy.run(&line));
    }

    // An approval from before it was added still holds, and what only it reads is said to be new.
    without_toy.says("review --approve", 0, &["Approved"]);
    with_toy.says("review --harness claude-code", 0, &["Nothing has changed"]);
    with_toy.says("review", 1, &["sh prepare.sh", "newly examined"]);
}

#[test]
fn the_inspector_shows_it_in_every_view() {
    let scratch = Scratch::new();
    assert_has(
        &scratch.screen_after(""),
        &["Toy ▾", "▶ ✓ team/review", "Then judge it.", "read_file"],
    );
    assert_has(
        &scratch.screen_after(&format!("j1{}", harness::ALL.len() + 1)),
        &["▶ ✓ team/build", "Builds it."],
    );
    assert_has(&scratch.screen_after("p"), &["accepted", "Then judge it."]);
    assert_has(&scratch.screen_after("c"), &["Across harnesses"]);
    assert_has(&scratch.screen_after("f"), &["[agents.build]"]);
    assert_has(
        &scratch.screen_after("x"),
        &["Write this repair?", "search_text"],
    );
    assert_has(&scratch.screen_after("r"), &["sh prepare.sh", "echo ready"]);
}
