//! Iterative deepening: depth-first iterations under a rising bound. IDA* bounds cost plus an
//! estimate; IDDFS is the same search, by moves, with an estimate that only knows a goal.
//!
//! The answer is the first solution in the puzzle's move order, on any number of threads.

mod batch;
mod bounds;
mod found;
mod iteration;
mod labelled;
mod move_indices;
mod next_bound;
mod path;
mod ranges;
mod reachability;
mod resumable;
mod rising;
mod subtrees;
mod tree;
mod typed;
mod worker;

use std::ops::ControlFlow;

use self::{
    bounds::{Ending, Prepared, deepen},
    iteration::Iteration,
    tree::{DynTree, Work},
    typed::{Fork, Shared, TypedTree},
};
use crate::{
    Heuristic, Packed, Solution, StateSpace, StopReason, Verdict,
    mode::{ByMode, Shareable},
    run::{TaskQueue, in_parallel},
    search::Problem,
    space::has_unit_costs,
    store::{AsKey, AsState, Encoding},
};

/// One move at least, unless at a goal. Leaves are then tested without being stacked.
pub(super) struct AtLeastOne;

impl<S: StateSpace> Heuristic<S> for AtLeastOne {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, ()) {
        (u64::from(!space.is_goal(state)), ())
    }
}

/// The search for a first solution. `BY_MOVES` counts every move as 1, whatever it costs.
pub(super) struct Deepening<'a, S: StateSpace, H, const BY_MOVES: bool>(
    pub(super) Problem<'a, S>,
    pub(super) &'a H,
);

/// The verdict, and the path to the most promising state that was met.
type Deepened<M> = (Verdict<M>, Option<Solution<M>>);

impl<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> ByMode<S, H>
    for Deepening<'_, S, H, BY_MOVES>
{
    type Output = Deepened<S::Move>;

    fn plain(self) -> Self::Output {
        self.solve::<AsState>(&Shared::new(self.0), None)
    }

    fn threaded(self) -> Self::Output
    where
        S: Shareable,
        H: Sync,
        H::Memo: Send + Sync,
    {
        self.solve::<AsState>(
            &Shared::new(self.0),
            Some(|tree, count, work| fork(tree, count, work)),
        )
    }

    fn packed(self) -> Self::Output
    where
        S: Shareable + Packed,
        H: Sync,
        H::Memo: Send + Sync,
    {
        self.solve::<AsKey>(&Shared::new(self.0), Some(|tree, count, work| fork(tree, count, work)))
    }
}

impl<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Deepening<'a, S, H, BY_MOVES> {
    fn solve<'b, E: Encoding<S>>(
        &self,
        shared: &'b Shared<'a, S, E>,
        fork: Option<Fork<TypedTree<'a, 'b, S, H, E, BY_MOVES>>>,
    ) -> Deepened<S::Move> {
        let &Self(problem, heuristic) = self;
        let tree = TypedTree::new(Iteration { problem, heuristic, bound: 0 }, shared, fork);
        let mut ending = find_first(&tree, problem.tasks);
        // Weighted moves may be free, so their number bounds no cost. A scheduler knows that itself.
        if BY_MOVES && !has_unit_costs::<S>() && problem.tasks.is_none() {
            ending.lower_bound = 0;
        }
        (verdict(shared.found.take_solution(), ending), shared.found.take_closest())
    }
}

fn fork(tree: &(dyn DynTree + Sync), threads: usize, work: Work<'_>) -> Result<(), StopReason> {
    in_parallel(tree.monitor(), threads, &|| work(tree)).map(drop)
}

fn find_first(tree: &dyn DynTree, tasks: Option<&TaskQueue>) -> Ending {
    if let Some(queue) = tasks {
        return resumable::solve(tree, queue);
    }
    deepen(tree, u64::MAX, &mut |Prepared { tree, subtrees, threads, .. }| {
        let work = |tree: &dyn DynTree| subtrees.search(tree, true, &mut || ControlFlow::Break(()));
        tree.in_parallel(threads, &work).map(|()| u64::MAX)
    })
}

/// A solution stands even if an earlier subtree was stopped: that could only hold an equal one.
fn verdict<M>(first: Option<Solution<M>>, Ending { stopped, lower_bound }: Ending) -> Verdict<M> {
    match (first, stopped) {
        (Some(solution), _) => {
            Verdict::Solved(Solution { optimal: solution.cost <= lower_bound, ..solution })
        }
        (None, Some(reason)) => Verdict::Stopped { reason, lower_bound },
        (None, None) => Verdict::Unsolvable,
    }
}
