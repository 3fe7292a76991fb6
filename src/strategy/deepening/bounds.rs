//! The loop over iterations, each under the least bound that the one before it found too low.

use super::{reachability::SHARE, subtrees::Subtrees, tree::DynTree};
use crate::{StopReason, heuristic::NO_SOLUTION};

/// An iteration gets a thread for this many states that the one before it expanded.
const WORTH_A_THREAD: u64 = 2_000;
/// Enough subtrees that none dominates, since their sizes differ by orders of magnitude.
const MOST_SUBTREES_PER_THREAD: usize = 1_024;

/// One iteration, ready to be searched.
pub(super) struct Prepared<'a> {
    pub(super) tree: &'a dyn DynTree,
    pub(super) subtrees: &'a Subtrees,
    pub(super) bound: u64,
    pub(super) threads: usize,
}

pub(super) struct Ending {
    /// `None` if every solution that was wanted has been met.
    pub(super) stopped: Option<StopReason>,
    /// Every solution that has not been met needs at least this bound.
    pub(super) lower_bound: u64,
}

/// `search` runs an iteration, and returns the highest bound that is still worth trying.
pub(super) fn deepen(
    whole: &dyn DynTree,
    highest: u64,
    search: &mut dyn FnMut(Prepared<'_>) -> Result<u64, StopReason>,
) -> Ending {
    let monitor = whole.monitor();
    let mut starts = 0;
    let mut bound = NO_SOLUTION;
    while let Some(estimate) = whole.estimate_of_start(starts) {
        (starts, bound) = (starts + 1, bound.min(estimate));
    }
    if bound == NO_SOLUTION || bound > highest {
        return Ending { stopped: None, lower_bound: bound };
    }
    // The cheapest that a path cut by the depth limit could have been.
    let mut cheapest_cut = u64::MAX;
    let mut last_expanded = 0;
    let mut run = || loop {
        if whole.counts_moves() && bound > monitor.depth_limit() as u64 {
            return Err(StopReason::Depth);
        }
        monitor.reached(bound);
        let before = monitor.stats().expanded;
        let (threads, wanted) = match (last_expanded / WORTH_A_THREAD) as usize {
            0 | 1 => (1, 1),
            _ if whole.most_threads() == 1 => (1, 1),
            useful => {
                let threads = useful.min(whole.most_threads());
                (threads, (threads * MOST_SUBTREES_PER_THREAD).min(last_expanded as usize / 64))
            }
        };
        let mut tree = whole.within(bound);
        let subtrees = &Subtrees::new(&mut *tree, monitor, starts, wanted)?;
        let highest = search(Prepared { tree: &*tree, subtrees, bound, threads })?;
        if subtrees.is_over() {
            return Ok(());
        }
        let next = subtrees.next_bound();
        if next.was_cut {
            cheapest_cut = cheapest_cut.min(bound);
        }
        match next.get().filter(|&next| next <= highest) {
            Some(next) => bound = next,
            None if next.was_cut => return Err(StopReason::Depth),
            None if next.overflowed && highest == u64::MAX => return Err(StopReason::CostOverflow),
            None => return Ok(()),
        }
        last_expanded = monitor.stats().expanded - before;
        // One state at least, since the iterations of a small space may all be small.
        subtrees.search_beside(whole, SHARE)?;
        if subtrees.is_over() {
            return Ok(());
        }
    };
    let stopped = run().err();
    Ending { stopped, lower_bound: bound.min(cheapest_cut) }
}
