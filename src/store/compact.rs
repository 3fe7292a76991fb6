//! The store for searches that only add states: it numbers states in about six bytes each beyond their own.
//!
//! Entries lie in an arena. A slot of the open-addressed index holds an entry's number plus one,
//! and its unused high bits hold more of the hash, so most wrong slots are passed without reading
//! an entry. Unlike an `IndexMap`, it lets a batch of look-ups overlap.

use std::ops::{Index, IndexMut};

use super::{MOST_STATES, encoding::Encoding};
use crate::{
    StateSpace, StopReason,
    run::{Lease, Monitor},
};

/// Below this many slots the index is in the cache, and memory is no concern.
const SMALL: usize = 1 << 16;
/// Below this many, a look-up that waits for its loads still costs less than one in a batch.
const CACHED: usize = 1 << 19;
const FIRST_SLOTS: usize = 128;
const STRIDE_BYTES: usize = 32 << 10;

/// A state that is ready to be looked up.
pub(crate) struct HashedState<S: StateSpace, E: Encoding<S>> {
    pub(crate) stored: E::Stored,
    /// `E::hash` of it.
    pub(crate) hash: u32,
}

impl<S: StateSpace, E: Encoding<S>> HashedState<S, E> {
    #[inline(always)]
    pub(crate) fn new(space: &S, state: S::State) -> Self {
        let stored = E::store(space, state);
        Self { hash: E::hash(&stored), stored }
    }

    #[inline(always)]
    pub(crate) fn heap_bytes(&self, space: &S) -> usize {
        E::heap_bytes(space, &self.stored)
    }
}

/// States with a value each, indexed by the order in which they were first seen.
pub(crate) struct CompactTable<S: StateSpace, E: Encoding<S>, V> {
    entries: Vec<(E::Stored, V)>,
    slots: Vec<u32>,
    /// The length at which the table must next grow.
    room: usize,
    /// Also pays for what its owner keeps for each state.
    pub(super) lease: Lease,
}

impl<S: StateSpace, E: Encoding<S>, V> CompactTable<S, E, V> {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        Self { entries: Vec::new(), slots: Vec::new(), room: 0, lease: monitor.lease() }
    }

    /// Adds a state with `value` unless it is there. Returns its number and whether it is new.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        space: &S,
        wanted: HashedState<S, E>,
        value: V,
    ) -> Result<(u32, bool), StopReason> {
        if self.entries.len() == self.room {
            self.grow()?;
        }
        match self.probe(&wanted) {
            Ok(number) => Ok((number, false)),
            Err((slot, tag)) => {
                self.lease.own(E::heap_bytes(space, &wanted.stored))?;
                self.entries.push((wanted.stored, value));
                self.slots[slot] = tag | self.entries.len() as u32;
                Ok((self.entries.len() as u32 - 1, true))
            }
        }
    }

    #[inline(always)]
    pub(crate) fn find(&self, wanted: &HashedState<S, E>) -> Option<u32> {
        if self.slots.is_empty() { None } else { self.probe(wanted).ok() }
    }

    /// Loads the slots for a batch of look-ups. Nothing waits for these loads, so they overlap.
    #[inline(always)]
    pub(crate) fn prefetch<T>(&self, batch: &[(HashedState<S, E>, T)]) {
        if self.is_large() {
            let mut all = 0;
            for (state, _) in batch {
                all |= self.slots[self.home(state.hash).0];
            }
            std::hint::black_box(all);
        }
    }

    /// Whether look-ups are likely to miss the cache.
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.slots.len() >= SMALL
    }

    /// Whether the table is likely to be in some cache, if not the nearest.
    #[inline(always)]
    pub(crate) fn is_cached(&self) -> bool {
        self.slots.len() < CACHED
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Lends the state with this number to `read`.
    #[inline(always)]
    pub(crate) fn with_state<R>(
        &self,
        space: &S,
        number: u32,
        read: impl FnOnce(&S::State) -> R,
    ) -> R {
        E::lend(space, &self.entries[number as usize].0, read)
    }

    /// A hash's first slot, and its tag in place.
    #[inline(always)]
    fn home(&self, hash: u32) -> (usize, u32) {
        let mask = (self.slots.len() - 1) as u32;
        ((hash & mask) as usize, hash & !mask)
    }

    /// The state's number, or else the free slot for it and its tag.
    #[inline(always)]
    fn probe(&self, wanted: &HashedState<S, E>) -> Result<u32, (usize, u32)> {
        let (mut slot, tag) = self.home(wanted.hash);
        let mask = (self.slots.len() - 1) as u32;
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Err((slot, tag));
            }
            let number = (entry & mask) - 1;
            if entry & !mask == tag && self.entries[number as usize].0 == wanted.stored {
                return Ok(number);
            }
            slot = (slot + 1) & mask as usize;
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> Result<(), StopReason> {
        let len = self.entries.len();
        if len >= most_entries(self.slots.len()) {
            renew_index(&mut self.slots, &mut self.lease)?;
            for number in 0..len {
                let (slot, tag) = self.home(E::hash(&self.entries[number].0));
                fill_free_slot(&mut self.slots, slot, tag | (number as u32 + 1));
            }
        }
        // A small table's entries grow with its index, in few and long strides.
        let stride = STRIDE_BYTES.min(self.lease.free() / 16) / size_of::<(E::Stored, V)>().max(1);
        let most = most_entries(self.slots.len());
        self.lease.room_up_to(&mut self.entries, stride.clamp(1, most - len), most)?;
        self.room = self.entries.capacity().min(most);
        Ok(())
    }
}

fn most_entries(slots: usize) -> usize {
    if slots < SMALL { slots / 8 * 3 } else { slots / 16 * 9 }
}

/// Makes a larger, empty index. It is filled from the arena, so the old one is freed first.
fn renew_index(slots: &mut Vec<u32>, lease: &mut Lease) -> Result<(), StopReason> {
    let old = slots.len();
    let len = match old {
        0 => FIRST_SLOTS,
        FIRST_SLOTS => 2_048,
        _ if old < SMALL / 2 => old * 4,
        _ => old * 2,
    };
    if len / 2 > MOST_STATES || (len - old) * size_of::<u32>() > lease.free() {
        return Err(StopReason::Memory);
    }
    *slots = Vec::new();
    lease.shrink(old * size_of::<u32>());
    *slots = lease.filled(len, || 0)?;
    Ok(())
}

#[inline]
fn fill_free_slot(slots: &mut [u32], mut slot: usize, entry: u32) {
    while slots[slot] != 0 {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slots[slot] = entry;
}

impl<S: StateSpace, E: Encoding<S>, V> Index<u32> for CompactTable<S, E, V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, number: u32) -> &V {
        &self.entries[number as usize].1
    }
}

impl<S: StateSpace, E: Encoding<S>, V> IndexMut<u32> for CompactTable<S, E, V> {
    #[inline(always)]
    fn index_mut(&mut self, number: u32) -> &mut V {
        &mut self.entries[number as usize].1
    }
}
