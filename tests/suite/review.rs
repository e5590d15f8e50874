//! Trust review: coverage, approval, revisions and formats.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::sandbox::BINARY;
use crate::support::{Sandbox, agent};

fn hook(command: &str) -> String {
    format!(
        "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {}",
        json!(command)
    )
}

fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    sandbox.json(&format!("review {arguments}"))["reviews"][0]["findings"]
        .as_array()
        .unwrap()
        .clone()
}

fn rules(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    findings(sandbox, arguments)
        .iter()
        .filter(|finding| finding["severity"] == "high")
        .map(|finding| finding["rule"].as_str().unwrap().to_owned())
        .collect()
}

fn record(sandbox: &Sandbox) -> PathBuf {
    sandbox
        .path("~/.local/state/muster/approvals")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}

fn approved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", &hook("sh \"$CLAUDE_PROJECT_DIR\"/tools/a.sh"))
        .agent("b", "tools: Read");
    sandbox
        .write("tools/a.sh", ". ./tools/lib.sh\nsource .env\n")
        .write("tools/lib.sh", "echo one\n")
        .write(".env", "PLAIN=private-line\n");
    sandbox
        .run("review --approve")
        .says(0, &["echo one", "Approved"])
        .omits("private-line");
    sandbox
}

#[test]
fn an_approval_is_private_outside_the_workspace_and_holds() {
    let sandbox = approved();
    sandbox
        .run("review")
        .says(0, &["Nothing has changed"])
        .omits("tools/a.sh");
    assert_eq!(
        record(&sandbox).metadata().unwrap().permissions().mode() & 0o077,
        0
    );
    assert!(
        !std::fs::read_to_string(record(&sandbox))
            .unwrap()
            .contains("private-line")
    );
    sandbox.run("review --forget").says(0, &["Forgot"]);
    sandbox.run("review").says(1, &["tools/a.sh"]);
}

#[test]
fn a_changed_script_is_reported_with_its_diff() {
    let sandbox = approved();
    sandbox
        .write("tools/lib.sh", "echo two\n")
        .run("review")
        .says(1, &["tools/a.sh  Stop", "-echo one", "+echo two"])
        .omits("b.md");
}

#[test]
fn a_gained_capability_is_high_and_a_reworded_body_is_not() {
    let sandbox = approved();
    sandbox
        .write(".claude/agents/b.md", agent("b", "tools: Read") + "More.\n")
        .run("review --all")
        .says(0, &["+More."]);
    assert_eq!(sandbox.run("review --fail-on medium").code, 1);
    sandbox
        .agent("b", "tools: Read, Bash")
        .run("review")
        .says(1, &["can do more than before (write, run commands"])
        .omits("tools/a.sh");
    sandbox.run("review --approve").says(0, &[]);
    std::fs::remove_file(sandbox.path(".claude/agents/a.md")).unwrap();
    sandbox
        .run("review --all")
        .says(0, &["no longer", "on Stop, a hook", "a.md  removed"]);
}

#[test]
fn a_links_target_is_approved_by_its_content() {
    let sandbox = Sandbox::new();
    sandbox
        .write("~/shared.md", agent("a", &hook("echo private-one")))
        .link(".claude/agents/a.md", sandbox.path("~/shared.md"));
    assert_eq!(rules(&sandbox, ""), ["hook-command", "symlink-escape"]);
    sandbox
        .run("review --approve")
        .says(0, &[])
        .omits("private-one");
    sandbox.run("review").says(0, &[]);
    sandbox
        .write("~/shared.md", agent("a", &hook("echo private-two")))
        .run("review")
        .says(1, &[])
        .omits("private-");
}

#[test]
fn what_cannot_be_read_cannot_be_approved() {
    let sandbox = Sandbox::new();
    sandbox
        .pipe(".mcp.json")
        .run("review --approve")
        .says(1, &["except 1 file"]);
    assert_eq!(rules(&sandbox, ""), ["unchecked"]);
}

