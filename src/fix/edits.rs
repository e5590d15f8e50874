//! The edits that a repair is made of. None is trusted until it is proved.

use crate::format::yaml;
use crate::harness;
use crate::text::{indent, without_bom};

const MAX_LINES_ABOVE: usize = 20;
const MAX_HEADER_LINES: usize = 1_000;

#[derive(Clone)]
pub struct Edited {
    pub text: String,
    pub steps: Vec<String>,
    /// Whether it is meant to change the child's tools.
    pub names_tools: bool,
}

/// A key or a tool name to write differently.
#[derive(PartialEq)]
pub struct Respelling {
    /// The line of the key that holds it.
    pub line: usize,
    pub from: String,
    pub to: String,
    pub is_key: bool,
}

/// A file cut at its fences. Each line keeps its own line end.
struct Parts<'a> {
    bom: &'a str,
    above: Vec<&'a str>,
    opening: &'a str,
    header: Vec<String>,
    closing: &'a str,
    body: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Double,
    Single,
    Block,
}

impl Edited {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            steps: Vec::new(),
            names_tools: false,
        }
    }
}

fn ending(line: &str) -> &str {
    &line[line.trim_end_matches(['\r', '\n']).len()..]
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    (is_key && value.starts_with(char::is_whitespace)).then(|| {
        (
            key,
            value
                .trim_start_matches([' ', '\t'])
                .trim_end_matches(['\r', '\n']),
        )
    })
}

fn is_known_key(key: &str) -> bool {
    harness::ALL.iter().any(|harness| {
        harness.table.keys.contains(&key) || harness.table.cosmetic_keys.contains(&key)
    })
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let rest = without_bom(text);
        let lines: Vec<&str> = rest.split_inclusive('\n').collect();
        let open = lines
            .iter()
            .take(MAX_LINES_ABOVE)
            .take_while(|line| !line.starts_with("```"))
            .position(|line| line.trim() == "---")?;
        let close = open
            + 1
            + lines[open + 1..]
                .iter()
                .take(MAX_HEADER_LINES)
                .position(|line| line.trim_end() == "---")?;
        // Frontmatter inside a comment was switched off, and after an introduction it is an example.
        let above = lines[..open].concat().to_lowercase();
        if above.rfind("<!--") > above.rfind("-->")
            || above.trim_end().ends_with(':')
            || above.contains("example")
        {
            return None;
        }
        Some(Self {
            bom: &text[..text.len() - rest.len()],
            above: lines[..open].to_vec(),
            opening: lines[open],
            header: lines[open + 1..close]
                .iter()
                .map(|&line| line.to_owned())
                .collect(),
            closing: lines[close],
            body: lines[close + 1..].concat(),
        })
    }

    /// The text with exact fences, and with what stood above them moved below.
    fn fenced(&self, steps: &mut Vec<String>) -> String {
        let has_text_above = self.above.iter().any(|line| !line.trim().is_empty());
        let moved = if has_text_above {
            self.above.concat()
        } else {
            String::new()
        };
        let is_padded = [self.opening, self.closing]
            .iter()
            .any(|fence| fence.trim_end_matches(['\r', '\n']) != "---");
        let done = [
            (
                has_text_above,
                "move the text above the frontmatter below it",
            ),
            (
                !has_text_above && !self.above.is_empty(),
                "remove the blank lines above the frontmatter",
            ),
            (is_padded, "remove the white space around a fence"),
        ];
        steps.extend(
            done.into_iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, step)| step.to_owned()),
        );
        let after_closing = if has_text_above {
            ending(self.opening)
        } else {
            ending(self.closing)
        };
        [
            self.bom,
            "---",
            ending(self.opening),
            &self.header.concat(),
            "---",
            after_closing,
            &moved,
            &self.body,
        ]
        .concat()
    }

    fn mend_lines(&mut self, steps: &mut Vec<String>) -> bool {
        if self.header.iter().any(|line| line.starts_with('\t')) {
            steps.push("indent with spaces".to_owned());
            for line in &mut self.header {
                let tabs = line.len() - line.trim_start_matches('\t').len();
                line.replace_range(..tabs, &"  ".repeat(tabs));
            }
        }
        let is_star = |line: &String| {
            key_and_value(line).is_some_and(|(key, value)| (key, value.trim()) == ("tools", "*"))
        };
        let stands_alone = |at: &usize| {
            self.header[at + 1..]
                .iter()
                .find(|line| !line.trim().is_empty())
                .is_none_or(|next| key_and_value(next).is_some())
        };
        let star = self.header.iter().position(is_star).filter(stands_alone);
        steps.extend(star.map(|_| "remove `tools: *`, since no key means all tools".to_owned()));
        star.map(|at| self.header.remove(at)).is_some()
    }

    /// The number of lines after `at` that continue its value, and whether some of them are unindented.
    fn continuation(&self, at: usize) -> (usize, bool) {
        let below = self.header[at + 1..]
            .iter()
            .take_while(|line| key_and_value(line).is_none_or(|(key, _)| !is_known_key(key)));
        let below: Vec<&String> = below.collect();
        let is_stray = |line: &&String| {
            indent(line) == 0
                && key_and_value(line).is_none()
                && !line.trim().is_empty()
                && !line.starts_with(['#', '-'])
        };
        let through_stray = below.iter().rposition(is_stray).map_or(0, |last| last + 1);
        let indented = below[through_stray..]
            .iter()
            .take_while(|line| indent(line) > 0 || line.trim().is_empty());
        let length = through_stray
            + indented
                .enumerate()
                .filter(|(_, line)| !line.trim().is_empty())
                .last()
                .map_or(0, |(last, _)| last + 1);
        (length, through_stray > 0)
    }

    /// Quotes the description, and any free-text value, that does not parse.
    fn quote(&mut self, style: Style, keep_comments: bool, steps: &mut Vec<String>) -> Option<()> {
        let mut at = 0;
        while let Some(line) = self.header.get(at).cloned() {
            let free_text = key_and_value(&line).filter(|(key, value)| {
                *key == "description" || (!is_known_key(key) && !value.is_empty())
            });
            let Some((key, value)) = free_text else {
                at += 1;
                continue;
            };
            let (length, is_flush) = self.continuation(at);
            let further = &self.header[at + 1..=at + length];
            let parsed = yaml::document(&[line.as_str(), &further.concat()].concat());
            let is_plain = !value.starts_with(['"', '\'', '|', '>']);
            let is_fine = parsed.is_ok_and(|root| {
                key != "description" || root.at(&[key]).text().is_some() || value.is_empty()
            });
            if is_fine && !(keep_comments && is_plain && length == 0 && value.contains(" #")) {
                at += 1 + length;
                continue;
            }
            let (lead, end) = (
                &line[..line.len() - ending(&line).len() - value.len()],
                ending(&line),
            );
            let lead = if value.is_empty() {
                format!("{key}: ")
            } else {
                lead.to_owned()
            };
            let rewritten = match style {
                _ if length > 0 && (!is_plain || key != "description") => return None,
                Style::Double if length == 0 => {
                    format!(
                        "{lead}\"{}\"{end}",
                        value.replace('\\', "\\\\").replace('"', "\\\"")
                    )
                }
                Style::Single if length == 0 => {
                    format!("{lead}'{}'{end}", value.replace('\'', "''"))
                }
                _ => {
                    let indented = |text: &str| {
                        if text.trim().is_empty() {
                            ending(text).to_owned()
                        } else {
                            format!("  {}", if is_flush { text } else { text.trim_start() })
                        }
                    };
                    let first = (!value.is_empty()).then(|| format!("  {value}{end}"));
                    let marker = if length > 0 && !is_flush { ">-" } else { "|-" };
                    std::iter::once(format!("{lead}{marker}{end}"))
                        .chain(first)
                        .chain(further.iter().map(|text| indented(text)))
                        .collect()
                }
            };
            steps.push(if style == Style::Block || length > 0 {
                format!("write `{key}` as a block")
            } else {
                format!("quote `{key}`")
            });
            self.header.splice(at..=at + length, [rewritten]);
            at += 1;
        }
        Some(())
    }
}

