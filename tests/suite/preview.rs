//! The ways of calling that no conformance case covers.

use serde_json::{Value, json};

use crate::support::sandbox::{BINARY, Run};
use crate::support::{Sandbox, agent};

fn preview(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.json(&format!("preview --trust trusted {arguments}"))["previews"][0].clone()
}

fn call(sandbox: &Sandbox, harness: &str, arguments: Value) -> Value {
    preview(
        sandbox.write("/call.json", arguments.to_string()),
        &format!("--harness {harness} --call ../call.json"),
    )
}

#[test]
fn the_router_chooses_only_where_nothing_pins_the_model() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("free", "")
        .agent("pinned", "model: inherit")
        .agent(
            "inline",
            "mcpServers: [{name: s, url: 'https://s.example.com'}]",
        );
    sandbox.write("~/.config/mecatl/settings.yaml", "models:\n  router:\n    categories:\n      - {name: easy, model: small-1}\n      - {name: hard, model: big-2}\n");
    for (arguments, answer) in [
        (
            "free --mode read-write",
            "among easy (small-1), hard (big-2)",
        ),
        ("pinned", "pins it"),
        ("inline", "inline MCP server"),
        ("free --model big-2", "the call names a model"),
        ("free --as team-member", "never routed"),
    ] {
        assert!(
            preview(&sandbox, &format!("--harness mecatl {arguments}"))["router"]
                .as_str()
                .unwrap()
                .contains(answer),
            "{arguments}"
        );
    }
    assert_eq!(
        preview(&sandbox, "free --subagent-model-router=false")["router"],
        Value::Null
    );
}

#[test]
fn deployments_differ() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "skills: [s]")
        .write(".claude/skills/s/SKILL.md", agent("s", ""));
    for (deployment, skills) in [
        ("mecated", json!([])),
        ("mecak8s", json!([])),
        ("mecatui", json!(["s"])),
        ("mecated --skills-conventional", json!(["s"])),
    ] {
        assert_eq!(
            preview(&sandbox, &format!("a --deployment {deployment}"))["skills"],
            skills
        );
    }
    sandbox
        .run("preview a --deployment mecatequi")
        .says(1, &["mecatequi has no named agents"]);
    sandbox
        .run("preview a --deployment mecak8s --as team-member --trust trusted")
        .says(1, &["teams switched off"]);
    sandbox
        .run("preview a --deployment mecatui --agents-dir x")
        .fails("mecatui has no --agents-dir");
    sandbox.write("~/.config/mecatl/settings.yaml", "posture: Auto\n");
    sandbox.run("preview a --deployment mecated").says(0, &[]);
    sandbox
        .run("preview a --deployment mecak8s")
        .says(1, &["is untrusted"]);
}

#[test]
fn mecatls_own_flags_change_the_child() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "model: quick\ntools: Read, Bash\nmcpServers: wiki")
        .agent("b", "");
    let child = preview(
        &sandbox,
        "a --model-alias quick=small-1 --mcp-server wiki=https://wiki.example.com --no-shell",
    );
    assert_eq!(
        [&child["model"], &child["tools"], &child["mcp_servers"]],
        [&json!("small-1"), &json!(["Read"]), &json!(["wiki"])]
    );
    assert_eq!(
        preview(&sandbox, "b --subagent-model small-2")["model"],
        "small-2"
    );
}

#[test]
fn a_pasted_mecatl_call() {
    let sandbox = Sandbox::new();
    sandbox.agent("a", "tools: Read, Edit\nmaxTurns: 8");
    let child = call(
        &sandbox,
        "mecatl",
        json!({"agent": " a ", "prompt": "Go.", "mode": "read-write", "max_turns": 3, "max_tool_calls": 9999, "output_schema": {}}),
    );
    assert_eq!(
        [
            &child["tools"],
            &child["max_turns"],
            &child["max_tool_calls"]
        ],
        [
            &json!(["Read", "Edit", "SubmitResult"]),
            &json!(3),
            &json!(2000)
        ]
    );
    for extra in [
        json!({"prompt": " "}),
        json!({"fork": true}),
        json!({"resume": "x"}),
        json!({"provider": "p"}),
        json!({"mode": "x"}),
        json!({"mode": "read-write", "background": true}),
    ] {
        let mut arguments = json!({"agent": "a", "prompt": "Go."});
        arguments
            .as_object_mut()
            .unwrap()
            .extend(extra.as_object().unwrap().clone());
        assert_eq!(call(&sandbox, "mecatl", arguments)["ok"], false, "{extra}");
    }
    let member = call(
        &sandbox,
        "mecatl",
        json!({"AgentType": "a", "role": "Lead.", "mutating": true}),
    );
    assert!(
        member["works_in"]
            .as_str()
            .unwrap()
            .contains("private copy")
    );
}

