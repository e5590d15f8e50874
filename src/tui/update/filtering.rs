//! Narrowing the tree, the overview and the review by a query.

use std::sync::Arc;

use crate::tui::data::Browsable;
use crate::tui::filter::{Filter, Scores};
use crate::tui::overview::Column;
use crate::tui::pane::Cause;
use crate::tui::{App, Job};

impl App {
    /// The query of the list that is on the screen.
    pub(super) fn query_text(&self) -> &str {
        self.review_tree
            .as_ref()
            .map_or(&self.filter.text, |tree| &tree.query)
    }

    /// Narrows the list that is on the screen.
    pub(super) fn set_query(&mut self, text: &str) {
        if self.review_tree.is_some() {
            self.with_review_tree(|tree, findings| {
                text.clone_into(&mut tree.query);
                tree.fill(findings);
                tree.select_first_finding();
            });
            self.refresh(Cause::Selection);
        } else {
            self.filter = Filter::new(text);
            self.apply_filter();
        }
    }

    pub(super) fn on_searched(&mut self, text: &str, scores: Vec<(Arc<Browsable>, Arc<Scores>)>) {
        if text != self.filter.text {
            return;
        }
        for (browsable, scores) in scores {
            self.filter.learn(browsable, scores);
        }
        self.apply_filter();
    }

    fn apply_filter(&mut self) {
        if self.overview.is_some() {
            self.fill_overview();
        } else if let Some(columns) = self.scored(&[self.current]) {
            self.tree
                .narrow(columns.into_iter().next().and_then(|column| column.scores));
            self.refresh(Cause::Selection);
        }
    }

    /// Fills the tree from the current catalog. Returns whether another entry is selected now.
    pub(super) fn show_catalog(&mut self) -> bool {
        let browsable = self.browsable().cloned();
        let scores = match (self.scored(&[self.current]), &browsable) {
            (Some(columns), _) => columns.into_iter().next().and_then(|column| column.scores),
            // Until the search has ended, nothing is known to match.
            (None, Some(browsable)) => {
                Some(Arc::new(vec![None; browsable.catalog().entries.len()]))
            }
            (None, None) => None,
        };
        self.tree.show(browsable, scores)
    }

    /// Fills the overview, if it is open, from the current harness and the others that are in use.
    pub(super) fn fill_overview(&mut self) {
        if self.overview.is_none() {
            return;
        }
        let mut tabs = vec![self.current];
        tabs.extend(
            (0..self.tabs.len()).filter(|&tab| self.tabs[tab].is_in_use && tab != self.current),
        );
        if let Some(columns) = self.scored(&tabs)
            && let Some(overview) = &mut self.overview
        {
            overview.fill(columns);
        }
    }

    /// Those of `tabs` that have loaded, with their scores. It is `None` if a job has to work those out first.
    fn scored(&mut self, tabs: &[usize]) -> Option<Vec<Column>> {
        let has_query = !self.filter.query().is_empty();
        let mut columns = Vec::new();
        for &tab in tabs {
            if let Some(browsable) = self.tabs[tab].browsable().cloned() {
                let scores = has_query.then(|| self.filter.scores(&browsable)).flatten();
                columns.push(Column {
                    tab,
                    browsable,
                    scores,
                });
            }
        }
        if has_query && columns.iter().any(|column| column.scores.is_none()) {
            let browsables = columns.into_iter().map(|column| column.browsable).collect();
            self.run(Job::Search {
                ticket: self.searches.next(),
                text: self.filter.text.clone(),
                browsables,
            });
            return None;
        }
        Some(columns)
    }
}
