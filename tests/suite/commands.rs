//! `list`, `show`, `check` and the command line itself.

use serde_json::json;

use crate::support::{Sandbox, agent};

#[test]
fn the_demo_has_each_kind_of_trouble_and_touches_nothing() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!(
        sandbox
            .run("--demo list")
            .says(0, &["shadowed", "untrusted", "invalid"])
            .out
    );
    sandbox.run("--demo fix --write").fails("read-only");
    sandbox.run("--demo review --approve").fails("demo");
    assert_eq!(
        sandbox.path("~").read_dir().unwrap().count()
            + sandbox.path("").read_dir().unwrap().count(),
        0
    );
}

#[test]
fn reports_read_well() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!("review", sandbox.run("--demo review").out);
    insta::assert_snapshot!(
        "check",
        sandbox.run("--demo check --harness claude-code").out
    );
    insta::assert_snapshot!(
        "preview",
        sandbox
            .run("--demo preview docs-writer --harness claude-code --prompt 'Fix the intro.'")
            .out
    );
}

#[test]
fn harnesses_are_chosen_by_signs_of_use() {
    let sandbox = Sandbox::new();
    let used = || {
        sandbox.json("list")["harnesses"]
            .as_array()
            .unwrap()
            .iter()
            .map(|harness| harness["harness"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(used(), ["claude-code"]);
    sandbox
        .write(".mecatl/agents/a.md", agent("a", ""))
        .write("~/.config/vyotiq/settings.json", "{}");
    assert_eq!(used(), ["mecatl", "agent-v"]);
}

#[test]
fn without_a_terminal_it_lists_and_says_how_to_start() {
    Sandbox::new().run("").says(
        0,
        &[".claude/agents  project, absent", "To write a first one"],
    );
}

#[test]
fn flags_before_and_after_the_command_add_up() {
    let sandbox = Sandbox::new();
    sandbox
        .write("one/a.md", agent("first", ""))
        .write("two/b.md", agent("second", ""));
    sandbox
        .run("--agents-dir one list --agents-dir two")
        .says(0, &["first", "second"]);
}

#[test]
fn usage_errors_are_one_line() {
    let sandbox = Sandbox::new();
    sandbox.run("list --harness nope").fails("possible values");
    sandbox
        .run("-C nowhere list")
        .fails("cannot open the workspace");
    sandbox.run("--format sarif list").fails("check and review");
    sandbox
        .run("list --agents-json '{\"a\": {}}'")
        .fails("has no `description`");
    sandbox.run("reveiw").fails("did you mean `muster review`");
    sandbox.run("check missing.md").fails("no such file");
    sandbox.run("explain hook-comand").fails("hook-command");
}

#[test]
fn the_home_folder_is_not_its_own_rival() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/agents/a.md", agent("a", ""));
    for trust in ["trusted", "untrusted"] {
        let definitions = &sandbox
            .json(&format!("-C ../home list --harness mecatl --trust {trust}"))["harnesses"][0]["definitions"];
        assert_eq!(
            (
                definitions.as_array().unwrap().len(),
                &definitions[0]["status"]
            ),
            (1, &json!("active"))
        );
    }
}

#[test]
fn show_finds_each_near_miss() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/renamed.md", agent("other", ""));
    sandbox.write(
        ".claude/agents/broken.md",
        "---\nname: wanted\ndescription: a\nb\n---\n",
    );
    sandbox
        .write(".claude/agent/folder.md", agent("folder", ""))
        .write(".vyotiq/agents/types.md", agent("types", ""));
    sandbox
        .write(".claude/agents/team/deep.md", agent("deep", ""))
        .write(".claude/agents/ending.markdown", agent("ending", ""));
    sandbox.write("/kit/agents/scout.md", agent("scout", ""));
    sandbox.write(
        "~/.claude/plugins/installed_plugins.json",
        json!({"plugins": {"kit@shop": [{"installPath": sandbox.path("/kit")}]}}).to_string(),
    );
    for at in 0..65 {
        sandbox.write(
            format!(".vyotiq/agent-types/t{at:02}.md"),
            agent(&format!("t{at:02}"), ""),
        );
    }
    for (arguments, cause) in [
        ("renamed --harness claude-code", "is named `other`"),
        ("wanted --harness claude-code", "neither `key: value`"),
        (
            "folder --harness claude-code",
            "does not look in this folder",
        ),
        ("types --harness agent-v", ".vyotiq/agent-types"),
        ("deep --harness mecatl", "does not look in subfolders"),
        ("ending --harness claude-code", "does not end in"),
        ("scout --harness claude-code", "not enabled"),
        ("t64 --harness agent-v", "first 64 files"),
        ("othre --harness claude-code", "did you mean `other`"),
    ] {
        sandbox.run(&format!("show {arguments}")).says(1, &[cause]);
    }
}

#[test]
fn show_compares_a_file_across_harnesses() {
    let sandbox = Sandbox::new();
    sandbox.agent("a", "tools: Read, Bash(git:*)");
    sandbox
        .run("show a --harness all --trust trusted")
        .says(0, &["≠ can write", "= status"]);
    let rows = sandbox.json("show .claude/agents/a.md --harness all --trust trusted")["comparison"]
        .clone();
    assert_eq!(
        rows[2]["values"].as_array().unwrap()[..3],
        ["yes, through the shell", "no", "yes, through the shell"]
    );
}

#[test]
fn check_takes_a_collection_that_is_not_installed_and_folds_repeats() {
    let sandbox = Sandbox::new();
    sandbox.agent("installed", "tools: Nope");
    for at in 0..500 {
        sandbox.write(
            format!("/pack/a{at}.md"),
            agent(&format!("a{at}"), &format!("tools: Read, Gerp\nkey{at}: 1")),
        );
    }
    let report = sandbox.run("check ../pack");
    report
        .says(
            0,
            &[
                "×500",
                "and 496 more",
                "500 medium, 500 low findings in 500 files",
            ],
        )
        .omits("Nope");
    assert!(report.out.lines().count() < 80);
    assert_eq!(sandbox.run("check ../pack/a1.md --fail-on medium").code, 1);
    assert_eq!(
        sandbox.json("check ../pack")["findings"]
            .as_array()
            .unwrap()
            .len(),
        1000
    );
}

#[test]
fn yaml_beyond_the_common_forms() {
    let sandbox = Sandbox::new();
    let hooks = "hooks: {\n  Stop: [\n  {hooks: [{type: command, command: echo hi}]}\n  ]\n  }";
    assert_eq!(
        sandbox.agent("a", hooks).json("preview a --trust trusted")["previews"][0]["hooks"],
        json!(["Stop"])
    );
    sandbox.write(
        ".claude/agents/a.md",
        "---\nname: &n 1e3\ndescription: !note \"007\"\ntools: [\"Read\\tGrep\"]\n---\n",
    );
    let child = &sandbox.json("preview 1e3 --harness mecatl --trust trusted")["previews"][0];
    assert_eq!(
        [&child["parent_sees"], &child["tools"]],
        [&json!("1e3: 007"), &json!(["Read", "Grep"])]
    );
}

#[test]
fn one_cause_is_one_finding() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/a.md", "---\nname: a\n---\n");
    let findings = sandbox.json("check --harness all --trust trusted")["findings"].clone();
    assert_eq!(
        (
            findings.as_array().unwrap().len(),
            &findings[0]["harnesses"]
        ),
        (
            1,
            &json!(["claude-code", "mecatl", "agent-v", "copilot-cli"])
        )
    );
}

