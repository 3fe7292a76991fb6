//! Iterative deepening: depth-first iterations under a rising bound. IDA* bounds cost plus an
//! estimate. IDDFS is the same search by moves, with an estimate that only knows a goal.
//!
//! The answer is the first solution in the puzzle's move order, on any number of threads.
//!
//! | File | Job |
//! |---|---|
//! | `first`, `rising` | ask the [scheduler](crate::schedule) for tasks, until the first solution or the last |
//! | `task`, `ranges` | search one task's range of paths |
//! | `worker`, `batch` | the depth-first loop, which is compiled for each space and heuristic |

mod batch;
mod first;
mod found;
mod iteration;
mod labelled;
mod move_indices;
mod next_bound;
mod path;
mod ranges;
mod rising;
mod task;
mod tree;
mod typed;
mod worker;

use std::marker::PhantomData;

use self::{
    first::{Ending, find_first},
    found::Found,
    iteration::Iteration,
    typed::{Share, TypedTree},
};
use crate::{
    Heuristic, Solution, StateSpace, Verdict,
    mode::{ByMode, Mode, ModeWith, Shareable},
    search::{Problem, SideSearch, SpaceGraph},
    space::has_unit_costs,
};

/// One move at least, unless at a goal. Leaves are then tested without being stacked.
struct AtLeastOne;

impl<S: StateSpace> Heuristic<S> for AtLeastOne {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, ()) {
        (u64::from(!space.is_goal(state)), ())
    }
}

/// The result of IDA*.
pub(super) struct Deepened<Move> {
    pub(super) verdict: Verdict<Move>,
    /// The path to the most promising state that was met.
    pub(super) closest: Option<Solution<Move>>,
}

/// IDA*.
pub(super) fn by_cost<S: StateSpace, H: Heuristic<S>, M: ModeWith<S, H>>(
    problem: Problem<'_, S>,
    heuristic: &H,
    side_search: SideSearch<'_>,
) -> Deepened<S::Move> {
    let found = Found::new();
    let share = M::dispatch_with(ShareIfThreaded::<TypedTree<S, H, false>>(PhantomData));
    let tree = TypedTree::new(Iteration { problem, heuristic, bound: 0 }, &found, share);
    let ending = find_first(&tree, side_search, problem.tasks);
    Deepened { verdict: verdict(found.take_solution(), ending), closest: found.take_closest() }
}

/// IDDFS: every move counts as 1, whatever it costs.
pub(super) fn by_moves<S: StateSpace, M: Mode<S>>(problem: Problem<'_, S>) -> Verdict<S::Move> {
    let found = Found::new();
    let share = M::dispatch(ShareIfThreaded::<TypedTree<S, AtLeastOne, true>>(PhantomData));
    let tree =
        TypedTree::new(Iteration { problem, heuristic: &AtLeastOne, bound: 0 }, &found, share);
    let mut ending = find_first(&tree, side_search::<S, M>(problem), problem.tasks);
    // A move may be free, so the number of moves says nothing of the cost.
    if !has_unit_costs::<S>() {
        ending.lower_bound = 0;
    }
    verdict(found.take_solution(), ending)
}

fn side_search<S: StateSpace, M: Mode<S>>(problem: Problem<'_, S>) -> SideSearch<'_> {
    let graph = SpaceGraph::<S, M::Encoding>::new(problem);
    SideSearch::new(Box::new(graph), problem.monitor, problem.shape())
}

/// A solution stands even if an earlier range was stopped, since that could only hold an equal one.
fn verdict<Move>(first: Option<Solution<Move>>, ending: Ending) -> Verdict<Move> {
    let Ending { stopped, lower_bound } = ending;
    match (first, stopped) {
        (Some(solution), _) => {
            Verdict::Solved(Solution { optimal: solution.cost <= lower_bound, ..solution })
        }
        (None, Some(reason)) => Verdict::Stopped { reason, lower_bound },
        (None, None) => Verdict::Unsolvable,
    }
}

/// Gives the code that shares a tree among threads, in the modes that allow it.
struct ShareIfThreaded<Tree>(PhantomData<Tree>);

impl<'a, S: StateSpace, H: Heuristic<S>> ByMode<S, H>
    for ShareIfThreaded<TypedTree<'a, S, H, false>>
{
    type Output = Option<Share<TypedTree<'a, S, H, false>>>;

    fn plain(self) -> Self::Output {
        None
    }

    fn threaded(self) -> Self::Output
    where
        S: Shareable,
        H: Sync,
        H::Memo: Send + Sync,
    {
        Some(|tree| tree)
    }
}

impl<'a, S: StateSpace> ByMode<S> for ShareIfThreaded<TypedTree<'a, S, AtLeastOne, true>> {
    type Output = Option<Share<TypedTree<'a, S, AtLeastOne, true>>>;

    fn plain(self) -> Self::Output {
        None
    }

    fn threaded(self) -> Self::Output
    where
        S: Shareable,
    {
        Some(|tree| tree)
    }
}
