//! Permission rules, which most harnesses write as `Tool` or `Tool(pattern)`.

/// A rule's tool and its pattern. A rule without a pattern covers every use, and so has `*`.
pub(crate) fn split_rule(rule: &str) -> (&str, &str) {
    let Some((tool, rest)) = rule.split_once('(') else {
        return (rule.trim(), "*");
    };
    let rest = rest.trim();
    match rest.strip_suffix(')').unwrap_or(rest).trim() {
        "" => (tool.trim(), "*"),
        pattern => (tool.trim(), pattern),
    }
}
