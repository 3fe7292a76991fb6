//! The search for the first solution: each thread takes tasks until the scheduler has no more.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    task::{Goal, Thread},
    tree::DynTree,
};
use crate::{
    StopReason,
    heuristic::NO_SOLUTION,
    run::alongside,
    schedule::{LocalTasks, TaskQueue, Tasks},
    search::SideSearch,
};

/// Other threads are started once the first has expanded about this many nodes.
const WORTH_THREADS: u64 = 4_096;

pub(super) struct Ending {
    /// `None` if the search came to an end.
    pub(super) stopped: Option<StopReason>,
    /// No solution has a smaller total.
    pub(super) lower_bound: u64,
}

/// Leaves the solution in the tree. With a `queue`, the scheduler is elsewhere.
pub(super) fn find_first(
    tree: &dyn DynTree,
    side_search: SideSearch<'_>,
    queue: Option<&TaskQueue>,
) -> Ending {
    match queue {
        Some(queue) => serve(tree, side_search, queue),
        None => search_here(tree, side_search),
    }
}

fn search_here(tree: &dyn DynTree, side_search: SideSearch<'_>) -> Ending {
    let bound = tree.least_estimate_of_starts();
    if bound == NO_SOLUTION {
        return Ending { stopped: None, lower_bound: bound };
    }
    let tasks = LocalTasks::new(bound);
    // Ranges do not overlap, so where its range begins is enough to put a solution in order.
    let on_goal = |goal: Goal<'_>| {
        goal.worker.keep_solution(goal.range_start, goal.cost);
        Some(goal.range_start.to_vec())
    };
    let unmatched = AtomicU64::new(0);
    let mut first = Thread::new(&tasks, &unmatched, Some(side_search));
    let threads = tree.threads();
    let alone = if threads > 1 { WORTH_THREADS } else { u64::MAX };
    let mut result = first.work(tree, alone, &mut { on_goal });
    if result.is_ok() && !tasks.is_over() {
        tasks.set_threads(threads);
        result = work_together(tree, &mut first, &on_goal);
    }
    drop(first);
    let pending = tasks.into_pending();
    let stopped = pending.ending().unwrap_or(result).err();
    Ending { stopped, lower_bound: pending.lower_bound() }
}

/// Works until the queue has a conclusion.
fn serve(tree: &dyn DynTree, side_search: SideSearch<'_>, queue: &TaskQueue) -> Ending {
    let on_goal = |goal: Goal<'_>| Some(goal.worker.path_to_goal(goal.range_start));
    let unmatched = AtomicU64::new(0);
    let mut first = Thread::new(queue, &unmatched, Some(side_search));
    first.shows_progress = true;
    let result = queue.serve(tree.threads(), || work_together(tree, &mut first, &on_goal));
    // The scheduler knows the lower bound of a search that is stopped.
    let stopped = |reason| Ending { stopped: Some(reason), lower_bound: 0 };
    let Some(conclusion) = queue.conclusion() else {
        return stopped(result.expect_err("work ends with a conclusion or a limit"));
    };
    if let Some(path) = &conclusion.solution {
        if path.len() > tree.monitor().depth_limit() {
            return stopped(StopReason::Depth);
        }
        if !tree.keep_solution_at(path) {
            queue.is_rejected.store(true, Relaxed);
            return stopped(StopReason::Cancelled);
        }
    }
    Ending { stopped: None, lower_bound: conclusion.lower_bound }
}

/// Works on this thread as `first`, and on as many others as the tree allows.
fn work_together(
    tree: &dyn DynTree,
    first: &mut Thread<'_, '_>,
    on_goal: &(dyn Fn(Goal<'_>) -> Option<Vec<u32>> + Sync),
) -> Result<(), StopReason> {
    let tasks = first.tasks;
    let unmatched = first.unmatched;
    let mut own = || first.work(tree, u64::MAX, &mut |goal| on_goal(goal));
    let Some(shared) = tree.shared() else { return own() };
    let others =
        || Thread::new(tasks, unmatched, None).work(shared, u64::MAX, &mut |goal| on_goal(goal));
    alongside(tree.monitor(), tree.threads(), &others, &mut own)
}
