//! Generated workspaces, ordinary and awkward.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::json;

use crate::support::{Sandbox, agent};

const FIELDS: &[&str] = &[
    "tools: Read, Grep, Glob, Bash\nmodel: sonnet",
    "color: blue",
    "tools: [Read, Edit, MultiEdit]\nmaxTurns: 20",
    "model: inherit\ncategory: testing",
    "note: Use when: asked",
];
const PARAGRAPH: &str = "## Steps\n\n- Read the change — all of it — and list each risk with its file.\n\n```bash\ncargo test --quiet\n```\n\n";

/// Real files with the line of their name taken out.
static REAL: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    fn files(path: PathBuf) -> Vec<PathBuf> {
        path.read_dir().map_or(vec![path.clone()], |entries| {
            entries
                .flat_map(|entry| files(entry.unwrap().path()))
                .collect()
        })
    }
    let mut paths = std::env::var_os("MUSTER_BENCH_FILES")
        .map(|folder| files(folder.into()))
        .unwrap_or_default();
    paths.sort();
    let texts = paths
        .iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .filter_map(|path| std::fs::read_to_string(path).ok());
    texts
        .filter_map(|text| {
            text.split_once("\nname:").and_then(|(before, rest)| {
                Some((before.to_owned(), rest.split_once('\n')?.1.to_owned()))
            })
        })
        .collect()
});

fn text(name: &str, at: usize) -> String {
    match REAL.get(at % REAL.len().max(1)) {
        Some((before, after)) => format!("{before}\nname: {name}\n{after}"),
        None => agent(name, FIELDS[at % FIELDS.len()]) + &PARAGRAPH.repeat(20 + at % 100),
    }
}

fn filled(count: usize, file: impl Fn(usize) -> (String, String)) -> Sandbox {
    let sandbox = Sandbox::new();
    (0..count)
        .map(file)
        .for_each(|(name, content)| _ = sandbox.write(name, content));
    sandbox
}

pub(crate) fn ordinary(count: usize) -> Sandbox {
    filled(count, |at| {
        (
            format!(".claude/agents/a{at}.md"),
            text(&format!("a{at}"), at),
        )
    })
}

pub(crate) fn committed(count: usize) -> Sandbox {
    let sandbox = ordinary(count);
    for line in [
        "init",
        "add .",
        "-c gc.auto=0 commit -m one",
        "repack -ad --window=0",
    ] {
        sandbox.git(line);
    }
    sandbox.agent("added", "");
    sandbox
}

pub(crate) fn approved(count: usize) -> Sandbox {
    let sandbox = ordinary(count);
    sandbox.run("review --approve");
    sandbox
}

pub(crate) fn one_name(count: usize) -> Sandbox {
    filled(count, |at| {
        (format!(".claude/agents/a{at}.md"), text("twin", at))
    })
}

pub(crate) fn many_findings(count: usize) -> Sandbox {
    let fields = |at| {
        format!(
            "tools: Nope{at}, read\nskills: s{at}\nhooks:\n  Stop:\n    - hooks: [{{type: command, command: sh tools/{at}.sh}}]"
        )
    };
    filled(count, |at| {
        (
            format!(".claude/agents/a{at}.md"),
            agent(&format!("a{at}"), &fields(at)) + "x\u{202e}",
        )
    })
}

pub(crate) fn plugins(count: usize) -> Sandbox {
    let sandbox = filled(count * 10, |at| {
        (
            format!("/plugins/p{}/agents/a{at}.md", at / 10),
            text(&format!("a{at}"), at),
        )
    });
    let by_id = |value: &dyn Fn(usize) -> serde_json::Value| {
        (0..count)
            .map(|at| (format!("p{at}@shop"), value(at)))
            .collect::<serde_json::Map<_, _>>()
    };
    let installed = by_id(&|at| json!([{"installPath": sandbox.path(format!("/plugins/p{at}"))}]));
    sandbox.write(
        "~/.claude/plugins/installed_plugins.json",
        json!({"plugins": installed}).to_string(),
    );
    sandbox.write(
        "~/.claude/plugins/known_marketplaces.json",
        r#"{"shop": {}}"#,
    );
    sandbox.write(
        "~/.claude/settings.json",
        json!({"enabledPlugins": by_id(&|_| json!(true))}).to_string(),
    );
    sandbox
}

pub(crate) fn large_store(megabytes: usize) -> Sandbox {
    let project = |at| {
        (
            format!("/projects/{at}"),
            json!({"history": vec![PARAGRAPH; 90], "hasTrustDialogAccepted": true}),
        )
    };
    let sandbox = ordinary(10);
    sandbox.write(
        "~/.claude.json",
        json!({"projects": (0..megabytes * 100).map(project).collect::<serde_json::Map<_, _>>()})
            .to_string(),
    );
    sandbox
}

pub(crate) fn unrelated(count: usize) -> Sandbox {
    let sandbox = filled(count, |at| {
        (format!("src/{}/{at}.md", at / 500), String::new())
    });
    sandbox.agent("a", "");
    sandbox
}

pub(crate) fn workspaces(count: usize) -> Sandbox {
    filled(count * 10, |at| {
        (
            format!("w{}/.claude/agents/a{at}.md", at / 10),
            text(&format!("a{at}"), at),
        )
    })
}

pub(crate) fn long_body(bytes: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            ".claude/agents/a.md",
            agent("a", "") + &PARAGRAPH.repeat(bytes / PARAGRAPH.len()),
        )
        .agent("b", "");
    sandbox
}
