//! What lay beyond an iteration's bound, from which the next bound comes.

use crate::{heuristic::NO_SOLUTION, schedule::Excluded};

#[derive(Clone, Copy)]
pub(super) struct NextBound {
    /// The least total over the bound, less one. No such total is zero, so this leaves
    /// `u64::MAX` free to mean none.
    least: u64,
    /// Whether the depth limit ended a path that was within the bound.
    pub(super) was_cut: bool,
    pub(super) overflowed: bool,
}

impl NextBound {
    pub(super) const NONE: Self = Self { least: u64::MAX, was_cut: false, overflowed: false };

    pub(super) fn excluded(self) -> Excluded {
        let next_bound = self.least.checked_add(1);
        Excluded { next_bound, was_cut: self.was_cut, overflowed: self.overflowed }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.least = self.least.min(other.least);
        self.was_cut |= other.was_cut;
        self.overflowed |= other.overflowed;
    }

    /// Whether a state that is `spent` from the start is within `bound`. If not, it is noted.
    #[inline(always)]
    pub(super) fn admits(&mut self, spent: u64, estimate: u64, bound: u64) -> bool {
        match spent.checked_add(estimate) {
            _ if estimate == NO_SOLUTION => {}
            Some(total) if total <= bound => return true,
            Some(total) => self.least = self.least.min(total - 1),
            None => self.overflowed = true,
        }
        false
    }

    /// [`admits`](Self::admits), for a state at least one move from the start.
    #[inline(always)]
    pub(super) fn admits_without_branch(&mut self, spent: u64, estimate: u64, bound: u64) -> bool {
        let (total, overflows) = spent.overflowing_add(estimate);
        let is_within = (total <= bound) & !overflows;
        self.overflowed |= overflows & (estimate != NO_SOLUTION);
        let ignored = u64::from(is_within | overflows).wrapping_neg();
        self.least = self.least.min(total.wrapping_sub(1) | ignored);
        is_within
    }
}
