//! The inspector's screens and actions, on a test backend.

use crossterm::event::{KeyCode, MouseButton, MouseEventKind};
use muster::testing::{Catalog, Workspace};
use ratatui::style::{Color, Modifier};

use crate::support::{Driver, Sandbox, agent};

fn demo(harness: &str, width: u16, height: u16) -> Driver {
    Driver::new(Workspace::demo().unwrap(), harness, width, height)
}

/// A context whose paths do not differ from run to run.
fn in_home(sandbox: &mut Sandbox) -> Workspace {
    let root = sandbox.root.display().to_string();
    sandbox.set("HOME", root).workspace()
}

#[test]
fn screens() {
    insta::assert_snapshot!("wide", demo("claude-code", 140, 34).screen());
    insta::assert_snapshot!("narrow", demo("mecatl", 80, 24).screen());
    insta::assert_snapshot!(
        "broken_file",
        demo("claude-code", 100, 24).keys("/planner\n").screen()
    );
    insta::assert_snapshot!("review", demo("claude-code", 140, 24).keys("r").screen());
    insta::assert_snapshot!(
        "empty",
        Driver::new(in_home(&mut Sandbox::new()), "mecatl", 100, 30).screen()
    );
    for (name, keys) in [
        ("preview", "p"),
        ("compare", "c"),
        ("file", "f"),
        ("overview", "O"),
        ("picker", "v"),
        ("help", "?G"),
        ("reason", "ljjjjj\n"),
        ("approval", "ra"),
    ] {
        insta::assert_snapshot!(name, demo("claude-code", 120, 35).keys(keys).screen());
    }
    Driver::loading(Workspace::demo().unwrap(), "mecatl", 80, 24).shows(&["Loading…"]);
    demo("mecatl", 30, 6).shows(&["Too small"]);
}

#[test]
fn it_opens_on_the_first_active_file_and_keeps_it_across_harnesses() {
    demo("mecatl", 140, 30).shows(&["▶ ✓ tester"]);
    demo("claude-code", 140, 30)
        .keys("j")
        .shows(&["▶ ✓ docs-writer"])
        .keys("2")
        .shows(&["▶ ⊘ docs-writer.md"])
        .keys("H")
        .shows(&["Gemini CLI ▾"])
        .keys("3")
        .shows(&["Agent V ▾"]);
}

#[test]
fn trust_flips_as_a_what_if_and_an_untrusted_file_is_still_shown() {
    let mut driver = demo("mecatl", 140, 60);
    driver
        .keys("g")
        .shows(&["▶ ⊘ release", "Raise the version"])
        .keys("t")
        .shows(&["trusted (what-if)", "▶ ✓ release"]);
    driver
        .keys("t")
        .shows(&["▶ ⊘ release"])
        .keys("3t")
        .shows(&["has no trust gate"]);
}

#[test]
fn a_shadowed_file_compares_with_its_winner_and_leads_to_it() {
    let mut driver = demo("claude-code", 140, 40);
    driver
        .keys("jjj")
        .shows(&["▶ ↷ reviewer", "w winner"])
        .keys("c")
        .shows(&["Against its winner", "≠ can"])
        .keys("w")
        .shows(&["▶ ✓ reviewer"]);
}

#[test]
fn the_filter_marks_its_matches_and_can_be_cleared() {
    let mut driver = demo("claude-code", 140, 30);
    let (column, row) = driver.keys("/dcw").find("▶ ✓ docs-writer");
    let is_marked = |offset| {
        driver.buffer()[(column + 4 + offset, row)]
            .modifier
            .contains(Modifier::UNDERLINED)
    };
    assert_eq!([0, 1, 2].map(is_marked), [true, false, true]);
    assert!(!driver.screen().contains("tester"));
    driver
        .press(KeyCode::Esc)
        .shows(&["tester"])
        .keys("/explains failure\n")
        .shows(&["▶ ✓ tester"])
        .keys("/zzz")
        .shows(&["Nothing matches"]);
}

#[test]
fn the_mouse_selects_switches_and_scrolls() {
    let mut driver = demo("claude-code", 140, 20);
    for (target, result) in [
        ("tester", "▶ ✓ tester"),
        ("Preview", "[Preview]"),
        ("Claude Code ▾", "2  Mecatl"),
        ("2  Mecatl", "Mecatl ▾"),
        ("Mecatl ▾", "1  Claude"),
        ("1  Claude", "accepted"),
    ] {
        let (column, row) = driver.find(target);
        driver
            .mouse(MouseEventKind::Down(MouseButton::Left), column, row)
            .shows(&[result]);
    }
    assert!(
        !driver
            .mouse(MouseEventKind::ScrollDown, 70, 8)
            .screen()
            .contains("accepted")
    );
}

#[test]
fn zoom_help_and_paging() {
    let mut driver = demo("claude-code", 80, 24);
    assert!(
        !driver
            .press(KeyCode::Tab)
            .keys("z")
            .screen()
            .contains("Sources")
    );
    driver
        .keys("G")
        .shows(&["order.total()"])
        .press(KeyCode::Home)
        .shows(&["sh tools/audit.sh"])
        .keys("?")
        .shows(&["Flip trust"]);
    driver
        .press(KeyCode::Esc)
        .press(KeyCode::Esc)
        .shows(&["Sources"]);
}

#[test]
fn the_preview_follows_the_call_and_marks_what_changed() {
    let mut driver = demo("mecatl", 150, 60);
    driver
        .keys("p")
        .shows(&["read-only mode"])
        .keys("m")
        .shows(&["▌works in  the real workspace", "✓ Edit"]);
    driver
        .keys("Mbig-1\n")
        .shows(&["refused"])
        .keys("o")
        .shows(&["team-member", "▌✓ accepted"])
        .keys("iShip it.\n")
        .shows(&["│ Ship it."]);
    assert!(
        driver
            .keys("y")
            .copied
            .as_ref()
            .unwrap()
            .contains("Ship it.")
    );
}

