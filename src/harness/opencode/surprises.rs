//! An agent's rules that do less, or more, than they seem to.

use super::config::Config;
use super::data::DATA;
use super::rules::{self, Action, Origin, Rule};
use super::servers;
use crate::agent::{Definition, Remark, RemarkKind, Role};

/// The remarks on the agent's own rules, which stand last among `all`.
pub(super) fn remarks(config: &Config, definition: &Definition, all: &[Rule<'_>]) -> Vec<Remark> {
    let first_own = all.partition_point(|rule| rule.origin != Origin::Agent);
    let (inherited, own) = all.split_at(first_own);
    let mut remarks = Vec::new();
    for (at, rule) in own.iter().enumerate() {
        let line = rule
            .line
            .unwrap_or_else(|| definition.line_of(Role::Permissions));
        let later = &own[at + 1..];
        remarks.extend(loosening(rule, line, inherited, later));
        if rule.action != Action::Allow {
            let remark = undone(rule, line, later)
                .or_else(|| meant_for_edit(rule, line, all))
                .or_else(|| meant_for_server(rule, line, config, all));
            remarks.extend(remark);
        }
    }
    remarks
}

/// For a rule that lets through what the defaults, a built-in agent or the settings deny or ask about.
fn loosening(
    rule: &Rule<'_>,
    line: usize,
    inherited: &[Rule<'_>],
    later: &[Rule<'_>],
) -> Option<Remark> {
    let overridden = overridden_by(rule, inherited, later)?;
    let owner = match overridden.origin {
        Origin::Settings => "the rule in the settings",
        Origin::BuiltIn => "the built-in agent's rule",
        Origin::Defaults | Origin::Agent => "its default rule",
    };
    let cause = format!("the agent {} {}", verb(rule.action), rule.subject());
    let remark = RemarkKind::Loosens
        .at(line, word(rule), cause)
        .consequence(format!(
            "puts that above {owner} that {} {}",
            verb(overridden.action),
            overridden.subject()
        ))
        .fix("remove the rule, or give it a narrower pattern");
    Some(remark)
}

/// The latest of the `inherited` rules that would decide some call more strictly than `rule` does.
fn overridden_by<'r, 'a>(
    rule: &Rule<'_>,
    inherited: &'r [Rule<'a>],
    later: &[Rule<'_>],
) -> Option<&'r Rule<'a>> {
    // Each try is a pass over all rules. Past this number, an overlap is taken for an override.
    const MAX_TRIES: usize = 32;
    let mut tries = 0;
    for other in inherited
        .iter()
        .rev()
        .filter(|other| other.action > rule.action)
    {
        let Some(key) = narrower(rule.key, other.key) else {
            continue;
        };
        let Some(value) = narrower(rule.pattern, other.pattern) else {
            continue;
        };
        // Asking the user a question does no harm.
        if key == "question" {
            continue;
        }
        tries += 1;
        let was_stricter =
            rules::deciding(inherited, key, value).is_some_and(|old| old.action > rule.action);
        if tries > MAX_TRIES || (was_stricter && rules::deciding(later, key, value).is_none()) {
            return Some(other);
        }
    }
    None
}

/// The one of two patterns that the other covers, as an example of what both are about.
fn narrower<'a>(one: &'a str, other: &'a str) -> Option<&'a str> {
    if rules::matches(one, other) {
        Some(other)
    } else {
        rules::matches(other, one).then_some(one)
    }
}

/// For a limit that a later, wider rule covers whole.
fn undone(rule: &Rule<'_>, line: usize, later: &[Rule<'_>]) -> Option<Remark> {
    let winner = rules::deciding(later, rule.key, rule.pattern)?;
    if winner.action >= rule.action {
        return None;
    }
    let cause = format!(
        "the rule that {} {} stands before one that {} {}",
        verb(rule.action),
        rule.subject(),
        verb(winner.action),
        winner.subject()
    );
    let remark = RemarkKind::Widens
        .at(line, word(rule), cause)
        .consequence("follows the last rule that matches, so the first never applies")
        .fix("put the wider rule first");
    Some(remark)
}

fn meant_for_edit(rule: &Rule<'_>, line: usize, all: &[Rule<'_>]) -> Option<Remark> {
    if !DATA.mistaken_for_edit.contains(&rule.key)
        || rules::deciding(all, "edit", rule.pattern)?.action >= rule.action
    {
        return None;
    }
    let cause = format!("the rule for {} looks like a limit", rule.subject());
    let remark = RemarkKind::Widens
        .at(line, word(rule), cause)
        .consequence(
            "checks every change to a file under the key `edit`, so this rule never applies",
        )
        .fix("write `edit`");
    Some(remark)
}

/// For a server's bare name, or another product's spelling of its tools.
fn meant_for_server(
    rule: &Rule<'_>,
    line: usize,
    config: &Config,
    all: &[Rule<'_>],
) -> Option<Remark> {
    let name = match rule.key.strip_prefix("mcp__") {
        Some(rest) => rest.split("__").next()?,
        None => rule.key,
    };
    let server = config.servers.iter().find(|server| *server == name)?;
    let every_tool = format!("{}*", servers::tool_prefix(server));
    if rules::deciding(all, &every_tool, "*")?.action >= rule.action {
        return None;
    }
    let cause = format!("the rule for {} looks like a limit", rule.subject());
    let remark = RemarkKind::Widens
        .at(line, word(rule), cause)
        .consequence("gives a server's tools other names, so this rule matches none")
        .fix(format!("write `{every_tool}`"));
    Some(remark)
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::Allow => "allows",
        Action::Ask => "asks about",
        Action::Deny => "denies",
    }
}

/// What tells a rule from the others of its file.
fn word(rule: &Rule<'_>) -> String {
    match rule.pattern {
        "*" => rule.key.to_owned(),
        pattern => format!("{} {pattern}", rule.key),
    }
}
