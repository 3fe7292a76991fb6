//! The set that clears one bucket of duplicates.
//!
//! Whether a key is new cannot be predicted, so nothing branches on it: every key is written
//! to its slot and to the output, and only the output's length depends on the answer. The one
//! branch left is a collision, which a low load makes rare. Zero marks a free slot, so the key
//! zero has a flag of its own.
//!
//! Keys often arrive in the order of their bucket hash, or of another set's slots. If slots
//! followed either order, those keys would cluster in one part of a growing set, at a quadratic
//! cost. So the sets of each partition have a slot hash of their own.

use super::{buckets::keys_in, partition::Partition};
use crate::{
    Key, StopReason,
    run::{Lease, Monitor},
};

const CACHED_BYTES: usize = 256 << 10;
/// An odd number with well-mixed bits, whose powers are the multipliers.
const MIXER: u64 = 0xD6E8_FEB8_6659_FD93;

pub(crate) struct KeySet<K> {
    slots: Vec<K>,
    len: usize,
    has_zero: bool,
    /// Odd. It turns the bucket hash into the slot hash.
    multiplier: u64,
    /// The most keys for every eight slots.
    load: usize,
    lease: Lease,
}

impl<K: Key> KeySet<K> {
    /// A sparse set, reused from bucket to bucket.
    pub(crate) fn scratch(monitor: &Monitor<'_>, partition: Partition) -> Self {
        let (multiplier, lease) = (MIXER.wrapping_pow(partition.bits + 1), monitor.lease());
        Self { slots: Vec::new(), len: 0, has_zero: false, multiplier, load: 3, lease }
    }

    /// A denser set: the closed list, for one bucket's keys from all layers.
    pub(crate) fn closed(monitor: &Monitor<'_>, partition: Partition) -> Self {
        Self { load: 6, ..Self::scratch(monitor, partition) }
    }

    /// Empties the set, for about `keys` more. While it fits the cache it is made very sparse,
    /// since a collision costs as much as several insertions.
    pub(crate) fn clear_for(&mut self, keys: usize) -> Result<(), StopReason> {
        let cached = (CACHED_BYTES.min(self.lease.free() / 16) / size_of::<K>()).max(1);
        let wanted = keys.saturating_mul(8).next_power_of_two().min(1 << cached.ilog2());
        if wanted > self.slots.len() {
            self.lease.shrink(size_of_val(&std::mem::take(&mut self.slots)[..]));
            self.slots = self.lease.filled(wanted, K::zeroed)?;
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
        !self.slots.is_empty() && self.slots[slot_for(&self.slots, self.multiplier, key)] == key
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
            buffer.try_reserve(keys.len() - buffer.len()).or(Err(StopReason::Memory))?;
            buffer.resize(keys.len(), K::zeroed());
        }
        let (slots, fresh) = (&mut self.slots[..], &mut buffer[..]);
        let (multiplier, mut found) = (self.multiplier, 0);
        for key in keys {
            fresh[found] = key;
            let is_new = if key == K::zeroed() {
                !std::mem::replace(&mut self.has_zero, true)
            } else {
                insert(slots, multiplier, key)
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
            insert(&mut self.slots, self.multiplier, key);
        }
        self.lease.shrink(size_of_val(&old[..]));
        Ok(())
    }
}

/// Stores a key that is not zero, and says whether it is new.
#[inline(always)]
fn insert<K: Key>(slots: &mut [K], multiplier: u64, key: K) -> bool {
    std::mem::replace(&mut slots[slot_for(slots, multiplier, key)], key) == K::zeroed()
}

/// The slot that holds `key`, or else the free one where it belongs.
#[inline(always)]
fn slot_for<K: Key>(slots: &[K], multiplier: u64, key: K) -> usize {
    let mask = slots.len() - 1;
    let mut slot = first_slot(slots, multiplier, key);
    while slots[slot & mask].is_neither_zero_nor(key) {
        slot = slot.wrapping_add(1);
    }
    slot & mask
}

/// Where the search for `key` begins, modulo the number of slots.
#[inline(always)]
fn first_slot<K: Key>(slots: &[K], multiplier: u64, key: K) -> usize {
    let hash = key.pinned_hash();
    (hash ^ hash >> 32).wrapping_mul(multiplier).rotate_left(slots.len().trailing_zeros()) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    /// Adds `keys` in order, and fails if the work for each passes what a random order takes.
    fn assert_linear(set: &mut KeySet<u64>, keys: impl Iterator<Item = u64>) {
        let (mut probes, mut buffer) = (0, Vec::new());
        for (added, key) in keys.enumerate() {
            set.add(bytemuck::bytes_of(&key), &mut buffer).unwrap();
            let first = first_slot(&set.slots, set.multiplier, key);
            probes +=
                slot_for(&set.slots, set.multiplier, key).wrapping_sub(first) % set.slots.len();
            assert!(probes <= 5_000 + 5 * added, "{probes} probes for {added} keys");
        }
        assert!(set.len > 1_000);
    }

    #[test]
    fn work_grows_in_step_with_the_keys_in_any_order() {
        let monitor = Monitor::new(&Limits::new(), None);
        let plane = (0..300).flat_map(|x| (1..300).map(move |y| x << 32 | y));
        for mut keys in [(1..90_000).collect::<Vec<u64>>(), plane.collect()] {
            keys.sort_by_key(|&key| Partition::new(30).bucket_of(key));
            let mut coarse = KeySet::closed(&monitor, Partition::new(0));
            assert_linear(&mut coarse, keys.iter().copied());
            for partition in (1..=6).map(Partition::new) {
                let in_bucket = coarse.keys().filter(|&key| partition.bucket_of(key) == 1);
                assert_linear(&mut KeySet::closed(&monitor, partition), in_bucket);
            }
        }
    }
}
