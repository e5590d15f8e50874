//! The review in one screen: a row for each high finding, and counts for the rest.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_width::UnicodeWidthStr;

use super::rows::{self, Part, Row};
use super::{changes, scope, verdict};
use crate::agent::Abilities;
use crate::lint::{Finding, Severity};
use crate::output::{Document, Tone, severity_badge};
use crate::review::Review;
use crate::text::{and_list, counted};

/// Wider cells do not move the columns of the other rows.
const WHAT_COLUMNS: usize = 72;
const LABEL_COLUMNS: usize = 32;

const UNPROMPTED: &str = "no prompt";

/// The summary. `width` is the terminal's, if it is printed on one.
pub(crate) fn report(review: &Review, width: Option<usize>) -> Document {
    let mut document = verdict::headline(review, &review.workspace.title());
    document.line().dim(scope::examined(review));
    document.gap();
    changes::add_summary(&mut document, review);
    for mut part in rows::parts(review) {
        if width.is_some() {
            shorten(&mut part.rows);
        }
        add_part(&mut document, review, &part, width);
    }
    if let Some(sentence) = agents_added(review) {
        document.line().plain(sentence).hang_at(3);
    }

    document.gap();
    let line = document
        .line()
        .hang_at(2)
        .add(Tone::Strong, "Not examined: ");
    line.plain(scope::not_examined_briefly(review));
    if !review.is_unchanged() {
        document
            .line()
            .dim("`muster review --all` shows every item and script. `muster` browses them.");
    }
    document
}

/// Saves the columns that say nothing on a screen: the variable for the workspace, and a file that the row above names.
fn shorten(rows: &mut [Row]) {
    static WORKSPACE_VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""\$\{?\w+_PROJECT_DIR\}?"/|\$\{?\w+_PROJECT_DIR\}?/"#)
            .expect("the pattern is valid")
    });
    let mut file_above = String::new();
    for row in rows {
        row.what = WORKSPACE_VARIABLE.replace_all(&row.what, "").into_owned();
        let (file, line) = row.place.rsplit_once(':').unwrap_or((&row.place, ""));
        if file == file_above && !line.is_empty() {
            row.place = format!(":{line}");
        } else {
            file_above = file.to_owned();
        }
    }
}

fn add_part(document: &mut Document, review: &Review, part: &Part, width: Option<usize>) {
    document.title(part.title);
    let widest = |cell: fn(&Row) -> &str, most: usize| {
        part.rows
            .iter()
            .map(|row| cell(row).width())
            .filter(|&columns| columns <= most)
            .max()
            .unwrap_or(0)
    };
    let mut label_column = 5 + widest(|row| &row.what, WHAT_COLUMNS);
    let mut place_column = label_column + 2 + widest(|row| &row.label, LABEL_COLUMNS);
    let row_columns = place_column + widest(|row| &row.place, WHAT_COLUMNS) + 2 + UNPROMPTED.len();
    // Where the table does not fit, its padding would only make more rows wrap.
    if width.is_some_and(|width| row_columns > width) {
        (label_column, place_column) = (0, 0);
    }

    for row in &part.rows {
        let line = document
            .indented(1)
            .badge(severity_badge(Severity::High))
            .hang_at(5);
        line.plain(&row.what).spaces(1).pad(label_column);
        if !row.label.is_empty() {
            line.dim(&row.label).spaces(1).pad(place_column);
        }
        line.add(Tone::Accent, &row.place);
        if row.is_unprompted {
            // On a screen, a space that does not break keeps the two words on one row.
            line.spaces(2).add(
                Tone::Warn,
                if width.is_some() {
                    "no\u{a0}prompt"
                } else {
                    UNPROMPTED
                },
            );
        }
    }
    if let Some(sentence) = scripts_run(review, &part.findings) {
        document.indented(3).dim(sentence);
    }
    for (severity, sentence) in &part.counted {
        document
            .indented(1)
            .badge(severity_badge(*severity))
            .plain(sentence);
    }
}

/// `These reach 3 scripts (410 lines) and mention api.example.com.`
fn scripts_run(review: &Review, findings: &[&Finding]) -> Option<String> {
    let mut scripts = HashMap::new();
    let mut hosts = BTreeSet::new();
    let mut outside = BTreeSet::new();
    for reach in findings.iter().filter_map(|finding| finding.reach()) {
        scripts.extend(reach.scripts.iter().map(|script| (&script.path, script)));
        hosts.extend(reach.hosts.iter().cloned());
        outside.extend(&reach.outside);
    }
    let mut clauses = Vec::new();
    if !scripts.is_empty() {
        let files = scripts
            .values()
            .filter_map(|script| review.workspace.files.read(script).ok());
        let lines: usize = files.map(|file| file.raw().lines().count()).sum();
        clauses.push(format!(
            "reach {} ({})",
            counted(scripts.len(), "script"),
            counted(lines, "line")
        ));
    }
    if !hosts.is_empty() {
        clauses.push(format!("mention {}", rows::a_few(&Vec::from_iter(hosts))));
    }
    if !outside.is_empty() {
        clauses.push(format!(
            "run {} from outside the workspace",
            counted(outside.len(), "script")
        ));
    }
    (!clauses.is_empty()).then(|| format!("These {}.", and_list(clauses)))
}

/// `Adds 19 agents: 12 can run commands and 9 can write files.`
pub(super) fn agents_added(review: &Review) -> Option<String> {
    let mut all = Vec::new();
    for agent in review.agents.iter().filter(|agent| !agent.is_known) {
        // What an agent could do in a harness that nobody here uses counts only if it loads in no other.
        let mut in_use = agent
            .abilities
            .iter()
            .filter(|(harness, _)| review.in_use.contains(&harness.program()))
            .peekable();
        all.push(match in_use.peek() {
            Some(_) => in_use
                .map(|(_, abilities)| *abilities)
                .collect::<Abilities>(),
            None => agent
                .abilities
                .iter()
                .map(|(_, abilities)| *abilities)
                .collect(),
        });
    }
    if all.is_empty() {
        return None;
    }
    let mut clauses = Vec::new();
    for (ability, words) in [
        (Abilities::RUN, "can run commands"),
        (Abilities::WRITE, "can write files"),
    ] {
        match all
            .iter()
            .filter(|abilities| abilities.contains(ability))
            .count()
        {
            0 => clauses.push(format!("none {words}")),
            count => clauses.push(format!("{count} {words}")),
        }
    }
    let verb = if review.has_baseline() {
        "Adds or changes"
    } else {
        "Adds"
    };
    Some(format!(
        "{verb} {}: {}.",
        counted(all.len(), "agent"),
        and_list(clauses)
    ))
}
