//! Numbers packed states in a key and about six bytes each.
//!
//! Keys lie in an arena. A slot of the open-addressed index holds a key's number plus one, and
//! its unused high bits hold more of the hash, so most wrong slots are passed without reading a key.

use super::{MOST_STATES, StateTable, large_vec};
use crate::{
    Key, Packed, StopReason,
    run::{Lease, Monitor},
};

pub(crate) struct CompactTable<K> {
    keys: Vec<K>,
    slots: Vec<u32>,
    lease: Lease,
}

impl<K: Key> CompactTable<K> {
    /// The key's first slot, and its tag in place.
    #[inline(always)]
    fn home(&self, key: K) -> (usize, u32) {
        let (hash, bits) = (key.pinned_hash(), self.slots.len().trailing_zeros());
        ((hash >> (64 - bits)) as usize, (hash >> (32 - bits)) as u32 & !self.mask())
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    /// The key's number, or else the free slot for it and its tag.
    #[inline(always)]
    fn probe(&self, key: K) -> Result<u32, (usize, u32)> {
        let ((mut slot, tag), mask) = (self.home(key), self.mask());
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Err((slot, tag));
            }
            if entry & !mask == tag && self.keys[(entry & mask) as usize - 1] == key {
                return Ok((entry & mask) - 1);
            }
            slot = (slot + 1) & mask as usize;
        }
    }

    /// Rebuilds the index from the arena, so the old index is freed before the new one is made.
    #[cold]
    fn grow(&mut self) -> Result<(), StopReason> {
        let len = (self.slots.len() * 2).max(256);
        if len / 2 > MOST_STATES {
            return Err(StopReason::Memory);
        }
        self.lease.shrink(size_of_val(&std::mem::take(&mut self.slots)[..]));
        self.slots = large_vec(&mut self.lease, len, || 0)?;
        for (number, &key) in (1..).zip(&self.keys) {
            let (mut slot, tag) = self.home(key);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (len - 1);
            }
            self.slots[slot] = tag | number;
        }
        Ok(())
    }
}

impl<S: Packed> StateTable<S> for CompactTable<S::Key> {
    fn new(monitor: &Monitor<'_>) -> Self {
        Self { keys: Vec::new(), slots: Vec::new(), lease: monitor.lease() }
    }

    #[inline(always)]
    fn intern(&mut self, space: &S, state: S::State) -> Result<(u32, bool), StopReason> {
        if self.keys.len() >= self.slots.len() / 4 * 3 {
            self.grow()?;
        }
        let key = space.pack(&state);
        match self.probe(key) {
            Ok(number) => Ok((number, false)),
            Err((slot, tag)) => {
                self.lease.push(&mut self.keys, key)?;
                self.slots[slot] = tag | self.keys.len() as u32;
                Ok((self.keys.len() as u32 - 1, true))
            }
        }
    }

    #[inline(always)]
    fn find(&self, space: &S, state: &S::State) -> Option<u32> {
        if self.slots.is_empty() { None } else { self.probe(space.pack(state)).ok() }
    }

    #[inline(always)]
    fn with_state<R>(&self, space: &S, number: u32, read: impl FnOnce(&S::State) -> R) -> R {
        read(&space.unpack(self.keys[number as usize]))
    }

    #[inline(always)]
    fn prefetch(&self, space: &S, state: &S::State) {
        // A load that nothing waits for overlaps with the loads for the state's siblings.
        std::hint::black_box(self.slots[self.home(space.pack(state)).0]);
    }
}
