//! Memory is claimed before it is allocated, so a limit is never passed and then noticed.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::StopReason;

/// What an allocator adds to each small allocation, at a guess that errs high.
const ALLOCATION_OVERHEAD: usize = 24;

/// The bytes that one search holds.
pub(super) struct Ledger {
    limit: usize,
    held: AtomicUsize,
    peak: AtomicUsize,
}

impl Ledger {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, held: AtomicUsize::new(0), peak: AtomicUsize::new(0) }
    }

    pub(super) fn take(&self, bytes: usize) -> Result<(), StopReason> {
        let more = |held: usize| held.checked_add(bytes).filter(|&total| total <= self.limit);
        let held = self.held.fetch_update(Relaxed, Relaxed, more).or(Err(StopReason::Memory))?;
        self.peak.fetch_max(held + bytes, Relaxed);
        Ok(())
    }

    pub(super) fn free(&self) -> usize {
        self.limit - self.held.load(Relaxed)
    }

    pub(super) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }
}

/// One structure's claim on the memory limit, given back when it is dropped.
pub(crate) struct Lease {
    ledger: Arc<Ledger>,
    bytes: usize,
    /// Claimed but not yet used, so that small claims need not touch the shared ledger.
    spare: usize,
}

impl Lease {
    pub(super) fn new(ledger: Arc<Ledger>) -> Self {
        Self { ledger, bytes: 0, spare: 0 }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Another claim on the same limit.
    pub(crate) fn sibling(&self) -> Self {
        Self::new(Arc::clone(&self.ledger))
    }

    /// The bytes that can still be claimed.
    pub(crate) fn free(&self) -> usize {
        self.ledger.free()
    }

    pub(crate) fn grow(&mut self, bytes: usize) -> Result<(), StopReason> {
        self.ledger.take(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    pub(crate) fn shrink(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.ledger.held.fetch_sub(bytes, Relaxed);
    }

    /// Claims what a state owns on the heap.
    #[inline(always)]
    pub(crate) fn own(&mut self, heap_bytes: usize) -> Result<(), StopReason> {
        if heap_bytes == 0 {
            return Ok(());
        }
        let bytes = heap_bytes.saturating_add(ALLOCATION_OVERHEAD);
        if bytes > self.spare {
            let claim = bytes.max(self.bytes / 256);
            self.grow(claim)?;
            self.spare += claim;
        }
        self.spare -= bytes;
        Ok(())
    }

    /// Reverses [`own`](Self::own). The bytes stay claimed, for the next state.
    #[inline(always)]
    pub(crate) fn disown(&mut self, heap_bytes: usize) {
        if heap_bytes != 0 {
            self.spare = (self.spare + heap_bytes + ALLOCATION_OVERHEAD).min(self.bytes);
        }
    }

    /// Makes room for `extra` more items in a vector whose capacity this lease has paid for.
    #[inline(always)]
    pub(crate) fn room<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), StopReason> {
        if items.capacity() - items.len() >= extra {
            return Ok(());
        }
        let outcome;
        (*items, outcome) = self.enlarged(std::mem::take(items), extra);
        outcome
    }

    #[inline(always)]
    pub(crate) fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), StopReason> {
        self.room(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Doubles the capacity, or near the limit takes part of what is left. By value, so that a
    /// hot loop's vector can live in registers. The items come back even if there is no room.
    #[cold]
    #[inline(never)]
    fn enlarged<T>(&mut self, mut items: Vec<T>, extra: usize) -> (Vec<T>, Result<(), StopReason>) {
        let size = size_of::<T>().max(1);
        let needed = (items.len() + extra) - items.capacity();
        let more = items.capacity().max(4).min(self.ledger.free() / 4 / size).max(needed);
        let outcome = self.grow(more.saturating_mul(size)).and_then(|()| {
            items
                .try_reserve_exact(items.capacity() - items.len() + more)
                .or(Err(StopReason::Memory))
        });
        (items, outcome)
    }

    /// A vector of `len` items from `make`, claimed first.
    pub(crate) fn filled<T>(
        &mut self,
        len: usize,
        make: impl FnMut() -> T,
    ) -> Result<Vec<T>, StopReason> {
        self.grow(len.saturating_mul(size_of::<T>()))?;
        let mut items = Vec::new();
        items.try_reserve_exact(len).or(Err(StopReason::Memory))?;
        items.resize_with(len, make);
        Ok(items)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.ledger.held.fetch_sub(self.bytes, Relaxed);
    }
}
