//! Finds the skills that a definition preloads, and the commands that they run while loading.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{ClaudeCode, header, prompt};
use crate::agent::{Agent, Body, Outcome, Skill, Unexamined};
use crate::base::limits;
use crate::format::{Node, ParseError};
use crate::fs::File;
use crate::harness::kit::config::listing_gap;
use crate::text::{Untrusted, count_lines, listed, nearest, range_in};

#[derive(Clone, Default)]
struct Known {
    /// What muster could not examine of it.
    gap: Option<Unexamined>,
    body: Body,
    is_manual: bool,
    commands: Arc<[(usize, Untrusted)]>,
}

/// Every skill by name, built on first use.
#[derive(Default)]
pub struct Index(OnceLock<Skills>);

#[derive(Default)]
struct Skills {
    by_name: HashMap<String, Known>,
    /// The files and folders that could hold a skill under a name that muster does not know.
    gaps: Vec<Unexamined>,
}

/// The frontmatter of a skill, rule or command, and the text after it.
pub fn front_and_text(file: &File) -> (Result<Node, ParseError>, &str) {
    match header::split(file) {
        Ok(split) => (split.parse().map(|(root, _)| root), split.rest.trim_start()),
        Err(_) => (Ok(Node::default()), file.raw()),
    }
}

fn bases(claude: &ClaudeCode) -> impl Iterator<Item = PathBuf> {
    claude.config.user.clone().into_iter().chain(
        claude
            .config
            .projects
            .iter()
            .map(|folder| folder.join(".claude")),
    )
}

fn build(claude: &ClaudeCode) -> Skills {
    let files = &claude.workspace.files;
    let plugins = claude
        .plugins
        .iter()
        .filter(|plugin| plugin.off.is_none())
        .map(|plugin| (plugin.root.clone(), format!("{}:", plugin.name)));
    let mut index = HashMap::new();
    let mut gaps = Vec::new();
    for (base, prefix) in bases(claude)
        .map(|base| (base, String::new()))
        .chain(plugins)
    {
        for folder in [base.join("skills"), base.join("commands")] {
            if let Some(cause) = listing_gap(&claude.workspace, &folder) {
                gaps.push(Unexamined::new(&folder, cause));
            }
        }
        let skills = files
            .entries(&base.join("skills"))
            .into_iter()
            .map(|found| (found.name().to_owned(), found.path.join("SKILL.md")));
        let commands = files
            .entries(&base.join("commands"))
            .into_iter()
            .filter(|found| {
                found
                    .path
                    .extension()
                    .is_some_and(|extension| extension == "md")
            });
        let commands = commands.map(|found| {
            (
                found.path.file_stem().unwrap_or_default().to_owned(),
                found.path.to_path_buf(),
            )
        });
        let mut by_own_name = Vec::new();
        for (name, path) in skills.chain(commands) {
            let (own_name, known) = match files.text(&path) {
                Some(file) => read(&file),
                None => match prompt::unreadable(&claude.workspace, &path) {
                    Some(gap) => (
                        None,
                        Known {
                            gap: Some(gap),
                            ..Known::default()
                        },
                    ),
                    None => continue,
                },
            };
            if own_name.is_none() {
                gaps.extend(known.gap.clone());
            }
            by_own_name.extend(own_name.map(|name| (name, known.clone())));
            index
                .entry(format!("{prefix}{}", name.to_string_lossy()))
                .or_insert(known);
        }
        by_own_name
            .into_iter()
            .for_each(|(name, known)| _ = index.entry(format!("{prefix}{name}")).or_insert(known));
    }
    Skills {
        by_name: index,
        gaps,
    }
}

