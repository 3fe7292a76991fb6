//! The set that clears one bucket of duplicates.
//!
//! Whether a key is new is close to a coin toss, so nothing branches on it: every key is written
//! to its slot and to the output, and only the output's length depends on the answer. The one
//! branch left is a collision, which a low load makes rare. Zero marks a free slot, so the key
//! zero has a flag of its own.

use super::{Split, keys_in};
use crate::{
    Key, StopReason,
    run::{Lease, Monitor},
};

const CACHED_BYTES: usize = 256 << 10;

pub(crate) struct KeySet<K> {
    slots: Vec<K>,
    len: usize,
    has_zero: bool,
    /// The hash's top bits are the same throughout a bucket, so slots use the bits below.
    split: Split,
    /// The most keys for every eight slots.
    load: usize,
    lease: Lease,
}

impl<K: Key> KeySet<K> {
    /// A sparse set, reused from bucket to bucket.
    pub(crate) fn scratch(monitor: &Monitor<'_>, split: Split) -> Self {
        Self { slots: Vec::new(), len: 0, has_zero: false, split, load: 3, lease: monitor.lease() }
    }

    /// A denser set, for one bucket's keys from all layers.
    pub(crate) fn lasting(monitor: &Monitor<'_>, split: Split) -> Self {
        Self { load: 6, ..Self::scratch(monitor, split) }
    }

    /// Empties the set, for about `keys` more. While it fits the cache it is made very sparse,
    /// since a collision costs as much as several insertions.
    pub(crate) fn clear_for(&mut self, keys: usize) -> Result<(), StopReason> {
        let cached = (CACHED_BYTES.min(self.lease.free() / 16) / size_of::<K>()).max(1);
        let wanted = keys.saturating_mul(8).next_power_of_two().min(1 << cached.ilog2());
        if let Some(more) = wanted.checked_sub(self.slots.len()).filter(|&more| more > 0) {
            self.lease.grow(more * size_of::<K>())?;
            self.slots = vec![K::zeroed(); wanted];
        } else {
            self.slots.fill(K::zeroed());
        }
        (self.len, self.has_zero) = (0, false);
        Ok(())
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = K> {
        let stored = self.slots.iter().copied().filter(|&key| key != K::zeroed());
        stored.chain(self.has_zero.then(K::zeroed))
    }

    pub(crate) fn contains(&self, key: K) -> bool {
        if key == K::zeroed() {
            return self.has_zero;
        }
        !self.slots.is_empty() && self.slots[slot_for(&self.slots, self.split.bits, key)] == key
    }

    /// Adds a block's keys, and leaves in `buffer` those that were new, which it returns.
    pub(crate) fn add<'b>(
        &mut self,
        block: &[u8],
        buffer: &'b mut Vec<K>,
    ) -> Result<&'b [K], StopReason> {
        let keys = keys_in::<K>(block);
        if (self.len + keys.len()) * 8 > self.slots.len() * self.load {
            self.grow(self.len + keys.len())?;
        }
        if buffer.len() < keys.len() {
            buffer.resize(keys.len(), K::zeroed());
        }
        let (slots, fresh) = (&mut self.slots[..], &mut buffer[..]);
        let (bits, mut found) = (self.split.bits, 0);
        for key in keys {
            fresh[found] = key;
            let is_new = if key == K::zeroed() {
                !std::mem::replace(&mut self.has_zero, true)
            } else {
                insert(slots, bits, key)
            };
            found += usize::from(is_new);
        }
        self.len += found;
        Ok(&buffer[..found])
    }

    #[cold]
    fn grow(&mut self, keys: usize) -> Result<(), StopReason> {
        let len = (keys * 8).div_ceil(self.load).next_power_of_two();
        let old = std::mem::replace(&mut self.slots, self.lease.filled(len, K::zeroed)?);
        for &key in old.iter().filter(|&&key| key != K::zeroed()) {
            insert(&mut self.slots, self.split.bits, key);
        }
        self.lease.shrink(size_of_val(&old[..]));
        Ok(())
    }
}

/// Stores a key that is not zero, and says whether it is new.
#[inline(always)]
fn insert<K: Key>(slots: &mut [K], bucket_bits: u32, key: K) -> bool {
    std::mem::replace(&mut slots[slot_for(slots, bucket_bits, key)], key) == K::zeroed()
}

/// The slot that holds `key`, or else the free one where it belongs.
#[inline(always)]
fn slot_for<K: Key>(slots: &[K], bucket_bits: u32, key: K) -> usize {
    let mask = slots.len() - 1;
    let mut slot =
        key.pinned_hash().rotate_left(bucket_bits + slots.len().trailing_zeros()) as usize;
    while slots[slot & mask].is_neither_zero_nor(key) {
        slot = slot.wrapping_add(1);
    }
    slot & mask
}
