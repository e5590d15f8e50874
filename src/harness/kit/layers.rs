//! Settings files that are laid over one another.

use std::path::Path;
use std::sync::Arc;

use crate::agent::Tier;
use crate::format::Node;

/// One settings file that the harness accepted.
pub(crate) struct Layer {
    pub path: Arc<Path>,
    pub tier: Tier,
    pub root: Node,
}

/// A harness's settings files, strongest first.
#[derive(Default)]
pub(crate) struct Layers(Vec<Layer>);

impl Layers {
    /// Adds a file that is weaker than all so far.
    pub(crate) fn push(&mut self, path: &Path, tier: Tier, root: Node) {
        self.0.push(Layer {
            path: path.into(),
            tier,
            root,
        });
    }

    /// The files, strongest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.0.iter()
    }

    /// A setting from every file that has it, strongest first.
    pub(crate) fn every<'a>(&'a self, keys: &[&str]) -> impl Iterator<Item = &'a Node> {
        self.iter()
            .map(move |layer| layer.root.at(keys))
            .filter(|node| !node.is_null())
    }

    /// The value that counts, or null.
    pub(crate) fn get(&self, keys: &[&str]) -> &Node {
        self.every(keys).next().unwrap_or(Node::null())
    }

    /// The value that counts among the files of one tier, or null.
    pub(crate) fn get_in(&self, tier: Tier, keys: &[&str]) -> &Node {
        self.iter()
            .filter(|layer| layer.tier == tier)
            .map(|layer| layer.root.at(keys))
            .find(|node| !node.is_null())
            .unwrap_or(Node::null())
    }
}
