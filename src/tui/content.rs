//! Fills the two document panes for what is selected, with the same renderers as the commands use.

use super::app::{App, View};
use super::jobs::{Job, Loaded};
use crate::agent::Call;
use crate::analysis::inspect::Inspection;
use crate::analysis::preview::Preview;
use crate::catalog::{Catalog, Entry, Status};
use crate::lint::Finding;
use crate::output::{
    self, Document, Tone, comparison, definition, listing, review, rules, source, tools,
};
use crate::review::Review;

/// Why the panes are filled again, which decides what happens to their scrolling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Selection,
    Reload,
    /// The call was changed, so what differs is marked.
    Call,
}

#[derive(Default)]
struct Content {
    main: Document,
    /// A line of `main` to bring into view.
    anchor: Option<usize>,
    side: Document,
    side_title: String,
}

fn message(tone: Tone, text: impl AsRef<str>) -> Content {
    let mut content = Content::default();
    content.main.line().add(tone, text);
    content
}

impl App {
    pub(super) fn refresh(&mut self, cause: Cause) {
        let content = if self.is_browsing() {
            self.browse_content()
        } else {
            self.review_content()
        };
        self.side.title = content.side_title;
        let ticket = self.highlights.next();
        let panes = [
            (&mut self.main, content.main, content.anchor),
            (&mut self.side, content.side, None),
        ];
        let documents = panes.map(|(pane, document, anchor)| pane.show(document, cause, anchor));
        if self.colour {
            self.run(Job::Highlight {
                ticket,
                documents: documents.into_iter().flatten().collect(),
            });
        }
    }

    fn browse_content(&self) -> Content {
        let loaded = match &self.catalogs[self.harness] {
            None => return message(Tone::Dim, "Loading…"),
            Some(Err(error)) => {
                return message(Tone::Bad, format!("{error}. Press R to try again."));
            }
            Some(Ok(loaded)) => loaded,
        };
        let Some((catalog, entry)) = self.selected() else {
            if !self.tree.query.is_empty() {
                return message(Tone::Dim, "Nothing matches the filter.");
            }
            return Content {
                main: listing::nothing_found(&loaded.catalog),
                ..Content::default()
            };
        };
        let call = Call {
            agent: entry.name().map(|name| name.raw().to_owned()),
            ..self.calls[self.harness].clone()
        };
        let inspection = Inspection::new(catalog, entry, &call);
        let mut content = Content {
            side_title: output::preview::call_label(catalog.harness, &call),
            ..Content::default()
        };
        match &inspection.child {
            Some(child) => content.side = tools::mapping(child),
            None => _ = content.side.line().dim("None: the file gives no agent."),
        }
        match self.view {
            View::Definition => content.main = definition::resolved(&inspection),
            View::Preview => content.main = preview(loaded, &inspection, call),
            View::Compare => content.main = self.comparison(catalog, entry),
            View::File => content.anchor = definition::file(&mut content.main, &inspection),
        }
        content
    }

    fn comparison(&self, catalog: &Catalog, entry: &Entry) -> Document {
        let catalogs: Vec<&Catalog> = self
            .catalogs
            .iter()
            .flatten()
            .flatten()
            .map(|loaded| &loaded.catalog)
            .collect();
        let mut document = comparison::against_winner(catalog, entry);
        document.gap();
        document.append(comparison::across(&catalogs, entry));
        document
    }

    fn review_content(&self) -> Content {
        let review = match &self.reviewed {
            None => return message(Tone::Dim, "Reviewing…"),
            Some(Err(error)) => return message(Tone::Bad, error.to_string()),
            Some(Ok(reviewed)) => &reviewed.review,
        };
        match self.selected_finding() {
            Some(finding) => finding_content(
                review,
                finding,
                self.review_screen
                    .as_ref()
                    .is_some_and(|screen| screen.shows_file),
            ),
            None => {
                let mut content = Content {
                    main: review::report(review, false),
                    side_title: "Scope".to_owned(),
                    ..Content::default()
                };
                review::not_examined(&mut content.side, review);
                content
            }
        }
    }
}

fn preview(loaded: &Loaded, inspection: &Inspection, call: Call) -> Document {
    let (catalog, entry) = (inspection.catalog, inspection.entry);
    let mut document = Document::default();
    let preview = match catalog.agent(entry) {
        None => return definition::warnings(inspection),
        Some(_) if entry.status == Status::Active => Preview::of_call(catalog, call, &loaded.cost),
        Some(agent) => {
            let note = format!(
                "No call reaches this file, which is {}. If one did:",
                entry.status.name()
            );
            document
                .line()
                .badge(output::status_badge(entry.status))
                .add(Tone::Warn, note);
            Preview::what_if(catalog, agent, call)
        }
    };
    document.append(output::preview::preview(&preview, &loaded.cost));
    document
}

fn finding_content(review: &Review, finding: &Finding, shows_file: bool) -> Content {
    let mut content = Content::default();
    match finding.file.as_ref().filter(|_| shows_file) {
        Some(file) => {
            let note = finding.position.map(|position| {
                (
                    position,
                    output::severity_badge(finding.severity).1,
                    finding.message.to_string(),
                )
            });
            content.anchor = source::whole(&mut content.main, file, note.as_slice(), usize::MAX);
        }
        None => {
            review::item(&mut content.main, &review.workspace, finding);
            let concerned = finding
                .path
                .iter()
                .chain(finding.scripts().iter().map(|script| &script.path));
            for change in concerned.filter_map(|path| {
                review
                    .changes
                    .iter()
                    .find(|change| review.workspace.root.join(&change.name) == **path)
            }) {
                content.main.gap();
                review::change(&mut content.main, change, usize::MAX);
            }
        }
    }
    content.side_title = if finding.scripts().is_empty() {
        "Rule"
    } else {
        "Scripts"
    }
    .to_owned();
    finding.scripts().iter().for_each(|script| {
        review::script(&mut content.side, &review.workspace, script, usize::MAX)
    });
    if finding.scripts().is_empty() {
        content.side = rules::explain(finding.rule);
    }
    content
}
