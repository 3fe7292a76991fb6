//! The store for any `Eq + Hash` state: an `IndexMap` is the visited set and the arena in one,
//! and its insertion order is a breadth-first queue.

use std::{hash::Hash, ops::Deref};

use foldhash::fast::FixedState;
use indexmap::{IndexMap, map::Entry};

use super::{MOST_STATES, StateTable};
use crate::{
    StateSpace, StopReason,
    run::{Lease, Monitor},
};

/// States with a value each. Reads go straight to the map; writes are paid for.
pub(crate) struct HashedTable<T, V> {
    map: IndexMap<T, V, FixedState>,
    /// The length at which the map must next grow.
    room: usize,
    table_lease: Lease,
    heap_lease: Lease,
}

impl<T: Eq + Hash, V> HashedTable<T, V> {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        let (table_lease, heap_lease) = (monitor.lease(), monitor.lease());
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
        if self.map.len() == self.room {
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
    pub(crate) fn state(&self, index: usize) -> &T {
        self.map.get_index(index).expect("indices come from this table").0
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

    /// Forgets the `count` oldest states. The others' indices fall by `count`.
    pub(crate) fn forget_oldest<S: StateSpace<State = T>>(&mut self, space: &S, count: usize) {
        for (state, _) in self.map.drain(..count) {
            self.heap_lease.disown(space.heap_bytes(&state));
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<(), StopReason> {
        // The map's index is a power-of-two table, 7/8 full, of a `usize` and a control byte a
        // slot. Small maps grow faster: their memory is no concern and rehashing is their cost.
        let index_bytes = |room: usize| room / 7 * 8 * (size_of::<usize>() + 1);
        let room = if self.room < 1 << 14 { (self.room * 4).max(56) } else { self.room * 2 };
        if room > MOST_STATES {
            return Err(StopReason::Memory);
        }
        let entry_bytes = (room - self.room).saturating_mul(size_of::<(usize, T, V)>());
        self.table_lease.grow(entry_bytes.saturating_add(index_bytes(room)))?;
        self.map.try_reserve_exact(room - self.room).or(Err(StopReason::Memory))?;
        self.table_lease.shrink(index_bytes(self.room));
        self.room = room;
        Ok(())
    }
}

impl<T, V> Deref for HashedTable<T, V> {
    type Target = IndexMap<T, V, FixedState>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.map
    }
}

impl<S: StateSpace> StateTable<S> for HashedTable<S::State, ()> {
    fn new(monitor: &Monitor<'_>) -> Self {
        Self::new(monitor)
    }

    #[inline(always)]
    fn intern(&mut self, space: &S, state: S::State) -> Result<(u32, bool), StopReason> {
        self.add(space, state, ()).map(|(index, is_new)| (index as u32, is_new))
    }

    #[inline(always)]
    fn find(&self, _: &S, state: &S::State) -> Option<u32> {
        self.map.get_index_of(state).map(|index| index as u32)
    }

    #[inline(always)]
    fn with_state<R>(&self, _: &S, number: u32, read: impl FnOnce(&S::State) -> R) -> R {
        read(self.state(number as usize))
    }
}
