//! Mecatl: strict YAML, flat folders, and one trust switch for all that a workspace supplies.

mod authority;
mod call;
mod child;
mod config;
mod flags;
mod grpc;
mod grpc_errors;
mod grpc_watch;
mod header;
mod instructions;
mod memory;
mod model;
mod parse;
mod prompt;
mod remote;
mod settings;
mod skills;
mod survey;
mod tools;
mod trust;
mod yaml;
mod yaml_doubts;

use std::sync::{Arc, LazyLock};

use super::kit::folders::{self, Depth};
use super::{Behaviour, DuplicateNameRule, Harness, Table};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Parsed, Passage, Presence, Refusal,
    Scope, Source, Surroundings, Survey, Trust, TrustRequirement, WithheldWithoutTrust,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::workspace::Workspace;
use config::Config;

static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::parse(include_str!("../../../assets/harnesses/mecatl.json")));

pub static HARNESS: Harness = Harness {
    id: "mecatl",
    title: "Mecatl",
    table: &TABLE,
    flags: flags::FLAGS,
    max_file_bytes: None,
    max_roster_bytes: None,
    duplicate_names: DuplicateNameRule {
        last_wins: false,
        rule: "in one folder, the file name that sorts first by bytes wins",
    },
    needs_every_source: true,
    modes: &[call::READ_ONLY, call::READ_WRITE],
    roles: &["subagent", call::MEMBER],
    fullest_mode: Some(call::READ_WRITE),
    validates_mode_itself: true,
    has_background: true,
    runs_git: super::GitUse::behind_one_gate(
        TrustRequirement::NeedsTrust,
        "reads git status and makes a worktree for a child",
    ),
    after_edit: "A running Mecatl server needs a restart to see it",
    how_to_trust: "accept mecatui's prompt, pass --trust-project, or add the path to trustedWorkspaces in its settings.yaml",
    in_use: |workspace| {
        workspace.files.exists(&workspace.root.join(".mecatl"))
            || config::folder(workspace).is_some_and(|folder| workspace.files.exists(&folder))
    },
    open: |workspace| {
        let mut config = Config::load(workspace)?;
        let trust = trust::read(workspace, &mut config);
        Ok(Box::new(Mecatl {
            workspace: workspace.clone(),
            config,
            trust,
        }))
    },
    read_call: call::read,
};

struct Mecatl {
    workspace: Workspace,
    config: Config,
    trust: Trust,
}

impl Mecatl {
    fn folders(&self) -> Vec<Source> {
        let workspace = &self.workspace;
        let explicit = workspace.flag_paths("agents-dir").into_iter();
        let explicit =
            explicit.map(|path| folders::source(workspace, path, "--agents-dir", Scope::Explicit));
        let project = [".mecatl/agents", ".claude/agents"].map(|folder| Source {
            withheld_without_trust: WithheldWithoutTrust::Everything,
            trusted: self.trust.is_trusted(),
            ..folders::source(
                workspace,
                workspace.root.join(folder),
                "project",
                Scope::Project,
            )
        });
        let user = [
            folders::user_source(
                workspace,
                config::folder(workspace).map(|cfg| cfg.join("agents")),
                "~/.config/mecatl/agents",
            ),
            folders::user_source(
                workspace,
                workspace.home().map(|home| home.join(".claude/agents")),
                "~/.claude/agents",
            ),
        ];
        let conventional =
            project
                .into_iter()
                .chain(user)
                .map(|source| match self.config.conventional_off {
                    Some(why) => Source {
                        presence: Presence::Unused(why.into()),
                        ..source
                    },
                    None => source,
                });
        explicit.chain(conventional).collect()
    }
}

impl Behaviour for Mecatl {
    fn trust(&self) -> &Trust {
        &self.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.config.problems
    }

    fn surroundings(&self, _: Agent<'_>, child: &Child<'_>) -> Surroundings {
        let mut unexamined = instructions::gather(self).unexamined;
        for skill in &child.skills {
            unexamined.extend(skills::unexamined(self, skill));
        }
        unexamined.extend(child.memory.as_ref().and_then(memory::unexamined));
        Surroundings {
            hooks: Vec::new(),
            unexamined,
        }
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        if let Some(service) = flags::service(&self.workspace)? {
            let unread = self.folders().into_iter().map(|source| Discovered {
                source,
                candidates: Vec::new(),
            });
            return Ok(
                std::iter::once(remote::discover(&self.workspace, &service)?)
                    .chain(unread)
                    .collect(),
            );
        }
        let scan = |source| {
            folders::scan(&self.workspace, source, Depth::Flat, |found| {
                folders::unless_markdown(&found.path, false)
            })
        };
        let near = [".mecatl/agent", ".mecatl/subagents", ".claude/agent"]
            .map(|folder| self.workspace.root.join(folder));
        let near = near.into_iter().chain(
            self.workspace
                .home()
                .map(|home| home.join(".mecatl/agents")),
        );
        let near = folders::near_misses(
            &self.workspace,
            near,
            ".mecatl/agents or ~/.config/mecatl/agents",
        );
        Ok(self.folders().into_iter().map(scan).chain(near).collect())
    }

    fn parse(&self, _: &Source, file: &Arc<File>) -> Parsed {
        parse::definition(file)
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        call::select(&self.config, call, roster)
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(self, agent, call)
    }

    fn instructions(&self, agent: Agent<'_>) -> Passage {
        prompt::instructions(agent)
    }

    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(self, agent, child, call)
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        let line = |agent: &Agent| {
            format!(
                "{}: {}",
                agent.definition.name.masked(),
                agent.definition.description.masked()
            )
        };
        roster
            .iter()
            .map(|agent| Some(Passage::whole(line(agent))))
            .collect()
    }

    fn survey(&self) -> Survey {
        survey::survey(&self.workspace)
    }
}
