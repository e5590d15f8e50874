//! Reads an agent's file. Only its name, its description and its hooks can make it invalid.

use std::sync::Arc;

use super::{calls, fields, guards, header, yaml};
use crate::agent::{Body, Definition, Fault, FaultKind, Parsed, Remark, RemarkKind};
use crate::base::limits;
use crate::format::frontmatter::Split;
use crate::format::{SyntaxError, SyntaxKind};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::{Checked, Fields};
use crate::text::{Position, Untrusted, js_trim};

/// In UTF-16 code units.
const MAX_NAME_LENGTH: usize = 256;

const EARLY_END: &str = "`---` in the middle of a line ends the frontmatter";
const EARLY_END_FIX: &str = "write a dash or two instead";

/// The definition in a file that is not a plugin's.
pub(super) fn definition(file: &Arc<File>) -> Parsed {
    let split = header::split(file)?;
    let early_end = header::early_end(file, &split);
    match (read(file, &split), early_end) {
        (Ok(definition), None) => definition.finish(),
        (Ok(mut definition), Some(end)) => {
            definition.remarks.push(early_end_remark(end, split.body));
            definition.finish()
        }
        (Err(fault), Some(end)) if comes_from_early_end(&fault, end) => {
            Err(Fault::at(end, EARLY_END, EARLY_END_FIX))
        }
        (Err(fault), _) => Err(fault),
    }
}

fn read(file: &Arc<File>, split: &Split) -> Checked<Definition> {
    let header = header::parse(split)?;
    let root = &header.root;
    if !root.is_map() {
        return Err(faults::not_a_mapping(root));
    }
    let typed = Fields {
        file,
        mapping: root,
        as_text: yaml::as_text,
    };
    let name = typed.required("name")?;
    let description = typed.required("description")?;
    if let Some(cause) = name_fault(&name) {
        let fix = "use a name such as `code-reviewer`";
        return Err(faults::in_value(file, typed.node("name").line, cause, fix));
    }

    let mut definition = fields::read_common(root);
    if let Err(error) = fields::read_privileged(root, &mut definition) {
        return Err(faults::in_value(
            file,
            error.line,
            error.cause,
            guards::YAML_SHAPE,
        ));
    }
    definition.name = Untrusted::prose(name);
    // A backslash and an `n` become a line break, however the value was quoted.
    definition.description = if description.contains("\\n") {
        Untrusted::command(description.replace("\\n", "\n"))
    } else {
        Untrusted::command(description)
    };
    definition.body = Body::of(file, js_trim(split.body));
    definition.calls = calls::in_file(file);
    if let Some(mistake) = header.repaired {
        definition.remarks.push(repair_remark(mistake));
    }
    Ok(definition)
}

fn name_fault(name: &str) -> Option<&'static str> {
    if name.starts_with('-') {
        return Some("the name starts with `-`");
    }
    // U+FF1A is the full-width colon.
    if name.contains([':', '\u{ff1a}']) {
        return Some("the name holds a colon, which only a plugin's agents may have");
    }
    if name.encode_utf16().count() > MAX_NAME_LENGTH {
        return Some("the name is over 256 characters");
    }
    None
}

/// Whether a header that was cut short at `end` explains the fault.
///
/// After `description: "a --- b"` the quote is never closed, and a `name` below it is missing.
fn comes_from_early_end(fault: &Fault, end: Position) -> bool {
    match (fault.kind, fault.position) {
        (FaultKind::Unchecked, _) => false,
        (FaultKind::Syntax(SyntaxKind::UnclosedQuote), _) | (_, None) => true,
        // A missing key is reported on the first line.
        (_, Some(position)) => position.line == 1 || position.line >= end.line,
    }
}

fn repair_remark(mistake: SyntaxError) -> Remark {
    RemarkKind::Fragile
        .at(mistake.position.line, "", mistake.cause)
        .consequence("loads the file only because it repairs invalid YAML")
        .fix(mistake.fix)
}

/// The remark for a header that ends at `end`, in the middle of a line. `rest` is all that follows.
fn early_end_remark(end: Position, rest: &str) -> Remark {
    // What the author meant as frontmatter goes on to the next `---` line.
    let mut lost_lines = rest
        .lines()
        .take_while(|line| line.trim_end() != "---")
        .take(limits::LIST_ITEMS);
    let kind = if lost_lines.any(sets_a_limit) {
        RemarkKind::Widens
    } else {
        RemarkKind::Cut
    };
    kind.at(end.line, "---", EARLY_END)
        .consequence("reads the fields after it as body text")
        .fix(EARLY_END_FIX)
}

fn sets_a_limit(line: &str) -> bool {
    ["tools:", "disallowedTools:", "maxTurns:", "hooks:"]
        .iter()
        .any(|key| line.starts_with(key))
}
