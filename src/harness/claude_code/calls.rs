//! The places where a text tells a model which agent to call.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::limits;
use crate::fs::File;
use crate::text::{Position, Untrusted, range_in};

/// Each literal `subagent_type` in a text, with the position of its name. A placeholder such as `<name>` or `$1` is no literal.
pub(super) fn in_file(file: &File) -> Box<[(Position, Untrusted)]> {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^["'`*]*[ \t]*(?:[:=][ *]*["'`]([\w:-]+)["'`]|[:=][ *]*(\w+[:-][\w:-]*\w)(?:[,)`]|\s*$)|"([\w:-]+)")"#)
            .expect("the pattern is valid")
    });
    static KEY: LazyLock<memchr::memmem::Finder> =
        LazyLock::new(|| memchr::memmem::Finder::new("subagent_type"));
    let text = file.raw();
    KEY.find_iter(text.as_bytes())
        .take(limits::LIST_ITEMS)
        .filter_map(|at| {
            let start = at + KEY.needle().len();
            let rest = text[start..text.floor_char_boundary(start + 200)]
                .lines()
                .next()?;
            let name = VALUE
                .captures(rest)?
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str();
            Some((
                Position::of(text, range_in(text, name)?.start),
                Untrusted::prose(name),
            ))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn only_a_literal_name_is_a_call() {
        for (text, name) in [
            (r#"Agent(subagent_type="a-b", prompt="x")"#, Some("a-b")),
            (r#""subagent_type": "kit:a","#, Some("kit:a")),
            ("**subagent_type**: `a`", Some("a")),
            ("subagent_type: code-reviewer\r\n", Some("code-reviewer")),
            (r#"with subagent_type "Explore""#, Some("Explore")),
            (r#"subagent_type="<name>""#, None),
            ("subagent_type: agent_name", None),
            ("subagent_type: the well-known kind", None),
            ("Set `subagent_type` to a name.", None),
        ] {
            let file = File::new(Path::new("a.md").into(), text.into());
            assert_eq!(
                in_file(&file).first().map(|(_, name)| name.raw()),
                name,
                "{text}"
            );
        }
    }
}
