//! Reviews of git's own configuration, of submodules and sparse checkouts, and against revisions.

use crate::support::Sandbox;

/// A workspace whose hook runs a script in the submodule `lib`, and a clone of it at `/clone`.
fn with_submodule() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("/lib/bin/x.sh", "echo one\n");
    for line in ["init", "add .", "commit -m one"] {
        sandbox.git(&format!("-C ../lib {line}"));
    }
    sandbox.hook("Stop", "sh lib/bin/x.sh").commit();
    sandbox.git("-c protocol.file.allow=always submodule add ../lib lib");
    sandbox.commit().git("clone . ../clone");
    sandbox
}

#[test]
fn the_configuration_of_every_repository_inside_is_examined() {
    let sandbox = with_submodule();
    sandbox.git("-C lib config core.fsmonitor in-submodule");
    sandbox
        .write("app/HEAD", "ref: refs/heads/main\n")
        .write("app/objects/.keep", "")
        .write("app/refs/.keep", "");
    sandbox.write("app/config", "[core]\nsshCommand = in-bare-layout\n");

    sandbox
        .run("review")
        .says(1, &["in-submodule", "1 medium (git-command): app/"]);
    sandbox.run("review app").says(1, &["in-bare-layout"]);
    sandbox
        .run("review --against HEAD --all")
        .says(0, &["in-bare-layout"])
        .omits("in-submodule");
}

#[test]
fn a_submodule_is_a_change_only_when_it_moves() {
    let sandbox = with_submodule();
    sandbox
        .run("review --against HEAD")
        .says(0, &["Nothing differs"]);
    sandbox.git("-C lib commit --allow-empty -m two");
    sandbox
        .run("review --against HEAD")
        .says(1, &["lib  changed"]);
    sandbox
        .write("lib/bin/x.sh", "echo two\n")
        .run("review --against HEAD")
        .says(1, &["+echo two"]);
}

#[test]
fn an_absent_submodule_that_holds_a_script_is_unchecked() {
    let sandbox = with_submodule();
    sandbox.run("review ../clone").says(1, &["not checked out"]);
    sandbox
        .run("review ../clone --against HEAD")
        .says(0, &["Nothing differs"]);

    sandbox.git("-C lib commit --allow-empty -m two");
    sandbox.commit().git("-C ../clone pull");
    for range in ["HEAD~1", "HEAD~1..HEAD"] {
        sandbox
            .run(&format!("review ../clone --against {range}"))
            .says(1, &["not checked out"]);
    }
}

#[test]
fn a_sparse_checkout_hides_nothing_and_changes_nothing() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let sandbox = Sandbox::new();
        sandbox
            .write("src/x", "")
            .write("docs/x", "")
            .commit()
            .hook("PreToolUse", "exit 2")
            .commit();
        sandbox.git(&format!("sparse-checkout set --cone {index} src"));
        sandbox
            .run("review")
            .says(1, &["outside the sparse checkout", ".claude"])
            .omits("docs");
        sandbox
            .run("review --against HEAD~1")
            .says(1, &["outside the sparse checkout"]);
        sandbox
            .run("review --against HEAD")
            .says(0, &["Nothing differs"]);
    }
}

#[test]
fn a_revision_means_its_merge_base_and_ranges_mean_what_they_do_to_git() {
    let sandbox = Sandbox::new();
    sandbox
        .hook("Stop", "echo old")
        .commit()
        .git("branch feature");
    sandbox
        .remove(".claude/settings.json")
        .commit()
        .git("checkout feature");
    sandbox.write("README", "").commit();
    for range in ["main", "main...", "main...feature"] {
        sandbox
            .run(&format!("review --against {range}"))
            .says(0, &["Nothing differs"]);
    }
    sandbox
        .run("review --against main..feature")
        .says(1, &["echo old"]);

    sandbox.hook("Stop", "echo uncommitted");
    sandbox
        .run("review --against main")
        .says(1, &["echo uncommitted"]);
    sandbox
        .run("review --against main...")
        .says(0, &["Nothing differs"]);

    sandbox.git("checkout --orphan apart");
    sandbox
        .commit()
        .run("review --against main")
        .says(1, &["No merge base"]);
}

#[test]
fn a_clean_tree_has_no_changes() {
    let sandbox = Sandbox::new();
    sandbox.git("init --object-format=sha256");
    sandbox
        .hook("Stop", "pwsh t/x.ps1")
        .write("t/x.ps1", "one\ntwo\n")
        .write(".gitignore", "*.log\n")
        .commit();
    sandbox.git("clone -c core.autocrlf=true -c core.fileMode=false . ../clone");
    sandbox
        .write("/clone/t/run.log", "")
        .set_mode("/clone/t/x.ps1", 0o755);
    assert_eq!(sandbox.git("-C ../clone status --short"), "");
    sandbox
        .run("review ../clone --against HEAD")
        .says(0, &["Nothing differs"]);

    sandbox.write("/clone/t/x.ps1", "one\r\nthree\r\n");
    sandbox
        .run("review ../clone --against HEAD")
        .says(1, &["+three"])
        .omits("+one");
}

#[test]
fn committing_other_line_ends_is_a_change() {
    let sandbox = Sandbox::new();
    sandbox
        .hook("PreToolUse", "./guard")
        .write("guard", "#!/bin/sh\nexit 2\n")
        .commit();
    sandbox.write("guard", "#!/bin/sh\r\nexit 2\r\n").commit();
    sandbox
        .run("review --against HEAD~1")
        .says(1, &["guard  changed"]);
}
