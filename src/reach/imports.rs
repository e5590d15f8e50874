//! The files that a literal import names, in Python and in JavaScript or TypeScript.

use std::path::{Path, PathBuf};

use super::programs::Language;
use super::search::Search;
use crate::base::limits;

/// What a resolver tries after a name, or instead of its ending: TypeScript writes `./a.js` for `a.ts`.
const JAVASCRIPT_ENDINGS: [&str; 8] = ["js", "ts", "mjs", "mts", "cjs", "cts", "jsx", "tsx"];

/// Adds what `python -m name` runs, and says whether the workspace has it.
pub(super) fn python_module(search: &mut Search, name: &str) -> bool {
    let known = search.named.scripts.len();
    python_import(search, &format!("{name}.__main__"), &search.folders.clone());
    search.named.scripts.len() > known
}

/// Adds the modules of an `import` or `from` statement. Any other statement adds nothing.
///
/// With `searches_below`, a module may also lie anywhere under the script's folder.
pub(super) fn python_statement(search: &mut Search, statement: &str, searches_below: bool) {
    for module in imported_modules(statement) {
        let name = module.trim_start_matches('.');
        let levels = module.len() - name.len();
        let own_folder = search.own_folder.clone();
        let folders: Vec<PathBuf> = match (&own_folder, levels) {
            (Some(folder), 1..) => folder
                .ancestors()
                .nth(levels - 1)
                .into_iter()
                .map(Path::to_owned)
                .collect(),
            _ => search.folders.clone(),
        };
        python_import(search, name, &folders);
        if searches_below {
            add_from_below(search, &format!("{}.py", name.replace('.', "/")));
        }
    }
}

/// `from a.b import c as d` gives `a.b` and `a.b.c`, since `c` may be a module.
fn imported_modules(statement: &str) -> Vec<String> {
    let statement = statement.trim();
    let (package, names) = if let Some(names) = statement.strip_prefix("import ") {
        (None, names)
    } else if let Some(rest) = statement.strip_prefix("from ")
        && let Some((package, names)) = rest.split_once(" import")
    {
        (Some(package.trim()), names)
    } else {
        return Vec::new();
    };

    let mut modules: Vec<String> = package.iter().map(|package| package.to_string()).collect();
    for item in names.split([',', '(', ')']) {
        let Some(name) = item.split_whitespace().next() else {
            continue;
        };
        modules.push(match package {
            Some(package) if package.ends_with('.') => format!("{package}{name}"),
            Some(package) => format!("{package}.{name}"),
            None => name.to_owned(),
        });
    }
    modules
}

/// Adds a module and each package on the way to it.
fn python_import(search: &mut Search, name: &str, folders: &[PathBuf]) {
    let mut path = String::new();
    for part in name.split('.').take(limits::FOLDER_DEPTH) {
        path += part;
        for written in [format!("{path}.py"), format!("{path}/__init__.py")] {
            for entry in search
                .finder
                .find_mention(folders, written.trim_start_matches('/'))
            {
                search.add(entry, Some(Language::Python));
            }
        }
        path.push('/');
    }
}

/// Adds the files under the script's own folder whose path ends with `ending`.
pub(super) fn add_from_below(search: &mut Search, ending: &str) {
    let Some(own_folder) = &search.own_folder else {
        return;
    };
    if search
        .finder
        .usual_folders()
        .contains(&own_folder.as_path())
    {
        return;
    }
    for entry in search.finder.find_below(own_folder, ending) {
        search.add(entry, None);
    }
}

/// Adds what `node written` runs, and says whether the workspace has it.
pub(super) fn javascript_entry(search: &mut Search, written: &str) -> bool {
    if search.run(written, Some(Language::JavaScript)) {
        return true;
    }
    let known = search.named.scripts.len();
    javascript_import(search, written, &search.folders.clone());
    search.named.scripts.len() > known
}

/// Adds each file that a relative import may stand for.
pub(super) fn javascript_import(search: &mut Search, written: &str, folders: &[PathBuf]) {
    let stem = match written.rsplit_once('.') {
        Some((stem, ending)) if JAVASCRIPT_ENDINGS.contains(&ending) => stem,
        _ => written,
    };
    let mut names = vec![written.to_owned(), format!("{written}.json")];
    for ending in JAVASCRIPT_ENDINGS {
        names.push(format!("{stem}.{ending}"));
        if stem == written {
            names.push(format!("{stem}/index.{ending}"));
        }
    }
    for name in names {
        for entry in search.finder.find_mention(folders, &name) {
            search.add(entry, Some(Language::JavaScript));
        }
    }
    // A folder's own manifest may name any file as its entry.
    for entry in search
        .finder
        .find_mention(folders, &format!("{written}/package.json"))
    {
        search.add(entry, Some(Language::JavaScript));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_gives_every_name_that_may_be_a_module() {
        for (statement, modules) in [
            ("import a.b as c, d", "a.b d"),
            ("from a import (b, c as d)", "a a.b a.c"),
            ("from . import a", ". .a"),
            ("from ..a import b", "..a ..a.b"),
            ("important = 1", ""),
        ] {
            assert_eq!(imported_modules(statement).join(" "), modules);
        }
    }
}
