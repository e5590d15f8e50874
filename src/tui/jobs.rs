//! Work that must not hold up a frame.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::data::{Browsable, Reviewed};
use super::highlight;
use super::message::Message;
use super::outline::Outline;
use super::ticket::Ticket;
use crate::agent::Discovered;
use crate::base::error::Result;
use crate::fix::Repair;
use crate::output::Document;
use crate::output::review::verdict;
use crate::query::Query;
use crate::review::Review;
use crate::session::Session;
use crate::workspace::Workspace;

/// The work after the first load takes every core, so it lets the first frame be drawn before it starts.
const FIRST_FRAME: Duration = Duration::from_millis(8);

/// Work for another thread.
pub enum Job {
    /// Loads the harnesses in order, and then the review.
    Load {
        ticket: Ticket,
        session: Session,
        /// Indexes into the registry.
        order: Vec<usize>,
        earlier: Vec<Option<Arc<Browsable>>>,
    },
    /// Matches a query that reads every agent's instructions.
    Search {
        ticket: Ticket,
        text: String,
        browsables: Vec<Arc<Browsable>>,
    },
    Highlight {
        ticket: Ticket,
        documents: Vec<(u64, Arc<Document>)>,
    },
    Plan {
        session: Session,
        path: PathBuf,
    },
    Repair {
        workspace: Workspace,
        repair: Box<Repair>,
    },
    Approve(Arc<Reviewed>),
    /// Frees something, since freeing thousands of definitions takes longer than a frame.
    Discard(Box<dyn Send>),
}

impl Job {
    /// Whether it writes a file, and so must not be cut short.
    pub fn writes(&self) -> bool {
        matches!(self, Self::Repair { .. } | Self::Approve(_))
    }

    /// Does the work, and gives each result to `send`.
    pub fn perform(self, send: &mut dyn FnMut(Message)) {
        match self {
            Self::Load {
                ticket,
                session,
                order,
                earlier,
            } => load(&ticket, &session, &order, &earlier, send),
            Self::Search {
                ticket,
                text,
                browsables,
            } if ticket.is_wanted() => {
                let query = Query::parse(&text);
                let scores = browsables
                    .iter()
                    .map(|browsable| (browsable.clone(), Arc::new(browsable.scores(&query))));
                send(Message::Searched {
                    scores: scores.collect(),
                    text,
                });
            }
            Self::Search { .. } => {}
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
            Self::Plan { session, path } => send(Message::Planned(session.plan_repairs(&[path]))),
            Self::Repair { workspace, repair } => {
                send(Message::Written(write_repair(&workspace, &repair)))
            }
            Self::Approve(reviewed) => send(Message::Written(approve(&reviewed.review))),
            Self::Discard(stale) => drop(stale),
        }
    }
}

fn load(
    ticket: &Ticket,
    session: &Session,
    order: &[usize],
    earlier: &[Option<Arc<Browsable>>],
    send: &mut dyn FnMut(Message),
) {
    let generation = ticket.generation;
    for &index in order {
        if !ticket.is_wanted() {
            return;
        }
        let earlier = earlier[index].as_ref().map(|browsable| &browsable.loaded);
        let send_outline = |sources: &[Discovered]| {
            if earlier.is_none()
                && let Some(outline) = Outline::of(sources)
            {
                send(Message::Discovered {
                    harness: index,
                    outline,
                });
            }
        };
        let outcome = session
            .load(session.registry[index], earlier, send_outline)
            .map(Browsable::new)
            .map(Arc::new);
        let browsable = outcome.clone().ok();
        // After a reload, a frame without some of the warnings would flicker.
        if earlier.is_some()
            && let Some(browsable) = &browsable
        {
            browsable.prepare();
        }
        send(Message::Loaded {
            generation,
            harness: index,
            outcome,
        });
        if earlier.is_none()
            && let Some(browsable) = &browsable
        {
            if index == order[0] {
                std::thread::sleep(FIRST_FRAME);
            }
            browsable.prepare();
            send(Message::Prepared { harness: index });
        }
    }
    if ticket.is_wanted() {
        let outcome = session.review(None).map(Reviewed::new).map(Arc::new);
        send(Message::Reviewed {
            generation,
            outcome,
        });
    }
}

fn write_repair(workspace: &Workspace, repair: &Repair) -> Result<String> {
    repair.write(workspace)?;
    Ok(format!(
        "Repaired {}.",
        workspace.short(&repair.before.path)
    ))
}

fn approve(review: &Review) -> Result<String> {
    Ok(verdict::approved(&review.approve()?))
}
