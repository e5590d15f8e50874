//! Copilot CLI's predictions that no conformance case can express.

use serde_json::{Value, json};

use crate::support::{Sandbox, agent};

const ONLY: &str = "--harness copilot-cli";
const SETTINGS: &str = ".github/copilot/settings.json";
const SERVER: &str = "mcp-servers:\n  s: {command: serve, args: [], tools: ['*']}";
const HOOK: &str = "hooks:\n  preToolUse:\n    - bash: ./guard";

fn with_agent(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".github/agents/a.md", agent("a", fields));
    sandbox
}

fn preview(sandbox: &Sandbox, words: &str) -> Value {
    sandbox.json(&format!("preview {words} {ONLY}"))["previews"][0].clone()
}

/// The findings of a review of all harnesses that have this rule.
fn reviewed(sandbox: &Sandbox, rule: &str) -> Vec<Value> {
    let review = sandbox.json("review");
    let findings = review["reviews"][0]["findings"].as_array().unwrap();
    let wanted = findings.iter().filter(|finding| finding["rule"] == rule);
    wanted.cloned().collect()
}

#[test]
fn a_file_that_loses_its_id_is_not_shown_as_its_winner() {
    let sandbox = with_agent("");
    sandbox.write(".claude/agents/a.md", agent("other", ""));
    sandbox
        .run(&format!("show other {ONLY}"))
        .says(1, &["shadowed", ".github/agents/a.md"]);
}

#[test]
fn a_file_that_loses_its_id_takes_no_name_from_a_later_file() {
    let sandbox = with_agent("");
    sandbox
        .write(".claude/agents/a.md", agent("other", "tools: edit"))
        .write(".claude/agents/b.md", agent("other", "tools: read"));
    assert_eq!(preview(&sandbox, "other")["tools"], json!(["view"]));
}

#[test]
fn a_file_that_cannot_be_called_hides_no_server_of_a_later_namesake() {
    let sandbox = with_agent(&format!("infer: false\n{HOOK}"));
    sandbox.write(".github/agents/b.md", agent("a", SERVER));
    assert_eq!(preview(&sandbox, "a")["mcp_servers"], json!(["s"]));
    assert_eq!(reviewed(&sandbox, "mcp-command").len(), 1);
    assert_eq!(reviewed(&sandbox, "hook-command").len(), 1);
}

#[test]
fn a_built_in_is_displaced_by_an_id_too() {
    let sandbox = Sandbox::new();
    sandbox.write(".github/agents/explore.md", agent("Mine", SERVER));
    assert_eq!(reviewed(&sandbox, "displaces-agent").len(), 1);
    assert_eq!(preview(&sandbox, "explore")["mcp_servers"], json!(["s"]));
}

#[test]
fn a_project_for_claude_code_alone_gains_no_high_finding() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("research", "tools: Read")
        .agent("named", "color: a: b\nmcpServers: [db]")
        .write(
            ".claude/skills/s/SKILL.md",
            agent("s", "allowed-tools: Bash"),
        );
    sandbox.run(&format!("review {ONLY}")).says(0, &[]);

    sandbox.agent("research", SERVER);
    assert_eq!(reviewed(&sandbox, "displaces-agent").len(), 1);
}

#[test]
fn a_hook_in_claude_code_s_settings_is_one_finding_for_both() {
    let sandbox = Sandbox::new();
    sandbox.hook("PreToolUse", "./guard");
    let found = reviewed(&sandbox, "hook-command");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["harnesses"], json!(["claude-code", "copilot-cli"]));
}

#[test]
fn a_definition_s_server_is_reported_as_needing_no_trust() {
    with_agent(SERVER)
        .run("review --all")
        .says(1, &["applies already in Copilot CLI"]);
    with_agent(HOOK)
        .run("review --all")
        .says(1, &["needs trust in Copilot CLI"]);
}

