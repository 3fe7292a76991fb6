//! What a strategy is handed, and where it leaves what it has found before a limit stops it.

use std::{cell::RefCell, fmt, marker::PhantomData, sync::Mutex};

use super::{
    capabilities::{BackwardMoves, Capabilities},
    graph::GraphOf,
    interim::{Interim, with_bound},
    mode::{ByMode, Mode, NewGraph, Plain, Shareable},
    node_table::{Closest, NodeTable},
    problem::Problem,
    side_search::SideSearch,
    two_way_table::TwoWayTable,
};
use crate::{
    Lease, Meter, Outcome, Solution, StateSpace, StopReason, Verdict,
    heuristic::Tables,
    run::{Used, in_parallel, lock},
    space::{cost_of, has_unit_costs},
    store::OpenList,
};

type OnSolution<'a, Move> = &'a dyn Fn(&Solution<Move>);

/// A heuristic towards the start.
pub(crate) struct ToStart<'a, State> {
    pub(crate) estimate: &'a (dyn Fn(&State) -> u64 + Sync),
    pub(crate) is_consistent: bool,
}

impl<State> Clone for ToStart<'_, State> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<State> Copy for ToStart<'_, State> {}

/// What a run has beyond its problem.
pub(crate) struct Extras<'a, S: StateSpace> {
    /// A value for each of the strategy's parameters.
    pub(crate) arguments: &'a [(&'static str, f64)],
    pub(crate) tables: Option<&'a Tables>,
    pub(crate) to_start: Option<ToStart<'a, S::State>>,
    pub(crate) on_solution: Option<OnSolution<'a, S::Move>>,
}

impl<'a, S: StateSpace> Extras<'a, S> {
    pub(crate) fn of(arguments: &'a [(&'static str, f64)]) -> Self {
        Self { arguments, tables: None, to_start: None, on_solution: None }
    }
}

/// One run of a [strategy](crate::strategy::Strategy), or of a puzzle's
/// [own solver](crate::plugin::InstanceBuilder::solver_with).
pub struct Context<'a, S: StateSpace, M = Plain> {
    pub(crate) problem: Problem<'a, S>,
    pub(crate) capabilities: Capabilities<S>,
    extras: Extras<'a, S>,
    interim: Interim<S::Move>,
    /// The claim on memory of the tables that a solver has asked for.
    table_lease: RefCell<Option<Lease>>,
    mode: PhantomData<M>,
}

impl<'a, S: StateSpace, M: Mode<S>> Context<'a, S, M> {
    pub(super) fn new(
        problem: Problem<'a, S>,
        capabilities: Capabilities<S>,
        extras: Extras<'a, S>,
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

    /// Calls `visit` with each goal, until it fails.
    ///
    /// # Errors
    /// If `visit` fails.
    ///
    /// # Panics
    /// If the strategy is not declared [backward](super::StrategyInfo::backward).
    pub fn goals(
        &self,
        mut visit: impl FnMut(S::State) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let backward = BackwardMoves::required(self.capabilities.backward);
        let mut result = Ok(());
        (backward.goals)(self.space(), &mut |goal| result = result.and_then(|()| visit(goal)));
        result
    }

    /// Calls `emit` with each earlier state, and the forward move that leads from it to `state`.
    ///
    /// # Panics
    /// If the strategy is not declared [backward](super::StrategyInfo::backward).
    pub fn predecessors(&self, state: &S::State, mut emit: impl FnMut(S::Move, S::State)) {
        let backward = BackwardMoves::required(self.capabilities.backward);
        (backward.predecessors)(self.space(), state, &mut emit);
    }

    /// A lower bound on the cost from the start to `state`, for a
    /// [backward](super::StrategyInfo::backward) strategy. It is zero if the puzzle supplies none.
    pub fn estimate_to_start(&self, state: &S::State) -> u64 {
        self.to_start().map_or(0, |to_start| (to_start.estimate)(state))
    }

    /// Whether [that estimate](Self::estimate_to_start) is [consistent](crate::Heuristic::is_consistent).
    pub fn is_estimate_to_start_consistent(&self) -> bool {
        self.to_start().is_none_or(|to_start| to_start.is_consistent)
    }

    fn to_start(&self) -> Option<&ToStart<'a, S::State>> {
        self.extras.to_start.as_ref()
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

    /// Whether the depth limit rules out every solution that costs `cost` or more. That is known
    /// only if every move costs 1, since a costly path may otherwise be a short one.
    #[inline]
    pub fn is_past_depth_limit(&self, cost: u64) -> bool {
        has_unit_costs::<S>() && cost > self.problem.monitor.depth_limit() as u64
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
        self.note_table();
        NodeTable::new(self.problem, self.graph())
    }

    /// An empty table for a search from both ends, for a [backward](super::StrategyInfo::backward)
    /// strategy. With an estimate to the start it applies no symmetry, since a state's mirror image
    /// may be nearer to the start than the state is.
    pub fn two_way_table(&self) -> TwoWayTable<'a, S> {
        let to_start = self.to_start().map(|to_start| to_start.estimate as _);
        let uses_symmetry = self.problem.uses_symmetry && to_start.is_none();
        let problem = Problem { uses_symmetry, ..self.problem };
        self.note(Used { symmetry: uses_symmetry, ..Used::default() });
        TwoWayTable::new(problem, self.graph_of(problem), to_start)
    }

