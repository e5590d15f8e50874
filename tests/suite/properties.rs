//! Seeded property tests. `MUSTER_SEEDS` raises the number of seeds.

use std::sync::Arc;

use crossterm::event::{KeyCode, MouseButton, MouseEventKind};
use fastrand::Rng;
use muster::testing::{Catalog, Listing, Query, list_as_json};
use serde_json::Value;

use crate::faults::Unreliable;
use crate::support::{Driver, Sandbox, raw_control};

const SECRET: &str = "made-up-value-7731";

const FIELDS: &[&str] = &[
    "description: Use when: it \"matters\"",
    "description: >\n  Folded é 日本語\n  text",
    "description: first\nstray line",
    "tools: read, Bash(git:*), mcp__x__y",
    "tools:\n\t- Read",
    "tools: *",
    "allowedTools: Read",
    "disallowedTools: [Write, edit]",
    "model: sonnet",
    "maxTurns: 010",
    "memory: project",
    "skills: [a, b]",
    "permissionMode: plan",
    "x: &a [1, {y: 2}]\nz: *a",
    "hooks:\n  Stop: echo $(date)",
    "hooks:\n  PreToolUse:\n    - hooks: [{type: command, command: ./a.sh}]",
];
const SECRET_FIELDS: &[&str] = &[
    "mcpServers:\n  - name: s\n    url: https://s.example.com/?token=@\n    headers:\n      X-Team: @",
    "mcpServers:\n  - s: {type: http, url: 'https://me:@#s.example.com', headers: {Authorization: Bearer @}}",
    "mcpServers:\n  - s:\n      command: run\n      args: [--api-key, @]\n      env:\n        DB_PASSWORD: @",
    "hooks:\n  Stop: API_TOKEN=@ ./a.sh",
    "password: @",
];
const NOISE: &[&str] = &[
    "\u{1b}[2J",
    "\u{202e}",
    "\u{e0041}",
    "\u{200b}",
    "\u{9b}",
    "\0",
    "\r",
    "\t",
    "\n",
    "---",
    ": ",
    "\"",
    "'",
    "[",
    "{",
    "#",
    "|",
    "é",
    "👩\u{200d}💻",
    "\\",
    " ",
];

fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("MUSTER_SEEDS").map_or(default, |count| count.parse().unwrap())
}

fn noisy(random: &mut Rng, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(..6).saturating_sub(3) {
        text.insert_str(
            text.floor_char_boundary(random.usize(..=text.len())),
            random.choice(NOISE).unwrap(),
        );
    }
    text
}

/// The fields around a secret may be broken in any way; the lines that name it as one are left whole.
fn workspace(seed: u64, files: usize) -> Sandbox {
    let (sandbox, random) = (Sandbox::new(), &mut Rng::with_seed(seed));
    for at in 0..files {
        let mut lines = vec![noisy(random, &format!("name: a{}", at % 7))];
        for _ in 0..random.usize(1..4) {
            let field = *random.choice(FIELDS).unwrap();
            lines.push(noisy(random, field));
        }
        if !lines.concat().contains("description") {
            lines.insert(1, noisy(random, "description: Plain words."));
        }
        lines.extend(random.bool().then(|| {
            random
                .choice(SECRET_FIELDS)
                .unwrap()
                .replace('@', SECRET)
                .replace('#', "@")
        }));
        let text = format!(
            "{}---\n{}\n---\n{}\n",
            random.choice(["", "", "", "", "\n", "\u{feff}"]).unwrap(),
            lines.join("\n"),
            noisy(random, "Body <role> text.")
        );
        let folder = random
            .choice([
                ".claude/agents",
                ".claude/agents",
                ".mecatl/agents",
                "~/.claude/agents",
            ])
            .unwrap();
        let name = noisy(random, &format!("f{at}")).replace('\0', "");
        sandbox.write(
            format!("{folder}/{name}.md"),
            if random.u8(..5) == 0 {
                text.replace('\n', "\r\n")
            } else {
                text
            },
        );
    }
    sandbox
}