#[test]
fn a_pasted_agent_v_call() {
    let sandbox = Sandbox::new();
    sandbox.agent("a", "tools: Read, Bash");
    let mut arguments = json!({"agent_type": "A", "goal": "G", "outcome": "O", "sub_tasks": ["x", "y"], "done_when": "D", "isolation": "shared"});
    assert_eq!(call(&sandbox, "agent-v", arguments.clone())["ok"], false);
    arguments["path_scope"] = json!(["src"]);
    let child = call(&sandbox, "agent-v", arguments);
    assert_eq!(
        child["blocks"][1]["text"],
        "Outcome: O\n\nSub-tasks:\n1. x\n2. y\n\nDone when: D\nPaths: src\nG"
    );
    assert!(
        !child["tools"]
            .as_array()
            .unwrap()
            .contains(&json!("terminal"))
    );
}

#[test]
fn a_claude_code_call_from_a_log_on_stdin() {
    let sandbox = Sandbox::new();
    let logged = json!({"type": "tool_use", "name": "Agent", "input": {"subagent_type": "a", "prompt": "Go.", "model": "opus", "run_in_background": false}});
    sandbox
        .agent("a", "tools: Read, CronList")
        .write("/log.json", logged.to_string());
    let log = std::fs::File::open(sandbox.path("/log.json")).unwrap();
    let answer = Run::of(
        sandbox
            .program(BINARY)
            .args([
                "preview",
                "--call",
                "-",
                "--harness",
                "all",
                "--format",
                "json",
            ])
            .stdin(log),
    )
    .json();
    assert_eq!(answer["previews"].as_array().unwrap().len(), 1);
    assert_eq!(
        [
            &answer["previews"][0]["model"],
            &answer["previews"][0]["tools"]
        ],
        [&json!("opus"), &json!(["Read", "CronList"])]
    );
    assert_eq!(
        preview(&sandbox, "a --background")["tools"],
        json!(["Read"])
    );
}

#[test]
fn bad_calls_and_useless_flags_are_errors() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "")
        .write("bad.json", "{")
        .write("typed.json", r#"{"subagent_type": 1}"#)
        .write("other.json", r#"{"agent": "a"}"#);
    for (arguments, cause) in [
        ("--call bad.json", "not valid JSON"),
        ("--call typed.json", "must be a JSON string"),
        ("--call other.json --harness claude-code", "has no `agent`"),
        (
            "b --call other.json --harness mecatl",
            "the call is for `a`",
        ),
        ("a --harness claude-code --as team-member", "no use for it"),
        ("a --harness claude-code --no-shell", "no use for it"),
        ("a --harness claude-code --has-key openai", "no use for it"),
        ("a --harness agent-v --mode read-write", "takes agent, ask"),
        ("a --harness agent-v --foreground", "no use for it"),
    ] {
        sandbox.run(&format!("preview {arguments}")).fails(cause);
    }
}

#[test]
fn a_refusal_names_the_valid_agents() {
    Sandbox::new()
        .agent("reviewer", "")
        .run("preview reveiwer")
        .says(
            1,
            &[
                "did you mean `reviewer`",
                "valid names: reviewer, general-purpose",
            ],
        );
}

#[test]
fn a_withheld_project_file_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "")
        .run("preview a --harness mecatl")
        .says(1, &["is untrusted", "--trust trusted"]);
    sandbox
        .write("~/.claude/agents/a.md", agent("a", ""))
        .run("preview a --harness mecatl")
        .says(0, &[".claude/agents/a.md has this name too"]);
}

#[test]
fn cuts_and_fallbacks_are_marked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/a.md",
        agent("a", "model: opus") + &"x".repeat(40_000),
    );
    sandbox
        .run("preview a --harness mecatl --trust trusted")
        .says(0, &["✂ cut from 40013 bytes to 32,768 bytes"]);
    sandbox.run("preview a --harness agent-v").says(
        0,
        &[
            "✂ cut",
            "no provider with a key",
            "tells the parent so",
            "no provider has a saved key",
        ],
    );
}

#[test]
fn text_from_a_link_out_of_the_workspace_is_not_shown() {
    let sandbox = Sandbox::new();
    sandbox
        .agent("a", "memory: project\nskills: s")
        .write("~/private", "private-line");
    for name in [
        "CLAUDE.md",
        ".claude/agent-memory/a/MEMORY.md",
        ".claude/skills/s/SKILL.md",
    ] {
        sandbox.link(name, sandbox.path("~/private"));
    }
    sandbox
        .run("preview a")
        .says(0, &["it is outside the workspace"])
        .omits("private-line");
    sandbox
        .run("preview a --harness all --trust trusted --format json")
        .omits("private-line");
}
