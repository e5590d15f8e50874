//! `check` on what a definition relies on, on plugins, and in CI.

use serde_json::json;

use crate::support::{Sandbox, agent};

const SETTINGS: &str = ".claude/settings.json";

fn hook(event: &str, matcher: &str, command: &str) -> String {
    let group = json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    json!({"hooks": {event: [group]}}).to_string()
}

fn with_plugin(sandbox: &Sandbox) -> &Sandbox {
    let marketplace =
        json!({"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"}]});
    sandbox
        .write(".claude-plugin/marketplace.json", marketplace.to_string())
        .write("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#)
        .write("p/agents/a.md", agent("a", ""))
        .write("p/commands/go.md", "---\ndescription: Goes.\n---\nGo.\n")
}

#[test]
fn a_dead_guard_says_what_follows_and_is_not_ticked() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "")
        .write(SETTINGS, hook("PreToolUse", "Bash", "./guard.sh"));
    sandbox
        .run("check")
        .says(1, &["dead-hook", "every call is let through"]);
    sandbox
        .run("preview a --trust trusted")
        .says(0, &["guard.sh is not there"]);

    // Python exits with 2 for a script that is missing, which is the code that blocks.
    sandbox.write(SETTINGS, hook("PreToolUse", "Bash", "python3 ./guard.py"));
    sandbox
        .run("check")
        .says(1, &["every matching call is blocked"]);
}

#[test]
fn a_hook_that_muster_cannot_judge_is_quiet() {
    for command in [
        "$GUARD",
        "npx guard",
        "test -x ./guard.sh && ./guard.sh",
        "/opt/tools/guard",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, hook("PreToolUse", "mcp__docs__.*", command));
        sandbox.run("check").omits("dead-hook");
    }
}

#[test]
fn other_harnesses_have_dead_hooks_too() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            ".gemini/settings.json",
            hook("BeforeTool", "", "$GEMINI_PROJECT_DIR/guard.sh"),
        )
        .write(".codex/hooks.json", hook("PreToolUse", "bash", "true"));
    sandbox
        .run("check --harness gemini-cli --trust trusted")
        .says(1, &["guard.sh is not there"]);
    sandbox
        .run("check --harness codex --trust trusted")
        .says(1, &["write `Bash`"]);
}

#[test]
fn a_published_plugin_is_a_source_and_its_commands_are_no_agents() {
    let sandbox = Sandbox::new();
    with_plugin(&sandbox);
    sandbox.run("list").says(0, &["p:a", "not installed"]);
    sandbox
        .run("preview p/agents/a.md")
        .says(0, &["Do the work."]);
    sandbox.run("check .").says(0, &["1 file"]).omits("go.md");
}

#[test]
fn a_call_without_the_plugins_prefix_is_reported_and_show_lists_callers() {
    let sandbox = Sandbox::new();
    with_plugin(&sandbox).write(
        "p/commands/go.md",
        "subagent_type: \"a\"\nsubagent_type: \"p:a\"\n",
    );
    sandbox
        .run("check --fail-on medium")
        .says(1, &["unknown-agent", "`p:a`"]);
    sandbox
        .run("show p:a")
        .says(0, &["Called by", "p/commands/go.md:2"]);
}

#[test]
fn the_folder_that_muster_starts_in_is_a_source_if_it_holds_definitions() {
    let sandbox = Sandbox::new();
    sandbox
        .write("README.md", "# Agents\n")
        .write("a.md", agent("a", ""))
        .write("b.md", "\n---\nname: b\ndescription: d\n---\n");
    sandbox.run("check").says(1, &["b.md"]).omits("README");
    sandbox.run("fix").says(1, &["b.md"]);
}

#[test]
fn a_check_of_nothing_says_where_it_looked() {
    Sandbox::new()
        .run("check")
        .says(0, &[".claude/agents"])
        .omits("no findings");
}

#[test]
fn ci_can_leave_out_known_faults_rules_and_paths() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/old.md", "---\nname: old\n---\n");
    for line in ["init", "add .", "commit -m one"] {
        sandbox.git(line);
    }
    assert_eq!(sandbox.run("check").code, 1);
    for options in [
        "--against HEAD",
        "--ignore invalid-definition",
        "--exclude old.md",
    ] {
        assert_eq!(
            sandbox.run(&format!("check {options}")).code,
            0,
            "{options}"
        );
    }

    sandbox.write(".claude/agents/new.md", "---\nname: new\n---\n");
    sandbox
        .run("check --against HEAD --format github")
        .says(1, &["::error ", "file=.claude/agents/new.md,line=1"])
        .omits("old.md");
    sandbox
        .run("check --format concise")
        .says(1, &[".claude/agents/old.md:"]);
}

#[test]
fn a_harness_that_nobody_uses_does_not_stop_a_repair() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/a.md",
        "---\nname: a\ndescription: Use it: now.\nuser: \"go\" on\nThen stop.\n---\nBody.\n",
    );
    let alone = sandbox.json("fix");
    let with_all = sandbox.json("fix --harness all");
    assert_eq!(alone["repairs"][0]["now_loads"][0], "claude-code");
    assert_eq!(with_all["repairs"][0]["now_loads"][0], "claude-code");
}

#[test]
fn a_server_that_the_user_must_install_is_no_misspelling() {
    let sandbox = Sandbox::new();
    with_plugin(&sandbox).write("p/agents/a.md", agent("a", "tools: mcp__gallery__search"));
    sandbox
        .run("check")
        .says(0, &["must install"])
        .omits("no-tools");
}

#[test]
fn starting_in_a_folder_of_styles_or_commands_does_not_make_them_agents() {
    for folder in ["output-styles", "commands"] {
        let sandbox = Sandbox::new();
        sandbox.write(format!("{folder}/terse.md"), agent("terse", ""));
        sandbox.run(&format!("list -C {folder}")).omits("terse");
    }
}
