//! The scripts in a `package.json`.

use std::path::PathBuf;

use super::programs::Language;
use super::search::Search;
use crate::format::Format;
use crate::format::shell::Word;
use crate::text::wildcard;

/// The scripts that installing runs, besides those that start with `pre` or `post`.
const ON_INSTALL: [&str; 2] = ["install", "prepare"];

/// The commands that a package manager runs for `arguments`, each with its folder.
///
/// Every `package.json` that could be meant is added to the search. `run lint` gives the scripts
/// `prelint`, `lint` and `postlint`, and each script is given only once.
pub(super) fn scripts_run_by(search: &mut Search, arguments: &[Word]) -> Vec<(PathBuf, String)> {
    let mut wanted: Vec<&str> = arguments
        .iter()
        .flat_map(|word| &word.values)
        .map(String::as_str)
        .collect();
    if wanted.is_empty()
        || wanted
            .iter()
            .any(|word| matches!(*word, "install" | "i" | "ci" | "add"))
    {
        wanted.extend(ON_INSTALL);
    }

    let mut commands = Vec::new();
    for entry in search.finder.find(&search.folders, "package.json") {
        search.add(entry.clone(), Some(Language::Settings));
        // A package manager runs nothing from a file that does not parse.
        let Ok(file) = search.finder.files().read(&entry) else {
            continue;
        };
        let Ok(root) = Format::Jsonc.parse(file.raw()) else {
            continue;
        };
        for (name, script) in root.at(&["scripts"]).entries() {
            if is_wanted(name, &wanted)
                && let (Some(folder), Some(command)) = (entry.path.parent(), script.text())
                && search
                    .package_scripts
                    .insert((entry.path.clone(), name.to_owned()))
            {
                commands.push((folder.to_owned(), command.to_owned()));
            }
        }
    }
    commands
}

fn is_wanted(name: &str, wanted: &[&str]) -> bool {
    let spellings = [
        Some(name),
        name.strip_prefix("pre"),
        name.strip_prefix("post"),
    ];
    spellings.into_iter().flatten().any(|name| {
        wanted
            .iter()
            .any(|pattern| wildcard::matches(pattern, name))
    })
}
