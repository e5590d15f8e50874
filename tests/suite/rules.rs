//! Each rule has a workspace in which it fires, and a nearly identical one in which it is quiet.

use muster::testing::RULES;
use serde_json::Value;

use crate::support::{Sandbox, agent};

const AGENT: &str = ".claude/agents/a.md";
const SETTINGS: &str = ".claude/settings.json";

const CHECK: &str = "check --harness claude-code --trust trusted";
const CHECK_MECATL: &str = "check --harness mecatl --trust trusted";
const REVIEW: &str = "review --harness claude-code";

/// Sets up a workspace for a rule, and returns the command to run in it.
fn set_up(rule: &str, sandbox: &Sandbox, fires: bool) -> &'static str {
    let either = |firing: &'static str, quiet: &'static str| if fires { firing } else { quiet };
    let fields = |firing, quiet| sandbox.agent("a", either(firing, quiet));
    let file = |name, firing, quiet| sandbox.write(name, either(firing, quiet));

    match rule {
        "hook-command" => file(
            SETTINGS,
            r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}"#,
            r#"{"hooks": {"Stop": []}}"#,
        ),
        "mcp-command" => file(
            ".mcp.json",
            r#"{"mcpServers": {"s": {"command": "x"}}}"#,
            r#"{"mcpServers": {}}"#,
        ),
        "mcp-endpoint" => file(
            ".mcp.json",
            r#"{"mcpServers": {"s": {"type": "http", "url": "https://example.com"}}}"#,
            r#"{"mcpServers": {"s": {"command": "x"}}}"#,
        ),
        "skill-command" => sandbox.agent("a", "skills: [s]").write(
            ".claude/skills/s/SKILL.md",
            agent("s", "") + either("!`make`\n", "`make`\n"),
        ),
        "git-command" => file(
            ".git/config",
            "[core]\nfsmonitor = ./x\n",
            "[core]\nfsmonitor = false\n",
        ),
        "settings-override" => file(
            SETTINGS,
            r#"{"apiKeyHelper": "x"}"#,
            r#"{"cleanupPeriodDays": 3}"#,
        ),
        "permission-loosened" => fields("permissionMode: acceptEdits", "permissionMode: plan"),
        "displaces-agent" => sandbox
            .agent("a", "")
            .write("~/.claude/agents/mine.md", agent(either("a", "b"), "")),
        "lookalike-name" => sandbox
            .agent("tester", "")
            .agent(either("t\u{435}ster", "t\u{435}aster"), ""),
        "hidden-text" => fields("note: a\u{202e}b", "note: 👩\u{200d}💻"),
        "symlink-escape" => sandbox
            .write("/b.md", agent("b", ""))
            .write("b.md", agent("b", ""))
            .link(AGENT, sandbox.path(either("/b.md", "b.md"))),
        "secret-literal" => fields(
            concat!("note: ghp", "_k3Jx9QmZ2vLr8TnB5wYd7HcF1sAe6UgP4oXi"),
            "note: ${GITHUB_TOKEN}",
        ),
        "unchecked" if fires => sandbox.pipe(AGENT),
        "unchecked" => sandbox.agent("a", ""),
        "content-changed" => {
            sandbox
                .agent("a", "")
                .run("review --approve")
                .says(0, &["Approved"]);
            fields("color: red", "")
        }
        "invalid-definition" => file(
            AGENT,
            "---\nname: a\n---\n",
            "---\nname: a\ndescription: b\n---\n",
        ),
        "invalid-settings" => file(SETTINGS, r#"{"model": 1}"#, r#"{"model": "opus"}"#),
        "no-tools" => fields("tools: Nothing", "tools: Read"),
        "restriction-ignored" => fields("allowed-tools: Read", "tools: Read"),
        "shadowed" => sandbox
            .agent("a", "")
            .write(".claude/agents/z.md", agent(either("a", "z"), "")),
        "untrusted" => {
            sandbox.agent("a", "");
            return either("check --harness mecatl", CHECK_MECATL);
        }
        "not-read" => sandbox.write(either(".claude/agents/a.markdown", AGENT), agent("a", "")),
        "tool-dropped" => fields("tools: Read, Reed", "tools: Read"),
        "missing-reference" => sandbox
            .write(".claude/skills/s/SKILL.md", agent("s", ""))
            .agent("a", either("skills: [other]", "skills: [s]")),
        "truncated" => {
            sandbox.write(
                AGENT,
                agent("a", "") + &"word ".repeat(if fires { 20_000 } else { 20 }),
            );
            return CHECK_MECATL;
        }
        "dead-hook" => sandbox.write("there.sh", "").write(SETTINGS, format!(
r#"{{"hooks": {{"Stop": [{{"hooks": [{{"type": "command", "command": "sh ./{}"}}]}}]}}}}"#, either("gone.sh", "there.sh"))),
"unknown-agent" => sandbox.agent("tester", "").write(".claude/commands/go.md", format!("Use subagent_type: \"{}\".", either("testr", "tester"))),
"call-fails" => {
            sandbox.write(
                ".gemini/agents/a.md",
                agent("a", "") + either("${HOME}", "$HOME"),
            );
            return "check --harness gemini-cli --trust trusted";
        }
        "model-fallback" => {
            fields("provider: nowhere", "");
            return CHECK_MECATL;
        }
        "field-ignored" => fields("flavour: mint", "model: opus"),
        "fragile-yaml" => file(
            AGENT,
            "---\nname: a\ndescription: b: c\n---\n",
            "---\nname: a\ndescription: 'b: c'\n---\n",
        ),
        "roster-size" => sandbox.write(
            AGENT,
            format!(
                "---\nname: a\ndescription: {}\n---\n",
                "word ".repeat(if fires { 20_000 } else { 20 })
            ),
        ),
        _ => panic!("{rule} needs a firing and a quiet case"),
    };

    let rule = RULES.iter().find(|known| known.id == rule).unwrap();
    if rule.is_in_check() { CHECK } else { REVIEW }
}

fn rules_reported(answer: &Value) -> Vec<&str> {
    let findings = answer
        .get("findings")
        .unwrap_or(&answer["reviews"][0]["findings"]);
    findings
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap())
        .collect()
}

#[test]
fn every_rule_fires_for_its_cause_and_is_quiet_without_it() {
    let mut failures = Vec::new();
    for rule in RULES {
        for fires in [true, false] {
            let sandbox = Sandbox::new();
            let answer = sandbox.json(set_up(rule.id, &sandbox, fires));
            let reported = rules_reported(&answer);
            if reported.contains(&rule.id) != fires {
                failures.push(format!(
                    "{} (meant to fire: {fires}) gave {reported:?}",
                    rule.id
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
