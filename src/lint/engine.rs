//! Runs the rules' checks on one thing at a time, and turns their drafts into findings.

use super::finding::Cause;
use crate::base::shared::{Pool, Shared};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::{Draft, ValueKind};
use super::finding::{Evidence, Finding, Impact};
use super::reads::Read;
use super::rule::{Check, Rule, Section};
use super::rules;
use super::subject::{Subject, Text};
use crate::agent::{Capability, Child, Outcome, Source, TrustRequirement, WorkspaceCapability};
use crate::base::limits;
use crate::catalog::{Catalog, Entry};
use crate::fs::{File, Hidden, ShowAs};
use crate::harness::Program;
use crate::reach::{Finder, Reach, Tracer};
use crate::text::{Message, Untrusted};
use crate::workspace::Workspace;

/// Which rules run, and for whom.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Faults, for the author of a definition.
    Check,
    /// Capabilities, for someone who decides whether to trust a workspace.
    Review,
}

/// The rules of one purpose, ready to run in one workspace.
pub(super) struct Engine<'a> {
    workspace: &'a Workspace,
    purpose: Purpose,
    rules: Vec<&'static Rule>,
    tracer: Tracer<'a>,
    causes: Pool<Cause>,
}

/// What a check was looking at when it made a draft.
#[derive(Clone, Copy)]
struct Context<'a> {
    path: Option<&'a Arc<Path>>,
    file: Option<&'a Arc<File>>,
    capacity: ShowAs,
    readers: &'a [(Program, TrustRequirement)],
    /// A folder besides the workspace from which a command may name scripts.
    base: Option<&'a Path>,
}

impl<'a> Context<'a> {
    /// For something that is in no one file.
    fn new(readers: &'a [(Program, TrustRequirement)]) -> Self {
        Self {
            path: None,
            file: None,
            capacity: ShowAs::Text,
            readers,
            base: None,
        }
    }
}

impl<'a> Engine<'a> {
    pub(super) fn new(workspace: &'a Workspace, purpose: Purpose) -> Self {
        let mut rules = rules::ALL.to_vec();
        rules.retain(|rule| match purpose {
            Purpose::Check => rule.is_in_check(),
            Purpose::Review => rule.section().is_some(),
        });
        Self {
            workspace,
            purpose,
            rules,
            tracer: Tracer::new(workspace),
            causes: Pool::default(),
        }
    }

