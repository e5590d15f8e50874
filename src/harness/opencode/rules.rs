//! Permission rules in the order in which OpenCode tries them. The last that matches decides.

use serde::Deserialize;
use strum::{Display, EnumString};

/// What a rule does with a call. The loosest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Action {
    Allow,
    Ask,
    Deny,
}

/// Where a rule comes from. Rules are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Defaults,
    BuiltIn,
    Settings,
    Agent,
}

/// One action for the calls that fit a key and a pattern.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule<'a> {
    /// The tools that it is about. It may hold wildcards.
    pub key: &'a str,
    /// The commands, paths or names that it is about.
    pub pattern: &'a str,
    pub action: Action,
    pub origin: Origin,
    /// Its line in its own file. A rule that another file lends has none.
    pub line: Option<usize>,
}

impl Rule<'_> {
    /// Whether it takes a tool away, if it is the last rule for that tool.
    pub(super) fn removes_tool(&self) -> bool {
        self.action == Action::Deny && self.pattern == "*"
    }

    /// The calls that it is about, for a message: `` `bash` for `git *` ``.
    pub(super) fn subject(&self) -> String {
        match self.pattern {
            "*" => format!("`{}`", self.key),
            pattern => format!("`{}` for `{pattern}`", self.key),
        }
    }
}

/// The rule that decides one call. `value` is its command, path or name.
pub(super) fn deciding<'r, 'a>(
    rules: &'r [Rule<'a>],
    key: &str,
    value: &str,
) -> Option<&'r Rule<'a>> {
    rules
        .iter()
        .rfind(|rule| matches(rule.key, key) && matches(rule.pattern, value))
}

/// The last rule for a tool, whatever its pattern.
pub(super) fn last_for<'r, 'a>(rules: &'r [Rule<'a>], key: &str) -> Option<&'r Rule<'a>> {
    rules.iter().rfind(|rule| matches(rule.key, key))
}

/// Whether all of `text` fits `pattern`.
///
/// `*` is any run of characters and `?` is one. A final ` *` is optional, so `git *` fits `git` too.
pub(super) fn matches(pattern: &str, text: &str) -> bool {
    if let Some(command) = pattern.strip_suffix(" *")
        && fits(command, text)
    {
        return true;
    }
    fits(pattern, text)
}

fn fits(pattern: &str, text: &str) -> bool {
    let mut pattern = pattern.chars();
    let mut text = text.chars();
    // Where to go on from if the latest star has to take one more character.
    let mut retry = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some('*') {
            if pattern.as_str().is_empty() {
                return true;
            }
            retry = Some((pattern.clone(), text.clone()));
            continue;
        }
        match (wanted, text.next()) {
            (None, None) => return true,
            (Some(wanted), Some(found)) if wanted == '?' || wanted == found => {}
            _ => {
                let Some((after_star, rest)) = &mut retry else {
                    return false;
                };
                if rest.next().is_none() {
                    return false;
                }
                pattern = after_star.clone();
                text = rest.clone();
            }
        }
    }
}

/// Whether `pattern` fits some text that starts with `prefix` and goes on.
pub(super) fn could_match_after(pattern: &str, prefix: &str) -> bool {
    let mut pattern = pattern.chars();
    for found in prefix.chars() {
        match pattern.next() {
            Some('*') => return true,
            Some(wanted) if wanted == '?' || wanted == found => {}
            _ => return false,
        }
    }
    pattern.next().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stars_and_question_marks_are_special() {
        for (pattern, text, expected) in [
            ("git *", "git", true),
            ("git *", "gitk", false),
            ("*.env.*", "a/.env.local", true),
            ("*a*b", "aXbXb", true),
            ("*a*b", "aXbXc", false),
            ("rea?", "read", true),
            ("[r]ead", "read", false),
            ("Bash", "bash", false),
        ] {
            assert_eq!(matches(pattern, text), expected, "{pattern} {text}");
        }
    }
}
