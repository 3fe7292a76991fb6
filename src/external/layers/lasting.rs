//! A set for each bucket that outlives the layers, so that a directed space is not rescanned.

use std::sync::{Mutex, MutexGuard};

use super::Crew;
use crate::{
    Key, StopReason,
    external::{Halt, KeySet, Shelf, Split, keys_in},
    run::{Lease, Monitor, lock},
};

/// One set may hold millions of keys, and the time limit holds while they move.
const KEYS_PER_CHECK: usize = 1 << 14;

pub(super) struct LastingSets<'a, K> {
    monitor: &'a Monitor<'a>,
    split: Split,
    sets: Vec<Mutex<KeySet<K>>>,
    _lease: Lease,
}

impl<'a, K: Key> LastingSets<'a, K> {
    /// Sets that hold the keys of `shelves`.
    pub(super) fn of(
        crew: Crew<'a>,
        shelves: &[Box<dyn Shelf + 'a>],
        split: Split,
    ) -> Result<Self, Halt> {
        let sets = Self::empty(crew.monitor, split)?;
        for shelf in shelves {
            for bucket in crew.owned(shelf.split()) {
                shelf.read(bucket, &mut |block| Ok(sets.add(keys_in(block))?))?;
            }
        }
        Ok(sets)
    }

    /// The most memory that sets take for keys of this total size, even as they grow.
    pub(super) fn bytes_for(key_bytes: u64) -> u64 {
        key_bytes.saturating_mul(4)
    }

    pub(super) fn set(&self, bucket: usize) -> MutexGuard<'_, KeySet<K>> {
        lock(&self.sets[bucket])
    }

    /// Moves the keys to the sets of `split`.
    pub(super) fn refine(&mut self, split: Split) -> Result<(), StopReason> {
        if split != self.split {
            let coarse = std::mem::replace(self, Self::empty(self.monitor, split)?);
            coarse.sets.into_iter().try_for_each(|set| self.add(lock(&set).keys()))?;
        }
        Ok(())
    }

    fn empty(monitor: &'a Monitor<'a>, split: Split) -> Result<Self, StopReason> {
        let mut lease = monitor.lease();
        let sets = lease.filled(split.buckets(), || Mutex::new(KeySet::lasting(monitor, split)))?;
        Ok(Self { monitor, split, sets, _lease: lease })
    }

    fn add(&self, keys: impl Iterator<Item = K>) -> Result<(), StopReason> {
        let mut buffer = Vec::new();
        for (index, key) in keys.enumerate() {
            if index.is_multiple_of(KEYS_PER_CHECK) {
                self.monitor.check()?;
            }
            self.set(self.split.bucket_of(key)).add(bytemuck::bytes_of(&key), &mut buffer)?;
        }
        Ok(())
    }
}
