//! All that depends on the type of a key. The rest of a search sees keys as bytes, so it is
//! compiled once, and its inner loops call these once a block.

use std::{cmp::Ordering, marker::PhantomData};

use bytemuck::pod_read_unaligned;

use crate::{
    Key,
    buckets::{
        blocks::{BucketWriter, keys_in},
        key_set::{Density, KeySet, TypedKeySet},
        partition::Partition,
    },
    run::Monitor,
};

pub(crate) trait KeyType: Sync {
    /// The size of a key.
    fn bytes(&self) -> usize;

    fn hash(&self, key: &[u8]) -> u64;

    fn compare(&self, one: &[u8], other: &[u8]) -> Ordering;

    fn contains(&self, block: &[u8], key: &[u8]) -> bool;

    /// Sends each key of `block` to its bucket.
    fn scatter(&self, block: &[u8], writer: &mut BucketWriter<'_>);

    /// Appends to `kept` the keys of `block` that belong in `bucket`.
    fn keep_bucket(&self, block: &[u8], partition: Partition, bucket: usize, kept: &mut Vec<u8>);

    /// An empty set, for the keys of one bucket of `partition`.
    fn set(&self, monitor: &Monitor<'_>, partition: Partition, density: Density)
    -> Box<dyn KeySet>;
}

pub(crate) fn key_type<K: Key>() -> &'static dyn KeyType {
    &PhantomData::<K>
}

impl<K: Key> KeyType for PhantomData<K> {
    fn bytes(&self) -> usize {
        size_of::<K>()
    }

    fn hash(&self, key: &[u8]) -> u64 {
        pod_read_unaligned::<K>(key).pinned_hash()
    }

    fn compare(&self, one: &[u8], other: &[u8]) -> Ordering {
        pod_read_unaligned::<K>(one).cmp(&pod_read_unaligned(other))
    }

    fn contains(&self, block: &[u8], key: &[u8]) -> bool {
        let wanted = pod_read_unaligned::<K>(key);
        keys_in::<K>(block).any(|key| key == wanted)
    }

    fn scatter(&self, block: &[u8], writer: &mut BucketWriter<'_>) {
        for key in keys_in::<K>(block) {
            writer.push(key);
        }
    }

    fn keep_bucket(&self, block: &[u8], partition: Partition, bucket: usize, kept: &mut Vec<u8>) {
        for key in keys_in::<K>(block) {
            if partition.bucket_of(key) == bucket {
                kept.extend_from_slice(bytemuck::bytes_of(&key));
            }
        }
    }

    fn set(
        &self,
        monitor: &Monitor<'_>,
        partition: Partition,
        density: Density,
    ) -> Box<dyn KeySet> {
        Box::new(TypedKeySet::<K>::new(monitor, partition, density))
    }
}
