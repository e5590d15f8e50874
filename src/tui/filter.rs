//! The `/` filter: each word must match the name fuzzily, or the description as it stands.
//!
//! Fuzzy matching of long descriptions is slow, and matches nearly everything.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use crate::catalog::{Catalog, Entry};
use crate::output::listing;

const LONGEST_LABEL: usize = 256;

pub struct Searchable {
    pub label: String,
    /// In lower case.
    description: String,
}

impl Searchable {
    pub fn of(catalog: &Catalog, entry: &Entry) -> Self {
        let label = crate::text::SafeText::of(&listing::label(catalog, entry));
        Self {
            label: label.as_str()[..label.as_str().floor_char_boundary(LONGEST_LABEL)].to_owned(),
            description: entry
                .definition()
                .map(|definition| definition.description.masked().to_lowercase())
                .unwrap_or_default(),
        }
    }
}

pub struct Filter {
    words: Vec<String>,
    matcher: SkimMatcherV2,
}

impl Filter {
    pub fn new(query: &str) -> Self {
        Self {
            words: query.split_whitespace().map(str::to_lowercase).collect(),
            matcher: SkimMatcherV2::default().ignore_case(),
        }
    }

    /// Higher is better. A match in the description alone scores nothing.
    pub fn score(&self, item: &Searchable) -> Option<i64> {
        let score = |word: &String| {
            self.matcher
                .fuzzy_match(&item.label, word)
                .or_else(|| item.description.contains(word).then_some(0))
        };
        self.words
            .iter()
            .map(score)
            .sum::<Option<i64>>()
            .map(|score| score * LONGEST_LABEL as i64 - item.label.len() as i64)
    }

    /// The positions of the matched characters of a label.
    pub fn marks(&self, label: &str) -> Vec<usize> {
        self.words
            .iter()
            .filter_map(|word| self.matcher.fuzzy_indices(label, word))
            .flat_map(|(_, marks)| marks)
            .collect()
    }
}
