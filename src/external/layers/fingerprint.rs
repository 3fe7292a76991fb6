//! A hash of the keys near the start. It tells apart searches that have the same name but other
//! rules or another key layout, as when a puzzle's code has changed since a checkpoint was made.
//!
//! Checkpoints hold its value, so how it is worked out must never change.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::Xxh3;

use crate::{Packed, external::partition::Partition, search::Problem};

const ROUNDS: usize = 8;
/// The least keys of each round are the ones expanded for the next.
const EXPANDED: usize = 16;

pub(super) fn fingerprint<S: Packed>(problem: Problem<'_, S>) -> u64 {
    let space = problem.space;
    let mut keys = BTreeSet::from([space.pack(&problem.canonical(space.start()))]);
    let mut hash = Xxh3::new();
    for _ in 0..ROUNDS {
        hash.update(&(keys.len() as u64).to_le_bytes());
        for &key in &keys {
            hash.update(bytemuck::bytes_of(&key));
            // Key types of one size can have the same bytes and still go to different buckets.
            hash.update(&(Partition::new(30).bucket_of(key) as u32).to_le_bytes());
        }
        for key in std::mem::take(&mut keys).into_iter().take(EXPANDED) {
            problem.canonical_children(&space.unpack(key), |child| {
                _ = keys.insert(space.pack(&child))
            });
        }
    }
    hash.digest()
}
