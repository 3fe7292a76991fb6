//! What the threads of a search have found: its first solution, and the most promising state in
//! case it is stopped.

use std::sync::Mutex;

use crate::{Lease, Solution, run::lock};

struct First<M> {
    /// Where the range that it was found in begins.
    range_start: Vec<u32>,
    solution: Solution<M>,
}

struct Closest<M> {
    estimate: u64,
    path: Solution<M>,
    _lease: Lease,
}

pub(super) struct Found<M> {
    first: Mutex<Option<First<M>>>,
    closest: Mutex<Option<Closest<M>>>,
}

impl<M> Found<M> {
    pub(super) fn new() -> Self {
        Self { first: Mutex::new(None), closest: Mutex::new(None) }
    }

    /// Keeps `solution`, unless one from an earlier range is kept.
    pub(super) fn keep_solution(&self, range_start: &[u32], solution: Solution<M>) {
        let mut first = lock(&self.first);
        if first.as_ref().is_none_or(|first| range_start < &first.range_start[..]) {
            *first = Some(First { range_start: range_start.to_vec(), solution });
        }
    }

    pub(super) fn take_solution(&self) -> Option<Solution<M>> {
        lock(&self.first).take().map(|first| first.solution)
    }

    /// If `estimate` is the least so far, keeps the path that `copy` gives, with its claim on memory.
    pub(super) fn keep_if_closest(
        &self,
        estimate: u64,
        copy: &dyn Fn() -> Option<(Solution<M>, Lease)>,
    ) {
        let mut closest = lock(&self.closest);
        if closest.as_ref().is_none_or(|closest| estimate < closest.estimate)
            && let Some((path, lease)) = copy()
        {
            *closest = Some(Closest { estimate, path, _lease: lease });
        }
    }

    pub(super) fn take_closest(&self) -> Option<Solution<M>> {
        lock(&self.closest).take().map(|closest| closest.path)
    }
}
