//! How far iterative deepening has come: its bound, and the ranges that it has yet to search.

use std::collections::BTreeMap;

use super::{Excluded, PathRange, Report};
use crate::StopReason;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pending {
    pub(crate) bound: u64,
    pub(crate) excluded: Excluded,
    /// The first bound at which the depth limit ended a path.
    pub(crate) first_cut: Option<u64>,
    /// The earliest so far. Only ranges before it are kept.
    pub(crate) solution: Option<Vec<u32>>,
    /// By where they begin.
    pub(crate) ranges: BTreeMap<Vec<u32>, PathRange>,
}

impl Pending {
    /// An iteration under `bound`. One under zero finds the start's estimate.
    pub(crate) fn new(bound: u64, first_cut: Option<u64>) -> Self {
        let ranges = BTreeMap::from([(PathRange::whole().from, PathRange::whole())]);
        Self { bound, excluded: Excluded::default(), first_cut, solution: None, ranges }
    }

    /// Takes in a task's results, and begins the next iteration if they end this one.
    pub(crate) fn record(&mut self, report: Report) {
        if self.ranges.remove(&report.from).is_none() {
            return;
        }
        if report.is_unsolvable {
            *self = Self { ranges: BTreeMap::new(), ..Self::new(self.bound, None) };
            return;
        }
        self.ranges.extend(report.rest.into_iter().map(|range| (range.from.clone(), range)));
        let all = &mut self.excluded;
        let new = report.excluded;
        all.next_bound = all.next_bound.into_iter().chain(new.next_bound).min();
        all.was_cut |= new.was_cut;
        all.overflowed |= new.overflowed;
        if let Some(path) = report.solution {
            self.ranges.split_off(&path);
            self.solution = Some(path);
        }
        if let (true, None, Some(next)) = (self.ranges.is_empty(), &self.solution, all.next_bound) {
            *self = Self::new(next, self.first_cut.or(all.was_cut.then_some(self.bound)));
        }
    }

    /// Once nothing is left to search: whether that settles the matter, or which limit was in the way.
    pub(crate) fn ending(&self) -> Option<Result<(), StopReason>> {
        self.ranges.is_empty().then_some(match self.excluded {
            _ if self.solution.is_some() => Ok(()),
            Excluded { was_cut: true, .. } => Err(StopReason::Depth),
            Excluded { overflowed: true, .. } => Err(StopReason::CostOverflow),
            _ => Ok(()),
        })
    }

    /// No solution has a smaller total.
    pub(crate) fn lower_bound(&self) -> u64 {
        self.first_cut.unwrap_or(self.bound)
    }

    /// The part of the iteration that is left, from 0 to 1.
    pub(crate) fn share_left(&self) -> f64 {
        let shares = self.ranges.values().map(|range| range.share as f64);
        (shares.sum::<f64>() / PathRange::WHOLE as f64).min(1.0)
    }
}
