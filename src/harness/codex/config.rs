//! Codex's layers of configuration, and the settings that they come to together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::data::DATA;
use super::folders;
use super::schema::pairs;
use super::trust::{Record, Store};
use crate::agent::{ConfigProblem, Scope, Tier, Trust};
use crate::format::{Format, Node, ParseError, Value};
use crate::fs::{File, Kind};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::{Flag, Takes, Workspace};

/// Codex's own flag for a further file of settings.
pub(super) static PROFILE: Flag = Flag::source(
    "profile",
    Takes::Text("NAME"),
    "Lay NAME.config.toml over the user's config.toml",
);

/// What follows from most errors in the configuration.
pub(super) const DOES_NOT_START: &str = "Codex does not start";

/// One file of settings, with the folder beside it.
pub(super) struct Layer {
    /// Its `config.toml`, which need not exist.
    pub path: Arc<Path>,
    /// The folder with `agents`, `hooks.json` and `rules`. A profile and the managed file have none.
    pub folder: Option<PathBuf>,
    pub tier: Tier,
    /// Whether Codex uses it. A project's layer needs trust.
    pub is_active: bool,
    /// The file's tree, or null.
    pub root: Node,
    /// Why the file gave no tree.
    pub problem: Option<ConfigProblem>,
    /// In a linked worktree, the same layer of the main checkout. Codex takes the hooks from there.
    pub in_main_checkout: Option<Box<Layer>>,
}

/// All the configuration for one workspace.
pub(super) struct Config {
    /// Strongest first.
    pub layers: Vec<Layer>,
    /// The active layers, merged.
    pub settings: Node,
    pub project_root: PathBuf,
    pub trust: Trust,
    /// The record for the workspace's own folder.
    pub record: Record,
}

impl Layer {
    fn in_folder(workspace: &Workspace, folder: PathBuf, tier: Tier) -> Self {
        let path = folder.join("config.toml");
        Self {
            folder: Some(folder),
            ..Self::of_file(workspace, &path, tier)
        }
    }

    fn of_file(workspace: &Workspace, path: &Path, tier: Tier) -> Self {
        let mut reader = ConfigReader::new(workspace);
        let on_error = OnError::stops(DOES_NOT_START);
        let mut root = None;
        match workspace
            .files
            .text(path)
            .and_then(|file| encoding_error(&file))
        {
            Some(error) => reader.reject(path, error, &on_error),
            None => root = reader.read(path, Format::Toml, &on_error),
        }
        Self {
            path: path.into(),
            folder: None,
            tier,
            is_active: true,
            root: root.unwrap_or_default(),
            problem: reader.problems.pop(),
            in_main_checkout: None,
        }
    }

    /// Whether a repository supplies it.
    pub(super) fn is_project(&self) -> bool {
        matches!(self.tier, Tier::Project | Tier::ParentFolder)
    }

    /// Whose files it holds.
    pub(super) fn scope(&self) -> Scope {
        match self.tier {
            Tier::Project | Tier::ParentFolder => Scope::Project,
            Tier::Managed => Scope::Vendor,
            _ => Scope::User,
        }
    }

    /// Whether Codex drops a top-level key from this layer.
    pub(super) fn drops(&self, key: &str) -> bool {
        self.is_project() && DATA.not_for_projects.contains(&key)
    }
}

impl Config {
    /// Reads every layer, those of an untrusted project included.
    pub(super) fn load(workspace: &Workspace) -> Self {
        let mut layers = layers_outside_the_project(workspace);
        // A project cannot say where its own top is, or that it is trusted.
        let own = merge(&layers);
        let project_root = folders::project_root(workspace, own.at(&["project_root_markers"]));
        let store = Store::new(workspace, own.at(&["projects"]), project_root);
        layers.splice(1..1, project_layers(workspace, project_root, &store));
        Self {
            settings: merge(&layers),
            layers,
            project_root: project_root.to_owned(),
            trust: store.of_workspace(),
            record: store.record(&workspace.root),
        }
    }

