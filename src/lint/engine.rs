//! Runs the rules over catalogs, surveys and files.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::finding::{Draft, Finding, Impact, merge};
use super::reads::{Reads, Role};
use super::scripts::Scripts;
use super::{ALL, Rule, Subject, Text, loading};
use crate::agent::{
    Capability, Outcome, Scope, TrustRequirement, Verdict, WithheldWithoutTrust,
    WorkspaceCapability,
};
use crate::base::limits;
use crate::base::parallel;
use crate::catalog::{Catalog, Entry};
use crate::fs::{DirEntry, File};
use crate::text::{Message, Untrusted};
use crate::workspace::Workspace;

/// All that a review found and looked at.
pub struct Examination {
    pub findings: Vec<Finding>,
    pub files: Vec<Arc<DirEntry>>,
    pub guards: Vec<(Arc<Path>, Untrusted)>,
    pub not_examined: Vec<Message>,
}

struct Engine<'a> {
    workspace: &'a Workspace,
    rules: Vec<&'static Rule>,
    is_check: bool,
    is_review: bool,
    scripts: Scripts<'a>,
}

/// Where a draft was made.
#[derive(Clone, Copy)]
struct Place<'a> {
    catalog: &'a Catalog,
    path: Option<&'a Arc<Path>>,
    file: Option<&'a Arc<File>>,
    gate: TrustRequirement,
    base: Option<&'a Path>,
}

/// Faults in the definitions that are the user's to edit, or in just those at `only`.
pub fn check(
    workspace: &Workspace,
    catalogs: &[Catalog],
    only: Option<&[Arc<Path>]>,
) -> Vec<Finding> {
    let engine = Engine::new(workspace, true, false);
    let only: Option<HashSet<&OsStr>> =
        only.map(|paths| paths.iter().map(|path| path.as_os_str()).collect());
    let named = |path: Option<&Path>| {
        only.as_ref()
            .map(|only| path.is_some_and(|path| only.contains(path.as_os_str())))
    };
    let (mut findings, mut reads) = (Vec::new(), Reads::default());
    for catalog in catalogs {
        let wanted = |entry: &Entry| {
            named(entry.path.as_deref()).unwrap_or(catalog.source(entry).scope != Scope::Vendor)
        };
        engine.entries(catalog, wanted, &mut findings, &mut reads);
        findings.extend(
            engine
                .catalog(catalog)
                .into_iter()
                .filter(|finding| named(finding.path.as_deref()) != Some(false)),
        );
    }
    findings.extend(engine.files(&reads));
    merge(findings)
}

/// What the workspace can do. The catalogs must be loaded as if it were trusted.
pub fn review(workspace: &Workspace, catalogs: &[Catalog]) -> Examination {
    let engine = Engine::new(workspace, false, true);
    let (mut findings, mut reads) = (Vec::new(), Reads::default());
    let (mut guards, mut not_examined) = (Vec::new(), Vec::new());
    for catalog in catalogs {
        engine.entries(
            catalog,
            |entry| catalog.is_supplied(entry),
            &mut findings,
            &mut reads,
        );
        findings.extend(engine.catalog(catalog));
        let survey = catalog.behaviour.survey();
        parallel::extend(&mut findings, &survey.grants, |grant| {
            engine.grant(catalog, grant)
        });
        survey
            .files
            .iter()
            .for_each(|(found, gate)| reads.add(found, catalog.harness, *gate));
        reads.add_linked_sources(catalog);
        guards.extend(survey.guards);
        not_examined.extend(survey.not_examined);
    }
    findings
        .iter()
        .for_each(|finding| reads.add_scripts(finding));
    findings.extend(engine.files(&reads));
    // A file from which some harness takes a command has been examined, and is reported already.
    let acting: HashSet<_> = findings
        .iter()
        .filter(|finding| !finding.values().is_empty())
        .map(|finding| finding.path.clone())
        .collect();
    for catalog in catalogs {
        for entry in catalog.entries.iter().filter(|entry| {
            entry.fault().is_some() && catalog.is_supplied(entry) && !acting.contains(&entry.path)
        }) {
            findings.extend(loading::unparsed_powers(entry).map(|draft| {
                engine.finding(engine.place(catalog, entry), &loading::UNCHECKED, draft)
            }));
        }
    }
    Examination {
        findings: merge(findings),
        files: reads.into_found(),
        guards,
        not_examined,
    }
}

