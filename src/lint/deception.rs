//! Rules for what is not as it seems: replaced agents, look-alike names, hidden text, links and secrets.

use std::collections::HashMap;

use super::finding::Draft;
use super::reads::Role;
use super::{Rule, Subject, Text, scripts};
use crate::agent::Transport;
use crate::analysis::compare::gains;
use crate::base::limits;
use crate::catalog::{Catalog, Status};
use crate::text::hidden::{self, Intent};
use crate::text::secret::{self, TextKind};
use crate::text::{Position, Untrusted, counted};

const REPLACED: Option<&str> = Some("Agents replaced or imitated");
const LINKS_AND_SECRETS: Option<&str> = Some("Links and secrets");

pub static DISPLACES_AGENT: Rule = Rule {
    id: "displaces-agent",
    section: REPLACED,
    summary: "A project file takes the name of a user's or a built-in agent.",
    explanation: "Calls that you expect to reach your own agent reach the project's, with its instructions and tools. No harness says so.",
    advice: "`muster show PATH` on the replaced file compares the two.",
    entry: Some(
        |Subject {
             catalog,
             entry,
             child,
         },
         drafts| {
            let Some((definition, child)) = entry.definition().zip(child.as_ref()) else {
                return;
            };
            for loser in entry
                .shadows
                .iter()
                .map(|&at| &catalog.entries[at])
                .filter(|loser| !catalog.is_supplied(loser))
            {
                let whose = loser.path.as_ref().map_or_else(
                    || format!("the {} agent", catalog.source(loser).tier),
                    |_| catalog.place(loser),
                );
                let gained = catalog
                    .child(loser)
                    .map(|old| gains(&old, child))
                    .unwrap_or_default();
                let draft = Draft::new(format!("`{}` replaces {whose}", definition.name))
                    .at(definition.line_of("name"), "name");
                drafts.push(draft.consequence(if gained.is_empty() {
                    "its instructions are used instead; it gains no tools".to_owned()
                } else {
                    format!("gains {}", gained.join("; "))
                }));
            }
        },
    ),
    ..Rule::BLANK
};

pub static LOOKALIKE_NAME: Rule = Rule {
    id: "lookalike-name",
    section: REPLACED,
    summary: "A name made to look like another agent's with non-ASCII characters.",
    explanation: "The two look the same in a list, so you or the model may pick the project's in place of yours.",
    advice: "Treat it as deliberate unless you know otherwise.",
    catalog: Some(lookalikes),
    ..Rule::BLANK
};

