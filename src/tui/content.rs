//! Fills the two document panes for what is selected.

use super::action::View;
use super::app::App;
use super::jobs::Job;
use super::pane::{Cause, Pane};
use super::review_tree::ReviewRow;
use super::tree::{Group, TreeRow};
use crate::agent::Call;
use crate::catalog::{Catalog, Entry};
use crate::lint::{Finding, Section};
use crate::output::review::{changes, full, scope, summary, verdict};
use crate::output::{
    Document, Tone, comparison, definition, listing, preview, rules, severity_badge, sheet, source,
    title,
};
use crate::review::Review;
use crate::session::{LoadedHarness, Page};
use crate::text::counted;
use crate::tui::content::source::Note;

/// The lines of a file that are shown before and after a finding's own.
const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 8;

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
    fn of(main: Document) -> Self {
        Self {
            main,
            ..Self::default()
        }
    }

    fn of_sentence(tone: Tone, text: impl AsRef<str>) -> Self {
        let mut content = Self::default();
        content.main.line().add(tone, text);
        content
    }
}

impl App {
    /// Fills the panes again, and asks for their code to be highlighted.
    pub(super) fn refresh(&mut self, cause: Cause) {
        if self.overview.is_some() {
            return;
        }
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
        let catalog = &loaded.catalog;
        match self.tree.selected_row() {
            Some(TreeRow::Entry(index)) => {
                self.entry_content(loaded, &catalog.entries[index], &tab.call)
            }
            Some(TreeRow::Head { group, .. }) => Content::of(folded_group(catalog, group)),
            Some(TreeRow::Vacant(source)) => Content::of(listing::sources(catalog, [source])),
            None if self.filter.text.is_empty() => Content::of(listing::nothing_found(catalog)),
            None => Content::of_sentence(
                Tone::Dim,
                "Nothing matches the filter. Press ? for what it understands.",
            ),
        }
    }

    fn entry_content(&self, loaded: &LoadedHarness, entry: &Entry, call: &Call) -> Content {
        let call = Call {
            agent: entry.name().map(|name| name.raw().to_owned()),
            ..call.clone()
        };
        let page = loaded.page(entry, &call);
        let (main_width, side_width) = self.text_widths;
        let mut content = Content {
            side_title: preview::call_label(self.harness(), &call),
            ..Content::default()
        };
        if let Some(child) = &page.inspection.child {
            content.side = sheet::tools(child, side_width);
        } else {
            content.side.line().dim("None: the file gives no agent.");
        }
        match self.view {
            View::Definition => content.main = sheet::definition(&page, main_width),
            View::Preview => content.main = preview_view(loaded, &page, call),
            View::Compare => content.main = self.compare_view(&loaded.catalog, entry),
            View::File => content.anchor = definition::file(&mut content.main, &page),
        }
        content
    }

    fn compare_view(&self, catalog: &Catalog, entry: &Entry) -> Document {
        let width = Some(self.text_widths.0);
        let browsables = self
            .harness_order()
            .into_iter()
            .filter_map(|index| self.tabs[index].browsable());
        let catalogs: Vec<&Catalog> = browsables.map(|browsable| browsable.catalog()).collect();
        let mut document = comparison::against_winner(catalog, entry, width);
        document.append_apart(comparison::across(&catalogs, entry, width));
        document
    }

    fn review_content(&self) -> Content {
        let review = match &self.reviewed {
            None => return Content::of_sentence(Tone::Dim, "Reviewing…"),
            Some(Err(error)) => return Content::of_sentence(Tone::Bad, error.to_string()),
            Some(Ok(reviewed)) => &reviewed.review,
        };
        let tree = self.review_tree.as_ref();
        let Some(finding) = self.selected_finding() else {
            let mut content = Content::of(summary::report(review, Some(self.text_widths.0)));
            if let Some(ReviewRow::Head { .. }) = tree.and_then(|tree| tree.selected_row()) {
                content = Content::of_sentence(Tone::Dim, "Press enter to unfold these findings.");
            }
            content.side_title = "Scope and trust".to_owned();
            scope::add_not_examined(&mut content.side, review);
            verdict::add_how_to_trust(&mut content.side, review);
            return content;
        };

        let mut content = Content::default();
        match &finding.file {
            Some(file) if tree.is_some_and(|tree| tree.shows_file) => {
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
            content.side_title = counted(finding.scripts().len(), "script");
            for script in finding.scripts() {
                full::add_script(&mut content.side, &review.workspace, script);
            }
        }
        content
    }
}

/// What a folded row of the tree stands for.
fn folded_group(catalog: &Catalog, group: Group) -> Document {
    let mut document = match group {
        Group::Source(source) => listing::sources(catalog, [source]),
        Group::Vacant => listing::sources(
            catalog,
            (0..catalog.sources.len()).filter(|&source| catalog.range_of(source).is_empty()),
        ),
        Group::Ignored(_) => {
            let mut document = Document::default();
            document.line().plain(format!(
                "{} never reads these files.",
                catalog.harness.title
            ));
            document
        }
    };
    document.gap();
    document.line().dim("Press enter to unfold.");
    document
}

fn preview_view(loaded: &LoadedHarness, page: &Page<'_>, call: Call) -> Document {
    let entry = page.inspection.entry;
    let mut document = title::config_problems(&loaded.catalog);
    let Some(outcome) = loaded.preview_of(entry, call) else {
        document.append(definition::warnings(page));
        return document;
    };
    preview::note_if_unreachable(&mut document, entry);
    document.append(preview::preview(&outcome));
    document
}

/// A finding, and then what has changed in its file and its scripts, or else its place in its file.
fn finding_view(review: &Review, finding: &Finding) -> Document {
    let mut document = Document::default();
    let is_a_change = finding.section() == Some(Section::Changes);
    if !is_a_change {
        document
            .line()
            .badge(severity_badge(finding.severity))
            .plain(&finding.cause.message);
        full::add_particulars(&mut document, &review.workspace, finding);
    }
    let scripts = finding.scripts().iter().map(|script| &script.path);
    let mut changes = finding
        .path
        .iter()
        .chain(scripts)
        .filter_map(|path| review.change_to(path))
        .peekable();
    if changes.peek().is_none() {
        document.append_apart(surroundings(finding));
    }
    for change in changes {
        document.gap();
        changes::add_change(&mut document, change);
    }
    document
}

/// The lines around a finding's own.
fn surroundings(finding: &Finding) -> Document {
    let mut document = Document::default();
    if let (Some(file), Some(position)) = (&finding.file, finding.position) {
        source::around(
            &mut document,
            file,
            position.line,
            LINES_BEFORE,
            LINES_AFTER,
        );
    }
    document
}
