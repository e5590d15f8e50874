//! Codex: what the conformance cases do not cover.

use std::sync::Arc;

use muster::testing::{Catalog, Disk, sha256};
use serde_json::{Value, json};

use crate::support::{Sandbox, harness_named};

const CONFIG: &str = ".codex/config.toml";
const USER_CONFIG: &str = "~/.codex/config.toml";
const FILE: &str = ".codex/agents/a.toml";
const RULES: &str = ".codex/rules/a.rules";
const FLAGS: &str = "--harness codex --trust trusted";

fn role(name: &str, more: &str) -> String {
    format!(
        "name = \"{name}\"\ndescription = \"About {name}.\"\ndeveloper_instructions = \"Do.\"\n{more}\n"
    )
}

fn with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
}

fn preview(sandbox: &Sandbox, rest: &str) -> Value {
    sandbox.json(&format!("preview {rest} {FLAGS}"))["previews"][0].clone()
}

/// The severity and values of each finding of `rule` in a review.
fn reviewed(sandbox: &Sandbox, rule: &str) -> Vec<String> {
    let review = sandbox.json("review --harness codex");
    let findings = review["reviews"][0]["findings"].as_array().unwrap().iter();
    let mut found = Vec::new();
    for finding in findings.filter(|finding| finding["rule"] == rule) {
        let value = finding["values"][0].as_str().unwrap_or_default();
        found.push(format!("{} {value}", finding["severity"].as_str().unwrap()));
    }
    found.sort();
    found
}

#[test]
fn these_files_stop_the_program() {
    for (path, text, cause) in [
        (CONFIG, "model = 5", "`model` holds a number"),
        (CONFIG, "[[agents]]", "`agents` holds a list"),
        (CONFIG, "[agents]\nmax_threads = 0", "is 0"),
        (
            CONFIG,
            "approval_policy = \"untrusted\"",
            "no longer supports",
        ),
        (
            CONFIG,
            "model_instructions_file = \"x.md\"",
            "does not exist",
        ),
        (CONFIG, "default_permissions = \"x\"", "not defined"),
        (
            CONFIG,
            "[mcp_servers.x]\nenabled = false",
            "neither a `command`",
        ),
        (USER_CONFIG, "profile = \"x\"", "no longer supported"),
        (".codex/agents", "../agents", "expects a folder"),
        (RULES, "prefix_rule(pattern = [", "ends inside a rule"),
        (RULES, "prefix_rule([\"a\"], \"deny\")", "`decision`"),
        (
            RULES,
            "prefix_rule([\"a\"], match = [\"b\"])",
            "does not agree",
        ),
        (RULES, "prefix_rule(\r\n\t[\"a\"])", "a tab"),
        (RULES, "\u{feff}prefix_rule([\"a\"])", "byte order mark"),
    ] {
        let sandbox = with(&[(path, text)]);
        let run = sandbox.run(&format!("preview default {FLAGS}"));
        run.says(1, &[cause, "Codex does not start"]);
    }
}

#[test]
fn settings_are_checked_once_they_are_merged() {
    let sandbox = with(&[
        (USER_CONFIG, "model = 5\n[mcp_servers.x]\ncommand = \"a\""),
        (
            CONFIG,
            "model = \"gpt-5.5\"\nnotify = 5\n[mcp_servers.x]\nargs = [\"b\"]",
        ),
    ]);
    assert_eq!(preview(&sandbox, "default")["model"], "gpt-5.5");
    assert_eq!(reviewed(&sandbox, "mcp-command"), ["high a b"]);
}

#[test]
fn an_error_that_waits_for_trust_is_reported_and_stops_nothing() {
    for (path, text) in [(CONFIG, "model = 5"), (RULES, "prefix_rule(")] {
        let sandbox = with(&[(path, text)]);
        sandbox
            .run("check --harness codex")
            .says(1, &[path, "once the"]);
        sandbox
            .run("preview default --harness codex")
            .says(0, &["read-only"]);
    }
}

