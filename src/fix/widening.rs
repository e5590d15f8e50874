//! Finds what a repair would give a child that the file does not plainly ask for.

use super::reading::Loaded;
use crate::agent::{
    Abilities, Child, Definition, Effect, Key, Outcome, RemarkKind, Role, Tool, ToolOrigin,
};
use crate::fs::File;
use crate::text::loose_key;

/// What `new` has that `old` lacks and that nobody asked for, as a sentence about a harness.
///
/// `old` is `None` if the harness skipped the file before the repair.
pub(super) fn switched_on(
    old: Option<&Child<'_>>,
    new: &Loaded<'_>,
    file: &File,
) -> Option<String> {
    if old.is_none()
        && let Some(harm) = starts_to_run(new).or_else(|| escapes_its_mode(new))
    {
        return Some(harm);
    }

    let had = old.map(Child::tool_names).unwrap_or_default();
    let wishes = Wishes::of(new, file);
    let unasked = new.child.granted().find(|tool| {
        let is_new = !had.contains(&&*tool.name) && (tool.is_named || old.is_none());
        is_new && !wishes.include(tool)
    })?;
    Some(format!(
        "would then give the child {}, which the file does not ask for",
        unasked.name
    ))
}

/// A file that comes to load must not bring a command or a server with it unseen.
fn starts_to_run(Loaded { definition, child }: &Loaded<'_>) -> Option<String> {
    for part in child.parts() {
        let Some(key) = definition.key(part.role) else {
            continue;
        };
        let could_run = match part.role {
            Role::Hooks => part.verdict.outcome != Outcome::Dropped,
            Role::Servers => key.effect == Effect::Applied && part.verdict.takes_effect(),
            _ => false,
        };
        if could_run {
            return Some(format!(
                "would then switch on `{}` in `{}`",
                part.name, key.name
            ));
        }
    }
    let skill = child
        .skills
        .iter()
        .find(|skill| !skill.commands.is_empty())?;
    Some(format!(
        "would then run the commands in skill `{}`",
        skill.name
    ))
}

/// A file that comes to load must not bring a child that is freer than the mode that it asks for.
fn escapes_its_mode(Loaded { definition, .. }: &Loaded<'_>) -> Option<String> {
    let key = definition.own_key(Role::Mode)?;
    is_widened(definition, key).then(|| {
        format!(
            "would then start the agent without the limit in `{}`; remove that key to accept this",
            key.name
        )
    })
}

fn is_widened(definition: &Definition, key: &Key) -> bool {
    let mut remarks = definition.remarks.iter();
    remarks.any(|remark| remark.kind == RemarkKind::Widens && remark.line == key.line)
}

/// The tools that a file's author evidently wants.
struct Wishes<'a> {
    child: &'a Child<'a>,
    file: &'a File,
    /// The keys that read as a limit on tools, and that the harness does not apply as one.
    unheeded_limits: Vec<&'a Key>,
    /// What the tools that are written out can do.
    written_abilities: Abilities,
}

impl<'a> Wishes<'a> {
    fn of(Loaded { definition, child }: &'a Loaded<'a>, file: &'a File) -> Self {
        let mut written_abilities = Abilities::empty();
        for tool in child.granted() {
            if matches!(tool.origin, ToolOrigin::Written(_)) {
                written_abilities |= tool.abilities;
            }
        }
        let unheeded_limits = definition
            .keys
            .iter()
            .filter(|key| is_unheeded_limit(definition, key, file))
            .collect();
        Self {
            child,
            file,
            unheeded_limits,
            written_abilities,
        }
    }

    fn include(&self, tool: &Tool<'_>) -> bool {
        match tool.origin {
            // `Bash(git:*)` asks for less than the whole tool.
            ToolOrigin::Written(name) => !name.contains('(') && !self.is_denied_in_vain(name),
            ToolOrigin::Default => self.unheeded_limits.is_empty() && !self.is_aimed_at(tool),
            ToolOrigin::Implied | ToolOrigin::Disallowed(_) => {
                self.written_abilities.contains(tool.abilities)
            }
        }
    }

    /// Whether a key such as `disallowed-tools`, which the harness ignores, names the tool.
    fn is_denied_in_vain(&self, name: &str) -> bool {
        self.unheeded_limits.iter().any(|key| {
            let denies =
                key.role == Some(Role::DeniedTools) || loose_key(&key.name).starts_with("dis");
            denies && key.written_value(self.file).contains(name)
        })
    }

    /// Whether an entry among the denied tools was meant for this one, and missed.
    fn is_aimed_at(&self, tool: &Tool<'_>) -> bool {
        let mut rows = self.child.tools.iter();
        rows.any(|other| {
            matches!(other.origin, ToolOrigin::Disallowed(_)) && other.name == tool.name
        })
    }
}

fn is_unheeded_limit(definition: &Definition, key: &Key, file: &File) -> bool {
    // A key that the harness does not know has no role, so there only its spelling can tell.
    let is_about_tools = matches!(key.role, Some(Role::Tools | Role::DeniedTools))
        || loose_key(&key.name).ends_with("tools");
    let allows_all = key.written_value(file).trim().trim_matches(['"', '\'']) == "*";
    is_about_tools && !allows_all && (key.effect != Effect::Applied || is_widened(definition, key))
}
