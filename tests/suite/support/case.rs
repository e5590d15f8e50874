//! A conformance case. Unknown keys are errors, so that a misspelt expectation cannot pass.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    about: String,
    evidence: String,
    pub files: BTreeMap<String, FileSpec>,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub definitions: BTreeMap<String, Map<String, Value>>,
    #[serde(default)]
    pub previews: Vec<PreviewCase>,
    pub review: Option<Findings>,
    pub check: Option<Findings>,
}

impl Case {
    pub(crate) fn read(path: &Path) -> Self {
        let case: Self = serde_json::from_slice(&std::fs::read(path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let expects_something = !case.definitions.is_empty()
            || !case.previews.is_empty()
            || case.review.is_some()
            || case.check.is_some();
        let is_explained = !case.about.is_empty() && !case.evidence.is_empty();
        assert!(expects_something && is_explained, "{}", path.display());
        case
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum FileSpec {
    Text(String),
    Special(SpecialFile),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SpecialFile {
    Base64(String),
    Symlink(String),
    Parts(Vec<Part>),
    Template(String),
    Fifo(IgnoredAny),
    Executable(String),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub(crate) enum Part {
    Once(String),
    Repeated { repeat: String, times: usize },
}

impl Part {
    pub(crate) fn text(&self) -> String {
        match self {
            Self::Once(text) => text.clone(),
            Self::Repeated { repeat, times } => repeat.repeat(*times),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PreviewCase {
    pub agent: String,
    #[serde(default)]
    pub args: Vec<String>,
    pub expect: Map<String, Value>,
}

/// What `review` or `check` must and must not say.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Findings {
    pub exit: Option<i32>,
    pub rules: Vec<(String, String)>,
    pub quiet: Vec<String>,
    pub severities: BTreeMap<String, String>,
    pub leads: Vec<String>,
    pub prints: Vec<String>,
    pub never_prints: Vec<String>,
    pub agents: Vec<String>,
}
