//! Work that must not hold up a frame.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::app::{Message, Reviewed};
use super::filter::Searchable;
use super::highlight;
use crate::analysis::preview::RosterCost;
use crate::catalog::Catalog;
use crate::fix::{self, Repair};
use crate::harness::{self, Harness};
use crate::lint::Severity;
use crate::output::Document;
use crate::review::Review;
use crate::text::counted;
use crate::workspace::Workspace;

/// Numbers requests of one kind, so that all but the newest can stop early.
#[derive(Default)]
pub struct Latest(Arc<AtomicU64>);

pub struct Ticket {
    generation: u64,
    latest: Latest,
}

impl Latest {
    pub fn next(&self) -> Ticket {
        Ticket {
            generation: self.0.fetch_add(1, Ordering::Relaxed) + 1,
            latest: Self(self.0.clone()),
        }
    }

    pub fn is_current(&self, generation: u64) -> bool {
        self.0.load(Ordering::Relaxed) == generation
    }
}

impl Ticket {
    pub fn is_wanted(&self) -> bool {
        self.latest.is_current(self.generation)
    }
}

/// A catalog, with what the inspector needs of all its entries at once.
pub struct Loaded {
    pub catalog: Catalog,
    pub cost: RosterCost,
    pub searchable: Vec<Searchable>,
}

pub enum Job {
    /// The harness on the screen first, then the others, then the review.
    Load {
        ticket: Ticket,
        workspace: Workspace,
        first: usize,
        earlier: Vec<Option<Arc<Loaded>>>,
    },
    Highlight {
        ticket: Ticket,
        documents: Vec<(u64, Arc<Document>)>,
    },
    Plan {
        workspace: Workspace,
        harness: &'static Harness,
        path: PathBuf,
    },
    Repair {
        workspace: Workspace,
        repair: Box<Repair>,
    },
    Approve(Arc<Reviewed>),
    /// Freeing thousands of definitions takes longer than a frame.
    Discard(Box<dyn Send>),
}

impl Job {
    /// Whether it writes a file, and so must not be cut short.
    pub fn writes(&self) -> bool {
        matches!(self, Self::Repair { .. } | Self::Approve(_))
    }

    pub fn perform(self, send: &mut dyn FnMut(Message)) {
        match self {
            Self::Load {
                ticket,
                workspace,
                first,
                earlier,
            } => load(&ticket, &workspace, first, &earlier, send),
            Self::Highlight { ticket, documents } => {
                for (id, document) in documents {
                    highlight::run(&document, &ticket, &mut |lines| {
                        send(Message::Highlighted {
                            document: id,
                            lines,
                        })
                    });
                }
            }
            Self::Plan {
                workspace,
                harness,
                path,
            } => send(Message::Planned(fix::plan(&workspace, &[harness], &[path]))),
            Self::Repair { workspace, repair } => {
                send(Message::Finished(repair.write(&workspace).map(|()| {
                    format!("Repaired {}.", workspace.short(&repair.before.path))
                })));
            }
            Self::Approve(reviewed) => send(Message::Finished(reviewed.review.approve().map(
                |left| match left {
                    0 => "Approved. This grants no trust in any harness.".to_owned(),
                    _ => format!(
                        "Approved, except {} that could not be examined.",
                        counted(left, "file")
                    ),
                },
            ))),
            Self::Discard(stale) => drop(stale),
        }
    }
}

fn load(
    ticket: &Ticket,
    workspace: &Workspace,
    first: usize,
    earlier: &[Option<Arc<Loaded>>],
    send: &mut dyn FnMut(Message),
) {
    let others = (0..harness::ALL.len()).filter(|&at| at != first);
    for harness in std::iter::once(first)
        .chain(others)
        .take_while(|_| ticket.is_wanted())
    {
        let earlier = earlier[harness].as_ref().map(|loaded| &loaded.catalog);
        let outcome =
            Catalog::load_after(workspace, harness::ALL[harness], earlier).map(|catalog| {
                let searchable = crate::base::parallel::map(
                    &catalog.entries,
                    crate::base::parallel::MANY_FILES,
                    |entry| Searchable::of(&catalog, entry),
                );
                Arc::new(Loaded {
                    cost: RosterCost::of(&catalog),
                    searchable,
                    catalog,
                })
            });
        send(Message::Loaded {
            generation: ticket.generation,
            harness,
            outcome,
        });
    }
    if ticket.is_wanted() {
        send(Message::Reviewed {
            generation: ticket.generation,
            outcome: Review::run(workspace, harness::ALL).map(summarise),
        });
    }
}

fn summarise(review: Review) -> Arc<Reviewed> {
    let mut badges = HashMap::new();
    for (finding, path) in review
        .findings
        .iter()
        .filter_map(|finding| Some((finding, finding.path.as_ref()?)))
    {
        let (worst, count) = badges
            .entry(path.as_os_str().to_owned())
            .or_insert((finding.severity, 0));
        *count += usize::from(*worst == finding.severity);
    }
    let counts = [Severity::High, Severity::Medium].map(|severity| {
        review
            .findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    });
    Arc::new(Reviewed {
        review,
        badges,
        counts,
    })
}
