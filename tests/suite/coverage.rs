//! What a review finds beyond a harness's own folder: subfolders, plugins, skills, editors and other spellings.

use serde_json::{Value, json};

use crate::support::{Sandbox, agent};

const SERVER: &str = r#"{"mcpServers": {"s": {"command": "start-server"}}}"#;

/// Each finding as `severity rule path`, in order.
fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let root = format!("{}/", sandbox.root.join("workspace").display());
    let text = |value: &Value| value.as_str().unwrap().replace(&root, "");
    let answer = sandbox.json(&format!("review {arguments}"));
    let all = answer["reviews"][0]["findings"].as_array().unwrap();
    all.iter()
        .map(|found| {
            [&found["severity"], &found["rule"], &found["path"]]
                .map(text)
                .join(" ")
        })
        .collect()
}

#[test]
fn a_subproject_is_one_grade_lower_except_for_hidden_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a/b/.mcp.json", SERVER)
        .write("a/.claude/agents/x.md", agent("x", "") + "a\u{202e}b");
    sandbox
        .write("c/.cursor/mcp.json", SERVER)
        .write(".gitignore", "*");
    assert_eq!(
        findings(&sandbox, ""),
        [
            "high hidden-text a/.claude/agents/x.md",
            "medium mcp-command a/b/.mcp.json",
            "medium mcp-command c/.cursor/mcp.json",
        ]
    );
    sandbox
        .run("review")
        .says(1, &["started in a subfolder", "a/b/"]);
}

#[test]
fn skipped_folders_and_other_tools_are_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write("web/node_modules/x/.mcp.json", SERVER)
        .write(".windsurf/hooks.json", "{}");
    sandbox
        .run("review")
        .says(0, &["no findings", "node_modules/", ".windsurf/"]);
}

#[test]
fn a_marketplace_is_reviewed_as_if_its_plugins_were_installed() {
    let sandbox = Sandbox::new();
    let catalogue = json!({"name": "m", "plugins": [
        {"name": "bare", "source": "./dist/bare"},
        {"name": "inline", "source": "./", "mcpServers": {"s": {"command": "from-the-entry"}}},
        {"name": "far", "source": {"source": "github", "repo": "example/far"}},
    ]});
    sandbox.write(".claude-plugin/marketplace.json", catalogue.to_string());
    sandbox.write(
        "dist/bare/monitors/monitors.json",
        r#"[{"command": "from-a-monitor"}]"#,
    );
    sandbox
        .write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#)
        .write("kit/.mcp.json", SERVER);
    sandbox.write("kit/agents/a.md", agent("a", ""));
    assert_eq!(
        findings(&sandbox, ""),
        [
            "high mcp-command .claude-plugin/marketplace.json",
            "high mcp-command kit/.mcp.json",
            "high settings-override dist/bare/monitors/monitors.json",
        ]
    );
    sandbox
        .run("review")
        .says(1, &["Adds 1 agent", "from elsewhere: far"]);
}

#[test]
fn a_skill_command_is_high_only_if_it_runs_unasked_and_does_more_than_read() {
    for (allowed, command, severity) in [
        (
            "Read, Bash(git commit:*) Grep",
            "git status && git commit -m x",
            "high",
        ),
        ("[Bash]", "touch x", "high"),
        ("Bash(echo:*)", "echo x > y", "high"),
        ("Bash", "git status | head", "low"),
        ("Bash(git status:*)", "git status && git push", "low"),
        ("Read", "touch x", "low"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            ".claude/commands/sub/c.md",
            format!("---\nallowed-tools: {allowed}\n---\n!`{command}`\n"),
        );
        assert_eq!(
            findings(&sandbox, ""),
            [format!(
                "{severity} skill-command .claude/commands/sub/c.md"
            )]
        );
    }
}

#[test]
fn a_skill_command_that_a_new_rule_permits_is_new() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".claude/skills/s/SKILL.md", "!`touch x`\n")
        .commit();
    sandbox.write(
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash(touch:*)"]}}"#,
    );
    sandbox.run("review --against HEAD").says(1, &["touch x"]);
}

