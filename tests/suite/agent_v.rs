//! Agent V's predictions that no conformance case can express.

use muster::testing::ConfigEffect::{self, DropsFile, DropsValue, Unknown};
use muster::testing::{Catalog, Os};
use serde_json::{Value, json};

use crate::support::harness_named;
use crate::support::{Sandbox, agent, assert_has};

const TYPE: &str = ".vyotiq/agent-types/a.md";
const HOOKS: &str = ".vyotiq/hooks.json";
const SETTINGS: &str = "~/.config/vyotiq/settings.json";
const STORE: &str = "~/.config/vyotiq/hook-trust.json";

fn with_type(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(TYPE, agent("a", fields));
    sandbox
}

fn catalog(sandbox: &Sandbox) -> Catalog {
    let harness = harness_named("agent-v");
    Catalog::load(&sandbox.workspace_on(Os::Linux), harness, None).unwrap()
}

fn effects(sandbox: &Sandbox) -> Vec<ConfigEffect> {
    let catalog = catalog(sandbox);
    let problems = catalog.behaviour.config_problems();
    problems.iter().map(|problem| problem.effect).collect()
}

fn preview(sandbox: &Sandbox, flags: &str) -> Value {
    let line = format!("preview a --harness agent-v --format json {flags}");
    sandbox.run(line.trim_end()).json()["previews"][0].clone()
}

fn roster(sandbox: &Sandbox) -> Vec<String> {
    let catalog = catalog(sandbox);
    let passages = catalog.behaviour.advertise(&catalog.roster());
    passages
        .into_iter()
        .flatten()
        .map(|passage| passage.text)
        .collect()
}

#[test]
fn a_roster_line_has_markup_and_the_declared_list() {
    let sandbox = with_type("tools: Edit, Write, Task, mcp__x__*, mcp__x");
    assert_eq!(
        roster(&sandbox),
        ["- **a**: About a. (tools: edit, str_replace, mcp__x)"]
    );
}

#[test]
fn the_roster_is_measured_in_utf16_units() {
    let sandbox = Sandbox::new();
    let description = format!("description: x{}", "😀".repeat(200));
    for number in 10..40 {
        let name = format!("t{number}");
        sandbox.write(
            format!(".vyotiq/agent-types/{name}.md"),
            agent(&name, &description),
        );
    }
    let lines = roster(&sandbox);
    assert_eq!(lines[0], format!("- **t10**: x{}…", "😀".repeat(149)));
    assert_eq!(lines.len(), (6000 - 178) / 312);
}

#[test]
fn odd_list_items_are_skipped_or_end_the_list() {
    for (item, expected) in [
        ("-  ", "read, grep"),
        ("- ''", "read, grep"),
        ("- ", "read"),
        ("-", "read"),
        ("- Glob\rx", "read"),
        ("- Glob\u{2029}", "read"),
    ] {
        let sandbox = with_type(&format!("tools:\n- Read\n{item}\n- Grep"));
        assert_has(&roster(&sandbox)[0], &[&format!("(tools: {expected})")]);
    }
}

#[test]
fn the_id_after_a_provider_is_trimmed() {
    for (written, provider) in [
        ("ollama:  big", "ollama"),
        ("custom:lab: big", "custom:lab"),
    ] {
        let shown = preview(&with_type(&format!("model: {written}")), "");
        assert_eq!(shown["provider"], provider);
        assert_eq!(shown["model"], "big");
    }
}

#[test]
fn path_scope_must_stay_below_the_workspace() {
    let sandbox = with_type("");
    for (path, isolation, ok) in [
        ("./src/", "shared", true),
        ("a..b", "shared", true),
        (" ", "shared", false),
        (" ", "worktree", true),
        ("/src", "worktree", false),
        ("C:\\src", "worktree", false),
        ("a\\..\\b", "worktree", false),
        (".", "worktree", false),
    ] {
        let call =
            json!({"agent_type": "a", "goal": "Go.", "isolation": isolation, "path_scope": [path]});
        sandbox.write("call.json", call.to_string());
        assert_eq!(preview(&sandbox, "--call call.json")["ok"], ok, "{path:?}");
    }
}

#[cfg(unix)]
#[test]
fn an_answer_holds_only_for_the_path_that_was_opened() {
    let sandbox = with_type("");
    let text = r#"{"hooks": {}}"#;
    let root = sandbox.workspace().root;
    sandbox.write(HOOKS, text).link("/alias", &root);
    for (path, ending) in [
        (root.display().to_string(), "is allowed"),
        (format!("{}/", root.display()), "is not yet allowed"),
        (
            sandbox.path("/alias").display().to_string(),
            "the link that you used before",
        ),
    ] {
        let record = json!({"hash": muster::testing::sha256(text), "decision": "allow"});
        sandbox.write(
            STORE,
            json!({"version": 1, "workspaces": {path: record}}).to_string(),
        );
        let reason = catalog(&sandbox).behaviour.trust().reason.clone();
        assert!(reason.ends_with(ending), "{reason}");
    }
}

