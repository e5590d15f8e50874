//! What the conformance cases do not cover of OpenCode: its survey, its findings and what it keeps private.

use serde_json::{Value, json};

use crate::support::Sandbox;

const AGENT: &str = ".opencode/agents/a.md";

fn markdown(fields: &str) -> String {
    format!("---\n{fields}\n---\nDo the task.\n")
}

fn with_agent(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(AGENT, markdown(fields));
    sandbox
}

fn with_settings(settings: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("opencode.json", settings.to_string());
    sandbox
}

/// The rule of each finding of `check` or `review`, followed by its values, in alphabetical order.
fn findings(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let answer = sandbox.json(&format!("{command} --harness opencode"));
    let all = match command {
        "review" => &answer["reviews"][0]["findings"],
        _ => &answer["findings"],
    };
    let mut lines = Vec::new();
    for finding in all.as_array().unwrap() {
        let values = finding["values"].as_array().unwrap();
        let words = std::iter::once(&finding["rule"]).chain(values);
        let words: Vec<&str> = words.map(|word| word.as_str().unwrap()).collect();
        lines.push(words.join(" "));
    }
    lines.sort();
    lines
}

fn preview(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.json(&format!("preview {arguments} --harness opencode"))["previews"][0].clone()
}

fn has_tool(preview: &Value, name: &str) -> bool {
    preview["tools"].as_array().unwrap().contains(&json!(name))
}

#[test]
fn frontmatter_is_read_as_js_yaml_reads_it() {
    // An empty description is that of a file that loads with no fields.
    for (fields, status, description) in [
        ("description: a\n\tmodel: p/q", "active", "a"),
        ("description: \"a\" b: c", "active", "a"),
        ("description: \"a\" b: \"c\" d", "active", ""),
        ("description: ,a", "active", ""),
        ("description: !note a", "active", ""),
        ("description: a\u{1b}b", "active", ""),
        ("description: 0o17", "active", "0o17"),
        ("description: 1_000", "invalid", ""),
        ("description: 1:30", "invalid", ""),
        ("x: [a,, b]", "unchecked", ""),
        ("&a: b", "unchecked", ""),
        ("permission:\n\tbash: deny", "invalid", ""),
        ("description: [a] b\r\nmode: all", "invalid", ""),
    ] {
        let answer = with_agent(fields).json("list --harness opencode");
        let definition = &answer["harnesses"][0]["definitions"][0];
        assert_eq!(definition["status"], status, "{fields}");
        let found = definition["description"].as_str().unwrap_or_default();
        assert_eq!(found, description, "{fields}");
    }
}

#[test]
fn merge_keys_and_numbers_take_their_places_in_the_order_of_rules() {
    let merged = "x: &rules {\"*\": deny, grep: allow}\npermission:\n  <<: *rules\n  read: allow";
    assert_eq!(
        preview(&with_agent(merged), "a")["tools"],
        json!(["read", "grep"])
    );
    let numbered = "permission:\n  bash:\n    \"*\": deny\n    7: allow";
    assert!(!has_tool(&preview(&with_agent(numbered), "a"), "bash"));
}

#[test]
fn the_key_mode_beats_every_source() {
    let sandbox = with_agent("description: File.");
    let settings = json!({"mode": {"a": {"prompt": "From mode."}}});
    sandbox.write("~/.config/opencode/opencode.json", settings.to_string());
    assert_eq!(preview(&sandbox, "a")["instructions"], "From mode.");
}

#[test]
fn two_files_of_one_folder_are_not_merged() {
    let sandbox = with_agent("description: Plural.");
    sandbox.write(".opencode/agent/a.md", markdown("tools:\n  bash: false"));
    assert!(has_tool(&preview(&sandbox, "a"), "bash"));
    assert_eq!(findings(&sandbox, "check"), ["shadowed"]);
}

