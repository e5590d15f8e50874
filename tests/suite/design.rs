//! The rules of `docs/architecture.md`, checked against the source.

use std::path::{Path, PathBuf};

fn sources(path: PathBuf) -> Vec<(PathBuf, String)> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| sources(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![(path.clone(), std::fs::read_to_string(path).unwrap())],
    }
}

/// Each file under `src`, with the top module that it belongs to.
fn modules() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |path: &Path| {
        path.strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_string_lossy()
            .trim_end_matches(".rs")
            .to_owned()
    };
    sources(root.clone())
        .into_iter()
        .map(|(path, text)| (module(&path), path, text))
        .filter(|(module, ..)| !["lib", "main"].contains(&&**module))
        .collect()
}

#[test]
fn modules_use_only_those_listed_before_them() {
    let rows = include_str!("../../docs/architecture.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
    let order: Vec<&str> = rows
        .flat_map(|cell| cell.split(", "))
        .map(|name| name.trim_matches('`'))
        .collect();
    for (module, path, text) in modules() {
        let rank = order
            .iter()
            .position(|name| *name == module)
            .unwrap_or_else(|| panic!("{module} is not in the table"));
        for rest in text.split("crate::").skip(1) {
            let used = if rest.starts_with('{') {
                rest.split('}').next()
            } else {
                rest.split(|c: char| !c.is_alphanumeric()).next()
            };
            let later = used
                .unwrap()
                .split(|c: char| !c.is_alphanumeric())
                .find(|name| order[rank + 1..].contains(name));
            assert_eq!(later, None, "{}", path.display());
        }
    }
}

#[test]
fn only_the_harness_module_tells_harnesses_apart_and_only_one_file_parses_yaml() {
    for (module, path, text) in modules() {
        let names_one = muster::harness::ALL
            .iter()
            .any(|harness| text.contains(&format!("\"{}\"", harness.id)));
        assert!(module == "harness" || !names_one, "{}", path.display());
        assert!(
            module == "format" || !text.contains("serde_yaml::"),
            "{}",
            path.display()
        );
        assert!(
            module == "base" || !text.contains("cfg(unix)"),
            "{}",
            path.display()
        );
    }
}
