//! A query: words that must all match.
//!
//! `review can:write -model:opus` is an agent with a name like "review" that can write and does not run on opus.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use strum::EnumString;

use super::facts::Facts;
use crate::agent::Abilities;
use crate::base::error::{Error, Result};
use crate::catalog::{Catalog, Entry, Status};
use crate::text::{find_folded, joined};

/// Of two names that match equally well the shorter wins, so a point of the score outweighs any length.
const POINT: i64 = 1_000;

/// What a word before a colon narrows by. Any other word with a colon is a name, as a plugin's agents have.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
enum Field {
    Can,
    Model,
    Tool,
    Status,
    Source,
    Text,
}

struct Term {
    field: Option<Field>,
    /// In lower case.
    value: String,
    is_negated: bool,
}

/// A query, ready to be matched. An empty one matches everything.
pub struct Query {
    terms: Vec<Term>,
    matcher: SkimMatcherV2,
}

impl Query {
    /// Reads a query. Quotes keep words together, and a term that is still being typed narrows nothing.
    pub fn parse(text: &str) -> Self {
        let mut in_quotes = false;
        let words = text.split(|c: char| {
            in_quotes ^= c == '"';
            c.is_whitespace() && !in_quotes
        });
        let mut terms = Vec::new();
        for word in words.map(|word| word.replace('"', "").to_lowercase()) {
            let positive = word.strip_prefix('-').unwrap_or(&word);
            let named = positive
                .split_once(':')
                .and_then(|(name, value)| Some((name.parse().ok()?, value)));
            let value = named.map_or(positive, |(_, value)| value);
            if !value.is_empty() {
                terms.push(Term {
                    field: named.map(|(field, _)| field),
                    value: value.to_owned(),
                    is_negated: word.starts_with('-'),
                });
            }
        }
        Self {
            terms,
            matcher: SkimMatcherV2::default().ignore_case(),
        }
    }

    /// Whether a word is a term such as `-can:write`.
    pub fn is_negated_field(word: &str) -> bool {
        let named = word.strip_prefix('-').and_then(|term| term.split_once(':'));
        named.is_some_and(|(name, _)| name.parse::<Field>().is_ok())
    }

    /// Fails for a term that could match nothing whatever the agents are, since "none" would be a wrong answer.
    pub fn check(&self) -> Result<()> {
        for term in &self.terms {
            let (name, choices) = match term.field {
                Some(Field::Can) => ("can", Abilities::all().names()),
                Some(Field::Status) => ("status", STATUSES.map(Status::name).to_vec()),
                _ => continue,
            };
            if !choices.iter().any(|choice| choice.starts_with(&term.value)) {
                return Err(Error::new(format!(
                    "`{name}:{}` is not one of {}",
                    term.value,
                    joined(choices)
                )));
            }
        }
        Ok(())
    }

    /// Whether it lets everything through.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether it searches instructions, which takes longer than a frame in a large workspace.
    pub fn reads_bodies(&self) -> bool {
        self.terms
            .iter()
            .any(|term| term.field == Some(Field::Text))
    }

    /// How well an entry matches, if it does. Higher is better.
    pub fn score(&self, catalog: &Catalog, entry: &Entry, facts: &Facts) -> Option<i64> {
        let mut total = 0;
        for term in &self.terms {
            let score = match term.field {
                Some(field) => has(field, &term.value, catalog, entry, facts).then_some(0),
                // Leaving out whatever matches fuzzily would leave out nearly everything.
                None if term.is_negated => contains_folded(&facts.label, &term.value).then_some(0),
                None => self.name_score(&term.value, entry, facts),
            };
            if score.is_some() == term.is_negated {
                return None;
            }
            total += score.unwrap_or(0);
        }
        Some(total * POINT - facts.label.len() as i64)
    }

    /// A word matches a name fuzzily, and a description only as it is, since a long text matches anything fuzzily.
    fn name_score(&self, word: &str, entry: &Entry, facts: &Facts) -> Option<i64> {
        let in_name = self.matcher.fuzzy_match(&facts.label, word);
        in_name.or_else(|| facts.description(entry).contains(word).then_some(0))
    }

    /// Whether a text that is no agent, such as a finding's, has each of the words.
    pub fn matches_text(&self, text: &str) -> bool {
        self.terms
            .iter()
            .all(|term| contains_folded(text, &term.value) != term.is_negated)
    }

    /// The indexes of the characters in a label that match.
    pub fn marks(&self, label: &str) -> Vec<usize> {
        let words = self
            .terms
            .iter()
            .filter(|term| term.field.is_none() && !term.is_negated);
        let matches = words.filter_map(|term| self.matcher.fuzzy_indices(label, &term.value));
        matches.flat_map(|(_, indexes)| indexes).collect()
    }
}

const STATUSES: [Status; 8] = [
    Status::Active,
    Status::Shadowed,
    Status::Disabled,
    Status::Untrusted,
    Status::Invalid,
    Status::Lost,
    Status::Unchecked,
    Status::Ignored,
];

fn has(field: Field, value: &str, catalog: &Catalog, entry: &Entry, facts: &Facts) -> bool {
    match (field, &facts.child) {
        (Field::Status, _) => entry.status.name().starts_with(value),
        (Field::Source, _) => {
            let source = catalog.source(entry);
            source.tier.name().starts_with(value) || contains_folded(&source.label, value)
        }
        (Field::Text, _) => entry.definition().is_some_and(|definition| {
            contains_folded(definition.description.raw(), value)
                || contains_folded(definition.body.raw(), value)
        }),
        (Field::Can, Some(child)) => child.can.names().iter().any(|name| name.starts_with(value)),
        (Field::Model, Some(child)) => contains_folded(&child.model, value),
        (Field::Tool, Some(child)) => {
            child.has_tool(|name| find_folded(name, value).next() == Some(0))
        }
        (Field::Can | Field::Model | Field::Tool, None) => false,
    }
}

fn contains_folded(text: &str, lower_case: &str) -> bool {
    if lower_case.is_ascii() {
        return find_folded(text, lower_case).next().is_some();
    }
    text.to_lowercase().contains(lower_case)
}
