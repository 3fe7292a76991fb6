//! Decides which tables are worth making: those that take no more work than the search has done.
//!
//! A unit of work is the time that IDA* takes to generate one node.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Limits;

/// A unit of work in nanoseconds, at a guess that errs high.
const NANOS_PER_UNIT: u128 = 64;
/// The bytes of a cached table that are read in a unit of work.
pub(super) const BYTES_PER_UNIT: u64 = 128;
/// The most work that a table may take outside any search, if no memory limit says how large it may be.
pub(super) const DEFAULT_ALLOWANCE: u64 = 1 << 28;

/// What may influence the choice of a search's tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TablePolicy {
    /// For a search such as IDA*, whose answer is the same with any tables. It uses whatever is at
    /// hand, and the work on a whole batch counts towards new tables.
    Adaptive,
    /// For a search such as A*, whose answer depends on its tables. Only the instance and the options
    /// count, and never the cache, the clock or earlier instances.
    Reproducible,
}

impl TablePolicy {
    /// The work that tables may take before the search has done any.
    pub(super) fn allowance(self) -> u64 {
        match self {
            Self::Adaptive => 1 << 16,
            Self::Reproducible => 1 << 22,
        }
    }
}

/// The work that one stage of a search may spend on tables.
pub(super) struct Demand {
    pub(super) policy: TablePolicy,
    /// Tables that take no more than this are always made.
    pub(super) allowance: u64,
    /// The work done on this instance.
    pub(super) instance_work: u64,
    /// The work done on the whole batch, less what its tables have taken.
    pub(super) batch_work: u64,
    /// The most that can be done in the time that is left.
    pub(super) most_in_time: u64,
    /// The least further work after which a table that was refused would be made, or `u64::MAX`.
    pub(super) shortfall: AtomicU64,
}

impl Demand {
    /// Whether the search has done enough to justify tables that take `work`. If not, the shortfall
    /// is noted. Work on other instances counts only for tables that they can reuse.
    pub(super) fn justifies(&self, work: u64, is_reused: bool) -> bool {
        if work <= self.allowance {
            return true;
        }
        let done =
            if is_reused { self.batch_work.max(self.instance_work) } else { self.instance_work };
        if work > done && work <= self.most_in_time {
            self.shortfall.fetch_min(work - done, Relaxed);
        }
        work <= done.min(self.most_in_time)
    }

    /// The further work that would justify stronger tables, if there are any.
    pub(super) fn shortfall(&self) -> Option<u64> {
        Some(self.shortfall.load(Relaxed)).filter(|&it| it < u64::MAX)
    }
}

/// The work that all the threads can do within the time limit.
pub(super) fn work_within(limits: &Limits) -> u64 {
    let units = |nanos| nanos * limits.thread_count() as u128 / NANOS_PER_UNIT;
    limits.time.and_then(|it| units(it.as_nanos()).try_into().ok()).unwrap_or(u64::MAX)
}
