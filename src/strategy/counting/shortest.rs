//! The solutions with the fewest moves.
//!
//! Where paths merge, each layer maps a state to the number of shortest paths that reach it.
//! Where they do not, the same layers supply a few thousand subtrees, and threads walk those.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{
    paths::PathCounts,
    subtrees::{Question, Subtrees},
};
use crate::{
    Count, Search, Shape, StateSpace, Stats, StopReason, Verdict,
    mode::{ByMode, Mode, Shareable},
    run::in_parallel,
    search::{
        Problem,
        walk::{DuplicateCheck, Ending, Visit, Walk},
    },
    strategy::{bfs::FewestMoves, idastar::ByMoves},
};

/// Enough to keep threads evenly busy, and few enough to be made at once.
const SUBTREES: usize = 2_048;

type Lister<'a, S> =
    &'a dyn Fn(Problem<'_, S>, Visit<'_, <S as StateSpace>::Move>) -> Result<Ending, StopReason>;

/// The solutions found, and whether that is all.
type Counted = (BigUint, Result<(), StopReason>);

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Counts the solutions with the fewest moves, exactly. Trees are counted by backtracking, on
    /// all cores if [threaded](Self::threaded); other spaces by layers, on one.
    ///
    /// ```
    /// let grid = tremaux::from_fn((0, 0), |&(x, y)| [(x + 1, y), (x, y + 1)], |&at| at == (40, 40));
    /// let count = tremaux::Search::new(&grid).count();
    /// assert_eq!(count.solutions.to_string(), "107507208733336176461620");
    /// ```
    pub fn count(&self) -> Count {
        self.count_shortest(None)
    }

    /// [`count`](Self::count), but [stopping](StopReason::Solutions) at `enough`.
    /// `count_up_to(2)` tells whether a solution is unique.
    pub fn count_up_to(&self, enough: u64) -> Count {
        self.count_shortest(Some(enough))
    }

    /// Calls `visit` with each solution that has the fewest moves, in move order, until it breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let space = tremaux::from_fn(0_u8, |&n| [n + 1, n + 2], |&n| n == 3);
    /// let mut found = Vec::new();
    /// let count = tremaux::Search::new(&space).each_shortest(|moves| {
    ///     found.push(moves.to_vec());
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!((found, count.stopped), (vec![vec![1, 3], vec![2, 3]], None));
    /// ```
    pub fn each_shortest(&self, mut visit: impl FnMut(&[S::Move]) -> ControlFlow<()>) -> Count {
        self.list_shortest(&mut |solution| visit(&solution.moves))
    }

    /// Calls `visit` with each solution of any length that repeats no state, in move order, until
    /// it breaks. An endless space needs a depth limit.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let stairs = |&n: &u8| [n + 1, n + 2].into_iter().filter(|&next| next <= 10);
    /// let space = tremaux::from_fn(0, stairs, |&n| n == 10);
    /// let count = tremaux::Search::new(&space).each_solution(|_| ControlFlow::Continue(()));
    /// assert_eq!(count.solutions, 89_u32.into());
    /// ```
    pub fn each_solution(&self, mut visit: impl FnMut(&[S::Move]) -> ControlFlow<()>) -> Count {
        self.list_any(&mut |solution| visit(&solution.moves))
    }

    pub(crate) fn count_shortest(&self, enough: Option<u64>) -> Count {
        let ((solutions, result), stats) = self.run(|problem| {
            let walker = self.capabilities.walker();
            // Where paths merge, backtracking repeats work, but it finds a few solutions soonest.
            let backtracks = problem.shape() == Shape::Tree
                || enough.is_some() && walker.needs_no_table(problem);
            if !backtracks && !problem.is_hopeless() {
                return by_layers(problem);
            }
            match fewest_moves::<S, M>(problem) {
                Ok(Some(length)) => M::dispatch(ByBacktracking(
                    problem,
                    Question { length, is_exact: true, enough, walker },
                )),
                other => (BigUint::ZERO, other.map(drop)),
            }
        });
        self.counted(solutions, enough, result, stats)
    }

    /// Counts a tree's solutions of any length, with no table.
    pub(super) fn count_in_tree(&self, enough: Option<u64>) -> Count {
        let ((solutions, result), stats) = self.run(|problem| {
            // A class may have states at two depths, and a layer would keep only the first.
            let problem = Problem { uses_symmetry: false, ..problem };
            let length = problem.monitor.depth_limit();
            let walker = self.capabilities.walker();
            match problem.is_hopeless() {
                true => (BigUint::ZERO, Ok(())),
                false => M::dispatch(ByBacktracking(
                    problem,
                    Question { length, is_exact: false, enough, walker },
                )),
            }
        });
        self.counted(solutions, enough, result, stats)
    }

    pub(crate) fn list_shortest(&self, visit: Visit<'_, S::Move>) -> Count {
        self.list(visit, &|problem, visit| {
            let Some(most_moves) = fewest_moves::<S, M>(problem)? else {
                return Ok(Ending::default());
            };
            let walker = self.capabilities.walker();
            let check = if walker.needs_no_table(problem) {
                DuplicateCheck::Nothing
            } else {
                DuplicateCheck::Depths
            };
            let ending = (walker.run)(
                Walk { problem, root: None, check, most_moves, estimate: None },
                visit,
            )?;
            Ok(Ending { was_cut: false, ..ending })
        })
    }

    pub(crate) fn list_any(&self, visit: Visit<'_, S::Move>) -> Count {
        self.list(visit, &|problem, visit| {
            if problem.is_hopeless() {
                return Ok(Ending::default());
            }
            let check = if problem.shape().is_acyclic() {
                DuplicateCheck::Nothing
            } else {
                DuplicateCheck::Path
            };
            let walk = Walk {
                problem,
                root: None,
                check,
                most_moves: problem.monitor.depth_limit(),
                estimate: None,
            };
            (self.capabilities.walker().run)(walk, visit)
        })
    }

    pub(super) fn list(&self, visit: Visit<'_, S::Move>, walk: Lister<'_, S>) -> Count {
        let mut solutions = 0_u64;
        let (ending, stats) = self.run(|problem| {
            walk(problem, &mut |solution| {
                solutions += 1;
                visit(solution)
            })
        });
        let result = ending.and_then(|ending| match ending {
            Ending { was_abandoned: true, .. } => Err(StopReason::Cancelled),
            Ending { overflowed: true, .. } => Err(StopReason::CostOverflow),
            Ending { was_cut: true, .. } => Err(StopReason::Depth),
            _ => Ok(()),
        });
        self.counted(solutions.into(), None, result, stats)
    }

    pub(super) fn counted(
        &self,
        solutions: BigUint,
        enough: Option<u64>,
        result: Result<(), StopReason>,
        stats: Stats,
    ) -> Count {
        let (solutions, result) = up_to(enough, (solutions, result));
        Count { solutions, stopped: self.checked(result).err(), stats }
    }
}

