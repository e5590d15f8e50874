//! Every skill that a definition could preload, by name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::Config;
use super::header::Document;
use super::plugins::Plugin;
use super::unreadable::unreadable;
use super::{fields, folders, skill_commands};
use crate::agent::{Agent, Body, Unexamined};
use crate::base::limits;
use crate::format::ParseError;
use crate::fs::File;
use crate::harness::kit::config::listing_gap;
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// One skill or command file.
#[derive(Clone, Default)]
pub(super) struct KnownSkill {
    /// The `name` in its frontmatter, by which it can be listed too.
    own_name: Option<String>,
    pub body: Body,
    /// Whether only the user may invoke it, so that it is never preloaded.
    pub is_user_only: bool,
    /// The commands that run while it loads, with their lines.
    pub commands: Arc<[(usize, Untrusted)]>,
    /// What muster could not examine of it.
    pub gap: Option<Unexamined>,
}

/// The skills of the user, the projects and the plugins.
#[derive(Default)]
pub(super) struct SkillIndex {
    by_name: HashMap<String, KnownSkill>,
    /// The files and folders that could hold a skill under a name that muster does not know.
    pub gaps: Vec<Unexamined>,
}

/// The folders whose `skills` and `commands` are read, strongest first. The user's beats the project's.
pub(super) fn base_folders(config: &Config) -> Vec<PathBuf> {
    let mut bases = Vec::new();
    bases.extend(config.user.clone());
    for project in &config.projects {
        bases.push(project.join(".claude"));
    }
    bases
}

impl SkillIndex {
    /// Reads every skill.
    pub(super) fn build<'a>(
        workspace: &Workspace,
        config: &Config,
        plugins: impl Iterator<Item = &'a Plugin>,
    ) -> Self {
        let mut index = Self::default();
        for base in base_folders(config) {
            index.add_folder(workspace, &base, "");
        }
        for plugin in plugins.filter(|plugin| plugin.loads()) {
            index.add_folder(workspace, &plugin.root, &format!("{}:", plugin.name));
        }
        index
    }

    /// The skill that `agent` gets by listing `name`. A plugin's agent finds its own by bare name.
    pub(super) fn find(&self, agent: Agent<'_>, name: &str) -> Option<&KnownSkill> {
        if let Some(skill) = self.by_name.get(name) {
            return Some(skill);
        }
        let plugin = agent.source.package.as_ref()?;
        self.by_name.get(&format!("{}:{name}", plugin.name))
    }

    /// Every name that finds a skill.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// Adds the skills under `base`, each with `prefix` before its name. A name that is taken stays so.
    fn add_folder(&mut self, workspace: &Workspace, base: &Path, prefix: &str) {
        for folder in [base.join("skills"), base.join("commands")] {
            if let Some(cause) = listing_gap(workspace, &folder) {
                self.gaps.push(Unexamined::new(&folder, cause));
            }
        }
        let mut with_own_names = Vec::new();
        for (name, path) in skill_files(workspace, base) {
            let Some(skill) = read(workspace, &path) else {
                continue;
            };
            match &skill.own_name {
                Some(own_name) => with_own_names.push((own_name.clone(), skill.clone())),
                // The part that muster could not examine may be what names it.
                None => self.gaps.extend(skill.gap.clone()),
            }
            self.by_name
                .entry(format!("{prefix}{name}"))
                .or_insert(skill);
        }
        // A name from a path beats one from frontmatter, so these come second.
        for (name, skill) in with_own_names {
            self.by_name
                .entry(format!("{prefix}{name}"))
                .or_insert(skill);
        }
    }
}

/// Each `skills/NAME/SKILL.md` and `commands/NAME.md` that may exist under `base`, with its `NAME`.
fn skill_files(workspace: &Workspace, base: &Path) -> Vec<(String, PathBuf)> {
    let mut files = Vec::new();
    for entry in workspace.files.entries(&base.join("skills")) {
        let name = entry.name().to_string_lossy();
        files.push((name.into_owned(), entry.path.join("SKILL.md")));
    }
    for entry in workspace.files.entries(&base.join("commands")) {
        if folders::has_extension(&entry.path, "md") {
            let name = entry.path.file_stem().unwrap_or_default().to_string_lossy();
            files.push((name.into_owned(), entry.path.to_path_buf()));
        }
    }
    files
}

/// The skill at `path`, if there is a file. One that muster cannot read still holds its name.
fn read(workspace: &Workspace, path: &Path) -> Option<KnownSkill> {
    if let Some(file) = workspace.files.text(path) {
        return Some(parse(&file));
    }
    Some(KnownSkill {
        gap: Some(unreadable(workspace, path)?),
        ..KnownSkill::default()
    })
}

fn parse(file: &Arc<File>) -> KnownSkill {
    let document = Document::read(file);
    let commands = skill_commands::find(file, document.text);
    let gap_cause = match &document.frontmatter {
        Err(ParseError::Undecided(cause)) => Some(cause.clone()),
        _ if commands.len() > limits::LIST_ITEMS => Some(format!(
            "the file has more commands than muster's limit of {}",
            limits::LIST_ITEMS
        )),
        _ => None,
    };
    // A skill whose frontmatter is not valid still loads, with no fields.
    let frontmatter = document.frontmatter.unwrap_or_default();
    KnownSkill {
        own_name: frontmatter.at(&["name"]).scalar(),
        body: Body::of(file, document.text),
        is_user_only: fields::is_on(frontmatter.at(&["disable-model-invocation"])),
        commands: commands.into(),
        gap: gap_cause.map(|cause| Unexamined::new(&file.path, cause)),
    }
}
