//! The cheapest known path to each state. With unit costs a path's cost is its length, so a state
//! takes eight bytes beyond its table entry.

use std::{cell::Cell, fmt};

use super::{mode::Mode, problem::Problem};
use crate::{
    Heuristic, Meter, Solution, StateSpace, StopReason, Verdict,
    heuristic::NO_SOLUTION,
    space::has_unit_costs,
    store::{Children, HashedState, Node, Tree},
};

/// In a node's depth: it has been expanded since its cost last fell.
const CLOSED: u32 = 1 << 31;

/// The last move of a path to a state.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) parent: Node,
    /// The moves in the whole path, and their cost.
    pub(crate) depth: u32,
    pub(crate) cost: u64,
    pub(crate) step_cost: u64,
}

/// A successor on its way into a table.
pub(crate) type Child<S, M> = (HashedState<S, <M as Mode<S>>::Encoding>, Arrival);

/// Each state that a search has met, once, with the cheapest known path to it. It applies the
/// space's symmetry, claims its own memory, and holds up to 2<sup>31</sup> states.
pub struct NodeTable<'a, S: StateSpace, M: Mode<S>> {
    problem: Problem<'a, S>,
    /// The value is the depth.
    pub(crate) tree: Tree<S, M::Encoding, u32>,
    /// Empty with unit costs.
    costs: Vec<u64>,
    /// Made at the first call of `expand`.
    children: Option<Children<Child<S, M>>>,
    /// The least estimate so far, and its node.
    closest: Cell<(u64, Node)>,
    was_cut: bool,
    pub(crate) overflowed: bool,
}

impl<'a, S: StateSpace, M: Mode<S>> NodeTable<'a, S, M> {
    pub(crate) fn new(problem: Problem<'a, S>) -> Self {
        Self {
            problem,
            tree: Tree::new(problem.monitor),
            costs: Vec::new(),
            children: None,
            closest: Cell::new((NO_SOLUTION, Node(0))),
            was_cut: false,
            overflowed: false,
        }
    }

