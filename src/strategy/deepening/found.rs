//! What the threads of a search have found: its first solution, and the most promising state in
//! case it is stopped.

use std::sync::Mutex;

use super::path::Path;
use crate::{Lease, Solution, run::lock};

pub(super) struct Found<M> {
    /// The solution from the earliest subtree that has given one, and that subtree's number.
    first: Mutex<Option<(usize, Solution<M>)>>,
    /// The path to the least estimate so far, with that estimate and the claim on its memory.
    closest: Mutex<Option<(u64, Solution<M>, Lease)>>,
}

impl<M: Clone> Found<M> {
    pub(super) fn new() -> Self {
        Self { first: Mutex::new(None), closest: Mutex::new(None) }
    }

    pub(super) fn keep_solution(&self, subtree: usize, solution: Solution<M>) {
        let mut first = lock(&self.first);
        if first.as_ref().is_none_or(|&(earlier, _)| subtree < earlier) {
            *first = Some((subtree, solution));
        }
    }

    pub(super) fn take_solution(&self) -> Option<Solution<M>> {
        lock(&self.first).take().map(|(_, solution)| solution)
    }

    /// Considers the node that `step` reaches, at `cost`, from the moves of `path` up to `parent`.
    pub(super) fn keep_if_closest(
        &self,
        estimate: u64,
        (start, path, parent): (usize, &Path<M>, u32),
        (step, cost): (&M, u64),
    ) {
        let mut closest = lock(&self.closest);
        if closest.as_ref().is_none_or(|&(least, ..)| estimate < least)
            && let Some(lease) = path.claim_copy()
        {
            let moves = path.moves_through(parent, step);
            *closest =
                Some((estimate, Solution { start, ..Solution::new(moves, cost, false) }, lease));
        }
    }

    pub(super) fn take_closest(&self) -> Option<Solution<M>> {
        lock(&self.closest).take().map(|(_, path, _)| path)
    }
}
