//! The table of states that a bidirectional [`Strategy`](super::Strategy) is given. Both directions
//! share one set of numbers, so one look-up tells whether the other direction has reached a state.

use std::fmt;

use super::{
    frontier::{Direction, Frontier},
    graph::GraphOf,
    problem::Problem,
    space_graph::Estimate,
};
use crate::{
    Heuristic, Meter, StateSpace, StopReason, Verdict, space::has_unit_costs, store::Node,
};

/// The cheapest known solution, and the node at which its two halves meet.
#[derive(Clone, Copy)]
struct Meeting {
    cost: u64,
    node: Node,
}

/// A [`NodeTable`](super::NodeTable) with two paths to each state: one from a start, and one to a
/// goal. It keeps track of the cheapest solution that they make.
pub struct TwoWayTable<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    graph: Box<dyn GraphOf<S::State, S::Move> + 'a>,
    /// By direction.
    frontiers: [Frontier<'a>; 2],
    to_start: Option<Estimate<'a, S::State>>,
    best: Option<Meeting>,
}

impl<'a, S: StateSpace> TwoWayTable<'a, S> {
    pub(super) fn new(
        problem: Problem<'a, S>,
        graph: Box<dyn GraphOf<S::State, S::Move> + 'a>,
        to_start: Option<Estimate<'a, S::State>>,
    ) -> Self {
        let frontier = |direction| Frontier::new(problem.monitor, direction, problem.measures());
        let frontiers = [frontier(Direction::Forward), frontier(Direction::Backward)];
        Self { problem, graph, frontiers, to_start, best: None }
    }

    /// Adds a start to the forward direction, or a goal to the backward one. Returns its node,
    /// unless that direction has it already.
    ///
    /// # Errors
    /// If a limit is met.
    pub fn add_root(
        &mut self,
        direction: Direction,
        state: S::State,
    ) -> Result<Option<Node>, StopReason> {
        self.problem.monitor.check()?;
        let node = self.graph.add(state)?;
        let added = self.frontiers[direction as usize].add_root(node)?;
        self.note_meeting(direction, node);
        Ok(added)
    }

    /// Lists the successors or the predecessors of `node`, and calls `improved` with each that is
    /// new to this direction or is now reached more cheaply. A node at the depth limit has none.
    ///
    /// # Errors
    /// If a limit is met, or `improved` fails.
    #[inline(always)]
    pub fn expand(
        &mut self,
        direction: Direction,
        meter: &mut Meter<'_>,
        node: Node,
        mut improved: impl FnMut(&Self, Node) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let side = direction as usize;
        for index in 0..self.frontiers[side].list_edges(&mut *self.graph, meter, node)? {
            if let Some(neighbour) = self.frontiers[side].follow(index)? {
                self.note_meeting(direction, neighbour);
                improved(self, neighbour)?;
            }
        }
        Ok(())
    }

    /// Marks a node as expanded in a direction that has reached it. Returns false if it was
    /// already, and has not been reached more cheaply since.
    #[inline(always)]
    pub fn close(&mut self, direction: Direction, node: Node) -> bool {
        self.frontiers[direction as usize].paths.close(node)
    }

    /// Whether [`close`](Self::close) would return false.
    #[inline(always)]
    pub fn is_closed(&self, direction: Direction, node: Node) -> bool {
        self.frontiers[direction as usize].paths.is_closed(node)
    }

    /// Whether this direction has a path to `node`.
    #[inline(always)]
    pub fn has_reached(&self, direction: Direction, node: Node) -> bool {
        self.frontiers[direction as usize].paths.is_reached(node)
    }

    /// The least known cost from a start to `node`, or backward from it to a goal. The direction
    /// must [have reached](Self::has_reached) it.
    #[inline(always)]
    pub fn cost(&self, direction: Direction, node: Node) -> u64 {
        self.frontiers[direction as usize].paths.cost(node)
    }

    /// A lower bound on what this direction has left from `node`: `heuristic`'s estimate to a goal,
    /// or backward the [estimate to the start](super::Context::estimate_to_start). It may be
    /// [`NO_SOLUTION`](crate::heuristic::NO_SOLUTION).
    #[inline(always)]
    pub fn estimate(&self, direction: Direction, heuristic: &impl Heuristic<S>, node: Node) -> u64 {
        let space = self.problem.space;
        match direction {
            Direction::Forward => self.with_state(node, |state| heuristic.value(space, state)),
            Direction::Backward => {
                self.to_start.map_or(0, |estimate| self.with_state(node, estimate))
            }
        }
    }

    /// Lends the node's state, in its canonical form, to `read`.
    #[inline(always)]
    pub fn with_state<R>(&self, node: Node, read: impl FnOnce(&S::State) -> R) -> R {
        self.graph.with_state(node, read)
    }

    /// The cost of the cheapest solution through a node that both directions have reached.
    #[inline(always)]
    pub fn best_cost(&self) -> Option<u64> {
        self.best.map(|best| best.cost)
    }

    /// The verdict once the search has ended: that cheapest solution, or else that there is none,
    /// which is true if either direction has run out of nodes. `optimal` is the strategy's claim,
    /// which is dropped if the depth limit may have hidden a cheaper path.
    ///
    /// # Errors
    /// If the solution is past the depth limit, or that limit or too large a cost hid some path.
    pub fn verdict(&self, optimal: bool) -> Result<Verdict<S::Move>, StopReason> {
        let [forward, backward] = &self.frontiers;
        let Some(best) = self.best else {
            return forward.exhausted::<()>().and_then(|_| backward.exhausted());
        };
        let mut nodes = forward.paths.nodes_to(best.node);
        nodes.extend(backward.paths.nodes_to(best.node).iter().rev().skip(1));
        // With unit costs, a path that was cut is longer than any that fits.
        let is_uncut = has_unit_costs::<S>() || !(forward.was_cut || backward.was_cut);
        self.graph.solution(&nodes, &forward.paths, optimal && is_uncut).map(Verdict::Solved)
    }

    /// Call once `direction` has reached `node`.
    #[inline(always)]
    fn note_meeting(&mut self, direction: Direction, node: Node) {
        if !self.has_reached(direction.opposite(), node) {
            return;
        }
        let forward = self.cost(Direction::Forward, node);
        match forward.checked_add(self.cost(Direction::Backward, node)) {
            Some(cost) if self.best.is_none_or(|best| cost < best.cost) => {
                self.best = Some(Meeting { cost, node });
            }
            Some(_) => {}
            None => self.frontiers[Direction::Forward as usize].overflowed = true,
        }
    }
}

impl<S: StateSpace> fmt::Debug for TwoWayTable<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TwoWayTable").field("len", &self.graph.len()).finish_non_exhaustive()
    }
}