fn up_to(enough: Option<u64>, counted: Counted) -> Counted {
    let reached = enough.map(BigUint::from).filter(|enough| counted.0 >= *enough);
    reached.map_or(counted, |enough| (enough, Err(StopReason::Solutions)))
}

/// The length that a shortest solution has, or `None` if there is certainly no solution.
fn fewest_moves<S: StateSpace, M: Mode<S>>(
    problem: Problem<'_, S>,
) -> Result<Option<usize>, StopReason> {
    let verdict = match (problem.trivial_verdict(), problem.solution_length()) {
        (Some(verdict), _) => verdict,
        (_, Some(length)) if length > problem.monitor.depth_limit() => {
            return Err(StopReason::Depth);
        }
        (_, Some(length)) => return Ok(Some(length)),
        _ if problem.shape() == Shape::Tree => M::dispatch(ByMoves(problem)),
        _ => M::dispatch(FewestMoves(problem)),
    };
    match verdict {
        Verdict::Solved(solution) => Ok(Some(solution.moves.len())),
        Verdict::Unsolvable => Ok(None),
        Verdict::Stopped { reason, .. } => Err(reason),
    }
}

/// Counts layer by layer, up to the first layer with a goal.
fn by_layers<S: StateSpace>(problem: Problem<'_, S>) -> Counted {
    let count = || {
        let mut paths = PathCounts::new(problem)?;
        while paths.to_goals().is_none() && !paths.layer().is_empty() {
            paths.advance()?;
        }
        Ok(paths.to_goals().unwrap_or_default())
    };
    count().map_or_else(|reason| (BigUint::ZERO, Err(reason)), |solutions| (solutions, Ok(())))
}

struct ByBacktracking<'a, S: StateSpace>(Problem<'a, S>, Question<S>);

impl<S: StateSpace> ByMode<S> for ByBacktracking<'_, S> {
    type Output = Counted;

    fn plain(self) -> Counted {
        split(self.0, &self.1, |subtrees| subtrees.count())
    }

    fn threaded(self) -> Counted
    where
        S: Shareable,
    {
        let monitor = self.0.monitor;
        split(self.0, &self.1, |subtrees| {
            in_parallel(monitor, monitor.threads(), &|| subtrees.count()).map(drop)
        })
    }
}

fn split<S: StateSpace>(
    problem: Problem<'_, S>,
    question: &Question<S>,
    count: impl FnOnce(&Subtrees<'_, S>) -> Result<(), StopReason>,
) -> Counted {
    // Layers copy states, which is what stepping in place is there to avoid.
    let is_cheap_to_copy =
        !question.walker.is_in_place || problem.space.heap_bytes(&problem.space.start()) == 0;
    let top = || {
        let mut paths = PathCounts::new(problem)?;
        while is_cheap_to_copy
            && paths.depth() < question.length
            && (1..SUBTREES).contains(&paths.layer().len())
            && (question.is_exact || paths.to_goals().is_none())
        {
            paths.advance()?;
        }
        Ok(paths)
    };
    match top() {
        Ok(paths)
            if question.is_exact && paths.depth() == question.length
                || paths.layer().is_empty() =>
        {
            (paths.to_goals().unwrap_or_default(), Ok(()))
        }
        Ok(paths) => {
            let subtrees = Subtrees::new(problem, question, &paths);
            let result = count(&subtrees);
            subtrees.total.finish(result)
        }
        Err(reason) => (BigUint::ZERO, Err(reason)),
    }
}
