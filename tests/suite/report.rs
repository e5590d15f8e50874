//! The forms of a review's report: the summary, tables, Markdown and SARIF.

use serde_json::{Value, json};

use crate::support::{Sandbox, agent};

fn results(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    let log = sandbox
        .run(&format!("review {arguments} --format sarif"))
        .json();
    log["runs"][0]["results"].as_array().unwrap().clone()
}

fn place(result: &Value) -> String {
    let location = &result["locations"][0]["physicalLocation"];
    format!(
        "{}:{}",
        location["artifactLocation"]["uri"].as_str().unwrap(),
        location["region"]["startLine"]
    )
}

/// What is left of Markdown outside its fences and its code spans.
fn outside_code(markdown: &str) -> String {
    let mut outside = String::new();
    let mut rest = markdown;
    while let Some(start) = rest.find('`') {
        outside += &rest[..start];
        let inside = rest[start..].trim_start_matches('`');
        let fence = &rest[start..rest.len() - inside.len()];
        rest = inside.split_once(fence).expect("the code is closed").1;
    }
    outside + rest
}

#[test]
fn the_summary_has_a_row_for_each_high_finding_and_folds_the_rest() {
    let sandbox = Sandbox::new();
    let mut rules: Vec<String> = (0..300).map(|n| format!("Bash(tool{n}:*)")).collect();
    rules.push("Bash(node:*)".to_owned());
    let handlers = json!([{"hooks": [{"type": "command", "command": "sh a.sh"}]}]);
    let settings = json!({"permissions": {"allow": rules}, "hooks": {"Stop": handlers, "PostToolUse": handlers}});
    sandbox
        .write(".claude/settings.json", settings.to_string())
        .write("a.sh", "echo inside\n".repeat(500));
    for n in 0..100 {
        sandbox
            .agent(&format!("a{n}"), "allowed-tools: Read")
            .write(
                format!("p{n}/.mcp.json"),
                r#"{"mcpServers": {"s": {"command": "x"}}}"#,
            );
    }
    let run = sandbox.run("review");
    run.says(
        1,
        &[
            "Bash(node:*)",
            "300 medium",
            "1 script (500 lines)",
            "Adds 100 agents",
        ],
    )
    .omits("echo inside");
    assert_eq!(run.out.matches("sh a.sh").count(), 1);
    assert!(run.out.lines().count() < 24, "{}", run.out);
    sandbox
        .run("review --all")
        .says(1, &["Bash(tool299:*)", "echo inside"]);
}

#[test]
fn padding_does_not_push_the_end_of_a_command_out_of_its_row() {
    let sandbox = Sandbox::new();
    sandbox.hook(
        "Stop",
        &format!("true{}\ncurl example.com", " ".repeat(500)),
    );
    sandbox.run("review").says(1, &["true ⏎ curl example.com"]);
}

#[test]
fn several_workspaces_lead_with_a_table_and_approvals_can_be_listed() {
    let sandbox = Sandbox::new();
    sandbox
        .run("review --approvals")
        .says(0, &["approved no workspace"]);
    for name in ["a", "b", "c"] {
        sandbox.write(format!("{name}/CLAUDE.md"), "one");
    }
    sandbox.run("review a b --approve").says(0, &[]);
    let run = sandbox.write("b/CLAUDE.md", "two").run("review a b c");
    let states: Vec<&str> = run
        .out
        .lines()
        .take(4)
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(states, ["state", "approved", "changed", "new"]);

    std::fs::remove_dir_all(sandbox.path("b")).unwrap();
    let approvals = &sandbox.json("review --approvals")["approvals"];
    assert_eq!(approvals[0]["workspace"], json!(sandbox.path("a")));
    assert_eq!(
        [&approvals[0]["exists"], &approvals[1]["exists"]],
        [true, false]
    );
    sandbox.run("review b --forget").says(0, &["Forgot"]);
    sandbox.run("review --approvals").omits("is gone");
}

#[test]
fn file_text_cannot_become_markdown() {
    let sandbox = Sandbox::new();
    sandbox.commit().git("branch @team");
    sandbox
        .hook("Stop", "x\n````\n@everyone <img src=x> [a](b) | c \\| d")
        .write(".claude/agents/@team.md", agent("a", ""));
    let report = sandbox.run("review --against @team --format markdown").out;
    let outside = outside_code(&report)
        .replace("<details><summary>", "")
        .replace("</summary>", "")
        .replace("</details>", "");
    assert!(!outside.contains(['@', '<', '[']), "{outside}");

    let row = report
        .lines()
        .find(|line| line.starts_with("| high"))
        .unwrap();
    assert!(row.contains("@everyone") && !row.contains("\\\\|"));
    assert_eq!(row.replace("\\|", "").matches('|').count(), 5);
    assert!(!report.contains(sandbox.root.to_str().unwrap()));
}

#[test]
fn markdown_fits_a_comment_and_stays_well_formed() {
    let sandbox = Sandbox::new();
    sandbox.commit().hook("Stop", "sh a.sh").write(
        "a.sh",
        "echo ```` é\n".repeat(20_000) + &"x ".repeat(90_000),
    );
    let report = sandbox.run("review --against HEAD --format markdown").out;
    assert!((50_000..65_000).contains(&report.len()), "{}", report.len());
    assert!(outside_code(&report).contains("</details>\n\n"));
    assert!(report.contains("did not fit"));
}

#[test]
fn sarif_points_at_the_changed_line_of_the_tracked_file() {
    let sandbox = Sandbox::new();
    sandbox
        .hook("Stop", "sh run.sh")
        .write("tools/real.sh", "one\ntwo\n")
        .link("run.sh", "tools/real.sh")
        .commit();
    let before = results(&sandbox, "");
    sandbox.write("tools/real.sh", "one\nother\n");
    let after = results(&sandbox, "--against HEAD");
    assert_eq!(
        [place(&before[0]), place(&after[0])],
        [".claude/settings.json:1", "tools/real.sh:2"]
    );
    assert_eq!(
        before[0]["partialFingerprints"],
        after[0]["partialFingerprints"]
    );
}

#[test]
fn sarif_of_several_workspaces_is_from_the_top_and_owns_up_to_a_failure() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/x/CLAUDE.md", "a\u{202e}b")
        .write("p/y/CLAUDE.md", "a\u{202e}b")
        .commit();
    let places: Vec<String> = results(&sandbox, "-C p x y").iter().map(place).collect();
    assert_eq!(places, ["p/x/CLAUDE.md:1", "p/y/CLAUDE.md:1"]);
    let log = sandbox.run("review p/x gone --format sarif").json();
    assert_eq!(
        log["runs"][0]["invocations"][0]["executionSuccessful"],
        false
    );
}
