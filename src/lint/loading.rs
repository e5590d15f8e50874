//! Rules for files that do not load, or that muster cannot examine.

use super::finding::Draft;
use super::reads::Role;
use super::{Rule, Severity, Subject, Text, scripts};
use crate::agent::{Capability, FaultKind, Outcome, Presence, ToolOrigin};
use crate::base::limits;
use crate::catalog::{Entry, Status};
use crate::fs::ReadError;

pub static UNCHECKED: Rule = Rule {
    id: "unchecked",
    section: Some("Could not be examined"),
    in_check: true,
    summary: "A file that a harness may read and muster could not examine.",
    explanation: "It is past one of muster's limits, is no regular file, cannot be read, or is written in a way that \
        parsers disagree on. It could hold anything, so it never passes.",
    advice: "Examine it by other means, or remove it.",
    entry: Some(|subject, drafts| {
        let Some(fault) = subject
            .entry
            .fault()
            .filter(|_| subject.entry.status != Status::Ignored)
        else {
            return;
        };
        if matches!(fault.kind, FaultKind::Unchecked | FaultKind::Unreadable) {
            drafts.push(
                Draft::new(fault.cause.clone())
                    .exactly_at(fault.position)
                    .fix(fault.fix.clone()),
            );
        }
    }),
    power: Some(|power| {
        if let Capability::Unexamined(cause) = power {
            Some(Draft::new(cause.clone()))
        } else {
            None
        }
    }),
    file: Some(
        |Text {
             workspace,
             found,
             role,
             ..
         },
         drafts| match workspace.files.read(found) {
            Ok(file) if *role == Role::Script && scripts::is_too_long(&file) => {
                drafts.push(Draft::new(format!(
                    "a script of over {} words; others that it names may be missed",
                    limits::SCRIPT_WORDS
                )));
            }
            Ok(_) | Err(ReadError::Folder | ReadError::Dangling) => {}
            Err(error) => {
                drafts.extend((*role != Role::Definition).then(|| Draft::new(error.to_string())))
            }
        },
    ),
    catalog: Some(|catalog, drafts| {
        for source in catalog
            .sources
            .iter()
            .filter(|source| source.is_under_review())
        {
            if let (Presence::Unlistable(cause), Some(path)) = (&source.presence, &source.path) {
                drafts.push(
                    Draft::new(format!("cannot be listed: {cause}"))
                        .in_file(Some(path.as_path().into()), None),
                );
            }
        }
    }),
    ..Rule::BLANK
};

/// A parser that rejects a file might be wrong, and that must not hide a command.
pub fn unparsed_powers(entry: &Entry) -> Option<Draft> {
    let fault = entry
        .fault()
        .filter(|fault| fault.kind == FaultKind::Syntax && entry.status != Status::Ignored)?;
    let header = entry.file.as_ref()?.header();
    let is_key = |line: &str| {
        ["hooks", "mcpServers"].iter().any(|key| {
            line.contains(key)
                && line
                    .trim_start_matches([' ', '"', '\'', '{', '?'])
                    .starts_with(key)
        })
    };
    let is_escaped_key = |line: &str| {
        line.trim_start().starts_with('"')
            && line.split(':').next().is_some_and(|key| key.contains('\\'))
    };
    let message = "the frontmatter does not parse, but it declares hooks or servers";
    header
        .lines()
        .any(|line| is_key(line) || is_escaped_key(line))
        .then(|| {
            Draft::new(message)
                .exactly_at(fault.position)
                .consequence("should skip the file; read it yourself")
        })
}

