//! The search tree of one iteration, with its nodes as numbers. Only the depth-first loop is worth
//! a copy for each space and heuristic, so all that splits, orders and resumes the work is written
//! against these traits, and compiled once.

use super::next_bound::NextBound;
use crate::{StopReason, heuristic::NO_SOLUTION, run::Monitor};

/// The nodes that are expanded between pauses.
pub(super) const SLICE: u32 = 256;

/// Why a worker has returned.
pub(super) enum Event {
    /// The path leads to a goal, at this cost.
    Goal(u64),
    Paused,
    Finished,
}

/// A start or a kept node, by its number.
#[derive(Clone, Copy)]
pub(super) enum Vertex {
    Start(usize),
    Node(usize),
}

/// Some subtrees below one start. Nodes are the tree's kept nodes, by number.
pub(super) struct Subtrees {
    pub(super) start: usize,
    /// The nodes from the start down to the first root. The other roots branch off them.
    pub(super) ancestors: Vec<usize>,
    /// The first in move order is last.
    pub(super) roots: Vec<usize>,
}

pub(super) trait DynTree {
    fn monitor(&self) -> &Monitor<'_>;

    /// Whether the bound is on moves, and not on their cost.
    fn counts_moves(&self) -> bool;

    fn has_start(&self, start: usize) -> bool;

    /// The estimate for a start, if there is one of this number.
    fn estimate_of_start(&self, start: usize) -> Option<u64>;

    /// The same tree under `bound`, with no node kept.
    fn within(&self, bound: u64) -> Box<dyn DynTree + '_>;

    /// Keeps the children of `parent` that are within the bound, under the next numbers, and
    /// appends the index of each one's move in `successors`. A start that is a goal, or is beyond
    /// the bound, has none.
    fn expand(
        &mut self,
        parent: Vertex,
        is_metered: bool,
        next: &mut NextBound,
        indices: &mut Vec<u32>,
    ) -> Result<(), StopReason>;

    fn have_same_move(&self, one: usize, other: usize) -> bool;

    /// Keeps the solution that these move indices make. Returns false if they make none.
    fn keep_solution_at(&self, path: &[u32]) -> bool;

    fn worker(&self) -> Box<dyn DynWorker + '_>;

    /// The same tree, if threads can share it.
    fn shared(&self) -> Option<&(dyn DynTree + Sync)>;
}

impl dyn DynTree + '_ {
    /// The first iteration's bound.
    pub(super) fn least_estimate_of_starts(&self) -> u64 {
        (0..).map_while(|start| self.estimate_of_start(start)).min().unwrap_or(NO_SOLUTION)
    }

    pub(super) fn threads(&self) -> usize {
        self.shared().map_or(1, |_| self.monitor().threads())
    }
}

/// One thread's depth-first search below kept nodes.
pub(super) trait DynWorker {
    fn enter(&mut self, subtrees: &Subtrees) -> Result<(), StopReason>;

    /// Searches on, until the next event.
    fn resume(&mut self) -> Result<Event, StopReason>;

    fn next_bound(&self) -> NextBound;

    /// Keeps the solution that has just been met, unless one from an earlier range is kept.
    fn keep_solution(&self, range_start: &[u32], cost: u64);

    /// Keeps the path to the next node, if that looks the nearest to a goal so far.
    fn keep_if_closest(&self);

    /// The number of moves to the next node.
    fn depth_of_next(&self) -> usize;

    /// The move indices to the goal that has just been met. They are not before `earliest`.
    fn path_to_goal(&self, earliest: &[u32]) -> Vec<u32>;

    /// The same for the next node, if there is one.
    fn path_to_next(&self, earliest: &[u32]) -> Option<Vec<u32>>;
}