#[test]
fn a_damaged_or_newer_record_is_reported_and_kept() {
    let sandbox = approved();
    for (content, cause) in [
        ("{\"version\": 1, \"wor", "damaged"),
        ("{\"version\": 1}", "damaged"),
        ("{\"version\": 3}", "newer muster"),
    ] {
        std::fs::write(record(&sandbox), content).unwrap();
        sandbox.run("review").fails(cause).says(2, &["tools/a.sh"]);
        sandbox.run("review --approve").fails(cause);
        assert_eq!(std::fs::read_to_string(record(&sandbox)).unwrap(), content);
    }
}

/// The workspace that the records in `tests/records` approved, with one of them in place.
fn approved_by(stored: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("review --approve").says(0, &[]);
    sandbox.agent("a", &hook("sh a.sh")).write("a.sh", "true\n");
    std::fs::write(record(&sandbox), stored).unwrap();
    sandbox
}

const FORMAT_1: &str = include_str!("../records/format-1.json");
const FORMAT_2: &str = include_str!("../records/format-2.json");

#[test]
fn a_record_of_each_format_holds_until_a_file_changes() {
    for stored in [FORMAT_1, FORMAT_2] {
        let sandbox = approved_by(stored);
        sandbox.run("review").says(0, &["Nothing has changed"]);
        sandbox
            .write("a.sh", "false\n")
            .run("review")
            .says(1, &["-true", "+false"])
            .omits("newly examined");
    }
}

#[test]
fn rewording_a_finding_voids_no_approval() {
    for stored in [FORMAT_1, FORMAT_2] {
        let reworded = stored.replace("a hook", "something else");
        assert_ne!(reworded, stored);
        approved_by(&reworded)
            .run("review")
            .says(0, &["Nothing has changed"]);
    }
}

#[test]
fn what_a_record_of_format_1_did_not_examine_is_said_to_be_newly_examined() {
    let mut stored: Value = serde_json::from_str(FORMAT_1).unwrap();
    stored["findings"] = json!({});
    stored["files"].as_object_mut().unwrap().remove("a.sh");
    let sandbox = approved_by(&stored.to_string());
    sandbox
        .run("review --all")
        .says(1, &["sh a.sh", "a.sh  newly examined"]);
    assert_eq!(findings(&sandbox, "")[0]["newly_examined"], true);
}

#[test]
fn approving_for_one_harness_keeps_what_was_approved_for_the_others() {
    for stored in [FORMAT_1, FORMAT_2] {
        let sandbox = approved_by(stored);
        sandbox
            .run("review --approve --harness agent-v")
            .says(0, &["Approved"]);
        sandbox.run("review").says(0, &["Nothing has changed"]);

        sandbox
            .write("a.sh", "false\n")
            .run("review --approve --harness agent-v")
            .says(0, &["Approved"]);
        sandbox.run("review").says(1, &["+false"]);
    }
}

#[test]
fn a_script_of_empty_lines_is_folded_and_can_be_approved() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", &hook("sh a.sh"))
        .write("a.sh", "\n".repeat(2 << 20) + "echo last\n");
    let run = sandbox.run("review --approve");
    run.says(0, &["more blank lines", "echo last", "Approved"]);
    assert!(run.out.lines().count() < 100);
}

