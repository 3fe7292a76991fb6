//! The most promising state of a search that is stopped. Testing every node would slow the hottest
//! loop, so only the node that a worker pauses or stops at is considered.

use std::sync::Mutex;

use super::{iteration::Iteration, worker::Worker};
use crate::{Heuristic, Lease, Solution, StateSpace, run::lock};

/// The path to the least estimate so far, with that estimate and the claim on its memory.
pub(crate) struct Closest<M>(Mutex<Option<(u64, Solution<M>, Lease)>>);

impl<M: Clone> Closest<M> {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub(crate) fn into_path(self) -> Option<Solution<M>> {
        lock(&self.0).take().map(|(_, path, _)| path)
    }

    /// Considers the node that `worker` would visit next, which is below the start numbered `start`.
    pub(super) fn consider<S: StateSpace<Move = M>, H: Heuristic<S>, const BY_MOVES: bool>(
        &self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
        worker: &Worker<'_, S, H::Memo>,
        start: usize,
    ) {
        let space = iteration.problem.space;
        let Some(node) = worker.stack.last().filter(|it| !space.is_goal(&it.state)) else { return };
        let (estimate, _) = iteration.heuristic.estimate(space, &node.state);
        let mut closest = lock(&self.0);
        if closest.as_ref().is_none_or(|&(least, ..)| estimate < least) {
            // The search itself needs the memory more.
            let (mut lease, bytes) = (worker.lease.sibling(), worker.path.bytes());
            if bytes > lease.free() / 8 || lease.grow(bytes).is_err() {
                return;
            }
            let mut moves = worker.path.moves_to(node.parent);
            moves.push(node.step.clone());
            *closest = Some((
                estimate,
                Solution { start, ..Solution::new(moves, node.cost, false) },
                lease,
            ));
        }
    }
}