pub static INVALID_DEFINITION: Rule = Rule {
    id: "invalid-definition",
    in_check: true,
    shown_in_place: true,
    summary: "The harness skips the file.",
    explanation: "The agent is missing, with at most a line in a log. The usual cause is an unquoted description that \
        holds a colon and a space. Plain documentation, such as a README, is low.",
    advice: "`muster fix` repairs the cases whose meaning is plain.",
    entry: Some(|Subject { entry, .. }, drafts| {
        let is_tried = matches!(entry.status, Status::Invalid | Status::Untrusted);
        let Some(fault) = entry.fault().filter(|fault| {
            is_tried && !matches!(fault.kind, FaultKind::Unchecked | FaultKind::Unreadable)
        }) else {
            return;
        };
        let consequence = match (entry.status, fault.kind) {
            (Status::Untrusted, _) => "would skip the file, once trusted",
            (_, FaultKind::Fatal) => "loads no agent at all",
            _ => "skips the file",
        };
        let draft = Draft::new(fault.cause.clone())
            .exactly_at(fault.position)
            .consequence(consequence)
            .fix(fault.fix.clone());
        drafts.push(if fault.kind == FaultKind::Documentation {
            draft.severity(Severity::Low)
        } else {
            draft
        });
    }),
    catalog: Some(|catalog, drafts| {
        let unlistable = catalog
            .sources
            .iter()
            .find(|source| source.trusted && matches!(source.presence, Presence::Unlistable(_)));
        if let Some((source, loss)) = unlistable.zip(catalog.loss.as_ref()) {
            let draft =
                Draft::new(loss.clone()).in_file(source.path.as_deref().map(Into::into), None);
            drafts.push(
                draft
                    .consequence("skips every definition")
                    .fix("make it a readable folder, or remove it"),
            );
        }
    }),
    ..Rule::BLANK
};

pub static SHADOWED: Rule = Rule {
    id: "shadowed",
    severity: Severity::Medium,
    in_check: true,
    shown_in_place: true,
    summary: "Another definition holds this file's name.",
    explanation: "The `name` field counts, not the file name. The loser is not merged into the winner, so edits to it do nothing.",
    advice: "Rename or remove one of them. `muster show PATH` shows how they differ.",
    entry: Some(|Subject { catalog, entry, .. }, drafts| {
        let Some((definition, winner)) = entry
            .definition()
            .zip(entry.shadowed_by.map(|at| &catalog.entries[at]))
        else {
            return;
        };
        let draft = Draft::new(format!(
            "the name `{}` is held by {}",
            definition.name,
            catalog.place(winner)
        ));
        drafts.push(
            draft
                .at(definition.line_of("name"), "name")
                .consequence(catalog.precedence(winner, entry)),
        );
    }),
    ..Rule::BLANK
};

pub static UNTRUSTED: Rule = Rule {
    id: "untrusted",
    severity: Severity::Medium,
    in_check: true,
    shown_in_place: true,
    summary: "The file is withheld, whole or in part, for lack of trust.",
    explanation: "Without trust Mecatl never opens project files, and withholds the shell, project skills and project \
        memory from the rest. Claude Code drops a project definition's hooks and inline servers.",
    advice: "Run `muster review`, then trust the workspace in the harness. In CI, pass `--trust trusted`.",
    entry: Some(|subject, drafts| {
        if subject.entry.status == Status::Untrusted {
            return drafts.push(
                Draft::new("the workspace is not trusted").consequence("never opens the file"),
            );
        }
        let Some((definition, child)) = subject.live() else {
            return;
        };
        let parts = child
            .parts()
            .filter(|(.., verdict)| verdict.outcome == Outcome::Untrusted)
            .map(|(key, _, verdict)| (key, verdict));
        let tools = child.tools.iter().filter(|tool| {
            tool.verdict.outcome == Outcome::Untrusted
                && matches!(tool.origin, ToolOrigin::Written(_))
        });
        for (key, verdict) in parts.chain(tools.map(|tool| ("tools", &tool.verdict))) {
            drafts.push(
                Draft::new(format!("part of `{key}` is withheld for lack of trust"))
                    .at(definition.line_of(key), key)
                    .because(verdict),
            );
        }
    }),
    ..Rule::BLANK
};

pub static NOT_READ: Rule = Rule {
    id: "not-read",
    severity: Severity::Medium,
    in_check: true,
    shown_in_place: true,
    summary: "A definition is where the harness does not look.",
    explanation: "It is in a folder of a similar name or a subfolder that is not entered, has another extension, or is past \
        Agent V's 64 files a folder.",
    advice: "Move or rename it. `muster list` shows every folder that is read.",
    entry: Some(|Subject { entry, .. }, drafts| {
        let is_meant = entry.definition().is_some()
            || entry
                .file
                .as_ref()
                .is_some_and(|file| file.has_frontmatter() && file.header().contains("\nname:"));
        if let Some(skip) = entry
            .skip
            .as_ref()
            .filter(|skip| is_meant && !skip.fix.is_empty())
        {
            drafts.push(
                Draft::new(skip.why.clone())
                    .consequence("never reads the file")
                    .fix(skip.fix.clone()),
            );
        }
    }),
    ..Rule::BLANK
};
