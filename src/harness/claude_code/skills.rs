//! The skills that a definition preloads.

use std::path::Path;

use super::session::ClaudeCode;
use super::skill_index;
use crate::agent::{Agent, Outcome, Passage, Skill, Unexamined, Verdict};
use crate::text::nearest;

/// What becomes of each skill that `agent` lists.
pub(super) fn preload<'a>(claude: &ClaudeCode, agent: Agent<'a>) -> Vec<Skill<'a>> {
    let names = &agent.definition.skills;
    let mut skills = Vec::new();
    for (position, name) in names.iter().enumerate() {
        if names[..position].contains(name) {
            let verdict = Outcome::Withheld.because("it is listed twice, and loads once");
            skills.push(Skill::new(name, verdict));
        } else {
            skills.push(load(claude, agent, name));
        }
    }
    skills
}

fn load<'a>(claude: &ClaudeCode, agent: Agent<'_>, name: &'a str) -> Skill<'a> {
    let Some(known) = claude.skills(agent).find(agent, name) else {
        return Skill::new(name, not_found(claude, agent, name));
    };
    if known.is_user_only {
        let why = "a skill with `disable-model-invocation: true` is not preloaded";
        return Skill::new(name, Outcome::Dropped.because(why));
    }
    let verdict = match known.gap {
        Some(_) => Outcome::Unverified.because("muster could not examine all of it"),
        None => Verdict::APPLIES,
    };
    Skill {
        name,
        verdict,
        body: known.body.clone(),
        commands: known.commands.clone(),
    }
}

fn not_found(claude: &ClaudeCode, agent: Agent<'_>, name: &str) -> Verdict {
    // The user's folder and the nearest project's are enough to say where a skill belongs.
    let mut searched = Vec::new();
    for base in skill_index::base_folders(&claude.config).iter().take(2) {
        searched.push(claude.workspace.short(&base.join("skills")));
    }
    let guess = nearest(name, claude.skills(agent).names());
    Outcome::Missing
        .because(format!(
            "there is no such skill in {}",
            searched.join(" or ")
        ))
        .suggesting(guess.map(str::to_owned))
}

/// A skill's text as the child receives it.
pub(super) fn passage(skill: &Skill) -> Passage {
    let folder = skill.body.file().and_then(|file| file.path.parent());
    let folder = folder.unwrap_or(Path::new("")).to_string_lossy();
    // Preloading passes no arguments.
    let text = skill.body.masked().replace("$ARGUMENTS", "");
    let mut passage = Passage::whole(text.replace("${CLAUDE_SKILL_DIR}", &folder));
    if !skill.commands.is_empty() {
        passage.cut = Some("each command is run, and its output takes its place".to_owned());
    }
    passage
}

/// What muster could not examine of the skills that `agent` lists.
pub(super) fn unexamined(claude: &ClaudeCode, agent: Agent<'_>) -> Vec<Unexamined> {
    let mut gaps = Vec::new();
    for name in &agent.definition.skills {
        match claude.skills(agent).find(agent, name) {
            Some(known) => gaps.extend(known.gap.clone()),
            // It could be in any of the places that muster could not examine.
            None => gaps.extend_from_slice(&claude.skills(agent).gaps),
        }
    }
    gaps
}
