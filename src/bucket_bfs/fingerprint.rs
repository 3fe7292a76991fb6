//! A hash of the keys near the start. It tells apart searches that have the same name but other
//! rules or another key layout, as when a puzzle's code has changed since a checkpoint was made.
//!
//! Checkpoints hold its value, so how it is worked out must never change.

use xxhash_rust::xxh3::Xxh3;

use super::keyed::Keyed;
use crate::buckets::partition::Partition;

const ROUNDS: usize = 8;
/// The least keys of each round are the ones expanded for the next.
const EXPANDED: usize = 16;

pub(super) fn fingerprint(space: &dyn Keyed) -> u64 {
    let key_type = space.key_type();
    let mut round = space.start();
    let mut hash = Xxh3::new();
    for _ in 0..ROUNDS {
        let mut keys = Vec::from_iter(round.chunks_exact(key_type.bytes()));
        keys.sort_unstable_by(|one, other| key_type.compare(one, other));
        keys.dedup();
        hash.update(&(keys.len() as u64).to_le_bytes());
        for key in &keys {
            hash.update(key);
            // Key types of one size can have the same bytes and still go to different buckets.
            let bucket = Partition::new(30).bucket_of_hash(key_type.hash(key));
            hash.update(&(bucket as u32).to_le_bytes());
        }
        let mut next = Vec::new();
        keys.iter().take(EXPANDED).for_each(|key| space.children(key, &mut next));
        round = next;
    }
    hash.digest()
}
