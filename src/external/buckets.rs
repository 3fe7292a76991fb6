//! Keys are sorted into buckets by the top bits of their hash. Equal keys meet in one bucket,
//! which is small enough for one thread to clear of duplicates inside its cache.

use std::{marker::PhantomData, mem, ops::Range};

use bytes::BytesMut;

use super::{BucketSink, Halt, Pool};
use crate::{Key, StopReason};

/// A division of the hash values into `2^bits` buckets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Partition {
    pub(crate) bits: u32,
    /// The top bits that an outer partition has used, if this one divides a single bucket.
    skipped: u32,
}

impl Partition {
    pub(crate) fn new(bits: u32) -> Self {
        Self { bits, skipped: 0 }
    }

    /// The partition for the layer after one of `keys`. It moves in few, early steps, because
    /// reading an older layer through a finer partition means filtering it.
    pub(crate) fn after_layer_of(keys: u64) -> Self {
        let bits = match keys {
            0..4_096 => 0,
            4_096..100_000 => 4,
            100_000..400_000 => 7,
            400_000..30_000_000 => 10,
            30_000_000..1_000_000_000 => 12,
            1_000_000_000..20_000_000_000 => 14,
            _ => 16,
        };
        Self::new(bits)
    }

    /// A division of one of these buckets, unless the hash has too few bits left.
    pub(crate) fn within(self, bits: u32) -> Option<Self> {
        let skipped = self.skipped + self.bits;
        (skipped + bits <= u64::BITS).then_some(Self { bits, skipped })
    }

    /// The partition of all hash values that has buckets as fine as these.
    pub(crate) fn overall(self) -> Self {
        Self::new(self.skipped + self.bits)
    }

    pub(crate) fn buckets(self) -> usize {
        1 << self.bits
    }

    #[inline(always)]
    pub(crate) fn bucket_of<K: Key>(self, key: K) -> usize {
        key.pinned_hash().rotate_left(self.skipped + self.bits) as usize & (self.buckets() - 1)
    }

    /// The buckets of `other` that may hold the keys of `bucket`.
    pub(crate) fn overlap(self, bucket: usize, other: Self) -> Range<usize> {
        let first = bucket << other.bits >> self.bits;
        first..first + (1 << other.bits.saturating_sub(self.bits))
    }
}

/// The keys in a block.
#[inline(always)]
pub(crate) fn keys_in<K: Key>(block: &[u8]) -> impl ExactSizeIterator<Item = K> {
    block.chunks_exact(size_of::<K>()).map(bytemuck::pod_read_unaligned)
}

/// One thread's open block for each bucket of a bucket set.
pub(crate) struct BucketWriter<'a, K> {
    open: Vec<BytesMut>,
    partition: Partition,
    bucket_set: &'a dyn BucketSink,
    pool: &'a Pool,
    /// Kept here because a puzzle's `successors` cannot be interrupted.
    failure: Option<Halt>,
    keys: PhantomData<K>,
}

impl<'a, K: Key> BucketWriter<'a, K> {
    pub(crate) fn new(bucket_set: &'a dyn BucketSink, pool: &'a Pool) -> Result<Self, StopReason> {
        let (partition, mut open) = (bucket_set.partition(), Vec::new());
        open.try_reserve_exact(partition.buckets()).or(Err(StopReason::Memory))?;
        open.resize_with(partition.buckets(), BytesMut::new);
        Ok(Self { open, partition, bucket_set, pool, failure: None, keys: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, key: K) {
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
    fn push_to_new_block(&mut self, bucket: usize, key: K) {
        if self.failure.is_none() {
            self.failure = self.extend(bucket, &[key]).err();
        }
    }

    /// Adds keys that all belong to `bucket`.
    pub(crate) fn extend(&mut self, bucket: usize, mut keys: &[K]) -> Result<(), Halt> {
        while !keys.is_empty() {
            let block = &mut self.open[bucket];
            let room = (block.capacity() - block.len()) / size_of::<K>();
            if room == 0 {
                self.close(bucket)?;
                self.open[bucket] = self.pool.take()?;
                continue;
            }
            let (now, later) = keys.split_at(room.min(keys.len()));
            block.extend_from_slice(bytemuck::cast_slice(now));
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
        self.failure.take().map_or(Ok(()), Err)
    }

    pub(crate) fn close_all(mut self) -> Result<(), Halt> {
        self.check()?;
        (0..self.open.len()).try_for_each(|bucket| self.close(bucket))
    }
}