#[test]
fn every_configuration_error_is_kept() {
    let deep = "[".repeat(100) + &"]".repeat(100);
    let cases: &[(&str, &str, &[ConfigEffect])] = &[
        (SETTINGS, r#"{"helperModel": null, "other": 1}"#, &[]),
        (SETTINGS, "{,}", &[DropsFile]),
        (SETTINGS, "[]", &[DropsFile]),
        (
            SETTINGS,
            r#"{"provider": "x", "mcpServers": {}}"#,
            &[DropsValue, DropsValue],
        ),
        (SETTINGS, &deep, &[Unknown]),
        (STORE, "{", &[DropsFile]),
        (STORE, r#"{"version": 1, "workspaces": []}"#, &[DropsFile]),
        (STORE, &deep, &[Unknown]),
        (HOOKS, "", &[DropsFile]),
        (HOOKS, r#"{"Stop": []}"#, &[DropsFile]),
        (
            HOOKS,
            r#"{"hooks": {"stop": [], "Stop": [{}]}}"#,
            &[DropsValue, DropsValue],
        ),
        (HOOKS, &deep, &[Unknown]),
    ];
    for (path, text, expected) in cases {
        let sandbox = with_type("");
        sandbox.write(path, text);
        assert_eq!(effects(&sandbox), *expected, "{path}: {text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_past_a_limit_is_unchecked_in_the_review() {
    let deep = "[".repeat(100) + &"]".repeat(100);
    let large = " ".repeat(9 << 20);
    for path in [SETTINGS, STORE, HOOKS] {
        for text in [&deep, &large] {
            let sandbox = with_type("");
            sandbox.write(path, text);
            sandbox
                .run("review --harness agent-v --format json")
                .says(1, &["\"unchecked\""]);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_servers_own_lists_limit_its_tools() {
    let sandbox = with_type("tools: mcp__x__drop");
    sandbox.write(
        SETTINGS,
        r#"{"mcpServers": [{"id": "x", "deniedTools": ["drop"]}]}"#,
    );
    sandbox
        .run("preview a --harness agent-v")
        .says(0, &["`deniedTools`"]);
}

fn git_finding(sandbox: &Sandbox) -> Value {
    let review = sandbox.run("review --harness agent-v --format json").json();
    let mut findings = review["reviews"][0]["findings"].as_array().unwrap().iter();
    findings
        .find(|finding| finding["rule"] == "git-command")
        .unwrap()
        .clone()
}

#[test]
fn configured_git_programs_wait_and_the_repositorys_hooks_do_not() {
    for (config, hook, needs_trust) in [
        ("[core]\nfsmonitor = watch", "unused", true),
        ("[remote \"o\"]\nuploadpack = ./pack", "unused", true),
        ("[remote \"o\"]\nuploadpack = pack", "unused", false),
        ("", ".git/hooks/post-checkout", false),
        ("[core]\nhooksPath = h", "h/post-checkout", false),
        ("[core]\nhooksPath = ../h", "/h/post-checkout", true),
        ("[core]\nhooksPath = ~/h", "~/h/post-checkout", true),
    ] {
        let sandbox = with_type("");
        sandbox.write(".git/config", config).write(hook, "true");
        assert_eq!(
            git_finding(&sandbox)["needs_trust"],
            needs_trust,
            "{config}"
        );
    }
}

#[test]
fn a_git_program_is_reported_on_the_line_of_its_key() {
    let sandbox = with_type("");
    let config =
        "# watch\r\n\r\n[core]\n\tbare\n\teditor = a\\\nwatch\n\tfsmonitor = \"wat\"\\\nch\n";
    sandbox.write(".git/config", config);
    let finding = git_finding(&sandbox);
    assert_eq!(finding["line"], 7);
    assert_eq!(finding["values"], json!(["watch"]));
}

#[cfg(unix)]
#[test]
fn git_includes_are_found_as_git_finds_them() {
    for (include, target) in [("link/../more", "a/more"), ("~/more", "~/more")] {
        let sandbox = with_type("");
        sandbox
            .write(".git/config", format!("[include]\npath = {include}"))
            .write("a/b/keep", "")
            .link(".git/link", "../a/b")
            .write(target, "[core]\nfsmonitor = watch");
        assert_eq!(git_finding(&sandbox)["line"], 2, "{include}");
    }
}
