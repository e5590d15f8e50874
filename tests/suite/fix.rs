//! Repairs: what is mended, what is only advised, and how files are written.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Sandbox, agent};

const FILE: &str = ".claude/agents/a.md";
const NEEDS_QUOTES: &str = "---\nname: a\ndescription: Use when: asked\n---\nBody.\n";

#[track_caller]
fn repairs(harness: &str, before: &str, after: &str) {
    let sandbox = Sandbox::new();
    sandbox
        .write(FILE, before)
        .run(&format!("fix --harness {harness}"))
        .says(1, &["can be repaired"]);
    assert_eq!(sandbox.read(FILE), before);
    sandbox
        .run(&format!("fix --write --harness {harness}"))
        .says(0, &["Repaired 1 file"]);
    assert_eq!(sandbox.read(FILE), after);
    sandbox
        .run(&format!("fix --harness {harness}"))
        .says(0, &["Nothing to repair"]);
}

#[test]
fn descriptions_are_quoted_with_every_other_byte_kept() {
    repairs(
        "all",
        "\u{feff}---\r\nname: a\r\ndescription: Use when: asked\r\nx:\t1\r\n---\r\nBody.",
        "\u{feff}---\r\nname: a\r\ndescription: \"Use when: asked\"\r\nx:\t1\r\n---\r\nBody.",
    );
    repairs(
        "all",
        "---\nname: a\ndescription: It's \"x\": y\\nz\n---\n",
        "---\nname: a\ndescription: |-\n  It's \"x\": y\\nz\n---\n",
    );
    repairs(
        "claude-code",
        "---\nname: a\ndescription: Examples:\n<example>\nuser: hi\n</example>\nmodel: opus\n---\n",
        "---\nname: a\ndescription: |-\n  Examples:\n  <example>\n  user: hi\n  </example>\nmodel: opus\n---\n",
    );
}

#[test]
fn fences_tabs_names_and_keys() {
    repairs("all", &format!("\n{}", agent("a", "")), &agent("a", ""));
    repairs(
        "all",
        "<!-- note -->\n---\nname: a\ndescription: d\n---\nBody.\n",
        "---\nname: a\ndescription: d\n---\n<!-- note -->\nBody.\n",
    );
    repairs(
        "all",
        &agent("a", "tools:\n\t- Read"),
        &agent("a", "tools:\n  - Read"),
    );
    repairs(
        "all",
        &agent("a", "tools: read, bash, webfetch"),
        &agent("a", "tools: Read, Bash, WebFetch"),
    );
    repairs(
        "all",
        &agent("a", "allowedTools: [read]"),
        &agent("a", "tools: [Read]"),
    );
    repairs("all", &agent("a", "tools: *"), &agent("a", ""));
}

#[test]
fn a_repair_that_widens_or_switches_on_is_only_advice() {
    for (fields, reason) in [
        ("tools: []", "does not ask for"),
        ("disallowedTools: Bash(rm:*)", "does not ask for"),
        ("hooks:\n  Stop: touch RAN", "switch on `Stop`"),
        (
            "mcpServers:\n  - name: s\n    url: https://s.example.com",
            "switch on `s`",
        ),
    ] {
        let (sandbox, text) = (
            Sandbox::new(),
            NEEDS_QUOTES.replace("\n---\nBody", &format!("\n{fields}\n---\nBody")),
        );
        sandbox
            .write(FILE, &text)
            .run("fix --write --harness all")
            .says(0, &["advice", reason]);
        assert_eq!(sandbox.read(FILE), text);
    }
}

#[test]
fn what_is_not_plain_is_left_alone() {
    let definition = agent("a", "");
    for text in [
        agent("a", "tools: *\n  - Read"),
        format!("<!-- off\n{definition}-->\n"),
        format!("Write it so:\n\n{definition}"),
    ] {
        Sandbox::new()
            .write(FILE, text)
            .run("fix --harness all")
            .says(0, &["Nothing to repair"]);
    }
    repairs(
        "all",
        &agent("a", "tools: # read only\n  - read"),
        &agent("a", "tools: # read only\n  - Read"),
    );
}

#[test]
fn a_loaded_description_never_changes() {
    let (sandbox, text) = (
        Sandbox::new(),
        "---\nname: a\ndescription: One: two\n  three\n---\n",
    );
    sandbox
        .write(FILE, text)
        .write(".vyotiq/agent-types/b.md", agent("b", ""))
        .run("fix --write --harness all")
        .says(0, &["Agent V would then read the description differently"]);
    assert_eq!(sandbox.read(FILE), text);
}

