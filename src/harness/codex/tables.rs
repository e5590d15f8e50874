//! Agents that a `config.toml` declares as `[agents.KEY]`.

use std::path::Path;
use std::sync::Arc;

use super::config::{Config, Layer};
use super::schema::pairs;
use super::{folders, parse};
use crate::agent::{Body, Definition, Effect, Fault, FaultKind, Key, Role};
use crate::base::limits;
use crate::format::Node;
use crate::fs::File;
use crate::harness::kit::fields::Checked;
use crate::text::{Position, Untrusted};
use crate::workspace::Workspace;

/// The tables of one layer, in the order of their keys, which is how Codex meets them.
pub(super) struct Tables {
    /// The `config.toml` that holds them.
    pub path: Arc<Path>,
    /// The tables that have no file, and those that Codex drops.
    pub alone: Vec<Checked<Definition>>,
    pub with_file: Vec<Declaration>,
}

/// A table that names a file.
pub(super) struct Declaration {
    pub key: String,
    pub file: Arc<Path>,
    description: Option<(Untrusted, Key)>,
}

impl Tables {
    /// The tables in a layer's `config.toml`.
    pub(super) fn of(workspace: &Workspace, config: &Config, layer: &Layer) -> Self {
        let mut sorted: Vec<_> = pairs(layer.root.at(&["agents"]))
            .filter(|(_, table)| table.is_map())
            .collect();
        sorted.sort_by_key(|(key, _)| *key);

        let mut tables = Self {
            path: layer.path.clone(),
            alone: Vec::new(),
            with_file: Vec::new(),
        };
        if sorted.len() > limits::LIST_ITEMS {
            let cause = format!(
                "the file declares more agents than muster's limit of {}",
                limits::LIST_ITEMS
            );
            tables
                .alone
                .push(Err(Fault::new(FaultKind::Unchecked, cause)));
            return tables;
        }
        for (key, table) in sorted {
            match check(table)
                .and_then(|()| named_file(workspace, config, layer, key, table))
                .and_then(|file| tables.within_limit(file))
            {
                Ok(Some(file)) => tables
                    .with_file
                    .push(Declaration::new(layer, key, table, file)),
                Ok(None) => tables.alone.push(Ok(without_file(key, table))),
                Err(mut fault) => {
                    fault.name = Some(Untrusted::prose(key));
                    fault.key_path = Some(key_path(key));
                    tables.alone.push(Err(fault));
                }
            }
        }
        tables
    }

    /// Each table gets a copy of its file's text, so only so many may share one.
    fn within_limit(&self, file: Option<Arc<Path>>) -> Checked<Option<Arc<Path>>> {
        const MAX_TABLES_FOR_A_FILE: usize = 32;
        let sharing = self
            .with_file
            .iter()
            .filter(|table| Some(&table.file) == file.as_ref());
        if sharing.count() < MAX_TABLES_FOR_A_FILE {
            return Ok(file);
        }
        let cause =
            format!("more tables name one file than muster's limit of {MAX_TABLES_FOR_A_FILE}");
        Err(Fault::new(FaultKind::Unchecked, cause))
    }

    /// The definitions in a file that tables name: one for each table.
    pub(super) fn definitions_in(&self, file: &Arc<File>) -> Vec<Checked<Definition>> {
        let naming: Vec<_> = (self.with_file.iter())
            .filter(|table| table.file == file.path)
            .collect();
        let mut definitions = Vec::new();
        for table in &naming {
            let mut definition = table.definition(file);
            if naming.len() > 1 {
                match &mut definition {
                    Ok(definition) => definition.key_path = Some(key_path(&table.key)),
                    Err(fault) => fault.key_path = Some(key_path(&table.key)),
                }
            }
            definitions.push(definition);
        }
        definitions
    }
}

impl Declaration {
    fn new(layer: &Layer, key: &str, table: &Node, file: Arc<Path>) -> Self {
        let description = table.get("description").map(|node| {
            let text = Untrusted::prose(node.text().unwrap_or_default().trim());
            let key = Key {
                lent_by: Some(layer.path.clone()),
                ..key_of("description", node)
            };
            (text, key)
        });
        Self {
            key: key.to_owned(),
            file,
            description,
        }
    }

