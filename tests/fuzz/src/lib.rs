//! Runs bytes through a harness as a definition, all the way to the child's instructions.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use muster::testing::{Agent, Catalog, File, Scope, Source, Tier, Workspace};

static CATALOGS: LazyLock<Vec<Catalog>> = LazyLock::new(|| {
    let workspace = Workspace::demo().unwrap();
    muster::testing::HARNESSES
        .iter()
        .map(|harness| Catalog::load(&workspace, harness, None).unwrap())
        .collect()
});

/// Loads `bytes` in the harness with this id, or in all.
pub fn load(harness: Option<&str>, bytes: Vec<u8>) {
    let file = Arc::new(File::new(Path::new("agent.md").into(), bytes));
    let source = Source::new("", Tier::Project, Scope::Project);
    for catalog in CATALOGS
        .iter()
        .filter(|catalog| harness.is_none_or(|id| id == catalog.harness.id))
    {
        for parsed in catalog.parse(&source, &file) {
            match parsed {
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
}

pub fn fenced(lead: &str, header: &[u8]) -> Vec<u8> {
    [b"---\n", lead.as_bytes(), header, b"\n---\nBody.\n"].concat()
}