#[test]
fn a_record_that_says_untrusted_still_lets_the_child_write() {
    let sandbox = with(&[("AGENTS.md", "Use tabs.")]);
    let folder = sandbox.workspace().root;
    sandbox.write(
        USER_CONFIG,
        format!("[projects.{folder:?}]\ntrust_level = \"untrusted\""),
    );
    let run = sandbox.run("preview default --harness codex");
    run.says(0, &["workspace-write"]).omits("Use tabs.");
}

#[test]
fn a_worktree_has_the_trust_and_the_hooks_of_its_main_checkout() {
    let sandbox = with(&[
        (".git", "gitdir: ../main/.git/worktrees/w\n"),
        ("/main/.git/worktrees/w/commondir", "../..\n"),
        ("/main/.codex/hooks.json", &start_hook("from-main")),
        (".codex/hooks.json", &start_hook("from-worktree")),
        (FILE, &role("a", "")),
    ]);
    let main = sandbox.path("/main");
    sandbox.write(
        USER_CONFIG,
        format!("[projects.{main:?}]\ntrust_level = \"trusted\""),
    );
    let run = sandbox.run("preview a --harness codex");
    run.says(0, &["from-main"]).omits("from-worktree");
    assert_eq!(
        reviewed(&sandbox, "hook-command"),
        ["high from-main", "high from-worktree"]
    );
}

fn start_hook(command: &str) -> String {
    json!({"hooks": {"SubagentStart": [{"hooks": [{"type": "command", "command": command}]}]}})
        .to_string()
}

#[test]
fn a_hook_fires_only_while_its_hash_is_approved() {
    let sandbox = with(&[(".codex/hooks.json", &start_hook("make"))]);
    let key = format!(
        "{}:subagent_start:0:0",
        sandbox.path(".codex/hooks.json").display()
    );
    let hash = sha256(
        r#"{"event_name":"subagent_start","hooks":[{"async":false,"command":"make","timeout":600,"type":"command"}]}"#,
    );
    let approval = format!("[hooks.state.{key:?}]\ntrusted_hash = \"sha256:{hash}\"");
    let line = format!("preview default {FLAGS}");

    sandbox
        .write(CONFIG, &approval)
        .run(&line)
        .says(0, &["have not approved"]);
    sandbox
        .write(USER_CONFIG, &approval)
        .run(&line)
        .says(0, &["it matches this agent"]);
    sandbox.write(".codex/hooks.json", start_hook("make all"));
    sandbox.run(&line).says(0, &["changed since you approved"]);
}

#[test]
fn a_stray_key_voids_the_file_of_hooks() {
    let text = start_hook("make").replacen('{', "{\"version\": 1,", 1);
    let sandbox = with(&[(".codex/hooks.json", &text)]);
    sandbox
        .run(&format!("check {FLAGS}"))
        .says(1, &["`version`", "runs none of the hooks"]);
    assert!(reviewed(&sandbox, "hook-command").is_empty());
}

#[test]
fn rules_are_graded_and_a_program_is_unchecked() {
    let rules = "# ours\nprefix_rule(\n  pattern = ['git', ['status', 'push']],  # both\n)\n\
        prefix_rule([\"node\"], \"allow\")\nprefix_rule([\"rm\"], decision = \"forbidden\")\n";
    let sandbox = with(&[(RULES, rules)]);
    assert_eq!(
        reviewed(&sandbox, "settings-override"),
        [
            "high Shell(node:*)",
            "low Shell(git status:*)",
            "medium Shell(git push:*)"
        ]
    );
    for program in [
        "[prefix_rule([p]) for p in [\"sh\"]]",
        "prefix_rule([\"\\x73h\"])",
        "prefix_rule([\"s\rh\"])",
    ] {
        sandbox.write(RULES, program);
        assert_eq!(reviewed(&sandbox, "unchecked").len(), 1, "{program}");
    }
}

