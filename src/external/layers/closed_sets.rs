//! The closed list of a directed space, as a set for each bucket, so that old layers are not reread.

use std::sync::{Mutex, MutexGuard};

use super::resources::ResourcePlan;
use crate::{
    Key, StopReason,
    external::{
        backend::BucketSet, buckets::keys_in, halt::Halt, key_set::KeySet, partition::Partition,
    },
    run::{Lease, Monitor, lock},
};

/// One set may hold millions of keys, and the time limit holds while they move.
const KEYS_PER_CHECK: usize = 1 << 14;

pub(super) struct ClosedSets<'a, K> {
    monitor: &'a Monitor<'a>,
    partition: Partition,
    sets: Vec<Mutex<KeySet<K>>>,
    _lease: Lease,
}

impl<'a, K: Key> ClosedSets<'a, K> {
    /// Sets that hold the keys of `bucket_sets`.
    pub(super) fn of(
        plan: ResourcePlan<'a>,
        bucket_sets: &[Box<dyn BucketSet + 'a>],
        partition: Partition,
    ) -> Result<Self, Halt> {
        let sets = Self::empty(plan.monitor, partition)?;
        for bucket_set in bucket_sets {
            for bucket in plan.owned(bucket_set.partition()) {
                bucket_set.read(bucket, &mut |block| Ok(sets.add(keys_in(block))?))?;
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

    /// Moves the keys to the sets of `partition`.
    pub(super) fn refine(&mut self, partition: Partition) -> Result<(), StopReason> {
        if partition != self.partition {
            let coarse = std::mem::replace(self, Self::empty(self.monitor, partition)?);
            coarse.sets.into_iter().try_for_each(|set| self.add(lock(&set).keys()))?;
        }
        Ok(())
    }

    fn empty(monitor: &'a Monitor<'a>, partition: Partition) -> Result<Self, StopReason> {
        let mut lease = monitor.lease();
        let sets =
            lease.filled(partition.buckets(), || Mutex::new(KeySet::closed(monitor, partition)))?;
        Ok(Self { monitor, partition, sets, _lease: lease })
    }

    fn add(&self, keys: impl Iterator<Item = K>) -> Result<(), StopReason> {
        let mut buffer = Vec::new();
        for (index, key) in keys.enumerate() {
            if index.is_multiple_of(KEYS_PER_CHECK) {
                self.monitor.check()?;
            }
            self.set(self.partition.bucket_of(key)).add(bytemuck::bytes_of(&key), &mut buffer)?;
        }
        Ok(())
    }
}
