//! Counting and listing the cheapest solutions, and all solutions. No state is expanded again to
//! count or list what was found.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::least_cost::{Informed, LeastCost, Setting};
use crate::{
    Count, Heuristic, Search, Shape, Solution, StateSpace, Stats, StopReason, Verdict,
    mode::Mode,
    search::{Numbered, Numbering, Problem},
    store::Encoding,
};

/// The result of [`Search::cheapest_states`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Cheapest<State> {
    /// The least cost of a solution, if one was found.
    pub cost: Option<u64>,
    /// Each state on a solution of that cost, once, starts and goals among them.
    pub states: Vec<State>,
    /// Why there may be more or cheaper solutions, or `None` if that is all.
    pub stopped: Option<StopReason>,
    /// What it took.
    pub stats: Stats,
}

/// An estimate, or `None` if costs are to be ignored. One copy of the code serves all heuristics.
pub(crate) type Estimate<'a, State> = Option<&'a dyn Fn(&State) -> u64>;

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Counts the solutions of the least cost, exactly. Where there is no heuristic, pass
    /// [`Zero`](crate::heuristic::Zero). If free moves form a cycle, it counts the solutions that
    /// repeat no state, one by one. A
    /// [tree](Shape::Tree) is counted depth-first, with no table.
    ///
    /// ```
    /// use tremaux::{Search, from_weighted_fn, heuristic::Zero};
    ///
    /// // Two steps of one cost as much as one of two.
    /// let stairs = from_weighted_fn(0_u8, |&n| [(n + 1, 3), (n + 2, 6), (n + 3, 10)], |&n| n == 10);
    /// assert_eq!(Search::new(&stairs).count_cheapest(&Zero).solutions, 89_u32.into());
    /// ```
    pub fn count_cheapest(&self, heuristic: &impl Heuristic<S>) -> Count {
        self.count_in_graph(Some(&|state| heuristic.estimate(self.space, state).0), None)
    }

    /// Calls `visit` with each solution of the least cost, in move order, until it breaks.
    pub fn each_cheapest(
        &self,
        heuristic: &impl Heuristic<S>,
        mut visit: impl FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        self.each_in_graph(Some(&|state| heuristic.estimate(self.space, state).0), &mut visit)
    }

    /// The states that lie on any solution of the least cost, or on a free cycle off one.
    ///
    /// ```
    /// let stairs = tremaux::from_weighted_fn(0_u8, |&n| [(n + 1, 3), (n + 2, 5)], |&n| n == 6);
    /// let cheapest = tremaux::Search::new(&stairs).cheapest_states(&tremaux::heuristic::Zero);
    /// assert_eq!((cheapest.cost, cheapest.states), (Some(15), vec![0, 2, 4, 6]));
    /// ```
    pub fn cheapest_states(&self, heuristic: &impl Heuristic<S>) -> Cheapest<S::State> {
        let mut cost = None;
        let mut states = Vec::new();
        let (result, stats) = self.run(|problem| {
            let estimate = |state: &S::State| heuristic.estimate(self.space, state).0;
            let (found, numbered) = find::<S, M::Encoding>(problem, Some(&estimate), false)?;
            let mut lease = problem.monitor.lease();
            for node in found.graph.useful_nodes() {
                let (state, heap_bytes) = numbered.copy_of_state(node);
                lease.own(heap_bytes)?;
                lease.push(&mut states, state)?;
            }
            cost = found.least;
            found.ending
        });
        Cheapest { cost, states, stopped: self.checked(result).err(), stats }
    }

    /// Counts the solutions of every length, exactly. That takes linear time unless a cycle lies
    /// on the way to a goal: then it counts those that repeat no state, one by one.
    ///
    /// ```
    /// let stairs = |&n: &u8| [n + 1, n + 2].into_iter().filter(|&next| next <= 100);
    /// let space = tremaux::from_fn(0, stairs, |&n| n == 100);
    /// let count = tremaux::Search::new(&space).count_all();
    /// assert_eq!(count.solutions.to_string(), "573147844013817084101");
    /// ```
    pub fn count_all(&self) -> Count {
        self.count_any(None)
    }

    pub(crate) fn count_any(&self, enough: Option<u64>) -> Count {
        match self.run(|problem| (problem.solution_length(), problem.shape())).0 {
            (Some(_), _) => self.count_shortest(enough),
            (_, Shape::Tree) => self.count_in_tree(enough),
            _ => self.count_in_graph(None, enough),
        }
    }

    pub(crate) fn count_in_graph(
        &self,
        estimate: Estimate<'_, S::State>,
        enough: Option<u64>,
    ) -> Count {
        let mut solutions = BigUint::ZERO;
        let (result, stats) = self.run(|problem| {
            let found = find::<S, M::Encoding>(problem, estimate, false)?.0;
            found.count(problem.monitor, enough, &mut solutions)
        });
        self.counted(solutions, enough, result, stats)
    }

    pub(crate) fn each_in_graph(
        &self,
        estimate: Estimate<'_, S::State>,
        visit: &mut dyn FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        let mut solutions = 0_u64;
        let (result, stats) = self.run(|problem| {
            let (found, numbered) = find::<S, M::Encoding>(problem, estimate, true)?;
            self.checked(Ok(()))?;
            found.each(problem.monitor, &numbered.named.moves, &mut solutions, visit)
        });
        self.counted(solutions.into(), None, result, stats)
    }
}

/// States are real, not canonical, and so are the paths.
fn find<'a, S: StateSpace, E: Encoding<S>>(
    problem: Problem<'a, S>,
    estimate: Estimate<'_, S::State>,
    keeps_moves: bool,
) -> Result<(LeastCost, Numbered<'a, S, E>), StopReason> {
    let setting = Setting {
        monitor: problem.monitor,
        has_costs: estimate.is_some(),
        is_hopeless: matches!(problem.trivial_verdict(), Some(Verdict::Unsolvable)),
    };
    let mut states = Estimated {
        states: Numbered::new(Problem { uses_symmetry: false, ..problem }, keeps_moves),
        space: problem.space,
        estimate,
    };
    Ok((LeastCost::find(&mut states, setting)?, states.states))
}

struct Estimated<'a, 'e, S: StateSpace, E: Encoding<S>> {
    states: Numbered<'a, S, E>,
    space: &'a S,
    estimate: Estimate<'e, S::State>,
}

impl<S: StateSpace, E: Encoding<S>> Informed for Estimated<'_, '_, S, E> {
    fn states(&mut self) -> &mut dyn Numbering {
        &mut self.states
    }

    fn estimate(&self, state: u32) -> u64 {
        self.estimate
            .map_or(0, |estimate| self.states.named.with_state(self.space, state, estimate))
    }
}
