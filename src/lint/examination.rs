//! Examines a workspace and its subprojects for a review.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::engine::{Engine, Purpose};
use super::finding::{Finding, Impact};
use super::reads::{Read, Reads, Ring};
use super::severity::Severity;
use super::subject::Use;
use super::{merge, rules};
use crate::agent::{Capability, Guard, Survey};
use crate::base::parallel;
use crate::catalog::{Catalog, Entry};
use crate::harness::{Editor, Program};
use crate::text::Message;
use crate::workspace::Workspace;

/// A folder in which a harness can be started, with what each harness loads there once it is trusted.
pub(crate) struct Project {
    pub workspace: Workspace,
    pub catalogs: Vec<Catalog>,
    pub editors: &'static [Editor],
}

/// All that a review found and looked at.
#[derive(Default)]
pub(crate) struct Examination {
    pub findings: Vec<Finding>,
    pub files: Vec<Read>,
    pub guards: Vec<(Program, Guard)>,
    pub not_examined: Vec<Message>,
    /// The harnesses and editors that show signs of use.
    pub in_use: Vec<Program>,
}

/// What one project gives, before the text of its files is checked.
struct Examiner<'a> {
    project: &'a Project,
    engine: Engine<'a>,
    reads: Reads,
    found: Examination,
}

/// What the workspace can do. `subprojects` are those in its subfolders.
pub(crate) fn review(top: &Project, subprojects: &[Project]) -> Examination {
    let mut examiner = Examiner::of(top);
    if !subprojects.is_empty() {
        let reported: HashSet<Identity> = examiner.found.findings.iter().map(identity).collect();
        for subproject in parallel::map(subprojects, 2, Examiner::of) {
            examiner.absorb(subproject, &reported);
        }
    }

    let Examiner {
        engine,
        reads,
        mut found,
        ..
    } = examiner;
    parallel::extend(&mut found.findings, &reads.files, |read| engine.file(read));
    found.findings = merge(found.findings);
    for finding in &mut found.findings {
        grade_in_context(finding, &found.in_use);
    }

    found.files = reads.files;
    found
}

fn grade_in_context(finding: &mut Finding, in_use: &[Program]) {
    let concerns_the_user = finding
        .cause
        .impacts
        .iter()
        .any(|impact| in_use.contains(&impact.program));
    if finding.severity < Severity::High && !concerns_the_user {
        finding.severity = Severity::Low;
    }
    // The model meets hidden text unasked, wherever it was started.
    if finding.cause.subfolder.is_some() && *finding.rule != rules::hidden_text::RULE {
        finding.severity = finding.severity.lower();
    }
}