#[test]
fn a_file_that_stops_the_program_is_one_finding() {
    for (path, text) in [
        ("opencode.json", "// only a comment\n"),
        ("opencode.json", r#"{"permissions": []}"#),
        ("opencode.json", r#"{"mcp": {"a": {"command": ["x"]}}}"#),
        ("opencode.json", r#"{"default_agent": "general"}"#),
        (".opencode/commands/c.md", "---\nsubtask: maybe\n---\n"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        assert_eq!(findings(&sandbox, "check"), ["invalid-settings"], "{text}");
        assert_eq!(preview(&sandbox, "general")["ok"], false, "{text}");
    }
}

#[test]
fn limits_that_do_not_hold_are_reported() {
    for fields in [
        "permissions:\n  bash: deny",
        "tools:\n  grep: true",
        "tools:\n  edit: false\n  write: true",
        "tools:\n  Bash: false",
        "permission:\n  bash:\n    \"rm *\": deny\n    \"*\": allow",
    ] {
        assert_eq!(
            findings(&with_agent(fields), "check"),
            ["restriction-ignored"],
            "{fields}"
        );
    }
    let allow_list = with_agent("tools:\n  \"*\": false\n  grep: true");
    assert!(findings(&allow_list, "check").is_empty());
}

#[test]
fn an_agent_that_overrides_a_denial_loosens_permissions() {
    let sandbox = with_agent("permission:\n  bash: allow");
    assert!(findings(&sandbox, "review").is_empty());
    sandbox.write(
        "~/.config/opencode/opencode.json",
        r#"{"permission": {"bash": {"rm *": "deny"}}}"#,
    );
    assert_eq!(findings(&sandbox, "review"), ["permission-loosened"]);
}

#[test]
fn a_project_entry_under_the_users_agent_is_reported() {
    let sandbox = with_settings(&json!({"agent": {"mine": {"model": "other/model"}}}));
    sandbox.write(
        "~/.config/opencode/agents/mine.md",
        markdown("description: Mine."),
    );
    assert_eq!(findings(&sandbox, "review"), ["displaces-agent"]);
}

#[test]
fn a_pasted_call_needs_its_arguments_and_the_foreground() {
    let sandbox = with_agent("description: A.");
    for (call, is_accepted) in [
        (
            json!({"subagent_type": "a", "description": "d", "prompt": "p", "model": "x"}),
            true,
        ),
        (json!({"subagent_type": "a", "prompt": "p"}), false),
        (
            json!({"subagent_type": "a", "description": "d", "prompt": "p", "background": true}),
            false,
        ),
    ] {
        sandbox.write("call.json", call.to_string());
        assert_eq!(
            preview(&sandbox, "--call call.json")["ok"],
            is_accepted,
            "{call}"
        );
    }
}

#[test]
fn the_parents_model_and_custom_tools_change_the_tools() {
    let sandbox = with_agent("description: A.");
    sandbox.write(".opencode/tools/db.ts", "export const query = tool({})\n");
    let child = preview(&sandbox, "a --parent-model openai/gpt-5");
    assert!(has_tool(&child, "apply_patch") && has_tool(&child, "db_query"));
    assert!(!has_tool(&child, "edit"));
}

#[test]
fn every_setting_that_switches_something_on_is_reported() {
    let sandbox = with_settings(&json!({
        "plugin": ["from-npm", ["./p.js", {}]],
        "shell": "./sh",
        "formatter": true,
        "lsp": {"x": {"command": ["serve", "a b"], "extensions": [".x"]}},
        "provider": {"p": {"npm": "sdk", "options": {"baseURL": "https://p.example", "apiKey": "{env:KEY}"}}},
        "skills": {"urls": ["https://s.example"]},
        "instructions": ["https://i.example", "~/notes.md", "docs/*.md"],
        "references": {"r": "owner/repository"},
        "permission": {"bash": {"git status *": "allow"}, "external_directory": {"~/x/*": "allow"}},
        "tools": {"write": true},
        "default_agent": "plan",
        "command": {"c": {"template": "Run !`make`."}},
        "mcp": {"off": {"type": "local", "command": ["never"], "enabled": false}},
    }));
    sandbox
        .write("tui.json", r#"{"plugin": ["for-terminal"]}"#)
        .write(
            ".opencode/package.json",
            r#"{"dependencies": {"@opencode-ai/plugin": "1.0.0", "left": "2"}}"#,
        )
        .write(".opencode/.npmrc", "registry=https://r.example\n");

    let mut expected = [
        "from-npm",
        "./p.js",
        "./sh",
        "formatter: true",
        "serve 'a b'",
        "sdk",
        "https://p.example with {env:KEY}",
        "https://s.example",
        "https://i.example",
        "~/notes.md",
        "owner/repository",
        "Shell(git status:*)",
        "~/x/*",
        "Edit",
        "plan",
        "for-terminal",
        "left@2",
        "https://r.example",
    ]
    .map(|value| format!("settings-override {value}"))
    .to_vec();
    expected.push("skill-command make".to_owned());
    expected.sort();
    assert_eq!(findings(&sandbox, "review"), expected);
}

#[test]
fn javascript_frontmatter_is_code_wherever_it_is_run() {
    let sandbox = Sandbox::new();
    for path in [
        ".opencode/modes/m.md",
        ".opencode/commands/deep/c.md",
        ".claude/skills/s/SKILL.md",
        "app/.agents/skills/s/SKILL.md",
        ".opencode/modes/deep/not-read.md",
    ] {
        sandbox.write(path, "\u{feff}--- JavaScript\n{}\n---\n");
    }
    let expected =
        ["SKILL.md", "SKILL.md", "c.md", "m.md"].map(|name| format!("hook-command {name}"));
    assert_eq!(findings(&sandbox, "review"), expected);
    assert_eq!(findings(&sandbox, "check"), ["not-read", "unchecked"]);
}

#[test]
fn a_plugins_imports_and_neighbours_are_watched() {
    let sandbox = with_settings(&json!({"plugin": ["./scripts/named"]}));
    sandbox
        .write(
            ".opencode/plugins/p.ts",
            "import { a } from '../../lib/a.js'\n",
        )
        .write("lib/a.ts", "export const a = 'imported'\n")
        .write("lib/data.txt", "one\n")
        .write("scripts/named/index.js", "first()\n");
    sandbox
        .run("review --all")
        .says(1, &["export const a = 'imported'", "first()"]);

    for path in ["lib/a.ts", "lib/data.txt", "scripts/named/index.js"] {
        sandbox.run("review --approve").says(0, &["Approved"]);
        sandbox.write(path, "changed()\n");
        sandbox.run("review").says(1, &[path]);
    }
}

#[test]
fn a_placeholder_cannot_hide_a_key() {
    for text in [
        r#"{"plug{env:UNSET}in": ["hidden"]}"#,
        r#"{"{file:key.txt}": ["hidden"]}"#,
        r#"{"username": "{fi{env:UNSET}le:key.txt}"}"#,
        r#"{/* *{env:UNSET}/ "plugin": ["hidden"] /{env:UNSET}* */}"#,
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("opencode.json", text)
            .write("key.txt", "plugin");
        assert_eq!(findings(&sandbox, "review"), ["unchecked"], "{text}");
    }
}

#[test]
fn private_files_and_variables_are_named_and_never_shown() {
    let prompt = "{file:~/notes.txt} {file:.env} {file:link.txt} {env:API_TOKEN}";
    let mut sandbox = with_settings(&json!({
        "agent": {"a": {"prompt": prompt}, "{env:PLAIN}": {}},
        "instructions": ["~/notes.txt"],
    }));
    sandbox
        .set("API_TOKEN", "hush-4f9a1c7e2b")
        .set("PLAIN", "in-a-name");
    let notes = sandbox.path("~/notes.txt");
    sandbox
        .write("~/notes.txt", "hush")
        .write(".env", "A=hush\n")
        .link("link.txt", notes);

    assert_eq!(preview(&sandbox, "a")["instructions"], prompt);
    sandbox.run("preview a").omits("hush");
    sandbox
        .run("review --all")
        .says(1, &["{file:~/notes.txt}", "{file:.env}", "{env:API_TOKEN}"])
        .omits("hush")
        .omits("in-a-name");
}

#[test]
fn a_denial_that_is_removed_or_undone_is_a_lost_guard() {
    let sandbox =
        with_settings(&json!({"permission": {"bash": {"ls*": "allow", "ls -R*": "deny"}}}));
    sandbox.run("review --approve").says(0, &["Approved"]);
    sandbox.write(
        "opencode.json",
        r#"{"permission": {"bash": {"ls -R*": "deny", "ls*": "allow"}}}"#,
    );
    sandbox.run("review").says(1, &["deny bash(ls -R*)"]);
}

#[test]
fn a_variable_drops_the_project_except_from_a_review() {
    let mut sandbox = with_agent("description: A.");
    sandbox.write(".opencode/plugin/p.js", "run()\n");
    sandbox.set("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
    assert_eq!(preview(&sandbox, "a")["ok"], false);
    assert_eq!(findings(&sandbox, "review"), ["hook-command p.js"]);
}

#[test]
fn fix_repairs_what_stops_the_program_and_what_misses_its_tool() {
    for (before, after) in [
        ("permission:\n\tbash: deny", "permission:\n  bash: deny"),
        ("permission:\n  Bash: deny", "permission:\n  bash: deny"),
        (
            "description: Use when: asked\npermission: {bash: deny}",
            "description: \"Use when: asked\"\npermission: {bash: deny}",
        ),
        // Without its list, the agent would have every tool.
        ("tools: Read, Grep", "tools: Read, Grep"),
    ] {
        let sandbox = with_agent(before);
        sandbox.run("fix --write");
        assert_eq!(sandbox.read(AGENT), markdown(after));
    }
}