    /// The side search with which a depth-first strategy proves a small cyclic space unsolvable.
    pub fn side_search(&self) -> SideSearch<'a> {
        SideSearch::new(self.graph(), self.problem.monitor, self.problem.shape())
    }

    fn graph(&self) -> Box<dyn GraphOf<S::State, S::Move> + 'a> {
        self.graph_of(self.problem)
    }

    fn graph_of(&self, problem: Problem<'a, S>) -> Box<dyn GraphOf<S::State, S::Move> + 'a> {
        let mut graph = None;
        let capabilities = self.capabilities;
        M::make_graph(NewGraph { problem, capabilities, graph: &mut graph });
        graph.expect("every mode makes a graph")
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
        let Closest { estimate, node } = nodes.closest.get();
        if estimate < self.interim.closest_estimate.get() {
            self.interim.closest_estimate.set(estimate);
            self.set_closest(nodes.solution(node, false).ok());
        }
    }

    /// Notes that the strategy keeps a table of states, which applies symmetry.
    pub(crate) fn note_table(&self) {
        self.note(Used { symmetry: self.problem.uses_symmetry, ..Used::default() });
    }

    /// Notes that the strategy prunes moves.
    pub(crate) fn note_move_pruning(&self) {
        let automaton = self.problem.pruning.has_automaton();
        self.note(Used { move_pruning: true, automaton, symmetry: false });
    }

    fn note(&self, used: Used) {
        self.interim.used.set(self.interim.used.get().or(used));
    }

    #[cold]
    pub(super) fn note_overflow(&self) {
        self.interim.overflowed.set(true);
    }

    pub(crate) fn set_closest(&self, path: Option<Solution<S::Move>>) {
        self.interim.closest.set(path.map(|path| Solution { optimal: false, ..path }));
    }

    pub(super) fn conclude(self, result: Result<Verdict<S::Move>, StopReason>) -> Outcome<S::Move> {
        self.interim.conclude(result)
    }
}

impl<S: Shareable, M: Mode<S>> Context<'_, S, M> {
    /// How many threads the run may use.
    pub fn threads(&self) -> usize {
        self.problem.monitor.threads()
    }

    /// Runs `work` once on each thread, this one among them, and collects the results in no fixed
    /// order. Each gets a context under the same limits. The solutions that they
    /// [keep](Self::improve) are passed on to this one at the end.
    ///
    /// Fewer run if the system has no more threads, so share the work by a counter or a queue.
    ///
    /// # Errors
    /// If any thread fails. The others are then stopped at their next expansion.
    pub fn in_parallel<T: Send>(
        &self,
        work: impl Fn(&Self) -> Result<T, StopReason> + Sync,
    ) -> Result<Vec<T>, StopReason> {
        let problem = self.problem;
        let capabilities = self.capabilities;
        let Extras { arguments, tables, to_start, .. } = self.extras;
        let findings = Mutex::new(Vec::new());
        let results = in_parallel(problem.monitor, self.threads(), &|| {
            let extras = Extras { arguments, tables, to_start, on_solution: None };
            let context = Self::new(problem, capabilities, extras);
            let result = work(&context);
            lock(&findings).push(context.interim);
            result
        });
        for interim in lock(&findings).drain(..) {
            self.note(interim.used.get());
            if interim.overflowed.get() {
                self.note_overflow();
            }
            if let Some(solution) = interim.best.into_inner() {
                self.improve(solution);
            }
        }
        results
    }
}

impl<S: StateSpace, M> fmt::Debug for Context<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("parameters", &self.extras.arguments)
            .finish_non_exhaustive()
    }
}
