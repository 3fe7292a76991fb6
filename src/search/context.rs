//! What a strategy is handed, and where it leaves what it has found before a limit stops it.

use std::{cell::RefCell, fmt, marker::PhantomData};

use super::{
    capabilities::Capabilities,
    interim::{Interim, with_bound},
    mode::{ByMode, Mode, Plain},
    node_table::NodeTable,
    problem::Problem,
};
use crate::{
    Lease, Meter, Outcome, Solution, StateSpace, StopReason, Verdict,
    heuristic::Tables,
    space::{cost_of, has_unit_costs},
    store::OpenList,
};

type OnSolution<'a, Move> = &'a dyn Fn(&Solution<Move>);

/// What a run has beyond its problem.
pub(crate) struct Extras<'a, Move> {
    /// A value for each of the strategy's parameters.
    pub(crate) arguments: &'a [(&'static str, f64)],
    pub(crate) tables: Option<&'a Tables>,
    pub(crate) on_solution: Option<OnSolution<'a, Move>>,
}

impl<'a, Move> Extras<'a, Move> {
    pub(crate) fn of(arguments: &'a [(&'static str, f64)]) -> Self {
        Self { arguments, tables: None, on_solution: None }
    }
}

/// One run of a [strategy](crate::strategy::Strategy), or of a puzzle's
/// [own solver](crate::plugin::InstanceBuilder::solver_with).
pub struct Context<'a, S: StateSpace, M = Plain> {
    pub(crate) problem: Problem<'a, S>,
    pub(crate) capabilities: Capabilities<S>,
    extras: Extras<'a, S::Move>,
    interim: Interim<S::Move>,
    /// Pays for the tables that a solver has asked for.
    table_lease: RefCell<Option<Lease>>,
    mode: PhantomData<M>,
}

impl<'a, S: StateSpace, M: Mode<S>> Context<'a, S, M> {
    pub(super) fn new(
        problem: Problem<'a, S>,
        capabilities: Capabilities<S>,
        extras: Extras<'a, S::Move>,
    ) -> Self {
        Self {
            problem,
            capabilities,
            extras,
            interim: Interim::new(),
            table_lease: RefCell::new(None),
            mode: PhantomData,
        }
    }

