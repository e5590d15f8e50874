//! What a delegated child would receive for one call.

mod calls;

pub use calls::calls;

use crate::agent::{Agent, Block, Call, Child, Passage, Refusal, RemarkKind};
use crate::analysis::lookup;
use crate::catalog::{Catalog, Entry, Status};
use crate::text::Untrusted;

pub struct Preview<'a> {
    pub catalog: &'a Catalog,
    pub call: Call,
    /// The child, or why the call reaches none.
    pub outcome: Result<Delivery<'a>, Refusal>,
}

pub struct Delivery<'a> {
    pub agent: Agent<'a>,
    pub child: Child<'a>,
    pub instructions: Passage,
    pub blocks: Vec<Block>,
    /// What the parent sees of this agent when it chooses.
    pub advertisement: Option<Passage>,
}

/// What all the descriptions cost the parent on every request.
#[derive(Clone, Default)]
pub struct RosterCost {
    pub agents: usize,
    pub bytes: usize,
    pub largest: Option<(Untrusted, usize)>,
    /// Agents that the parent is not told of.
    pub left_out: usize,
    lines: Vec<Option<Passage>>,
}

impl RosterCost {
    pub fn of(catalog: &Catalog) -> Self {
        let roster = catalog.roster();
        let lines = catalog.behaviour.advertise(&roster);
        let sizes = || {
            roster.iter().zip(&lines).filter_map(|(agent, line)| {
                Some((&agent.definition.name, line.as_ref()?.text.len()))
            })
        };
        Self {
            agents: sizes().count(),
            bytes: sizes().map(|(_, bytes)| bytes).sum(),
            largest: sizes()
                .max_by_key(|(_, bytes)| *bytes)
                .map(|(name, bytes)| (name.clone(), bytes)),
            left_out: lines.iter().filter(|line| line.is_none()).count(),
            lines,
        }
    }
}

impl<'a> Preview<'a> {
    pub fn of_call(catalog: &'a Catalog, call: Call, cost: &RosterCost) -> Self {
        let roster = catalog.roster();
        let outcome = catalog
            .behaviour
            .select(&call, &roster)
            .map_err(|refusal| explain(catalog, &call, refusal));
        let outcome = outcome.map(|agent| {
            let at = roster
                .iter()
                .position(|listed| std::ptr::eq(listed.definition, agent.definition));
            let mut delivery = Delivery::new(catalog, agent, &call);
            delivery.advertisement = at.and_then(|at| cost.lines.get(at)?.clone());
            if let Some(withheld) =
                unavailable(catalog, &call).filter(|entry| entry.status == Status::Untrusted)
            {
                let remark = RemarkKind::Note.at(
                    1,
                    "",
                    format!("{} has this name too", catalog.place(withheld)),
                );
                delivery.child.remarks.push(remark.consequence(
                    "withholds it until the workspace is trusted; --trust trusted shows that",
                ));
            }
            delivery
        });
        Self {
            catalog,
            call,
            outcome,
        }
    }

    /// As if the call reached `agent`, which is not active.
    pub fn what_if(catalog: &'a Catalog, agent: Agent<'a>, call: Call) -> Self {
        Self {
            catalog,
            outcome: Ok(Delivery::new(catalog, agent, &call)),
            call,
        }
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        self.outcome
            .as_ref()
            .map_or_else(Some, |delivery| delivery.child.refusal.as_ref())
    }
}

impl<'a> Delivery<'a> {
    fn new(catalog: &Catalog, agent: Agent<'a>, call: &Call) -> Self {
        let mut child = catalog.behaviour.resolve(agent, call);
        let unknown = call.arguments.keys().filter(|key| {
            !catalog
                .harness
                .table
                .call
                .iter()
                .any(|(known, _)| known == key)
        });
        child.assumptions.extend(unknown.map(|key| {
            format!("the call's `{key}`, which muster does not know, changes nothing").into()
        }));
        let (instructions, blocks) = (
            catalog.behaviour.instructions(agent),
            catalog.behaviour.prompt(agent, &child, call),
        );
        Self {
            agent,
            child,
            instructions,
            blocks,
            advertisement: None,
        }
    }
}

/// The file that goes by the call's name and is not active, other than by being shadowed.
fn unavailable<'a>(catalog: &'a Catalog, call: &Call) -> Option<&'a Entry> {
    let found = lookup::find(catalog, call.agent.as_deref()?);
    found
        .into_iter()
        .map(|at| &catalog.entries[at])
        .find(|entry| !matches!(entry.status, Status::Active | Status::Shadowed))
}

/// Adds why a file that has the wanted name is not there to be called.
fn explain(catalog: &Catalog, call: &Call, refusal: Refusal) -> Refusal {
    let Some(entry) = unavailable(catalog, call) else {
        return refusal;
    };
    let reason = format!(
        "{}; {} is {}: {}",
        refusal.reason,
        catalog.place(entry),
        entry.status.name(),
        catalog.reason(entry)
    );
    let remedy = entry.remedy().map_or(refusal.remedy.clone(), |remedy| {
        format!("{remedy}. Otherwise, {}", refusal.remedy).into()
    });
    Refusal::new(reason, remedy)
}
