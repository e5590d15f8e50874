//! The query language of `muster list` and of the inspector's filter, and the orders of a list.

use crate::base::parallel;
use crate::catalog::{Catalog, Entry};

mod facts;
mod sort;
mod terms;

pub(crate) use facts::{Facts, Index};
pub(crate) use sort::SortBy;
pub use terms::Query;

/// One entry in a list, with what the list says of it.
pub struct Listed<'a> {
    pub entry: &'a Entry,
    pub facts: Facts,
}

/// The entries that match `query`, in the catalog's order or in the given one.
pub(crate) fn select<'a>(
    catalog: &'a Catalog,
    query: &Query,
    order: Option<SortBy>,
) -> Vec<Listed<'a>> {
    let all = parallel::map(&catalog.entries, parallel::MANY_FILES, |entry| {
        let facts = Facts::of(catalog, entry);
        query
            .score(catalog, entry, &facts)
            .map(|_| Listed { entry, facts })
    });
    let mut listed: Vec<Listed> = all.into_iter().flatten().collect();
    if let Some(order) = order {
        listed.sort_by(|a, b| order.compare(&a.facts, &b.facts));
    }
    listed
}
