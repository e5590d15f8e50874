//! Repairs as a unified diff, which `git apply` takes.

use std::io::{self, Write};

use super::{Document, Terminal, Tone};
use crate::fix::{Plan, Repair};
use crate::text::{SafeText, counted, joined};
use crate::workspace::Workspace;

/// What a repair does, in one line.
pub(crate) fn describe(repair: &Repair) -> String {
    let steps = repair.steps.join(", ");
    if repair.now_loads.is_empty() {
        return steps;
    }
    format!(
        "{steps}; then loads in {}",
        joined(repair.now_loads.iter().map(|harness| harness.title))
    )
}

/// Writes the patch for one repair.
pub(crate) fn write(
    out: &mut dyn Write,
    terminal: Terminal,
    workspace: &Workspace,
    repair: &Repair,
) -> io::Result<()> {
    // `git apply` refuses to go through a link, so the patch names the file that it leads to.
    let real = workspace.files.real_path(&repair.before.path);
    let path = SafeText::of(&workspace.short(real.as_deref().unwrap_or(&repair.before.path)));
    // A tab is how a patch marks the end of a name that has spaces.
    let end = if path.as_str().contains(' ') {
        "\t"
    } else {
        ""
    };

    terminal.paint(
        out,
        Tone::Dim,
        &format!("# {}\n", SafeText::of(&describe(repair))),
    )?;
    terminal.paint(
        out,
        Tone::Strong,
        &format!("--- a/{path}{end}\n+++ b/{path}{end}\n"),
    )?;
    for line in repair.diff().split_inclusive('\n') {
        // A patch needs its tabs and line ends as they are, and neither can hide anything.
        let text = line
            .strip_suffix("\r\n")
            .or(line.strip_suffix('\n'))
            .unwrap_or(line);
        let pieces: Vec<String> = text.split('\t').map(escaped).collect();
        terminal.paint(out, Tone::of_diff_line(line), &pieces.join("\t"))?;
        out.write_all(&line.as_bytes()[text.len()..])?;
    }
    Ok(())
}

fn escaped(masked: &str) -> String {
    let mut text = SafeText::default();
    text.push_masked(masked);
    text.to_string()
}

/// What was left alone, and what happens next. `written` is `None` if nothing was to be written.
pub(crate) fn outcome(workspace: &Workspace, plan: &Plan, written: Option<usize>) -> Document {
    let mut document = Document::default();
    for advice in &plan.advice {
        document
            .line()
            .add(Tone::Warn, "# advice: ")
            .add(Tone::Accent, workspace.short(&advice.path))
            .plain(format!(": muster {}", advice.message));
    }

    let summary = match written {
        _ if plan.repairs.is_empty() => "Nothing to repair.".to_owned(),
        Some(written) => format!("Repaired {}.", counted(written, "file")),
        None => format!(
            "{} can be repaired: add --write.",
            counted(plan.repairs.len(), "file")
        ),
    };
    document.line().dim("# ").plain(summary);

    if plan.unrepaired > 0 {
        document.line().dim("# ").plain(format!(
            "{} would still fail to load: `muster check` with the same --harness says why.",
            counted(plan.unrepaired, "file")
        ));
    }
    document
}
