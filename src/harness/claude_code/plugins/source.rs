//! Which of a plugin's files are agents.

use super::plugin::{MANIFEST, Plugin};
use crate::agent::{Candidate, Discovered, Package, Presence, Skip, Tier, WithheldWithoutTrust};
use crate::format::Node;
use crate::fs::{DirEntry, Kind, Links};
use crate::harness::FileRule;
use crate::harness::claude_code::folders::AGENT_FILES;
use crate::harness::kit::sources::{self, Depth};
use crate::workspace::Workspace;

const PLUGIN_FILES: FileRule = FileRule {
    any_case: true,
    ..AGENT_FILES
};

/// A plugin's agents as a source, unless it has none.
pub(crate) fn agent_source(workspace: &Workspace, plugin: &Plugin) -> Option<Discovered> {
    let folder = plugin.root.join("agents");
    let tier = if plugin.is_installed {
        Tier::Plugin
    } else {
        Tier::Published
    };
    let mut source = sources::at_path(workspace, folder, tier, plugin.scope);
    source.label = format!("plugin {}", plugin.name);
    source.package = Some(Package {
        name: plugin.name.clone(),
        root: plugin.root.clone(),
    });
    if plugin.needs_trust && plugin.loads() {
        source.withheld_without_trust = WithheldWithoutTrust::Everything;
    }

    let mut found = sources::scan(workspace, source, Depth::Deep(Links::Stop), |entry| {
        why_skipped(plugin, entry).or_else(|| why_folder_is_replaced(plugin))
    });
    if let Some(listed) = plugin.manifest.get("agents") {
        // Several entries of a catalogue may share one folder, and each take some of its files.
        if !plugin.manifest_path.ends_with(MANIFEST) {
            found.candidates.clear();
            found.source.path = None;
        }
        add_listed_files(workspace, plugin, listed, &mut found.candidates);
    }
    if found.candidates.is_empty() {
        return None;
    }
    // The listed files can be anywhere in the plugin, so a missing `agents` folder is no absence.
    found.source.presence = match &plugin.disabled {
        Some(skip) => Presence::Unused(skip.why.clone()),
        None => Presence::Present,
    };
    Some(found)
}

/// Adds the files that the manifest lists. A folder, or a path that does not start with `./`, gives none.
fn add_listed_files(
    workspace: &Workspace,
    plugin: &Plugin,
    listed: &Node,
    candidates: &mut Vec<Candidate>,
) {
    for written in listed.one_or_many() {
        if let Some(relative) = written.strip_prefix("./")
            && let Some(entry) = workspace.files.find(&plugin.root.join(relative))
            && entry.kind != Kind::Folder
        {
            // The scan of the folder may have listed the same file as replaced.
            candidates.retain(|candidate| match candidate {
                Candidate::File(scanned, _) => scanned.path != entry.path,
                _ => true,
            });
            let skip = why_skipped(plugin, &entry);
            candidates.push(Candidate::File(entry, skip));
        }
    }
}

fn why_skipped(plugin: &Plugin, entry: &DirEntry) -> Option<Skip> {
    if let Some(skip) = &plugin.disabled {
        return Some(skip.clone());
    }
    if entry.is_link {
        return Some(Skip::new(
            "Claude Code does not follow links in a plugin",
            "copy the file into the plugin",
        ));
    }
    sources::unless_accepted(&PLUGIN_FILES, &entry.path)
}

fn why_folder_is_replaced(plugin: &Plugin) -> Option<Skip> {
    let has_own_list = plugin.manifest.get("agents").is_some();
    has_own_list.then(|| {
        Skip::new(
            "the manifest's `agents` list replaces this folder",
            "add the file to that list, as ./path",
        )
    })
}