    /// What looks up the files that commands name.
    pub(super) fn finder(&self) -> &Finder<'a> {
        &self.tracer.finder
    }

    /// The findings of one entry. A review includes its hooks and inline servers.
    pub(super) fn entry(&self, catalog: &Catalog, entry: &Entry) -> Vec<Finding> {
        if self.purpose == Purpose::Check && is_config_problem(catalog, entry) {
            return Vec::new();
        }
        let subject = Subject::new(catalog, entry);
        let source = catalog.source(entry);
        let readers = [(catalog.harness.program(), source.requirement())];
        let context = Context {
            path: entry.path.as_ref(),
            file: entry.file.as_ref(),
            capacity: self.capacity(entry.definition().is_some()),
            ..Context::new(&readers)
        };
        let mut findings = self.run(context, |check, drafts| {
            if let Check::Entry(check) = check {
                check(&subject, drafts);
            }
        });
        if self.purpose == Purpose::Review
            && let Some((_, child)) = subject.callable()
        {
            findings.extend(self.hooks_and_servers(
                context,
                catalog.harness.program(),
                source,
                child,
            ));
        }
        for finding in &mut findings {
            name_definition(finding, entry);
        }
        findings
    }

    /// The finding for an entry that does not parse, and whose text seems to declare something that runs.
    pub(super) fn unparsed(&self, catalog: &Catalog, entry: &Entry) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let Some(draft) = rules::unchecked::unparsed_capabilities(catalog, entry) {
            let readers = [(
                catalog.harness.program(),
                catalog.source(entry).requirement(),
            )];
            let context = Context {
                path: entry.path.as_ref(),
                file: entry.file.as_ref(),
                ..Context::new(&readers)
            };
            self.complete(context, &rules::unchecked::RULE, draft, &mut findings);
        }
        findings
    }

    /// The findings that concern a harness's whole catalog.
    pub(super) fn catalog(&self, catalog: &Catalog) -> Vec<Finding> {
        let readers = [(catalog.harness.program(), TrustRequirement::None)];
        self.run(Context::new(&readers), |check, drafts| {
            if let Check::Catalog(check) = check {
                check(catalog, drafts);
            }
        })
    }

    /// The findings of one hook, server or setting from a harness's survey.
    pub(super) fn surveyed(&self, program: Program, found: &WorkspaceCapability) -> Vec<Finding> {
        let file = self.workspace.files.text(&found.path);
        let readers = [(program, found.requirement)];
        let context = Context {
            path: Some(&found.path),
            file: file.as_ref(),
            base: found.base.as_deref(),
            ..Context::new(&readers)
        };
        self.capability(context, &found.capability, &found.when)
    }

    /// The findings in the text of one file, whoever reads it.
    pub(super) fn file(&self, read: &Read) -> Vec<Finding> {
        if read.is_only_watched() {
            return Vec::new();
        }
        let file = self.workspace.files.read(&read.dir_entry).ok();
        let context = Context {
            path: Some(&read.dir_entry.path),
            file: file.as_ref(),
            capacity: self.capacity(read.holds_agent),
            ..Context::new(&read.readers)
        };
        let shown = file
            .as_ref()
            .and_then(|file| file.show(context.capacity).ok());
        let text = Text {
            workspace: self.workspace,
            dir_entry: &read.dir_entry,
            file: shown.as_deref(),
            used_as: read.used_as,
        };
        let mut findings = self.run(context, |check, drafts| {
            if let Check::File(check) = check {
                check(&text, drafts);
            }
        });
        for finding in &mut findings {
            finding.cause.subfolder = read.subfolder.clone();
        }
        findings
    }

    /// A review never shows what a link leads to, even if that loads as an agent.
    fn capacity(&self, holds_agent: bool) -> ShowAs {
        match self.purpose {
            Purpose::Check if holds_agent => ShowAs::Agent,
            _ => ShowAs::Text,
        }
    }

    fn hooks_and_servers(
        &self,
        context: Context<'_>,
        program: Program,
        source: &Source,
        child: &Child<'_>,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        let readers = &[(program, source.requirement_for_hooks())];
        let context = Context { readers, ..context };
        for (hook, verdict) in &child.hooks {
            // A hook that settings switch off is reported, since the workspace can write those settings.
            if !matches!(verdict.outcome, Outcome::Dropped | Outcome::Missing) {
                let capability = Capability::Hook((*hook).clone());
                findings.extend(self.capability(context, &capability, &verdict.why));
            }
        }
        let readers = &[(program, source.requirement_for_servers())];
        let context = Context { readers, ..context };
        for (server, verdict) in &child.servers {
            if server.transport.is_inline() {
                let capability = Capability::Server(server.clone().into_owned());
                findings.extend(self.capability(context, &capability, &verdict.why));
            }
        }
        // An agent's own hooks and servers wait until it is called.
        for evidence in findings
            .iter_mut()
            .filter_map(|finding| finding.evidence.as_mut())
        {
            if evidence.section == Some(Section::Opening) {
                evidence.section = Some(Section::Commands);
            }
        }
        findings
    }

    fn capability(
        &self,
        context: Context<'_>,
        capability: &Capability,
        when: &Message,
    ) -> Vec<Finding> {
        self.run(context, |check, drafts| {
            if let Check::Capability(check) = check
                && let Some(draft) = check(capability)
            {
                drafts.push(draft.consequence(when.clone()));
            }
        })
    }

    /// Offers every check of every rule to `apply`, and completes the drafts that it makes.
    fn run(&self, context: Context<'_>, apply: impl Fn(&Check, &mut Vec<Draft>)) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut drafts = Vec::new();
        for rule in &self.rules {
            for check in rule.checks {
                apply(check, &mut drafts);
            }
            for draft in drafts.drain(..) {
                self.complete(context, rule, draft, &mut findings);
            }
        }
        findings
    }

    fn complete(
        &self,
        context: Context<'_>,
        rule: &'static Rule,
        mut draft: Draft,
        findings: &mut Vec<Finding>,
    ) {
        let rule = if draft.is_unchecked {
            &rules::unchecked::RULE
        } else {
            rule
        };
        let (path, shown) = match draft.path.take() {
            Some(other) => {
                let file = self.workspace.files.text(&other);
                (Some(other), file.map(|file| file.show(ShowAs::Text)))
            }
            None => (
                context.path.cloned(),
                context.file.map(|file| file.show(context.capacity)),
            ),
        };
        if draft.value_kind == ValueKind::OwnFile
            && let Some(name) = path.as_deref().and_then(Path::file_name)
        {
            draft.values = vec![Untrusted::command(name.to_string_lossy())];
        }
        let reach = self.reach_of(&draft, path.as_deref(), context.base);
        if reach.as_ref().is_some_and(|reach| reach.is_cut_short) {
            let cause = format!(
                "a command names more than muster's limit of {} scripts",
                limits::SCRIPTS_PER_COMMAND
            );
            self.complete(
                context,
                rule,
                Draft::unchecked(cause).in_file(path.clone()),
                findings,
            );
        }
        if matches!(shown, Some(Err(Hidden::Outside))) && rules::quotes_its_file(rule) {
            // The message and the values come from a file that may be any of the user's private ones.
            draft.message = format!(
                "{} The file is outside the workspace, so its text is not shown.",
                rule.summary
            )
            .into();
            draft.values.clear();
            draft.label = Message::default();
            draft.consequence = Message::default();
        }
        let file = shown.and_then(Result::ok);
        let impacts = context
            .readers
            .iter()
            .map(|&(program, requirement)| Impact {
                program,
                consequence: draft.consequence.clone(),
                requirement: draft.requirement.unwrap_or(requirement),
            });
        let has_evidence = !draft.values.is_empty() || reach.is_some();
        let position = draft.position(file.as_deref()).filter(|_| path.is_some());
        let mut cause = Shared::from(Cause {
            kind: draft.kind,
            impacts: impacts.collect(),
            subject: draft.subject,
            message: draft.message,
            fix: draft.fix,
            key_path: None,
            subfolder: draft.subfolder,
        });
        self.causes.share(&mut cause);
        findings.push(Finding {
            rule,
            cause,
            severity: draft.severity.unwrap_or(rule.severity),
            position,
            is_newly_examined: false,
            needs_any_case: false,
            path,
            file,
            evidence: has_evidence.then(|| {
                Box::new(Evidence {
                    section: draft.section,
                    label: draft.label,
                    values: draft.values,
                    reach,
                })
            }),
        });
    }

    fn reach_of(&self, draft: &Draft, path: Option<&Path>, base: Option<&Path>) -> Option<Reach> {
        let mut folders: Vec<PathBuf> = base.into_iter().map(Path::to_owned).collect();
        folders.extend(draft.folder.clone());
        match draft.value_kind {
            ValueKind::Plain => None,
            ValueKind::Command => Some(self.tracer.trace(&draft.values, &folders)),
            ValueKind::Module => Some(self.tracer.trace_modules(&draft.values, &folders)),
            ValueKind::OwnFile => Some(self.tracer.trace_file(path?)),
        }
    }
}

/// Whether the entry's fault is that of a settings file, which is reported for the catalog.
fn is_config_problem(catalog: &Catalog, entry: &Entry) -> bool {
    let Some(fault) = entry.fault() else {
        return false;
    };
    let mut problems = catalog.config_problems().iter();
    problems.any(|problem| entry.is_at(&problem.path) && problem.cause == fault.cause)
}

/// Says which definition a finding is about, where its path does not.
fn name_definition(finding: &mut Finding, entry: &Entry) {
    match (&entry.path, entry.name()) {
        (None, Some(name)) => {
            finding.cause.key_path = Some(name.raw().into());
            finding.cause.message = format!("`{name}`: {}", finding.cause.message).into();
        }
        // Any change gives the finding a cause of its own, so none is made without need.
        _ if entry.key_path().is_none() => {}
        _ => finding.cause.key_path = entry.key_path().map(Box::from),
    }
}
