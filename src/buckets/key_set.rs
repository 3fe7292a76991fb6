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

use crate::{
    Key, StopReason,
    buckets::{blocks::keys_in, partition::Partition},
    run::{Lease, Monitor},
};

const CACHED_BYTES: usize = 256 << 10;
/// An odd number with well-mixed bits, whose powers are the multipliers.
const MIXER: u64 = 0xD6E8_FEB8_6659_FD93;

/// The most keys for every eight slots.
#[derive(Clone, Copy)]
pub(crate) enum Density {
    /// For a set that is reused from bucket to bucket.
    Scratch = 3,
    /// For the closed list: one bucket's keys from all layers.
    Closed = 6,
}

/// Room for keys of any type, aligned for all of them.
pub(crate) type Buffer = Vec<u128>;

pub(crate) trait KeySet: Send {
    /// Empties the set, for about `keys` more.
    fn clear_for(&mut self, keys: usize) -> Result<(), StopReason>;

    /// Adds a block's keys, and leaves in `buffer` those that were new, which it returns.
    fn add<'b>(&mut self, block: &[u8], buffer: &'b mut Buffer) -> Result<&'b [u8], StopReason>;

    /// Appends to `known` the keys of `block` that are in the set.
    fn keep_known(&self, block: &[u8], known: &mut Vec<u8>);

    fn each(
        &self,
        visit: &mut dyn FnMut(&[u8]) -> Result<(), StopReason>,
    ) -> Result<(), StopReason>;
}

pub(crate) struct TypedKeySet<K> {
    slots: Vec<K>,
    len: usize,
    has_zero: bool,
    /// Odd. It turns the bucket hash into the slot hash.
    multiplier: u64,
    load: usize,
    lease: Lease,
}

impl<K: Key> KeySet for TypedKeySet<K> {
    /// While the set fits the cache it is made very sparse, since a collision costs as much as
    /// several insertions.
    fn clear_for(&mut self, keys: usize) -> Result<(), StopReason> {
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

    fn add<'b>(&mut self, block: &[u8], buffer: &'b mut Buffer) -> Result<&'b [u8], StopReason> {
        let keys = keys_in::<K>(block);
        if (self.len + keys.len()) * 8 > self.slots.len() * self.load {
            self.grow(self.len + keys.len())?;
        }
        let fresh: &mut [K] = bytemuck::cast_slice_mut(bytes_in(buffer, block.len())?);
        let slots = &mut self.slots[..];
        let multiplier = self.multiplier;
        let mut found = 0;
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
        Ok(bytemuck::cast_slice(&fresh[..found]))
    }

    fn keep_known(&self, block: &[u8], known: &mut Vec<u8>) {
        for key in keys_in::<K>(block) {
            if self.contains(key) {
                known.extend_from_slice(bytemuck::bytes_of(&key));
            }
        }
    }

    fn each(
        &self,
        visit: &mut dyn FnMut(&[u8]) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        for key in &self.slots {
            if *key != K::zeroed() {
                visit(bytemuck::bytes_of(key))?;
            }
        }
        if self.has_zero { visit(bytemuck::bytes_of(&K::zeroed())) } else { Ok(()) }
    }
}

/// The first `len` bytes of `buffer`, which grows to have them.
fn bytes_in(buffer: &mut Buffer, len: usize) -> Result<&mut [u8], StopReason> {
    let words = len.div_ceil(size_of::<u128>());
    if buffer.len() < words {
        buffer.try_reserve(words - buffer.len()).or(Err(StopReason::Memory))?;
        buffer.resize(words, 0);
    }
    Ok(&mut bytemuck::cast_slice_mut(buffer)[..len])
}

impl<K: Key> TypedKeySet<K> {
    pub(crate) fn new(monitor: &Monitor<'_>, partition: Partition, density: Density) -> Self {
        let multiplier = MIXER.wrapping_pow(partition.bits + 1);
        let lease = monitor.lease();
        Self {
            slots: Vec::new(),
            len: 0,
            has_zero: false,
            multiplier,
            load: density as usize,
            lease,
        }
    }

    fn contains(&self, key: K) -> bool {
        if key == K::zeroed() {
            return self.has_zero;
        }
        !self.slots.is_empty() && self.slots[slot_for(&self.slots, self.multiplier, key)] == key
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
    fn assert_linear(set: &mut TypedKeySet<u64>, keys: impl Iterator<Item = u64>) {
        let mut probes = 0;
        let mut buffer = Vec::new();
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
            let mut coarse = TypedKeySet::new(&monitor, Partition::new(0), Density::Closed);
            assert_linear(&mut coarse, keys.iter().copied());
            for partition in (1..=6).map(Partition::new) {
                let in_bucket =
                    coarse.slots.iter().copied().filter(|&key| partition.bucket_of(key) == 1);
                assert_linear(
                    &mut TypedKeySet::new(&monitor, partition, Density::Closed),
                    in_bucket,
                );
            }
        }
    }
}
