//! A review as a pull-request comment: the summary as a table, and all the rest folded below it.

use std::path::{Path, PathBuf};

use super::rows::{self, Row};
use super::{changes, full, scope, summary, verdict, workspaces};
use crate::base::error::Result;
use crate::lint::Section;
use crate::lint::Severity;
use crate::lint::Tally;
use crate::output::Document;
use crate::output::markdown::{Comment, code};
use crate::review::{Baseline, Review};
use crate::text::capitalised;
use crate::workspace::Workspace;

const TABLE_HEAD: &str = "\n| | What | When or why | Where |\n|---|---|---|---|";

/// The comment for one workspace or several. `folders` are as the user gave them.
pub(crate) fn of(folders: &[PathBuf], outcomes: &[Result<Review>]) -> String {
    let mut comment = Comment::titled("muster review");
    let is_one = outcomes.len() == 1;
    if !is_one {
        add_workspaces(&mut comment, folders, outcomes);
    }
    for review in outcomes.iter().flatten() {
        if !is_one {
            comment.push(&format!("\n### {}", code(&name_of(&review.workspace))));
        }
        add_summary(&mut comment, review);
    }
    // The summaries come first, so that one workspace's details crowd out no other's verdict.
    for review in outcomes
        .iter()
        .flatten()
        .filter(|review| !review.is_unchanged())
    {
        let mut details = Document::default();
        if !is_one {
            details.line().plain(name_of(&review.workspace));
        }
        details.append(full::body(review));
        comment.fold("Every item, diff and script", &details);
    }
    comment.finish()
}

/// A workspace's path from the top of its repository, which is the same on every machine.
fn name_of(workspace: &Workspace) -> String {
    let root = &workspace.root;
    let inside = workspace
        .repository_root(root)
        .and_then(|top| root.strip_prefix(top).ok());
    let inside = inside.filter(|path| !path.as_os_str().is_empty());
    inside
        .or(root.file_name().map(Path::new))
        .unwrap_or(root)
        .display()
        .to_string()
}

fn add_workspaces(comment: &mut Comment, folders: &[PathBuf], outcomes: &[Result<Review>]) {
    comment.push("\n| Workspace | State | High | Medium |\n|---|---|---|---|");
    for (folder, outcome) in folders.iter().zip(outcomes) {
        comment.push(&match outcome {
            Ok(review) => {
                let Tally { high, medium, .. } = Tally::of(&review.findings);
                let name = cell(&name_of(&review.workspace));
                format!(
                    "| {name} | {} | {high} | {medium} |",
                    workspaces::state(review)
                )
            }
            Err(_) => format!(
                "| {} | failed | | |",
                cell(&folder.file_name().unwrap_or_default().to_string_lossy())
            ),
        });
    }
}

fn add_summary(comment: &mut Comment, review: &Review) {
    let mut verdict = capitalised(&verdict::sentences(review));
    // A branch's name is someone's text too.
    if let Baseline::Revision { name, .. } = &review.baseline
        && let Some((before, after)) = verdict.rsplit_once(&format!(" {name}"))
    {
        verdict = format!("{before} {}{after}", code(name));
    }
    comment.push(&format!("\n**{verdict}** {}", scope::examined(review)));
    if let Some(warning) = verdict::baseline_warning(review) {
        comment.push(&format!("\n{}", code(&warning)));
    }

    let table = table_rows(review);
    if !table.is_empty() {
        comment.push(TABLE_HEAD);
    }
    for row in table {
        comment.push(&row);
    }
    if let Some(sentence) = summary::agents_added(review) {
        comment.push(&format!("\n{sentence}"));
    }
    comment.push(&format!(
        "\nNot examined: {}",
        code(&scope::not_examined_briefly(review))
    ));
}

fn table_rows(review: &Review) -> Vec<String> {
    let mut table = Vec::new();
    let (changed, sentences) = changes::summarise(review);
    if !changed.is_empty() || !sentences.is_empty() {
        table.push(heading_row(Section::Changes.title()));
    }
    for change in changed {
        table.push(format!(
            "| high | {} | {} | |",
            cell(&change.name),
            cell(&changes::reason(change))
        ));
    }
    table.extend(sentences.iter().map(counted_row));

    for part in rows::parts(review) {
        table.push(heading_row(part.title));
        for Row {
            what,
            label,
            place,
            is_unprompted,
        } in &part.rows
        {
            let prompt = if *is_unprompted { " no prompt" } else { "" };
            table.push(format!(
                "| high | {} | {}{prompt} | {} |",
                cell(what),
                cell(label),
                cell(place)
            ));
        }
        table.extend(part.counted.iter().map(counted_row));
    }
    table
}

fn heading_row(title: &'static str) -> String {
    format!("| | **{title}** | | |")
}

fn counted_row((severity, sentence): &(Severity, String)) -> String {
    format!("| {} | {} | | |", severity.name(), cell(sentence))
}

/// Text in a cell. A bar ends a cell even inside code, unless it has a backslash of its own before it.
fn cell(text: &str) -> String {
    code(text).replace("\\|", "\\ |").replace('|', "\\|")
}
