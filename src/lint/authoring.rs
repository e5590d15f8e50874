//! Rules for parts of a file that do not reach the child.

use super::finding::Draft;
use super::permissions::{inert, is_limit};
use super::{Rule, Severity, Subject};
use crate::agent::{Effect, Outcome, RemarkKind, Tool, ToolOrigin, estimate_tokens};
use crate::catalog::{Catalog, Status};

/// Where Claude Code is reported to start warning.
const ROSTER_TOKENS: usize = 15_000;

pub static NO_TOOLS: Rule = Rule {
    id: "no-tools",
    in_check: true,
    summary: "The child would have no tools though the file lists some, or the call would be refused for it.",
    explanation: "A child with no working tools can invent its results, so the run looks successful.",
    advice: "Correct the names. `muster show NAME` says what each becomes.",
    entry: Some(|subject, drafts| {
        let Some((definition, child)) = subject.live() else {
            return;
        };
        let is_usable =
            |tool: &Tool| tool.verdict.takes_effect() || tool.verdict.outcome == Outcome::Untrusted;
        if definition
            .tools
            .as_ref()
            .is_some_and(|tools| !tools.is_empty())
            && !child.tools.iter().any(is_usable)
        {
            let consequence = if child.refusal.is_some() {
                "refuses every call to this agent"
            } else {
                "starts a child with no tools"
            };
            drafts.push(
                Draft::new("nothing in `tools` reaches the child")
                    .at(definition.line_of("tools"), "tools")
                    .consequence(consequence),
            );
        }
    }),
    ..Rule::BLANK
};

pub static TOOL_DROPPED: Rule = Rule {
    id: "tool-dropped",
    severity: Severity::Medium,
    in_check: true,
    shown_in_place: true,
    summary: "A listed tool does not reach the child.",
    explanation: "The name is misspelt, retired, another product's or never given to a child. Claude Code also leaves out \
        Glob and Grep when the child has Bash.",
    advice: "Correct the name, or remove the entry if no other harness needs it.",
    entry: Some(|subject, drafts| {
        let Some((definition, child)) = subject.live() else {
            return;
        };
        for tool in child
            .tools
            .iter()
            .filter(|tool| tool.verdict.outcome == Outcome::Dropped)
        {
            let ToolOrigin::Written(written) = tool.origin else {
                continue;
            };
            let draft = Draft::new(["the tool `", written, "` is dropped"].concat());
            drafts.push(
                draft
                    .at(definition.line_of("tools"), written.to_owned())
                    .because(&tool.verdict),
            );
        }
    }),
    ..Rule::BLANK
};

pub static MISSING_REFERENCE: Rule = Rule {
    id: "missing-reference",
    severity: Severity::Medium,
    in_check: true,
    shown_in_place: true,
    summary: "A skill, MCP server or memory that the file names is not found, or is rejected.",
    explanation: "The child starts without it, and nothing says so.",
    advice: "Correct the name, or install what it refers to.",
    entry: Some(|subject, drafts| {
        let Some((definition, child)) = subject.live() else {
            return;
        };
        for (key, name, verdict) in child.parts().filter(|(key, _, verdict)| {
            *key != "hooks" && matches!(verdict.outcome, Outcome::Missing | Outcome::Dropped)
        }) {
            let line = definition
                .key(key)
                .map_or(definition.line_of("tools"), |key| key.line);
            let noun = if key == "skills" {
                "skill"
            } else if key == "memory" {
                "memory"
            } else {
                "MCP server"
            };
            drafts.push(
                Draft::new(format!("{noun} `{name}` does not reach the child"))
                    .at(line, name.to_owned())
                    .because(verdict),
            );
        }
    }),
    ..Rule::BLANK
};

pub static TRUNCATED: Rule = Rule {
    id: "truncated",
    severity: Severity::Medium,
    in_check: true,
    summary: "The description or the instructions are cut.",
    explanation: "Mecatl caps descriptions at 2,000 bytes and bodies at 32 KiB. Agent V caps bodies at 32,000 code units \
        and reads one line of a wrapped value. Claude Code ends the frontmatter at any `---`.",
    advice: "Shorten the text. `muster preview NAME` marks each cut.",
    entry: Some(|subject, drafts| drafts.extend(subject.remarks(RemarkKind::Cut).map(Draft::from))),
    ..Rule::BLANK
};