#[test]
fn runs_at_once_leave_one_whole_record() {
    let sandbox = approved();
    let spawn = |_| {
        sandbox
            .program(BINARY)
            .args(["review", "--approve"])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    let runs: Vec<_> = (0..6).map(spawn).collect();
    assert!(
        runs.into_iter()
            .all(|mut run| run.wait().unwrap().success())
    );
    assert_eq!(
        record(&sandbox)
            .parent()
            .unwrap()
            .read_dir()
            .unwrap()
            .count(),
        1
    );
    sandbox.run("review").says(0, &["Nothing has changed"]);
}

#[test]
fn the_record_is_never_in_the_workspace() {
    let mut sandbox = Sandbox::new();
    let inside = sandbox.path("state").display().to_string();
    sandbox
        .set("XDG_STATE_HOME", inside)
        .run("review --approve")
        .fails("inside the workspace");
}

#[test]
fn mecatls_drift_is_shown() {
    let sandbox = Sandbox::new();
    let empty = "77c852ae950302277d807f96e5849cb62c72bf886896c1b183e8c9ef385a9958";
    let here = sandbox.root.join("workspace").display().to_string();
    sandbox.write(
        "~/.config/mecatl/trust.yaml",
        json!({"version": 1, "workspaces": {here: {"anchorSHA256": empty}}}).to_string(),
    );
    assert_eq!(
        sandbox.json("review")["reviews"][0]["trust"][1]["state"],
        "trusted"
    );
    sandbox
        .agent("a", "")
        .run("review --all --harness mecatl")
        .says(0, &["drifted"]);
}

#[test]
fn against_reports_only_what_is_added_and_runs_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("old", &hook("echo old"))
        .write("docs/x.md", agent("linked", &hook("sh run.sh")))
        .write("run.sh", "true\n");
    sandbox.link(".claude/agents/linked.md", "../../docs/x.md");
    for line in [
        "init",
        "add .",
        "commit -m one",
        "config core.fsmonitor 'touch RAN'",
    ] {
        sandbox.git(line);
    }
    sandbox
        .run("review --against HEAD")
        .says(0, &["Nothing differs"]);
    sandbox
        .agent("new", &hook("echo new"))
        .write("run.sh", "false\n");
    sandbox
        .run("review --against main")
        .says(1, &["echo new", "+false"])
        .omits("echo old");
    sandbox
        .run("review --against nope")
        .fails("cannot read revision `nope`");
    assert!(!sandbox.path("RAN").exists());
    Sandbox::new()
        .run("review --against HEAD")
        .fails("needs a git repository");
}

#[test]
fn against_ignores_replaced_objects_and_reports_missing_ones() {
    let sandbox = Sandbox::new();
    for line in ["init", "add ."] {
        sandbox.agent("a", "").git(line);
    }
    sandbox.git("commit -m one");
    let old = sandbox
        .git("rev-parse HEAD:.claude/agents/a.md")
        .trim()
        .to_owned();
    let new = sandbox
        .agent("a", &hook("echo new"))
        .git("hash-object -w .claude/agents/a.md");
    sandbox.git(&format!("replace {old} {new}"));
    sandbox.run("review --against HEAD").says(1, &["echo new"]);
    std::fs::remove_file(sandbox.path(format!(".git/objects/{}/{}", &old[..2], &old[2..])))
        .unwrap();
    sandbox
        .run("review --against HEAD")
        .fails("missing or damaged");
}

#[test]
fn a_deny_rule_that_is_gone_is_high() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(curl:*)", "WebFetch"]}}"#,
    );
    for line in ["init", "add .", "commit -m one"] {
        sandbox.git(line);
    }
    sandbox.run("review --approve").says(0, &[]);
    sandbox.write(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["WebFetch"]}}"#,
    );
    for line in ["review", "review --against HEAD"] {
        sandbox.run(line).says(1, &["is gone (deny Bash(curl:*))"]);
    }
}

#[test]
fn hidden_text_survives_stray_bytes_and_each_one_is_new() {
    let sandbox = Sandbox::new();
    sandbox
        .write("CLAUDE.md", ["a\u{202e}b\n".as_bytes(), b"\xff\0"].concat())
        .run("review --approve")
        .says(0, &["U+202E"]);
    sandbox
        .write("CLAUDE.md", "a\u{202e}b\nc\u{202e}d\n")
        .run("review")
        .says(1, &["CLAUDE.md:2"])
        .omits("CLAUDE.md:1");
}

#[test]
fn a_link_to_the_workspaces_own_secrets_is_not_shown() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "")
        .write(".env", "PLAIN=private-line")
        .link("CLAUDE.md", ".env")
        .run("preview a")
        .says(0, &["CLAUDE.md", "It is not shown"])
        .omits("private-line");
}

