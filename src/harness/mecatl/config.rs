//! The operator's settings, with flags over them and the deployment's differences applied.

use std::path::PathBuf;

use super::settings::{self, Loaded};
use crate::agent::ConfigProblem;
use crate::base::error::{Error, Result};
use crate::format::Node;
use crate::workspace::Workspace;

pub struct Config {
    pub settings: Node,
    /// The content of `trust.yaml`, or null if Mecatl cannot use it.
    pub trust_store: Node,
    pub problems: Vec<ConfigProblem>,
    pub has_teams: bool,
    pub deployment: String,
    /// Why the project and user folders are not read.
    pub conventional_off: Option<&'static str>,
    pub conventional_skills: bool,
    pub headless: bool,
    pub has_shell: bool,
    /// The flags' aliases, then the settings'.
    pub aliases: Vec<(String, Node)>,
    pub servers: Vec<String>,
}

pub fn folder(workspace: &Workspace) -> Option<PathBuf> {
    Some(workspace.environment.xdg_config()?.join("mecatl"))
}

impl Config {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let flags = &workspace.flags;
        let deployment = flags.text("deployment").unwrap_or_default();
        let lacks: &[&str] = match deployment {
            "mecak8s" => &["agent-source-url"],
            "mecatui" | "mecatequi" => &["agent-source-url", "agents-dir", "agents-conventional"],
            _ => &[],
        };
        if let Some(flag) = lacks.iter().find(|flag| flags.has(flag)) {
            return Err(Error::new(format!("{deployment} has no --{flag}")));
        }
        let pairs = |flag: &'static str| {
            let malformed = || Error::new(format!("--{flag} takes NAME=VALUE"));
            flags
                .texts(flag)
                .map(|pair| pair.split_once('=').ok_or_else(malformed))
                .collect::<Result<Vec<_>>>()
        };
        let Loaded {
            settings,
            trust_store,
            problems,
        } = settings::load(workspace, deployment);
        let flag_aliases = pairs("model-alias")?
            .into_iter()
            .rev()
            .map(|(name, model)| {
                (
                    name.to_owned(),
                    Node::new(crate::format::Value::Text(model.to_owned())),
                )
            });
        let aliases = settings
            .at(&["models", "aliases"])
            .entries()
            .into_iter()
            .map(|(name, to)| (name.to_owned(), to.clone()));
        let servers = settings
            .at(&["mcp", "servers"])
            .items()
            .iter()
            .filter_map(|server| server.at(&["name"]).scalar());
        let shell = flags
            .text("shell")
            .or(settings.at(&["command_runner", "shell"]).text());
        let skills_by_default = match deployment {
            "mecated" | "mecak8s" => false,
            "mecatui" => !flags.has("skills-dir"),
            _ => true,
        };
        Ok(Self {
            conventional_off: [
                (deployment == "mecatequi", "mecatequi has no named agents"),
                (
                    flags.has("agent-source-url"),
                    "replaced by the remote source",
                ),
                (
                    flags.boolean("agents-conventional") == Some(false),
                    "--agents-conventional=false",
                ),
            ]
            .into_iter()
            .find_map(|(holds, why)| holds.then_some(why)),
            conventional_skills: !flags.has("no-skills")
                && flags
                    .boolean("skills-conventional")
                    .unwrap_or(skills_by_default),
            headless: flags.has("headless") || deployment == "mecak8s",
            has_shell: !flags.has("no-shell") && shell != Some(""),
            aliases: flag_aliases.chain(aliases).collect(),
            servers: pairs("mcp-server")?
                .into_iter()
                .map(|(name, _)| name.to_owned())
                .chain(servers)
                .collect(),
            deployment: deployment.to_owned(),
            has_teams: flags
                .boolean("enable-teams")
                .unwrap_or(deployment != "mecak8s"),
            settings,
            trust_store,
            problems,
        })
    }
}
