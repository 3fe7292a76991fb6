//! Keys travel and rest in blocks of bytes, each for one bucket.

use std::mem;

use bytes::BytesMut;

use crate::{
    Key, StopReason,
    buckets::{backend::BucketSink, partition::Partition, pool::Pool},
    storage::halt::Halt,
};

/// The keys in a block.
#[inline(always)]
pub(crate) fn keys_in<K: Key>(block: &[u8]) -> impl ExactSizeIterator<Item = K> {
    block.chunks_exact(size_of::<K>()).map(bytemuck::pod_read_unaligned)
}

/// One thread's open block for each bucket of a bucket set.
pub(crate) struct BucketWriter<'a> {
    open: Vec<BytesMut>,
    partition: Partition,
    bucket_set: &'a dyn BucketSink,
    pool: &'a Pool,
    /// Kept here because a puzzle's `successors` cannot be interrupted.
    failure: Option<Halt>,
    key_bytes: usize,
}

impl<'a> BucketWriter<'a> {
    pub(crate) fn new(
        bucket_set: &'a dyn BucketSink,
        pool: &'a Pool,
        key_bytes: usize,
    ) -> Result<Self, StopReason> {
        let partition = bucket_set.partition();
        let mut open = Vec::new();
        open.try_reserve_exact(partition.buckets()).or(Err(StopReason::Memory))?;
        open.resize_with(partition.buckets(), BytesMut::new);
        Ok(Self { open, partition, bucket_set, pool, failure: None, key_bytes })
    }

    #[inline(always)]
    pub(crate) fn push<K: Key>(&mut self, key: K) {
        let bucket = self.partition.bucket_of(key);
        let block = &mut self.open[bucket];
        if block.capacity() - block.len() >= size_of::<K>() {
            block.extend_from_slice(bytemuck::bytes_of(&key));
        } else {
            self.push_to_new_block(bucket, key);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_to_new_block<K: Key>(&mut self, bucket: usize, key: K) {
        self.extend_or_fail(bucket, bytemuck::bytes_of(&key));
    }

    fn extend_or_fail(&mut self, bucket: usize, keys: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.extend(bucket, keys).err();
        }
    }

    /// Adds keys that all belong to `bucket`.
    pub(crate) fn extend(&mut self, bucket: usize, mut keys: &[u8]) -> Result<(), Halt> {
        while !keys.is_empty() {
            let block = &mut self.open[bucket];
            let room = (block.capacity() - block.len()) / self.key_bytes * self.key_bytes;
            if room == 0 {
                self.close(bucket)?;
                self.open[bucket] = self.pool.take()?;
                continue;
            }
            let (now, later) = keys.split_at(room.min(keys.len()));
            block.extend_from_slice(now);
            keys = later;
        }
        Ok(())
    }

    /// Hands the open block of `bucket` to the bucket set.
    pub(crate) fn close(&mut self, bucket: usize) -> Result<(), Halt> {
        let block = mem::take(&mut self.open[bucket]);
        if block.is_empty() { Ok(()) } else { self.bucket_set.put(bucket, block) }
    }

    /// Reports a failure to store any key pushed so far.
    #[inline]
    pub(crate) fn check(&mut self) -> Result<(), Halt> {
        // `take` alone would write on every call.
        if self.failure.is_some() { self.failure.take().map_or(Ok(()), Err) } else { Ok(()) }
    }

    pub(crate) fn close_all(mut self) -> Result<(), Halt> {
        self.check()?;
        (0..self.open.len()).try_for_each(|bucket| self.close(bucket))
    }
}