/// Everything that either command would say of one entry.
pub fn for_entry(catalog: &Catalog, entry: &Entry) -> Vec<Finding> {
    let engine = Engine::new(&catalog.workspace, true, catalog.is_supplied(entry));
    let (mut findings, mut reads) = (engine.entry(catalog, entry), Reads::default());
    reads.add_entry(catalog, entry);
    findings.extend(engine.files(&reads));
    merge(findings)
}

impl<'a> Engine<'a> {
    fn new(workspace: &'a Workspace, is_check: bool, is_review: bool) -> Self {
        let rules = ALL
            .iter()
            .copied()
            .filter(|rule| (is_check && rule.in_check) || (is_review && rule.section.is_some()))
            .collect();
        Self {
            workspace,
            rules,
            is_check,
            is_review,
            scripts: Scripts::new(workspace),
        }
    }

    fn place<'p>(&self, catalog: &'p Catalog, entry: &'p Entry) -> Place<'p> {
        let file = entry
            .showable_file()
            .filter(|file| self.is_check || !file.outside);
        Place {
            catalog,
            path: entry.path.as_ref(),
            file,
            gate: catalog.source(entry).gate(),
            base: None,
        }
    }

    fn entries(
        &self,
        catalog: &Catalog,
        wanted: impl Fn(&Entry) -> bool,
        findings: &mut Vec<Finding>,
        reads: &mut Reads,
    ) {
        let entries: Vec<&Entry> = catalog
            .entries
            .iter()
            .filter(|entry| wanted(entry))
            .collect();
        parallel::extend(findings, &entries, |entry| self.entry(catalog, entry));
        entries
            .iter()
            .for_each(|entry| reads.add_entry(catalog, entry));
    }

    fn entry(&self, catalog: &Catalog, entry: &Entry) -> Vec<Finding> {
        let (subject, place) = (Subject::new(catalog, entry), self.place(catalog, entry));
        let (mut findings, mut drafts) = (Vec::new(), Vec::new());
        for (rule, check) in self
            .rules
            .iter()
            .filter_map(|rule| Some((rule, rule.entry?)))
        {
            check(&subject, &mut drafts);
            findings.extend(
                drafts
                    .drain(..)
                    .map(|draft| self.finding(place, rule, draft)),
            );
        }
        if let Some(child) = subject.child.as_ref().filter(|_| self.is_review) {
            // Settings that switch a hook off are the workspace's to write, so they hide nothing.
            let could_act =
                |verdict: &Verdict| !matches!(verdict.outcome, Outcome::Dropped | Outcome::Missing);
            let hooks = child.hooks.iter().filter(|(_, verdict)| could_act(verdict));
            let hooks = hooks.map(|(hook, verdict)| (Capability::Hook((*hook).clone()), verdict));
            let servers = child
                .servers
                .iter()
                .filter(|(server, _)| server.transport.is_inline());
            let servers = servers.map(|(server, verdict)| {
                (Capability::Server(server.clone().into_owned()), verdict)
            });
            let gate =
                if catalog.source(entry).withheld_without_trust == WithheldWithoutTrust::Nothing {
                    TrustRequirement::AppliesAlready
                } else {
                    TrustRequirement::NeedsTrust
                };
            findings.extend(hooks.chain(servers).flat_map(|(power, verdict)| {
                self.power(Place { gate, ..place }, &power, &verdict.why)
            }));
        }
        if let Some(name) = entry.name().filter(|_| entry.path.is_none()) {
            findings.iter_mut().for_each(|finding| {
                finding.message = format!("`{name}`: {}", finding.message).into()
            });
        }
        findings
    }

