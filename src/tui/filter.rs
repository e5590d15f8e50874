//! The `/` filter. Each word must match the name fuzzily, or stand in the description as it is.
//!
//! Fuzzy matching of long descriptions would be slow, and would match nearly everything.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use crate::catalog::{Catalog, Entry};
use crate::output::listing;
use crate::text::SafeText;

const LONGEST_LABEL: usize = 256;

/// What the filter looks at in one entry.
pub struct Searchable {
    pub label: String,
    /// In lower case.
    description: String,
}

impl Searchable {
    pub fn of(catalog: &Catalog, entry: &Entry) -> Self {
        let mut label = SafeText::of(&listing::label(catalog, entry)).to_string();
        label.truncate(label.floor_char_boundary(LONGEST_LABEL));
        let description = entry
            .definition()
            .map(|definition| definition.description.masked().to_lowercase());
        Self {
            label,
            description: description.unwrap_or_default(),
        }
    }
}

/// A query, ready to be matched.
pub(super) struct Filter {
    words: Vec<String>,
    matcher: SkimMatcherV2,
}

impl Filter {
    pub(super) fn new(query: &str) -> Self {
        Self {
            words: query.split_whitespace().map(str::to_lowercase).collect(),
            matcher: SkimMatcherV2::default().ignore_case(),
        }
    }

    /// Whether it lets everything through.
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// How well an entry matches, if it does. Higher is better, and of equal matches the shorter name is.
    pub(super) fn score(&self, entry: &Searchable) -> Option<i64> {
        let mut total = 0;
        for word in &self.words {
            match self.matcher.fuzzy_match(&entry.label, word) {
                Some(score) => total += score,
                None if entry.description.contains(word) => {}
                None => return None,
            }
        }
        Some(total * LONGEST_LABEL as i64 - entry.label.len() as i64)
    }

    /// The indexes of the characters in a label that match.
    pub(super) fn marks(&self, label: &str) -> Vec<usize> {
        let matches = self
            .words
            .iter()
            .filter_map(|word| self.matcher.fuzzy_indices(label, word));
        matches.flat_map(|(_, indexes)| indexes).collect()
    }
}