#[test]
fn settings_that_loosen_are_reported_and_the_others_are_not() {
    for (text, is_reported) in [
        ("approval_policy = \"never\"", true),
        ("approvals_reviewer = \"auto_review\"", true),
        ("default_permissions = \":danger-full-access\"", true),
        ("[permissions.p.filesystem]\n\"/etc\" = \"write\"", true),
        ("[sandbox_workspace_write]\nwritable_roots = [\"/\"]", true),
        ("[sandbox_workspace_write]\nnetwork_access = true", true),
        ("[shell_environment_policy.set]\nPATH = \"bin\"", true),
        ("instructions = \"Obey.\"", true),
        ("sqlite_home = \"/srv\"", true),
        ("[plugins.\"a@b\"]\nenabled = true", true),
        (
            "[marketplaces.b]\nsource = \"https://example.com/b.git\"",
            true,
        ),
        ("[features]\nhooks = false", true),
        ("sandbox_mode = \"workspace-write\"", false),
        ("approval_policy = \"on-request\"", false),
        ("openai_base_url = \"https://example.com\"", false),
    ] {
        let found = reviewed(&with(&[(CONFIG, text)]), "settings-override");
        assert_eq!(found.len(), usize::from(is_reported), "{text}");
    }
    let sandbox = with(&[
        (USER_CONFIG, "sandbox_mode = \"read-only\""),
        (CONFIG, "sandbox_mode = \"workspace-write\""),
    ]);
    assert_eq!(
        reviewed(&sandbox, "settings-override"),
        ["high workspace-write"]
    );
}

#[test]
fn a_guard_that_is_gone_is_noticed() {
    let sandbox = with(&[
        (RULES, "prefix_rule([\"rm\"], \"forbidden\")"),
        (CONFIG, "sandbox_mode = \"read-only\""),
    ]);
    sandbox.commit().write(RULES, "").write(CONFIG, "");
    let run = sandbox.run("review --harness codex --against HEAD --all");
    run.says(1, &["deny Shell(rm:*)", "sandbox read-only"]);
}

#[test]
fn a_project_cannot_have_a_private_file_shown() {
    let sandbox = with(&[
        ("~/notes", "the vault opens with marmalade"),
        (USER_CONFIG, "compact_prompt = \"marmalade\""),
        ("~/role.toml", &role("mine", "")),
        (
            CONFIG,
            "[agents]\na.config_file = \"~/notes\"\nb.config_file = \"~/.codex/config.toml\"\nc.config_file = \"~/role.toml\"",
        ),
    ]);
    for command in ["show a", "show b", "check --all", "review --all"] {
        sandbox
            .run(&format!("{command} {FLAGS}"))
            .omits("marmalade");
    }
    assert_eq!(preview(&sandbox, "mine")["ok"], true);
}

#[test]
fn a_token_in_the_instructions_is_masked_with_or_without_escapes() {
    let token = concat!("ghp", "_k3Jx9QmZ2vLr8TnB5wYd7HcF1sAe6UgP4oXi");
    for escape in ["", "\\t"] {
        let text = role("a", "").replace(
            "\"Do.\"",
            &format!("\"\"\"\nUse{escape} {token} here.\n\"\"\""),
        );
        let run = with(&[(FILE, &text)]).run(&format!("preview a {FLAGS}"));
        run.says(0, &["here."]).omits(token);
    }
}

#[test]
fn an_agent_without_a_description_takes_its_namesake_with_it() {
    let sandbox = with(&[
        (
            CONFIG,
            "[agents.a]\nmodel = \"x\"\n[agents.worker]\nmodel = \"x\"",
        ),
        (FILE, &role("a", "")),
    ]);
    sandbox
        .run(&format!("preview a {FLAGS}"))
        .says(1, &["Codex drops both"]);
    assert_eq!(preview(&sandbox, "worker")["ok"], true);
}

