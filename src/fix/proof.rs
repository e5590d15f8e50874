//! Proves a repair by loading the text before and after it in every harness that reads the file.

use std::sync::Arc;

use super::edits::Respelling;
use crate::agent::{
    Abilities, Agent, Child, Definition, Effect, FaultKind, Outcome, Parsed, RemarkKind, ToolOrigin,
};
use crate::catalog::{Catalog, Entry};
use crate::fs::File;
use crate::text::loose_key;

/// One harness's view of the file.
pub struct Judge<'a> {
    pub catalog: &'a Catalog,
    pub entry: &'a Entry,
    /// The repair is for this harness.
    pub is_target: bool,
    /// It is chosen or in use, so not even a description that it cut short may change.
    pub is_strict: bool,
}

/// A text as each judge reads it.
pub struct Reading<'a> {
    judges: &'a [Judge<'a>],
    pub file: Arc<File>,
    /// `None` for the text that the catalogs hold.
    parsed: Option<Vec<Parsed>>,
}

pub enum Rejection {
    Useless,
    Unsafe(String),
}

impl<'a> Reading<'a> {
    pub fn as_loaded(judges: &'a [Judge<'a>], file: &Arc<File>) -> Self {
        Self {
            judges,
            file: file.clone(),
            parsed: None,
        }
    }

    pub fn with_text(&self, text: &str) -> Self {
        let file = Arc::new(File::new(
            self.file.path.clone(),
            text.into(),
            self.file.outside,
        ));
        let parsed = self
            .judges
            .iter()
            .map(|judge| {
                judge
                    .catalog
                    .parse(judge.catalog.source(judge.entry), &file)
            })
            .collect();
        Self {
            judges: self.judges,
            file,
            parsed: Some(parsed),
        }
    }

    fn parsed(&self, judge: usize) -> Option<&Parsed> {
        self.parsed
            .as_ref()
            .map_or(self.judges[judge].entry.parsed.as_ref(), |parsed| {
                parsed.get(judge)
            })
    }

    pub fn definition(&self, judge: usize) -> Option<&Definition> {
        self.parsed(judge)?.as_deref().ok()
    }

    fn child(&self, at: usize) -> Option<(&Definition, Child<'_>)> {
        let (Judge { catalog, entry, .. }, definition) = (&self.judges[at], self.definition(at)?);
        Some((
            definition,
            catalog.fullest_child(Agent {
                definition,
                source: catalog.source(entry),
                path: entry.path.as_deref(),
            }),
        ))
    }

    fn targets(&self) -> impl Iterator<Item = usize> {
        (0..self.judges.len()).filter(|&at| self.judges[at].is_target)
    }

    pub fn fails_somewhere(&self) -> bool {
        self.targets().any(|at| matches!(self.parsed(at), Some(Err(fault)) if fault.kind != FaultKind::Documentation))
    }

    /// Keys and tool names that a chosen harness would know if they were spelt its way.
    pub fn respellings(&self) -> Vec<Respelling> {
        let mut found: Vec<Respelling> = Vec::new();
        for (at, (definition, child)) in self.targets().filter_map(|at| Some((at, self.child(at)?)))
        {
            let keys = definition
                .keys
                .iter()
                .filter(|key| key.effect == Effect::Unrecognised)
                .filter_map(|key| {
                    let to = self.judges[at].catalog.harness.table.guess_key(&key.name)?;
                    let is_plain = to.ends_with("ools")
                        && loose_key(&key.name).ends_with(&loose_key(to))
                        && definition.key(to).is_none();
                    is_plain.then(|| Respelling {
                        line: key.line,
                        from: key.name.to_string(),
                        to: to.to_owned(),
                        is_key: true,
                    })
                });
            let tools = child.tools.iter().filter_map(|tool| {
                let (key, from) = match tool.origin {
                    ToolOrigin::Written(from) => ("tools", from),
                    ToolOrigin::Disallowed(from) => ("disallowedTools", from),
                    _ => return None,
                };
                let to = tool
                    .verdict
                    .suggestion
                    .as_ref()
                    .filter(|to| loose_key(to) == loose_key(from))?;
                Some(Respelling {
                    line: definition.line_of(key),
                    from: from.to_owned(),
                    to: to.to_string(),
                    is_key: false,
                })
            });
            for respelling in keys.chain(tools) {
                found.extend(
                    (!found.iter().any(|known| {
                        known.to == respelling.to && (known.is_key || *known == respelling)
                    }))
                    .then_some(respelling),
                );
            }
        }
        found
    }
}

