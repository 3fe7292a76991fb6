//! The builder: say what the space can do and what the limits are, then pick a strategy.
//! Each strategy adds its own methods, beside its code.

use std::{fmt, marker::PhantomData, sync::Arc};

use super::{
    capabilities::Capabilities,
    mode::{self, Shareable},
    problem::{BROKEN_PROMISE, Problem, Starts},
};
use crate::{
    Backward, Heuristic, InPlace, Limits, Packed, Progress, Solution, StateSpace, Stats,
    StopReason,
    pruning::{Automaton, Pruning},
    run::{Monitor, Observer},
    schedule::TaskQueue,
    space,
};

/// A heuristic towards the start, which a search owns.
pub(super) struct HeuristicToStart<'a, State> {
    pub(super) estimate: Box<dyn Fn(&State) -> u64 + Send + Sync + 'a>,
    pub(super) is_consistent: bool,
}

/// A search of one space. Each strategy is a method, and one `Search` can run many.
///
/// | Wanted | Method |
/// |---|---|
/// | the fewest moves | [`bfs`](Self::bfs), [`iddfs`](Self::iddfs) |
/// | the least cost | [`dijkstra`](Self::dijkstra), [`bidirectional`](Self::bidirectional), [`astar`](Self::astar), [`idastar`](Self::idastar), [`bae`](Self::bae), [`bts`](Self::bts) |
/// | any solution, quickly | [`backtracking`](Self::backtracking), [`greedy`](Self::greedy), [`weighted_astar`](Self::weighted_astar), [`beam`](Self::beam) |
/// | the best within a limit | [`anytime`](Self::anytime) |
/// | a strategy of your own | [`solve`](Self::solve) |
/// | all solutions | [`count`](Self::count), [`each_shortest`](Self::each_shortest), [`each_solution`](Self::each_solution), [`each_rising`](Self::each_rising) |
/// | all states | [`explore`](Self::explore), [`analyze`](Self::analyze) |
///
/// Every strategy obeys the same [`Limits`], and gives the same moves on every run and at any
/// thread count. A space that breaks its promises can make a search panic or answer wrongly;
/// [`plugin::check`](crate::plugin::check) finds such faults.
#[must_use]
pub struct Search<'a, S: StateSpace, M = mode::Plain> {
    pub(crate) space: &'a S,
    pub(crate) limits: Limits,
    pub(crate) capabilities: Capabilities<S>,
    pub(crate) prunes: bool,
    pub(crate) tasks: Option<Arc<TaskQueue>>,
    pub(crate) starts: Option<Arc<Starts<'a, S>>>,
    pub(crate) automaton: Option<Automaton>,
    pub(super) to_start: Option<Arc<HeuristicToStart<'a, S::State>>>,
    pub(crate) observer: Option<Observer<'a>>,
    /// The search that this one is nested in.
    parent: Option<&'a Monitor<'a>>,
    mode: PhantomData<M>,
}

impl<'a, S: StateSpace> Search<'a, S> {
    /// A search with no limits, on one thread.
    pub fn new(space: &'a S) -> Self {
        Self::with_capabilities(space, Capabilities::NONE)
    }

    /// Lets IDDFS, IDA* and counting by backtracking use all cores.
    pub fn threaded(self) -> Search<'a, S, mode::Threaded>
    where
        S: Shareable,
    {
        self.into_mode()
    }

    /// Stores states as keys: breadth-first search runs on all cores in partitioned layers, and
    /// the node table of A* and its kin is compact. Includes [`threaded`](Self::threaded).
    pub fn packed(self) -> Search<'a, S, mode::Packed>
    where
        S: Packed + Shareable,
    {
        self.into_mode()
    }

    fn into_mode<M>(self) -> Search<'a, S, M> {
        Search {
            space: self.space,
            limits: self.limits,
            capabilities: self.capabilities,
            prunes: self.prunes,
            tasks: self.tasks,
            automaton: self.automaton,
            to_start: self.to_start,
            starts: self.starts,
            observer: self.observer,
            parent: self.parent,
            mode: PhantomData,
        }
    }
}

impl<'a, S: StateSpace, M> Search<'a, S, M> {
    pub(crate) fn with_capabilities(space: &'a S, capabilities: Capabilities<S>) -> Self {
        Self {
            space,
            limits: Limits::new(),
            capabilities,
            prunes: true,
            tasks: None,
            automaton: None,
            to_start: None,
            starts: None,
            observer: None,
            parent: None,
            mode: PhantomData,
        }
    }

    /// Makes backtracking change one state instead of copying it.
    pub fn in_place(self) -> Self
    where
        S: InPlace,
    {
        Self { capabilities: self.capabilities.in_place(), ..self }
    }

