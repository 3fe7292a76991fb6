//! What a strategy has found so far, which stands if a limit stops it.

use std::cell::{Cell, RefCell};

use crate::{Outcome, Solution, Stats, StopReason, Verdict, run::Used};

pub(super) struct Interim<M> {
    /// No solution costs less.
    pub(super) proven: Cell<u64>,
    pub(super) best: RefCell<Option<Solution<M>>>,
    pub(super) closest: Cell<Option<Solution<M>>>,
    /// The estimate at the end of `closest`.
    pub(super) closest_estimate: Cell<u64>,
    /// Whether a path was dropped, unknown to the strategy, because its cost overflowed.
    pub(super) overflowed: Cell<bool>,
    pub(super) used: Cell<Used>,
}

impl<M> Interim<M> {
    pub(super) fn new() -> Self {
        Self {
            proven: Cell::new(0),
            best: RefCell::new(None),
            closest: Cell::new(None),
            closest_estimate: Cell::new(u64::MAX),
            overflowed: Cell::new(false),
            used: Cell::default(),
        }
    }

    /// Joins what the strategy returned with what it left here.
    pub(super) fn conclude(self, result: Result<Verdict<M>, StopReason>) -> Outcome<M> {
        let proven = self.proven.get();
        let verdict =
            match result.unwrap_or_else(|reason| Verdict::Stopped { reason, lower_bound: 0 }) {
                Verdict::Stopped { reason, lower_bound } => {
                    Verdict::Stopped { reason, lower_bound: lower_bound.max(proven) }
                }
                verdict => verdict,
            };
        let verdict = match (verdict, self.best.into_inner()) {
            (Verdict::Unsolvable, Some(best)) => Verdict::Solved(with_bound(best, u64::MAX)),
            (Verdict::Stopped { lower_bound, .. }, Some(best)) => {
                Verdict::Solved(with_bound(best, lower_bound))
            }
            (Verdict::Solved(last), Some(best)) if best.cost < last.cost => {
                Verdict::Solved(with_bound(best, proven))
            }
            (Verdict::Unsolvable, None) if self.overflowed.get() => {
                Verdict::Stopped { reason: StopReason::CostOverflow, lower_bound: proven }
            }
            (verdict, _) => verdict,
        };
        let closest =
            self.closest.into_inner().filter(|_| matches!(verdict, Verdict::Stopped { .. }));
        Outcome { verdict, closest, stats: Stats::default(), used: self.used.get() }
    }
}

pub(super) fn with_bound<M>(solution: Solution<M>, proven: u64) -> Solution<M> {
    let optimal = solution.optimal || solution.cost <= proven;
    Solution {
        optimal,
        lower_bound: Some(if optimal { solution.cost } else { proven }),
        ..solution
    }
}
