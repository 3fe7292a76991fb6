//! Successors that wait to be stored. They count against the memory limit as they are emitted,
//! since one state may have thousands of large ones.

use std::{ops::Deref, vec::Drain};

use crate::{
    StopReason,
    run::{Lease, Monitor},
};

/// Enough look-ups for their cache misses to overlap.
const BATCH: usize = 64;
const BATCH_BYTES: usize = 16 << 10;

pub(crate) struct Children<T> {
    items: Vec<T>,
    heap_bytes: usize,
    /// A callback cannot fail, so a child that does not fit is dropped, and this is set.
    has_lost_some: bool,
    lease: Lease,
}

impl<T> Children<T> {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        Self { items: Vec::new(), heap_bytes: 0, has_lost_some: false, lease: monitor.lease() }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, heap_bytes: usize, item: T) {
        self.heap_bytes += heap_bytes;
        let pushed =
            self.lease.own(heap_bytes).and_then(|()| self.lease.push(&mut self.items, item));
        if pushed.is_err() {
            self.has_lost_some = true;
        }
    }

    /// Whether the children should be stored before another state is expanded.
    #[inline(always)]
    pub(crate) fn is_due(&self) -> bool {
        self.items.len() >= BATCH.min(BATCH_BYTES / size_of::<T>().max(1))
            || self.heap_bytes >= BATCH_BYTES
            || self.has_lost_some
    }

    /// Fails if a child did not fit.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), StopReason> {
        if self.has_lost_some { Err(StopReason::Memory) } else { Ok(()) }
    }

    /// All the children, unless one did not fit.
    #[inline(always)]
    pub(crate) fn drain(&mut self) -> Result<Drain<'_, T>, StopReason> {
        self.check()?;
        self.disown();
        Ok(self.items.drain(..))
    }

    pub(crate) fn clear(&mut self) {
        self.disown();
        self.items.clear();
    }

    #[inline(always)]
    fn disown(&mut self) {
        if std::mem::take(&mut self.heap_bytes) > 0 {
            self.lease.disown_all_but(self.items.capacity() * size_of::<T>());
        }
    }
}

impl<T> Deref for Children<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}
