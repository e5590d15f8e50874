//! What an agent takes from one of the same name in a weaker layer: a description, or a whole file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::extras::Extras;
use super::places::Place;
use crate::agent::{Agent, Definition, Fault, Key, Parsed, Role};
use crate::base::parallel;
use crate::fs::{DirEntry, File};
use crate::text::Position;
use crate::workspace::Workspace;

/// The definition that comes first with a name in one layer.
struct Holder {
    layer: usize,
    path: Arc<Path>,
    has_description: bool,
}

/// The holders of each name. It is empty unless some agent lacks a description, as few do.
#[derive(Default)]
pub(super) struct Holders(HashMap<String, Vec<Holder>>);

impl Holders {
    pub(super) fn find(workspace: &Workspace, places: &[Place]) -> Self {
        let mut holders = Self::default();
        if !places.iter().any(|place| has_undescribed(workspace, place)) {
            return holders;
        }
        for place in places
            .iter()
            .filter(|place| !place.discovered.source.is_withheld())
        {
            let files: Vec<_> = place.files().collect();
            let read = parallel::map(&files, parallel::MANY_FILES, |entry| {
                definitions(workspace, place, entry)
            });
            for (entry, definitions) in files.iter().zip(read) {
                for definition in definitions {
                    holders.add(place.layer, &entry.path, &definition);
                }
            }
        }
        holders
    }

    fn add(&mut self, layer: usize, path: &Arc<Path>, definition: &Definition) {
        let holders = self.0.entry(definition.name.raw().to_owned()).or_default();
        if holders.iter().all(|holder| holder.layer != layer) {
            holders.push(Holder {
                layer,
                path: path.clone(),
                has_description: has_description(definition),
            });
        }
    }

    fn of(&self, name: &str) -> &[Holder] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a layer that is weaker than `layer` has a description for this name.
    pub(super) fn lend_description(&self, name: &str, layer: usize) -> bool {
        let mut holders = self.of(name).iter();
        holders.any(|holder| holder.layer > layer && holder.has_description)
    }

    /// The file that takes this name in `layer`, and is then dropped for lack of a description.
    pub(super) fn spoiler(&self, name: &str, layer: usize) -> Option<&Path> {
        let holder = self.of(name).iter().find(|holder| holder.layer == layer)?;
        (!holder.has_description && !self.lend_description(name, layer)).then_some(&holder.path)
    }
}

/// Whether the definition has a description yet.
pub(super) fn has_description(definition: &Definition) -> bool {
    !definition.description.raw().is_empty()
}

/// The fault of an agent that gets no description from anywhere.
pub(super) fn no_description(definition: Definition) -> Box<Fault> {
    let position = Position::line(definition.line_of(Role::Description));
    let mut fault = Fault::at(
        position,
        "`description` is missing",
        "add `description` to the definition",
    );
    fault.name = Some(definition.name);
    fault.key_path = definition.key_path;
    fault
}

fn definitions(workspace: &Workspace, place: &Place, entry: &DirEntry) -> Vec<Definition> {
    // The catalog reports a file that cannot be read or is invalid. It holds no name.
    let Ok(file) = workspace.files.read(entry) else {
        return Vec::new();
    };
    place.definitions(&file).into_iter().flatten().collect()
}

fn has_undescribed(workspace: &Workspace, place: &Place) -> bool {
    let files: Vec<_> = place.files().collect();
    let answers = parallel::map(&files, parallel::MANY_FILES, |entry| {
        (place.is_tables() || may_borrow(workspace, entry))
            && !definitions(workspace, place, entry)
                .iter()
                .all(has_description)
    });
    answers.contains(&true)
}

/// Whether a file may lack a description of its own. This spares most files a second parse.
pub(super) fn may_borrow(workspace: &Workspace, entry: &DirEntry) -> bool {
    let file = workspace.files.read(entry);
    file.is_ok_and(|file| !plainly_has_description(&file))
}

/// Whether `description` starts a line before any table or multi-line value could hold that line.
fn plainly_has_description(file: &File) -> bool {
    for line in file.raw().lines() {
        if line
            .split_once('=')
            .is_some_and(|(key, _)| key.trim() == "description")
        {
            return true;
        }
        let opens_more =
            line.contains(['[', '{']) || line.contains("\"\"\"") || line.contains("'''");
        if opens_more && !line.starts_with('#') {
            return false;
        }
    }
    false
}

/// The winner with what it lacks taken from its rivals, or `None` if it takes nothing.
///
/// A project's `[agents.a]` with only a description, over the user's `a.toml`, gives an agent with the
/// project's description and the user's instructions and model. Two files are never merged.
pub(super) fn merged(winner: &Definition, lenders: &[Agent<'_>]) -> Option<Parsed> {
    let mut merged = None;
    if Extras::of(winner).file.is_none()
        && let Some(lender) = lenders
            .iter()
            .find(|lender| Extras::of(lender.definition).file.is_some())
    {
        let definition = merged.insert(winner.clone());
        definition.body = lender.definition.body.clone();
        definition.model = lender.definition.model.clone();
        definition.extras = lender.definition.extras.clone();
        let keys = lender.definition.keys.iter();
        let settings = keys.filter(|key| !matches!(key.role, Some(Role::Name | Role::Description)));
        definition
            .keys
            .extend(settings.map(|key| lent(key, lender)));
    }
    if !has_description(winner)
        && let Some(lender) = lenders
            .iter()
            .find(|lender| has_description(lender.definition))
    {
        let definition = merged.get_or_insert_with(|| winner.clone());
        definition.description = lender.definition.description.clone();
        let key = lender.definition.key(Role::Description);
        definition.keys.extend(key.map(|key| lent(key, lender)));
    }
    merged.map(|definition| Ok(Arc::new(definition)))
}

fn lent(key: &Key, lender: &Agent<'_>) -> Key {
    Key {
        lent_by: key.lent_by.clone().or(lender.path.map(Arc::from)),
        ..key.clone()
    }
}
