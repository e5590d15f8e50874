//! Each system's folders, with the system injected.

use muster::testing::{Catalog, Os};

use crate::support::harness_named;
use crate::support::{Sandbox, agent};

#[test]
fn each_system_has_its_own_folders() {
    for (os, app_data, state, managed) in [
        (Os::Linux, "~/.config", "~/.local/state", "/etc/claude-code"),
        (
            Os::MacOs,
            "~/Library/Application Support",
            "~/Library/Application Support",
            "/Library/Application Support/ClaudeCode",
        ),
        (
            Os::Windows,
            "/Roaming",
            "/Local",
            r"C:\Program Files\ClaudeCode",
        ),
    ] {
        let mut sandbox = Sandbox::new();
        for (name, folder) in [
            ("APPDATA", "/Roaming"),
            ("LOCALAPPDATA", "/Local"),
            ("USERPROFILE", "/Profile"),
        ] {
            let path = sandbox.path(folder).display().to_string();
            sandbox.set(name, path);
        }
        sandbox.write(
            format!("{app_data}/vyotiq/agent-types/a.md"),
            agent("typed", ""),
        );
        sandbox.write(
            if os == Os::Windows {
                "/Profile/.claude/agents/a.md"
            } else {
                "~/.claude/agents/a.md"
            },
            agent("mine", ""),
        );
        let workspace = sandbox.workspace_on(os);
        let [agent_v, claude] = ["agent-v", "claude-code"]
            .map(|id| Catalog::load(&workspace, harness_named(id), None).unwrap());
        assert_eq!(
            [&agent_v, &claude].map(|catalog| catalog.roster()[0].definition.name.to_string()),
            ["typed", "mine"]
        );
        assert!(
            claude.sources[0]
                .path
                .as_ref()
                .unwrap()
                .starts_with(managed)
        );
        assert_eq!(workspace.environment.state(), Some(sandbox.path(state)));
    }
}
