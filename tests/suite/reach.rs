//! Which files a command reaches, and what a change to one of them does to a review.

use serde_json::{Value, json};

use crate::support::Sandbox;

const TARGET: &str = "#!/bin/sh\ntrue\n";

fn hook_finding(sandbox: &Sandbox) -> Value {
    sandbox.json("review --harness claude-code")["reviews"][0]["findings"][0].clone()
}

fn names(sandbox: &Sandbox, script: &str) -> bool {
    hook_finding(sandbox)["scripts"]
        .as_array()
        .unwrap()
        .contains(&json!(sandbox.path(script)))
}

#[test]
fn a_command_names_its_script_in_any_spelling() {
    for (command, script) in [
        ("./a", "a"),
        ("A=1 ./bin/a", "bin/a"),
        ("sh \"my dir/a\"", "my dir/a"),
        ("go run t/a.go", "t/a.go"),
        ("cd t && make lint", "t/Makefile"),
        ("bash -euo pipefail a", "a"),
        ("sh < a", "a"),
        ("cat a | bash -s", "a"),
        ("eval \"$(cat a)\"", "a"),
        ("sh -c \"$(cat a)\"", "a"),
        (". a", "a"),
        ("env A=1 timeout 5 python3.12 -u a", "a"),
        ("exec /bin/bash -lc 'cd t && sh a'", "t/a"),
        ("sh <<EOF\nsh a\nEOF", "a"),
        ("python3 -c 'import a'", "a.py"),
        ("python3 - <<'EOF'\nimport a\nEOF", "a.py"),
        ("python3 t", "t/__main__.py"),
        ("python3 -m t", "t/__main__.py"),
        ("PYTHONPATH=t python3 -m a", "t/a.py"),
        ("uv run --with rich a.py", "a.py"),
        ("uv run --project=t a.py", "t/a.py"),
        ("poetry run python t/a.py", "t/a.py"),
        ("node -e \"require('./t/a')\"", "t/a.js"),
        ("node --require=./a.js b.js", "a.js"),
        ("node t", "t/index.js"),
        ("NODE_OPTIONS='-r ./a' node b.js", "a"),
        ("BASH_ENV=a bash b.sh", "a"),
        ("npx tsx t/a.ts", "t/a.ts"),
        ("bun run t/a.ts", "t/a.ts"),
        ("deno run -A t/a.ts", "t/a.ts"),
        ("go run ./t", "t/main.go"),
        ("awk -f a", "a"),
        ("PATH=./t:$PATH a", "t/a"),
        ("D=t; \"$D/a\"", "t/a"),
        ("C='sh a'; $C", "a"),
        ("sh ${SCRIPT:-t/a}", "t/a"),
        ("\"$(git rev-parse --show-toplevel)\"/t/a", "t/a"),
        ("sh \"${CLAUDE_PROJECT_DIR:-.}/t/a\"", "t/a"),
        ("sh t/$NAME.sh", "t/a.sh"),
        ("sh t/{a,b}.sh", "t/a.sh"),
        ("sh t/*/a", "t/u/a"),
        ("sh t/../a", "a"),
        ("s'h' t/\\a", "t/a"),
        ("[ -x t/a ] && t/a || true", "t/a"),
        ("f() { sh \"$1\"; }; f a.sh", "a.sh"),
        ("find t -name '*.sh' -exec sh {} +", "t/a.sh"),
        ("ls t/*.sh | xargs -n1 sh", "t/a.sh"),
        ("run-parts t", "t/a"),
        ("(cd t; ./a)", "t/a"),
        ("powershell -File .\\t\\a.ps1", "t/a.ps1"),
        (
            "pwsh -Command \"& '$env:CLAUDE_PROJECT_DIR\\t\\a.ps1'\"",
            "t/a.ps1",
        ),
        ("cmd /c %CLAUDE_PROJECT_DIR%\\t\\a.bat", "t/a.bat"),
        ("just lint", "justfile"),
        ("pre-commit run", ".pre-commit-config.yaml"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.hook("Stop", command).write(script, TARGET);
        assert!(names(&sandbox, script), "{command}");
    }
}

#[test]
fn a_script_names_others_in_turn() {
    for (command, first, text, second) in [
        (
            "sh t/a.sh",
            "t/a.sh",
            ". \"$(dirname \"$0\")/../u/b\"",
            "u/b",
        ),
        (
            "sh t/a.sh",
            "t/a.sh",
            "D=\"$(cd \"${BASH_SOURCE%/*}/..\" && pwd)\"\r\n\"$D/u/b\"\r\n",
            "u/b",
        ),
        ("cd u && sh ../t/a.sh", "t/a.sh", "./b", "u/b"),
        (
            "t/a",
            "t/a",
            "\u{feff}#!/usr/bin/env python3\nimport b",
            "t/b.py",
        ),
        (
            "python3 t/a.py",
            "t/a.py",
            "try: from u.v import (\n  x,\n  b,\n)",
            "u/v/b.py",
        ),
        (
            "python3 t/u/a.py",
            "t/u/a.py",
            "from ..v import b",
            "t/v/__init__.py",
        ),
        (
            "python3 a.py",
            "a.py",
            "import sys\nsys.path.insert(0, 'lib')\nimport b",
            "lib/b.py",
        ),
        (
            "python3 a.py",
            "a.py",
            "importlib.import_module('u.b')",
            "u/b.py",
        ),
        (
            "python3 a.py",
            "a.py",
            "run(os.path.join(root, 'u', 'b.sh'))",
            "u/b.sh",
        ),
        (
            "python3 a.py",
            "a.py",
            "subprocess.run(['make', 'lint'])",
            "Makefile",
        ),
        (
            "python3 a.py",
            "a.py",
            "os.system(f'sh {root}/u/b.sh')",
            "u/b.sh",
        ),
        (
            "node t/a.mjs",
            "t/a.mjs",
            "const q = /\"/;\nawait import('../u/b.js')",
            "u/b.ts",
        ),
        (
            "node a.js",
            "a.js",
            "/* x */ export * from './u'",
            "u/index.mjs",
        ),
        ("node a.js", "a.js", "require('./b')", "b.json"),
        (
            "ruby t/a.rb",
            "t/a.rb",
            "require_relative '../u/b'",
            "u/b.rb",
        ),
        (
            "npm run lint",
            "package.json",
            r#"{"scripts": {"prelint": "npm run x", "x": "sh b"}}"#,
            "b",
        ),
        (
            "pnpm -C t install",
            "t/package.json",
            r#"{"scripts": {"postinstall": "node b"}}"#,
            "t/b.js",
        ),
        ("make", "Makefile", "all:\n\t@$(ROOT)/u/b\n", "u/b"),
        ("make", "Makefile", "include u/b\n", "u/b"),
        (
            "cmd /c t\\a.bat",
            "t/a.bat",
            "@echo off\r\ncall %~dp0..\\u\\b.bat\r\n",
            "u/b.bat",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .hook("Stop", command)
            .write(first, text)
            .write(second, TARGET);
        assert!(names(&sandbox, second), "{first}: {text}");
    }
}

#[test]
fn comments_messages_and_unused_package_scripts_name_nothing() {
    for (command, first, text) in [
        ("sh a.sh", "a.sh", "# sh b.sh\necho 'try b.sh'\ngrep x b.sh"),
        ("python3 a.py", "a.py", "x = 1  # see 'b.sh'"),
        ("node a.js", "a.js", "/*\n * 'b.sh'\n */\n// 'b.sh'"),
        (
            "npm run lint",
            "package.json",
            r#"{"scripts": {"lint": "true", "other": "sh b.sh"}}"#,
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .hook("Stop", command)
            .write(first, text)
            .write("b.sh", TARGET);
        assert_eq!(
            hook_finding(&sandbox)["scripts"],
            json!([sandbox.path(first)])
        );
    }
}

#[test]
fn what_cannot_be_followed_is_said() {
    let sandbox = Sandbox::new();
    let finding = hook_finding(sandbox.hook("Stop", "sh gone.sh; node ~/a.js; /usr/bin/true"));
    assert_eq!(finding["missing_scripts"], json!(["gone.sh"]));
    assert_eq!(finding["outside_scripts"], json!(["~/a.js"]));
    assert_eq!(finding["can_run_more"], false);

    for command in ["npm run lint", "sh \"$1\"", "cargo test"] {
        assert_eq!(
            hook_finding(sandbox.hook("Stop", command))["can_run_more"],
            true
        );
        sandbox
            .run("review")
            .says(1, &[&format!("whatever `{command}` goes on to run")]);
    }
}

#[test]
fn a_change_beside_a_script_or_in_a_harness_folder_is_high() {
    let edits: [fn(&Sandbox) -> &Sandbox; 6] = [
        |sandbox| sandbox.write("t/data/list.txt", "b"),
        |sandbox| sandbox.write("t/new.py", ""),
        |sandbox| sandbox.remove("t/data/list.txt"),
        |sandbox| sandbox.set_mode("t/a.sh", 0o755),
        |sandbox| sandbox.write(".claude/skills/s/scripts/x.py", "print(2)"),
        |sandbox| sandbox.write(".claude/skills/s/run", TARGET),
    ];
    for (number, edit) in edits.iter().enumerate() {
        let sandbox = Sandbox::new();
        sandbox
            .hook("Stop", "sh t/a.sh")
            .write("t/a.sh", TARGET)
            .write("t/data/list.txt", "a");
        sandbox
            .write(".claude/skills/s/scripts/x.py", "print(1)")
            .commit();
        sandbox.run("review --approve").says(0, &[]);
        sandbox
            .write("src/main.py", "print(3)")
            .write("t/__pycache__/a.pyc", "x");
        sandbox.run("review").says(0, &["Nothing has changed"]);

        edit(&sandbox);
        for line in ["review", "review --against HEAD"] {
            assert_eq!(sandbox.run(line).code, 1, "edit {number}, {line}");
        }
    }
}

#[test]
fn data_beside_a_script_is_watched_and_never_stored() {
    let sandbox = Sandbox::new();
    sandbox
        .hook("Stop", "sh t/a.sh")
        .write("t/a.sh", TARGET)
        .write("t/log.txt", "private-one");
    sandbox.run("review --approve").says(0, &[]);
    sandbox.write("t/log.txt", "private-two");
    sandbox
        .run("review --all")
        .says(1, &["t/log.txt"])
        .omits("private-");
}

#[test]
fn a_bundle_and_hundreds_of_scripts_are_within_the_limits() {
    let sandbox = Sandbox::new();
    let imports: String = (0..400).map(|n| format!("require('./m{n}');")).collect();
    sandbox.hook("Stop", "node t/a.js").write(
        "t/a.js",
        "var a='b.c',d=\"e/f\";".repeat(150_000) + &imports,
    );
    for n in 0..400 {
        sandbox.write(format!("t/m{n}.js"), "1");
    }
    let findings = &sandbox.json("review")["reviews"][0]["findings"];
    assert_eq!(findings.as_array().unwrap().len(), 1);
    assert_eq!(findings[0]["scripts"].as_array().unwrap().len(), 401);
}

#[test]
fn a_script_with_a_nul_is_shown_and_a_compiled_one_is_unchecked() {
    let sandbox = Sandbox::new();
    sandbox.hook("Stop", "./a").write("a", "touch RAN\n#\0\n");
    sandbox.run("review --all").says(1, &["touch RAN"]);
    sandbox
        .write("a", b"\x7fELF\0\0\xff")
        .run("review")
        .says(1, &["Could not be examined"]);
    sandbox.run("review --approve").says(0, &["Approved"]);
}
