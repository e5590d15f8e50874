//! Runs the rules over catalogs, surveys and files.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::finding::{Draft, Evidence, Finding, Impact, Spot, merge};
use super::{ALL, Rule, Subject, Text, loading, scripts};
use crate::catalog::{Catalog, Entry, Status};
use crate::context::Context;
use crate::harness::Harness;
use crate::model::{Fate, Gate, Gating, Grant, Power, Scope, Verdict};
use crate::parallel;
use crate::source::{File, Found};
use crate::text::{Foreign, Words};

/// All that a review found and looked at.
pub struct Examination {
    pub findings: Vec<Finding>,
    pub files: Vec<Arc<Found>>,
    pub not_examined: Vec<Words>,
}

#[derive(Clone, Copy)]
struct Job {
    check: bool,
    review: bool,
}

impl Job {
    fn rules(self) -> impl Iterator<Item = &'static Rule> {
        ALL.iter().copied().filter(move |rule| (self.check && rule.in_check) || (self.review && rule.section.is_some()))
    }
}

/// Faults in the definitions that are the user's to edit, or in just those at `only`.
pub fn check(catalogs: &[Catalog], only: Option<&[Arc<Path>]>) -> Vec<Finding> {
    let job = Job { check: true, review: false };
    let only: Option<HashSet<&OsStr>> = only.map(|paths| paths.iter().map(|path| path.as_os_str()).collect());
    let named =
        |path: Option<&Path>| only.as_ref().map(|only| path.is_some_and(|path| only.contains(path.as_os_str())));
    let (mut findings, mut reads) = (Vec::new(), Reads::default());
    for catalog in catalogs {
        let wanted =
            |entry: &Entry| named(entry.path.as_deref()).unwrap_or(catalog.source(entry).scope != Scope::Vendor);
        of_entries(job, catalog, wanted, &mut findings, &mut reads);
        findings.extend(
            of_catalog(job, catalog).into_iter().filter(|finding| named(finding.path.as_deref()) != Some(false)),
        );
    }
    findings.extend(catalogs.first().map(|catalog| reads.examine(job, &catalog.context)).unwrap_or_default());
    merge(findings)
}

/// What the workspace can do. The catalogs must be loaded as if it were trusted.
pub fn review<'a>(catalogs: impl IntoIterator<Item = &'a Catalog>, context: &Context) -> Examination {
    let job = Job { check: false, review: true };
    let (mut findings, mut reads, mut not_examined) = (Vec::new(), Reads::default(), Vec::new());
    let mut unparsed: Vec<Finding> = Vec::new();
    for catalog in catalogs {
        of_entries(job, catalog, |entry| catalog.is_supplied(entry), &mut findings, &mut reads);
        findings.extend(of_catalog(job, catalog));
        for entry in catalog.entries.iter().filter(|entry| entry.fault().is_some() && catalog.is_supplied(entry)) {
            let file = entry.file.as_ref().filter(|file| !file.outside);
            let place =
                Place { catalog, path: entry.path.as_ref(), file, gate: whole_file_gate(catalog, entry), base: None };
            unparsed.extend(loading::unparsed_powers(entry).map(|draft| place.finding(&loading::UNCHECKED, draft)));
        }
        let survey = catalog.behaviour.survey();
        findings.extend(
            parallel::map(&survey.grants, parallel::MANY_FILES, |grant| of_grant(job, catalog, grant))
                .into_iter()
                .flatten(),
        );
        survey.files.iter().for_each(|(found, gate)| reads.add(found, catalog.harness, *gate, false));
        not_examined.extend(survey.not_examined);
    }
    for finding in &findings {
        for (script, impact) in
            finding.scripts().iter().flat_map(|script| finding.impacts.iter().map(move |impact| (script, impact)))
        {
            reads.add(script, impact.harness, impact.gate, false);
        }
    }
    findings.extend(reads.examine(job, context));
    // A file that some harness parses has been examined.
    let acting: HashSet<_> =
        findings.iter().filter(|finding| !finding.values().is_empty()).map(|finding| finding.path.clone()).collect();
    findings.extend(unparsed.into_iter().filter(|finding| !acting.contains(&finding.path)));
    Examination {
        findings: merge(findings),
        files: reads.files.into_iter().map(|read| read.found).collect(),
        not_examined,
    }
}

/// Everything that either command would say of one entry.
pub fn for_entry(catalog: &Catalog, entry: &Entry) -> Vec<Finding> {
    let job = Job { check: true, review: catalog.is_supplied(entry) };
    let (mut findings, mut reads) = (of_entry(job, catalog, entry), Reads::default());
    reads.add_entry(catalog, entry);
    findings.extend(reads.examine(job, &catalog.context));
    merge(findings)
}

