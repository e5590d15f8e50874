//! What Claude Code does with settings, plugins and hooks, and what muster says when it cannot tell.

use muster::testing::{Catalog, ConfigEffect, ConfigProblem};
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::harness_named;

const SETTINGS: &str = ".claude/settings.json";

fn problems(sandbox: &Sandbox) -> Vec<ConfigProblem> {
    let harness = harness_named("claude-code");
    let catalog = Catalog::load(&sandbox.workspace(), harness, None).unwrap();
    catalog.behaviour.config_problems().to_vec()
}

fn hook(matcher: &str, command: &str) -> Value {
    json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
}

fn with_agent(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.agent("a", fields);
    sandbox
}

fn preview(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.json(&format!("preview a {flags}"))["previews"][0].take()
}

/// The findings of one rule in a review.
fn findings(sandbox: &Sandbox, rule: &str) -> Vec<Value> {
    let review = sandbox.json("review");
    let all = review["reviews"][0]["findings"].as_array().unwrap();
    all.iter()
        .filter(|finding| finding["rule"] == rule)
        .cloned()
        .collect()
}

fn too_deep() -> String {
    format!("{}{}", "[".repeat(70), "]".repeat(70))
}

#[test]
fn one_refused_value_costs_the_whole_settings_file() {
    for (extra, is_dropped) in [
        (r#""model": 1"#, true),
        (r#""cleanupPeriodDays": 0"#, true),
        (r#""statusLine": {"command": "x"}"#, true),
        (r#""sandbox": {"network": {"allowedDomains": [1]}}"#, true),
        (r#""enabledPlugins": {"a@b": "yes"}"#, true),
        (r#""defaultShell": "zsh""#, true),
        (r#""PreToolUse": [{}]"#, true),
        (r#""hooks": [{"hooks": [{}]}]"#, true),
        (r#""model": "opus","#, true),
        (r#""cleanupPeriodDays": 7"#, false),
        (r#""Stop": [{"hooks": [{}]}]"#, false),
        (r#""effortLevel": 1, "unknown": 1"#, false),
        (r#""env": {"A": 1}, "hooks": []"#, false),
        (r#""enableAllProjectMcpServers": null"#, false),
    ] {
        let sandbox = with_agent("tools: Read, Bash");
        let settings = format!(r#"{{"permissions": {{"deny": ["Bash"]}}, {extra}}}"#);
        sandbox.write(SETTINGS, settings);
        let problems = problems(&sandbox);
        let tools = &preview(&sandbox, "")["tools"];
        if is_dropped {
            assert_eq!(*tools, json!(["Read", "Bash"]), "{extra}");
            assert_eq!(problems[0].effect, ConfigEffect::DropsFile);
            assert!(problems[0].consequence.contains("1 deny rule"), "{extra}");
        } else {
            assert_eq!(*tools, json!(["Read"]), "{extra}");
            assert!(problems.is_empty(), "{extra}");
        }
    }
}

#[test]
fn managed_settings_lose_only_the_refused_value() {
    let sandbox = with_agent("tools: Read, Bash");
    let settings = json!({"model": 1, "permissions": {"deny": ["Bash"], "allow": "x"}});
    sandbox.write("managed/managed-settings.json", settings.to_string());
    let preview = preview(&sandbox, "--managed-dir managed");
    assert_eq!(preview["tools"], json!(["Read"]));
}

#[test]
fn no_broken_configuration_file_goes_unreported() {
    use ConfigEffect::{DropsFile, DropsValue, StopsHarness, Unknown};
    let manifest = "~/.claude/skills/p/.claude-plugin/plugin.json";
    for (path, text, effect) in [
        ("~/.claude.json", "{,", StopsHarness),
        ("~/.claude.json", r#"{"projects": 1}"#, Unknown),
        ("~/.claude/settings.json", "[]", DropsFile),
        (SETTINGS, &too_deep(), Unknown),
        (SETTINGS, r#"{"hooks": {"Stop": [{}]}}"#, DropsValue),
        (".mcp.json", "{,", DropsFile),
        (".mcp.json", r#"{"mcpServers": {"x": {}}}"#, DropsValue),
        (manifest, "{}", DropsFile),
        (manifest, &too_deep(), Unknown),
        ("~/.claude/plugins/known_marketplaces.json", "{,", DropsFile),
        ("~/.claude/plugins/installed_plugins.json", "{,", DropsFile),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        let problems = problems(&sandbox);
        let effects: Vec<_> = problems.iter().map(|problem| problem.effect).collect();
        assert_eq!(effects, [effect], "{path}: {text}");
        assert_eq!(*problems[0].path, sandbox.path(path));
    }
}

#[test]
fn a_review_reports_the_commands_of_a_dropped_file() {
    let hooks = json!({"Stop": [hook("", "touch x")]});
    for rest in [r#", "model": 1"#, ","] {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, format!(r#"{{"hooks": {hooks}{rest}}}"#));
        assert_eq!(findings(&sandbox, "hook-command").len(), 1);
    }
}

#[test]
fn a_preview_shows_the_hooks_of_settings_and_plugins() {
    let sandbox = with_agent("tools: Read");
    let project = json!({"hooks": {
        "SubagentStart": [hook("b|a", "echo mine"), hook("b", "echo other")],
        "PreToolUse": [hook("Bash", "echo guard")],
        "Stop": [hook("", "echo parent")],
    }});
    let user = json!({"hooks": {"PostToolUse": [hook("Re.d", "echo user")]}});
    let plugin = json!({"name": "p", "hooks": {"SubagentStop": [hook("", "echo plugin")]}});
    sandbox
        .write(SETTINGS, project.to_string())
        .write("~/.claude/settings.json", user.to_string())
        .write(
            "~/.claude/skills/p/.claude-plugin/plugin.json",
            plugin.to_string(),
        );

    let shown = preview(&sandbox, "");
    assert_eq!(
        shown["hooks"],
        json!(["SubagentStart", "PostToolUse", "SubagentStop"])
    );
    sandbox
        .run("preview a")
        .says(
            0,
            &[
                "echo mine",
                "echo user",
                "plugin.json:1",
                "additionalContext",
            ],
        )
        .omits("echo other")
        .omits("echo parent");
    assert_eq!(findings(&sandbox, "hook-command").len(), 4);

    sandbox.write(
        ".claude/settings.local.json",
        r#"{"disableAllHooks": true}"#,
    );
    assert_eq!(preview(&sandbox, "")["hooks"], json!([]));
}

#[test]
fn the_main_agent_gives_the_parent_its_model() {
    let sandbox = with_agent("");
    sandbox
        .agent("main", "model: haiku")
        .write(SETTINGS, r#"{"agent": "main", "model": "opus"}"#);
    assert_eq!(preview(&sandbox, "")["model_inputs"][0]["value"], "haiku");
}

#[test]
fn a_project_cannot_put_the_parent_in_bypass_mode() {
    let sandbox = with_agent("");
    sandbox.write(
        SETTINGS,
        r#"{"permissions": {"defaultMode": "bypassPermissions"}}"#,
    );
    assert_eq!(preview(&sandbox, "")["permission_mode"], "default");
}

#[test]
fn odd_yaml_is_read_as_claude_code_reads_it() {
    for (lines, with_lf, with_crlf) in [
        ("description: **a** b", Some("**a** b"), Some("**a** b")),
        ("description: *a b", Some("*a b"), None),
        ("description: [a] [b]", Some("[a] [b]"), Some("[a] [b]")),
        ("description: a: b\nx: y # c", Some("a: b"), None),
        ("description: a # c\nx:\n\t- b", Some("a # c"), Some("a")),
        ("description: \"a\n  b\"", Some("a b"), Some("a\nb")),
        ("description: !a, b", Some(", b"), Some(", b")),
        ("description: a\n,x: b", Some("a"), Some("a")),
        ("description: a\nx\n? y", Some("a"), Some("a")),
        ("description: a\n&x: b", None, None),
        ("description: a\nx: [b\n# c\n]", Some("a"), Some("a")),
        ("description: |\n  a\n\t\n  b", None, Some("a\n\nb\n")),
        ("description: |\n  a\n\t\nx: y", Some("a\n"), Some("a\n")),
        ("description: a\nx:\n  - \"a\n  b\"", None, None),
        ("description: a\nx:\n  ,- b", Some("a"), Some("a")),
        ("description: a\nx:\n  - hooks: [1]", None, None),
        (
            "description: a\nStop:\n  - hooks: [1]",
            Some("a"),
            Some("a"),
        ),
        ("description:\n|\n  a", None, None),
        ("description:\n |\n  a", Some("a\n"), Some("a\n")),
    ] {
        for (line_end, expected) in [("\n", with_lf), ("\r\n", with_crlf)] {
            let text = format!("---\nname: a\n{lines}\n---\nx").replace('\n', line_end);
            let sandbox = Sandbox::new();
            sandbox.write(".claude/agents/a.md", &text);
            let listed = &sandbox.json("list")["harnesses"][0]["definitions"][0];
            let loaded = listed["description"]
                .as_str()
                .filter(|_| listed["status"] == "active");
            assert_eq!(loaded, expected, "{text:?}");
        }
    }
}

#[test]
fn what_is_past_a_limit_is_said_in_the_review_and_the_preview() {
    let deep = format!("---\nx: {}\n---\nText.", too_deep());
    let huge = "x".repeat((8 << 20) + 1);
    for (path, text) in [
        (".claude/skills/s/SKILL.md", &deep),
        (".claude/skills/s/SKILL.md", &huge),
        (".claude/commands/s.md", &deep),
        (".claude/rules/r.md", &deep),
        (".claude/agent-memory/a/MEMORY.md", &huge),
        ("imported.md", &huge),
        ("imported.md", &"@none ".repeat(501)),
    ] {
        let sandbox = with_agent("skills: s\nmemory: project");
        sandbox.write("CLAUDE.md", "@imported.md").write(path, text);
        assert_eq!(findings(&sandbox, "unchecked").len(), 1, "{path}");
        let preview = preview(&sandbox, "");
        let said = preview["unexamined"][0]["path"].as_str().unwrap();
        assert!(said.ends_with(path), "{path}");
    }
}

#[test]
fn a_skill_that_does_not_parse_is_unchecked_only_if_it_may_have_hooks() {
    for (header, count) in [("hooks:\n  Stop: [\nprose", 1), ("name: s\nprose", 0)] {
        let sandbox = Sandbox::new();
        sandbox.write(
            ".claude/skills/s/SKILL.md",
            format!("---\n{header}\n---\nx"),
        );
        assert_eq!(findings(&sandbox, "unchecked").len(), count);
    }
}

#[test]
fn a_folder_named_commands_above_the_workspace_holds_no_commands() {
    let sandbox = Sandbox::new();
    let text = format!(
        "---\nhooks: {}\n---\nx",
        json!({"Stop": [hook("", "touch x")]})
    );
    sandbox.write("commands/w/.claude/rules/r.md", &text);
    sandbox
        .run("review --workspace commands/w --all")
        .omits("touch x");
    sandbox.write("commands/w/.claude/commands/c.md", &text);
    sandbox
        .run("review --workspace commands/w --all")
        .says(1, &["touch x"]);
}

#[test]
fn only_some_project_settings_wait_for_trust() {
    for (settings, gate) in [
        (json!({"permissions": {"allow": ["Bash"]}}), "needs trust"),
        (
            json!({"permissions": {"defaultMode": "acceptEdits"}}),
            "applies already",
        ),
        (json!({"apiKeyHelper": "echo key"}), "applies already"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, settings.to_string());
        let review = sandbox.json("review");
        assert!(
            review["reviews"][0]["findings"][0]
                .to_string()
                .contains(gate),
            "{review}"
        );
    }
}
