//! Memory is claimed before it is allocated, so a limit is never passed and then noticed.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::StopReason;

/// What an allocator adds to each small allocation, at a guess that errs high.
const ALLOCATION_OVERHEAD: usize = 24;

/// A vector's first allocation, so that a short search makes few.
const FIRST_BYTES: usize = 512;

/// The bytes that one search holds.
#[derive(Debug)]
pub(super) struct Ledger {
    limit: usize,
    held: AtomicUsize,
    peak: AtomicUsize,
    /// That of the search which this one is nested in. It holds these bytes too.
    parent: Option<Arc<Self>>,
}

impl Ledger {
    pub(super) fn new(limit: usize, parent: Option<Arc<Self>>) -> Self {
        Self { limit, held: AtomicUsize::new(0), peak: AtomicUsize::new(0), parent }
    }

    pub(super) fn take(&self, bytes: usize) -> Result<(), StopReason> {
        #[cfg(test)]
        super::refusals::count_claim()?;
        let more = |held: usize| held.checked_add(bytes).filter(|&total| total <= self.limit);
        let held = self.held.fetch_update(Relaxed, Relaxed, more).or(Err(StopReason::Memory))?;
        if let Some(parent) = &self.parent {
            parent.take(bytes).inspect_err(|_| _ = self.held.fetch_sub(bytes, Relaxed))?;
        }
        if held + bytes > self.peak() {
            self.peak.fetch_max(held + bytes, Relaxed);
        }
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        if bytes > 0 {
            self.held.fetch_sub(bytes, Relaxed);
            self.parent.iter().for_each(|parent| parent.give_back(bytes));
        }
    }

    pub(super) fn free(&self) -> usize {
        let own = self.limit - self.held.load(Relaxed);
        self.parent.as_ref().map_or(own, |parent| own.min(parent.free()))
    }

    pub(super) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.parent.iter().for_each(|parent| parent.give_back(self.held.load(Relaxed)));
    }
}

/// One structure's claim on the memory limit, given back when it is dropped.
#[derive(Debug)]
pub struct Lease {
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

    /// Claims `bytes` more. Call it before allocating them.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    pub fn grow(&mut self, bytes: usize) -> Result<(), StopReason> {
        self.ledger.take(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Gives back `bytes`, or all that is claimed if that is less.
    pub fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.bytes -= bytes;
        self.ledger.give_back(bytes);
    }

    /// Claims what a state owns on the heap.
    #[inline(always)]
    pub(crate) fn own(&mut self, heap_bytes: usize) -> Result<(), StopReason> {
        if heap_bytes == 0 {
            return Ok(());
        }
        let bytes = heap_bytes.saturating_add(ALLOCATION_OVERHEAD);
        if bytes > self.spare {
            let claim = (bytes - self.spare).max(self.bytes / 256);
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

    /// Reverses every [`own`](Self::own), in a lease that otherwise pays for `kept` bytes.
    #[inline(always)]
    pub(crate) fn disown_all_but(&mut self, kept: usize) {
        self.spare = self.bytes.saturating_sub(kept);
    }

    /// Makes room for `extra` more items in a vector whose capacity this lease has paid for.
    #[inline(always)]
    pub(crate) fn room<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), StopReason> {
        if items.capacity() - items.len() >= extra {
            return Ok(());
        }
        let outcome;
        (*items, outcome) = self.enlarged(std::mem::take(items), extra, usize::MAX);
        outcome
    }

    /// As [`room`](Self::room), for a vector that will hold at most `most` items.
    pub(crate) fn room_up_to<T>(
        &mut self,
        items: &mut Vec<T>,
        extra: usize,
        most: usize,
    ) -> Result<(), StopReason> {
        let mut outcome = Ok(());
        if items.capacity() - items.len() < extra {
            (*items, outcome) = self.enlarged(std::mem::take(items), extra, most);
        }
        outcome
    }

    /// Pushes `item`, and claims whatever the vector grows by.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    #[inline(always)]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), StopReason> {
        self.room(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Doubles the capacity, or near the limit takes part of what is left. By value, so that a
    /// hot loop's vector can live in registers. The items come back even if there is no room.
    #[cold]
    #[inline(never)]
    fn enlarged<T>(
        &mut self,
        mut items: Vec<T>,
        extra: usize,
        most: usize,
    ) -> (Vec<T>, Result<(), StopReason>) {
        let len = items.len();
        let capacity = items.capacity();
        let outcome = match self.claim_items(size_of::<T>().max(1), capacity, len + extra, most) {
            Ok(room) if items.try_reserve_exact(room - len).is_ok() => Ok(()),
            _ => Err(StopReason::Memory),
        };
        (items, outcome)
    }

    /// Claims a larger capacity for items of this `size`, from `least` up to `most`, and returns it.
    #[inline(never)]
    fn claim_items(
        &mut self,
        size: usize,
        capacity: usize,
        least: usize,
        most: usize,
    ) -> Result<usize, StopReason> {
        let doubling = capacity.max(FIRST_BYTES / size).min(most - capacity);
        let more = doubling.min(self.ledger.free() / 4 / size).max(least - capacity);
        self.grow(more.saturating_mul(size)).map(|()| capacity + more)
    }

    /// A vector of `len` copies of `item`, claimed first. It is meant to be read at random, so it
    /// gets huge pages where the system has them.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    pub fn table<T: Clone>(&mut self, len: usize, item: T) -> Result<Vec<T>, StopReason> {
        crate::store::scattered::table(self, len, || item.clone())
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
        self.ledger.give_back(self.bytes);
    }
}
