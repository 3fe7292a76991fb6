//! A registry gives each state a number, in the order in which it is first met. That takes about
//! six bytes a state, beyond the state itself.
//!
//! Entries lie in an arena. A slot of the open-addressed index holds an entry's number plus one,
//! and its unused high bits hold more of the hash, so most wrong slots are passed without reading
//! an entry. Unlike an `IndexMap`, it lets a batch of look-ups overlap.

use super::{MOST_STATES, encoding::Encoding, scattered};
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

/// A state's number in a [`NodeTable`](crate::strategy::NodeTable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub(crate) u32);

impl Node {
    /// Nodes count from 0 in the order in which they were added, so a vector can hold more about each.
    #[must_use]
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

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

pub(crate) struct Registry<S: StateSpace, E: Encoding<S>> {
    entries: Vec<E::Stored>,
    slots: Vec<u32>,
    /// The length at which the table must next grow.
    room: usize,
    lease: Lease,
}

impl<S: StateSpace, E: Encoding<S>> Registry<S, E> {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        Self { entries: Vec::new(), slots: Vec::new(), room: 0, lease: monitor.lease() }
    }

    /// The node of a state, which is added unless it is there.
    #[inline(always)]
    pub(crate) fn add(&mut self, space: &S, wanted: HashedState<S, E>) -> Result<Node, StopReason> {
        if self.entries.len() == self.room {
            self.grow()?;
        }
        match self.probe(&wanted) {
            Ok(node) => Ok(node),
            Err((slot, tag)) => {
                self.lease.own(E::heap_bytes(space, &wanted.stored))?;
                self.entries.push(wanted.stored);
                self.slots[slot] = tag | self.entries.len() as u32;
                Ok(Node(self.entries.len() as u32 - 1))
            }
        }
    }

    #[inline(always)]
    pub(crate) fn find(&self, wanted: &HashedState<S, E>) -> Option<Node> {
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

    /// Starts to load a state ahead of its use.
    #[inline(always)]
    pub(crate) fn prefetch_state(&self, node: Node) {
        scattered::prefetch(&self.entries, node.index());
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

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Lends a node's state to `read`.
    #[inline(always)]
    pub(crate) fn with_state<R>(
        &self,
        space: &S,
        node: Node,
        read: impl FnOnce(&S::State) -> R,
    ) -> R {
        E::lend(space, &self.entries[node.index()], read)
    }

    pub(crate) fn state(&self, space: &S, node: Node) -> S::State {
        self.with_state(space, node, Clone::clone)
    }

    /// Forgets the `count` oldest states, if they are enough to be worth making the index again.
    /// Returns how many it forgot. The other states' numbers fall by as many.
    pub(crate) fn forget_oldest(&mut self, space: &S, count: usize) -> usize {
        if count == 0 || count < self.slots.len() / 16 {
            return 0;
        }
        for stored in self.entries.drain(..count) {
            self.lease.disown(E::heap_bytes(space, &stored));
        }
        self.slots.fill(0);
        self.fill_index();
        count
    }

    /// A hash's first slot, and its tag in place.
    #[inline(always)]
    fn home(&self, hash: u32) -> (usize, u32) {
        let mask = (self.slots.len() - 1) as u32;
        ((hash & mask) as usize, hash & !mask)
    }

    /// The state's node, or else the free slot for it and its tag.
    #[inline(always)]
    fn probe(&self, wanted: &HashedState<S, E>) -> Result<Node, (usize, u32)> {
        let (mut slot, tag) = self.home(wanted.hash);
        let mask = (self.slots.len() - 1) as u32;
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Err((slot, tag));
            }
            let number = (entry & mask) - 1;
            if entry & !mask == tag && self.entries[number as usize] == wanted.stored {
                return Ok(Node(number));
            }
            slot = (slot + 1) & mask as usize;
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> Result<(), StopReason> {
        let len = self.entries.len();
        if len >= most_entries(self.slots.len()) {
            renew_index(&mut self.slots, &mut self.lease, len)?;
            self.fill_index();
        }
        // A small table's entries grow with its index, in few and long strides.
        let stride = STRIDE_BYTES.min(self.lease.free() / 16) / size_of::<E::Stored>().max(1);
        let most = most_entries(self.slots.len());
        self.lease.room_up_to(&mut self.entries, stride.clamp(1, most - len), most)?;
        self.room = self.entries.capacity().min(most);
        Ok(())
    }

    /// Enters every state in an empty index.
    #[inline(never)]
    fn fill_index(&mut self) {
        for number in 0..self.entries.len() {
            let (slot, tag) = self.home(E::hash(&self.entries[number]));
            fill_free_slot(&mut self.slots, slot, tag | (number as u32 + 1));
        }
    }
}

fn most_entries(slots: usize) -> usize {
    if slots < SMALL { slots / 8 * 3 } else { slots / 16 * 9 }
}

/// Makes a larger, empty index. It is filled from the arena, so the old one is freed first.
fn renew_index(slots: &mut Vec<u32>, lease: &mut Lease, entries: usize) -> Result<(), StopReason> {
    let old = slots.len();
    let len = match old {
        // An earlier call freed the index, and then met a limit.
        0 if entries > 0 => return Err(StopReason::Memory),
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