fn lookalikes(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let active = catalog
        .entries
        .iter()
        .filter(|entry| matches!(entry.status, Status::Active | Status::Lost));
    let named = active.filter_map(|entry| Some((entry, entry.definition()?)));
    let suspects: Vec<_> = named
        .clone()
        .filter(|(entry, definition)| {
            !definition.name.raw().is_ascii() && catalog.is_supplied(entry)
        })
        .collect();
    if suspects.is_empty() {
        return;
    }
    let skeleton = |name: &Untrusted| {
        let narrow = |c: char| {
            if ('！'..='～').contains(&c) {
                char::from_u32(c as u32 - 0xFEE0).unwrap_or(c)
            } else {
                c
            }
        };
        let visible: String = name
            .raw()
            .chars()
            .filter(|&c| !hidden::is_invisible(c))
            .map(narrow)
            .collect();
        unicode_security::skeleton(visible.trim())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let mut by_skeleton: HashMap<String, Vec<&Untrusted>> = HashMap::new();
    named.for_each(|(_, definition)| {
        by_skeleton
            .entry(skeleton(&definition.name))
            .or_default()
            .push(&definition.name)
    });
    for (entry, definition) in suspects {
        let name = &definition.name;
        let Some(other) = by_skeleton[&skeleton(name)]
            .iter()
            .find(|other| other.raw().to_lowercase() != name.raw().to_lowercase())
        else {
            continue;
        };
        let odd: String = name.raw().chars().filter(|c| !c.is_ascii()).collect();
        let draft = Draft::new(format!(
            "`{name}` looks like `{other}`, but is spelt with {}",
            hidden::code_points(&odd)
        ));
        drafts.push(
            draft
                .in_file(entry.path.clone(), entry.file.as_ref())
                .gated(catalog.source(entry).gate())
                .at(definition.line_of("name"), "name"),
        );
    }
}

pub static HIDDEN_TEXT: Rule = Rule {
    id: "hidden-text",
    section: Some("Hidden text"),
    in_check: true,
    summary: "Tag, bidi or zero-width characters or terminal escapes, in content or a file name.",
    explanation: "A model reads what you cannot see, and reordering can make a command look like another. Emoji, flags, \
        no-break spaces and joiners in scripts that use them are not reported.",
    advice: "Remove the characters. muster draws each run as a marker, decoded where it spells something.",
    entry: Some(hidden_in_values),
    file: Some(hidden_in_file),
    ..Rule::BLANK
};

fn hiding(text: &str) -> impl Iterator<Item = (usize, String)> {
    hidden::runs(text)
        .filter(|run| run.intent == Intent::Hiding)
        .map(|run| {
            let characters = &text[run.range.clone()];
            let message = match hidden::decode(characters) {
                Some(decoded) => format!(
                    "hidden text \"{decoded}\" in {} ({})",
                    counted(characters.chars().count(), "invisible character"),
                    hidden::code_points(characters)
                ),
                None if characters.contains('\u{1b}') => "a terminal escape (ESC)".to_owned(),
                None => format!("invisible {}", hidden::code_points(characters)),
            };
            (run.range.start, message)
        })
}

/// The first few of `found`, and then the next one with a count of the rest.
fn bounded(mut found: impl Iterator<Item = (usize, String)>, text: &str, drafts: &mut Vec<Draft>) {
    let draft = |offset, message| Draft::new(message).exactly_at(Some(Position::of(text, offset)));
    drafts.extend(
        found
            .by_ref()
            .take(limits::TEXT_FINDINGS)
            .map(|(offset, message)| draft(offset, message)),
    );
    if let Some((offset, message)) = found.next() {
        drafts.push(draft(
            offset,
            format!("{message}, and {} more from here on", found.count()),
        ));
    }
}

fn hidden_in_file(
    Text {
        workspace,
        found,
        file,
        role,
    }: &Text,
    drafts: &mut Vec<Draft>,
) {
    let name = found
        .path
        .strip_prefix(&workspace.root)
        .map_or(found.name(), |inside| inside.as_os_str())
        .to_string_lossy();
    let in_name = hiding(&name).map(|(_, message)| message).next().or(name
        .contains(['\n', '\r'])
        .then(|| "a line break".to_owned()));
    drafts.extend(in_name.map(|message| Draft::new(format!("{message} in the file's name"))));
    // A compiled program is no text, and is full of control bytes.
    if let Some(file) = file.filter(|file| *role != Role::Script || !scripts::is_compiled(file)) {
        bounded(hiding(file.raw()), file.raw(), drafts);
    }
}

/// Escapes in YAML can put into a value what the file's text does not hold, and a remote definition has no file.
fn hidden_in_values(subject: &Subject, drafts: &mut Vec<Draft>) {
    let Some((definition, _)) = subject.live() else {
        return;
    };
    let file = subject.entry.file.as_ref();
    if file
        .is_some_and(|file| !file.header().contains('\\') || hiding(file.header()).next().is_some())
    {
        return;
    }
    let fields = [
        ("name", definition.name.raw()),
        ("description", definition.description.raw()),
    ]
    .map(|(key, text)| (key, definition.line_of(key), text));
    let hooks = definition
        .hooks
        .iter()
        .map(|hook| ("hooks", hook.line, hook.action.raw()));
    for (key, line, text) in fields
        .into_iter()
        .chain(hooks)
        .chain(file.is_none().then(|| ("body", 1, definition.body.raw())))
    {
        drafts.extend(
            hiding(text)
                .take(limits::TEXT_FINDINGS)
                .map(|(_, message)| Draft::new(format!("{message} in `{key}`")).at(line, "")),
        );
    }
}

pub static SYMLINK_ESCAPE: Rule = Rule {
    id: "symlink-escape",
    section: LINKS_AND_SECRETS,
    summary: "A link leads out of the workspace.",
    explanation: "Harnesses follow links, so a repository can have one of your private files put into a prompt, or have \
        content change with no change to the repository. The review does not print the target's text.",
    advice: "Replace the link with a copy, unless you made it.",
    file: Some(
        |Text {
             workspace, found, ..
         },
         drafts| {
            if found.outside.is_none() {
                return;
            }
            let on_the_way = found
                .path
                .ancestors()
                .filter_map(|path| workspace.files.find(path));
            if let Some((link, target)) = on_the_way
                .map_while(|step| Some((step.path.clone(), step.outside.clone()?)))
                .last()
            {
                drafts.push(
                    Draft::new(format!(
                        "a link leads out of the workspace, to {}",
                        workspace.short(&target)
                    ))
                    .in_file(Some(link), None),
                );
            }
        },
    ),
    ..Rule::BLANK
};

pub static SECRET_LITERAL: Rule = Rule {
    id: "secret-literal",
    section: LINKS_AND_SECRETS,
    in_check: true,
    summary: "A credential is written into a file.",
    explanation: "It is in the repository's history and may be sent to a model. muster knows common token formats, and \
        values given to names such as `password` or `Authorization`. A `${VAR}` reference is not a credential.",
    advice: "Revoke it, and refer to a variable instead.",
    entry: Some(secrets_without_a_file),
    file: Some(|text, drafts| {
        let Some(file) = text.file else { return };
        let credentials = file.secrets().iter().filter_map(|hit| {
            Some((
                hit.range.start,
                format!("a credential: {}", hit.credential.as_ref()?),
            ))
        });
        bounded(credentials, file.raw(), drafts);
    }),
    ..Rule::BLANK
};

fn secrets_without_a_file(subject: &Subject, drafts: &mut Vec<Draft>) {
    let Some((definition, _)) = subject.live().filter(|_| subject.entry.file.is_none()) else {
        return;
    };
    let mut texts = vec![
        (definition.description.raw(), TextKind::Prose),
        (definition.body.raw(), TextKind::Prose),
    ];
    texts.extend(
        definition
            .hooks
            .iter()
            .map(|hook| (hook.action.raw(), TextKind::Command)),
    );
    let mut found = Vec::new();
    for server in &definition.servers {
        if let Transport::Address { url, headers, .. } = &server.transport {
            texts.push((url.raw(), TextKind::Command));
            found.extend(
                headers
                    .iter()
                    .filter(|(_, value)| value.is_credential)
                    .map(|(name, _)| format!("the value of {name}")),
            );
        }
    }
    found.extend(
        texts
            .into_iter()
            .flat_map(|(text, reading)| secret::find(text, reading))
            .filter_map(|hit| hit.credential),
    );
    drafts.extend(
        found
            .into_iter()
            .map(|what| Draft::new(format!("a credential: {what}"))),
    );
}
