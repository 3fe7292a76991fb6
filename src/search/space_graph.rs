//! The [`SearchGraph`] of one space: the part of a stored search that is compiled for each.

use std::ops::Range;

use super::{
    capabilities::BackwardMoves,
    graph::{Edge, GraphOf, SearchGraph},
    problem::Problem,
};
use crate::{
    Lease, Meter, Solution, StateSpace, StopReason,
    space::{cost_of, each_successor, heap_bytes_with_move},
    store::{Children, Encoding, HashedState, Node, Paths, Registry},
};

/// A heuristic with its type taken out, so that one copy of a search serves them all.
pub(crate) type Estimate<'a, State> = &'a dyn Fn(&State) -> u64;

/// An edge whose far end has no number yet.
#[derive(Clone, Copy)]
struct OpenEdge {
    from: Node,
    cost: u64,
}

/// A move of the last expansion.
#[derive(Clone)]
pub(crate) struct ListedMove<Move> {
    pub(crate) step: Move,
    pub(crate) heap_bytes: usize,
}

/// The states and moves that a graph's numbers stand for.
pub(crate) struct Numbered<S: StateSpace, E: Encoding<S>> {
    pub(crate) states: Registry<S, E>,
    pub(crate) moves: Vec<S::Move>,
    lease: Lease,
}

pub(crate) struct SpaceGraph<'a, S: StateSpace, E: Encoding<S>> {
    problem: Problem<'a, S>,
    backward: Option<BackwardMoves<S>>,
    estimate: Option<Estimate<'a, S::State>>,
    bound: Option<u64>,
    pub(crate) numbered: Numbered<S, E>,
    /// The states that wait for their numbers.
    waiting: Children<(HashedState<S, E>, OpenEdge)>,
    /// `None` unless moves are kept.
    last_moves: Option<Children<ListedMove<S::Move>>>,
}

impl<'a, S: StateSpace, E: Encoding<S>> SpaceGraph<'a, S, E> {
    pub(crate) fn new(problem: Problem<'a, S>) -> Self {
        let monitor = problem.monitor;
        let states = Registry::new(monitor);
        Self {
            problem,
            backward: None,
            estimate: None,
            bound: None,
            numbered: Numbered { states, moves: Vec::new(), lease: monitor.lease() },
            waiting: Children::new(monitor),
            last_moves: None,
        }
    }

    pub(crate) fn with_backward(self, backward: Option<BackwardMoves<S>>) -> Self {
        Self { backward, ..self }
    }

    pub(crate) fn with_estimate(self, estimate: Option<Estimate<'a, S::State>>) -> Self {
        Self { estimate, ..self }
    }

    /// Lets [`SearchGraph::keep_move`] keep moves. Expand one node at a time.
    pub(crate) fn keeping_moves(self) -> Self {
        Self { last_moves: Some(Children::new(self.problem.monitor)), ..self }
    }

    /// A copy of a state, and its heap bytes.
    pub(crate) fn copy_of_state(&self, node: Node) -> (S::State, usize) {
        let state = self.numbered.states.state(self.problem.space, node);
        let heap_bytes = self.problem.space.heap_bytes(&state);
        (state, heap_bytes)
    }

    /// The move of the edge at `index` in the last expansion, if moves are kept.
    pub(crate) fn copy_of_move(&self, index: usize) -> Option<ListedMove<S::Move>> {
        self.last_moves.as_ref().map(|moves| moves[index].clone())
    }

    /// Makes the successors of `from` wait. Returns how many there were before pruning.
    #[inline(always)]
    fn list(&mut self, from: Node) -> u64 {
        let problem = self.problem;
        self.numbered.states.with_state(problem.space, from, |state| {
            problem.priced_children(
                state,
                #[inline(always)]
                |child, cost| {
                    let child = HashedState::new(problem.space, child);
                    let heap_bytes = child.heap_bytes(problem.space);
                    self.waiting.push(heap_bytes, (child, OpenEdge { from, cost }));
                },
            )
        })
    }

    /// [`list`](Self::list), for a graph that keeps moves or has a bound.
    #[inline(never)]
    fn list_slowly(&mut self, from: Node) -> Result<u64, StopReason> {
        let problem = self.problem;
        let space = problem.space;
        let bounded = self.estimate.zip(self.bound);
        let mut generated = 0;
        if let Some(moves) = &mut self.last_moves {
            moves.clear();
        }
        self.numbered.states.with_state(space, from, |state| {
            each_successor(space, state, &mut |step, child| {
                generated += 1;
                let is_too_far = bounded.is_some_and(|(estimate, bound)| estimate(&child) > bound);
                if is_too_far || problem.is_dead_end(&child) {
                    return;
                }
                let cost = cost_of(space, state, &step);
                if let Some(moves) = &mut self.last_moves {
                    let heap_bytes = heap_bytes_with_move(space, &child) - space.heap_bytes(&child);
                    moves.push(heap_bytes, ListedMove { step, heap_bytes });
                }
                let child = HashedState::new(space, problem.canonical(child));
                self.waiting.push(child.heap_bytes(space), (child, OpenEdge { from, cost }));
            });
        });
        self.last_moves.as_ref().map_or(Ok(()), Children::check)?;
        Ok(generated)
    }

