//! The `matcher` of a hook, which selects tools or agents by name.

use regex_lite::Regex;

use super::asset::{ASSET, ToolClass};
use crate::agent::{Hook, Outcome, Verdict, split_rule};
use crate::text::nearest;

/// The events whose matcher is about a tool.
const TOOL_EVENTS: [&str; 5] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "PermissionDenied",
];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Match {
    Yes,
    No,
    /// muster cannot compile the pattern, though JavaScript perhaps can.
    Unknown,
}

/// Whether `matcher` selects one of `names`.
///
/// `Edit|Write` and `Edit, Write` are lists of exact names, and `Ed.t` is an unanchored pattern.
pub(super) fn match_any(matcher: Option<&str>, names: &[&str]) -> Match {
    let Some(matcher) = matcher else {
        return Match::Yes;
    };
    let matches = if is_list(matcher) {
        listed_names(matcher).any(|name| names.contains(&name))
    } else if let Ok(pattern) = Regex::new(matcher) {
        names.iter().any(|name| pattern.is_match(name))
    } else {
        return Match::Unknown;
    };
    if matches { Match::Yes } else { Match::No }
}

fn is_list(matcher: &str) -> bool {
    matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c))
}

fn listed_names(matcher: &str) -> impl Iterator<Item = &str> {
    matcher.split(['|', ',']).map(str::trim)
}

/// Why a hook's matcher can match no tool, if that is certain. An MCP server may have tools of any name.
pub(super) fn why_dead(hook: &Hook) -> Option<Verdict> {
    let matcher = hook
        .matcher
        .as_deref()
        .filter(|_| TOOL_EVENTS.contains(&hook.event.as_str()))?;
    let existing = ASSET
        .tools
        .all()
        .filter(|tool| tool.class != ToolClass::Retired)
        .map(|tool| tool.name);
    let tools: Vec<&str> = existing
        .chain(ASSET.renamed_tools.keys().copied())
        .collect();
    if match_any(Some(matcher), &tools) == Match::Yes {
        return None;
    }

    if is_list(matcher) {
        if listed_names(matcher)
            .any(|name| name.starts_with("mcp__") && name.matches("__").count() > 1)
        {
            return None;
        }
        let why = "a matcher of plain names must give a tool's whole name, in its own letter case";
        return Some(
            Outcome::Dropped
                .because(why)
                .suggesting(corrected_list(matcher, &tools)),
        );
    }
    let (start, _) = split_rule(matcher);
    if start != matcher && tools.contains(&start) && !matcher.contains("mcp") {
        let why = "a matcher sees only the tool's name, and never its arguments";
        return Some(
            Outcome::Dropped
                .because(why)
                .suggesting(Some(start.to_owned())),
        );
    }
    let is_expression = matcher.contains("==") || matcher.contains("&&");
    is_expression
        .then(|| Outcome::Dropped.because("a matcher is a pattern of names, and not an expression"))
}

/// `bash edit` gives `Bash|Edit`, and `mcp__docs` gives `mcp__docs__.*`.
fn corrected_list(matcher: &str, tools: &[&'static str]) -> Option<String> {
    let mut names = Vec::new();
    for written in matcher
        .split(['|', ',', ' '])
        .filter(|name| !name.is_empty())
    {
        if written.starts_with("mcp__") {
            names.push(format!("{written}__.*"));
        } else if tools.contains(&written) {
            names.push(written.to_owned());
        } else {
            names.push(nearest(written, tools.iter().copied())?.to_owned());
        }
    }
    Some(names.join("|"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_names_match_exactly_and_anything_else_as_a_pattern() {
        for (matcher, expected) in [
            ("Edit | Read", Match::Yes),
            ("Edit,Read", Match::Yes),
            ("read", Match::No),
            ("Rea", Match::No),
            ("Edit Read", Match::No),
            ("ea.", Match::Yes),
            ("(?<=R)ead", Match::Unknown),
        ] {
            assert_eq!(match_any(Some(matcher), &["Read"]), expected, "{matcher}");
        }
    }
}