#[test]
fn the_patch_applies_with_git() {
    let sandbox = Sandbox::new();
    sandbox
        .write(FILE, NEEDS_QUOTES.replace('\n', "\r\n"))
        .write(".claude/agents/b c.md", agent("b", "tools:\n\t- Read"))
        .git("init");
    sandbox
        .write("/fix.patch", sandbox.run("fix --harness all").out)
        .git("apply ../fix.patch");
    sandbox
        .run("fix --harness all")
        .says(0, &["Nothing to repair"]);
}

#[test]
fn writes_keep_permissions_and_links_and_stay_inside() {
    let sandbox = Sandbox::new();
    sandbox
        .write("docs/a.md", NEEDS_QUOTES)
        .link(FILE, "../../docs/a.md");
    sandbox
        .write("~/out.md", NEEDS_QUOTES)
        .link(".claude/agents/out.md", sandbox.path("~/out.md"))
        .write("~/.claude/agents/mine.md", NEEDS_QUOTES);
    std::fs::set_permissions(sandbox.path("docs/a.md"), PermissionsExt::from_mode(0o640)).unwrap();
    sandbox
        .run("fix --write --harness all")
        .says(0, &["Repaired 1 file", "leaves the workspace"]);
    assert!(sandbox.path(FILE).is_symlink() && sandbox.read("docs/a.md").contains('"'));
    assert_eq!(
        sandbox
            .path("docs/a.md")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    assert_eq!(
        [
            sandbox.read("~/out.md"),
            sandbox.read("~/.claude/agents/mine.md")
        ],
        [NEEDS_QUOTES; 2]
    );
    sandbox
        .run("fix --write --harness all ../home/.claude/agents")
        .says(0, &["Repaired 1 file"]);
}

#[test]
fn a_file_that_changed_since_it_was_read_is_refused() {
    let sandbox = Sandbox::new();
    let workspace = sandbox.write(FILE, NEEDS_QUOTES).workspace();
    let plan = crate::support::session(workspace.clone())
        .plan_repairs(&[FILE.into()])
        .unwrap();
    sandbox.write(FILE, "edited");
    assert!(
        plan.repairs[0]
            .write(&workspace)
            .unwrap_err()
            .to_string()
            .contains("changed since it was read")
    );
    assert_eq!(sandbox.read(FILE), "edited");
}

#[test]
fn a_write_keeps_the_file_itself_and_leaves_nothing_beside_it() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::new();
    let path = sandbox.path(".claude/agents/a.md");
    sandbox.write(".claude/agents/a.md", NEEDS_QUOTES);
    std::fs::hard_link(&path, sandbox.path("twin.md")).unwrap();
    // The owner, the group, ACLs and extended attributes all belong to the inode.
    let inode = path.metadata().unwrap().ino();
    sandbox
        .run("fix --write --harness all")
        .says(0, &["Repaired 1 file"]);
    assert_eq!(path.metadata().unwrap().ino(), inode);
    assert!(sandbox.read("twin.md").contains("\"Use when: asked\""));
    assert_eq!(
        sandbox.path(".claude/agents").read_dir().unwrap().count(),
        1
    );
}

#[test]
fn a_file_that_may_not_be_written_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".claude/agents/a.md", NEEDS_QUOTES)
        .set_mode(".claude/agents/a.md", 0o444);
    sandbox
        .run("fix --write --harness all")
        .fails("a.md was not written");
    assert_eq!(sandbox.read(".claude/agents/a.md"), NEEDS_QUOTES);
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_file_whole() {
    let sandbox = Sandbox::new();
    let text = NEEDS_QUOTES.to_owned() + &"More.\n".repeat(1000);
    sandbox.write(".claude/agents/a.md", &text);
    let line = format!(
        "ulimit -f 2; exec '{}' fix --write --harness all",
        crate::support::sandbox::BINARY
    );
    crate::support::sandbox::Run::of(sandbox.program("/bin/sh").args(["-c", &line]))
        .fails("a.md was not written");
    assert_eq!(sandbox.read(".claude/agents/a.md"), text);
}

#[test]
fn the_patch_applies_through_links_inside_the_workspace() {
    let sandbox = Sandbox::new();
    sandbox
        .write("agents/a.md", NEEDS_QUOTES)
        .link(".claude/agents", "../agents");
    sandbox.link(".mecatl/agents/b.md", "../../agents/a.md");
    sandbox.git("init");
    sandbox.write("/patch", sandbox.run("fix --harness all").out);
    sandbox.git("apply ../patch");
    assert!(sandbox.read("agents/a.md").contains("\"Use when: asked\""));
}