    /// Numbers the states that wait.
    #[inline(never)]
    fn number_waiting(&mut self, edges: &mut Children<Edge>) -> Result<(), StopReason> {
        let states = &mut self.numbered.states;
        states.prefetch(&self.waiting);
        for (state, OpenEdge { from, cost }) in self.waiting.drain()? {
            let to = states.add(self.problem.space, state)?;
            edges.push(0, Edge { from, to, cost });
        }
        edges.check()
    }
}

impl<S: StateSpace, E: Encoding<S>> SearchGraph for SpaceGraph<'_, S, E> {
    fn start(&mut self, index: usize) -> Result<Option<Node>, StopReason> {
        self.problem.start(index).map(|start| self.add(start)).transpose()
    }

    #[inline(never)]
    fn successors(
        &mut self,
        meter: &mut Meter<'_>,
        nodes: Range<usize>,
        edges: &mut Children<Edge>,
    ) -> Result<usize, StopReason> {
        let is_plain = self.last_moves.is_none() && self.bound.is_none();
        let mut expanded = 0;
        while expanded < nodes.len() && (expanded == 0 || !self.waiting.is_due()) {
            meter.expand()?;
            let node = Node((nodes.start + expanded) as u32);
            let generated = if is_plain { self.list(node) } else { self.list_slowly(node)? };
            meter.generated(generated);
            expanded += 1;
        }
        self.number_waiting(edges)?;
        Ok(expanded)
    }

    #[inline(never)]
    fn predecessors(
        &mut self,
        meter: &mut Meter<'_>,
        from: Node,
        edges: &mut Children<Edge>,
    ) -> Result<(), StopReason> {
        let problem = self.problem;
        let space = problem.space;
        let backward = BackwardMoves::required(self.backward);
        meter.expand()?;
        self.numbered.states.with_state(space, from, |state| {
            (backward.predecessors)(space, state, &mut |step, parent| {
                let cost = cost_of(space, &parent, &step);
                let parent = HashedState::new(space, problem.canonical(parent));
                self.waiting.push(parent.heap_bytes(space), (parent, OpenEdge { from, cost }));
            });
        });
        meter.generated(self.waiting.len() as u64);
        self.number_waiting(edges)
    }

    fn is_goal(&self, node: Node) -> bool {
        let space = self.problem.space;
        self.numbered.states.with_state(space, node, |state| space.is_goal(state))
    }

    fn estimate(&self, node: Node) -> u64 {
        let mut estimate = 0;
        if let Some(heuristic) = self.estimate {
            self.read_state(node, &mut |state| estimate = heuristic(state));
        }
        estimate
    }

    fn set_bound(&mut self, bound: u64) {
        self.bound = Some(bound);
    }

    fn keep_move(&mut self, index: usize) -> Result<(), StopReason> {
        let Some(listed) = self.copy_of_move(index) else { return Ok(()) };
        self.numbered.lease.own(listed.heap_bytes)?;
        self.numbered.lease.push(&mut self.numbered.moves, listed.step)
    }

    fn forget_oldest(&mut self, count: usize) -> usize {
        self.numbered.states.forget_oldest(self.problem.space, count)
    }

    fn len(&self) -> usize {
        self.numbered.states.len()
    }
}

impl<S: StateSpace, E: Encoding<S>> GraphOf<S::State, S::Move> for SpaceGraph<'_, S, E> {
    #[inline(never)]
    fn add(&mut self, state: S::State) -> Result<Node, StopReason> {
        let space = self.problem.space;
        self.numbered.states.add(space, HashedState::new(space, self.problem.canonical(state)))
    }

    fn find(&self, state: &S::State) -> Option<Node> {
        let state = self.problem.canonical(state.clone());
        self.numbered.states.find(&HashedState::new(self.problem.space, state))
    }

    fn read_state(&self, node: Node, read: &mut dyn FnMut(&S::State)) {
        self.numbered.states.with_state(self.problem.space, node, read);
    }

    fn solution(
        &self,
        nodes: &[Node],
        paths: &Paths,
        optimal: bool,
    ) -> Result<Solution<S::Move>, StopReason> {
        self.problem.solution_through(&self.numbered.states, nodes, paths, optimal)
    }
}
