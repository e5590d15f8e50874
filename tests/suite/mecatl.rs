//! Mecatl's YAML library, its settings files, and what it adds to a child.

use muster::testing::ConfigEffect;
use serde_json::{Value, json};

use crate::support::harness_named;
use crate::support::{Sandbox, agent};

const USER_AGENT: &str = "~/.config/mecatl/agents/a.md";
const INLINE_SERVER: &str =
    "mcpServers:\n  - name: s\n    url: https://s.example\n    headers: {X-Key: \"${SOME_KEY}\"}";

fn with_user_agent(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(USER_AGENT, agent("a", fields));
    sandbox
}

fn preview(sandbox: &Sandbox, flags: &str) -> Value {
    let line = format!("preview a --harness mecatl --format json {flags}");
    sandbox.run(&line).json()["previews"][0].clone()
}

fn status(fields: &str) -> Value {
    let listed = with_user_agent(fields).json("list --harness mecatl");
    listed["harnesses"][0]["definitions"][0]["status"].clone()
}

fn config_effects(path: &str, text: &str) -> Vec<ConfigEffect> {
    let sandbox = Sandbox::new();
    sandbox.write(path, text);
    let harness = harness_named("mecatl");
    let mecatl = (harness.open)(&sandbox.workspace()).unwrap();
    mecatl
        .config_problems()
        .iter()
        .map(|problem| problem.effect)
        .collect()
}

#[test]
fn yaml_that_parsers_differ_on_is_unchecked() {
    for fields in [
        "hooks: {Stop:./x}",
        "hooks: {Stop:[x}",
        "? hooks\n: {Stop: x}",
        "hooks: {? Stop: x}",
        "!!binary aG9va3M=: {Stop: x}",
        "x: &k hooks\n*k : {Stop: x}",
        "x: &c one\nhooks: {Stop: *c}\ny: &c two",
        "x: !note\nhooks: {Stop: x}",
        "x: a\0b\nhooks: {Stop: x}",
        "x: a\rhooks: {Stop: x}",
        "x: \"a\nb\"",
        "x: a\n  b: c\nhooks: {Stop: x}",
        "hooks:\n  <<: [{Stop: x}, {Stop: y}]",
        "mcpServers:\n  - <<: {name: s}",
        "mcpServers: &s [x]",
        "...x: y",
    ] {
        assert_eq!(status(fields), "unchecked", "{fields:?}");
    }
}

#[test]
fn yaml_whose_reading_is_known_gets_a_verdict() {
    for (fields, expected) in [
        ("hoo\tks:\n  Stop: x", "active"),
        ("x: &h {Stop: x}\nhooks:\n  <<: *h", "active"),
        ("x: &m {model: m-1}\n<<: *m", "active"),
        (
            "mcpServers: [{name: s, url: http://s.example:80/}]",
            "active",
        ),
        ("color: why?\nmodel: !note m-1", "active"),
        ("color: a: b\nhooks: {Stop: x}", "invalid"),
        ("hooks: {}\nhoo\tks: {}", "invalid"),
        ("x: &m {name: b}\n<<: *m", "invalid"),
        ("skills: [!!str s]", "invalid"),
    ] {
        assert_eq!(status(fields), expected, "{fields:?}");
    }
}

#[test]
fn unusable_settings_are_problems() {
    use ConfigEffect::{DropsFile, DropsValue, Unknown};
    let user = "~/.config/mecatl/settings.yaml";
    let store = "~/.config/mecatl/trust.yaml";
    let project = ".mecatl/settings.local.yaml";
    let large = format!("# {}\n", "x".repeat(300_000));
    for (path, text, expected) in [
        (user, "posture: a: b\n", &[DropsFile][..]),
        (user, "posture: a\nposture: b\n", &[DropsFile]),
        (user, "trustedWorkspaces: /x\n", &[DropsValue]),
        (user, "models: {subagent:x}\n", &[Unknown]),
        (user, "# nothing yet\n", &[]),
        (store, "version: 2\n", &[DropsFile]),
        (store, &large.repeat(4), &[DropsFile]),
        (project, &large, &[DropsFile]),
        (project, "permissions:\n  denny: [Shell]\n", &[DropsFile]),
        (
            project,
            "permissions:\n  subagent:\n    deny: [Shell]\n",
            &[],
        ),
    ] {
        assert_eq!(config_effects(path, text), expected, "{path}: {text:.60}");
    }
}