pub static MODEL_FALLBACK: Rule = Rule {
    id: "model-fallback",
    severity: Severity::Medium,
    in_check: true,
    shown_in_place: true,
    summary: "The file's model or provider does not resolve.",
    explanation: "`sonnet` means the parent's model in Mecatl unless an alias binds it, and needs a saved key in Agent V. \
        Claude Code sends any other text as a model id.",
    advice: "`muster preview NAME` lists every input to the choice. Say which keys are saved with `--has-key`.",
    entry: Some(|subject, drafts| {
        let Some((definition, (key, verdict))) = subject
            .live()
            .and_then(|(definition, child)| Some((definition, child.model.fallback.as_ref()?)))
        else {
            return;
        };
        drafts.push(
            Draft::new(format!("`{key}` does not resolve as written"))
                .at(definition.line_of(key), *key)
                .because(verdict),
        );
    }),
    ..Rule::BLANK
};

pub static FIELD_IGNORED: Rule = Rule {
    id: "field-ignored",
    severity: Severity::Low,
    in_check: true,
    shown_in_place: true,
    summary: "A key has no effect in this harness.",
    explanation: "It belongs to another product, is misspelt, has a value that is not accepted, or is a hook that never fires.",
    advice: "Remove it, unless it is there for another tool.",
    entry: Some(ignored_fields),
    ..Rule::BLANK
};

fn ignored_fields(subject: &Subject, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.live() else {
        return;
    };
    for key in definition
        .keys
        .iter()
        .filter(|key| *child.effect(key) != Effect::Applied)
    {
        if let Some(verdict) = inert(subject, key).filter(|_| !is_limit(subject, key)) {
            drafts.push(
                Draft::new(["`", &key.name, "` has no effect"].concat())
                    .at(key.line, key.name.clone())
                    .because(&verdict),
            );
        }
    }
    for (hook, verdict) in child
        .hooks
        .iter()
        .filter(|(_, verdict)| verdict.outcome == Outcome::Dropped)
    {
        drafts.push(
            Draft::new(format!("the hook `{}` has no effect", hook.event))
                .at(hook.line, "")
                .because(verdict),
        );
    }
}

pub static FRAGILE_YAML: Rule = Rule {
    id: "fragile-yaml",
    severity: Severity::Low,
    in_check: true,
    summary: "The frontmatter is not valid YAML, and loads only because the harness repairs it.",
    explanation: "Claude Code's repair rewrites every line, so adding a block or a comment elsewhere can break the file \
        or change its tools. Mecatl skips it.",
    advice: "Quote the value. `muster fix --harness all` does so where that changes nothing else.",
    entry: Some(|subject, drafts| {
        drafts.extend(subject.remarks(RemarkKind::Fragile).map(Draft::from))
    }),
    ..Rule::BLANK
};

pub static ROSTER_SIZE: Rule = Rule {
    id: "roster-size",
    severity: Severity::Low,
    in_check: true,
    summary: "All descriptions together crowd the parent's context.",
    explanation: "The parent is sent every agent's description with each request. This is reported past about 15,000 \
        tokens, at the largest description.",
    advice: "Keep a description to when the agent should be used, and move examples into the body.",
    catalog: Some(roster_size),
    ..Rule::BLANK
};

fn roster_size(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let active = catalog
        .entries
        .iter()
        .filter(|entry| entry.status == Status::Active)
        .filter_map(|entry| Some((entry, entry.definition()?)));
    let bytes: usize = active
        .clone()
        .map(|(_, definition)| definition.description.raw().len())
        .sum();
    let tokens = estimate_tokens(
        catalog
            .harness
            .max_roster_bytes
            .map_or(bytes, |max| bytes.min(max)),
    );
    if let Some((entry, definition)) = active
        .max_by_key(|(_, definition)| definition.description.raw().len())
        .filter(|_| tokens > ROSTER_TOKENS)
    {
        let draft = Draft::new("descriptions crowd the parent's context, and this is the largest")
            .in_file(entry.path.clone(), entry.file.as_ref());
        drafts.push(
            draft
                .at(definition.line_of("description"), "description")
                .consequence(format!(
                    "{bytes} bytes in all, an estimated {tokens} tokens"
                )),
        );
    }
}
