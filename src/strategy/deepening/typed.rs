//! The tree of one space under one heuristic.

use super::{
    found::Found,
    iteration::{Iteration, Node, Parent},
    move_indices::{path_of, solution_at},
    next_bound::NextBound,
    tree::{DynTree, DynWorker, Event, Subtrees, Vertex},
    worker::Worker,
};
use crate::{
    Heuristic, Lease, Solution, StateSpace, StopReason,
    run::Monitor,
    search::{BROKEN_PROMISE, Problem},
    space::heap_bytes_with_move,
};

/// Shows that a tree is `Sync`. It is made where the bounds for that are known.
pub(super) type Share<Tree> = fn(&Tree) -> &(dyn DynTree + Sync + '_);

pub(super) struct TypedTree<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> {
    iteration: Iteration<'a, S, H, BY_MOVES>,
    found: &'a Found<S::Move>,
    share: Option<Share<Self>>,
    nodes: Vec<Node<S, H::Memo>>,
    lease: Lease,
}

impl<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> TypedTree<'a, S, H, BY_MOVES> {
    pub(super) fn new(
        iteration: Iteration<'a, S, H, BY_MOVES>,
        found: &'a Found<S::Move>,
        share: Option<Share<Self>>,
    ) -> Self {
        let lease = iteration.problem.monitor.lease();
        Self { iteration, found, share, nodes: Vec::new(), lease }
    }
}

impl<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> DynTree
    for TypedTree<'_, S, H, BY_MOVES>
{
    fn monitor(&self) -> &Monitor<'_> {
        self.iteration.problem.monitor
    }

    fn counts_moves(&self) -> bool {
        Iteration::<S, H, BY_MOVES>::COUNTS_MOVES
    }

    fn has_start(&self, start: usize) -> bool {
        let problem = self.iteration.problem;
        problem.other_starts.map_or(start == 0, |starts| (starts.get)(start).is_some())
    }

    fn estimate_of_start(&self, start: usize) -> Option<u64> {
        let Iteration { problem, heuristic, .. } = self.iteration;
        Some(heuristic.value(problem.space, &problem.start(start)?))
    }

    fn within(&self, bound: u64) -> Box<dyn DynTree + '_> {
        Box::new(Self::new(Iteration { bound, ..self.iteration }, self.found, self.share))
    }

    fn expand(
        &mut self,
        parent: Vertex,
        is_metered: bool,
        next: &mut NextBound,
        indices: &mut Vec<u32>,
    ) -> Result<(), StopReason> {
        let Iteration { problem, heuristic, bound } = self.iteration;
        let Problem { space, pruning, monitor, .. } = problem;
        // These are copies, since the children go in the same vector.
        let (node, state, memo);
        let parent = match parent {
            Vertex::Node(number) => {
                node = self.nodes[number].clone();
                node.as_parent()
            }
            Vertex::Start(start) => {
                let estimate;
                state = problem.start(start).expect(BROKEN_PROMISE);
                (estimate, memo) = heuristic.estimate(space, &state);
                if space.is_goal(&state) || !next.admits(0, estimate, bound) {
                    return Ok(());
                }
                let history = pruning.start(space, &state);
                Parent { state: &state, previous: None, memo: &memo, cost: 0, depth: 0, history }
            }
        };
        let mut meter = is_metered.then(|| monitor.meter());
        if let Some(meter) = &mut meter {
            meter.expand()?;
        }
        let mut room = Ok(());
        let generated = self.iteration.expand_slowly(&parent, next, |index, node| {
            room = room
                .and_then(|()| self.lease.push(indices, index))
                .and_then(|()| self.lease.own(heap_bytes_with_move(space, &node.state)))
                .and_then(|()| self.lease.push(&mut self.nodes, node));
        });
        if let Some(meter) = &mut meter {
            meter.generated(generated);
        }
        room
    }

    fn have_same_move(&self, one: usize, other: usize) -> bool {
        self.nodes[one].step == self.nodes[other].step
    }

    fn keep_solution_at(&self, path: &[u32]) -> bool {
        let solution = solution_at(self.iteration.problem.space, path);
        solution.map(|solution| self.found.keep_solution(path, solution)).is_some()
    }

    fn worker(&self) -> Box<dyn DynWorker + '_> {
        let iteration = &self.iteration;
        let worker = Worker::new(iteration.problem.monitor);
        Box::new(TypedWorker { iteration, nodes: &self.nodes, found: self.found, worker, start: 0 })
    }

    fn shared(&self) -> Option<&(dyn DynTree + Sync)> {
        self.share.map(|share| share(self))
    }
}

struct TypedWorker<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> {
    iteration: &'a Iteration<'a, S, H, BY_MOVES>,
    nodes: &'a [Node<S, H::Memo>],
    found: &'a Found<S::Move>,
    worker: Worker<'a, S, H::Memo>,
    start: usize,
}

impl<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> DynWorker
    for TypedWorker<'_, S, H, BY_MOVES>
{
    fn enter(&mut self, subtrees: &Subtrees) -> Result<(), StopReason> {
        self.start = subtrees.start;
        self.worker.enter(self.iteration, self.nodes, subtrees)
    }

    fn resume(&mut self) -> Result<Event, StopReason> {
        self.worker.resume(self.iteration)
    }

    fn next_bound(&self) -> NextBound {
        self.worker.next
    }

    fn keep_solution(&self, range_start: &[u32], cost: u64) {
        let solution = Solution::new(self.worker.path.moves(), cost, false);
        self.found.keep_solution(range_start, Solution { start: self.start, ..solution });
    }

    fn keep_if_closest(&self) {
        let space = self.iteration.problem.space;
        if const { !BY_MOVES }
            && let Some(node) = self.worker.stack.last()
            && !space.is_goal(&node.state)
        {
            self.found.keep_if_closest(self.iteration.heuristic.value(space, &node.state), &|| {
                let lease = self.worker.path.claim_copy()?;
                let moves = self.worker.path.moves_through(node.parent, &node.step);
                Some((
                    Solution { start: self.start, ..Solution::new(moves, node.cost, false) },
                    lease,
                ))
            });
        }
    }

    fn depth_of_next(&self) -> usize {
        self.worker.stack.last().map_or(0, |node| self.worker.path.depth_at(node.parent) + 1)
    }

    fn path_to_goal(&self, earliest: &[u32]) -> Vec<u32> {
        self.path_of(&self.worker.path.moves(), earliest)
    }

    fn path_to_next(&self, earliest: &[u32]) -> Option<Vec<u32>> {
        let node = self.worker.stack.last()?;
        Some(self.path_of(&self.worker.path.moves_through(node.parent, &node.step), earliest))
    }
}

impl<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> TypedWorker<'_, S, H, BY_MOVES> {
    fn path_of(&self, moves: &[S::Move], earliest: &[u32]) -> Vec<u32> {
        let problem = self.iteration.problem;
        path_of(problem.space, problem.start(self.start).expect(BROKEN_PROMISE), moves, earliest)
    }
}
