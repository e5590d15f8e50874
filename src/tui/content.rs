//! Fills the two document panes for what is selected, with the same renderers as the commands use.

use super::action::View;
use super::app::Tab;
use super::pane::{Cause, Pane};
use super::{App, Job};
use crate::agent::Call;
use crate::catalog::{Catalog, Entry, Status};
use crate::lint::Finding;
use crate::output::review::{changes, full, scope, summary, verdict};
use crate::output::source::{self, Note};
use crate::output::{
    Document, Tone, comparison, definition, listing, preview, rules, status_badge, title, tools,
};
use crate::review::Review;
use crate::session::{LoadedHarness, Page};

/// What the main pane and the side pane hold.
#[derive(Default)]
struct Content {
    main: Document,
    /// A line of `main` to bring into view.
    anchor: Option<usize>,
    side: Document,
    side_title: String,
}

impl Content {
    fn of_sentence(tone: Tone, text: impl AsRef<str>) -> Self {
        let mut content = Self::default();
        content.main.line().add(tone, text);
        content
    }
}

impl App {
    /// Fills the panes again, and asks for their code to be highlighted.
    pub(super) fn refresh(&mut self, cause: Cause) {
        let content = if self.is_browsing() {
            self.browse_content()
        } else {
            self.review_content()
        };
        self.main.show(content.main, cause, content.anchor);
        self.side.show(content.side, cause, None);
        self.side.title = content.side_title;

        if self.colour {
            let documents = [&self.main, &self.side]
                .into_iter()
                .filter_map(Pane::to_highlight)
                .collect();
            self.run(Job::Highlight {
                ticket: self.highlights.next(),
                documents,
            });
        }
    }

    fn browse_content(&self) -> Content {
        let tab = &self.tabs[self.current];
        let loaded = match &tab.outcome {
            None => return Content::of_sentence(Tone::Dim, "Loading…"),
            Some(Err(error)) => {
                return Content::of_sentence(Tone::Bad, format!("{error}. Press R to try again."));
            }
            Some(Ok(browsable)) => &browsable.loaded,
        };
        match self.selected() {
            Some(entry) => self.entry_content(loaded, entry, &tab.call),
            None if self.tree.query.is_empty() => Content {
                main: listing::nothing_found(&loaded.catalog),
                ..Content::default()
            },
            None => Content::of_sentence(Tone::Dim, "Nothing matches the filter."),
        }
    }

    fn entry_content(&self, loaded: &LoadedHarness, entry: &Entry, call: &Call) -> Content {
        let call = Call {
            agent: entry.name().map(|name| name.raw().to_owned()),
            ..call.clone()
        };
        let page = loaded.page(entry, &call);

        let mut content = Content {
            side_title: preview::call_label(self.harness(), &call),
            ..Content::default()
        };
        if let Some(child) = &page.inspection.child {
            content.side = tools::mapping(child);
        } else {
            content.side.line().dim("None: the file gives no agent.");
        }
        match self.view {
            View::Definition => content.main = definition::resolved(&page),
            View::Preview => content.main = preview_view(loaded, &page, call),
            View::Compare => content.main = self.compare_view(&loaded.catalog, entry),
            View::File => content.anchor = definition::file(&mut content.main, &page),
        }
        content
    }

    fn compare_view(&self, catalog: &Catalog, entry: &Entry) -> Document {
        let browsables = self.tabs.iter().filter_map(Tab::browsable);
        let catalogs: Vec<&Catalog> = browsables.map(|browsable| browsable.catalog()).collect();
        let mut document = comparison::against_winner(catalog, entry);
        document.append_apart(comparison::across(&catalogs, entry));
        document
    }

    fn review_content(&self) -> Content {
        let review = match &self.reviewed {
            None => return Content::of_sentence(Tone::Dim, "Reviewing…"),
            Some(Err(error)) => return Content::of_sentence(Tone::Bad, error.to_string()),
            Some(Ok(reviewed)) => &reviewed.review,
        };
        let mut content = Content::default();
        let Some(finding) = self.selected_finding() else {
            content.main = summary::report(review, Some(0));
            content.side_title = "Scope".to_owned();
            content.side = verdict::overview(review);
            scope::add_not_examined(&mut content.side, review);
            verdict::add_how_to_trust(&mut content.side, review);
            return content;
        };

        let shows_file = self
            .review_screen
            .as_ref()
            .is_some_and(|screen| screen.shows_file);
        match &finding.file {
            Some(file) if shows_file => {
                content.anchor = source::whole(
                    &mut content.main,
                    file,
                    Note::of(finding).as_slice(),
                    usize::MAX,
                );
            }
            _ => content.main = finding_view(review, finding),
        }

        if finding.scripts().is_empty() {
            content.side_title = "Rule".to_owned();
            content.side = rules::explain(finding.rule);
        } else {
            content.side_title = "Scripts".to_owned();
            for script in finding.scripts() {
                full::add_script(&mut content.side, &review.workspace, script);
            }
        }
        content
    }
}

fn preview_view(loaded: &LoadedHarness, page: &Page<'_>, call: Call) -> Document {
    let entry = page.inspection.entry;
    let mut document = title::config_problems(&loaded.catalog);
    let Some(outcome) = loaded.preview_of(entry, call) else {
        document.append(definition::warnings(page));
        return document;
    };
    if entry.status != Status::Active {
        let note = format!(
            "No call reaches this file, which is {}. If one did:",
            entry.status.name()
        );
        document
            .line()
            .badge(status_badge(entry.status))
            .add(Tone::Warn, note);
    }
    document.append(preview::preview(&outcome));
    document
}

/// A finding, with the changes to its file and its scripts.
fn finding_view(review: &Review, finding: &Finding) -> Document {
    let mut document = Document::default();
    full::add_finding(&mut document, &review.workspace, finding);
    let scripts = finding.scripts().iter().map(|script| &script.path);
    for path in finding.path.iter().chain(scripts) {
        if let Some(change) = review.change_to(path) {
            document.gap();
            changes::add_change(&mut document, change);
        }
    }
    document
}