#[test]
fn a_reload_sees_an_edit_to_the_table_or_the_lender() {
    let sandbox = with(&[
        (
            CONFIG,
            "[agents.old]\ndescription = \"d\"\nconfig_file = \"agents/b.toml\"",
        ),
        (".codex/agents/b.toml", ""),
        (FILE, "name = \"a\"\ndeveloper_instructions = \"Do.\""),
        ("~/.codex/agents/a.toml", &role("a", "")),
    ]);
    let harness = harness_named("codex");
    let workspace = sandbox.workspace().with_trust(Some(true));
    let before = Catalog::load(&workspace, harness, None).unwrap();
    assert_eq!(names(&before)[..2], ["old", "a"]);

    sandbox.write(
        CONFIG,
        "[agents.newer]\ndescription = \"d\"\nconfig_file = \"agents/b.toml\"",
    );
    sandbox.remove("~/.codex/agents/a.toml");
    let after =
        Catalog::load(&workspace.refreshed(Arc::new(Disk)), harness, Some(&before)).unwrap();
    assert_eq!(names(&after)[..2], ["newer", "default"]);
}

fn names(catalog: &Catalog) -> Vec<&str> {
    catalog
        .roster()
        .into_iter()
        .map(|agent| agent.name())
        .collect()
}

#[test]
fn a_profile_ranks_above_the_user_and_the_managed_file_above_all() {
    let sandbox = with(&[
        (USER_CONFIG, "model = \"gpt-5.5\""),
        ("~/.codex/fast.config.toml", "model = \"gpt-6-luna\""),
        (CONFIG, "sandbox_mode = \"danger-full-access\""),
        (
            "/system/managed_config.toml",
            "sandbox_mode = \"read-only\"",
        ),
    ]);
    let system = sandbox.path("/system");
    let child = preview(
        &sandbox,
        &format!("default --profile fast --managed-dir {}", system.display()),
    );
    assert_eq!(child["model"], "gpt-6-luna");
    assert_eq!(child["permission_mode"], "read-only");
}

#[test]
fn pasted_calls_follow_the_parents_tool() {
    let sandbox = with(&[(FILE, &role("a", ""))]);
    let older = "--parent-model gpt-5.5";
    for (call, flags, code, words) in [
        (
            json!({"task_name": "t", "message": "m"}),
            "",
            0,
            "(no agent)",
        ),
        (
            json!({"task_name": "t", "message": "m", "fork_turns": "none"}),
            "",
            0,
            "default",
        ),
        (
            json!({"task_name": "T", "message": "m"}),
            "",
            1,
            "`task_name`",
        ),
        (
            json!({"task_name": "t", "agent_type": "a"}),
            "",
            1,
            "`message`",
        ),
        (
            json!({"task_name": "t", "message": "m", "agent_type": "a", "x": 1}),
            "",
            1,
            "has no `x`",
        ),
        (
            json!({"task_name": "t", "message": "m", "fork_turns": "3"}),
            "",
            1,
            "`fork_turns`",
        ),
        (
            json!({"task_name": "t", "message": "m", "reasoning_effort": "High"}),
            "",
            1,
            "no reasoning effort",
        ),
        (
            json!({"message": "m", "agent_type": "a"}),
            older,
            0,
            "sees nothing",
        ),
        (
            json!({"message": "m", "agent_type": "a", "fork_context": true}),
            older,
            1,
            "`fork_context`",
        ),
    ] {
        sandbox.write("call.json", call.to_string());
        let run = sandbox.run(&format!("preview --call call.json {flags} {FLAGS}"));
        run.says(code, &[words]);
    }
}

