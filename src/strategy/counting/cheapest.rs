//! Counting and listing the cheapest solutions, and all solutions. No state is expanded again to
//! count or list what was found.

use std::ops::ControlFlow;

use super::{
    least_cost::{LeastCost, Setting},
    total::Counted,
};
use crate::{
    Count, Heuristic, Search, Shape, Solution, StateSpace, Stats, StopReason, Verdict,
    mode::Mode,
    search::{Estimate, Problem, SpaceGraph},
    store::{Encoding, Node},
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
        self.count_in_graph(Some(&|state| heuristic.value(self.space, state)), None)
    }

    /// Calls `visit` with each solution of the least cost, in move order, until it breaks.
    pub fn each_cheapest(
        &self,
        heuristic: &impl Heuristic<S>,
        mut visit: impl FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        self.each_in_graph(Some(&|state| heuristic.value(self.space, state)), &mut visit)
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
            let estimate = |state: &S::State| heuristic.value(self.space, state);
            let (found, graph) = find::<S, M::Encoding>(problem, Some(&estimate), false)?;
            let mut lease = problem.monitor.lease();
            for node in found.graph.useful_nodes() {
                let (state, heap_bytes) = graph.copy_of_state(Node(node));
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

    /// With no estimate, costs are ignored, and every solution counts.
    pub(crate) fn count_in_graph(
        &self,
        estimate: Option<Estimate<'_, S::State>>,
        enough: Option<u64>,
    ) -> Count {
        let (counted, stats) =
            self.run(|problem| match find::<S, M::Encoding>(problem, estimate, false) {
                Ok((found, graph)) => {
                    drop(graph);
                    found.count(problem.monitor, enough)
                }
                Err(reason) => Err(reason).into(),
            });
        self.counted(counted, enough, stats)
    }

    pub(crate) fn each_in_graph(
        &self,
        estimate: Option<Estimate<'_, S::State>>,
        visit: &mut dyn FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        let mut solutions = 0_u64;
        let (result, stats) = self.run(|problem| {
            let (found, graph) = find::<S, M::Encoding>(problem, estimate, true)?;
            self.checked(Ok(()))?;
            found.each(problem.monitor, &graph.numbered.moves, &mut solutions, visit)
        });
        self.counted(Counted { solutions: solutions.into(), stopped: result.err() }, None, stats)
    }
}

/// States are real, not canonical, and so are the paths.
#[inline(never)]
fn find<'a, S: StateSpace, E: Encoding<S>>(
    problem: Problem<'a, S>,
    estimate: Option<Estimate<'a, S::State>>,
    keeps_moves: bool,
) -> Result<(LeastCost, SpaceGraph<'a, S, E>), StopReason> {
    let setting = Setting {
        monitor: problem.monitor,
        has_costs: estimate.is_some(),
        is_hopeless: matches!(problem.trivial_verdict(), Some(Verdict::Unsolvable)),
    };
    let mut graph =
        SpaceGraph::new(Problem { uses_symmetry: false, ..problem }).with_estimate(estimate);
    if keeps_moves {
        graph = graph.keeping_moves();
    }
    Ok((LeastCost::find(&mut graph, setting)?, graph))
}