/// Texts that may load where `base` does not, the least intrusive first.
pub fn toward_loading(base: &Edited) -> Vec<Edited> {
    let description = base
        .text
        .lines()
        .find(|line| line.starts_with("description:"))
        .unwrap_or_default();
    let styles = match (
        description.contains(['"', '\\']),
        description.contains('\''),
    ) {
        (false, _) => [Style::Double, Style::Single, Style::Block],
        (true, false) => [Style::Single, Style::Block, Style::Double],
        (true, true) => [Style::Block, Style::Single, Style::Double],
    };
    let variant = |(keep_comments, style): (bool, Style)| {
        let (mut parts, mut steps) = (Parts::of(&base.text)?, Vec::new());
        let names_tools = parts.mend_lines(&mut steps);
        parts.quote(style, keep_comments, &mut steps)?;
        Some(Edited {
            text: parts.fenced(&mut steps),
            steps,
            names_tools,
        })
        .filter(|edited| !edited.steps.is_empty())
    };
    let mut variants: Vec<Edited> = Vec::new();
    for edited in [false, true]
        .into_iter()
        .flat_map(|keep_comments| styles.map(|style| (keep_comments, style)))
        .filter_map(variant)
    {
        variants
            .extend((!variants.iter().any(|known| known.text == edited.text)).then_some(edited));
    }
    variants
}

pub fn respell(base: &Edited, respellings: &[Respelling]) -> Option<Edited> {
    respellings.first()?;
    let mut edited = Edited {
        names_tools: true,
        ..base.clone()
    };
    for Respelling {
        line,
        from,
        to,
        is_key,
    } in respellings
    {
        let start = crate::text::line_offset(&edited.text, *line);
        let mut lines = edited.text[start..].split_inclusive('\n');
        let first = lines.next().unwrap_or_default().len();
        let list: usize = lines
            .take_while(|line| indent(line) > 0 || line.starts_with("- "))
            .map(str::len)
            .sum();
        let field = &edited.text[start..start + first + list];
        let is_edge = |c: char| c.is_whitespace() || ",[]\"':".contains(c);
        let stands_alone = |at: &usize| {
            let (before, after) = (&field[..*at], &field[at + from.len()..]);
            let is_aside =
                before.rfind('(') > before.rfind(')') || before.rfind('#') > before.rfind('\n');
            (*at == 0) == *is_key
                && (*is_key || before.ends_with(is_edge))
                && after.starts_with(is_edge)
                && !is_aside
        };
        let Some(at) = field
            .match_indices(from.as_str())
            .map(|(at, _)| at)
            .find(stands_alone)
        else {
            continue;
        };
        edited
            .text
            .replace_range(start + at..start + at + from.len(), to);
        edited.steps.push(format!("write `{to}` for `{from}`"));
    }
    (edited.text != base.text).then_some(edited)
}
