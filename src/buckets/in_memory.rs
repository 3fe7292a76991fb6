//! Buckets in memory: each is a list of blocks from the pool.

use std::{mem, sync::Mutex};

use bytes::BytesMut;

use crate::{
    StopReason,
    buckets::{
        backend::{Backend, BucketSet, BucketSink, Role, Visit},
        partition::Partition,
        pool::{Pool, allocate},
    },
    run::{Lease, Monitor, lock},
    storage::halt::Halt,
};

/// An odd number of cache lines, near 8 KiB.
const BLOCK_BYTES: usize = 129 * 64;

pub(crate) struct MemoryBackend {
    lease: Lease,
    pool: Pool,
}

impl MemoryBackend {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        Self { lease: monitor.lease(), pool: Pool::new(monitor, BLOCK_BYTES) }
    }
}

impl Backend for MemoryBackend {
    fn pool(&self) -> &Pool {
        &self.pool
    }

    fn new_bucket_set(
        &self,
        role: Role,
        partition: Partition,
    ) -> Result<Box<dyn BucketSet + '_>, Halt> {
        let mut lease = self.lease.sibling();
        lease.own(size_of::<MemoryBuckets<'_>>() + 8 * size_of::<BytesMut>())?;
        let buckets = lease.filled(partition.buckets(), Mutex::default)?;
        Ok(Box::new(MemoryBuckets {
            role,
            partition,
            buckets,
            pool: &self.pool,
            lease: Mutex::new(lease),
        }))
    }
}

struct MemoryBuckets<'a> {
    role: Role,
    partition: Partition,
    buckets: Vec<Mutex<Vec<BytesMut>>>,
    pool: &'a Pool,
    lease: Mutex<Lease>,
}

impl BucketSink for MemoryBuckets<'_> {
    fn partition(&self) -> Partition {
        self.partition
    }

    fn put(&self, bucket: usize, mut block: BytesMut) -> Result<(), Halt> {
        // Layers last, and a deep, thin space has very many: each must not pin a whole block.
        if self.role == Role::Layer && block.len() < block.capacity() / 4 {
            lock(&self.lease).own(block.len())?;
            let mut exact = allocate(block.len())?;
            exact.extend_from_slice(&block);
            self.pool.give_back(mem::replace(&mut block, exact));
        }
        let mut blocks = lock(&self.buckets[bucket]);
        blocks.try_reserve(1).or(Err(StopReason::Memory))?;
        blocks.push(block);
        Ok(())
    }
}

impl BucketSet for MemoryBuckets<'_> {
    fn bytes_in(&self, bucket: usize) -> Result<u64, Halt> {
        Ok(lock(&self.buckets[bucket]).iter().map(|block| block.len() as u64).sum())
    }

    fn read(&self, bucket: usize, visit: Visit<'_>) -> Result<(), Halt> {
        lock(&self.buckets[bucket]).iter().try_for_each(|block| visit(block))
    }

    fn drain(&self, bucket: usize, visit: Visit<'_>) -> Result<(), Halt> {
        let blocks = mem::take(&mut *lock(&self.buckets[bucket]));
        for block in blocks {
            visit(&block)?;
            self.pool.give_back(block);
        }
        Ok(())
    }
}

impl Drop for MemoryBuckets<'_> {
    fn drop(&mut self) {
        for bucket in &self.buckets {
            lock(bucket).drain(..).for_each(|block| self.pool.give_back(block));
        }
    }
}
