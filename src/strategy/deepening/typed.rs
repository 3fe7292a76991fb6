//! The tree of one space under one heuristic.

use std::sync::Mutex;

use super::{
    found::Found,
    iteration::{Iteration, Node, Parent},
    move_indices::{path_of, solution_at},
    next_bound::NextBound,
    reachability::Reachability,
    tree::{DynTree, DynWorker, Event, Vertex, Work},
    worker::Worker,
};
use crate::{
    Heuristic, Lease, Meter, Solution, StateSpace, StopReason,
    run::{Monitor, lock},
    search::{BROKEN_PROMISE, Numbered, Problem},
    space::{each_successor, heap_bytes_with_move},
    store::Encoding,
};

/// What all iterations and threads of a search share.
pub(super) struct Shared<'a, S: StateSpace, E: Encoding<S>> {
    pub(super) found: Found<S::Move>,
    reachability: Mutex<Reachability<Numbered<'a, S, E>>>,
}

impl<'a, S: StateSpace, E: Encoding<S>> Shared<'a, S, E> {
    pub(super) fn new(problem: Problem<'a, S>) -> Self {
        let reachability = Reachability::new(Numbered::new(problem, false), problem.shape());
        Self { found: Found::new(), reachability: Mutex::new(reachability) }
    }
}

