//! The table of states that a [`Strategy`](super::Strategy) is given.

use std::{cell::Cell, fmt, marker::PhantomData};

use super::{
    frontier::{Direction, Frontier},
    graph::{Edge, GraphOf},
    mode::Mode,
    problem::Problem,
};
use crate::{
    Heuristic, Meter, Solution, StateSpace, StopReason, Verdict, heuristic::NO_SOLUTION,
    store::Node,
};

/// The node that looks nearest to a goal so far, which a stopped search reports.
#[derive(Clone, Copy)]
pub(crate) struct Closest {
    pub(crate) estimate: u64,
    pub(crate) node: Node,
}

impl Closest {
    pub(crate) const NONE: Self = Self { estimate: NO_SOLUTION, node: Node(0) };
}

/// Each state that a search has met, once, with the cheapest known path to it. It applies the
/// space's symmetry, claims its own memory, and holds up to 2<sup>31</sup> states.
pub struct NodeTable<'a, S: StateSpace, M: Mode<S>> {
    problem: Problem<'a, S>,
    graph: Box<dyn GraphOf<S::State, S::Move> + 'a>,
    frontier: Frontier<'a>,
    pub(super) closest: Cell<Closest>,
    mode: PhantomData<M>,
}

impl<'a, S: StateSpace, M: Mode<S>> NodeTable<'a, S, M> {
    pub(super) fn new(
        problem: Problem<'a, S>,
        graph: Box<dyn GraphOf<S::State, S::Move> + 'a>,
    ) -> Self {
        Self {
            problem,
            graph,
            frontier: Frontier::new(problem.monitor, Direction::Forward, problem.measures()),
            closest: Cell::new(Closest::NONE),
            mode: PhantomData,
        }
    }

    /// Adds one of the [starts](crate::strategy::Context::starts). Returns its node, unless it is
    /// there already.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    pub fn add_start(&mut self, start: S::State) -> Result<Option<Node>, StopReason> {
        self.frontier.add_root(self.graph.add(start)?)
    }

    /// Lists the successors of `node`, less dead ends, and calls `improved` with each that is new
    /// or is now reached more cheaply. A node at the depth limit has none.
    ///
    /// # Errors
    /// If a limit is met, or `improved` fails.
    #[inline(always)]
    pub fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        node: Node,
        mut improved: impl FnMut(&Self, Node) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        for index in 0..self.frontier.list_edges(&mut *self.graph, meter, node)? {
            if let Some(child) = self.frontier.follow(index)? {
                improved(self, child)?;
            }
        }
        Ok(())
    }

    /// Records a move from `parent` to `child`, for a strategy that lists successors itself.
    /// Returns the child's node, open, if it is new or is now reached more cheaply.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    #[inline(always)]
    pub fn relax(
        &mut self,
        parent: Node,
        child: S::State,
        step_cost: u64,
    ) -> Result<Option<Node>, StopReason> {
        let to = self.graph.add(child)?;
        self.frontier.relax(Edge { from: parent, to, cost: step_cost })
    }

    /// The node of `state`, if it has been met.
    pub fn find(&self, state: &S::State) -> Option<Node> {
        self.graph.find(state).filter(|&node| self.frontier.paths.is_reached(node))
    }

    /// Marks a node as expanded. Returns false if it was already, and has not been reached more
    /// cheaply since: its entry in an open list is then stale.
    #[inline(always)]
    pub fn close(&mut self, node: Node) -> bool {
        self.frontier.paths.close(node)
    }

    /// The cost of the best known path to `node`.
    #[inline(always)]
    pub fn cost(&self, node: Node) -> u64 {
        self.frontier.paths.cost(node)
    }

    /// The moves in that path.
    #[inline(always)]
    pub fn depth(&self, node: Node) -> usize {
        self.frontier.paths.depth(node)
    }

    /// Lends the node's state, in its canonical form, to `read`.
    #[inline(always)]
    pub fn with_state<R>(&self, node: Node, read: impl FnOnce(&S::State) -> R) -> R {
        self.graph.with_state(node, read)
    }

    /// Whether the node's state is a goal.
    #[inline(always)]
    pub fn is_goal(&self, node: Node) -> bool {
        self.graph.is_goal(node)
    }

    /// The estimate for `node`, or `None` if the heuristic knows that it has no solution.
    #[inline(always)]
    pub fn estimate(&self, heuristic: &impl Heuristic<S>, node: Node) -> Option<u64> {
        let estimate = self.with_state(node, |state| heuristic.value(self.problem.space, state));
        if estimate < self.closest.get().estimate {
            self.closest.set(Closest { estimate, node });
        }
        (estimate != NO_SOLUTION).then_some(estimate)
    }

    /// How many nodes there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.frontier.paths.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The real moves from a start to `node`, and their cost. `optimal` is the strategy's claim,
    /// which is dropped if the depth limit hid a path from [`expand`](Self::expand).
    ///
    /// # Errors
    /// If a cheaper path to an ancestor has taken this one past the depth limit.
    pub fn solution(&self, node: Node, optimal: bool) -> Result<Solution<S::Move>, StopReason> {
        let paths = &self.frontier.paths;
        self.graph.solution(&paths.nodes_to(node), paths, optimal && !self.frontier.was_cut)
    }

    /// The verdict once every node is expanded and none is a goal.
    ///
    /// # Errors
    /// If that proves nothing, since the depth limit or too large a cost hid some path.
    pub fn exhausted(&self) -> Result<Verdict<S::Move>, StopReason> {
        self.frontier.exhausted()
    }
}

impl<S: StateSpace, M: Mode<S>> fmt::Debug for NodeTable<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeTable").field("len", &self.len()).finish_non_exhaustive()
    }
}
