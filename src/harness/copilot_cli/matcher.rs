//! Whether a hook's matcher is a regular expression in JavaScript's syntax, as Copilot CLI requires.

/// Whether `new RegExp(pattern)` succeeds.
///
/// `^(?!Bash)` and `a{` are valid. `*.ts`, `(Edit`, `(?i)edit` and `[z-a]` are not.
pub(super) fn is_regular_expression(pattern: &str) -> bool {
    let mut rest = pattern;
    let mut open_groups: usize = 0;
    let mut can_repeat = false;
    while let Some(c) = rest.chars().next() {
        if let Some(after) = after_quantifier(rest) {
            if !can_repeat {
                return false;
            }
            rest = after.strip_prefix('?').unwrap_or(after);
            can_repeat = false;
            continue;
        }
        rest = &rest[c.len_utf8()..];
        can_repeat = !matches!(c, '(' | '|' | '^' | '$');
        let after = match c {
            '\\' => after_first(rest),
            '[' => after_class(rest),
            '(' => {
                open_groups += 1;
                after_group_prefix(rest)
            }
            ')' if open_groups == 0 => None,
            ')' => {
                open_groups -= 1;
                Some(rest)
            }
            _ => Some(rest),
        };
        match after {
            Some(after) => rest = after,
            None => return false,
        }
    }
    open_groups == 0
}

fn after_first(text: &str) -> Option<&str> {
    Some(&text[text.chars().next()?.len_utf8()..])
}

/// What follows the `*`, `+`, `?` or `{1,2}` that `text` starts with. Any other brace is a plain character.
fn after_quantifier(text: &str) -> Option<&str> {
    if let Some(after) = text.strip_prefix(['*', '+', '?']) {
        return Some(after);
    }
    let after_least = text.strip_prefix('{')?.strip_prefix(is_digit)?;
    let after_least = after_least.trim_start_matches(is_digit);
    let most = after_least.strip_prefix(',').unwrap_or(after_least);
    most.trim_start_matches(is_digit).strip_prefix('}')
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// What follows the `?:`, `?<name>` or the like after an opening bracket.
fn after_group_prefix(text: &str) -> Option<&str> {
    let Some(kind) = text.strip_prefix('?') else {
        return Some(text);
    };
    match kind.strip_prefix('<') {
        Some(name) => name
            .strip_prefix(['=', '!'])
            .or_else(|| Some(name.split_once('>')?.1)),
        None => kind.strip_prefix([':', '=', '!']),
    }
}

/// What follows the `]` of a class, given what follows its `[`.
fn after_class(text: &str) -> Option<&str> {
    let mut chars = text.strip_prefix('^').unwrap_or(text).chars();
    let mut range_start = None;
    loop {
        range_start = match (chars.next()?, range_start) {
            (']', _) => return Some(chars.as_str()),
            ('\\', _) => {
                chars.next()?;
                None
            }
            ('-', Some(start)) if !chars.as_str().starts_with([']', '\\']) => {
                if chars.next()? < start {
                    return None;
                }
                None
            }
            (c, _) => Some(c),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_javascript() {
        for valid in [
            "Edit|Write",
            "^(?!a)",
            "a{",
            r"\p{L}",
            r"(a)\1",
            r"a\q",
            "Bash(git:*)",
            ".*?",
            "[a-z-]+",
            "é{1,2}",
        ] {
            assert!(is_regular_expression(valid), "{valid}");
        }
        for invalid in [
            "(", "a)", "*.ts", "**", "a|*", "[z-a]", "[a", "(?i)a", "a\\", "{1}",
        ] {
            assert!(!is_regular_expression(invalid), "{invalid}");
        }
    }
}
