//! A hash of the tree near the start. It tells apart searches that have the same name but other
//! rules or another move order, as when a puzzle's code has changed since a checkpoint was made.
//!
//! Checkpoints hold its value, so how it is worked out must never change.

use std::{collections::VecDeque, hash::Hasher};

use xxhash_rust::xxh3::Xxh3;

/// The first nodes in breadth-first order are hashed.
const NODES: usize = 64;

/// Calls its second argument with each successor of a state, and the cost of the move.
type Successors<'a, T> = &'a dyn Fn(&T, &mut dyn FnMut(T, u64));

/// `describe` adds a state to the hash, and says whether it is a goal.
pub(crate) fn fingerprint<T>(
    start: T,
    successors: Successors<'_, T>,
    describe: &dyn Fn(&T, &mut dyn Hasher) -> bool,
) -> u64 {
    let mut hash = Xxh3::new();
    let mut queue = VecDeque::from([start]);
    let mut left = NODES - 1;
    while let Some(state) = queue.pop_front() {
        let is_goal = describe(&state, &mut hash);
        hash.update(&[is_goal.into()]);
        if left > 0 {
            successors(&state, &mut |child, cost| {
                hash.update(&cost.to_le_bytes());
                if left > 0 {
                    left -= 1;
                    queue.push_back(child);
                }
            });
        }
    }
    hash.digest()
}