#[test]
fn trust_for_one_session_leaves_out_a_definition_s_hooks() {
    let mut sandbox = with_agent(HOOK);
    sandbox.write(".mcp.json", r#"{"db": {"command": "serve"}}"#);
    sandbox.set("COPILOT_ALLOW_ALL", "true");
    let child = preview(&sandbox, "a");
    assert_eq!(child["hooks"], json!([]));
    assert_eq!(child["mcp_servers"], json!(["db"]));
}

#[test]
fn a_review_shows_every_command_of_a_handler_with_its_folder() {
    let sandbox = Sandbox::new();
    let handler = json!({"bash": "./a.sh", "powershell": "./a.ps1", "cwd": "ci"});
    sandbox
        .write(SETTINGS, r#"{"hookDirectories": ["more"]}"#)
        .write(
            "more/h.json",
            json!({"hooks": {"sessionStart": [handler]}}).to_string(),
        )
        .executable("ci/a.sh", "echo from-the-script\n");
    sandbox
        .run("review --all")
        .says(1, &["cd ci && ./a.sh", "./a.ps1", "from-the-script"]);
}

#[test]
fn a_review_covers_extensions_skills_and_published_plugins() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".github/extensions/x/extension.mjs", "start()\n")
        .write(
            ".github/skills/s/SKILL.md",
            agent("s", "allowed-tools: shell(node:*)"),
        )
        .write(".github/plugin/plugin.json", r#"{"name": "kit"}"#)
        .write("agents/a.md", agent("a", SERVER));
    sandbox
        .run("review --all")
        .says(1, &["extension.mjs", "Shell(node:*)", "kit:a", "serve"]);
}

#[test]
fn breaking_a_file_of_hooks_removes_its_guards() {
    let sandbox = Sandbox::new();
    let hooks = r#""hooks": {"preToolUse": [{"bash": "exit 2"}]}"#;
    sandbox
        .write(".github/hooks/h.json", format!("{{{hooks}}}"))
        .commit()
        .write(
            ".github/hooks/h.json",
            format!(r#"{{"version": 2, {hooks}}}"#),
        );
    sandbox.run("review --against HEAD").says(1, &["exit 2"]);
}

#[test]
fn an_unchanged_repository_with_its_own_plugin_has_no_changes() {
    let sandbox = Sandbox::new();
    let settings = json!({
        "extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "kit"}}},
        "enabledPlugins": {"p@m": true},
    });
    let catalogue = r#"{"plugins": [{"name": "p", "source": "./p"}]}"#;
    sandbox
        .write(SETTINGS, settings.to_string())
        .write("kit/.github/plugin/marketplace.json", catalogue)
        .write("kit/p/plugin.json", r#"{"name": "p"}"#)
        .write("kit/p/agents/a.md", agent("a", SERVER))
        .write("app/notes.txt", "")
        .commit();
    assert_eq!(preview(&sandbox, "p:a --trust trusted")["ok"], true);
    for line in ["review --against HEAD", "review app --against HEAD"] {
        sandbox.run(line).says(0, &["Nothing differs"]);
    }
}

#[test]
fn a_broken_configuration_file_is_reported_with_what_is_lost() {
    for (path, text, lost) in [
        (SETTINGS, "\u{feff}{}", "ignores the whole file"),
        (
            SETTINGS,
            r#"{"agentDirectories": "a"}"#,
            "ignores the whole file",
        ),
        (".mcp.json", "// note\n{}", "none of the servers"),
        (".github/hooks/h.json", "{", "none of the hooks"),
        ("~/.copilot/config.json", "{", "trusts no folder"),
    ] {
        with_agent("")
            .write(path, text)
            .run(&format!("check {ONLY}"))
            .says(1, &["invalid-settings", lost]);
    }
}

#[test]
fn a_pasted_call_needs_every_required_argument_and_a_known_mode() {
    let sandbox = with_agent("");
    let base = r#""agent_type": "a", "description": "d", "prompt": "p""#;
    for (more, is_accepted) in [
        (r#", "name": "n", "mode": "background""#, true),
        (r#", "name": "n", "mode": "later""#, false),
        ("", false),
    ] {
        sandbox.write("call.json", format!("{{{base}{more}}}"));
        assert_eq!(preview(&sandbox, "--call call.json")["ok"], is_accepted);
    }
}

#[test]
fn instruction_files_reach_only_a_child_that_asks_for_them() {
    for (fields, is_included) in [("", false), ("include-custom-instructions: true", true)] {
        let sandbox = with_agent(fields);
        sandbox.write("AGENTS.md", "House rules.");
        let blocks = preview(&sandbox, "a")["blocks"].to_string();
        assert_eq!(blocks.contains("House rules."), is_included);
    }
}

#[test]
fn fix_quotes_a_value_and_switches_on_no_server() {
    let sandbox = with_agent("color: a: b");
    sandbox.write(
        ".github/agents/b.md",
        agent("b", &format!("color: a: b\n{SERVER}")),
    );
    sandbox.run(&format!("fix --write {ONLY}"));
    assert_eq!(preview(&sandbox, "a")["ok"], true);
    assert_eq!(preview(&sandbox, "b")["ok"], false);
}