    fn catalog(&self, catalog: &Catalog) -> Vec<Finding> {
        let place = Place {
            catalog,
            path: None,
            file: None,
            gate: TrustRequirement::AppliesAlready,
            base: None,
        };
        let (mut findings, mut drafts) = (Vec::new(), Vec::new());
        for (rule, check) in self
            .rules
            .iter()
            .filter_map(|rule| Some((rule, rule.catalog?)))
        {
            check(catalog, &mut drafts);
            findings.extend(
                drafts
                    .drain(..)
                    .map(|draft| self.finding(place, rule, draft)),
            );
        }
        findings
    }

    fn grant(&self, catalog: &Catalog, grant: &WorkspaceCapability) -> Vec<Finding> {
        let file = self
            .workspace
            .files
            .text(&grant.path)
            .filter(|file| !file.outside);
        let place = Place {
            catalog,
            path: Some(&grant.path),
            file: file.as_ref(),
            gate: grant.gate,
            base: grant.base.as_deref(),
        };
        self.power(place, &grant.power, &grant.when)
    }

    fn power(&self, place: Place, power: &Capability, when: &Message) -> Vec<Finding> {
        let drafts = self
            .rules
            .iter()
            .filter_map(|rule| Some((rule, rule.power?(power)?)));
        drafts
            .map(|(rule, draft)| self.finding(place, rule, draft.consequence(when.clone())))
            .collect()
    }

    fn files(&self, reads: &Reads) -> Vec<Finding> {
        let workspace = self.workspace;
        reads
            .files
            .iter()
            .for_each(|read| _ = workspace.files.reserve(&read.found));
        let found = parallel::map(&reads.files, parallel::MANY_FILES, |read| {
            let may_show = |file: &Arc<File>| {
                (!file.outside || (self.is_check && file.has_frontmatter()))
                    && (read.role == Role::Definition || !crate::fs::is_private(&file.path))
            };
            let file = workspace.files.read(&read.found).ok().filter(may_show);
            let text = Text {
                workspace,
                found: &read.found,
                file: file.as_deref(),
                role: read.role,
            };
            let (mut findings, mut drafts) = (Vec::new(), Vec::new());
            for (rule, check) in self
                .rules
                .iter()
                .filter_map(|rule| Some((rule, rule.file?)))
            {
                check(&text, &mut drafts);
                for mut draft in drafts.drain(..) {
                    let location = draft
                        .elsewhere
                        .take()
                        .unwrap_or_else(|| (Some(read.found.path.clone()), file.clone()));
                    let impacts = read.readers.iter().map(|&(harness, gate)| Impact {
                        harness,
                        consequence: "".into(),
                        gate,
                    });
                    findings.push(draft.complete(rule, location, impacts.collect(), Vec::new()));
                }
            }
            findings
        });
        found.into_iter().flatten().collect()
    }

    fn finding(&self, place: Place, rule: &'static Rule, mut draft: Draft) -> Finding {
        let (path, file) = draft
            .elsewhere
            .take()
            .unwrap_or_else(|| (place.path.cloned(), place.file.cloned()));
        let commands = draft.values.iter().filter(|_| draft.runs);
        let scripts: Vec<_> = commands
            .flat_map(|command| self.scripts.named(command.raw(), place.base))
            .collect();
        if scripts.len() >= limits::SCRIPTS_PER_COMMAND {
            draft.consequence = format!(
                "{}; scripts past the first {} are not examined",
                draft.consequence,
                limits::SCRIPTS_PER_COMMAND
            )
            .into();
        }
        let is_outside = || {
            path.as_ref()
                .and_then(|path| self.workspace.files.find(path))
                .is_some_and(|found| found.outside.is_some() && found.is_file())
        };
        if file.is_none() && rule.section.is_some() && is_outside() {
            draft.message = format!(
                "{} Its text is outside the workspace, and is not shown.",
                rule.summary
            )
            .into();
            (draft.values, draft.consequence) = (Vec::new(), "".into());
        }
        let consequence = std::mem::take(&mut draft.consequence);
        let impact = Impact {
            harness: place.catalog.harness,
            consequence,
            gate: draft.gate.unwrap_or(place.gate),
        };
        draft.complete(rule, (path, file), vec![impact], scripts)
    }
}
