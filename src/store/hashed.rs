//! The store for depth-first searches, which take states out again. An `IndexMap` is the visited
//! set and the path in one, since it keeps the order in which states were added.

use std::{hash::Hash, ops::Deref};

use indexmap::{IndexMap, map::Entry};
use rustc_hash::FxBuildHasher;

use super::MOST_STATES;
use crate::{
    StateSpace, StopReason,
    run::{Lease, Monitor},
};

/// A table of up to this size costs less than rehashing into it twice.
const CHEAP_BYTES: usize = 32 << 20;

/// States with a value each. Reads go straight to the map; writes are paid for.
pub(crate) struct HashedTable<T, V> {
    map: IndexMap<T, V, FxBuildHasher>,
    /// The capacity that is paid for. Removals can leave the map with less.
    room: usize,
    table_lease: Lease,
    heap_lease: Lease,
}

impl<T: Eq + Hash, V> HashedTable<T, V> {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        let table_lease = monitor.lease();
        let heap_lease = monitor.lease();
        Self { map: IndexMap::default(), room: 0, table_lease, heap_lease }
    }

    /// Adds `state` with `value` unless it is there. Returns its index and whether it is new.
    #[inline(always)]
    pub(crate) fn add<S>(
        &mut self,
        space: &S,
        state: T,
        value: V,
    ) -> Result<(usize, bool), StopReason>
    where
        S: StateSpace<State = T>,
    {
        if self.map.len() == self.map.capacity() {
            self.grow()?;
        }
        match self.map.entry(state) {
            Entry::Occupied(entry) => Ok((entry.index(), false)),
            Entry::Vacant(entry) => {
                self.heap_lease.own(space.heap_bytes(entry.key()))?;
                let index = entry.index();
                entry.insert(value);
                Ok((index, true))
            }
        }
    }

    #[inline(always)]
    pub(crate) fn value_mut(&mut self, index: usize) -> &mut V {
        &mut self.map[index]
    }

    /// Forgets the state that was added last.
    pub(crate) fn pop<S: StateSpace<State = T>>(&mut self, space: &S) {
        if let Some((state, _)) = self.map.pop() {
            self.heap_lease.disown(space.heap_bytes(&state));
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<(), StopReason> {
        if self.map.len() < self.room / 2 {
            // At this load the map sweeps out removed slots in place.
            return self.map.try_reserve_exact(1).or(Err(StopReason::Memory));
        }
        // The map's index is a power-of-two table, 7/8 full, of a `usize` and a control byte a
        // slot. Rehashing is much of the cost, so it grows in long strides while memory is cheap.
        let index_bytes = |room: usize| room / 7 * 8 * (size_of::<usize>() + 1);
        let entry = size_of::<(usize, T, V)>();
        let cheap = (self.table_lease.free() / 16).min(CHEAP_BYTES) / entry;
        let room = (self.room * if self.room * 4 <= cheap { 4 } else { 2 }).max(14);
        if room > MOST_STATES {
            return Err(StopReason::Memory);
        }
        let entry_bytes = (room - self.room).saturating_mul(entry);
        self.table_lease.grow(entry_bytes.saturating_add(index_bytes(room)))?;
        self.map.try_reserve_exact(room - self.map.len()).or(Err(StopReason::Memory))?;
        self.table_lease.shrink(index_bytes(self.room));
        self.room = room;
        Ok(())
    }
}

impl<T, V> Deref for HashedTable<T, V> {
    type Target = IndexMap<T, V, FxBuildHasher>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.map
    }
}