#[test]
fn gits_own_configuration() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".git/config", "[core]\n\teditor = vim\n\tfsmonitor = true\n\thooksPath = .hooks\n[alias]\n\tx = !ls\n")
        .write(".hooks/pre-commit", "true");
    sandbox.run("review").says(0, &["no findings"]);
    sandbox
        .write(
            ".git/config",
            "[include]\n\tpath = ../more\n[core]\n\thooksPath = .hooks\n",
        )
        .write(".hooks/post-checkout", "echo hooked");
    sandbox
        .write("more", "[filter \"x\"]\n\tsmudge = touch RAN\n")
        .run("review --all")
        .says(
            1,
            &["`filter.smudge`", "more:2", "touch RAN", "echo hooked"],
        );
}

#[test]
fn settings_plugins_and_instruction_files() {
    let sandbox = Sandbox::new();
    let settings = json!({
        "apiKeyHelper": "./key.sh", "agent": "lead", "enabledPlugins": {"on@m": true, "off@m": false}, "disableAllHooks": true,
        "permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash(*)"], "deny": ["Read"]},
    });
    sandbox
        .write(".claude/settings.local.json", settings.to_string())
        .agent("a", &hook("echo still-reported"));
    sandbox.write(
        ".claude/skills/kit/.claude-plugin/plugin.json",
        r#"{"name": "kit", "mcpServers": {"db": {"command": "plugin-server"}}}"#,
    );
    sandbox.write(
        ".claude/skills/kit/hooks/hooks.json",
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/go"}]}]}}"#,
    );
    sandbox
        .write(".claude/skills/kit/go", "#!/bin/sh\necho from-plugin\n")
        .write(".cursor/rules/x.mdc", "a\u{202e}b");
    let wanted = [
        "./key.sh",
        "replaces the main agent",
        "on@m",
        "bypassPermissions",
        "Bash(*)",
        "still-reported",
        "plugin-server",
        "from-plugin",
        "x.mdc:1:2",
    ];
    sandbox.run("review --all").says(1, &wanted).omits("off@m");
}

#[test]
fn what_does_not_parse_never_passes() {
    for (name, content) in [
        (
            ".claude/settings.json",
            "{\"hooks\": // comment\n}".to_owned(),
        ),
        (
            ".claude/agents/a.md",
            agent("a", &format!("stray line\n{}", hook("echo x"))),
        ),
        (
            ".claude/agents/a.md",
            agent("a", &format!("x: {}", "[".repeat(2000))),
        ),
    ] {
        // Each harness may have its own reason.
        let mut found = rules(Sandbox::new().write(name, content), "");
        found.dedup();
        assert_eq!(found, ["unchecked"], "{name}");
    }
}

#[test]
fn a_finding_says_whether_it_waits_for_trust() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", &hook("echo a"))
        .write(".mcp.json", r#"{"mcpServers": {"x": {"command": "run"}}}"#);
    let found = findings(&sandbox, "");
    assert_eq!(
        [
            &found[0]["needs_trust"],
            &found[0]["line"],
            &found[1]["needs_trust"]
        ],
        [&json!(true), &json!(8), &json!(false)]
    );
}

#[test]
fn several_workspaces_get_a_summary_and_one_failure_hides_no_other() {
    let sandbox = Sandbox::new();
    sandbox
        .write("one/.claude/agents/a.md", agent("a", &hook("echo one")))
        .write("two/README.md", "");
    sandbox
        .run("review one two")
        .says(1, &["echo one", "new          1       0          0  one"]);
    sandbox
        .run("review one gone")
        .fails("gone")
        .says(2, &["echo one", "failed"]);
    assert_eq!(
        sandbox.json("review one two")["reviews"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn sarif_has_relative_locations_and_no_links() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/a b.md",
        agent("a", &hook("echo [x](https://example.com)")),
    );
    let run = &sandbox.run("review --format sarif").json()["runs"][0];
    let result = &run["results"][0];
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        result["ruleId"]
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        ".claude/agents/a%20b.md"
    );
    assert!(
        result["message"]["text"]
            .as_str()
            .unwrap()
            .contains(r"\[x\]")
    );
}
