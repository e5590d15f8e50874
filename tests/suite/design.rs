//! The rules of `docs/architecture.md`, checked against the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use muster::testing::HARNESSES;

/// One file under `src`, without its comments and its unit tests.
struct SourceFile {
    /// Its module's path, such as `["tui", "view", "bars"]`.
    module: Vec<String>,
    code: String,
}

fn paths_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| paths_under(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for path in paths_under(root.clone()) {
        let is_top = path.parent() == Some(&root);
        if is_top
            || path.ends_with("tests.rs")
            || path.extension().is_none_or(|ending| ending != "rs")
        {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();

        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let names = inside
            .iter()
            .map(|name| name.to_string_lossy().into_owned());
        files.push(SourceFile {
            module: names.filter(|name| name != "mod").collect(),
            code: code.join("\n"),
        });
    }
    files
}

impl SourceFile {
    /// The words that follow each `prefix`: one word, or all those of a list in braces.
    fn names_after(&self, prefix: &str) -> Vec<&str> {
        let mut names = Vec::new();
        for rest in self.code.split(prefix).skip(1) {
            match rest.strip_prefix('{') {
                Some(list) => names.extend(words(list.split('}').next().unwrap())),
                None => names.extend(words(rest).next()),
            }
        }
        names
    }
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

#[test]
fn modules_use_only_those_listed_before_them() {
    let table = include_str!("../../docs/architecture.md")
        .split("\n## ")
        .next()
        .unwrap();
    let first_cells = table
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
    let order: Vec<&str> = first_cells.flat_map(words).collect();

    for file in source_files() {
        let rank = order.iter().position(|name| *name == file.module[0]);
        let later = &order[rank.expect("every module is in the table") + 1..];
        for name in file.names_after("crate::") {
            assert!(!later.contains(&name), "{:?} uses {name}", file.module);
        }
    }
}

#[test]
fn the_files_of_the_inspector_and_of_each_harness_have_no_import_cycle() {
    let files = source_files();
    let mut folders = BTreeSet::from([vec!["tui".to_owned()]]);
    for file in files
        .iter()
        .filter(|file| file.module[0] == "harness" && file.module.len() > 2)
    {
        folders.insert(file.module[..2].to_vec());
    }

    for folder in folders {
        let mut imports: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for file in files
            .iter()
            .filter(|file| file.module.len() > folder.len() && file.module.starts_with(&folder))
        {
            let part = file.module[folder.len()].as_str();
            let relative = "super::".repeat(file.module.len() - folder.len());
            let mut used = file.names_after(&format!("crate::{}::", folder.join("::")));
            used.extend(file.names_after(&relative));
            imports
                .entry(part)
                .or_default()
                .extend(used.into_iter().filter(|name| *name != part));
        }

        // A part that uses none of the remaining ones is in no cycle.
        while let Some((&part, _)) = imports
            .iter()
            .find(|(_, used)| used.iter().all(|name| !imports.contains_key(name)))
        {
            imports.remove(part);
        }
        assert!(imports.is_empty(), "a cycle in {folder:?}: {imports:#?}");
    }
}

#[test]
fn only_a_harness_knows_its_own_name() {
    for file in source_files()
        .iter()
        .filter(|file| file.module[0] != "harness")
    {
        for harness in HARNESSES {
            let module = harness.id.replace('-', "_");
            let is_named = file.code.contains(&format!("\"{}\"", harness.id))
                || file.code.contains(&format!("{module}::"));
            assert!(!is_named, "{:?} names {}", file.module, harness.id);
        }
    }
}

#[test]
fn parsers_and_platforms_stay_behind_their_modules() {
    for file in source_files() {
        for (text, home) in [
            ("serde_yaml::", "format"),
            ("jsonc_parser::", "format"),
            ("cfg(unix)", "base"),
        ] {
            assert!(
                file.module[0] == home || !file.code.contains(text),
                "{:?} has {text}",
                file.module
            );
        }
    }
}

#[test]
fn nothing_tests_the_words_of_a_message() {
    for file in source_files() {
        let code: String = file.code.split_whitespace().collect();
        for field in ["message", "cause", "consequence", "why", "reason"] {
            for test in [".contains(", ".starts_with(", ".ends_with(", "==\""] {
                assert!(
                    !code.contains(&format!(".{field}{test}")),
                    "{:?} tests a {field}",
                    file.module
                );
            }
        }
    }
}
