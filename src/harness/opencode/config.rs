//! All of OpenCode's settings for one workspace, merged.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::custom_tools::{self, PLUGIN_FOLDERS, TOOL_FOLDERS};
use super::data::{DATA, FixedRule};
use super::extras::OwnFields;
use super::folders::{self, Place, PlaceKind};
use super::permissions::Permissions;
use super::rules::{Origin, Rule};
use super::{commands, schema, settings};
use crate::agent::{ConfigProblem, Definition};
use crate::format::{Format, Node, ParseError, Value};
use crate::fs::{File, ReadError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::layers::Layers;
use crate::workspace::Workspace;

/// What OpenCode has read by the time that it makes its agents.
pub(super) struct Config {
    /// Strongest first.
    pub places: Vec<Place>,
    /// The settings that it accepts.
    pub layers: Layers,
    pub problems: Vec<ConfigProblem>,
    /// The rules at the top level of the settings.
    pub permissions: Permissions,
    /// The names of the MCP servers that are switched on.
    pub servers: Vec<String>,
    pub custom_tools: BTreeSet<String>,
    pub has_plugins: bool,
    /// Whether a variable gives `websearch` to the models of every provider.
    pub has_search: bool,
    /// Whether a variable switches the tool `lsp` on.
    pub has_language_server_tool: bool,
    /// Whether a variable lets a call run in the background.
    pub has_background_calls: bool,
}

impl Config {
    /// Reads every settings file, and notes what else the folders hold.
    pub(super) fn load(workspace: &Workspace) -> Self {
        let places = folders::places(workspace);
        let mut reader = ConfigReader::new(workspace);
        let mut layers = Layers::default();
        let mut tools = BTreeSet::new();
        let mut has_plugins = false;
        for place in &places {
            if place.kind != PlaceKind::Folder {
                read_layer(workspace, place, &mut layers, &mut reader);
                continue;
            }
            commands::check(workspace, &place.path, &mut reader);
            for name in TOOL_FOLDERS {
                for module in custom_tools::modules(workspace, &place.path.join(name)) {
                    tools.extend(custom_tools::tool_names(workspace, &module));
                }
            }
            for name in PLUGIN_FOLDERS {
                has_plugins |= !custom_tools::modules(workspace, &place.path.join(name)).is_empty();
            }
        }
        has_plugins |= layers
            .every(&["plugin"])
            .any(|list| !list.items().is_empty());
        Self {
            permissions: top_level_rules(workspace, &layers, &mut reader),
            servers: enabled_servers(&layers),
            custom_tools: tools,
            has_plugins,
            has_search: is_tried(workspace, "OPENCODE_ENABLE_EXA")
                || is_tried(workspace, "OPENCODE_EXPERIMENTAL_EXA"),
            has_language_server_tool: is_tried(workspace, "OPENCODE_EXPERIMENTAL_LSP_TOOL"),
            has_background_calls: is_tried(workspace, "OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS"),
            problems: reader.problems,
            places,
            layers,
        }
    }

    /// Every rule that an agent is subject to, in order.
    pub(super) fn rules_of<'a>(&'a self, definition: &'a Definition) -> Vec<Rule<'a>> {
        let mut rules = Vec::with_capacity(24);
        rules.extend(fixed(&DATA.default_rules, Origin::Defaults));
        let mut built_ins = DATA.built_ins.iter();
        if let Some(built_in) = built_ins.find(|agent| agent.name == definition.name.raw()) {
            rules.extend(fixed(&built_in.rules, Origin::BuiltIn));
        }
        rules.extend(self.permissions.rules(Origin::Settings));
        rules.extend(OwnFields::of(definition).permissions.rules(Origin::Agent));
        rules
    }

    /// How many levels of children there may be.
    pub(super) fn subagent_depth(&self) -> f64 {
        let mut depths = self.layers.iter().filter_map(|layer| {
            let nested = layer.root.at(&["experimental", "subagent_depth"]);
            layer.root.get("subagent_depth").unwrap_or(nested).number()
        });
        depths.next().unwrap_or(1.0)
    }

    /// The settings of the file at `path`, if OpenCode accepts them.
    pub(super) fn root_of(&self, path: &Path) -> Option<&Node> {
        let layer = self.layers.iter().find(|layer| *layer.path == *path)?;
        Some(&layer.root)
    }
}

/// Whether an experiment is on, by its own variable or by the one for all of them.
fn is_tried(workspace: &Workspace, variable: &str) -> bool {
    folders::is_on(workspace, variable) || folders::is_on(workspace, "OPENCODE_EXPERIMENTAL")
}

fn fixed(rules: &[FixedRule], origin: Origin) -> impl Iterator<Item = Rule<'_>> {
    rules.iter().map(move |&(key, pattern, action)| Rule {
        key,
        pattern,
        action,
        origin,
        line: None,
    })
}

