//! Rules for permissions that are loosened, and limits that do not hold.

use super::execution::first_word;
use super::finding::Draft;
use super::{Rule, Severity, Subject};
use crate::agent::{Abilities, Capability, Effect, Key, Outcome, RemarkKind, ToolOrigin, Verdict};
use crate::text::loose_key;

const LOOSENED: Option<&str> = Some("Permissions and settings");

pub static SETTINGS_OVERRIDE: Rule = Rule {
    id: "settings-override",
    section: LOOSENED,
    summary: "Project settings that run a program, set the environment, loosen permissions, enable plugins or replace the main agent.",
    explanation: "A variable can send your API key to another host, and an allow rule removes the prompt that would have \
        shown you a command. Claude Code's print mode applies project settings without asking.",
    advice: "Check each value. Plugins that come from elsewhere are not examined.",
    power: Some(|power| {
        let Capability::Setting {
            key,
            line,
            effect,
            value,
            runs,
        } = power
        else {
            return None;
        };
        let draft = Draft::new(format!("`{key}` {effect}")).at(*line, first_word(value));
        Some(if *runs {
            draft.running([value.clone()])
        } else {
            draft.showing([value.clone()])
        })
    }),
    ..Rule::BLANK
};

pub static PERMISSION_LOOSENED: Rule = Rule {
    id: "permission-loosened",
    severity: Severity::Medium,
    section: LOOSENED,
    summary: "A definition asks for a looser permission mode.",
    explanation: "With `acceptEdits` a child changes files without asking. Claude Code applies a definition's mode with no trust.",
    advice: "Decide whether this agent should act unasked.",
    entry: Some(|subject, drafts| {
        drafts.extend(subject.remarks(RemarkKind::Loosens).map(Draft::from))
    }),
    ..Rule::BLANK
};

pub static RESTRICTION_IGNORED: Rule = Rule {
    id: "restriction-ignored",
    severity: Severity::Medium,
    section: Some("Limits that do not hold"),
    in_check: true,
    summary: "The file reads as a limit that a harness does not apply.",
    explanation: "`allowedTools` is no key of any harness, `Bash(git:*)` is the whole shell in two of them, and Agent V \
        ignores `disallowedTools`, `permissionMode`, hooks and turn limits. The child can do more than its author meant.",
    advice: "Where you can, put the limit in `tools`, which every harness applies.",
    entry: Some(restrictions),
    ..Rule::BLANK
};

/// Whether a key reads as a limit on the child.
pub fn is_limit(subject: &Subject, key: &Key) -> bool {
    const LIMITS: &[&str] = &[
        "tools",
        "allowedtools",
        "disallowedtools",
        "deniedtools",
        "maxturns",
        "maxtoolcalls",
    ];
    let value = || {
        subject
            .entry
            .file
            .as_ref()
            .map_or("", |file| file.value_at(key.line))
            .trim_matches(['"', '\''])
    };
    match loose_key(&key.name).as_str() {
        "permissionmode" => ["plan", "dontask"].contains(&loose_key(value()).as_str()),
        "hooks" => value().contains("PreToolUse"),
        "readonly" | "disabled" => value() == "true",
        name => LIMITS.contains(&name) && value() != "[]",
    }
}

/// Why a key does nothing, if it does nothing.
pub fn inert(subject: &Subject, key: &Key) -> Option<Verdict> {
    match subject.child.as_ref()?.effect(key) {
        Effect::Ignored(why) => Some(Outcome::Dropped.because(why.clone())),
        Effect::Unrecognised => Some(
            Outcome::Dropped
                .because("unknown key, ignored")
                .suggesting(subject.catalog.harness.table.guess_key(&key.name)),
        ),
        _ => None,
    }
}

fn restrictions(subject: &Subject, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.live() else {
        return;
    };
    drafts.extend(subject.remarks(RemarkKind::Widens).map(Draft::from));
    for key in definition
        .keys
        .iter()
        .filter(|key| *child.effect(key) != Effect::Applied && is_limit(subject, key))
    {
        let Some(mut verdict) = inert(subject, key) else {
            continue;
        };
        if definition.tools.is_none() && loose_key(&key.name).ends_with("tools") {
            verdict.why = format!("{}; no tool limit applies", verdict.why).into();
        }
        drafts.push(
            Draft::new(format!("`{}` reads as a limit", key.name))
                .at(key.line, key.name.clone())
                .because(&verdict),
        );
    }
    let line = definition.line_of("disallowedTools");
    for tool in &child.tools {
        if let ToolOrigin::Disallowed(written) = tool.origin
            && child.granted().any(|granted| granted.name == tool.name)
        {
            let draft =
                Draft::new(format!("`{written}` is disallowed")).at(line, written.to_owned());
            drafts.push(
                draft
                    .consequence(format!("removes nothing; the child keeps {}", tool.name))
                    .fix(format!("write `{}`", tool.name)),
            );
        }
    }
    let bars_writing = ["Write", "Edit"].iter().all(|name| {
        definition
            .disallowed_tools
            .iter()
            .any(|written| written == name)
    });
    let writers = child
        .granted()
        .filter(|tool| tool.abilities.has(Abilities::WRITE));
    if let Some(writer) = writers
        .min_by_key(|tool| !tool.abilities.has(Abilities::RUN))
        .filter(|_| bars_writing)
    {
        let way = if writer.abilities.has(Abilities::RUN) {
            "the shell"
        } else {
            &writer.name
        };
        let draft = Draft::new("Write and Edit are disallowed").at(line, "disallowedTools");
        drafts.push(
            draft
                .consequence(format!("the child can still change files through {way}"))
                .fix("list only reading tools in `tools`"),
        );
    }
}
