//! What else Mecatl takes from a workspace: permission rules and prompt text.

use crate::agent::{Capability, Survey, TrustRequirement};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

const PROMPT_TEXT: &[&str] = &[
    "AGENTS.md",
    "CLAUDE.md",
    ".mecatl/soul.md",
    ".mecatl/rules",
    ".mecatl/commands",
    ".mecatl/skills",
    ".mecatl/agents-memory",
    ".claude/rules",
    ".claude/commands",
    ".claude/skills",
];

pub fn survey(workspace: &Workspace) -> Survey {
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::NeedsTrust);
    let own = (
        &["permissions.allow", "permissions.subagent.allow"][..],
        "re-read on change, so a rule added later needs no new trust",
    );
    let imported = (
        &own.0[..1],
        "with --import-claude-permissions, which mecatui has on",
    );
    for (name, (keys, when)) in [
        (".mecatl/settings.yaml", own),
        (".mecatl/settings.local.yaml", own),
        (".claude/settings.json", imported),
        (".claude/settings.local.json", imported),
    ] {
        let path = workspace.root.join(name);
        let Some(settings) = surveyor.settings(&path) else {
            continue;
        };
        surveyor.guards(&path, settings.at(&["permissions"]));
        surveyor.guards(&path, settings.at(&["permissions", "subagent"]));
        for key in keys {
            let rules = settings.at(&key.split('.').collect::<Vec<_>>());
            for rule in rules.items().iter().chain([rules]) {
                let Some(text) = rule.text() else { continue };
                let (key, value) = ((*key).to_owned(), Untrusted::command(text));
                surveyor.grant(
                    &path,
                    Capability::Setting {
                        key,
                        line: rule.line,
                        effect: "removes the prompt for",
                        value,
                        runs: false,
                    },
                    when,
                );
            }
        }
    }
    PROMPT_TEXT
        .iter()
        .for_each(|path| surveyor.prompt_text(&workspace.root.join(path)));
    surveyor.survey
}