fn read(file: &Arc<File>) -> (Option<String>, Known) {
    let (front, text) = front_and_text(file);
    let commands = commands(file, text);
    let gap = match &front {
        Err(ParseError::Undecided(cause)) => Some(cause.clone()),
        _ if commands.len() > limits::LIST_ITEMS => Some(format!(
            "the file has more commands than muster's limit of {}",
            limits::LIST_ITEMS
        )),
        _ => None,
    };
    let front = front.unwrap_or_default();
    let manual = front.at(&["disable-model-invocation"]);
    let known = Known {
        gap: gap.map(|cause| Unexamined::new(&file.path, cause)),
        body: Body::of(file, text),
        is_manual: manual.is_true() || manual.text() == Some("true"),
        commands: commands.into(),
    };
    (front.at(&["name"]).scalar(), known)
}

/// Each ``!`command` `` and each block fenced with an exclamation mark, with its line. One past the limit shows that there are more.
pub fn commands(file: &File, text: &str) -> Vec<(usize, Untrusted)> {
    let (mut found, mut rest) = (Vec::new(), text);
    let (mut line, mut counted_to) = (1, 0);
    while let Some(at) = rest.find('!').filter(|_| found.len() <= limits::LIST_ITEMS) {
        let (before, after) = (&rest[..at], &rest[at + 1..]);
        let starts_word = before.chars().next_back().is_none_or(char::is_whitespace);
        let inside = match after.strip_prefix('`') {
            _ if before.ends_with("```") => after.split_once("```"),
            Some(inline) if starts_word => inline.split_once('`'),
            _ => None,
        };
        rest = inside.map_or(after, |(_, rest)| rest);
        if let Some(range) = inside
            .and_then(|(command, _)| range_in(file.raw(), command.trim()))
            .filter(|range| !range.is_empty())
        {
            line += count_lines(&file.raw()[counted_to..range.start]);
            counted_to = range.start;
            found.push((line, Untrusted::command(&file.raw()[range])));
        }
    }
    found
}

impl Skills {
    /// The skill that `agent` gets by listing `name`. A plugin's agent finds its own by bare name.
    fn find(&self, agent: Agent<'_>, name: &str) -> Option<&Known> {
        self.by_name.get(name).or_else(|| {
            let (plugin, _) = agent.source.package.as_ref()?;
            self.by_name.get(&format!("{plugin}:{name}"))
        })
    }
}

/// What muster could not examine of the skills that `agent` lists.
pub fn unexamined(claude: &ClaudeCode, agent: Agent<'_>) -> Vec<Unexamined> {
    let mut gaps = Vec::new();
    for name in &agent.definition.skills {
        let skills = claude.skills.0.get_or_init(|| build(claude));
        match skills.find(agent, name) {
            Some(known) => gaps.extend(known.gap.clone()),
            None => gaps.extend(skills.gaps.iter().cloned()),
        }
    }
    gaps
}

pub fn preload<'a>(claude: &ClaudeCode, agent: Agent<'a>) -> Vec<Skill<'a>> {
    let names = &agent.definition.skills;
    let find = |(at, name): (usize, &'a String)| {
        let index = claude.skills.0.get_or_init(|| build(claude));
        match index.find(agent, name) {
            _ if names[..at].contains(name) => {
                Skill::new(name, Outcome::Withheld.because("listed twice"))
            }
            Some(known) if known.is_manual => Skill::new(
                name,
                Outcome::Dropped.because("it has `disable-model-invocation: true`; not preloaded"),
            ),
            Some(known) => Skill {
                name,
                verdict: match known.gap {
                    Some(_) => Outcome::Unverified.because("muster could not examine all of it"),
                    None => Outcome::Applies.because(""),
                },
                body: known.body.clone(),
                commands: known.commands.clone(),
            },
            None => {
                let searched = listed(
                    bases(claude)
                        .take(2)
                        .map(|base| claude.workspace.short(&base.join("skills"))),
                    2,
                );
                let guess =
                    nearest(name, index.by_name.keys().map(String::as_str)).map(str::to_owned);
                Skill::new(
                    name,
                    Outcome::Missing
                        .because(format!("not found in {searched}; not preloaded"))
                        .suggesting(guess),
                )
            }
        }
    };
    names.iter().enumerate().map(find).collect()
}
