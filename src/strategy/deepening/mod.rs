//! Iterative deepening: depth-first iterations under a rising bound. IDA* bounds cost plus an
//! estimate; IDDFS is the same search, by moves, with an estimate that only knows a goal.
//!
//! The answer is the first solution in the puzzle's move order, on any number of threads.

mod batch;
mod closest;
mod iteration;
mod path;
mod ranges;
mod reachability;
mod resumable;
mod rising;
mod subtrees;
mod worker;

use std::{ops::ControlFlow, sync::Mutex};

pub(super) use self::closest::Closest;
use self::{
    iteration::Iteration,
    reachability::{Reachability, SHARE},
    resumable::Resumable,
    subtrees::Subtrees,
};
use crate::search::Problem;
use crate::{
    Solution, StateSpace, StopReason, Verdict,
    heuristic::{Heuristic, NO_SOLUTION},
    run::{in_parallel, lock},
    space::has_unit_costs,
};

/// An iteration gets a thread for this many states that the one before it expanded.
const WORTH_A_THREAD: u64 = 2_000;
/// Enough subtrees that none dominates, since their sizes differ by orders of magnitude.
const MOST_SUBTREES_PER_THREAD: usize = 1_024;

/// One move at least, unless at a goal. Leaves are then tested without being stacked.
pub(crate) struct AtLeastOne;

impl<S: StateSpace> Heuristic<S> for AtLeastOne {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, ()) {
        (u64::from(!space.is_goal(state)), ())
    }
}

/// Searches on this thread. `BY_MOVES` counts every move as 1, whatever it costs.
pub(crate) fn solve<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool>(
    problem: Problem<'_, S>,
    heuristic: &H,
    closest: Option<&Closest<S::Move>>,
) -> Verdict<S::Move> {
    if let Some(resumable) = Resumable::<S, H, BY_MOVES>::new(problem, heuristic) {
        return resumable.solve(1, &|| resumable.work());
    }
    let first = FirstSolution::new();
    let ending = deepen::<S, H, BY_MOVES>(problem, heuristic, (u64::MAX, 1), &mut |subtrees, _| {
        subtrees
            .search(closest, &mut |root, solution| first.offer(root, solution))
            .map(|()| u64::MAX)
    });
    first.verdict(ending)
}

pub(crate) fn solve_on_threads<S, H, const BY_MOVES: bool>(
    problem: Problem<'_, S>,
    heuristic: &H,
    closest: Option<&Closest<S::Move>>,
) -> Verdict<S::Move>
where
    S: StateSpace<State: Send + Sync, Move: Send + Sync> + Sync,
    H: Heuristic<S, Memo: Send + Sync> + Sync,
{
    let (first, monitor) = (FirstSolution::new(), problem.monitor);
    if let Some(resumable) = Resumable::<S, H, BY_MOVES>::new(problem, heuristic) {
        let run = || in_parallel(monitor, monitor.threads(), &|| resumable.work()).map(drop);
        return resumable.solve(monitor.threads(), &run);
    }
    let mut iterate = |subtrees: &Subtrees<'_, '_, S, H, BY_MOVES>, threads| {
        let work = || subtrees.search(closest, &mut |root, solution| first.offer(root, solution));
        in_parallel(monitor, threads, &work).map(|_| u64::MAX)
    };
    let ending = deepen(problem, heuristic, (u64::MAX, monitor.threads()), &mut iterate);
    first.verdict(ending)
}

/// Runs one iteration on up to so many threads. Returns the highest bound still worth trying.
type Iterate<'f, 'a, S, H, const BY_MOVES: bool> =
    &'f mut dyn FnMut(&Subtrees<'_, 'a, S, H, BY_MOVES>, usize) -> Result<u64, StopReason>;

struct Ending {
    /// `None` if every solution that was wanted has been met.
    stopped: Option<StopReason>,
    /// No solution that has not been met costs less.
    lower_bound: u64,
}

fn deepen<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool>(
    problem: Problem<'a, S>,
    heuristic: &'a H,
    (highest, most_threads): (u64, usize),
    iterate: Iterate<'_, 'a, S, H, BY_MOVES>,
) -> Ending {
    let (monitor, reachability) = (problem.monitor, Mutex::new(Reachability::new(problem)));
    let pruning = problem.pruning;
    let estimates = problem.starts().map(|start| heuristic.estimate(problem.space, &start).0);
    let mut bound = estimates.min().unwrap_or(NO_SOLUTION);
    if bound == NO_SOLUTION || bound > highest {
        return Ending { stopped: None, lower_bound: bound };
    }
    // The cheapest that a path cut by the depth limit could have been.
    let (mut cheapest_cut, mut last_expanded) = (u64::MAX, 0);
    let mut run = || loop {
        if Iteration::<S, H, BY_MOVES>::counts_moves() && bound > monitor.depth_limit() as u64 {
            return Err(StopReason::Depth);
        }
        monitor.reached(bound);
        let before = monitor.stats().expanded;
        let threads = most_threads.min((last_expanded / WORTH_A_THREAD) as usize);
        let wanted = match threads {
            0 | 1 => 1,
            _ => (threads * MOST_SUBTREES_PER_THREAD).min(last_expanded as usize / 64),
        };
        let iteration = Iteration { problem, heuristic, pruning, bound };
        let subtrees = Subtrees::new(iteration, &reachability, wanted)?;
        let highest = iterate(&subtrees, threads)?;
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
        subtrees.search_beside(SHARE)?;
        if subtrees.is_over() {
            return Ok(());
        }
    };
    let stopped = run().err();
    let bounds_cost = has_unit_costs::<S>() || !BY_MOVES;
    Ending { stopped, lower_bound: if bounds_cost { bound.min(cheapest_cut) } else { 0 } }
}

/// The solution from the earliest subtree that has given one.
struct FirstSolution<M>(Mutex<Option<(usize, Solution<M>)>>);

impl<M> FirstSolution<M> {
    fn new() -> Self {
        Self(Mutex::new(None))
    }

    fn offer(&self, root: usize, solution: Solution<M>) -> ControlFlow<()> {
        let mut first = lock(&self.0);
        if first.as_ref().is_none_or(|&(earlier, _)| root < earlier) {
            *first = Some((root, solution));
        }
        ControlFlow::Break(())
    }

    /// A solution stands even if an earlier subtree was stopped: that could only hold an equal one.
    fn verdict(&self, Ending { stopped, lower_bound }: Ending) -> Verdict<M> {
        match (lock(&self.0).take(), stopped) {
            (Some((_, solution)), _) => {
                Verdict::Solved(Solution { optimal: solution.cost <= lower_bound, ..solution })
            }
            (None, Some(reason)) => Verdict::Stopped { reason, lower_bound },
            (None, None) => Verdict::Unsolvable,
        }
    }
}
