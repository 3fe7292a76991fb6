//! The methods of [`Search`] that find one solution.

use super::{
    Context, Search, beam,
    best_first::Weight,
    mode::{Mode, ModeWith},
};
use crate::{Backward, Meter, Outcome, Solution, StateSpace, Verdict, heuristic::Heuristic};

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Breadth-first search: the fewest moves, keeping every state that it meets.
    ///
    /// With weights the fewest moves may not be the cheapest, so the solution is not marked optimal.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 3], |&n| n == 100);
    /// let outcome = tremaux::Search::new(&space).bfs();
    /// assert_eq!(outcome.solution().unwrap().moves, [3, 9, 10, 11, 33, 99, 100]);
    /// ```
    pub fn bfs(&self) -> Outcome<S::Move> {
        self.solve(M::bfs)
    }

    /// Iterative deepening: the fewest moves, in memory for one path. It repeats work wherever
    /// paths merge. It can prove a cyclic space unsolvable only up to four million states.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 3], |&n| n == 100);
    /// assert_eq!(tremaux::Search::new(&space).iddfs().solution().unwrap().cost, 7);
    /// ```
    pub fn iddfs(&self) -> Outcome<S::Move> {
        self.solve(M::iddfs)
    }

    /// Depth-first search: the first solution in move order, which may be long. It remembers the
    /// states that it has met, unless the space is a tree, or is acyclic and searched in place.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 3], |&n| n == 100);
    /// let solution = tremaux::Search::new(&space).backtracking().into_solution().unwrap();
    /// assert_eq!((solution.cost, solution.optimal), (99, false));
    /// ```
    pub fn backtracking(&self) -> Outcome<S::Move> {
        self.solve(|context| self.abilities.walker.solve(context))
    }

    /// Dijkstra's algorithm: the least cost, with no heuristic.
    ///
    /// ```
    /// let space = tremaux::from_weighted_fn(1_u64, |&n| [(n + 1, 2), (n * 3, n)], |&n| n == 10);
    /// assert_eq!(tremaux::Search::new(&space).dijkstra().solution().unwrap().cost, 6);
    /// ```
    pub fn dijkstra(&self) -> Outcome<S::Move> {
        self.solve(M::dijkstra)
    }

    /// The least cost, searching from the start and the goals at once. Each side goes about half
    /// as deep as one search would.
    ///
    /// ```
    /// use tremaux::{Backward, Search, StateSpace};
    ///
    /// /// From 1 to 1000, by adding one or doubling.
    /// struct Sums;
    ///
    /// impl StateSpace for Sums {
    ///     type State = u32;
    ///     type Move = char;
    ///     fn start(&self) -> u32 { 1 }
    ///     fn is_goal(&self, &n: &u32) -> bool { n == 1000 }
    ///     fn successors(&self, &n: &u32, mut emit: impl FnMut(char, u32)) {
    ///         emit('+', n + 1);
    ///         emit('*', n * 2);
    ///     }
    /// }
    ///
    /// impl Backward for Sums {
    ///     fn goals(&self, mut emit: impl FnMut(u32)) { emit(1000) }
    ///     fn predecessors(&self, &n: &u32, mut emit: impl FnMut(char, u32)) {
    ///         if n > 0 { emit('+', n - 1) }
    ///         if n % 2 == 0 { emit('*', n / 2) }
    ///     }
    /// }
    ///
    /// assert_eq!(Search::new(&Sums).bidirectional().solution().unwrap().cost, 14);
    /// ```
    pub fn bidirectional(&self) -> Outcome<S::Move>
    where
        S: Backward,
    {
        self.solve(M::bidirectional)
    }

    /// A*: the least cost, if `heuristic` never overestimates. It keeps the states that it expands.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let space = tremaux::from_fn((30, -12), steps, |&cell| cell == (0, 0));
    /// let distance = |&(x, y): &(i32, i32)| u64::from(x.unsigned_abs() + y.unsigned_abs());
    /// assert_eq!(tremaux::Search::new(&space).astar(&distance).solution().unwrap().cost, 42);
    /// ```
    pub fn astar(&self, heuristic: &impl Heuristic<S>) -> Outcome<S::Move> {
        self.solve(|context| M::astar(context, heuristic, Weight::ONE))
    }

    /// A* that trusts the heuristic `weight` times over. It is quicker, and its solution costs
    /// at most `weight` times the least.
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u64, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let sevens = |&n: &u64| 30_u64.saturating_sub(n) / 7;
    /// let solution = tremaux::Search::new(&space).weighted_astar(&sevens, 1.5).into_solution();
    /// assert!(solution.is_some_and(|solution| solution.cost <= 9 && !solution.optimal));
    /// ```
    ///
    /// # Panics
    /// If `weight` is less than 1, or not a number.
    pub fn weighted_astar(&self, heuristic: &impl Heuristic<S>, weight: f64) -> Outcome<S::Move> {
        let weight = Weight::new(weight);
        self.solve(|context| M::astar(context, heuristic, weight))
    }

    /// IDA*: the least cost, if `heuristic` never overestimates, in memory for one path. It suits
    /// spaces with few distinct costs and few merging paths.
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u64, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let sevens = |&n: &u64| 30_u64.saturating_sub(n) / 7;
    /// assert_eq!(tremaux::Search::new(&space).idastar(&sevens).solution().unwrap().cost, 6);
    /// ```
    pub fn idastar<H: Heuristic<S>>(&self, heuristic: &H) -> Outcome<S::Move>
    where
        M: ModeWith<S, H>,
    {
        self.solve(|context| M::idastar(context, heuristic))
    }

    /// Beam search: keeps the `width` most promising states at each depth. Its solution is not
    /// proven optimal, unless [all are equally long](StateSpace::solution_length), and a beam that
    /// runs dry is [stopped](crate::StopReason::Width).
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u64, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let outcome = tremaux::Search::new(&space).beam(&|&n: &u64| n.abs_diff(30), 4);
    /// assert!(!outcome.solution().unwrap().optimal);
    /// ```
    pub fn beam(&self, heuristic: &impl Heuristic<S>, width: usize) -> Outcome<S::Move> {
        self.solve(|context| beam::solve(context, heuristic, width))
    }

    /// Runs a plugin's own solver under the same limits.
    pub(crate) fn custom(
        &self,
        solver: impl FnOnce(&S, &mut Meter<'_>) -> Verdict<S::Move>,
    ) -> Outcome<S::Move> {
        self.solve(|context| solver(context.space, &mut context.monitor.meter()))
    }

    /// Settles the trivial cases, so that no strategy has to.
    pub(crate) fn trivial_verdict(&self) -> Option<Verdict<S::Move>> {
        if self.space.is_goal(&self.space.start()) {
            return Some(Verdict::Solved(Solution::new(Vec::new(), 0, true)));
        }
        self.is_hopeless().then_some(Verdict::Unsolvable)
    }

    fn solve(&self, strategy: impl FnOnce(Context<'_, S>) -> Verdict<S::Move>) -> Outcome<S::Move> {
        let (verdict, stats) =
            self.run(|context| self.trivial_verdict().unwrap_or_else(|| strategy(context)));
        Outcome { verdict, stats }
    }
}
