//! Tables on demand. A search begins with the tables that are cheap, and stops once it has cost
//! about as much as the next stronger ones. Those are built, and it begins again. So the time is
//! within a small factor of what the best choice, made with hindsight, would take.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use super::{TablePolicy, Tables};
use crate::{
    Limits, Outcome, Progress, Stats, StopReason, Verdict,
    run::{Instant, Observer},
};

/// The runs of one search, each with stronger tables than the one before.
pub(crate) struct Stages {
    /// As the current stage sees them.
    tables: Tables,
    limits: Limits,
    policy: TablePolicy,
    /// The work that the stages have done, in the units of [`Demand`](super::demand::Demand).
    work: u64,
    /// The units of work that one expansion counts for.
    rate: u64,
    /// The bytes in the current stage's tables.
    held: usize,
    total: Stats,
    lower_bound: u64,
}

impl Stages {
    /// `tables` are under `limits` already, which cover all the stages.
    pub(crate) fn new(tables: Tables, limits: &Limits, policy: TablePolicy) -> Self {
        // A state that is stored costs far more than one that is not.
        let rate = if policy == TablePolicy::Adaptive { 2 } else { 32 };
        let limits = limits.clone();
        let total = Stats::default();
        Self { tables, limits, policy, work: 0, rate, held: 0, total, lower_bound: 0 }
    }

    /// Begins a stage, by making what it needs of the tables.
    pub(crate) fn make<T>(&mut self, make: impl FnOnce(&Tables) -> T) -> T {
        let started = Instant::now();
        self.tables =
            self.tables.clone().with_demand(self.policy, self.policy.allowance(), self.work);
        let made = make(&self.tables);
        self.held = self.tables.keep_used_or_awaited();
        self.total.setup += started.elapsed();
        made
    }

    fn shortfall(&self) -> Option<u64> {
        self.tables.demand.as_ref()?.shortfall()
    }

    /// The expansions after which this stage gives way, unless the node limit comes first.
    fn stage_nodes(&self) -> Option<u64> {
        let nodes = self.shortfall()?.div_ceil(self.rate);
        self.limits_left().nodes.is_none_or(|left| nodes < left).then_some(nodes)
    }

    /// What the stages so far, and this one's tables, leave of the limits.
    pub(crate) fn limits_left(&self) -> Limits {
        let nodes = self.limits.nodes.map(|nodes| nodes.saturating_sub(self.total.expanded));
        Limits { nodes, depth: self.limits.depth, ..self.tables.limits_left(self.held) }
    }

    /// The limits for this stage's search.
    pub(crate) fn limits(&self) -> Limits {
        let limits = self.limits_left();
        Limits { nodes: self.stage_nodes().or(limits.nodes), ..limits }
    }

    /// An observer that sees the stages as one search.
    pub(crate) fn observer(&self, inner: &Option<Observer<'static>>) -> Option<Observer<'static>> {
        let inner = inner.clone()?;
        let total = self.total;
        let held = self.held;
        let proven = if self.policy == TablePolicy::Adaptive { self.lower_bound } else { 0 };
        Some(Observer(Arc::new(move |progress| {
            let stats = joined(total, progress.stats, held);
            inner.0(&Progress { stats, depth: progress.depth.max(proven), ..*progress });
        })))
    }

    /// Ends a stage. Returns whether another should follow.
    pub(crate) fn goes_on_after<M>(&mut self, outcome: &Outcome<M>) -> bool {
        // Work that is kept for later must not change this answer, so the stage runs again without it.
        if outcome.stop_reason() == Some(StopReason::Memory) && self.tables.drop_unfinished() {
            self.add(outcome.stats);
            return true;
        }
        let Stats { expanded, generated, .. } = outcome.stats;
        let goes_on = match &outcome.verdict {
            Verdict::Stopped { reason: StopReason::Nodes, .. } => self.stage_nodes().is_some(),
            // A stronger estimate keeps fewer states.
            Verdict::Stopped { reason: StopReason::Memory, .. } => {
                self.policy == TablePolicy::Reproducible
            }
            // An anytime search has used up the stage's nodes.
            Verdict::Solved(solution) => !solution.optimal && self.stage_nodes() == Some(expanded),
            _ => false,
        };
        let shortfall = self.shortfall().filter(|_| goes_on);
        // A stage that gives way counts for the whole shortfall, so the next one gets its tables.
        let work = shortfall.unwrap_or(generated);
        self.work = self.work.saturating_add(work);
        if self.policy == TablePolicy::Adaptive {
            self.tables.shared.batch_work.fetch_add(work, Relaxed);
            self.rate = generated.checked_div(expanded).unwrap_or(self.rate).max(2);
        }
        self.lower_bound = self.lower_bound.max(outcome.lower_bound().unwrap_or(0));
        self.add(outcome.stats);
        shortfall.is_some()
    }

    /// Counts a search that used this stage's tables.
    pub(crate) fn add(&mut self, stats: Stats) {
        self.total = joined(self.total, stats, self.held);
    }

    pub(crate) fn stats(&self) -> Stats {
        self.total
    }
}

/// The statistics of one search after another, where the later had `held` bytes of tables.
fn joined(earlier: Stats, later: Stats, held: usize) -> Stats {
    Stats {
        expanded: earlier.expanded + later.expanded,
        generated: earlier.generated + later.generated,
        elapsed: earlier.elapsed + later.elapsed,
        peak_bytes: earlier.peak_bytes.max(later.peak_bytes + held),
        ..earlier
    }
}
