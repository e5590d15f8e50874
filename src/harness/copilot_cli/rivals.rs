//! Settles ids before the catalog settles names.
//!
//! Copilot CLI keeps one file for each id, whatever the names are. The catalog knows only names, so a
//! file that loses its id is given the key of the winner's name. If `a.agent.md` is named `one` and
//! `a.md` is named `two`, the key of `two` is `one`, and `a.md` is shadowed. Where that would also hit
//! another file named `two`, the loser is passed over instead.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::data::DATA;
use super::loaded::Loaded;
use super::options::{Options, is_callable};
use super::parse;
use crate::agent::{Candidate, Discovered, Skip};
use crate::workspace::Workspace;

/// Which files stay, and which of them clash.
#[derive(Default)]
pub(super) struct Rivals {
    /// The files that keep their id, in load order.
    pub kept: Vec<Loaded>,
    /// Those of them that the parent cannot call, and whose name goes to a later file that it can.
    pub set_aside: Vec<Loaded>,
    /// The files that lose their id.
    pub dropped: HashSet<Arc<Path>>,
    /// The names that clash with another name, each with that name.
    pub keys: HashMap<String, String>,
}

impl Rivals {
    /// Settles the `loaded` files, and marks in `sources` those that must claim no name.
    pub(super) fn settle(
        workspace: &Workspace,
        sources: &mut [Discovered],
        loaded: &[Loaded],
    ) -> Self {
        let mut rivals = Self::default();
        let hidden = hidden_by_invalid_twins(sources, loaded);
        let mut holders: HashMap<&str, &Loaded> = HashMap::with_capacity(loaded.len());
        let mut losers = Vec::new();
        for file in loaded {
            if hidden.contains(&(file.source, file.candidate)) {
                let why = "the file of the same name that ends in `.agent.md` hides it, although that one does not load";
                pass_over(
                    sources,
                    file,
                    Skip::new(why, "rename or remove one of them"),
                );
                continue;
            }
            let holder = *holders
                .entry(&Options::of(&file.definition).id)
                .or_insert(file);
            if !std::ptr::eq(holder, file) {
                losers.push((file, holder));
            } else if parse::reserved_name(&file.definition).is_none() {
                rivals.kept.push(file.clone());
            }
        }

        let names = name_holders(&rivals.kept);
        for file in &rivals.kept {
            let holder = names[file.definition.name.raw()];
            if place(file) < place(holder) {
                let why = format!(
                    "the parent may not call it, so its name goes to {}",
                    workspace.short(&holder.path)
                );
                pass_over(sources, file, Skip::new(why, ""));
                rivals.set_aside.push(file.clone());
            }
        }
        for (loser, winner) in losers {
            rivals.dropped.insert(loser.path.clone());
            if !can_be_shadowed(loser, winner, &names, &mut rivals.keys) {
                let why = format!(
                    "{} has the same file name, and comes first",
                    workspace.short(&winner.path)
                );
                pass_over(sources, loser, Skip::new(why, "rename one of the files"));
            }
        }
        rivals
    }
}

/// Where a file stands in load order.
fn place(file: &Loaded) -> (usize, usize) {
    (file.source, file.candidate)
}

fn pass_over(sources: &mut [Discovered], file: &Loaded, why: Skip) {
    if let Candidate::File(_, skip) = &mut sources[file.source].candidates[file.candidate] {
        *skip = Some(why);
    }
}

/// The place of each `x.md` that has an `x.agent.md` beside it which does not load.
fn hidden_by_invalid_twins(sources: &[Discovered], loaded: &[Loaded]) -> HashSet<(usize, usize)> {
    let valid: HashSet<(usize, usize)> = loaded.iter().map(place).collect();
    let mut twins = HashSet::new();
    for (source, discovered) in sources.iter().enumerate() {
        for (at, candidate) in discovered.candidates.iter().enumerate() {
            if let Candidate::File(entry, None) = candidate
                && !valid.contains(&(source, at))
                && let Some(stem) = entry.path.to_string_lossy().strip_suffix(".agent.md")
            {
                twins.insert(format!("{stem}.md"));
            }
        }
    }
    let hidden = loaded
        .iter()
        .filter(|file| twins.contains(&*file.path.to_string_lossy()));
    hidden.map(place).collect()
}

/// The file that has each name: the first that the parent may call, or else the first.
fn name_holders(kept: &[Loaded]) -> HashMap<&str, &Loaded> {
    let mut holders: HashMap<&str, &Loaded> = HashMap::with_capacity(kept.len());
    for file in kept {
        let holder = holders.entry(file.definition.name.raw()).or_insert(file);
        if is_callable(&file.definition) && !is_callable(&holder.definition) {
            *holder = file;
        }
    }
    holders
}

/// Whether the catalog will find `loser` shadowed. A key for its name is added if that needs one.
fn can_be_shadowed(
    loser: &Loaded,
    winner: &Loaded,
    names: &HashMap<&str, &Loaded>,
    keys: &mut HashMap<String, String>,
) -> bool {
    let name = loser.definition.name.raw();
    if let Some(holder) = names.get(name) {
        return place(holder) < place(loser);
    }
    let wanted = winner.definition.name.raw();
    let is_winner_earlier = names
        .get(wanted)
        .is_some_and(|holder| place(holder) < place(loser));
    if !is_winner_earlier || DATA.built_ins.get(name).is_some() {
        return false;
    }
    keys.entry(name.to_owned()).or_insert(wanted.to_owned()) == wanted
}