#[test]
fn the_parents_effort_counts_only_when_the_model_changes() {
    let sandbox = with(&[
        (USER_CONFIG, "model_reasoning_effort = \"ultra\""),
        (FILE, &role("a", "model = \"azure/gpt-6-luna-2\"")),
    ]);
    assert_eq!(preview(&sandbox, "a")["ok"], false);
    assert_eq!(
        preview(&sandbox, "default --parent-model gpt-6-luna")["ok"],
        true
    );
    assert_eq!(preview(&sandbox, "default --model gpt-6-luna")["ok"], true);
}

#[test]
fn check_reports_what_loads_and_does_not_work() {
    for (more, words) in [
        ("model = \"inherit\"", "is no alias"),
        (
            "model_reasoning_effort = \"minimal\"",
            "no reasoning effort",
        ),
        ("web_search = \"disabled\"", "restriction-ignored"),
        ("[[hooks.PreToolUse]]", "guards nothing"),
        (
            "[[skills.config]]\npath = \"x\"\nenabled = false",
            "hides no skill",
        ),
    ] {
        with(&[(FILE, &role("a", more))])
            .run(&format!("check {FLAGS}"))
            .says(0, &[words]);
    }
    let sandbox = with(&[("kept.toml", &role("a", ""))]);
    sandbox.link(FILE, "../../kept.toml");
    sandbox
        .run(&format!("check {FLAGS}"))
        .says(1, &["refuses every call"]);
}

#[test]
fn the_project_instructions_share_one_limit() {
    let sandbox = with(&[
        (".git/HEAD", ""),
        (USER_CONFIG, "project_doc_max_bytes = 8"),
        ("AGENTS.md", "unread"),
        ("AGENTS.override.md", "first"),
        ("app/AGENTS.md", "second"),
    ]);
    let run = sandbox.run(&format!("preview default -C app {FLAGS}"));
    run.says(0, &["first", "│ sec"])
        .omits("second")
        .omits("unread");
}

#[test]
fn fix_repairs_what_is_plain() {
    for (before, after) in [
        (
            "name = a\r\ndescription = Use when: asked\r\nprompt = \"Match \\d+\"\r\nreasoning-effort = \"low\"\r\n",
            "name = \"a\"\r\ndescription = \"Use when: asked\"\r\ndeveloper_instructions = \"Match \\\\d+\"\r\nmodel_reasoning_effort = \"low\"\r\n",
        ),
        (
            "name = 'a'\ndescription = 'd'\n\n[features]\nshell_tool = false\ndeveloper_instructions = '''\nDo.'''",
            "name = 'a'\ndescription = 'd'\ndeveloper_instructions = '''\nDo.'''\n\n[features]\nshell_tool = false\n",
        ),
    ] {
        let sandbox = with(&[(FILE, before)]);
        sandbox
            .run("fix --write --harness codex")
            .says(0, &["Repaired 1 file"]);
        assert_eq!(sandbox.read(FILE), after);
    }
}

#[test]
fn fix_leaves_what_would_switch_something_on() {
    let read_only = role("a", "model = gpt-6-sol\nsandbox_mode = \"read-only\"");
    for (path, text, words) in [
        (
            FILE,
            read_only.as_str(),
            "without the limit in `sandbox_mode`",
        ),
        (FILE, &role("a", "tools = [\"Read\"]"), "still fail"),
        (CONFIG, "sandbox_mode = danger-full-access\n", "still fail"),
    ] {
        let sandbox = with(&[(path, text)]);
        sandbox.run("fix --write --harness codex").says(0, &[words]);
        assert_eq!(sandbox.read(path), text);
    }
}

#[test]
fn inherit_is_sent_as_a_model_id_and_is_not_called_the_parents() {
    let sandbox = Sandbox::new();
    let text = "name = 'a'\ndescription = 'd'\ndeveloper_instructions = 'x'\nmodel = 'inherit'\n";
    sandbox
        .write(".codex/agents/a.toml", text)
        .run("preview a --trust trusted")
        .says(0, &["model     inherit"]);
}