    /// The layers that Codex uses, strongest first.
    pub(super) fn active(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.is_active)
    }

    /// The workspace, and each folder above it up to the project's top.
    pub(super) fn project_folders<'a>(
        &'a self,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = &'a Path> {
        let folders = workspace.root.ancestors();
        folders.take_while(|folder| folder.starts_with(&self.project_root))
    }

    /// The value that counts, or null.
    pub(super) fn get(&self, keys: &[&str]) -> &Node {
        self.settings.at(keys)
    }

    /// The layer that a setting comes from.
    pub(super) fn origin(&self, keys: &[&str]) -> Option<&Layer> {
        self.active()
            .find(|layer| !layer.root.at(keys).is_null() && !layer.drops(keys[0]))
    }

    /// Whether a feature is switched on or off, if a layer says so.
    pub(super) fn feature(&self, name: &str) -> Option<bool> {
        let feature = self.get(&["features", name]);
        match feature.get("enabled").unwrap_or(feature).value {
            Value::Bool(is_on) => Some(is_on),
            _ => None,
        }
    }
}

/// The managed file, and then the layers that a project's rank above.
fn layers_outside_the_project(workspace: &Workspace) -> Vec<Layer> {
    let system = folders::system(workspace);
    let managed = system.join("managed_config.toml");
    let mut layers = vec![Layer::of_file(workspace, &managed, Tier::Managed)];
    if let Some(user) = folders::USER.resolve(workspace) {
        if let Some(profile) = PROFILE.text(workspace) {
            let path = user.join(format!("{profile}.config.toml"));
            layers.push(Layer::of_file(workspace, &path, Tier::Flag("--profile")));
        }
        layers.push(Layer::in_folder(workspace, user, Tier::User));
    }
    layers.push(Layer::in_folder(workspace, system, Tier::Managed));
    layers
}

/// The workspace's layer, and that of each folder above it up to the project's top.
fn project_layers(workspace: &Workspace, project_root: &Path, store: &Store<'_>) -> Vec<Layer> {
    let user = folders::USER.resolve(workspace);
    let mut layers = Vec::new();
    for parent in workspace.root.ancestors() {
        if !parent.starts_with(project_root) {
            break;
        }
        let folder = parent.join(folders::PROJECT);
        let is_own = parent == workspace.root;
        let found = workspace.files.find(&folder);
        let exists = found.is_some_and(|entry| entry.kind == Kind::Folder);
        if (is_own || exists) && user.as_ref() != Some(&folder) {
            let tier = if is_own {
                Tier::Project
            } else {
                Tier::ParentFolder
            };
            let main = exists
                .then(|| folders::in_main_checkout(workspace, &folder))
                .flatten();
            layers.push(Layer {
                in_main_checkout: main
                    .map(|main| Box::new(Layer::in_folder(workspace, main, tier))),
                is_active: store.record(parent) == Record::Trusted,
                ..Layer::in_folder(workspace, folder, tier)
            });
        }
    }
    layers
}

fn merge(layers: &[Layer]) -> Node {
    let mut merged = Node::new(Value::Map(Vec::new()));
    for layer in layers.iter().rev().filter(|layer| layer.is_active) {
        let mut root = layer.root.clone();
        if let Value::Map(pairs) = &mut root.value {
            pairs.retain(|(key, _)| !layer.drops(key.text().unwrap_or_default()));
            lay_over(&mut merged, root);
        }
    }
    merged
}

/// Tables merge by key, and any other value replaces the weaker one.
///
/// `{s = {args = ["b"]}}` over `{s = {command = "a"}}` gives `{s = {command = "a", args = ["b"]}}`.
fn lay_over(weak: &mut Node, strong: Node) {
    let positions: HashMap<String, usize> = pairs(weak)
        .enumerate()
        .map(|(at, (key, _))| (key.to_owned(), at))
        .collect();
    match (&mut weak.value, strong.value) {
        (Value::Map(below), Value::Map(above)) => {
            for (key, value) in above {
                match key.text().and_then(|key| positions.get(key)) {
                    Some(&at) => lay_over(&mut below[at].1, value),
                    None => below.push((key, value)),
                }
            }
        }
        (below, above) => *below = above,
    }
    weak.line = strong.line;
    weak.span = strong.span;
}

/// The error for a file that is not UTF-8. Codex reads no other encoding.
pub(super) fn encoding_error(file: &File) -> Option<ParseError> {
    let position = Position::of(file.raw(), file.first_bad_byte()?);
    Some(ParseError::syntax(
        position,
        "the file is not UTF-8 text",
        "save it as UTF-8",
    ))
}