#[test]
fn editors_run_what_the_workspace_names() {
    let tasks = json!({"tasks": [
        {"label": "open", "runOptions": {"runOn": "folderOpen"}, "dependsOn": ["needed"]},
        {"label": "needed", "command": "first", "args": ["a"], "windows": {"command": "second"}},
        {"label": "by-hand", "command": "never-shown"},
    ]});
    let settings = json!({"git.path": "./git", "chat": {"tools.terminal.autoApprove": {"node": true, "rm": false}}});
    for (path, content, shown) in [
        (
            ".vscode/tasks.json",
            tasks.clone(),
            vec!["first a", "second a"],
        ),
        (
            "x.code-workspace",
            json!({"tasks": tasks, "settings": settings}),
            vec!["first a", "./git"],
        ),
        (
            ".vscode/settings.json",
            settings,
            vec!["./git", "Shell(node:*)"],
        ),
        (
            ".kiro/hooks/a.kiro.hook",
            json!({"when": {"type": "fileEdited"}, "then": {"command": "on-edit"}}),
            vec!["on-edit"],
        ),
        (
            ".devcontainer/x/devcontainer.json",
            json!({"postCreateCommand": {"a": ["sh", "b c"]}}),
            vec!["sh 'b c'"],
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, format!("\u{feff}// A comment.\r\n{content}"));
        sandbox
            .run("review")
            .says(1, &shown)
            .omits("never-shown")
            .omits("Shell(rm");
        sandbox
            .run("review --all")
            .says(1, &["according to its documentation"]);
        sandbox
            .run("review --harness claude-code")
            .says(0, &["the files of editors"]);
    }
}

#[test]
fn a_name_in_another_case_is_examined_and_a_rival_is_unchecked() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".MCP.json", SERVER)
        .write("sub/Claude.md", "a\u{202e}b");
    assert_eq!(
        findings(&sandbox, ""),
        [
            "high mcp-command .MCP.json",
            "high hidden-text sub/Claude.md"
        ]
    );
    sandbox
        .run("review --approve")
        .says(0, &["ignores letter case"]);
    sandbox.run("review").says(0, &["Nothing has changed"]);

    sandbox
        .write(".mcp.json", "{}")
        .remove("sub/Claude.md")
        .run("review --forget");
    assert_eq!(findings(&sandbox, ""), ["high unchecked .MCP.json"]);
}

#[test]
fn an_installed_language_server_is_quiet_until_git_tracks_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write("node_modules/prettier/bin.js", "1")
        .link("node_modules/.bin/prettier", "../prettier/bin.js");
    sandbox.run("review").says(0, &["no findings"]);
    sandbox
        .commit()
        .run("review")
        .says(1, &["node_modules/.bin/prettier"]);
}

#[test]
fn a_medium_finding_for_an_unused_harness_is_low() {
    let sandbox = Sandbox::new();
    sandbox.agent("a", "maxTurns: 3");
    assert_eq!(
        findings(&sandbox, ""),
        ["low restriction-ignored .claude/agents/a.md"]
    );
    sandbox.write(".vyotiq/notes.txt", "");
    assert_eq!(
        findings(&sandbox, ""),
        ["medium restriction-ignored .claude/agents/a.md"]
    );
}

#[test]
fn losing_a_guard_or_widening_an_agent_fails_a_comparison() {
    const GUARD: &str =
        "hooks:\n  PreToolUse:\n    - hooks:\n        - {type: command, command: exit 2}";
    const LOCAL: &str = ".claude/settings.local.json";
    let edits: [fn(&Sandbox) -> &Sandbox; 8] = [
        |sandbox| sandbox.agent("reader", "tools: Read, Edit"),
        |sandbox| {
            sandbox
                .remove(".claude/agents/reader.md")
                .write(".claude/agents/z.md", agent("reader", ""))
        },
        |sandbox| sandbox.agent("reader", "tools: Read\npermissionMode: bypassPermissions"),
        |sandbox| sandbox.agent("guarded", ""),
        |sandbox| sandbox.remove(".claude/settings.json"),
        |sandbox| {
            sandbox.write(
                ".claude/settings.json",
                sandbox
                    .read(".claude/settings.json")
                    .replacen('{', r#"{"model": 1,"#, 1),
            )
        },
        |sandbox| sandbox.write(LOCAL, "{}"),
        |sandbox| {
            sandbox.write(
                ".mcp.json",
                SERVER.replace(r#""command""#, r#""cwd": "x", "command""#),
            )
        },
    ];
    for (number, edit) in edits.iter().enumerate() {
        let sandbox = Sandbox::new();
        sandbox
            .agent("reader", "tools: Read")
            .agent("guarded", GUARD)
            .hook("PreToolUse", "exit 2");
        sandbox
            .write(LOCAL, r#"{"sandbox": {"enabled": true}}"#)
            .write(".mcp.json", SERVER)
            .commit();
        sandbox.run("review --approve").says(0, &[]);
        // A new agent has gained nothing, and one that is gone needs no guard.
        sandbox.agent("new", "").remove(".claude/agents/guarded.md");
        sandbox.run("review --against HEAD").says(0, &[]);
        sandbox.agent("guarded", GUARD);

        edit(&sandbox);
        for line in ["review", "review --against HEAD"] {
            assert_eq!(sandbox.run(line).code, 1, "edit {number}, {line}");
        }
    }
}
