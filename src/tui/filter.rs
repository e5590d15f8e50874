//! The `/` filter, with what it matches in each harness.

use std::sync::Arc;

use super::data::Browsable;
use crate::query::Query;

/// How well each entry of one catalog matches. `None` is an entry that does not.
pub(crate) type Scores = Vec<Option<i64>>;

/// The query that the tree and the overview are narrowed by.
#[derive(Default)]
pub(super) struct Filter {
    pub text: String,
    /// The scores for each catalog that has been searched for this text.
    known: Vec<(Arc<Browsable>, Arc<Scores>)>,
}

impl Filter {
    pub(super) fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            known: Vec::new(),
        }
    }

    pub(super) fn query(&self) -> Query {
        Query::parse(&self.text)
    }

    /// The scores in one catalog. It is `None` for a search of the instructions until its job has delivered them.
    pub(super) fn scores(&mut self, browsable: &Arc<Browsable>) -> Option<Arc<Scores>> {
        if let Some((_, scores)) = self
            .known
            .iter()
            .find(|(known, _)| Arc::ptr_eq(known, browsable))
        {
            return Some(scores.clone());
        }
        let query = self.query();
        if query.reads_bodies() {
            return None;
        }
        let scores = Arc::new(browsable.scores(&query));
        self.learn(browsable.clone(), scores.clone());
        Some(scores)
    }

    pub(super) fn learn(&mut self, browsable: Arc<Browsable>, scores: Arc<Scores>) {
        // What was known of the same harness is from before a reload.
        self.known
            .retain(|(known, _)| known.catalog().harness != browsable.catalog().harness);
        self.known.push((browsable, scores));
    }
}
