//! Which files Agent V reads, and in which order.

use super::settings;
use crate::agent::{Candidate, Discovered, Scope, Skip, Source};
use crate::harness::kit::folders::{self, Depth};
use crate::workspace::Workspace;

const MAX_FILES: usize = 64;
/// ASCII punctuation in the order of ICU's English collation.
const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

pub fn sources(workspace: &Workspace) -> Vec<Discovered> {
    let root = &workspace.root;
    let project = [".vyotiq/agent-types", ".claude/agents"]
        .map(|folder| folders::source(workspace, root.join(folder), "project", Scope::Project));
    let user = folders::user_source(
        workspace,
        settings::folder(workspace).map(|data| data.join("agent-types")),
        "<app data>/agent-types",
    );
    let near = [
        ".vyotiq/agents",
        ".vyotiq/agent-type",
        ".vyotiq/agent_types",
        ".claude/agent",
    ]
    .map(|folder| root.join(folder));
    let user_near = [
        workspace
            .home()
            .map(|home| home.join(".vyotiq/agent-types")),
        settings::folder(workspace).map(|data| data.join("agents")),
    ];
    let near = near.into_iter().chain(
        user_near
            .into_iter()
            .flatten()
            .filter(|folder| project[0].path.as_ref() != Some(folder)),
    );
    let near = folders::near_misses(workspace, near, ".vyotiq/agent-types");
    project
        .into_iter()
        .chain([user])
        .map(|source| scan(workspace, source))
        .chain(near)
        .collect()
}

fn scan(workspace: &Workspace, source: Source) -> Discovered {
    let mut discovered = folders::scan(workspace, source, Depth::Flat, |found| {
        folders::unless_markdown(&found.path, true)
            .or_else(|| (!found.is_file()).then(|| Skip::new("not a regular file", "")))
    });
    discovered
        .candidates
        .sort_by_cached_key(|candidate| match candidate {
            Candidate::File(found, None) => Ok(collation_key(&found.name().to_string_lossy())),
            _ => Err(()),
        });
    for candidate in discovered.candidates.iter_mut().skip(MAX_FILES) {
        if let Candidate::File(_, skip @ None) = candidate {
            *skip = Some(Skip::new(
                "only the first 64 files of a folder are read",
                "remove files, or rename this one to sort earlier",
            ));
        }
    }
    discovered
}

/// Whole names with case ignored, then lower case first. Beyond ASCII the real order is not known.
fn collation_key(name: &str) -> (Vec<u32>, Vec<bool>) {
    let weight = |c: char| match c.is_ascii_alphanumeric() {
        true => None,
        false => PUNCTUATION.find(c).map(|rank| rank as u32),
    };
    let weights = name
        .chars()
        .flat_map(char::to_lowercase)
        .map(|c| weight(c).unwrap_or(PUNCTUATION.len() as u32 + c as u32));
    (
        weights.collect(),
        name.chars().map(char::is_uppercase).collect(),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_sort_as_in_an_english_locale() {
        let mut names = [
            "x1.md", "B.md", "x.md", "9.md", "b.md", "x-1.md", "a.md", "10.md", "x_1.md",
        ];
        names.sort_by_key(|name| super::collation_key(name));
        assert_eq!(
            names,
            [
                "10.md", "9.md", "a.md", "b.md", "B.md", "x_1.md", "x-1.md", "x.md", "x1.md"
            ]
        );
    }
}