fn of_entries(
    job: Job,
    catalog: &Catalog,
    wanted: impl Fn(&Entry) -> bool,
    findings: &mut Vec<Finding>,
    reads: &mut Reads,
) {
    // A workspace's skill runs its commands for the user's own agents too.
    let pulls_in =
        |entry: &Entry| job.review && entry.definition().is_some_and(|definition| !definition.skills.is_empty());
    let entries: Vec<(&Entry, bool)> = catalog
        .entries
        .iter()
        .map(|entry| (entry, wanted(entry)))
        .filter(|(entry, wanted)| *wanted || pulls_in(entry))
        .collect();
    let found = parallel::map(&entries, parallel::MANY_FILES, |(entry, wanted)| {
        let mut found = of_entry(job, catalog, entry);
        found.retain(|finding| *wanted || finding.path != entry.path);
        found
    });
    findings.reserve(found.iter().map(Vec::len).sum());
    findings.extend(found.into_iter().flatten());
    entries.iter().filter(|(_, wanted)| *wanted).for_each(|(entry, _)| reads.add_entry(catalog, entry));
}

fn whole_file_gate(catalog: &Catalog, entry: &Entry) -> Gate {
    if catalog.source(entry).gating == Gating::Everything { Gate::NeedsTrust } else { Gate::AppliesAlready }
}

fn of_entry(job: Job, catalog: &Catalog, entry: &Entry) -> Vec<Finding> {
    let subject = Subject::new(catalog, entry);
    let file = entry.showable_file().filter(|file| job.check || !file.outside);
    let place = Place { catalog, path: entry.path.as_ref(), file, gate: whole_file_gate(catalog, entry), base: None };
    let (mut findings, mut drafts) = (Vec::new(), Vec::new());
    for rule in job.rules() {
        rule.entry.inspect(|check| check(&subject, &mut drafts));
        findings.extend(drafts.drain(..).map(|draft| place.finding(rule, draft)));
    }
    if let Some(child) = subject.child.as_ref().filter(|_| job.review) {
        // Settings that switch a hook off are the workspace's to write, so they hide nothing.
        let could_act = |verdict: &Verdict| !matches!(verdict.fate, Fate::Dropped | Fate::Missing);
        let hooks = child
            .hooks
            .iter()
            .filter(|(_, verdict)| could_act(verdict))
            .map(|(hook, verdict)| (Power::Hook((*hook).clone()), verdict));
        let servers = child.servers.iter().filter(|(server, _)| server.reach.is_inline());
        let servers = servers.map(|(server, verdict)| (Power::Server(server.clone().into_owned()), verdict));
        let gate =
            if catalog.source(entry).gating == Gating::Nothing { Gate::AppliesAlready } else { Gate::NeedsTrust };
        for (power, verdict) in hooks.chain(servers) {
            findings.extend(Place { gate, ..place }.power(job, &power, &verdict.why));
        }
    }
    if let Some(name) = entry.name().filter(|_| entry.path.is_none()) {
        findings
            .iter_mut()
            .filter(|finding| finding.path.is_none())
            .for_each(|finding| finding.message = format!("`{name}`: {}", finding.message).into());
    }
    findings
}

fn of_catalog(job: Job, catalog: &Catalog) -> Vec<Finding> {
    let (mut findings, mut drafts) = (Vec::new(), Vec::new());
    for rule in job.rules() {
        rule.catalog.inspect(|check| check(catalog, &mut drafts));
        for draft in drafts.drain(..) {
            let entry = draft.elsewhere.as_ref().and_then(|(path, _)| catalog.entry_at(path.as_ref()?));
            let gate = entry.map_or(catalog.harness.runs_git.0, |at| whole_file_gate(catalog, &catalog.entries[at]));
            findings.push(Place { catalog, path: None, file: None, gate, base: None }.finding(rule, draft));
        }
    }
    findings
}

fn of_grant(job: Job, catalog: &Catalog, grant: &Grant) -> Vec<Finding> {
    let file = catalog.context.files.text(&grant.path).filter(|file| !file.outside);
    let place =
        Place { catalog, path: Some(&grant.path), file: file.as_ref(), gate: grant.gate, base: grant.base.as_deref() };
    place.power(job, &grant.power, &grant.when)
}

#[derive(Clone, Copy)]
struct Place<'a> {
    catalog: &'a Catalog,
    path: Option<&'a Arc<Path>>,
    file: Option<&'a Arc<File>>,
    gate: Gate,
    base: Option<&'a Path>,
}