#[test]
fn no_output_holds_a_raw_control_or_a_secret() {
    let reports = ["check --all", "review --all"]
        .into_iter()
        .flat_map(|verb| {
            ["text", "json", "sarif", "markdown"].map(|format| format!("{verb} --format {format}"))
        });
    let views = [
        "list",
        "fix",
        "show a1",
        "show f3",
        "preview a2",
        "preview a3",
    ]
    .into_iter()
    .flat_map(|verb| ["text", "json"].map(|format| format!("{verb} --format {format}")));
    let commands: Vec<String> = reports.chain(views).collect();
    for seed in seeds(6) {
        let sandbox = workspace(seed, 40);
        for command in &commands {
            let run = sandbox.run(&format!("{command} --harness all --trust trusted"));
            assert!(
                matches!(run.code, 0 | 1),
                "seed {seed}, {command}: {}",
                run.err
            );
            assert_eq!(
                run.out.lines().find(|line| line.contains(SECRET)),
                None,
                "seed {seed}, {command}"
            );
            assert_eq!(
                raw_control(&run.out.replace("\r\n", "\n")),
                None,
                "seed {seed}, {command}"
            );
        }
    }
}

#[test]
fn results_depend_on_neither_directory_order_nor_threads() {
    for seed in seeds(2) {
        let mut sandbox = workspace(seed, 200);
        let reversed = sandbox.workspace().over(Arc::new(Unreliable));
        for harness in muster::testing::HARNESSES {
            let listed = |workspace| {
                let catalog = Catalog::load(workspace, harness, None).unwrap();
                let listing = Listing::of(&catalog, &Query::parse(""), None);
                serde_json::to_value(list_as_json(workspace, &[listing])).unwrap()
            };
            assert_eq!(
                listed(&sandbox.workspace()),
                listed(&reversed),
                "seed {seed}"
            );
        }
        for command in ["check --harness all --format json", "review --all"] {
            assert_eq!(
                sandbox.set("RAYON_NUM_THREADS", "1").run(command).out,
                sandbox.set("RAYON_NUM_THREADS", "7").run(command).out,
                "seed {seed}"
            );
        }
    }
}

/// The body, hooks, servers and model of every definition that loads, by harness and file.
fn children(sandbox: &Sandbox) -> std::collections::BTreeMap<String, Value> {
    let mut children = std::collections::BTreeMap::new();
    for catalog in crate::support::session(sandbox.workspace().with_trust(Some(true)))
        .catalogs(&muster::testing::Query::parse(""))
        .unwrap()
    {
        for entry in &catalog.entries {
            let (Some(definition), Some(child)) = (entry.definition(), catalog.child(entry)) else {
                continue;
            };
            let facts = serde_json::json!([
                definition.body.raw(),
                child.hook_events(),
                child.server_names(),
                child.model.model
            ]);
            children.insert(
                format!(
                    "{} {:?} {}",
                    catalog.harness.id, entry.path, definition.name
                ),
                facts,
            );
        }
    }
    children
}

#[test]
fn fix_is_idempotent_and_keeps_meaning() {
    let mut repaired = 0;
    for seed in seeds(8) {
        let sandbox = workspace(seed, 60);
        // A harness that is not in use may come to read more of a description.
        for folder in [".mecatl/agents", ".vyotiq/agent-types", ".github/agents"] {
            sandbox.write(format!("{folder}/notes.txt"), "");
        }
        let loaded = || {
            let listed = sandbox.json("list --harness all --trust trusted");
            let entries = listed["harnesses"]
                .as_array()
                .unwrap()
                .iter()
                .flat_map(|harness| harness["definitions"].as_array().unwrap());
            entries
                .map(|entry| {
                    [&entry["path"], &entry["name"], &entry["description"]].map(Value::clone)
                })
                .collect::<Vec<_>>()
        };
        let before = loaded();
        let children_before = children(&sandbox);
        repaired += sandbox.json("fix --write --harness all")["repairs"]
            .as_array()
            .unwrap()
            .len();
        for (old, new) in before
            .iter()
            .zip(loaded())
            .filter(|(old, _)| !old[1].is_null())
        {
            assert_eq!(*old, new, "seed {seed}");
        }
        let children_after = children(&sandbox);
        for (place, child) in &children_before {
            assert_eq!(
                Some(child),
                children_after.get(place),
                "seed {seed}: {place:?}"
            );
        }
        sandbox
            .run("fix --harness all")
            .says(0, &["Nothing to repair"]);
    }
    assert!(repaired > 10);
}