    /// The agent that the table and its file make. What the file says beats the table.
    pub(super) fn definition(&self, file: &Arc<File>) -> Checked<Definition> {
        let mut definition = parse::definition(file, Some(&self.key)).map_err(|mut fault| {
            fault.name = Some(Untrusted::prose(&self.key));
            fault
        })?;
        if definition.description.raw().is_empty()
            && let Some((description, key)) = &self.description
        {
            definition.description = description.clone();
            definition.keys.push(key.clone());
        }
        Ok(definition)
    }
}

fn key_path(key: &str) -> Box<str> {
    format!("agents.{key}").into()
}

fn check(table: &Node) -> Checked<()> {
    if let Some(description) = table.get("description")
        && description.text().is_none_or(|text| text.trim().is_empty())
    {
        let position = Position::line(description.line);
        return Err(Fault::at(
            position,
            "`description` holds no text",
            "say what the agent is for",
        ));
    }
    parse::check_nicknames(table).map_err(|violation| {
        Fault::at(
            Position::line(violation.line),
            violation.cause(),
            violation.fix,
        )
    })
}

/// The file in a table's `config_file`, or why Codex drops the table for it.
fn named_file(
    workspace: &Workspace,
    config: &Config,
    layer: &Layer,
    key: &str,
    table: &Node,
) -> Checked<Option<Arc<Path>>> {
    let Some(node) = table.get("config_file") else {
        return Ok(None);
    };
    let position = Position::line(node.line);
    let written = node.text().unwrap_or_default();
    let path = folders::resolve(workspace, &layer.path, written);
    if !workspace
        .files
        .find(&path)
        .is_some_and(|entry| entry.is_file())
    {
        let fix = match Path::new(written).strip_prefix(folders::PROJECT) {
            Ok(_) => "leave out `.codex/`, because the path starts in the folder of config.toml",
            Err(_) => "write the path from the folder that config.toml is in",
        };
        return Err(Fault::at(
            position,
            "`config_file` names no file that exists",
            fix,
        ));
    }

    // A listed file's text can be shown, and a repository must not get a private file shown by naming it.
    if config.layers.iter().any(|layer| *layer.path == path) {
        let cause = "`config_file` names a config.toml, which muster does not read as an agent";
        return Err(Fault::at(position, cause, "").of_kind(FaultKind::Unchecked));
    }
    if layer.is_project() && !path.starts_with(&config.project_root) {
        let cause = "`config_file` names a file outside the project that is not a valid agent";
        let fault = Fault::at(position, cause, "run `muster check` on that file");
        match workspace
            .files
            .text(&path)
            .map(|file| parse::definition(&file, Some(key)))
        {
            Some(Ok(_)) => {}
            Some(Err(inner)) if !inner.is_unexamined() => return Err(fault),
            _ => {
                let cause =
                    "`config_file` names a file outside the project that muster cannot examine";
                return Err(Fault::at(position, cause, "").of_kind(FaultKind::Unchecked));
            }
        }
    }
    Ok(Some(path.into()))
}

fn without_file(key: &str, table: &Node) -> Definition {
    let description = table.at(&["description"]).text().unwrap_or_default();
    Definition {
        name: Untrusted::prose(key),
        description: Untrusted::prose(description.trim()),
        body: Body::decoded(String::new(), None),
        key_path: Some(key_path(key)),
        keys: pairs(table)
            .map(|(name, value)| key_of(name, value))
            .collect::<Vec<_>>()
            .into(),
        ..Definition::default()
    }
}

fn key_of(name: &str, value: &Node) -> Key {
    let (role, effect) = match name {
        "description" => (Some(Role::Description), Effect::Applied),
        "nickname_candidates" => (None, Effect::Cosmetic),
        _ => {
            let why = "an agent's settings count only in the file that `config_file` names";
            (None, Effect::Ignored(why.into()))
        }
    };
    Key {
        name: name.to_owned().into(),
        role,
        line: value.line,
        value_span: Some(value.span.clone()),
        effect,
        lent_by: None,
    }
}