/// A finding's rule, file, line and subject.
///
/// It tells whether a subproject's finding has been made already, as for a plugin's `.mcp.json`.
type Identity = (&'static str, Option<Arc<Path>>, Option<usize>, Message);

fn identity(finding: &Finding) -> Identity {
    let line = finding.position.map(|position| position.line);
    (
        finding.rule.id,
        finding.path.clone(),
        line,
        finding.cause.subject.clone(),
    )
}

impl<'a> Examiner<'a> {
    fn of(project: &'a Project) -> Self {
        let mut examiner = Self {
            project,
            engine: Engine::new(&project.workspace, Purpose::Review),
            reads: Reads::default(),
            found: Examination::default(),
        };
        for catalog in &project.catalogs {
            examiner.add_definitions(catalog);
        }
        for catalog in &project.catalogs {
            let mut survey = catalog.behaviour.survey();
            let own_folders = catalog
                .harness
                .project_names
                .iter()
                .map(|name| project.workspace.root.join(name));
            survey.script_folders.extend(own_folders);
            examiner.add_survey(catalog.harness.program(), survey);
        }
        for editor in project.editors {
            let survey = editor.survey(&project.workspace);
            if !survey.files.is_empty() {
                examiner.found.in_use.push(editor.program());
            }
            examiner.add_survey(editor.program(), survey);
        }
        examiner
            .reads
            .add_reach(&examiner.found.findings, examiner.engine.finder());
        examiner.add_unparsed_entries();
        examiner.add_gaps();
        examiner
    }

    fn add_definitions(&mut self, catalog: &Catalog) {
        let mut entries: Vec<&Entry> = catalog.entries.iter().collect();
        entries.retain(|entry| catalog.is_under_review(entry));
        parallel::extend(&mut self.found.findings, &entries, |entry| {
            self.engine.entry(catalog, entry)
        });
        self.found.findings.extend(self.engine.catalog(catalog));
        for entry in &entries {
            self.reads.add_entry(catalog, entry);
        }
        self.reads.add_linked_sources(catalog);

        let publishes_agents = entries
            .iter()
            .any(|entry| catalog.source(entry).package.is_some());
        if publishes_agents || catalog.harness.is_in_use(&self.project.workspace) {
            self.found.in_use.push(catalog.harness.program());
        }
    }

    fn add_survey(&mut self, program: Program, survey: Survey) {
        parallel::extend(&mut self.found.findings, &survey.capabilities, |found| {
            self.engine.surveyed(program, found)
        });
        for found in survey
            .capabilities
            .iter()
            .filter(|found| matches!(found.capability, Capability::Code { .. }))
        {
            if let Some(file) = self.project.workspace.files.find(&found.path) {
                self.reads
                    .add(&file, Use::Script, program, found.requirement)
                    .add_ring(Ring::Named, Severity::High);
            }
        }
        for (file, requirement) in &survey.files {
            self.reads.add(file, Use::Other, program, *requirement);
        }
        for folder in &survey.script_folders {
            self.reads
                .add_programs_under(folder, program, self.engine.finder());
        }
        self.found
            .guards
            .extend(survey.guards.into_iter().map(|guard| (program, guard)));
        self.found.not_examined.extend(survey.not_examined);
    }

    fn add_unparsed_entries(&mut self) {
        // A file from which another harness takes a command has been examined, and is reported already.
        let with_values = self
            .found
            .findings
            .iter()
            .filter(|finding| !finding.values().is_empty());
        let reported: HashSet<_> = with_values.map(|finding| finding.path.clone()).collect();
        for catalog in &self.project.catalogs {
            for entry in &catalog.entries {
                if entry.fault().is_some()
                    && catalog.is_under_review(entry)
                    && !reported.contains(&entry.path)
                {
                    self.found
                        .findings
                        .extend(self.engine.unparsed(catalog, entry));
                }
            }
        }
    }

    /// Reports the folders beside scripts that could not be listed whole, unless another finding does.
    fn add_gaps(&mut self) {
        for gap in self.engine.finder().gaps() {
            let mut paths = self
                .found
                .findings
                .iter()
                .filter(|finding| *finding.rule == rules::unchecked::RULE)
                .flat_map(|finding| &finding.path);
            if !paths.any(|path| path.starts_with(&gap.path)) {
                let mut finding = Finding::of_file(&rules::unchecked::RULE, gap.path, gap.cause);
                finding.cause.impacts.extend(
                    self.project
                        .catalogs
                        .iter()
                        .map(|catalog| Impact::unknown(catalog.harness.program())),
                );
                self.found.findings.push(finding);
            }
        }
    }

    /// Takes over what a subproject has in its own folder. The rest is the user's, or is known already.
    fn absorb(&mut self, subproject: Examiner, reported: &HashSet<Identity>) {
        let folder: Arc<Path> = subproject.project.workspace.root.as_path().into();
        let Examination {
            mut findings,
            mut guards,
            in_use,
            ..
        } = subproject.found;
        findings.retain(|finding| {
            finding
                .path
                .as_ref()
                .is_some_and(|path| path.starts_with(&folder))
                && !reported.contains(&identity(finding))
        });
        for mut finding in findings {
            finding.cause.subfolder = Some(folder.clone());
            self.found.findings.push(finding);
        }
        guards.retain(|(_, guard)| guard.path.starts_with(&folder));
        self.found.guards.extend(guards);
        for program in in_use {
            if !self.found.in_use.contains(&program) {
                self.found.in_use.push(program);
            }
        }
        self.reads.absorb(subproject.reads, &folder);
    }
}
