//! The solutions with the fewest moves.
//!
//! Where paths merge, each layer maps a state to the number of shortest paths that reach it.
//! Where they do not, the same layers supply a few thousand subtrees, and threads walk those.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{
    paths::PathCounts,
    subtrees::{Question, Subtrees},
    tally::Tally,
    total::Counted,
};
use crate::{
    Count, Search, Shape, Solution, StateSpace, Stats, StopReason, Verdict,
    mode::{ByMode, Mode, Shareable},
    run::{Monitor, alongside},
    search::{
        Problem, SearchGraph, SpaceGraph,
        walk::{DuplicateCheck, Ending, Visit, Walk},
    },
    store::Node,
    strategy::{bfs::FewestMoves, deepening},
};

/// Enough to keep threads evenly busy, and few enough to be made at once.
const SUBTREES: usize = 2_048;

type Lister<'a, S> =
    &'a dyn Fn(Problem<'_, S>, Visit<'_, <S as StateSpace>::Move>) -> Result<Ending, StopReason>;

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
    /// let count = tremaux::Search::new(&space).each_shortest(|solution| {
    ///     found.push(solution.moves.clone());
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!((found, count.stopped), (vec![vec![1, 3], vec![2, 3]], None));
    /// ```
    pub fn each_shortest(
        &self,
        mut visit: impl FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        self.list_shortest(&mut visit)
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
    pub fn each_solution(
        &self,
        mut visit: impl FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        self.list_any(&mut visit)
    }

    pub(crate) fn count_shortest(&self, enough: Option<u64>) -> Count {
        let (counted, stats) = self.run(|problem| {
            let walker = self.capabilities.walker();
            // Where paths merge, backtracking repeats work, but it finds a few solutions soonest.
            let backtracks = problem.shape() == Shape::Tree
                || enough.is_some() && walker.needs_no_table(problem);
            if !backtracks && !problem.is_hopeless() {
                let mut graph = SpaceGraph::<S, M::Encoding>::new(problem);
                let paths = PathCounts::new(&mut graph, problem.monitor, problem.shape());
                return paths.and_then(PathCounts::count_to_first_goals).into();
            }
            match fewest_moves::<S, M>(problem) {
                Ok(Some(length)) => by_backtracking::<S, M>(
                    problem,
                    &Question { length, is_exact: true, enough, walker },
                ),
                other => other.map(|_| BigUint::ZERO).into(),
            }
        });
        self.counted(counted, enough, stats)
    }

    /// Counts a tree's solutions of any length, with no table.
    pub(super) fn count_in_tree(&self, enough: Option<u64>) -> Count {
        let (counted, stats) = self.run(|problem| {
            // A class may have states at two depths, and a layer would keep only the first.
            let problem = Problem { uses_symmetry: false, ..problem };
            let length = problem.monitor.depth_limit();
            let walker = self.capabilities.walker();
            match problem.is_hopeless() {
                true => Ok(BigUint::ZERO).into(),
                false => by_backtracking::<S, M>(
                    problem,
                    &Question { length, is_exact: false, enough, walker },
                ),
            }
        });
        self.counted(counted, enough, stats)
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
        self.counted(Counted { solutions: solutions.into(), stopped: result.err() }, None, stats)
    }

    #[inline(never)]
    pub(super) fn counted(&self, counted: Counted, enough: Option<u64>, stats: Stats) -> Count {
        let Counted { solutions, stopped } = counted.up_to(enough);
        Count { solutions, stopped: self.checked(stopped.map_or(Ok(()), Err)).err(), stats }
    }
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
        _ if problem.shape() == Shape::Tree => deepening::by_moves::<S, M>(problem),
        _ => M::dispatch(FewestMoves(problem)),
    };
    match verdict {
        Verdict::Solved(solution) => Ok(Some(solution.moves.len())),
        Verdict::Unsolvable => Ok(None),
        Verdict::Stopped { reason, .. } => Err(reason),
    }
}

/// Counts the top of the tree by layers, and the subtrees below it depth-first.
#[inline(never)]
fn by_backtracking<S: StateSpace, M: Mode<S>>(
    problem: Problem<'_, S>,
    question: &Question<S>,
) -> Counted {
    let space = problem.space;
    // Layers copy states, which is what stepping in place is there to avoid.
    let is_cheap_to_copy = !question.walker.is_in_place || space.heap_bytes(&space.start()) == 0;
    let top =
        Top { length: question.length, is_exact: question.is_exact, may_deepen: is_cheap_to_copy };
    let mut graph = SpaceGraph::<S, M::Encoding>::new(problem);
    let (depth, layer) = match top.count(&mut graph, problem.monitor, problem.shape()) {
        Ok(Below::Subtrees { depth, roots }) => (depth, roots),
        Ok(Below::Nothing { solutions }) => return Ok(solutions).into(),
        Err(reason) => return Err(reason).into(),
    };
    let mut lease = problem.monitor.lease();
    let mut roots = Vec::new();
    for (node, paths) in layer {
        let (state, heap_bytes) = graph.copy_of_state(node);
        if let Err(reason) =
            lease.own(heap_bytes).and_then(|()| lease.push(&mut roots, (state, paths)))
        {
            return Err(reason).into();
        }
    }
    drop(graph);
    let subtrees = Subtrees::new(problem, question, &roots, depth);
    let result = M::dispatch(CountSubtrees(&subtrees, problem.monitor));
    subtrees.total.finish(result)
}

/// How far the top of the tree may be counted by layers.
struct Top {
    /// As in a [`Question`].
    length: usize,
    is_exact: bool,
    may_deepen: bool,
}

/// What is left to count below the top of the tree.
enum Below {
    Nothing {
        solutions: BigUint,
    },
    /// Each root comes with the number of paths to it.
    Subtrees {
        depth: usize,
        roots: Vec<(Node, Tally)>,
    },
}

impl Top {
    fn count(
        &self,
        graph: &mut dyn SearchGraph,
        monitor: &Monitor<'_>,
        shape: Shape,
    ) -> Result<Below, StopReason> {
        let mut paths = PathCounts::new(graph, monitor, shape)?;
        while self.may_deepen
            && paths.depth() < self.length
            && (1..SUBTREES).contains(&paths.layer().len())
            && (self.is_exact || paths.to_goals().is_none())
        {
            paths.advance()?;
        }
        if self.is_exact && paths.depth() == self.length || paths.layer().len() == 0 {
            return Ok(Below::Nothing { solutions: paths.to_goals().unwrap_or_default() });
        }
        let roots = paths.layer().map(|(node, paths)| (node, paths.clone())).collect();
        Ok(Below::Subtrees { depth: paths.depth(), roots })
    }
}

struct CountSubtrees<'a, S: StateSpace>(&'a Subtrees<'a, S>, &'a Monitor<'a>);

impl<S: StateSpace> ByMode<S> for CountSubtrees<'_, S> {
    type Output = Result<(), StopReason>;

    fn plain(self) -> Self::Output {
        self.0.count()
    }

    fn threaded(self) -> Self::Output
    where
        S: Shareable,
    {
        let Self(subtrees, monitor) = self;
        alongside(monitor, monitor.threads(), &|| subtrees.count(), &mut || subtrees.count())
    }
}