/// Runs work on so many threads. It is made where the tree is known to be `Sync`.
pub(super) type Fork<T> = fn(&T, usize, Work<'_>) -> Result<(), StopReason>;

pub(super) struct TypedTree<'a, 'b, S, H, E, const BY_MOVES: bool>
where
    S: StateSpace,
    H: Heuristic<S>,
    E: Encoding<S>,
{
    iteration: Iteration<'a, S, H, BY_MOVES>,
    shared: &'b Shared<'a, S, E>,
    fork: Option<Fork<Self>>,
    nodes: Vec<Node<S, H::Memo>>,
    lease: Lease,
}

impl<'a, 'b, S: StateSpace, H: Heuristic<S>, E: Encoding<S>, const BY_MOVES: bool>
    TypedTree<'a, 'b, S, H, E, BY_MOVES>
{
    pub(super) fn new(
        iteration: Iteration<'a, S, H, BY_MOVES>,
        shared: &'b Shared<'a, S, E>,
        fork: Option<Fork<Self>>,
    ) -> Self {
        let lease = iteration.problem.monitor.lease();
        Self { iteration, shared, fork, nodes: Vec::new(), lease }
    }

    fn state(&self, vertex: Vertex) -> S::State {
        match vertex {
            Vertex::Start(start) => self.iteration.problem.start(start).expect(BROKEN_PROMISE),
            Vertex::Node(node) => self.nodes[node].state.clone(),
        }
    }
}

impl<S: StateSpace, H: Heuristic<S>, E: Encoding<S>, const BY_MOVES: bool> DynTree
    for TypedTree<'_, '_, S, H, E, BY_MOVES>
{
    fn monitor(&self) -> &Monitor<'_> {
        self.iteration.problem.monitor
    }

    fn counts_moves(&self) -> bool {
        Iteration::<S, H, BY_MOVES>::COUNTS_MOVES
    }

    fn estimate_of_start(&self, start: usize) -> Option<u64> {
        let Iteration { problem, heuristic, .. } = self.iteration;
        Some(heuristic.estimate(problem.space, &problem.start(start)?).0)
    }

    fn within(&self, bound: u64) -> Box<dyn DynTree + '_> {
        Box::new(Self::new(Iteration { bound, ..self.iteration }, self.shared, self.fork))
    }

    fn expand(
        &mut self,
        parent: Vertex,
        next: &mut NextBound,
        mut meter: Option<&mut Meter<'_>>,
    ) -> Result<usize, StopReason> {
        let Iteration { problem: Problem { space, pruning, .. }, heuristic, bound } =
            self.iteration;
        // Copies, since the children go in the same vector.
        let (node, state, memo);
        let parent = match parent {
            Vertex::Node(number) => {
                node = self.nodes[number].clone();
                node.as_parent()
            }
            Vertex::Start(_) => {
                let estimate;
                state = self.state(parent);
                (estimate, memo) = heuristic.estimate(space, &state);
                if space.is_goal(&state) || !next.admits(0, estimate, bound) {
                    return Ok(self.nodes.len());
                }
                let history = pruning.start(space, &state);
                Parent { state: &state, previous: None, memo: &memo, cost: 0, depth: 0, history }
            }
        };
        if let Some(meter) = &mut meter {
            meter.expand()?;
        }
        let mut room = Ok(());
        let generated = self.iteration.expand_slowly(&parent, next, |node| {
            room = room
                .and_then(|()| self.lease.own(heap_bytes_with_move(space, &node.state)))
                .and_then(|()| self.lease.push(&mut self.nodes, node));
        });
        if let Some(meter) = meter {
            meter.generated(generated);
        }
        room.map(|()| self.nodes.len())
    }

    fn bytes(&self) -> usize {
        self.lease.bytes()
    }

    fn is_goal(&self, node: usize) -> bool {
        self.iteration.problem.space.is_goal(&self.nodes[node].state)
    }

    fn checks_cycles(&self) -> bool {
        self.iteration.checks_cycles()
    }

    fn repeats(&self, node: usize, ancestor: Vertex) -> bool {
        self.nodes[node].state == self.state(ancestor)
    }

    fn have_same_move(&self, [one, other]: [usize; 2]) -> bool {
        self.nodes[one].step == self.nodes[other].step
    }

    fn move_indices(&self, parent: Vertex, first: usize) -> Vec<u32> {
        let children = &self.nodes[first..];
        let mut index = 0;
        let mut indices = Vec::new();
        each_successor(self.iteration.problem.space, &self.state(parent), &mut |step, _| {
            if children.get(indices.len()).is_some_and(|child| child.step == step) {
                indices.push(index);
            }
            index += 1;
        });
        assert!(indices.len() == children.len(), "{BROKEN_PROMISE}");
        indices
    }

    fn keep_solution_at(&self, path: &[u32]) -> bool {
        let solution = solution_at(self.iteration.problem.space, path);
        solution.map(|solution| self.shared.found.keep_solution(0, solution)).is_some()
    }

    fn proves_unsolvable(&self, work: u64) -> Result<bool, StopReason> {
        Reachability::proves_unsolvable(&mut *lock(&self.shared.reachability), self.monitor(), work)
    }

    fn worker(&self) -> Box<dyn DynWorker + '_> {
        let iteration = &self.iteration;
        let found = &self.shared.found;
        let worker = Worker::new(iteration.problem.monitor);
        Box::new(TypedWorker { iteration, nodes: &self.nodes, found, worker, start: 0 })
    }

    fn most_threads(&self) -> usize {
        self.fork.map_or(1, |_| self.monitor().threads())
    }

    fn in_parallel(&self, threads: usize, work: Work<'_>) -> Result<(), StopReason> {
        self.fork.map_or_else(|| work(self), |fork| fork(self, threads, work))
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
    fn enter(
        &mut self,
        start: usize,
        ancestors: &[usize],
        roots: &[usize],
    ) -> Result<(), StopReason> {
        self.start = start;
        self.worker.enter(self.iteration, self.nodes, (start, ancestors, roots))
    }

    fn resume(&mut self) -> Result<Event, StopReason> {
        self.worker.resume(self.iteration)
    }

    fn next_bound(&self) -> NextBound {
        self.worker.next
    }

    fn keep_solution(&self, subtree: usize, cost: u64) {
        let solution = Solution::new(self.worker.path.moves(), cost, false);
        self.found.keep_solution(subtree, Solution { start: self.start, ..solution });
    }

    fn keep_if_closest(&self) {
        let space = self.iteration.problem.space;
        if !BY_MOVES
            && let Some(node) = self.worker.stack.last()
            && !space.is_goal(&node.state)
        {
            let (estimate, _) = self.iteration.heuristic.estimate(space, &node.state);
            let above = (self.start, &self.worker.path, node.parent);
            self.found.keep_if_closest(estimate, above, (&node.step, node.cost));
        }
    }

    fn path_to_goal(&self, earliest: &[u32]) -> Vec<u32> {
        path_of(self.iteration.problem.space, &self.worker.path.moves(), earliest)
    }

    fn path_to_next(&self, earliest: &[u32]) -> Option<Vec<u32>> {
        let node = self.worker.stack.last()?;
        let moves = self.worker.path.moves_through(node.parent, &node.step);
        Some(path_of(self.iteration.problem.space, &moves, earliest))
    }
}