    /// The puzzle.
    #[inline(always)]
    pub fn space(&self) -> &'a S {
        self.problem.space
    }

    /// The states to search from: the space's start, unless the search was given
    /// [others](crate::Search::starts).
    pub fn starts(&self) -> impl Iterator<Item = S::State> + use<'a, S, M> {
        self.problem.starts()
    }

    /// What `step` costs from `state`.
    #[inline(always)]
    pub fn cost(&self, state: &S::State, step: &S::Move) -> u64 {
        cost_of(self.problem.space, state, step)
    }

    /// Whether every move costs 1. A constant, once inlined.
    #[inline(always)]
    pub fn has_unit_costs(&self) -> bool {
        has_unit_costs::<S>()
    }

    /// Whether all solutions are known to cost the same, so that any is optimal.
    pub fn is_any_solution_optimal(&self) -> bool {
        has_unit_costs::<S>() && self.problem.solution_length().is_some()
    }

    /// The space's dead-end test, unless pruning is off.
    #[inline(always)]
    pub fn is_dead_end(&self, state: &S::State) -> bool {
        self.problem.is_dead_end(state)
    }

    /// The value of one of the strategy's parameters. It is within its range.
    ///
    /// # Panics
    /// If the strategy declares none of this name.
    pub fn parameter(&self, name: &str) -> f64 {
        let found = self.extras.arguments.iter().find(|&&(known, _)| known == name);
        found.unwrap_or_else(|| panic!("the strategy declares no parameter `{name}`")).1
    }

    /// A meter, to count expansions on.
    pub fn meter(&self) -> Meter<'a> {
        self.problem.monitor.meter()
    }

    /// Whether a time or node limit will end the run, so that it may improve a solution until then.
    pub fn has_deadline(&self) -> bool {
        self.problem.monitor.has_deadline()
    }

    /// The memory limit in bytes, if there is one.
    pub fn memory_limit(&self) -> Option<usize> {
        Some(self.problem.monitor.memory_limit()).filter(|&bytes| bytes < usize::MAX)
    }

    /// An empty claim on the memory limit, for the strategy's own structures.
    pub fn lease(&self) -> Lease {
        self.problem.monitor.lease()
    }

    /// An empty table of the kind that A* uses. It holds keys if the space is packed.
    pub fn node_table(&self) -> NodeTable<'a, S, M> {
        NodeTable::new(self.problem)
    }

    /// An empty queue of the kind that A* uses.
    pub fn open_list(&self) -> OpenList {
        OpenList::new(self.problem.monitor, has_unit_costs::<S>())
    }

    /// Where a puzzle's own solver gets its pattern databases: those of the request, under its
    /// limits. For a strategy they are empty.
    pub fn tables(&self) -> Tables {
        self.extras.tables.cloned().unwrap_or_default()
    }

    /// Calls the version of `work` that this mode allows.
    pub(crate) fn dispatch<T: ByMode<S>>(&self, work: T) -> T::Output {
        M::dispatch(work)
    }

    /// Counts the tables at hand against the memory limit.
    pub(super) fn claim_tables(&self) -> Result<(), StopReason> {
        let Some(tables) = self.extras.tables else { return Ok(()) };
        let mut lease = self.table_lease.borrow_mut();
        let lease = lease.insert(self.lease());
        lease.grow(tables.bytes())
    }

    /// Notes that no solution costs less than `lower_bound`, for progress reports and the outcome.
    /// It is ignored once the depth limit has hidden a path from [`NodeTable::expand`].
    pub fn prove(&self, lower_bound: u64) {
        if self.problem.monitor.has_hidden_paths() {
            return;
        }
        self.interim.proven.set(self.interim.proven.get().max(lower_bound));
        self.problem.monitor.reached(self.interim.proven.get());
    }

    /// Keeps `solution` and reports it, if it is the cheapest so far. The run then ends as solved
    /// even if a limit stops it, and as optimal if the strategy finds nothing cheaper and returns
    /// [`Verdict::Unsolvable`].
    pub fn improve(&self, solution: Solution<S::Move>) {
        if self.best_cost().is_none_or(|best| solution.cost < best) {
            let solution = with_bound(solution, self.interim.proven.get());
            self.problem.monitor.improved(solution.cost);
            self.extras.on_solution.iter().for_each(|report| report(&solution));
            self.interim.best.replace(Some(solution));
        }
    }

    /// The cost of the best solution [so far](Self::improve).
    pub fn best_cost(&self) -> Option<u64> {
        self.interim.best.borrow().as_ref().map(|best| best.cost)
    }

    /// Leaves the path to the most promising of `nodes` as [`Outcome::closest`]. Call it when a
    /// limit is met. Of several tables, the most promising counts.
    pub fn keep_closest(&self, nodes: &NodeTable<'_, S, M>) {
        let (estimate, node) = nodes.closest();
        if estimate < self.interim.closest_estimate.get() {
            self.interim.closest_estimate.set(estimate);
            self.set_closest(nodes.solution(node, false).ok());
        }
    }

    pub(crate) fn set_closest(&self, path: Option<Solution<S::Move>>) {
        self.interim.closest.set(path.map(|path| Solution { optimal: false, ..path }));
    }

    pub(super) fn conclude(self, result: Result<Verdict<S::Move>, StopReason>) -> Outcome<S::Move> {
        self.interim.conclude(result)
    }
}

impl<S: StateSpace, M> fmt::Debug for Context<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("parameters", &self.extras.arguments)
            .finish_non_exhaustive()
    }
}
