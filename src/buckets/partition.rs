//! Keys are sorted into buckets by the top bits of their hash. Equal keys meet in one bucket,
//! which is small enough for one thread to clear of duplicates inside its cache.

use std::ops::Range;

use crate::Key;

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
        self.bucket_of_hash(key.pinned_hash())
    }

    #[inline(always)]
    pub(crate) fn bucket_of_hash(self, hash: u64) -> usize {
        hash.rotate_left(self.skipped + self.bits) as usize & (self.buckets() - 1)
    }

    /// The buckets of `other` that may hold the keys of `bucket`.
    pub(crate) fn overlap(self, bucket: usize, other: Self) -> Range<usize> {
        let first = bucket << other.bits >> self.bits;
        first..first + (1 << other.bits.saturating_sub(self.bits))
    }
}