impl Place<'_> {
    fn power(self, job: Job, power: &Power, when: &Words) -> Vec<Finding> {
        let drafts = job.rules().filter_map(|rule| Some((rule, rule.power?(power)?)));
        drafts.map(|(rule, draft)| self.finding(rule, draft.so(when.clone()))).collect()
    }

    fn finding(self, rule: &'static Rule, mut draft: Draft) -> Finding {
        let context = &self.catalog.context;
        let (path, file) = draft.elsewhere.take().unwrap_or_else(|| (self.path.cloned(), self.file.cloned()));
        let commands = draft.values.iter().filter(|_| draft.runs);
        let scripts: Vec<_> = commands.flat_map(|command| scripts::named(context, command.raw(), self.base)).collect();
        let is_outside =
            || path.as_ref().and_then(|path| context.files.find(path)).is_some_and(|found| found.outside.is_some());
        if file.is_none() && rule.section.is_some() && is_outside() {
            draft.message = format!("{} Its text is outside the workspace, and is not shown.", rule.summary).into();
            (draft.values, draft.consequence) = (Vec::new(), "".into());
        }
        let impact = Impact {
            harness: self.catalog.harness,
            consequence: std::mem::take(&mut draft.consequence),
            gate: self.gate,
        };
        complete(rule, draft, path, file, vec![impact], scripts)
    }
}

fn complete(
    rule: &'static Rule,
    draft: Draft,
    path: Option<Arc<Path>>,
    file: Option<Arc<File>>,
    impacts: Vec<Impact>,
    scripts: Vec<Arc<Found>>,
) -> Finding {
    let position = draft.spot.filter(|_| path.is_some()).map(|spot| match (spot, &file) {
        (Spot::Exact(position), _) => position,
        (Spot::Word(line, word), Some(file)) => file.locate(line, &word),
        (Spot::Word(line, _), None) => crate::text::Position::line(line),
    });
    let values: Vec<Foreign> = draft.values;
    let evidence = (!values.is_empty() || !scripts.is_empty()).then(|| Box::new(Evidence { values, scripts }));
    Finding {
        rule,
        severity: draft.severity.unwrap_or(rule.severity),
        path,
        file,
        position,
        message: draft.message,
        impacts,
        fix: draft.fix,
        evidence,
    }
}

/// The files that harnesses read, each once, with who reads it.
#[derive(Default)]
struct Reads {
    files: Vec<Read>,
    by_path: HashMap<std::ffi::OsString, usize>,
}

struct Read {
    found: Arc<Found>,
    readers: Vec<Impact>,
    is_definition: bool,
}

impl Reads {
    fn add(&mut self, found: &Arc<Found>, harness: &'static Harness, gate: Gate, is_definition: bool) {
        let at = *self.by_path.entry(found.path.as_os_str().to_owned()).or_insert(self.files.len());
        if at == self.files.len() {
            self.files.push(Read { found: found.clone(), readers: Vec::new(), is_definition });
        }
        if !self.files[at].readers.iter().any(|reader| reader.harness == harness) {
            self.files[at].readers.push(Impact { harness, consequence: "".into(), gate });
        }
    }

    fn add_entry(&mut self, catalog: &Catalog, entry: &Entry) {
        // A link that is passed over here may be followed by another harness, or lead somewhere on another machine.
        if let Some(found) = entry
            .found
            .as_ref()
            .filter(|found| entry.status != Status::Ignored || (found.is_link && found.outside.is_some()))
        {
            self.add(found, catalog.harness, whole_file_gate(catalog, entry), true);
        }
    }

    fn examine(&self, job: Job, context: &Context) -> Vec<Finding> {
        self.files.iter().for_each(|read| _ = context.files.reserve(&read.found));
        let found = parallel::map(&self.files, parallel::MANY_FILES, |read| {
            let may_show = |file: &Arc<File>| {
                (!file.outside || (job.check && file.has_frontmatter())) && !scripts::is_private(&file.path)
            };
            let file = context.files.read(&read.found).ok().filter(may_show);
            let text = Text { context, found: &read.found, file: file.as_deref(), is_definition: read.is_definition };
            let (mut findings, mut drafts) = (Vec::new(), Vec::new());
            for rule in job.rules() {
                rule.file.inspect(|check| check(&text, &mut drafts));
                for mut draft in drafts.drain(..) {
                    let (path, file) =
                        draft.elsewhere.take().unwrap_or_else(|| (Some(read.found.path.clone()), file.clone()));
                    findings.push(complete(rule, draft, path, file, read.readers.clone(), Vec::new()));
                }
            }
            findings
        });
        found.into_iter().flatten().collect()
    }
}
