//! A*, which is Dijkstra's algorithm when the estimate is zero. A state is reopened whenever a
//! cheaper path to it appears, so an admissible heuristic need not be consistent.

use super::{best_first::BestFirst, weight::Weight};
use crate::{
    Heuristic, Outcome, Search, StateSpace, StopReason, Verdict,
    heuristic::Zero,
    mode::Mode,
    search::{Context, Parameter, StrategyInfo},
};

pub(crate) const DIJKSTRA: StrategyInfo =
    StrategyInfo::new("dijkstra", "the least cost, keeping every state").blind();

const WEIGHT: Parameter =
    Parameter::number("weight", 1.0, "a quicker answer, at most this many times the least cost")
        .at_least(1.0);

pub(crate) const ASTAR: StrategyInfo =
    StrategyInfo::new("astar", "the least cost, keeping the states that it expands")
        .parameters(&[WEIGHT])
        .informed();

pub(crate) fn dijkstra<S: StateSpace>(
    context: &Context<'_, S, impl Mode<S>>,
) -> Result<Verdict<S::Move>, StopReason> {
    BestFirst::<_, _, _, false>::new(context, &Zero, Weight::ONE).solve()
}

pub(crate) fn astar<S: StateSpace>(
    context: &Context<'_, S, impl Mode<S>>,
    heuristic: &impl Heuristic<S>,
) -> Result<Verdict<S::Move>, StopReason> {
    weighted(context, heuristic, Weight::new(context.parameter(WEIGHT.name)))
}

fn weighted<S: StateSpace>(
    context: &Context<'_, S, impl Mode<S>>,
    heuristic: &impl Heuristic<S>,
    weight: Weight,
) -> Result<Verdict<S::Move>, StopReason> {
    let mut search = BestFirst::<_, _, _, true>::new(context, heuristic, weight);
    search.solve().inspect_err(|_| context.set_closest(search.closest_path()))
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Dijkstra's algorithm: the least cost, with no heuristic.
    ///
    /// ```
    /// let space = tremaux::from_weighted_fn(1_u64, |&n| [(n + 1, 2), (n * 3, n)], |&n| n == 10);
    /// assert_eq!(tremaux::Search::new(&space).dijkstra().solution().unwrap().cost, 6);
    /// ```
    pub fn dijkstra(&self) -> Outcome<S::Move> {
        self.solve_by(dijkstra)
    }

    /// A*: the least cost, if `heuristic` never overestimates. It keeps the states that it expands.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let space = tremaux::from_fn((30, -12), steps, |&cell| cell == (0, 0));
    /// let distance = space.heuristic(|(x, y)| x.abs() + y.abs());
    /// assert_eq!(tremaux::Search::new(&space).astar(&distance).solution().unwrap().cost, 42);
    /// ```
    pub fn astar(&self, heuristic: &impl Heuristic<S>) -> Outcome<S::Move> {
        self.solve_by(|context| weighted(context, heuristic, Weight::ONE))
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
        self.solve_by(|context| weighted(context, heuristic, weight))
    }
}