    /// Adds one of the [starts](crate::strategy::Context::starts). Returns its node, unless it is
    /// there already.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    pub fn add_start(&mut self, start: S::State) -> Result<Option<Node>, StopReason> {
        self.record(self.hashed(start), None)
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
        if self.depth(node) >= self.problem.monitor.depth_limit() {
            self.was_cut = true;
            self.problem.monitor.hide_paths();
            return Ok(());
        }
        meter.expand()?;
        let mut children =
            self.children.take().unwrap_or_else(|| Children::new(self.problem.monitor));
        meter.generated(self.list(node, &mut children));
        self.tree.prefetch(&children);
        for (state, arrival) in children.drain()? {
            if let Some(child) = self.record(state, Some(arrival))? {
                improved(self, child)?;
            }
        }
        self.children = Some(children);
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
        let Some(arrival) = self.arrival(parent, step_cost) else {
            self.overflowed = true;
            return Ok(None);
        };
        self.record(self.hashed(child), Some(arrival))
    }

    /// The node of `state`, if it has been met.
    pub fn find(&self, state: &S::State) -> Option<Node> {
        self.tree.find(&self.hashed(state.clone()))
    }

    /// Marks a node as expanded. Returns false if it was already, and has not been reached more
    /// cheaply since: its entry in an open list is then stale.
    #[inline(always)]
    pub fn close(&mut self, node: Node) -> bool {
        let depth = &mut self.tree[node];
        std::mem::replace(depth, *depth | CLOSED) & CLOSED == 0
    }

    /// The cost of the best known path to `node`.
    #[inline(always)]
    pub fn cost(&self, node: Node) -> u64 {
        if has_unit_costs::<S>() { self.depth(node) as u64 } else { self.costs[node.index()] }
    }

    /// The moves in that path.
    #[inline(always)]
    pub fn depth(&self, node: Node) -> usize {
        (self.tree[node] & !CLOSED) as usize
    }

    /// Lends the node's state, in its canonical form, to `read`.
    #[inline(always)]
    pub fn with_state<R>(&self, node: Node, read: impl FnOnce(&S::State) -> R) -> R {
        self.tree.with_state(self.problem.space, node, read)
    }

    /// Whether the node's state is a goal.
    #[inline(always)]
    pub fn is_goal(&self, node: Node) -> bool {
        self.with_state(node, |state| self.problem.space.is_goal(state))
    }

    /// The estimate for `node`, or `None` if the heuristic knows that it has no solution.
    #[inline(always)]
    pub fn estimate(&self, heuristic: &impl Heuristic<S>, node: Node) -> Option<u64> {
        let (estimate, _) =
            self.with_state(node, |state| heuristic.estimate(self.problem.space, state));
        self.note_estimate(node, estimate);
        (estimate != NO_SOLUTION).then_some(estimate)
    }

    /// How many nodes there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.tree.len()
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
        let solution = self.problem.path_to(&self.tree, node, optimal && !self.was_cut)?;
        let fits = solution.moves.len() <= self.problem.monitor.depth_limit();
        fits.then_some(solution).ok_or(StopReason::Depth)
    }

    /// The verdict once every node is expanded and none is a goal.
    ///
    /// # Errors
    /// If that proves nothing, since the depth limit or too large a cost hid some path.
    pub fn exhausted(&self) -> Result<Verdict<S::Move>, StopReason> {
        match (self.was_cut, self.overflowed) {
            (true, _) => Err(StopReason::Depth),
            (_, true) => Err(StopReason::CostOverflow),
            _ => Ok(Verdict::Unsolvable),
        }
    }

    #[inline(always)]
    pub(crate) fn note_estimate(&self, node: Node, estimate: u64) {
        if estimate < self.closest.get().0 {
            self.closest.set((estimate, node));
        }
    }

    pub(super) fn closest(&self) -> (u64, Node) {
        self.closest.get()
    }

    /// Readies the canonical form of `state` for a look-up.
    #[inline(always)]
    pub(crate) fn hashed(&self, state: S::State) -> HashedState<S, M::Encoding> {
        HashedState::new(self.problem.space, self.problem.canonical(state))
    }

    /// One more move from `parent`, unless its cost overflows.
    #[inline(always)]
    pub(crate) fn arrival(&self, parent: Node, step_cost: u64) -> Option<Arrival> {
        let cost = self.cost(parent).checked_add(step_cost)?;
        Some(Arrival { parent, depth: self.depth(parent) as u32 + 1, cost, step_cost })
    }

    /// Adds the successors of `parent` to `children`. Returns how many there were before pruning.
    pub(crate) fn list(&mut self, parent: Node, children: &mut Children<Child<S, M>>) -> u64 {
        let problem = self.problem;
        let space = self.problem.space;
        let so_far = self.cost(parent);
        let depth = self.depth(parent) as u32 + 1;
        self.tree.with_state(space, parent, |state| {
            problem.priced_children(
                state,
                #[inline(always)]
                |child, step_cost| match so_far.checked_add(step_cost) {
                    Some(cost) => {
                        let state = HashedState::new(space, child);
                        children.push(
                            state.heap_bytes(space),
                            (state, Arrival { parent, depth, cost, step_cost }),
                        );
                    }
                    None => self.overflowed = true,
                },
            )
        })
    }

    /// Keeps a path to `state` if it is the cheapest so far, and then returns its node, open.
    #[inline(always)]
    pub(crate) fn record_inline(
        &mut self,
        state: HashedState<S, M::Encoding>,
        arrival: Option<Arrival>,
    ) -> Result<Option<Node>, StopReason> {
        let from = arrival.map(|arrival| (arrival.parent, arrival.step_cost));
        let (depth, cost) = arrival.map_or((0, 0), |arrival| (arrival.depth, arrival.cost));
        let (node, is_new) = self.tree.add(self.problem.space, state, from, depth)?;
        if is_new {
            if const { !has_unit_costs::<S>() } {
                self.tree.lease().push(&mut self.costs, cost)?;
            }
        } else if cost < self.cost(node) {
            self.tree.set_parent(node, from);
            self.tree[node] = depth;
            if const { !has_unit_costs::<S>() } {
                self.costs[node.index()] = cost;
            }
        } else {
            return Ok(None);
        }
        Ok(Some(node))
    }

    /// [`record_inline`](Self::record_inline), in one copy for all callers but A*'s loop.
    pub(crate) fn record(
        &mut self,
        state: HashedState<S, M::Encoding>,
        arrival: Option<Arrival>,
    ) -> Result<Option<Node>, StopReason> {
        self.record_inline(state, arrival)
    }

    /// Loads a node ahead of its use. The caller must keep the result from being optimised away.
    #[inline(always)]
    pub(crate) fn prefetch(&self, node: Node) -> u64 {
        self.cost(node) | self.depth(node) as u64
    }
}

impl<S: StateSpace, M: Mode<S>> fmt::Debug for NodeTable<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeTable").field("len", &self.len()).finish_non_exhaustive()
    }
}
