//! The review's findings as a tree, in the groups of the report.

use std::collections::BTreeMap;

use super::list::List;
use crate::lint::Section;
use crate::lint::Severity;
use crate::lint::{Finding, Tally};
use crate::query::Query;

/// One row of the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReviewRow {
    Summary,
    /// The head of a group, with the counts of its findings.
    Head {
        group: ReviewGroup,
        tally: Tally,
        is_open: bool,
    },
    /// An index into the review's findings.
    Finding(usize),
}

/// Rows that fold together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ReviewGroup {
    Section(Section),
    /// The findings below high in a section, which start folded.
    Lesser(Section),
}

/// The review screen's own state.
#[derive(Default)]
pub(super) struct ReviewTree {
    pub rows: Vec<ReviewRow>,
    pub list: List,
    pub query: String,
    /// Whether the main pane holds the finding's whole file.
    pub shows_file: bool,
    open_by_choice: BTreeMap<ReviewGroup, bool>,
}

impl ReviewTree {
    /// A tree that has its first finding selected.
    pub(super) fn of(findings: &[Finding]) -> Self {
        let mut tree = Self::default();
        tree.fill(findings);
        tree.select_first_finding();
        tree
    }

    pub(super) fn select_first_finding(&mut self) {
        self.list.selected = self
            .rows
            .iter()
            .position(|row| matches!(row, ReviewRow::Finding(_)))
            .unwrap_or(0);
    }

    /// Builds the rows again.
    pub(super) fn fill(&mut self, findings: &[Finding]) {
        let query = Query::parse(&self.query);
        let mut by_section: BTreeMap<(bool, Section), Vec<usize>> = BTreeMap::new();
        for (index, finding) in findings.iter().enumerate() {
            if let Some(section) = finding.section()
                && (query.is_empty() || query.matches_text(&searchable_text(finding)))
            {
                // What has changed comes first, as in the report.
                by_section
                    .entry((section != Section::Changes, section))
                    .or_default()
                    .push(index);
            }
        }
        self.rows = vec![ReviewRow::Summary];
        for ((_, section), indexes) in by_section {
            let (high, lesser): (Vec<usize>, Vec<usize>) = indexes
                .iter()
                .partition(|&&index| findings[index].severity == Severity::High);
            if !self.add_head(ReviewGroup::Section(section), findings, &indexes) {
                continue;
            }
            self.rows
                .extend(high.iter().copied().map(ReviewRow::Finding));
            // With no high finding to keep in view, a few more rows are in nobody's way.
            let most_unfolded = if high.is_empty() { 10 } else { 3 };
            let is_worth_folding = lesser.len() > most_unfolded && query.is_empty();
            if !is_worth_folding || self.add_head(ReviewGroup::Lesser(section), findings, &lesser) {
                self.rows.extend(lesser.into_iter().map(ReviewRow::Finding));
            }
        }
        self.list.selected = self.list.selected.min(self.rows.len() - 1);
    }

    /// Adds the head of a group, and says whether the group is open.
    fn add_head(&mut self, group: ReviewGroup, findings: &[Finding], indexes: &[usize]) -> bool {
        let by_default = matches!(group, ReviewGroup::Section(_));
        let is_open = !self.query.is_empty()
            || self
                .open_by_choice
                .get(&group)
                .copied()
                .unwrap_or(by_default);
        let tally = Tally::of(indexes.iter().map(|&index| &findings[index]));
        self.rows.push(ReviewRow::Head {
            group,
            tally,
            is_open,
        });
        is_open
    }

    pub(super) fn selected_row(&self) -> Option<ReviewRow> {
        self.rows.get(self.list.selected).copied()
    }

    /// Moves by a number of rows, passing over the heads of open groups.
    pub(super) fn move_by(&mut self, steps: isize) {
        let from = self.list.selected;
        let is_stop =
            |row: &usize| !matches!(self.rows[*row], ReviewRow::Head { is_open: true, .. });
        let target = if steps < 0 {
            (0..from)
                .rev()
                .filter(is_stop)
                .take(steps.unsigned_abs())
                .last()
        } else {
            (from + 1..self.rows.len())
                .filter(is_stop)
                .take(steps.unsigned_abs())
                .last()
        };
        self.list.selected = target.unwrap_or(from);
        self.shows_file = false;
    }

    /// Selects a row. The head of a group is folded or unfolded as well.
    pub(super) fn activate(&mut self, row: usize, findings: &[Finding]) {
        self.list.selected = row.min(self.rows.len() - 1);
        if let Some(ReviewRow::Head { group, is_open, .. }) = self.selected_row() {
            self.open_by_choice.insert(group, !is_open);
            self.fill(findings);
            self.move_by(isize::from(!is_open));
        }
    }

    /// Folds the group that the selection is in.
    pub(super) fn fold(&mut self, findings: &[Finding]) {
        let above = &self.rows[..=self.list.selected];
        if let Some(row) = above
            .iter()
            .rposition(|row| matches!(row, ReviewRow::Head { is_open: true, .. }))
        {
            self.activate(row, findings);
        }
    }

    /// Unfolds every group.
    pub(super) fn unfold_all(&mut self, findings: &[Finding]) {
        for section in findings.iter().filter_map(Finding::section) {
            self.open_by_choice.extend([
                (ReviewGroup::Section(section), true),
                (ReviewGroup::Lesser(section), true),
            ]);
        }
        self.fill(findings);
    }
}

fn searchable_text(finding: &Finding) -> String {
    let mut text = format!(
        "{} {} {}",
        finding.severity.name(),
        finding.rule.id,
        finding.cause.message
    );
    for value in finding.values() {
        text += &format!(" {value}");
    }
    if let Some(path) = &finding.path {
        // The folders above the workspace would match for every finding.
        let last_steps: Vec<_> = path
            .iter()
            .rev()
            .take(3)
            .map(|step| step.to_string_lossy())
            .collect();
        text += &format!(" {}", last_steps.join(" "));
    }
    text
}