pub fn prove(before: &Reading, after: &Reading, names_tools: bool) -> Result<(), Rejection> {
    let loads_anew = before
        .targets()
        .any(|at| before.definition(at).is_none() && after.definition(at).is_some());
    let is_respelt = names_tools
        && !before.respellings().is_empty()
        && before.respellings() != after.respellings();
    if !loads_anew && !is_respelt {
        return Err(Rejection::Useless);
    }
    for (at, judge) in before.judges.iter().enumerate() {
        let (old, new) = (before.child(at), after.child(at));
        let harm = match (&old, &new) {
            (Some(_), None) => Some("would then skip the file".to_owned()),
            (Some(old), Some(new)) => altered(old, new, names_tools, judge.is_strict)
                .map(|what| format!("would then read {what} differently")),
            _ => None,
        };
        let switched_on = || {
            new.as_ref()
                .and_then(|new| switched_on(old.as_ref().map(|(_, child)| child), new, &after.file))
        };
        if let Some(harm) = harm.or_else(switched_on) {
            return Err(Rejection::Unsafe(format!(
                "{} {harm}",
                judge.catalog.harness.title
            )));
        }
    }
    Ok(())
}

type Loaded<'a> = (&'a Definition, Child<'a>);

/// The first thing that changed although the repair does not name it.
fn altered(
    (old, old_child): &Loaded,
    (new, new_child): &Loaded,
    names_tools: bool,
    is_strict: bool,
) -> Option<&'static str> {
    let (old_text, new_text) = (old.description.raw(), new.description.raw());
    let powers = |definition: &Definition| {
        let hooks: Vec<_> = definition
            .hooks
            .iter()
            .map(|hook| (hook.trigger(), hook.action.clone()))
            .collect();
        (
            hooks,
            definition
                .servers
                .iter()
                .map(|server| server.name.clone())
                .collect::<Vec<_>>(),
        )
    };
    let settings = |d: &Definition| {
        (
            d.model.clone(),
            d.provider.clone(),
            d.permission_mode.clone(),
            d.max_turns,
            d.max_tool_calls,
            d.memory,
            d.skills.clone(),
        )
    };
    let is_disarmed = |child: &Child| child.granted().next().is_none();
    [
        (old.name != new.name, "the name"),
        (
            old_text != new_text && (is_strict || !new_text.contains(old_text)),
            "the description",
        ),
        (old.body.raw() != new.body.raw(), "the body"),
        (
            settings(old) != settings(new) || (!names_tools && old.switches != new.switches),
            "another field",
        ),
        (powers(old) != powers(new), "its hooks or servers"),
        (
            if names_tools {
                is_disarmed(new_child) && !is_disarmed(old_child)
            } else {
                old_child.tool_names() != new_child.tool_names()
            },
            "the tools",
        ),
    ]
    .into_iter()
    .find_map(|(differs, what)| differs.then_some(what))
}

/// What the child would gain that the file does not plainly ask for.
fn switched_on(old: Option<&Child>, (definition, child): &Loaded, file: &File) -> Option<String> {
    if old.is_none() {
        let could_act = |(key, _, verdict): &(&str, &str, &crate::agent::Verdict)| match *key {
            "hooks" => verdict.outcome != Outcome::Dropped,
            "mcpServers" => {
                definition
                    .key(key)
                    .is_some_and(|key| key.effect == Effect::Applied)
                    && verdict.takes_effect()
            }
            _ => false,
        };
        if let Some((key, name, _)) = child.parts().find(could_act) {
            return Some(format!("would then switch on `{name}` in `{key}`"));
        }
        if let Some(skill) = child.skills.iter().find(|skill| !skill.commands.is_empty()) {
            return Some(format!(
                "would then run the commands in skill `{}`",
                skill.name
            ));
        }
    }
    let limits_tools = |key: &&crate::agent::Key| {
        loose_key(&key.name).ends_with("tools")
            && file.value_at(key.line).trim_matches(['"', '\'']) != "*"
    };
    let is_widened = |line: usize| {
        definition
            .remarks
            .iter()
            .any(|remark| remark.kind == RemarkKind::Widens && remark.line == line)
    };
    let unheeded: Vec<_> = definition
        .keys
        .iter()
        .filter(limits_tools)
        .filter(|key| key.effect != Effect::Applied || is_widened(key.line))
        .collect();
    let written = child
        .granted()
        .filter(|tool| matches!(tool.origin, ToolOrigin::Written(_)))
        .fold(Abilities::NONE, |all, tool| all.with(tool.abilities));
    let is_asked_for = |tool: &crate::agent::Tool| match tool.origin {
        ToolOrigin::Written(name) => {
            !name.contains('(')
                && !unheeded.iter().any(|key| {
                    loose_key(&key.name).starts_with("dis")
                        && file.value_at(key.line).contains(name)
                })
        }
        ToolOrigin::Default => {
            unheeded.is_empty()
                && !child.tools.iter().any(|other| {
                    matches!(other.origin, ToolOrigin::Disallowed(_)) && other.name == tool.name
                })
        }
        _ => tool.abilities.without(written) == Abilities::NONE,
    };
    let had = old.map(Child::tool_names).unwrap_or_default();
    let unasked = child.granted().find(|tool| {
        !had.contains(&&*tool.name) && (tool.is_named || old.is_none()) && !is_asked_for(tool)
    })?;
    Some(format!(
        "would then give the child {}, which the file does not ask for",
        unasked.name
    ))
}
