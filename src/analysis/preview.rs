//! What a delegated child would receive for one call.

use super::roster::Roster;
use super::{calls, lookup};
use crate::agent::{Agent, Block, Call, Child, Passage, Refusal, Remark, RemarkKind, Surroundings};
use crate::catalog::{Catalog, Entry, Status};
use crate::wiring;

/// One call to one harness, and what comes of it.
pub struct Preview<'a> {
    pub catalog: &'a Catalog,
    pub roster: &'a Roster,
    pub call: Call,
    /// The child, or why the call reaches none.
    pub outcome: Result<Delivery<'a>, Refusal>,
}

/// All that reaches a child.
pub struct Delivery<'a> {
    pub agent: Agent<'a>,
    pub child: Child<'a>,
    pub instructions: Passage,
    pub blocks: Vec<Block>,
    pub surroundings: Surroundings,
    /// What the parent sees of this agent when it chooses.
    pub advertisement: Option<Passage>,
}

impl<'a> Preview<'a> {
    /// What the harness does with `call`.
    pub fn of_call(catalog: &'a Catalog, roster: &'a Roster, call: Call) -> Self {
        let outcome = deliver(catalog, roster, &call);
        Self {
            catalog,
            roster,
            call,
            outcome,
        }
    }

    /// As if the call reached `agent`, which is not active.
    pub fn what_if(catalog: &'a Catalog, roster: &'a Roster, agent: Agent<'a>, call: Call) -> Self {
        let outcome = Ok(Delivery::new(catalog, agent, &call));
        Self {
            catalog,
            roster,
            call,
            outcome,
        }
    }

    /// Why no child starts.
    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.outcome {
            Ok(delivery) => delivery.child.refusal.as_ref(),
            Err(refusal) => Some(refusal),
        }
    }
}

impl<'a> Delivery<'a> {
    fn new(catalog: &Catalog, agent: Agent<'a>, call: &Call) -> Self {
        let behaviour = &catalog.behaviour;
        let mut child = behaviour.resolve(agent, call);
        for key in calls::unknown_arguments(catalog.harness, call) {
            child.assume(format!(
                "the call's `{key}`, which muster does not know, changes nothing"
            ));
        }
        let mut surroundings = behaviour.surroundings(agent, &child);
        wiring::mark_dead_hooks(catalog, agent, &mut child, &mut surroundings.hooks);
        Self {
            agent,
            instructions: behaviour.instructions(agent),
            blocks: behaviour.prompt(agent, &child, call),
            surroundings,
            child,
            advertisement: None,
        }
    }

    /// The quirks that the definition and this call meet.
    pub fn remarks(&self) -> impl Iterator<Item = &Remark> {
        self.agent
            .definition
            .remarks
            .iter()
            .chain(&self.child.remarks)
    }
}

fn deliver<'a>(
    catalog: &'a Catalog,
    roster: &Roster,
    call: &Call,
) -> Result<Delivery<'a>, Refusal> {
    let active = catalog.roster();
    let namesake = inactive_namesake(catalog, call);
    let agent = match (catalog.behaviour.select(call, &active), namesake) {
        (Ok(agent), _) => agent,
        (Err(refusal), Some(entry)) => return Err(explained(catalog, entry, &refusal)),
        (Err(refusal), None) => return Err(refusal),
    };
    let mut delivery = Delivery::new(catalog, agent, call);
    delivery.advertisement = roster.line_of(&active, agent);
    if let Some(withheld) = namesake.filter(|entry| entry.status == Status::Untrusted) {
        let remark = RemarkKind::Note
            .at(
                1,
                "",
                format!("{} has this name too", catalog.place(withheld)),
            )
            .consequence("withholds it until the workspace is trusted; --trust trusted shows that");
        delivery.child.remarks.push(remark);
    }
    Ok(delivery)
}

/// The file that goes by the call's name and is not active, other than by being shadowed.
fn inactive_namesake<'a>(catalog: &'a Catalog, call: &Call) -> Option<&'a Entry> {
    lookup::find(catalog, call.agent.as_deref()?)
        .into_iter()
        .find(|entry| !matches!(entry.status, Status::Active | Status::Shadowed))
}

/// The refusal, with why the file that has the wanted name is not there to be called.
fn explained(catalog: &Catalog, entry: &Entry, refusal: &Refusal) -> Refusal {
    let reason = format!(
        "{}; {} is {}: {}",
        refusal.reason,
        catalog.place(entry),
        entry.status.name(),
        catalog.reason(entry)
    );
    match entry.remedy() {
        Some(remedy) => Refusal::new(reason, format!("{remedy}. Otherwise, {}", refusal.remedy)),
        None => Refusal::new(reason, refusal.remedy.clone()),
    }
}
