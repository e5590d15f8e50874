//! Repairs as a unified diff, which `git apply` takes.

use std::io::{self, Write};

use super::document::diff_tone;
use super::terminal::Terminal;
use super::{Document, Tone};
use crate::fix::{Plan, Repair};
use crate::text::{SafeText, counted, listed};
use crate::workspace::Workspace;

/// What a repair does, in one line.
pub fn describe(repair: &Repair) -> String {
    let loads = (!repair.now_loads.is_empty()).then(|| {
        format!(
            "; then loads in {}",
            listed(
                repair.now_loads.iter().map(|harness| harness.title),
                usize::MAX
            )
        )
    });
    format!("{}{}", repair.steps.join(", "), loads.unwrap_or_default())
}

pub fn write(
    out: &mut dyn Write,
    terminal: Terminal,
    workspace: &Workspace,
    repair: &Repair,
) -> io::Result<()> {
    // `git apply` refuses to go through a link, so the patch names the file that it leads to.
    let real = workspace.files.real_path(&repair.before.path);
    let path = SafeText::of(&workspace.short(real.as_deref().unwrap_or(&repair.before.path)));
    terminal.paint(
        out,
        Tone::Dim,
        &format!("# {}\n", SafeText::of(&describe(repair))),
    )?;
    let gap = if path.as_str().contains(' ') {
        "\t"
    } else {
        ""
    };
    terminal.paint(
        out,
        Tone::Strong,
        &format!("--- a/{path}{gap}\n+++ b/{path}{gap}\n"),
    )?;
    for line in repair.diff().split_inclusive('\n') {
        // A patch needs its tabs and line ends as they are, and neither can hide anything.
        let text = line
            .strip_suffix("\r\n")
            .or(line.strip_suffix('\n'))
            .unwrap_or(line);
        let pieces: Vec<String> = text
            .split('\t')
            .map(|piece| SafeText::of(piece).to_string())
            .collect();
        terminal.paint(out, diff_tone(line), &pieces.join("\t"))?;
        out.write_all(&line.as_bytes()[text.len()..])?;
    }
    Ok(())
}

/// What was left alone, and what happens next. `written` is absent for a dry run.
pub fn outcome(workspace: &Workspace, plan: &Plan, written: Option<usize>) -> Document {
    let mut document = Document::default();
    for advice in &plan.advice {
        document
            .line()
            .add(Tone::Warn, "# advice: ")
            .add(Tone::Accent, workspace.short(&advice.path))
            .plain(format!(": {}", advice.message));
    }
    document
        .line()
        .dim("# ")
        .plain(match (written, plan.repairs.len()) {
            (_, 0) => "Nothing to repair.".to_owned(),
            (Some(written), _) => format!("Repaired {}.", counted(written, "file")),
            (None, count) => format!("{} can be repaired: add --write.", counted(count, "file")),
        });
    if plan.unrepaired > 0 {
        document.line().dim("# ").plain(format!(
            "{} would still fail to load: `muster check` with the same --harness says why.",
            counted(plan.unrepaired, "file")
        ));
    }
    document
}
