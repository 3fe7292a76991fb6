//! The closed list of a directed space, as a set for each bucket, so that old layers are not reread.

use std::sync::{Mutex, MutexGuard};

use super::resources::ResourcePlan;
use crate::{
    StopReason,
    buckets::{
        backend::BucketSet,
        key_set::{Buffer, Density, KeySet},
        partition::Partition,
    },
    run::{Lease, lock},
    storage::halt::Halt,
};

/// One set may hold millions of keys, and the time limit holds while they move.
const KEYS_PER_CHECK: usize = 1 << 14;

pub(super) struct ClosedSets<'a> {
    plan: ResourcePlan<'a>,
    partition: Partition,
    sets: Vec<Mutex<Box<dyn KeySet>>>,
    /// The keys that have been added one by one.
    moved: usize,
    buffer: Buffer,
    _lease: Lease,
}

impl<'a> ClosedSets<'a> {
    /// Sets that hold the keys of `bucket_sets`.
    pub(super) fn of(
        plan: ResourcePlan<'a>,
        bucket_sets: &[Box<dyn BucketSet + 'a>],
        partition: Partition,
    ) -> Result<Self, Halt> {
        let mut sets = Self::empty(plan, partition)?;
        for bucket_set in bucket_sets {
            for bucket in plan.owned(bucket_set.partition()) {
                bucket_set.read(bucket, &mut |block| {
                    Ok(block.chunks_exact(plan.keys.bytes()).try_for_each(|key| sets.add(key))?)
                })?;
            }
        }
        Ok(sets)
    }

    /// The most memory that sets take for keys of this total size, even as they grow.
    pub(super) fn bytes_for(key_bytes: u64) -> u64 {
        key_bytes.saturating_mul(4)
    }

    pub(super) fn set(&self, bucket: usize) -> MutexGuard<'_, Box<dyn KeySet>> {
        lock(&self.sets[bucket])
    }

    /// Moves the keys to the sets of `partition`.
    pub(super) fn refine(&mut self, partition: Partition) -> Result<(), StopReason> {
        if partition != self.partition {
            let coarse = std::mem::replace(self, Self::empty(self.plan, partition)?);
            coarse
                .sets
                .into_iter()
                .try_for_each(|set| lock(&set).each(&mut |key| self.add(key)))?;
        }
        Ok(())
    }

    fn empty(plan: ResourcePlan<'a>, partition: Partition) -> Result<Self, StopReason> {
        let mut lease = plan.monitor.lease();
        let set = || plan.keys.set(plan.monitor, partition, Density::Closed);
        lease.grow(partition.buckets() * size_of_val(&*set()))?;
        let sets = lease.filled(partition.buckets(), || Mutex::new(set()))?;
        Ok(Self { plan, partition, sets, moved: 0, buffer: Buffer::new(), _lease: lease })
    }

    fn add(&mut self, key: &[u8]) -> Result<(), StopReason> {
        if self.moved.is_multiple_of(KEYS_PER_CHECK) {
            self.plan.monitor.check()?;
        }
        self.moved += 1;
        let bucket = self.partition.bucket_of_hash(self.plan.keys.hash(key));
        lock(&self.sets[bucket]).add(key, &mut self.buffer).map(drop)
    }
}
