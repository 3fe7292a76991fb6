//! A space as a graph of numbered states.
//!
//! A search that stores its states pays for a cache miss at each, and beside that one indirect
//! call for each expansion costs little. So such searches are written against [`SearchGraph`],
//! and are compiled once for all spaces.

use std::ops::Range;

use crate::{
    Meter, Solution, StopReason,
    store::{Children, Node, Paths},
};

/// A move between two numbered states.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// The node that was expanded.
    pub(crate) from: Node,
    /// Its successor, or in a backward search its predecessor.
    pub(crate) to: Node,
    pub(crate) cost: u64,
}

/// States, numbered from 0 as they are first met. It applies the problem's symmetry and dead-end test.
pub(crate) trait SearchGraph {
    /// The node of the start at `index`, if there are so many.
    fn start(&mut self, index: usize) -> Result<Option<Node>, StopReason>;

    /// Lists the moves out of the first few `nodes`, in order. Several are expanded together so
    /// that their cache misses overlap. Returns how many: one at least.
    fn successors(
        &mut self,
        meter: &mut Meter<'_>,
        nodes: Range<usize>,
        edges: &mut Children<Edge>,
    ) -> Result<usize, StopReason>;

    /// Lists the moves into `node`. The space must have backward moves.
    fn predecessors(
        &mut self,
        meter: &mut Meter<'_>,
        node: Node,
        edges: &mut Children<Edge>,
    ) -> Result<(), StopReason>;

    fn is_goal(&self, node: Node) -> bool;

    /// The heuristic's estimate, or zero if the graph was given none.
    fn estimate(&self, node: Node) -> u64;

    /// From now on, successors whose estimate is over `bound` are left out.
    fn set_bound(&mut self, bound: u64);

    /// Keeps the move of the edge at `index` in the last expansion, if the graph keeps moves.
    /// Kept moves count from 0.
    fn keep_move(&mut self, index: usize) -> Result<(), StopReason>;

    /// May forget the `count` oldest states. Returns how many it did. The other states' numbers
    /// fall by as many.
    fn forget_oldest(&mut self, count: usize) -> usize;

    /// How many states have numbers.
    fn len(&self) -> usize;

    /// Gives the starts the first numbers.
    fn add_starts(&mut self) -> Result<(), StopReason> {
        let mut index = 0;
        while self.start(index)?.is_some() {
            index += 1;
        }
        Ok(())
    }
}

impl dyn SearchGraph + '_ {
    /// The moves out of one node.
    #[inline]
    pub(crate) fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        node: Node,
        edges: &mut Children<Edge>,
    ) -> Result<(), StopReason> {
        self.successors(meter, node.index()..node.index() + 1, edges).map(drop)
    }
}

/// A [`SearchGraph`] that also gives the states and moves behind its numbers.
pub(crate) trait GraphOf<State, Move>: SearchGraph {
    /// The node of a state's canonical form, which is added if it is new.
    fn add(&mut self, state: State) -> Result<Node, StopReason>;

    fn find(&self, state: &State) -> Option<Node>;

    /// Lends a node's state to `read`, once.
    fn read_state(&self, node: Node, read: &mut dyn FnMut(&State));

    /// The real moves through `nodes`, the first of which is a start.
    fn solution(
        &self,
        nodes: &[Node],
        paths: &Paths,
        optimal: bool,
    ) -> Result<Solution<Move>, StopReason>;
}

impl<State, Move> dyn GraphOf<State, Move> + '_ {
    /// Lends a node's state to `read`.
    #[inline(always)]
    pub(crate) fn with_state<R>(&self, node: Node, read: impl FnOnce(&State) -> R) -> R {
        let mut read = Some(read);
        let mut result = None;
        self.read_state(node, &mut |state| result = read.take().map(|read| read(state)));
        result.expect("a graph lends each state that it has")
    }
}