/// The text of a place that holds settings.
pub(super) fn text_of(workspace: &Workspace, place: &Place) -> Result<Arc<File>, ReadError> {
    if place.kind == PlaceKind::SettingsText {
        let text = workspace.environment.text(&place.path.to_string_lossy());
        let bytes = text.unwrap_or_default().into();
        return Ok(Arc::new(File::new(place.path.as_path().into(), bytes)));
    }
    let entry = workspace.files.find(&place.path);
    workspace.files.read(&*entry.ok_or(ReadError::Dangling)?)
}

fn read_layer(
    workspace: &Workspace,
    place: &Place,
    layers: &mut Layers,
    reader: &mut ConfigReader<'_>,
) {
    let outcome = match text_of(workspace, place) {
        Ok(file) => settings::read(workspace, &file, place.scope),
        Err(ReadError::Dangling) => return,
        Err(error) => Err(ParseError::Undecided(error.to_string())),
    };
    match outcome {
        Ok(root) => layers.push(&place.path, place.tier, root),
        Err(error) => reader.reject(
            &place.path,
            error,
            &OnError::stops("OpenCode does not start"),
        ),
    }
}

/// Each of `tools` and `permission` is merged across all files, and only then is one laid over the other.
fn top_level_rules(
    workspace: &Workspace,
    layers: &Layers,
    reader: &mut ConfigReader<'_>,
) -> Permissions {
    let mut switches = Vec::new();
    let mut permission = Permissions::default();
    for layer in layers.iter().rev() {
        for (name, switch) in layer.root.at(&["tools"]).pairs() {
            let mut known = switches.iter_mut();
            match known.find(|(known, _): &&mut (Node, Node)| known.value == name.value) {
                Some((_, old)) => *old = switch.clone(),
                None => switches.push((name.clone(), switch.clone())),
            }
        }
        permission.merge(&Permissions::of_permission(layer.root.at(&["permission"])));
    }
    if let Some(text) = workspace.environment.text("OPENCODE_PERMISSION") {
        match rules_in_variable(text) {
            Ok(rules) => permission.merge(&rules),
            Err(error) => {
                let drops = OnError::drops_file("OpenCode ignores the variable");
                reader.reject(Path::new("OPENCODE_PERMISSION"), error, &drops);
            }
        }
    }
    let mut rules = Permissions::of_tools(&Node::new(Value::Map(switches)));
    rules.merge(&permission);
    rules
}

fn rules_in_variable(text: &str) -> Result<Permissions, ParseError> {
    let root = Format::Json.parse(text)?;
    // OpenCode does not check these rules, and what it makes of bad ones was not observed.
    if !root.is_map() || schema::check("permission", &root).is_err() {
        let cause = "the variable is not a mapping of permission rules";
        return Err(ParseError::Undecided(cause.to_owned()));
    }
    Ok(Permissions::of_permission(&root))
}

fn enabled_servers(layers: &Layers) -> Vec<String> {
    let mut declared = BTreeSet::new();
    let mut switches = BTreeMap::new();
    for layer in layers.iter().rev() {
        for (name, entry) in settings::servers(&layer.root) {
            if schema::check("declared-server", entry).is_ok() {
                declared.insert(name);
            }
            if let Some(is_on) = settings::server_switch(entry) {
                switches.insert(name, is_on);
            }
        }
    }
    declared.retain(|name| switches.get(name) != Some(&false));
    declared.into_iter().map(str::to_owned).collect()
}
