//! Tables on demand. A search begins with the tables that are cheap, and stops once it has cost
//! about as much as the next stronger ones. Those are built, and it begins again. So the time is
//! within a small factor of what the best choice, made with hindsight, would take.
//!
//! Prices are in units of work: the time that IDA* takes to generate one node.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{Tables, tables::Spec};
use crate::{
    Limits, Outcome, Progress, Stats, StopReason, Verdict,
    run::{Instant, Observer},
};

/// A unit of work in nanoseconds, at a guess that errs high.
const NANOS_PER_UNIT: u128 = 64;
/// The bytes of a cached table that are read for a unit of work.
const BYTES_PER_UNIT: u64 = 128;
/// What is built outside any search, unless a memory limit says how much is wanted.
const UNASKED: u64 = 1 << 28;

/// Whether a search's answer depends on which tables it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reliance {
    /// It does not, as in IDA*. Tables at hand are cheap, and a batch pays for new ones together.
    Speed,
    /// It does, as in A*. So the cache, the clock and earlier instances must have no say.
    Answer,
}

impl Reliance {
    /// The work that is allowed before any search.
    fn allowance(self) -> u64 {
        if self == Self::Speed { 1 << 16 } else { 1 << 22 }
    }
}

/// What a search has earned so far.
pub(super) struct Demand {
    reliance: Reliance,
    /// The price of tables that need not be earned.
    free: u64,
    /// The work done on this instance.
    own: u64,
    /// The work done on any instance since tables were last paid for.
    shared: u64,
    /// The most that can be built in the time that is left.
    most: u64,
    /// The least further work that would pay for tables that were refused.
    shortfall: AtomicU64,
}

impl Tables {
    /// Whether the search so far has earned these tables.
    pub(crate) fn is_earned(&self, specs: &[Spec]) -> bool {
        let reliance = self.demand.as_ref().map_or(Reliance::Answer, |demand| demand.reliance);
        let price = |spec: &Spec| match reliance {
            Reliance::Speed if self.in_memory(spec).is_some() => 0,
            Reliance::Speed => match self.path(spec).and_then(|path| path.metadata().ok()) {
                Some(file) => spec.work.min(file.len() / BYTES_PER_UNIT),
                None => spec.work,
            },
            Reliance::Answer => spec.work,
        };
        let price = specs.iter().map(price).fold(0, u64::saturating_add);
        let Some(demand) = &self.demand else {
            return self.limits.memory.is_some() || price <= UNASKED;
        };
        let is_reused = specs.iter().all(|spec| spec.key.is_some());
        let earned = if is_reused { demand.shared.max(demand.own) } else { demand.own };
        if price <= demand.free {
            return true;
        }
        if price > earned && price <= demand.most {
            demand.shortfall.fetch_min(price - earned, Relaxed);
        }
        price <= earned.min(demand.most)
    }

    /// Tables that allow what `work` pays for, whatever is at hand.
    pub(crate) fn with_allowance(self, work: u64) -> Self {
        self.with_demand(Reliance::Answer, work, 0)
    }

    fn with_demand(mut self, reliance: Reliance, free: u64, own: u64) -> Self {
        let (mut shared, mut most) = (0, u64::MAX);
        if reliance == Reliance::Speed {
            shared = self.shared.credit.load(Relaxed);
            let limits = self.limits_left(0);
            let units = |nanos| nanos * limits.thread_count() as u128 / NANOS_PER_UNIT;
            most = limits.time.and_then(|it| units(it.as_nanos()).try_into().ok()).unwrap_or(most);
        }
        let demand =
            Demand { reliance, free, own, shared, most, shortfall: AtomicU64::new(u64::MAX) };
        self.demand = Some(Arc::new(demand));
        self
    }
}

