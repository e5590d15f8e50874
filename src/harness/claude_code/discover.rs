//! Claude Code's sources in precedence order.

use std::path::PathBuf;

use super::{ClaudeCode, given, plugins};
use crate::agent::{Candidate, Discovered, Presence, Scope, Skip, Source, WithheldWithoutTrust};
use crate::base::error::Result;
use crate::fs::{Kind, Links};
use crate::harness::kit::folders::{self, Depth};

pub fn sources(claude: &ClaudeCode) -> Result<Vec<Discovered>> {
    let (workspace, config) = (&claude.workspace, &claude.config);
    let restriction = config.managed_setting("strictPluginOnlyCustomization");
    let plugins_only = restriction.is_true() || restriction.texts().any(|kind| kind == "agents");
    let customisation = |source: Source| match plugins_only {
        true => Source {
            presence: Presence::Unused("managed settings allow only plugins' agents".into()),
            ..source
        },
        false => source,
    };
    let gated = |folder: &PathBuf, tier, scope| Source {
        withheld_without_trust: WithheldWithoutTrust::HooksAndServers,
        trusted: config.trusts(folder),
        ..customisation(folders::source(
            workspace,
            folder.join(".claude/agents"),
            tier,
            scope,
        ))
    };
    let mut sources = vec![scan(
        claude,
        folders::source(
            workspace,
            config.managed.join(".claude/agents"),
            "managed",
            Scope::Vendor,
        ),
    )];
    sources.extend(given::from_flag(workspace)?);
    for folder in &config.projects {
        let is_workspace = *folder == workspace.root;
        let scope = if is_workspace || config.in_repository {
            Scope::Project
        } else {
            Scope::User
        };
        let found = scan(
            claude,
            gated(
                folder,
                if is_workspace {
                    "project"
                } else {
                    "parent folder"
                },
                scope,
            ),
        );
        // Outside a repository the climb goes on to the root, and most of those folders are of no interest.
        sources.extend(
            (scope == Scope::Project || found.source.presence != Presence::Absent).then_some(found),
        );
    }
    sources.extend(
        workspace
            .flag_paths("add-dir")
            .iter()
            .rev()
            .map(|folder| scan(claude, gated(folder, "--add-dir", Scope::Explicit))),
    );
    let user = config.user.as_ref().map(|user| user.join("agents"));
    sources.push(scan(
        claude,
        customisation(folders::user_source(workspace, user, "~/.claude/agents")),
    ));
    sources.extend(
        claude
            .plugins
            .iter()
            .filter_map(|plugin| plugins::agents(workspace, plugin)),
    );
    sources.push(given::built_in());
    let near = [
        ".claude/agent",
        ".claude/subagents",
        ".claude/sub-agents",
        ".claude/Agents",
    ]
    .map(|folder| workspace.root.join(folder));
    let is_real = |folder: &PathBuf| {
        workspace.files.real_path(folder)
            == workspace
                .files
                .real_path(&workspace.root.join(".claude/agents"))
    };
    let near = near
        .into_iter()
        .chain(config.user.iter().map(|user| user.join("agent")));
    sources.extend(folders::near_misses(
        workspace,
        near.filter(|folder| workspace.files.exists(folder) && !is_real(folder)),
        ".claude/agents",
    ));
    Ok(sources)
}

fn scan(claude: &ClaudeCode, source: Source) -> Discovered {
    let mut discovered = folders::scan(
        &claude.workspace,
        source,
        Depth::Deep(Links::Follow),
        |found| {
            let dangles = || {
                (found.kind == Kind::Dangling).then(|| {
                    Skip::new(
                        "the link leads nowhere or in a circle",
                        "repair or remove the link",
                    )
                })
            };
            folders::unless_markdown(&found.path, false).or_else(dangles)
        },
    );
    discovered.candidates.retain(
        |candidate| !matches!(candidate, Candidate::File(found, _) if found.kind == Kind::Folder),
    );
    discovered
}
