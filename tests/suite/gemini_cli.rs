//! Gemini CLI's predictions that no conformance case can express.

use muster::testing::ConfigEffect::{self, DropsFile, DropsValue, StopsHarness};
use muster::testing::{Catalog, Os};
use serde_json::{Value, json};

use crate::support::{Sandbox, agent, assert_has, harness_named};

const AGENT: &str = ".gemini/agents/a.md";
const SETTINGS: &str = ".gemini/settings.json";
const USER_SETTINGS: &str = "~/.gemini/settings.json";
const STORE: &str = "~/.gemini/trustedFolders.json";
const ACKNOWLEDGMENTS: &str = "~/.gemini/acknowledgments/agents.json";
const MANIFEST: &str = r#"{"name": "kit", "version": "1"}"#;
const REVIEW: &str = "review --harness gemini-cli --all";

fn with_agent(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(AGENT, agent("a", fields));
    sandbox
}

fn remote(token: &str) -> String {
    let auth = format!("auth: {{type: http, scheme: Bearer, token: \"{token}\"}}");
    format!("---\nname: a\nagent_card_url: https://a.example.com/card\n{auth}\n---\n")
}

fn catalog(sandbox: &Sandbox) -> Catalog {
    let workspace = sandbox.workspace_on(Os::Linux);
    Catalog::load(&workspace, harness_named("gemini-cli"), None).unwrap()
}

fn effects(sandbox: &Sandbox) -> Vec<ConfigEffect> {
    let catalog = catalog(sandbox);
    let problems = catalog.config_problems().iter();
    problems.map(|problem| problem.effect).collect()
}

/// The status of each definition that has a file.
fn statuses(sandbox: &Sandbox) -> Vec<&'static str> {
    let catalog = catalog(sandbox);
    let in_files = catalog.entries.iter().filter(|entry| entry.path.is_some());
    in_files.map(|entry| entry.status.name()).collect()
}

fn preview(sandbox: &Sandbox) -> Value {
    let line = "preview a --harness gemini-cli --trust trusted --format json";
    sandbox.run(line).json()["previews"][0].clone()
}

#[test]
fn settings_may_have_comments_and_nothing_else_that_json_lacks() {
    for (text, expected) in [
        ("// note\n{\"a\": \"//\" /* note */}", vec![]),
        ("{\"a\": 1, /* note */}", vec![StopsHarness]),
        ("\u{FEFF}{}", vec![StopsHarness]),
        ("[]", vec![StopsHarness]),
        ("", vec![StopsHarness]),
    ] {
        assert_eq!(effects(Sandbox::new().write(SETTINGS, text)), expected);
    }
}

#[test]
fn each_bad_configuration_file_has_its_own_effect() {
    let own = json!({"agents": {"overrides": {"a": {"tools": []}}}}).to_string();
    let built_in = json!({"agents": {"overrides": {"generalist": {"tools": []}}}}).to_string();
    for (path, text, expected) in [
        (STORE, r#"{"/x": "YES"}"#, StopsHarness),
        (ACKNOWLEDGMENTS, "{", DropsFile),
        (USER_SETTINGS, own.as_str(), DropsValue),
        (USER_SETTINGS, built_in.as_str(), StopsHarness),
        ("~/.gemini/policies/a.toml", "[[rules]]", DropsValue),
        ("~/.gemini/policies/a.toml", "[[rule]]", DropsFile),
        (
            "~/.gemini/extensions/a/gemini-extension.json",
            "{}",
            DropsFile,
        ),
    ] {
        assert_eq!(
            effects(Sandbox::new().write(path, text)),
            [expected],
            "{path}"
        );
    }
}

#[test]
fn two_extensions_of_one_name_stop_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.gemini/extensions/a/gemini-extension.json", MANIFEST);
    sandbox.write("~/.gemini/extensions/b/gemini-extension.json", MANIFEST);
    assert_eq!(effects(&sandbox), [StopsHarness]);
}

#[test]
fn a_linked_extension_is_read_where_it_lies() {
    let sandbox = Sandbox::new();
    let record = json!({"type": "link", "source": sandbox.path("/kit")});
    sandbox
        .write(
            "~/.gemini/extensions/a/.gemini-extension-install.json",
            record.to_string(),
        )
        .write("/kit/gemini-extension.json", MANIFEST)
        .write("/kit/agents/a.md", agent("a", "") + "${extensionPath}");
    let expected = format!("Do the work.\n{}", sandbox.path("/kit").display());
    assert_eq!(preview(&sandbox)["instructions"], expected);
}

#[test]
fn a_remote_agent_stays_acknowledged_when_its_command_changes() {
    let mut sandbox = Sandbox::new();
    sandbox.set("GEMINI_CLI_TRUST_WORKSPACE", "true");
    sandbox.write(AGENT, remote("!./other"));
    assert_eq!(statuses(&sandbox), ["untrusted"]);

    let root = sandbox.path("/workspace").display().to_string();
    let store = json!({root: {"a": "https://a.example.com/card"}});
    sandbox.write(ACKNOWLEDGMENTS, store.to_string());
    assert_eq!(statuses(&sandbox), ["active"]);
    sandbox.set("GEMINI_RESTRICTED_MODE", "true");
    assert_eq!(statuses(&sandbox), ["untrusted"]);
}

