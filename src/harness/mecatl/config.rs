//! The user's settings, with the flags laid over them and the deployment's defaults applied.

use super::deployment::Deployment;
use super::{flags, settings};
use crate::agent::ConfigProblem;
use crate::base::error::{Error, Result};
use crate::format::Node;
use crate::workspace::{Flag, Workspace};

/// How Mecatl is configured.
pub(super) struct Config {
    /// `None` if the user named none. muster then assumes that every feature is switched on.
    pub deployment: Option<Deployment>,
    /// The user's `settings.yaml`, or null if Mecatl cannot use it.
    pub settings: Node,
    /// The user's `trust.yaml`, or null if Mecatl cannot use it.
    pub trust_store: Node,
    pub problems: Vec<ConfigProblem>,
    /// Whether the usual project and user folders of skills are read.
    pub reads_usual_skills: bool,
    pub has_teams: bool,
    pub has_shell: bool,
    pub is_headless: bool,
    /// The model aliases, strongest first.
    pub aliases: Vec<Alias>,
    /// The names of the parent's MCP servers.
    pub servers: Vec<String>,
}

/// A name that the user has bound to a model.
pub(super) struct Alias {
    pub name: String,
    pub target: AliasTarget,
}

/// What an alias stands for.
#[derive(PartialEq, Eq)]
pub(super) enum AliasTarget {
    Model(String),
    /// A mapping of a provider and a model.
    WithProvider,
    /// A list, or nothing.
    Malformed,
}

impl Config {
    /// Reads the settings files. It fails for flags with which Mecatl would not start.
    pub(super) fn load(workspace: &Workspace) -> Result<Self> {
        let deployment = flags::DEPLOYMENT
            .text(workspace)
            .and_then(|name| name.parse().ok());
        if let Some(deployment) = deployment {
            check_flags(workspace, deployment)?;
        }
        let files = settings::load(workspace, deployment);
        let is_kubernetes = deployment == Some(Deployment::Mecak8s);
        Ok(Self {
            deployment,
            reads_usual_skills: reads_usual_skills(workspace, deployment),
            has_teams: flags::ENABLE_TEAMS
                .boolean(workspace)
                .unwrap_or(!is_kubernetes),
            has_shell: has_shell(workspace, &files.settings),
            is_headless: is_kubernetes || flags::HEADLESS.is_given(workspace),
            aliases: aliases(workspace, &files.settings)?,
            servers: server_names(workspace, &files.settings)?,
            settings: files.settings,
            trust_store: files.trust_store,
            problems: files.problems,
        })
    }

    /// What the alias `name` stands for, if the user has bound it.
    pub(super) fn alias(&self, name: &str) -> Option<&AliasTarget> {
        let alias = self.aliases.iter().find(|alias| alias.name == name)?;
        Some(&alias.target)
    }
}

/// Fails if a flag is given that this deployment does not have.
fn check_flags(workspace: &Workspace, deployment: Deployment) -> Result<()> {
    let missing_flags: &[&Flag] = match deployment {
        Deployment::Mecated => &[],
        Deployment::Mecak8s => &[&flags::AGENT_SOURCE_URL],
        Deployment::Mecatui | Deployment::Mecatequi => &[
            &flags::AGENT_SOURCE_URL,
            &flags::AGENTS_DIR,
            &flags::AGENTS_CONVENTIONAL,
        ],
    };
    for flag in missing_flags {
        if flag.is_given(workspace) {
            return Err(Error::new(format!(
                "{deployment} has no --{} flag",
                flag.name
            )));
        }
    }
    Ok(())
}

fn reads_usual_skills(workspace: &Workspace, deployment: Option<Deployment>) -> bool {
    if flags::NO_SKILLS.is_given(workspace) {
        return false;
    }
    if let Some(choice) = flags::SKILLS_CONVENTIONAL.boolean(workspace) {
        return choice;
    }
    match deployment {
        Some(Deployment::Mecated | Deployment::Mecak8s) => false,
        // In mecatui a named folder replaces the usual ones.
        Some(Deployment::Mecatui) => !flags::SKILLS_DIR.is_given(workspace),
        Some(Deployment::Mecatequi) | None => true,
    }
}

fn has_shell(workspace: &Workspace, settings: &Node) -> bool {
    let in_settings = settings.at(&["command_runner", "shell"]).text();
    let shell = flags::SHELL.text(workspace).or(in_settings);
    // With none named Mecatl has a default shell. Only an empty name removes it.
    !flags::NO_SHELL.is_given(workspace) && shell != Some("")
}

fn aliases(workspace: &Workspace, settings: &Node) -> Result<Vec<Alias>> {
    let mut aliases = Vec::new();
    // A later flag beats an earlier one, and any flag beats the settings.
    for (name, model) in assignments(&flags::MODEL_ALIAS, workspace)?
        .into_iter()
        .rev()
    {
        aliases.push(Alias {
            name: name.to_owned(),
            target: AliasTarget::Model(model.to_owned()),
        });
    }
    for (name, value) in settings.at(&["models", "aliases"]).entries() {
        let target = match value.scalar() {
            Some(model) => AliasTarget::Model(model),
            None if value.is_map() => AliasTarget::WithProvider,
            None => AliasTarget::Malformed,
        };
        aliases.push(Alias {
            name: name.to_owned(),
            target,
        });
    }
    Ok(aliases)
}

fn server_names(workspace: &Workspace, settings: &Node) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (name, _url) in assignments(&flags::MCP_SERVER, workspace)? {
        names.push(name.to_owned());
    }
    for server in settings.at(&["mcp", "servers"]).items() {
        if let Some(name) = server.at(&["name"]).scalar() {
            names.push(name);
        }
    }
    Ok(names)
}

/// The name and the value in each `NAME=VALUE` that a flag was given.
fn assignments<'a>(flag: &Flag, workspace: &'a Workspace) -> Result<Vec<(&'a str, &'a str)>> {
    let mut pairs = Vec::new();
    for text in flag.texts(workspace) {
        let Some(pair) = text.split_once('=') else {
            return Err(Error::new(format!("--{} takes NAME=VALUE", flag.name)));
        };
        pairs.push(pair);
    }
    Ok(pairs)
}
