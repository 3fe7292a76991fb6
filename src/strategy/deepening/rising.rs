//! Every solution in turn, cheapest first. An iteration meets those of earlier iterations again,
//! so only those that cost more than the last bound are new.

use std::{ops::ControlFlow, sync::atomic::AtomicU64};

use super::{
    found::Found, iteration::Iteration, side_search, task::Thread, tree::DynTree, typed::TypedTree,
};
use crate::{
    Count, Heuristic, Search, Solution, StateSpace, StopReason,
    heuristic::NO_SOLUTION,
    mode::Mode,
    pruning::Pruning,
    schedule::{LocalTasks, Tasks},
    search::{Problem, SideSearch, walk::Visit},
    space::has_unit_costs,
};

/// Called with each solution, and the highest cost that is wanted, which it may lower.
type Lowering<'a, M> = &'a mut dyn FnMut(&Solution<M>, &mut u64) -> ControlFlow<()>;

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Calls `visit` with each solution that costs at most `bound`, cheapest first and then in move
    /// order, until it breaks. It may lower the bound as it goes, as a search in phases does
    /// whenever it completes a shorter whole. This is IDA*, on one thread.
    ///
    /// A solution ends at its first goal. With unit costs it may pass through a state twice.
    /// Those that [move pruning](crate::pruning) finds redundant are left out.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let space = tremaux::from_fn(1_u64, |&n| [n + 1, n * 3], |&n| n == 10);
    /// let mut costs = Vec::new();
    /// tremaux::Search::new(&space).each_rising(&|_: &u64| 0, 20, |solution, bound| {
    ///     costs.push(solution.cost);
    ///     *bound = (*bound).min(solution.cost + 3);
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(costs, [3, 4, 6]);
    /// ```
    pub fn each_rising(
        &self,
        heuristic: &impl Heuristic<S>,
        bound: u64,
        mut visit: impl FnMut(&Solution<S::Move>, &mut u64) -> ControlFlow<()>,
    ) -> Count {
        self.rising(true, heuristic, bound, &mut visit)
    }

    /// The solutions up to `bound`, with none pruned as redundant.
    pub(crate) fn list_within(
        &self,
        heuristic: &impl Heuristic<S>,
        bound: u64,
        visit: Visit<'_, S::Move>,
    ) -> Count {
        self.rising(false, heuristic, bound, &mut |solution, _| visit(solution))
    }

    /// How many solutions [`list_within`](Self::list_within) has, up to `enough`.
    pub(crate) fn count_within(
        &self,
        heuristic: &impl Heuristic<S>,
        bound: u64,
        enough: Option<u64>,
    ) -> Count {
        let mut found = 0;
        let count = self.list_within(heuristic, bound, &mut |_| {
            found += 1;
            if Some(found) == enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match enough.filter(|&enough| found >= enough) {
            Some(enough) => {
                Count { solutions: enough.into(), stopped: Some(StopReason::Solutions), ..count }
            }
            None => count,
        }
    }

    fn rising(
        &self,
        prunes_moves: bool,
        heuristic: &impl Heuristic<S>,
        bound: u64,
        visit: Lowering<'_, S::Move>,
    ) -> Count {
        let mut solutions = 0_u64;
        let (result, stats) = self.run(|problem| {
            let pruning = if prunes_moves { problem.pruning } else { Pruning::new(false, None) };
            each::<S, _, M>(
                Problem { pruning, ..problem },
                heuristic,
                bound,
                &mut |solution, bound| {
                    solutions += 1;
                    visit(solution, bound)
                },
            )
        });
        Count { solutions: solutions.into(), stopped: self.checked(result).err(), stats }
    }
}

fn each<S: StateSpace, H: Heuristic<S>, M: Mode<S>>(
    problem: Problem<'_, S>,
    heuristic: &H,
    mut highest: u64,
    visit: Lowering<'_, S::Move>,
) -> Result<(), StopReason> {
    if problem.is_hopeless() {
        return Ok(());
    }
    let mut cheapest = None;
    for (start, state) in problem.starts().enumerate() {
        if problem.space.is_goal(&state) {
            cheapest = Some(0);
            let empty = Solution { start, ..Solution::new(Vec::new(), 0, true) };
            visit(&empty, &mut highest).continue_value().ok_or(StopReason::Cancelled)?;
        }
    }
    // Where moves have costs, a depth limit may hide a cheaper path.
    let is_uncut = problem.monitor.depth_limit() == usize::MAX || has_unit_costs::<S>();
    let found = Found::new();
    let tree =
        TypedTree::<_, _, false>::new(Iteration { problem, heuristic, bound: 0 }, &found, None);
    each_in(&tree, side_search::<S, M>(problem), highest, &mut |highest| {
        let mut solution = found.take_solution().expect("the solution has just been kept");
        solution.optimal = *cheapest.get_or_insert(solution.cost) == solution.cost && is_uncut;
        visit(&solution, highest)
    })
}

/// Keeps each new solution in the tree, and then calls `visit`, which may lower the highest cost.
fn each_in(
    tree: &dyn DynTree,
    side_search: SideSearch<'_>,
    mut highest: u64,
    visit: &mut dyn FnMut(&mut u64) -> ControlFlow<()>,
) -> Result<(), StopReason> {
    let mut bound = tree.least_estimate_of_starts();
    if bound == NO_SOLUTION || bound > highest {
        return Ok(());
    }
    let tasks = LocalTasks::new(bound);
    let unmatched = AtomicU64::new(0);
    let mut thread = Thread::new(&tasks, &unmatched, Some(side_search));
    thread.keeps_closest = false;
    let mut least_new = 0;
    let mut is_abandoned = false;
    while let Some(task) = tasks.take(tree.monitor())?.filter(|task| task.bound <= highest) {
        if task.bound > bound {
            least_new = bound + 1;
            bound = task.bound;
        }
        thread.run(tree, &task, &mut |goal| {
            if (least_new..=highest).contains(&goal.cost) {
                goal.worker.keep_solution(goal.range_start, goal.cost);
                let mut lowered = highest;
                is_abandoned = visit(&mut lowered).is_break();
                highest = highest.min(lowered);
            }
            // To the scheduler, a solution is the end of the search.
            (is_abandoned || highest < goal.bound).then(Vec::new)
        })?;
    }
    drop(thread);
    let pending = tasks.into_pending();
    match pending.ending() {
        _ if is_abandoned => Err(StopReason::Cancelled),
        _ if pending.first_cut.is_some_and(|cut| cut <= highest) => Err(StopReason::Depth),
        Some(Err(StopReason::CostOverflow)) if highest < u64::MAX => Ok(()),
        Some(ending) => ending,

        None => Ok(()),
    }
}
