//! How names of tools are written in lists and in permission rules.

use crate::harness::claude_code::asset::ASSET;

/// What every MCP tool's name starts with.
pub(crate) const MCP_PREFIX: &str = "mcp__";

/// The tool that an entry means. `Bash(git:*)` counts as `Bash`, and `Task` as `Agent`.
pub(crate) fn canonical(written: &str) -> &str {
    let name = match written.split_once('(') {
        Some((name, _)) if written.ends_with(')') => name,
        _ => written,
    };
    ASSET.renamed_tools.get(name).copied().unwrap_or(name)
}

/// What stands in an entry's parentheses: `git:*` for `Bash(git:*)`.
pub(crate) fn specifier(written: &str) -> Option<&str> {
    let (_, rest) = written.split_once('(')?;
    rest.strip_suffix(')')
}

/// A server's name as it stands in the names of its tools: `my_docs` for `my.docs`.
pub(crate) fn server_id(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// Which of a server's tools a name means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection<'a> {
    All,
    One(&'a str),
}

/// Which tools of `server` the name means, or `None` if it means none of them.
pub(crate) fn selection<'a>(server: &str, name: &'a str) -> Option<Selection<'a>> {
    let after_server = name.strip_prefix(MCP_PREFIX)?.strip_prefix(server)?;
    match after_server {
        "" | "__" | "__*" => Some(Selection::All),
        _ => after_server.strip_prefix("__").map(Selection::One),
    }
}

/// Whether `rule` names the whole server that `tool` belongs to. `mcp__*` names every server.
pub(crate) fn covers_server_of(rule: &str, tool: &str) -> bool {
    let Some(rest) = rule.strip_prefix(MCP_PREFIX) else {
        return false;
    };
    match rest.strip_suffix("__*").unwrap_or(rest) {
        "*" => tool.starts_with(MCP_PREFIX),
        server => selection(server, tool).is_some(),
    }
}

/// Whether a deny rule in the settings takes `tool` away whole.
///
/// `Bash`, `Bash(*)` and `Ba*` do. `Bash(rm:*)` only refuses some of its calls.
pub(crate) fn rule_removes(rule: &str, tool: &str) -> bool {
    let rule = rule.strip_suffix("(*)").unwrap_or(rule);
    if rule.contains('(') {
        return false;
    }
    matches_pattern(canonical(rule), tool) || covers_server_of(rule, tool)
}

/// Whether all of `name` matches a pattern in which only `*` is special.
fn matches_pattern(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let first = pieces.next().unwrap_or_default();
    let Some(last) = pieces.next_back() else {
        return pattern == name;
    };
    let after_first = name.strip_prefix(first);
    let Some(mut middle) = after_first.and_then(|rest| rest.strip_suffix(last)) else {
        return false;
    };
    // The pieces between two stars must follow each other, anywhere in what is left.
    for piece in pieces {
        match middle.split_once(piece) {
            Some((_, after)) => middle = after,
            None => return false,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deny_rule_removes_only_whole_tools() {
        for (rule, tool, removes) in [
            ("Bash", "Bash", true),
            ("Bash(*)", "Bash", true),
            ("Bash(rm:*)", "Bash", false),
            ("Task", "Agent", true),
            ("Web*", "WebFetch", true),
            ("*e*ch", "WebFetch", true),
            ("Read*d", "Read", false),
            ("Rea?", "Read", false),
            ("mcp__docs", "mcp__docs__find", true),
            ("mcp__docs", "mcp__docs2__find", false),
            ("mcp__*", "mcp__docs__find", true),
        ] {
            assert_eq!(rule_removes(rule, tool), removes, "{rule} on {tool}");
        }
    }
}