/// The runs of one search, each with the tables that those before it have earned.
pub(crate) struct Stages {
    /// As the current stage sees them.
    tables: Tables,
    limits: Limits,
    reliance: Reliance,
    work: u64,
    /// The work in an expansion.
    rate: u64,
    /// The bytes in the current stage's tables.
    held: usize,
    total: Stats,
    lower_bound: u64,
}

impl Stages {
    /// `tables` are under `limits` already, which cover all the stages.
    pub(crate) fn new(tables: Tables, limits: &Limits, reliance: Reliance) -> Self {
        // A state that is stored costs far more than one that is not.
        let rate = if reliance == Reliance::Speed { 2 } else { 32 };
        let (limits, total) = (limits.clone(), Stats::default());
        Self { tables, limits, reliance, work: 0, rate, held: 0, total, lower_bound: 0 }
    }

    /// Begins a stage, by making what it needs of the tables.
    pub(crate) fn make<T>(&mut self, make: impl FnOnce(&Tables) -> T) -> T {
        let started = Instant::now();
        self.tables =
            self.tables.clone().with_demand(self.reliance, self.reliance.allowance(), self.work);
        let made = make(&self.tables);
        self.held = self.tables.keep_only_used();
        self.total.setup += started.elapsed();
        made
    }

    /// The further work that would earn stronger tables, if there are any.
    fn shortfall(&self) -> Option<u64> {
        Some(self.tables.demand.as_ref()?.shortfall.load(Relaxed)).filter(|&it| it < u64::MAX)
    }

    /// The expansions after which this stage gives way, unless the node limit comes first.
    fn budget(&self) -> Option<u64> {
        let budget = self.shortfall()?.div_ceil(self.rate);
        self.limits_left().nodes.is_none_or(|left| budget < left).then_some(budget)
    }

    /// What the stages so far, and this one's tables, leave of the limits.
    pub(crate) fn limits_left(&self) -> Limits {
        let nodes = self.limits.nodes.map(|nodes| nodes.saturating_sub(self.total.expanded));
        Limits { nodes, depth: self.limits.depth, ..self.tables.limits_left(self.held) }
    }

    /// The limits for this stage's search.
    pub(crate) fn limits(&self) -> Limits {
        let limits = self.limits_left();
        Limits { nodes: self.budget().or(limits.nodes), ..limits }
    }

    /// An observer that sees the stages as one search.
    pub(crate) fn observer(&self, inner: &Option<Observer<'static>>) -> Option<Observer<'static>> {
        let (inner, total, held) = (inner.clone()?, self.total, self.held);
        let proven = if self.reliance == Reliance::Speed { self.lower_bound } else { 0 };
        Some(Observer(Arc::new(move |progress| {
            let stats = joined(total, progress.stats, held);
            inner.0(&Progress { stats, depth: progress.depth.max(proven), ..*progress });
        })))
    }

    /// Ends a stage. Returns whether another should follow.
    pub(crate) fn goes_on_after<M>(&mut self, outcome: &Outcome<M>) -> bool {
        let Stats { expanded, generated, .. } = outcome.stats;
        let goes_on = match &outcome.verdict {
            Verdict::Stopped { reason: StopReason::Nodes, .. } => self.budget().is_some(),
            // A stronger estimate keeps fewer states.
            Verdict::Stopped { reason: StopReason::Memory, .. } => {
                self.reliance == Reliance::Answer
            }
            // An anytime search has run into the budget.
            Verdict::Solved(solution) => !solution.optimal && self.budget() == Some(expanded),
            _ => false,
        };
        let earned = self.shortfall().filter(|_| goes_on);
        self.work = self.work.saturating_add(earned.unwrap_or(generated));
        if self.reliance == Reliance::Speed {
            self.tables.shared.credit.fetch_add(earned.unwrap_or(generated), Relaxed);
            self.rate = generated.checked_div(expanded).unwrap_or(self.rate).max(2);
        }
        self.lower_bound = self.lower_bound.max(outcome.lower_bound().unwrap_or(0));
        self.add(outcome.stats);
        earned.is_some()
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
