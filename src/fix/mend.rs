//! Repairs one file, by trying edits until none can be proved.

use std::sync::Arc;

use super::edit::Edited;
use super::proof::{self, Rejection};
use super::reading::{self, Judge, Reading};
use super::{Advice, Repair, loading, respell, toml_keys, toml_syntax};
use crate::format::Format;
use crate::fs::{File, Hidden, ShowAs};

/// Each repair can uncover another, and there are only a few kinds.
const MAX_ROUNDS: usize = 4;

/// What can be done for one file.
pub(super) struct Mended {
    pub repair: Option<Repair>,
    pub advice: Option<Advice>,
    /// Whether a chosen harness would skip it even after the repair.
    pub still_fails: bool,
}

/// What one round of edits came to.
enum Round<'a> {
    Proved {
        reading: Reading<'a>,
        steps: Vec<String>,
    },
    /// No edit could be proved. If one was unsafe, this says why.
    Stuck(Option<String>),
}

/// Finds the repair for `original`, from which each of `judges` takes a definition.
pub(super) fn mend(original: &Arc<File>, judges: &[Judge<'_>]) -> Mended {
    let mut reading = Reading::as_loaded(judges, original);
    let mut steps = Vec::new();
    let mut advice = None;
    for _ in 0..MAX_ROUNDS {
        match next_round(&reading) {
            Round::Proved {
                reading: next,
                steps: done,
            } => {
                reading = next;
                steps.extend(done);
            }
            Round::Stuck(why) => {
                advice = why;
                break;
            }
        }
    }

    if !steps.is_empty()
        && let Some(obstacle) = obstacle_to_writing(original)
    {
        advice = Some(declined(&steps, obstacle));
        reading = Reading::as_loaded(judges, original);
        steps.clear();
    }

    let mut now_loads = Vec::new();
    let mut still_fails = false;
    for (index, judge) in judges.iter().enumerate() {
        if !judge.entry.fault().is_some_and(reading::needs_repair) {
            continue;
        }
        if reading.definition(index).is_none() {
            still_fails |= judge.is_target;
        } else if !now_loads.contains(&judge.catalog.harness) {
            now_loads.push(judge.catalog.harness);
        }
    }

    Mended {
        repair: (!steps.is_empty()).then(|| Repair {
            before: original.clone(),
            after: reading.file,
            steps,
            now_loads,
        }),
        advice: advice.map(|message| Advice {
            path: original.path.clone(),
            message,
        }),
        still_fails,
    }
}

fn next_round<'a>(reading: &Reading<'a>) -> Round<'a> {
    let mut first_objection = None;
    for edited in candidates(reading) {
        let next = reading.with_text(&edited.text);
        match proof::prove(reading, &next, edited.aim) {
            Ok(()) => {
                return Round::Proved {
                    reading: next,
                    steps: edited.steps,
                };
            }
            Err(Rejection::Unsafe(why)) if first_objection.is_none() => {
                first_objection = Some(declined(&edited.steps, &why));
            }
            Err(_) => {}
        }
    }
    Round::Stuck(first_objection)
}

fn declined(steps: &[String], obstacle: &str) -> String {
    format!("could {}, but {obstacle}", steps.join(" and "))
}

fn obstacle_to_writing(file: &Arc<File>) -> Option<&'static str> {
    if matches!(file.show(ShowAs::Text), Err(Hidden::Outside)) {
        Some("it is reached through a link that leaves the workspace")
    } else if file.first_bad_byte().is_some() {
        Some("it is not valid UTF-8")
    } else {
        None
    }
}

/// The texts to try, the most complete first.
fn candidates(reading: &Reading<'_>) -> Vec<Edited> {
    let mut loading_edits = Vec::new();
    if reading.fails_somewhere() && !reading.file.format().is_data() {
        loading_edits = loading::edits(reading.file.raw(), &reading.known_keys());
    } else if reading.file.format() == Format::Toml {
        loading_edits = toml_edits(reading);
    }

    let mut candidates = Vec::new();
    for base in &loading_edits {
        candidates.extend(with_respelling(&reading.with_text(&base.text), base));
    }
    candidates.extend(with_respelling(
        reading,
        &Edited::unchanged(reading.file.raw()),
    ));
    candidates.extend(loading_edits);
    candidates
}

/// The texts that may load where a TOML file does not, the least intrusive first.
fn toml_edits(reading: &Reading<'_>) -> Vec<Edited> {
    // A file of several definitions may hold settings too, which the proof does not compare.
    let Some(judge) = reading.failing_as_a_whole() else {
        return Vec::new();
    };
    let Some(parsing) = toml_syntax::repaired(reading.file.raw()) else {
        return Vec::new();
    };
    let with_keys = toml_keys::repaired(&parsing, judge.catalog.harness.table());
    let mut edits = vec![parsing];
    edits.extend(with_keys);
    edits.retain(|edited| !edited.steps.is_empty());
    edits
}

/// `base`, whose reading is `reading`, with its keys and tool names spelt as the harness spells them.
fn with_respelling(reading: &Reading<'_>, base: &Edited) -> Option<Edited> {
    let once = respell::apply(base, &respell::find(reading))?;
    // The names under a misspelt key are read only once the key is right.
    let twice = respell::apply(&once, &respell::find(&reading.with_text(&once.text)));
    twice.or(Some(once))
}