    /// Lets [`solve`](Self::solve) run a strategy that follows moves backward.
    pub fn backward(self) -> Self
    where
        S: Backward,
    {
        Self { capabilities: self.capabilities.backward(), ..self }
    }

    /// Gives such a strategy a lower bound on the cost from the space's start to a state.
    pub fn heuristic_to_start(self, heuristic: &'a (impl Heuristic<S> + Sync)) -> Self
    where
        S: Sync,
    {
        let space = self.space;
        let estimate = Box::new(move |state: &S::State| heuristic.value(space, state));
        let to_start = HeuristicToStart { estimate, is_consistent: heuristic.is_consistent() };
        Self { to_start: Some(Arc::new(to_start)), ..self }
    }

    /// Sets the limits, which apply afresh to each run.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether to use the space's solvability test, dead-end test, symmetry and
    /// [move pruning](crate::pruning). On by default.
    pub fn prune(self, prunes: bool) -> Self {
        Self { prunes, ..self }
    }

    /// Makes iterative deepening skip the sequences of moves that `automaton` forbids.
    pub fn automaton(self, automaton: &Automaton) -> Self {
        Self { automaton: Some(automaton.clone()), ..self }
    }

    /// Calls `report` about ten times a second, from any of the search's threads.
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'a) -> Self {
        self.observed_by(Some(Observer(Arc::new(report))))
    }

    pub(crate) fn observed_by(self, observer: Option<Observer<'a>>) -> Self {
        Self { observer, ..self }
    }

    pub(super) fn nested_in(self, parent: &'a Monitor<'a>) -> Self {
        Self { parent: Some(parent), ..self }
    }

    pub(crate) fn with_tasks(self, tasks: Option<Arc<TaskQueue>>) -> Self {
        Self { tasks, ..self }
    }

    /// The states along one of this search's solutions, with the start and the last.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 2], |&n| n == 10);
    /// let search = tremaux::Search::new(&space);
    /// assert_eq!(search.path(search.bfs().solution().unwrap()), [1, 2, 4, 5, 10]);
    /// ```
    ///
    /// # Panics
    /// If the moves cannot be played from this search's start.
    pub fn path(&self, solution: &Solution<S::Move>) -> Vec<S::State> {
        let start = self
            .starts
            .as_ref()
            .map_or_else(|| Some(self.space.start()), |starts| (starts.get)(solution.start));
        let mut state = start.expect("the solution is from a search with more starts");
        let mut states = Vec::with_capacity(solution.moves.len() + 1);
        for step in &solution.moves {
            states.push(state.clone());
            match space::state_of(self.space, step) {
                Some(next) => state.clone_from(next),
                None => {
                    (self.capabilities.replay())(self.space, &mut state, step)
                        .expect(BROKEN_PROMISE);
                }
            }
        }
        states.push(state);
        states
    }

    /// A fresh monitor, for one run.
    pub(crate) fn monitor(&self) -> Monitor<'a> {
        Monitor::within(self.parent, &self.limits, self.observer.as_ref())
    }

    pub(crate) fn problem<'b>(&'b self, monitor: &'b Monitor<'b>) -> Problem<'b, S> {
        Problem {
            other_starts: self.starts.as_deref(),
            tasks: self.tasks.as_deref(),
            pruning: Pruning::new(self.prunes, self.automaton.as_ref()),
            ..Problem::new(self.space, monitor, self.prunes)
        }
    }

    /// Runs `work` under a fresh monitor.
    pub(crate) fn run<T>(&self, mut work: impl FnMut(Problem<'_, S>) -> T) -> (T, Stats) {
        let mut result = None;
        let stats = self.run_dyn(&mut |problem| result = Some(work(problem)));
        (result.expect("the work has run"), stats)
    }

    #[inline(never)]
    fn run_dyn(&self, work: &mut dyn FnMut(Problem<'_, S>)) -> Stats {
        let monitor = self.monitor();
        work(self.problem(&monitor));
        monitor.stats()
    }

    /// How a run ended. If a closure gave a number that is no cost, that is the reason.
    pub(crate) fn checked<T>(&self, result: Result<T, StopReason>) -> Result<T, StopReason> {
        space::number_fault(self.space).map_or(result, Err)
    }
}

impl<S: StateSpace, M> Clone for Search<'_, S, M> {
    fn clone(&self) -> Self {
        let limits = self.limits.clone();
        let starts = self.starts.clone();
        let observer = self.observer.clone();
        Self {
            limits,
            starts,
            observer,
            automaton: self.automaton.clone(),
            to_start: self.to_start.clone(),
            tasks: self.tasks.clone(),
            ..*self
        }
    }
}

impl<S: StateSpace, M> fmt::Debug for Search<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("limits", &self.limits)
            .field("prune", &self.prunes)
            .finish_non_exhaustive()
    }
}
