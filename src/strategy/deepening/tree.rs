//! The search tree of one iteration, with its nodes as numbers. Only the depth-first loop is worth
//! a copy for each space and heuristic, so all that splits, orders and resumes the work is written
//! against these traits, and compiled once.

use super::next_bound::NextBound;
use crate::{Meter, StopReason, run::Monitor};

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

/// What one thread does with the tree.
pub(super) type Work<'a> = &'a (dyn Fn(&dyn DynTree) -> Result<(), StopReason> + Sync);

pub(super) trait DynTree {
    fn monitor(&self) -> &Monitor<'_>;

    /// Whether the bound is on moves, and not on their cost.
    fn counts_moves(&self) -> bool;

    /// The estimate for a start, if there is one of this number.
    fn estimate_of_start(&self, start: usize) -> Option<u64>;

    /// The same tree under `bound`, with no node kept.
    fn within(&self, bound: u64) -> Box<dyn DynTree + '_>;

    /// Keeps the children of `parent` that are within the bound, and returns how many nodes are
    /// then kept. A start that is a goal, or is beyond the bound, has none.
    fn expand(
        &mut self,
        parent: Vertex,
        next: &mut NextBound,
        meter: Option<&mut Meter<'_>>,
    ) -> Result<usize, StopReason>;

    /// What the kept nodes take.
    fn bytes(&self) -> usize;

    fn is_goal(&self, node: usize) -> bool;

    /// Whether the search must look for a node's state among its ancestors'.
    fn checks_cycles(&self) -> bool;

    fn repeats(&self, node: usize, ancestor: Vertex) -> bool;

    fn have_same_move(&self, nodes: [usize; 2]) -> bool;

    /// Where the moves to the nodes from `first` on stand in the successors of `parent`, which was
    /// expanded last.
    fn move_indices(&self, parent: Vertex, first: usize) -> Vec<u32>;

    /// Keeps the solution that these move indices make. Returns false if they make none.
    fn keep_solution_at(&self, path: &[u32]) -> bool;

    /// Gives the side search its share of `work`. Returns whether there is proven to be no solution.
    fn proves_unsolvable(&self, work: u64) -> Result<bool, StopReason>;

    fn worker(&self) -> Box<dyn DynWorker + '_>;

    fn most_threads(&self) -> usize;

    fn in_parallel(&self, threads: usize, work: Work<'_>) -> Result<(), StopReason>;
}

/// One thread's depth-first search below kept nodes.
pub(super) trait DynWorker {
    /// Turns to the subtrees at `roots`, the first last. `ancestors` lead down to that one from
    /// `start`, and the others branch off them.
    fn enter(
        &mut self,
        start: usize,
        ancestors: &[usize],
        roots: &[usize],
    ) -> Result<(), StopReason>;

    /// Searches on, until the next event.
    fn resume(&mut self) -> Result<Event, StopReason>;

    fn next_bound(&self) -> NextBound;

    /// Keeps the solution that has just been met, unless one from an earlier `subtree` is kept.
    fn keep_solution(&self, subtree: usize, cost: u64);

    /// Keeps the path to the next node, if that looks the nearest to a goal so far.
    fn keep_if_closest(&self);

    /// The move indices to the goal that has just been met. They are not before `earliest`.
    fn path_to_goal(&self, earliest: &[u32]) -> Vec<u32>;

    /// The same for the next node, if there is one.
    fn path_to_next(&self, earliest: &[u32]) -> Option<Vec<u32>>;
}