#[test]
fn one_bad_source_or_name_can_cost_the_whole_roster() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "")
        .agent("b", "tools: constructor")
        .write(".mecatl/agents", "not a folder");
    sandbox
        .run("list --harness mecatl --trust trusted")
        .says(0, &["lost", "cannot be listed"]);
    sandbox
        .run("list --harness agent-v")
        .says(0, &["lost", "crashes the loader"]);
}

#[test]
fn json_is_exact_with_invisible_characters_escaped() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/a.md",
        "---\nname: a\ndescription: x\u{202e}\u{e0041}y\n---\n",
    );
    let run = sandbox.run("list --format json");
    assert_eq!(
        run.says(0, &[r"x\u202e\udb40\udc41y"]).json()["harnesses"][0]["definitions"][0]["description"],
        "x\u{202e}\u{e0041}y"
    );
}

#[test]
fn colour_is_opt_in_off_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.run("--demo list").omits("\u{1b}");
    sandbox
        .run("--demo list --color always")
        .says(0, &["\u{1b}[32m"]);
}

#[test]
fn completions_and_the_man_page_know_every_command() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish"] {
        sandbox
            .run(&format!("completions {shell}"))
            .says(0, &["against", "agents-dir", "parent-model"]);
    }
    sandbox
        .run("man")
        .says(0, &[".TH", "MUSTER REVIEW", "against", "agents\\-dir"]);
}

