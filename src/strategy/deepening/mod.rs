//! Iterative deepening: depth-first iterations under a rising bound. IDA* bounds cost plus an
//! estimate; IDDFS is the same search, by moves, with an estimate that only knows a goal.
//!
//! The answer is the first solution in the puzzle's move order, on any number of threads.

mod iteration;
mod reachability;
mod subtrees;

use self::{
    iteration::{Iteration, IterationResult},
    reachability::Reachability,
    subtrees::Subtrees,
};
use super::{BROKEN_PROMISE, Context};
use crate::{
    ReplayError, Solution, StateSpace, StopReason, Verdict, heuristic::Heuristic, replay,
    run::on_threads, space::has_unit_costs,
};

/// An iteration is shared among threads once the iteration before it expanded this many states.
const WORTH_SHARING: u64 = 4_000;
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
    context: Context<'_, S>,
    heuristic: &H,
) -> Verdict<S::Move> {
    deepen::<S, H, BY_MOVES>(context, heuristic, |iteration, _| {
        let subtrees = Subtrees::new(iteration, 1)?;
        subtrees.conclude(vec![subtrees.search()])
    })
}

pub(crate) fn solve_on_threads<S, H, const BY_MOVES: bool>(
    context: Context<'_, S>,
    heuristic: &H,
) -> Verdict<S::Move>
where
    S: StateSpace<State: Send + Sync, Move: Send + Sync> + Sync,
    H: Heuristic<S, Memo: Send + Sync> + Sync,
{
    deepen::<S, H, BY_MOVES>(context, heuristic, |iteration, last_expanded| {
        let threads = context.monitor.threads().min((2 * last_expanded / WORTH_SHARING) as usize);
        let wanted = if threads > 1 {
            (threads * MOST_SUBTREES_PER_THREAD).min(last_expanded as usize / 64)
        } else {
            1
        };
        let subtrees = Subtrees::new(iteration, wanted)?;
        subtrees.conclude(on_threads(threads, &|| subtrees.search()))
    })
}

fn deepen<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool>(
    context: Context<'_, S>,
    heuristic: &H,
    run: impl Fn(Iteration<'_, S, H, BY_MOVES>, u64) -> Result<IterationResult<S::Move>, StopReason>,
) -> Verdict<S::Move> {
    let bounds_cost = has_unit_costs::<S>() || !BY_MOVES;
    let mut bound = heuristic.estimate(context.space, &context.space.start()).0;
    // The cheapest that a path cut by the depth limit could have been.
    let mut cheapest_cut = u64::MAX;
    let (mut reachability, mut last_expanded) = (Reachability::new(context), 0);
    let reason = loop {
        if Iteration::<S, H, BY_MOVES>::counts_moves()
            && bound > context.monitor.depth_limit() as u64
        {
            break StopReason::Depth;
        }
        context.monitor.reached(bound);
        let before = context.monitor.stats().expanded;
        let result = match run(Iteration { context, heuristic, bound }, last_expanded) {
            Ok(result) => result,
            Err(reason) => break reason,
        };
        if let Some(moves) = result.solution {
            let cost = match replay(context.space, &moves) {
                Ok((_, cost)) => cost,
                Err(ReplayError::CostOverflow) => break StopReason::CostOverflow,
                Err(ReplayError::IllegalMove(_)) => panic!("{BROKEN_PROMISE}"),
            };
            let optimal = cost == 0 || bounds_cost && cost <= cheapest_cut;
            return Verdict::Solved(Solution::new(moves, cost, optimal));
        }
        if result.was_cut {
            cheapest_cut = cheapest_cut.min(bound);
        }
        match result.next_bound {
            Some(next) => bound = next,
            None if result.was_cut => break StopReason::Depth,
            None if result.overflowed => break StopReason::CostOverflow,
            None => return Verdict::Unsolvable,
        }
        last_expanded = context.monitor.stats().expanded - before;
        match reachability.proves_unsolvable(last_expanded) {
            Ok(true) => return Verdict::Unsolvable,
            Ok(false) => {}
            Err(reason) => break reason,
        }
    };
    Verdict::Stopped { reason, lower_bound: if bounds_cost { bound.min(cheapest_cut) } else { 0 } }
}
