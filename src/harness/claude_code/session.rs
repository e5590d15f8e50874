//! Claude Code as it is set up for one workspace.

use std::sync::OnceLock;

use super::config::Config;
use super::plugins::{self, Plugin, Published};
use super::skill_index::SkillIndex;
use crate::agent::{Agent, ConfigProblem, Tier};
use crate::harness::kit::config::ConfigReader;
use crate::workspace::{Extent, Workspace};

/// All that Claude Code reads when it starts, apart from agents.
pub(super) struct ClaudeCode {
    pub workspace: Workspace,
    pub config: Config,
    /// Every plugin that it knows of, whether it loads or not.
    pub plugins: Vec<Plugin>,
    /// What the workspace offers for installing.  Only a review looks for it below the top.
    pub published: Published,
    pub problems: Vec<ConfigProblem>,
    /// The model of the definition that the setting `agent` makes the parent, if it names one.
    pub main_agent_model: OnceLock<String>,
    skills: OnceLock<SkillIndex>,
    skills_once_installed: OnceLock<SkillIndex>,
}

impl ClaudeCode {
    /// Reads the settings, the trust store and the plugins.
    pub(super) fn open(workspace: &Workspace) -> Self {
        let mut reader = ConfigReader::new(workspace);
        let config = Config::load(workspace, &mut reader);
        let plugins = plugins::find(workspace, &config, &mut reader);
        let mut published = Published::default();
        // A review finds a subfolder's plugins from the top.
        if workspace.extent != Extent::Subfolder {
            published =
                plugins::published(workspace, &mut reader, config.user.as_deref(), &plugins);
        }
        Self {
            workspace: workspace.clone(),
            published,
            config,
            plugins,
            problems: reader.problems,
            main_agent_model: OnceLock::new(),
            skills: OnceLock::new(),
            skills_once_installed: OnceLock::new(),
        }
    }

    /// Every skill that `agent` could preload. They are read on first use, since most agents preload none.
    pub(super) fn skills(&self, agent: Agent<'_>) -> &SkillIndex {
        // What the workspace publishes must not change what its other agents receive.
        let (index, published) = match agent.source.tier {
            Tier::Published => (
                &self.skills_once_installed,
                self.published.plugins.as_slice(),
            ),
            _ => (&self.skills, [].as_slice()),
        };
        index.get_or_init(|| {
            SkillIndex::build(
                &self.workspace,
                &self.config,
                self.plugins.iter().chain(published),
            )
        })
    }
}