#[test]
fn show_has_the_findings_that_take_a_whole_catalog_to_see() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("t\u{435}ster", "")
        .write("~/.claude/agents/tester.md", agent("tester", ""));
    for harness in ["claude-code", "mecatl"] {
        let shown = sandbox.json(&format!(
            "show .claude/agents/t\u{435}ster.md --harness {harness}"
        ));
        assert_eq!(
            shown["harnesses"][0]["findings"][0]["rule"], "lookalike-name",
            "{harness}"
        );
    }
}

#[test]
fn broken_settings_are_named_wherever_a_prediction_rests_on_them() {
    let sandbox = Sandbox::new();
    sandbox.agent("a", "").write(
        ".claude/settings.json",
        r#"{"model": 1, "permissions": {"deny": ["Bash"]}}"#,
    );
    for command in ["list", "show a", "preview a"] {
        sandbox
            .run(command)
            .says(0, &[".claude/settings.json:1", "`model`"]);
    }
    assert_eq!(
        sandbox.json("list")["harnesses"][0]["config_problems"][0]["effect"],
        "drops-file"
    );
    crate::support::Driver::new(sandbox.workspace(), "claude-code", 160, 30)
        .shows(&[".claude/settings.json is dropped whole"]);
}

#[test]
fn check_and_fix_agree_on_a_named_file_however_it_is_reached() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".mecatl/agents/a.md", format!("\n{}", agent("a", "")))
        .link("/door", sandbox.path(""));
    let through_link = sandbox.path("/door/.mecatl/agents/a.md");
    for path in [".mecatl/agents/a.md", through_link.to_str().unwrap()] {
        sandbox
            .run(&format!("check {path} --harness claude-code"))
            .says(1, &["--> .mecatl/agents/a.md"]);
        sandbox
            .run(&format!("fix {path} --harness claude-code"))
            .says(1, &["remove the blank lines"]);
    }
}

#[test]
fn a_format_before_the_command_must_suit_the_command() {
    Sandbox::new()
        .run("--format sarif explain")
        .fails("--format sarif is for check and review");
}

#[test]
fn list_answers_a_query_in_the_order_asked_for() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("reader", "tools: Read\nmodel: opus")
        .agent("writer", "tools: Read, Write\nmodel: opus")
        .agent("zed", "tools: Write\nmodel: haiku");
    let names = |query: &str| {
        let listed = sandbox.json(&format!("list source:project {query}"));
        let definitions = listed["harnesses"][0]["definitions"].as_array().unwrap();
        let names = definitions
            .iter()
            .map(|found| found["name"].as_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("can:write"), "writer zed");
    assert_eq!(names("can:write --sort model"), "zed writer");
    assert_eq!(names("model:opus tool:read"), "reader writer");
    assert_eq!(names("-can:write"), "reader");
    assert_eq!(names("wrtr"), "writer");
    assert_eq!(sandbox.run("list can:fly").code, 2);
}

#[test]
fn the_help_lists_a_harnesss_flags_only_when_it_is_named() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.run("list --help").out.contains("--agents-dir"));
    let named = sandbox.run("list --harness mecatl --help");
    named.says(0, &["--agents-dir"]);
    assert!(!named.out.contains("--profile"));
}
