//! Limits are checked in batches. Each thread counts on its own [`Meter`], which reports to the
//! [`Monitor`] about once a millisecond, however slow the nodes are.

use std::{fmt, time::Duration};

use super::{Monitor, StopReason, clock::Instant};

const CHECK_EVERY: Duration = Duration::from_micros(500);
const LARGEST_BATCH: u64 = 1 << 13;

/// Counts a search's work, and stops it at a limit.
pub struct Meter<'a> {
    monitor: &'a Monitor<'a>,
    left: u64,
    batch: u64,
    /// The expansions of the batches before this one.
    booked: u64,
    generated: u64,
    checked: Instant,
    /// It wraps round, so the clock is read at one tick in 256.
    ticks: u8,
}

impl Meter<'_> {
    /// Call before expanding a state. It usually costs one decrement.
    ///
    /// # Errors
    /// If the time or node limit is met, or the search is cancelled.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), StopReason> {
        if self.left == 0 {
            let done = self.batch;
            let generated = self.generated;
            self.booked += done;
            self.batch = 0;
            self.generated = 0;
            (self.batch, self.checked) = self.monitor.renew(done, generated, self.checked)?;
            self.left = self.batch;
        }
        self.left -= 1;
        Ok(())
    }

    /// The expansions that this meter has counted.
    #[inline(always)]
    pub(crate) fn expanded(&self) -> u64 {
        self.booked + self.batch - self.left
    }

    /// Counts successors that were looked at.
    #[inline(always)]
    pub fn generated(&mut self, successors: u64) {
        self.generated += successors;
    }

    /// Call at each small step of work that expands no state. It counts nothing, but now and then
    /// looks at the clock.
    ///
    /// # Errors
    /// If the time limit is met, or the search is cancelled.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), StopReason> {
        let is_due = self.ticks == 0;
        self.ticks = self.ticks.wrapping_add(1);
        if is_due { self.monitor.check() } else { Ok(()) }
    }

    /// About how many more expansions the node limit allows, if there is one.
    #[must_use]
    pub fn nodes_left(&self) -> Option<u64> {
        self.monitor.ungranted().map(|ungranted| ungranted + self.left)
    }

    /// The most moves that a solution may have, if there is a depth limit.
    #[must_use]
    pub fn depth_limit(&self) -> Option<usize> {
        self.monitor.limits.depth
    }
}

impl Drop for Meter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.monitor.book(self.batch - self.left, self.generated, self.left);
    }
}

impl fmt::Debug for Meter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Meter").field("limits", &self.monitor.limits).finish_non_exhaustive()
    }
}

impl Monitor<'_> {
    pub(crate) fn meter(&self) -> Meter<'_> {
        Meter {
            monitor: self,
            left: 0,
            batch: 0,
            booked: 0,
            generated: 0,
            checked: self.started,
            ticks: 0,
        }
    }

    /// Books a finished batch and returns the size of the next.
    #[cold]
    #[inline(never)]
    fn renew(
        &self,
        done: u64,
        generated: u64,
        since: Instant,
    ) -> Result<(u64, Instant), StopReason> {
        self.book(done, generated, 0);
        if !self.needs_clock() {
            // Reading the clock would be much of a short search.
            self.check_at(since)?;
            return Ok((self.grant((done * 4).clamp(64, LARGEST_BATCH))?, since));
        }
        let now = Instant::now();
        self.check_at(now)?;
        let wanted = if now - since < CHECK_EVERY { done * 4 } else { done / 2 };
        Ok((self.grant(wanted.clamp(1, LARGEST_BATCH))?, now))
    }
}