#[test]
fn one_bad_item_voids_a_list_of_remote_agents() {
    let sandbox = Sandbox::new();
    let good = "- {name: a, agent_card_url: 'https://a.example.com'}\n- {name: b, agent_card_json: '{}'}\n";
    sandbox.write("~/.gemini/agents/a.md", format!("---\n{good}---\n"));
    assert_eq!(statuses(&sandbox), ["active", "active"]);
    let bad = "- {name: c, agent_card_url: nowhere}\n";
    sandbox.write("~/.gemini/agents/a.md", format!("---\n{good}{bad}---\n"));
    assert_eq!(statuses(&sandbox), ["invalid"]);
}

#[test]
fn the_users_folder_can_be_moved_and_agents_switched_off() {
    let mut sandbox = Sandbox::new();
    let home = sandbox.path("/other").display().to_string();
    sandbox.set("GEMINI_CLI_HOME", home);
    sandbox.write("/other/.gemini/agents/a.md", agent("a", ""));
    assert_eq!(statuses(&sandbox), ["active"]);
    let off = r#"{"experimental": {"enableAgents": "false"}}"#;
    sandbox.write("/other/.gemini/settings.json", off);
    assert_eq!(statuses(&sandbox), ["disabled"]);
}

#[test]
fn check_reports_a_body_on_which_every_call_fails() {
    let sandbox = Sandbox::new();
    sandbox.write(AGENT, agent("a", "") + "cd ${HOME}\n");
    let run = sandbox.run("check --trust trusted --fail-on medium");
    run.says(1, &["a.md:6:4", "fails every call", "write `$HOME`"]);
}

#[test]
fn a_pasted_call_reaches_the_child_after_the_projects_context() {
    let sandbox = with_agent("");
    sandbox
        .write("GEMINI.md", "See @notes.md and `@code.md`.")
        .write("notes.md", "Imported text.")
        .write("code.md", "Unread text.")
        .write("call.json", r#"{"agent_name": "a", "prompt": "The task."}"#);
    let run = sandbox.run("preview --trust trusted --call call.json");
    run.says(0, &["Imported text.", "The task."])
        .omits("Unread text.");
}

#[test]
fn a_secret_is_never_filled_into_a_setting() {
    let mut sandbox = with_agent("");
    sandbox.set("API_TOKEN", "q8Zr2mXv7LpT4wKd");
    let model =
        json!({"agents": {"overrides": {"a": {"modelConfig": {"model": "$SIZE-$API_TOKEN"}}}}});
    sandbox
        .write(SETTINGS, model.to_string())
        .write(".env", "SIZE=big\n");
    assert_eq!(preview(&sandbox)["model"], "big-$API_TOKEN");
}

#[test]
fn a_review_grades_rules_from_settings_and_from_the_policies_that_they_name() {
    let sandbox = Sandbox::new();
    let settings =
        json!({"tools": {"allowed": ["run_shell_command(git status)"]}, "policyPaths": ["rules"]});
    let rule = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'node'\ndecision = 'allow'\npriority = 1";
    sandbox
        .write(SETTINGS, settings.to_string())
        .write("rules/a.toml", rule)
        .write(
            ".gemini/commands/a/b.toml",
            "prompt = '!{node x {{args}}} !{rm y}'",
        );
    let review = sandbox
        .run("review --harness gemini-cli --format json")
        .json();
    let mut graded = String::new();
    for finding in review["reviews"][0]["findings"].as_array().unwrap() {
        graded += &format!("{} {}\n", finding["severity"], finding["values"][0]).replace('"', "");
    }
    let expected = [
        "low Shell(git status:*)",
        "high Shell(node:*)",
        "high node x {{args}}",
        "low rm y",
    ];
    assert_has(&graded, &expected);
}

#[test]
fn a_review_shows_only_the_variables_that_concern_the_harness() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "SHOP_API_URL=https://shop.example.com\nPIN=4711\n");
    sandbox.run(REVIEW).says(0, &[]).omits("SHOP_API_URL");

    sandbox.write(".gemini/.env", "PIN=4711\nNODE_OPTIONS=--inspect\n");
    let run = sandbox.run(REVIEW);
    run.says(1, &["PIN=", "NODE_OPTIONS=--inspect"])
        .omits("4711");
}

#[test]
fn a_review_names_the_variable_that_a_remote_agent_is_sent() {
    let sandbox = Sandbox::new();
    sandbox.write(AGENT, remote("$DEPLOY_KEY"));
    let run = sandbox.run(REVIEW);
    run.says(1, &["https://a.example.com/card", "sending $DEPLOY_KEY"]);
}

#[test]
fn removing_an_exclusion_is_a_change_for_the_worse() {
    let sandbox = Sandbox::new();
    sandbox
        .write(SETTINGS, r#"{"tools": {"exclude": ["web_fetch"]}}"#)
        .commit();
    sandbox.write(SETTINGS, "{}");
    let run = sandbox.run("review --harness gemini-cli --against HEAD");
    run.says(1, &["exclude web_fetch"]);
}

#[test]
fn fix_quotes_a_value_but_does_not_switch_on_a_remote_agent() {
    let sandbox = Sandbox::new();
    let broken = remote("!./token").replace("name: a", "name: b\ndescription: Use when: asked");
    sandbox
        .write(
            AGENT,
            "---\nname: a\ndescription: Use when: asked\n---\nGo.\n",
        )
        .write(".gemini/agents/b.md", &broken)
        .run("fix --write");
    assert_has(&sandbox.read(AGENT), &["\"Use when: asked\""]);
    assert_eq!(sandbox.read(".gemini/agents/b.md"), broken);
}