#[test]
fn bodies_are_highlighted_with_their_fenced_code_and_hidden_text_stands_out() {
    let mut driver = demo("claude-code", 140, 40);
    driver.highlights = true;
    driver.keys("jk");
    let cell = |text| &driver.buffer()[driver.find(text)];
    assert_ne!(cell(">= Money").fg, Color::Reset);
    assert_ne!(cell("Review\u{20}\u{20}").fg, Color::Reset);
    assert!(cell("⟨hidden").modifier.contains(Modifier::REVERSED));
}

#[test]
fn review_leads_to_the_line_and_approves_only_after_a_yes() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            ".mecatl/agents/a.md",
            agent(
                "a",
                &format!("{}hooks:\n  Stop: sh a.sh", "# filler\n".repeat(60)),
            ),
        )
        .write("a.sh", "echo script\n");
    let mut driver = Driver::new(sandbox.workspace(), "mecatl", 140, 30);
    driver
        .keys("r")
        .shows(&["echo script"])
        .keys("\n")
        .shows(&["65 ▶   Stop: sh a.sh"])
        .keys("a")
        .shows(&["Record this as approved?"])
        .keys("n");
    assert_eq!(sandbox.run("review").code, 1);
    driver
        .keys("ay")
        .shows(&["Approved ", "Nothing has changed"]);
    assert_eq!(sandbox.run("review").code, 0);
}

#[test]
fn a_reload_keeps_what_is_unchanged_and_sees_an_edit_of_the_same_size() {
    let sandbox = Sandbox::new();
    sandbox.agent("a", "model: opus").agent("b", "");
    // Only files that have been still for a while are kept.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    let workspace = sandbox.workspace();
    let before = Catalog::load(&workspace, muster::testing::HARNESSES[0], None).unwrap();
    sandbox.agent("a", "model: best");
    let after = Catalog::load(
        &workspace.refreshed(workspace.files.system().clone()),
        before.harness,
        Some(&before),
    )
    .unwrap();
    assert_eq!(
        after.entries[0].definition().unwrap().model.as_deref(),
        Some("best")
    );
    assert!(std::ptr::eq(
        after.entries[1].definition().unwrap(),
        before.entries[1].definition().unwrap()
    ));
}

#[test]
fn a_repair_is_written_only_after_a_yes() {
    let (sandbox, text) = (Sandbox::new(), "\n---\nname: a\ndescription: d\n---\n");
    let mut driver = Driver::new(
        sandbox.write(".claude/agents/a.md", text).workspace(),
        "claude-code",
        100,
        30,
    );
    driver
        .keys("x")
        .shows(&["Write this repair?", "remove the blank lines"])
        .press(KeyCode::Esc);
    assert_eq!(sandbox.read(".claude/agents/a.md"), text);
    driver.keys("xy").shows(&["Repaired", "▶ ✓ a"]);
}

#[test]
fn a_query_narrows_the_tree_and_the_overview() {
    let mut driver = demo("claude-code", 120, 35);
    driver.keys("/model:haiku can:run\n").shows(&["▶ ✓ tester"]);
    assert!(!driver.screen().contains("docs-writer"));
    driver.keys("O").shows(&["Overview · 1 agent ", "tester"]);
}

#[test]
fn the_overview_sorts_and_opens_an_agent_in_its_harness() {
    let mut driver = demo("claude-code", 120, 35);
    driver.keys("Os").shows(&["by status"]);
    driver
        .keys("/release\ng\n")
        .shows(&["Mecatl ▾", "▶ ⊘ release"]);
}

#[test]
fn groups_fold_and_unfold() {
    let mut driver = demo("claude-code", 120, 35);
    assert!(!driver.screen().contains("general-purpose"));
    driver.keys("-").shows(&["▸ .claude/agents"]);
    assert!(!driver.screen().contains("docs-writer"));
    driver.keys("+").shows(&["docs-writer", "general-purpose"]);
}

#[test]
fn a_search_in_a_text_pane_scrolls_to_its_match() {
    let sandbox = Sandbox::new();
    let body = format!("{}Deploy at dawn.\n", "Filler.\n".repeat(100));
    sandbox.write(".claude/agents/a.md", agent("a", "") + &body);
    let mut driver = Driver::new(sandbox.workspace(), "claude-code", 120, 35);
    assert!(!driver.screen().contains("Deploy at dawn."));
    driver.keys("l/DAWN\n").shows(&["Deploy at dawn."]);
}

#[test]
fn the_review_filters_like_the_tree() {
    let mut driver = demo("claude-code", 120, 35);
    driver
        .keys("r/tracker\n")
        .shows(&["▶ ▲ tracker.example.com"]);
    assert!(!driver.screen().contains("Runs during work"));
}

#[test]
fn many_files_are_named_before_any_has_a_status() {
    let sandbox = Sandbox::new();
    for number in 0..300 {
        sandbox.agent(&format!("a{number:03}"), "");
    }
    let mut driver = Driver::loading(sandbox.workspace(), "claude-code", 100, 24);
    let mut messages = driver.messages_of_jobs().into_iter();

    driver.receive(messages.next().unwrap()).shows(&[
        "▾ .claude/agents",
        "… a000.md",
        "reading 300 files",
    ]);
    assert!(!driver.screen().contains('✓'));

    driver
        .receive(messages.next().unwrap())
        .shows(&["▶ ✓ a000"]);
    assert!(!driver.screen().contains("reading"));
}
