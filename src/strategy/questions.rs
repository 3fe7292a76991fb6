//! The methods of [`Search`] that ask about all states, or all solutions.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{
    Context, Search, analysis,
    backtracking::Visit,
    counting::{self, Counted, Question},
    mode::Mode,
};
use crate::{Census, Count, Shape, StateSpace, StopReason, Verdict, graph::Analysis};

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Counts every reachable state by its distance from the start. Nothing is pruned, and goals
    /// are passed through.
    ///
    /// ```
    /// let clock = tremaux::from_fn(0_u8, |&hour| [(hour + 1) % 12, (hour + 5) % 12], |_| false);
    /// let census = tremaux::Search::new(&clock).explore();
    /// assert_eq!((census.states(), &census.layers[..3]), (12, &[1, 2, 3][..]));
    /// ```
    pub fn explore(&self) -> Census {
        let ranked_census = self.abilities.ranked_census.filter(|_| self.limits.depth.is_none());
        self.census(false, |context, sizes| {
            ranked_census
                .and_then(|census| census(context, sizes))
                .unwrap_or_else(|| M::census(context, sizes))
        })
    }

    /// [`explore`](Self::explore), counting each class of [symmetric](StateSpace::canonicalize)
    /// states once.
    pub fn explore_classes(&self) -> Census {
        self.census(true, M::census)
    }

    fn census(
        &self,
        uses_symmetry: bool,
        count: impl FnOnce(Context<'_, S>, &mut Vec<u64>) -> Result<(), StopReason>,
    ) -> Census {
        let mut layers = Vec::new();
        let (result, stats) = self.run(|context| {
            count(Context { skips_dead_ends: false, uses_symmetry, ..context }, &mut layers)
        });
        Census { layers, stopped: result.err(), stats }
    }

    /// Builds the graph of every reachable state and move. Nothing is pruned.
    ///
    /// ```
    /// let halves = |&n: &u32| [n / 2, n - 1].into_iter().filter(move |_| n > 3);
    /// let space = tremaux::from_fn(9_u32, halves, |&n| n == 2);
    /// let states = tremaux::Search::new(&space).analyze().graph.unwrap();
    /// let dead_ends: Vec<_> = states.dead_ends().map(|node| states.graph()[node]).collect();
    /// assert_eq!(dead_ends, [3]);
    /// ```
    pub fn analyze(&self) -> Analysis<S::State, S::Move> {
        let (graph, stats) = self.run(analysis::build);
        Analysis { graph, stats }
    }

    /// Counts the solutions with the fewest moves, exactly. Trees are counted by backtracking, on
    /// all cores if [threaded](Self::threaded); other spaces by layers, on one.
    ///
    /// ```
    /// let grid = tremaux::from_fn((0, 0), |&(x, y)| [(x + 1, y), (x, y + 1)], |&at| at == (40, 40));
    /// let count = tremaux::Search::new(&grid).count();
    /// assert_eq!(count.solutions.to_string(), "107507208733336176461620");
    /// ```
    pub fn count(&self) -> Count {
        self.count_solutions(None)
    }

    /// [`count`](Self::count), but [stopping](StopReason::Solutions) at `enough`.
    /// `count_up_to(2)` tells whether a solution is unique.
    pub fn count_up_to(&self, enough: u64) -> Count {
        self.count_solutions(Some(enough))
    }

    fn count_solutions(&self, enough: Option<u64>) -> Count {
        let ((solutions, result), stats) = self.run(|context| self.count_in(context, enough));
        match enough.map(BigUint::from).filter(|enough| solutions >= *enough) {
            Some(solutions) => Count { solutions, stopped: Some(StopReason::Solutions), stats },
            None => Count { solutions, stopped: result.err(), stats },
        }
    }

    fn count_in(&self, context: Context<'_, S>, enough: Option<u64>) -> Counted {
        let walker = self.abilities.walker;
        // Where paths merge, backtracking repeats work, but it finds a few solutions soonest.
        let backtracks = self.space.shape() == Shape::Tree
            || enough.is_some() && walker.needs_no_table(self.space);
        if !backtracks && !self.is_hopeless() {
            return counting::by_layers(context);
        }
        match self.fewest_moves(context) {
            Ok(Some(length)) => {
                M::count_by_backtracking(context, &Question { length, enough, walker })
            }
            other => (BigUint::ZERO, other.map(drop)),
        }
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
    pub fn each_shortest(&self, visit: impl FnMut(&[S::Move]) -> ControlFlow<()>) -> Count {
        self.enumerate(visit, |context, visit| match self.fewest_moves(context)? {
            Some(length) => self.abilities.walker.each_shortest(context, length, visit),
            None => Ok(()),
        })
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
    pub fn each_solution(&self, visit: impl FnMut(&[S::Move]) -> ControlFlow<()>) -> Count {
        self.enumerate(visit, |context, visit| match self.is_hopeless() {
            true => Ok(()),
            false => self.abilities.walker.each_solution(context, visit),
        })
    }

    fn enumerate(
        &self,
        mut visit: impl FnMut(&[S::Move]) -> ControlFlow<()>,
        walk: impl FnOnce(Context<'_, S>, Visit<'_, S::Move>) -> Result<(), StopReason>,
    ) -> Count {
        let mut solutions = 0_u64;
        let (result, stats) = self.run(|context| {
            walk(context, &mut |moves, _| {
                solutions += 1;
                visit(moves)
            })
        });
        Count { solutions: solutions.into(), stopped: result.err(), stats }
    }

    /// The length that a shortest solution has, or `None` if there is certainly no solution.
    fn fewest_moves(&self, context: Context<'_, S>) -> Result<Option<usize>, StopReason> {
        if self.space.is_goal(&self.space.start()) {
            return Ok(Some(0));
        }
        if self.is_hopeless() {
            return Ok(None);
        }
        let verdict = match self.space.solution_length() {
            Some(length) if length > context.monitor.depth_limit() => {
                return Err(StopReason::Depth);
            }
            Some(length) => return Ok(Some(length)),
            None if self.space.shape() == Shape::Tree => M::iddfs(context),
            None => M::bfs(context),
        };
        match verdict {
            Verdict::Solved(solution) => Ok(Some(solution.moves.len())),
            Verdict::Unsolvable => Ok(None),
            Verdict::Stopped { reason, .. } => Err(reason),
        }
    }
}