#[test]
fn any_keys_at_any_size_draw_safely() {
    let special = [
        KeyCode::Enter,
        KeyCode::Esc,
        KeyCode::Tab,
        KeyCode::Down,
        KeyCode::Down,
        KeyCode::Up,
        KeyCode::PageDown,
        KeyCode::End,
        KeyCode::Backspace,
    ];
    for seed in seeds(4) {
        let (sandbox, mut random) = (workspace(seed, 16), Rng::with_seed(seed));
        let mut driver = Driver::new(sandbox.workspace(), "claude-code", 1, 1);
        for _ in 0..300 {
            let (column, row) = (random.u16(..160), random.u16(..50));
            match random.u8(..20) {
                0 => driver.resize(random.u16(1..60), random.u16(1..16)),
                1 | 2 => driver.resize(50 + column, 12 + row),
                3 => driver.mouse(
                    random
                        .choice([
                            MouseEventKind::Down(MouseButton::Left),
                            MouseEventKind::ScrollDown,
                        ])
                        .unwrap(),
                    column,
                    row,
                ),
                4..11 => driver.press(random.choice(special).unwrap()),
                _ => driver.press(KeyCode::Char(
                    random
                        .choice(
                            "jjkgGwxamoMiyb/pdtrH123cfz?né日"
                                .chars()
                                .collect::<Vec<_>>(),
                        )
                        .unwrap(),
                )),
            };
            let screen = driver.screen();
            assert!(
                !screen.trim().is_empty()
                    && !screen.contains(SECRET)
                    && raw_control(&screen).is_none(),
                "seed {seed}:\n{screen}"
            );
        }
    }
}

#[test]
fn files_may_break_and_mend_while_keys_arrive() {
    let whole = crate::support::agent("a", "tools: Read") + &"```sh\nls\n```\n".repeat(15);
    let versions = [
        whole.clone(),
        whole.replace("description", "descriptio"),
        whole.replace("```sh\nls\n```\n", ""),
        whole.replace("name: a", "name: b"),
        String::new(),
    ];
    for seed in seeds(3) {
        let sandbox = Sandbox::new();
        let mut random = Rng::with_seed(seed);
        sandbox.write(".claude/agents/a.md", &whole);
        let mut driver = Driver::new(sandbox.workspace(), "claude-code", 150, 45);
        driver.highlights = true;
        for _ in 0..120 {
            let name = random
                .choice([".claude/agents/a.md", ".claude/agents/b.md"])
                .unwrap();
            match random.u8(..10) {
                0..5 => {
                    sandbox.write(name, random.choice(&versions).unwrap());
                    driver.file_changed(sandbox.path(name));
                }
                5 if std::fs::remove_file(sandbox.path(name)).is_ok() => {
                    driver.file_changed(sandbox.path(name));
                }
                _ => {}
            }
            // The key arrives before the reload has run.
            driver.press(KeyCode::Char(
                random
                    .choice(['j', 'k', 'p', 'd', 'f', 'c', 'm', 'l', 'G', 'r'])
                    .unwrap(),
            ));
            assert!(driver.screen().contains("muster"), "seed {seed}");
        }
    }
}
