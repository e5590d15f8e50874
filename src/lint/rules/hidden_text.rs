//! `hidden-text`: a file, or its name, holds characters that you cannot see: tags, bidi controls,
//! zero-width characters or terminal escapes.

use super::shared::{Spotted, report_spotted};
use crate::base::{hash, limits};
use crate::format::Node;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::lint::subject::{Subject, Text, Use};
use crate::text::counted;
use crate::text::hidden::{self, Intent};

/// The rule `hidden-text`.
pub(crate) static RULE: Rule = Rule {
    id: "hidden-text",
    severity: Severity::High,
    reported_by: ReportedBy::Both(Section::HiddenText),
    is_shown_in_place: false,
    summary: "A file, or its name, holds characters that you cannot see: tags, bidi controls, \
        zero-width characters or terminal escapes.",
    explanation: "A model reads what you cannot see, and reordering can make one command look like \
        another. Characters that are written as escapes in YAML, JSON or TOML count too. \
        Emoji, flags, no-break spaces and joiners in scripts that use them are not reported.",
    advice: "Remove the characters. muster draws each run of them as a marker, decoded where it \
        spells something.",
    checks: &[
        Check::File(in_name),
        Check::File(in_text),
        Check::File(in_escapes),
        Check::Entry(without_a_file),
    ],
};

fn spot(text: &str) -> impl Iterator<Item = Spotted> {
    hidden::runs(text)
        .filter(|run| run.intent == Intent::Hiding)
        .map(|run| Spotted {
            offset: run.range.start,
            message: describe(&text[run.range]),
        })
}

fn describe(run: &str) -> String {
    let code_points = hidden::code_points(run);
    match hidden::decode(run) {
        Some(decoded) => {
            let count = counted(run.chars().count(), "invisible character");
            format!("the text \"{decoded}\" is hidden in {count} ({code_points})")
        }
        None if run.contains('\u{1b}') => "there is a terminal escape (ESC)".to_owned(),
        None => format!("there is an invisible {code_points}"),
    }
}

fn in_name(text: &Text<'_>, drafts: &mut Vec<Draft>) {
    let name = match text.dir_entry.path.strip_prefix(&text.workspace.root) {
        Ok(inside) => inside.to_string_lossy(),
        Err(_) => text.dir_entry.name().to_string_lossy(),
    };
    let message = match spot(&name).next() {
        Some(spotted) => spotted.message,
        None if name.contains(['\n', '\r']) => "there is a line break".to_owned(),
        None => return,
    };
    drafts.push(Draft::new(
        "in-name",
        format!("{message} in the file's name"),
    ));
}

fn in_text(text: &Text<'_>, drafts: &mut Vec<Draft>) {
    let Some(file) = text.file else { return };
    // A compiled program is no text, and is full of control bytes.
    if text.used_as == Use::Script && file.is_binary() {
        return;
    }
    if file.has_hidden_text() {
        report_spotted(file, spot(file.raw()), drafts);
    }
}

/// An escape such as `"\u202e"` puts into a value what the file's text does not hold.
fn in_escapes(text: &Text<'_>, drafts: &mut Vec<Draft>) {
    let Some(file) = text.file else { return };
    if text.used_as == Use::Script || !has_numeric_escape(file.fields_text()) {
        return;
    }
    // What does not parse has no values. Other rules report that.
    let Ok(root) = file.format().parse(file.raw()) else {
        return;
    };
    let mut values = Vec::new();
    collect_texts(&root, &mut values);
    let mut escaped = Vec::new();
    for node in values {
        let written = file.raw().get(node.span.clone()).unwrap_or_default();
        // Characters that stand in the text as they are have been reported there.
        if spot(written).next().is_none() {
            escaped.extend(
                spot(node.text().unwrap_or_default()).map(|spotted| Spotted {
                    offset: file.raw().floor_char_boundary(node.span.start),
                    message: format!("{}, written as an escape", spotted.message),
                }),
            );
        }
    }
    report_spotted(file, escaped.into_iter(), drafts);
}

/// Whether a text has an escape that can stand for a hidden character. This spares most files a second parse.
fn has_numeric_escape(text: &str) -> bool {
    let mut backslashes = memchr::memchr_iter(b'\\', text.as_bytes());
    backslashes.any(|at| text[at + 1..].starts_with(['u', 'U', 'x', 'e', 'N', 'L', 'P']))
}

fn collect_texts<'a>(node: &'a Node, texts: &mut Vec<&'a Node>) {
    if node.text().is_some() {
        texts.push(node);
    }
    for item in node.items() {
        collect_texts(item, texts);
    }
    for (key, value) in node.pairs() {
        collect_texts(key, texts);
        collect_texts(value, texts);
    }
}

/// A definition from a server or the command line has only its values.
fn without_a_file(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, _)) = subject.callable() else {
        return;
    };
    if subject.entry.file.is_some() {
        return;
    }
    let mut values = vec![
        ("the name", definition.name.raw()),
        ("the description", definition.description.raw()),
        ("the instructions", definition.body.raw()),
    ];
    values.extend(
        definition
            .hooks
            .iter()
            .map(|hook| ("a hook", hook.action.raw())),
    );
    for (label, value) in values {
        for spotted in spot(value).take(limits::TEXT_FINDINGS) {
            let message = format!("{} in {label}", spotted.message);
            drafts.push(Draft::new("in-value", message).about(hash::sha256(value)));
        }
    }
}
