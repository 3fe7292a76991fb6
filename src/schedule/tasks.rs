//! Iterative deepening as tasks, which can be stored or sent to another machine.
//!
//! A node is named by its path: the index of each move in `successors`. An iteration is then a range
//! of paths in dictionary order, and so is any part of it. No name depends on the threads, the
//! heuristic or the pruning, so all of those may differ from task to task.

use std::time::Duration;

use crate::{
    StopReason,
    run::{IterationProgress, Monitor},
};

/// The subtree at `from`, and all later ones as far as move `end` out of the node `from[..level]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PathRange {
    pub(crate) from: Vec<u32>,
    pub(crate) level: usize,
    pub(crate) end: u32,
    /// Its estimated part of the iteration, out of [`WHOLE`](Self::WHOLE).
    pub(crate) share: u64,
}

impl PathRange {
    pub(crate) const WHOLE: u64 = 1_000_000_000_000_000;

    pub(crate) fn whole() -> Self {
        Self { from: vec![0], level: 0, end: u32::MAX, share: Self::WHOLE }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Task {
    pub(crate) range: PathRange,
    pub(crate) bound: u64,
    /// After this long, or up to twice that, the rest of the range goes back. `Duration::MAX` is never.
    pub(crate) time_slice: Duration,
    /// Whether the rest should go back in parts, for other threads to share.
    pub(crate) splits: bool,
    /// How much of the iteration is done.
    pub(crate) progress: IterationProgress,
}

/// What the searched part of an iteration left for later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Excluded {
    /// The least total over the bound.
    pub(crate) next_bound: Option<u64>,
    /// Whether the depth limit ended a path that was within the bound.
    pub(crate) was_cut: bool,
    pub(crate) overflowed: bool,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Report {
    /// Where the task's range began.
    pub(crate) from: Vec<u32>,
    /// What is left of it.
    pub(crate) rest: Vec<PathRange>,
    pub(crate) excluded: Excluded,
    /// The path to its first goal.
    pub(crate) solution: Option<Vec<u32>>,
    /// Whether the side search has proven that the space has no solution at all.
    pub(crate) is_unsolvable: bool,
}

impl Report {
    pub(crate) fn untouched(range: PathRange) -> Self {
        Self { from: range.from.clone(), rest: vec![range], ..Self::default() }
    }
}

/// The end of a search that no limit stopped.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Conclusion {
    pub(crate) solution: Option<Vec<u32>>,
    pub(crate) lower_bound: u64,
}

/// Between the scheduler and the queue of a process.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum TaskMessage {
    /// How many threads take tasks there now.
    Threads(usize),
    Report(Report),
    Assign(Task),
    Conclude(Conclusion),
}

/// Where a thread gets its tasks, and hands in their results.
pub(crate) trait Tasks: Sync {
    /// Waits for a task. There is none once the search is over.
    fn take(&self, monitor: &Monitor<'_>) -> Result<Option<Task>, StopReason>;

    fn report(&self, report: Report);

    /// Whether the search is over, so that a task in hand can be dropped.
    fn is_over(&self) -> bool;
}
