//! The manual is current. `MUSTER_UPDATE=1 cargo test docs` rewrites what is generated.

use std::path::{Path, PathBuf};

use muster::testing::Workspace;

use crate::support::{Driver, Sandbox, agent, svg};

fn project(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[track_caller]
fn is_current(name: &str, content: &str) {
    if std::env::var_os("MUSTER_UPDATE").is_some() {
        std::fs::write(project(name), content).unwrap();
    }
    assert!(
        std::fs::read_to_string(project(name)).unwrap() == content,
        "{name} is stale: run MUSTER_UPDATE=1 cargo test docs"
    );
}

#[test]
fn the_picture_is_the_real_screen() {
    let mut driver = Driver::loading(Workspace::demo().unwrap(), "claude-code", 128, 30);
    driver.highlights = true;
    is_current("assets/inspector.svg", &svg::draw(driver.settle().buffer()));
}

#[test]
fn the_rule_page_comes_from_the_rule_table() {
    let sandbox = Sandbox::new();
    is_current(
        "docs/rules.md",
        &sandbox.run("explain --format markdown").out,
    );
    for rule in muster::testing::RULES {
        assert!(
            [rule.summary, rule.explanation, rule.advice]
                .iter()
                .all(|text| text.ends_with('.')),
            "{}",
            rule.id
        );
        sandbox
            .run(&format!("explain {}", rule.id))
            .says(0, &[rule.explanation]);
    }
}

#[test]
fn the_key_page_comes_from_the_key_table() {
    const HEAD: &str = "| Key | Does |\n|---|---|\n";
    let page = std::fs::read_to_string(project("docs/inspector.md")).unwrap();
    let (before, rest) = page.split_once(HEAD).unwrap();
    let after: String = rest
        .split_inclusive('\n')
        .skip_while(|line| line.starts_with('|'))
        .collect();
    let rows: String = muster::testing::key_reference()
        .iter()
        .map(|(key, does)| format!("| `{key}` | {does} |\n"))
        .collect();
    is_current("docs/inspector.md", &[before, HEAD, &rows, &after].concat());
}

#[test]
fn the_notices_are_those_of_the_bundled_grammars() {
    is_current(
        "assets/NOTICES.md",
        &two_face::acknowledgement::listing().to_md(),
    );
    Sandbox::new()
        .run("notices")
        .says(0, &["Permission is hereby granted"]);
}

/// Every `muster` line in a shell block runs, in a repository that has what the manual's examples name.
#[test]
fn the_commands_in_the_manual_run() {
    let mut sandbox = Sandbox::new();
    let programs = format!(
        "{}:{}",
        Path::new(crate::support::sandbox::BINARY)
            .parent()
            .unwrap()
            .display(),
        std::env::var("PATH").unwrap()
    );
    sandbox
        .set("PATH", programs)
        .agent("reviewer", "")
        .write("agents/a.md", agent("a", ""))
        .write("/other/README.md", "");
    for line in ["init", "add .", "commit -m one"] {
        sandbox.git(line);
    }
    let server = crate::remote::serve(None, crate::remote::one);
    let pages = ["docs", "docs/harnesses"]
        .into_iter()
        .flat_map(|folder| project(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .chain([project("README.md")]);
    let text: String = pages
        .map(|page| std::fs::read_to_string(page).unwrap())
        .collect();
    let blocks = text
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let lines: Vec<&str> = blocks
        .flat_map(str::lines)
        .filter(|line| line.starts_with("muster") || line.contains("| muster "))
        .collect();
    assert!(lines.len() > 20);
    for line in lines {
        let run = crate::support::sandbox::Run::of(
            sandbox
                .program("/bin/sh")
                .args(["-c", &line.replace("127.0.0.1:7411", &server.address)]),
        );
        assert!(
            matches!(run.code, 0 | 1) && run.err.is_empty(),
            "{line}: {}",
            run.err
        );
    }
}
