//! Runs bytes through a harness, as a definition or as its configuration.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use muster::testing::{
    Agent, Catalog, Disk, Environment, File, HARNESSES, Os, Scope, Source, Tier, Workspace,
};

static CATALOGS: LazyLock<Vec<Catalog>> = LazyLock::new(|| {
    let workspace = Workspace::demo().unwrap();
    HARNESSES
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

/// Writes `bytes` to each of `files` in a trusted workspace, and asks a harness what they switch on.
pub fn survey(harness: &str, files: &[&str], bytes: &[u8]) {
    let folder = std::env::temp_dir().join(format!("muster-fuzz-{}", std::process::id()));
    for file in files {
        let path = folder.join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let environment = Environment::new(Os::Linux, folder.clone(), []);
    let workspace = Workspace::new(environment, Arc::new(Disk), &folder).unwrap();
    let harness = HARNESSES.iter().find(|known| known.id == harness).unwrap();
    let catalog = Catalog::load(&workspace.with_trust(Some(true)), harness, None).unwrap();
    catalog.behaviour.survey();
}
