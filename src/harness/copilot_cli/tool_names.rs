//! Which of Copilot CLI's own tools a written name stands for.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::data::{DATA, ToolClass};
use crate::harness::kit::tools::KnownTool;

type Known = KnownTool<ToolClass>;

/// Each name that counts in any letter case, in lower case, with its tools.
static BY_NAME: LazyLock<HashMap<String, Vec<Known>>> = LazyLock::new(|| {
    let mut by_name = HashMap::new();
    for tool in DATA.tools.all() {
        if !DATA.exact_tools.contains(&tool.name) {
            by_name.insert(tool.name.to_owned(), vec![tool]);
        }
    }
    for alias in &DATA.aliases {
        let tools = alias.gives.iter().filter_map(|name| DATA.tools.get(name));
        let tools: Vec<Known> = tools.collect();
        for name in &alias.written {
            by_name.insert(name.to_ascii_lowercase(), tools.clone());
        }
    }
    by_name
});

/// The tools that `written` gives.
///
/// Whatever stands before a slash is disregarded, so `tickets/create` gives the file tool `create`.
pub(super) fn tools_for(written: &str) -> Vec<Known> {
    if DATA.exact_tools.contains(&written) {
        return DATA.tools.get(written).into_iter().collect();
    }
    let (has_prefix, name) = match written.rsplit_once('/') {
        Some(("", _)) => return Vec::new(),
        Some((_, name)) => (true, name.to_ascii_lowercase()),
        None => (false, written.to_ascii_lowercase()),
    };
    if has_prefix && DATA.narrow_after_slash.contains(&name.as_str()) {
        return DATA.tools.get(&name).into_iter().collect();
    }
    BY_NAME.get(&name).cloned().unwrap_or_default()
}
