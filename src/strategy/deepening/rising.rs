//! Every solution in turn, cheapest first. An iteration meets those of earlier iterations again,
//! so only those that cost more than the last bound are new.

use std::ops::ControlFlow;

use super::{
    bounds::{Prepared, deepen},
    found::Found,
    iteration::Iteration,
    tree::DynTree,
    typed::{Shared, TypedTree},
};
use crate::{
    Count, Heuristic, Search, Solution, StateSpace, StopReason,
    mode::Mode,
    pruning::Pruning,
    search::{Problem, walk::Visit},
    space::has_unit_costs,
    store::Encoding,
};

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
            each::<S, _, M::Encoding>(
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

fn each<S: StateSpace, H: Heuristic<S>, E: Encoding<S>>(
    problem: Problem<'_, S>,
    heuristic: &H,
    highest: u64,
    visit: Lowering<'_, S::Move>,
) -> Result<(), StopReason> {
    if problem.is_hopeless() {
        return Ok(());
    }
    let mut goals = Vec::new();
    for (start, state) in problem.starts().enumerate() {
        if problem.space.is_goal(&state) {
            goals.push(start);
        }
    }
    let shared = Shared::<S, E>::new(problem);
    let iteration = Iteration::<_, _, false> { problem, heuristic, bound: 0 };
    let is_uncut = problem.monitor.depth_limit() == usize::MAX || has_unit_costs::<S>();
    let tree = TypedTree::new(iteration, &shared, None);
    each_in(&tree, &shared.found, (&goals, is_uncut), highest, visit)
}

/// `goals` are the starts that are goals. The tree `is_uncut` if no depth limit hides a cheap path.
fn each_in<M: Clone>(
    tree: &dyn DynTree,
    found: &Found<M>,
    (goals, is_uncut): (&[usize], bool),
    mut highest: u64,
    visit: Lowering<'_, M>,
) -> Result<(), StopReason> {
    for &start in goals {
        if visit(&Solution { start, ..Solution::new(Vec::new(), 0, true) }, &mut highest).is_break()
        {
            return Err(StopReason::Cancelled);
        }
    }
    let mut cheapest = goals.first().map(|_| 0);
    let mut least_new = 0;
    let mut is_abandoned = false;
    let ending = deepen(tree, highest, &mut |Prepared { tree, subtrees, bound, .. }| {
        subtrees.search(tree, false, &mut || {
            if let Some(mut solution) = found.take_solution()
                && (least_new..=highest).contains(&solution.cost)
            {
                solution.optimal =
                    *cheapest.get_or_insert(solution.cost) == solution.cost && is_uncut;
                let mut lowered = highest;
                is_abandoned = visit(&solution, &mut lowered).is_break();
                highest = highest.min(lowered);
            }
            if is_abandoned || highest < bound {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        least_new = bound.saturating_add(1);
        Ok(highest)
    });
    ending.stopped.or(is_abandoned.then_some(StopReason::Cancelled)).map_or(Ok(()), Err)
}
