#![no_main]

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use muster::testing::{Catalog, Disk, Environment, HARNESSES, Os, Workspace};

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("muster-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(folder.join(".codex/rules")).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FOLDER.join(".codex/rules/a.rules"), bytes).unwrap();
    let environment = Environment::new(Os::Linux, FOLDER.clone(), []);
    let workspace = Workspace::new(environment, Arc::new(Disk), &FOLDER).unwrap();
    let codex = HARNESSES
        .iter()
        .find(|harness| harness.id == "codex")
        .unwrap();
    let catalog = Catalog::load(&workspace.with_trust(Some(true)), codex, None).unwrap();
    catalog.behaviour.survey();
});
