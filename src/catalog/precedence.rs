//! Settles which of the definitions that load are active.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Catalog, Status};
use crate::agent::{Agent, ConfigEffect, FaultKind, Presence};
use crate::harness::{Behaviour, Winner};
use crate::text::Message;

impl Catalog {
    /// Gives each name, among the entries from `first` on, to its strongest definition.
    pub(super) fn settle_names(&mut self, first: usize) {
        // A withheld definition claims no name, and a disabled one keeps its name from weaker ones.
        self.take_out(first, Status::Untrusted, Behaviour::withholds);
        for (loser, winner) in self.name_clashes(first) {
            self.entries[loser].status = Status::Shadowed;
            self.entries[loser].shadowed_by = Some(winner);
            self.entries[winner].shadows.push(loser);
        }
        for at in first..self.entries.len() {
            self.merge_rivals(at);
        }
        self.take_out(first, Status::Disabled, Behaviour::disables);
    }

    /// Gives `status` to each active entry for which the harness has an `obstacle`.
    fn take_out(
        &mut self,
        first: usize,
        status: Status,
        obstacle: fn(&(dyn Behaviour + 'static), Agent<'_>) -> Option<Message>,
    ) {
        for at in first..self.entries.len() {
            let entry = &self.entries[at];
            if entry.status == Status::Active
                && let Some(agent) = self.agent(entry)
                && let Some(why) = obstacle(&*self.behaviour, agent)
            {
                self.entries[at].status = status;
                self.entries[at].obstacle = Some(why.into());
            }
        }
    }

    /// The index of each entry that loses its name, with that of the winner.
    fn name_clashes(&self, first: usize) -> Vec<(usize, usize)> {
        let mut strongest_first: Vec<usize> = (first..self.entries.len())
            .filter(|&at| self.entries[at].status == Status::Active)
            .collect();
        if self.harness.duplicate_names.winner == Winner::Last {
            strongest_first.sort_by_key(|&at| (self.entries[at].source, Reverse(at)));
        }
        let mut winners = HashMap::with_capacity(strongest_first.len());
        let mut clashes = Vec::new();
        for at in strongest_first {
            let Some(name) = self.entries[at].name() else {
                continue;
            };
            let winner = *winners
                .entry(self.behaviour.name_key(name.raw()))
                .or_insert(at);
            if winner != at {
                clashes.push((at, winner));
            }
        }
        clashes
    }

    fn merge_rivals(&mut self, winner: usize) {
        let entry = &self.entries[winner];
        if entry.shadows.is_empty() {
            return;
        }
        let rivals: Vec<Agent<'_>> = std::iter::once(entry)
            .chain(self.losers(entry))
            .filter_map(|rival| self.agent(rival))
            .collect();
        let merged = self.behaviour.merge(&rivals);
        if let Some(Err(_)) = merged {
            self.entries[winner].status = Status::Invalid;
        }
        self.entries[winner].merged = merged;
    }

    /// Marks every active entry as lost, if one fault leaves the harness with no agents.
    pub(super) fn settle_loss(&mut self) {
        self.loss = self.cause_of_loss();
        if self.loss.is_none() {
            return;
        }
        for entry in &mut self.entries {
            if entry.status == Status::Active {
                entry.status = Status::Lost;
            }
        }
    }

    fn cause_of_loss(&self) -> Option<String> {
        let title = self.harness.title;
        for problem in self.config_problems() {
            if problem.effect == ConfigEffect::StopsHarness {
                let path = self.workspace.short(&problem.path);
                return Some(format!(
                    "{title} does not start, because of an error in {path}"
                ));
            }
        }
        for source in &self.sources {
            if let Presence::Unlistable(cause) = &source.presence
                && source.is_trusted
                && self.behaviour.needs_every_source()
            {
                let label = &source.label;
                return Some(format!(
                    "{label} cannot be listed ({cause}), so {title} starts with no agents"
                ));
            }
        }
        let fatal = self.entries.iter().find(|entry| {
            entry.status == Status::Invalid
                && entry
                    .fault()
                    .is_some_and(|fault| fault.kind == FaultKind::Fatal)
        })?;
        Some(format!(
            "{} crashes the loader, so {title} has no agents at all",
            self.place(fatal)
        ))
    }
}
