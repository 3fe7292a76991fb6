//! Which tables a search has earned: those that cost no more than the work that it has done.
//!
//! Prices are in units of work: the time that IDA* takes to generate one node.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Limits;

/// A unit of work in nanoseconds, at a guess that errs high.
const NANOS_PER_UNIT: u128 = 64;
/// The bytes of a cached table that are read for a unit of work.
pub(super) const BYTES_PER_UNIT: u64 = 128;
/// What is built outside any search, unless a memory limit says how much is wanted.
pub(super) const DEFAULT_ALLOWANCE: u64 = 1 << 28;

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
    pub(super) fn allowance(self) -> u64 {
        if self == Self::Speed { 1 << 16 } else { 1 << 22 }
    }
}

/// What a search has earned so far.
pub(super) struct Demand {
    pub(super) reliance: Reliance,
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

impl Demand {
    pub(super) fn new(reliance: Reliance, free: u64, own: u64, shared: u64, most: u64) -> Self {
        Self { reliance, free, own, shared, most, shortfall: AtomicU64::new(u64::MAX) }
    }

    /// Whether the work so far pays for tables at `price`. If not, the shortfall is noted. Work on
    /// other instances counts only for tables that they can reuse.
    pub(super) fn pays_for(&self, price: u64, is_reused: bool) -> bool {
        if price <= self.free {
            return true;
        }
        let earned = if is_reused { self.shared.max(self.own) } else { self.own };
        if price > earned && price <= self.most {
            self.shortfall.fetch_min(price - earned, Relaxed);
        }
        price <= earned.min(self.most)
    }

    /// The further work that would earn stronger tables, if there are any.
    pub(super) fn shortfall(&self) -> Option<u64> {
        Some(self.shortfall.load(Relaxed)).filter(|&it| it < u64::MAX)
    }
}

/// The work that all the threads can do within the time limit.
pub(super) fn work_within(limits: &Limits) -> u64 {
    let units = |nanos| nanos * limits.thread_count() as u128 / NANOS_PER_UNIT;
    limits.time.and_then(|it| units(it.as_nanos()).try_into().ok()).unwrap_or(u64::MAX)
}
