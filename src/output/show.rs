//! `show`: one agent in each harness.

use std::collections::HashSet;

use super::{Badge, Document, comparison, definition, title, tools};
use crate::analysis::inspect::Inspection;
use crate::catalog::Status;
use crate::session::{Lookup, Page};

/// The whole answer, starting with a comparison if there are several harnesses.
pub(crate) fn show(lookups: &[Lookup], width: Option<usize>) -> Document {
    let mut document = Document::default();
    if let Some((catalogs, entry)) = comparison::to_compare(lookups) {
        document.append(comparison::across(&catalogs, entry, width));
    }

    let mut bodies_shown = HashSet::new();
    for lookup in lookups.iter().filter(|lookup| !lookup.is_bystander) {
        title::title(&mut document, &lookup.loaded.catalog);
        if let Some(miss) = &lookup.miss {
            document.line().badge(Badge::BAD).plain(miss);
        }
        for page in lookup.pages() {
            add_page(&mut document, &page, &mut bodies_shown);
        }
    }
    document
}

fn add_page(document: &mut Document, page: &Page<'_>, bodies_shown: &mut HashSet<String>) {
    let Inspection {
        catalog,
        entry,
        child,
        ..
    } = &page.inspection;
    document.append(definition::warnings(page));
    document.append_apart(definition::origin(catalog, entry));
    if entry.status == Status::Ignored {
        return;
    }

    document.append(definition::fields(&page.inspection));
    if !page.callers.is_empty() {
        document.heading("Called by");
        for caller in page.callers {
            document.line().plain(caller);
        }
    }
    if let Some(child) = child {
        document.heading("Tools");
        document.append(tools::mapping(child));
    }
    document.append_apart(comparison::against_winner(catalog, entry, None));

    // Several harnesses often give a child the same instructions.
    let body = definition::body(page);
    if bodies_shown.insert(body.text()) {
        document.append_apart(body);
    }

    let harness = catalog.harness;
    document.gap();
    document.line().dim(format!(
        "Checked against {}. {}.",
        harness.table().checked_against,
        harness.after_edit
    ));
}
