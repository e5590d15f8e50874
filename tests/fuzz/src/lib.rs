//! Runs bytes through a harness as a definition, all the way to the child's instructions.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use muster::catalog::Catalog;
use muster::workspace::Workspace;
use muster::agent::{Agent, Scope, Source};
use muster::fs::File;

static CATALOGS: LazyLock<Vec<Catalog>> = LazyLock::new(|| {
    let workspace = Workspace::demo().unwrap();
    muster::harness::ALL
        .iter()
        .map(|harness| Catalog::load(&workspace, harness).unwrap())
        .collect()
});

/// Loads `bytes` in the harness with this id, or in all.
pub fn load(harness: Option<&str>, bytes: Vec<u8>) {
    let file = Arc::new(File::new(Path::new("agent.md").into(), bytes, false));
    let source = Source::new("", "project", Scope::Project);
    for catalog in CATALOGS
        .iter()
        .filter(|catalog| harness.is_none_or(|id| id == catalog.harness.id))
    {
        match catalog.parse(&source, &file) {
            Ok(definition) => {
                let agent = Agent {
                    definition: &definition,
                    source: &source,
                    path: None,
                };
                catalog.fullest_child(agent).tool_names();
                catalog.behaviour.instructions(agent);
            }
            Err(fault) => assert!(!fault.cause.is_empty()),
        }
    }
}

pub fn fenced(lead: &str, header: &[u8]) -> Vec<u8> {
    [b"---\n", lead.as_bytes(), header, b"\n---\nBody.\n"].concat()
}