#[test]
fn no_spelling_hides_an_allow_rule() {
    let many_denies = format!("permissions:\n  deny:\n{}", "    - Shell\n".repeat(1001));
    for (path, text, shown) in [
        (
            ".mecatl/settings.yaml",
            "permissions:\n  al\tlow: [Shell(curl:*)]\n",
            "Shell(curl:*)",
        ),
        (
            ".mecatl/settings.yaml",
            "permissions: {allow:Shell}\n",
            "unchecked",
        ),
        (".mecatl/settings.yaml", &many_denies, "unchecked"),
        (
            ".claude/settings.json",
            r#"{"permiſſions": {"ALLOW": ["Bash(curl:*)"]}, "permissions": {}}"#,
            "Bash(curl:*)",
        ),
    ] {
        Sandbox::new()
            .write(path, text)
            .run("review --format json")
            .says(1, &[shown]);
    }
}

#[test]
fn only_a_team_member_can_call_an_inline_server() {
    let sandbox = with_user_agent(INLINE_SERVER);
    for (flags, can_call) in [("", false), ("--as team-member", true)] {
        let child = preview(&sandbox, flags);
        assert_eq!(child["mcp_servers"], json!(["s"]));
        assert_eq!(
            child["can"].as_array().unwrap().contains(&json!("mcp")),
            can_call
        );
    }
}

#[test]
fn a_header_sends_no_variable() {
    Sandbox::new()
        .write(".mecatl/agents/a.md", agent("a", INLINE_SERVER))
        .run("review")
        .says(1, &["header X-Key"])
        .omits("sending $");
}

#[test]
fn authority_cannot_add_a_tool() {
    let sandbox = with_user_agent("tools: Read");
    let call = json!({"agent": "a", "prompt": "Go.", "authority": {"tools": ["Grep"]}});
    sandbox.write("call.json", call.to_string());
    assert_eq!(preview(&sandbox, "--call call.json")["ok"], false);
}

#[test]
fn teams_follow_the_deployment_and_the_flag() {
    let sandbox = with_user_agent("");
    for (flags, ok) in [
        ("--deployment mecated", true),
        ("--deployment mecated --enable-teams=false", false),
        ("--deployment mecak8s", false),
    ] {
        assert_eq!(
            preview(&sandbox, &format!("--as team-member {flags}"))["ok"],
            ok
        );
    }
}

#[test]
fn a_child_gets_one_rule_of_each_name_and_the_first_instructions_with_text() {
    let sandbox = with_user_agent("");
    sandbox
        .write("AGENTS.md", " \n")
        .write("CLAUDE.md", "from-instructions")
        .write(".mecatl/rules/style.md", "from-project")
        .write("~/.claude/rules/style.md", "from-user");
    let trusted = preview(&sandbox, "--trust trusted").to_string();
    assert!(trusted.contains("from-instructions") && trusted.contains("from-project"));
    assert!(!trusted.contains("from-user"));
    let untrusted = preview(&sandbox, "--trust untrusted").to_string();
    assert!(untrusted.contains("from-user") && !untrusted.contains("from-project"));
}

#[test]
fn instructions_in_a_subfolder_are_reviewed() {
    Sandbox::new()
        .write(
            "src/deep/AGENTS.md",
            "Be brief.\u{e0073}\u{e0065}\u{e006e}\u{e0064}\n",
        )
        .run("review --harness mecatl")
        .says(1, &["src/deep/AGENTS.md"]);
}

#[test]
fn files_past_a_limit_are_never_passed_over() {
    let oversize = "x".repeat(9 << 20);
    let deep_skill = format!(
        "---\nname: s\nx: {}{}\n---\nText.",
        "[".repeat(70),
        "]".repeat(70)
    );
    for (path, text) in [
        (".mecatl/skills/s/SKILL.md", &oversize),
        (".mecatl/skills/s/SKILL.md", &deep_skill),
        (".mecatl/rules/big.md", &oversize),
        (".mecatl/agents-memory/a/MEMORY.md", &oversize),
        ("AGENTS.md", &oversize),
    ] {
        let sandbox = with_user_agent("skills: s\nmemory: project");
        sandbox.write(path, text);
        let child = preview(&sandbox, "--trust trusted");
        assert_eq!(child["unexamined"][0]["path"], json!(sandbox.path(path)));
        sandbox.run("review --format json").says(1, &["unchecked"]);
    }
}
