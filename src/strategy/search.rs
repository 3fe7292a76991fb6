//! The builder: say what the space can do and what the limits are, then pick a strategy.

use std::{fmt, marker::PhantomData, sync::Arc};

use super::{
    Context,
    backtracking::{ByCopy, ByUndo, Walker},
    mode::{self, Shareable},
    ranked_bfs,
};
use crate::{
    InPlace, Limits, Packed, Progress, Ranked, StateSpace, Stats, StopReason,
    run::{Monitor, Observer},
};

/// A search of one space. Each strategy is a method, and one `Search` can run many.
///
/// | Wanted | Method |
/// |---|---|
/// | the fewest moves | [`bfs`](Self::bfs), [`iddfs`](Self::iddfs) |
/// | the least cost | [`dijkstra`](Self::dijkstra), [`bidirectional`](Self::bidirectional), [`astar`](Self::astar), [`idastar`](Self::idastar) |
/// | any solution, quickly | [`backtracking`](Self::backtracking), [`weighted_astar`](Self::weighted_astar), [`beam`](Self::beam) |
/// | all solutions | [`count`](Self::count), [`each_shortest`](Self::each_shortest), [`each_solution`](Self::each_solution) |
/// | all states | [`explore`](Self::explore), [`analyze`](Self::analyze) |
///
/// Every strategy obeys the same [`Limits`], and gives the same moves on every run and at any
/// thread count. A space that breaks its promises can make a search panic or answer wrongly;
/// [`plugin::check`](crate::plugin::check) finds such faults.
#[must_use]
pub struct Search<'a, S: StateSpace, M = mode::Plain> {
    pub(super) space: &'a S,
    pub(crate) limits: Limits,
    pub(super) prunes: bool,
    pub(super) abilities: Abilities<S>,
    observer: Option<Observer<'a>>,
    mode: PhantomData<M>,
}

type RankedCensus<S> = fn(Context<'_, S>, &mut Vec<u64>) -> Option<Result<(), StopReason>>;

/// The opt-ins that need no heuristic, as code chosen where their bounds were known.
pub(crate) struct Abilities<S: StateSpace> {
    pub(super) walker: Walker<S>,
    pub(super) ranked_census: Option<RankedCensus<S>>,
}

impl<S: StateSpace> Clone for Abilities<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: StateSpace> Copy for Abilities<S> {}

impl<S: StateSpace> Abilities<S> {
    pub(crate) fn new() -> Self {
        Self { walker: Walker::of::<ByCopy>(), ranked_census: None }
    }

    pub(crate) fn in_place(self) -> Self
    where
        S: InPlace,
    {
        Self { walker: Walker::of::<ByUndo>(), ..self }
    }

    pub(crate) fn ranked(self) -> Self
    where
        S: Ranked + Sync,
    {
        Self { ranked_census: Some(ranked_bfs::census), ..self }
    }
}

impl<'a, S: StateSpace> Search<'a, S> {
    /// A search with no limits, on one thread.
    pub fn new(space: &'a S) -> Self {
        Self::with_abilities(space, Abilities::new())
    }

    /// Lets IDDFS, IDA* and counting by backtracking use all cores.
    pub fn threaded(self) -> Search<'a, S, mode::Threaded>
    where
        S: Shareable,
    {
        self.into_mode()
    }

    /// Stores states as keys: breadth-first search runs on all cores in partitioned layers, and
    /// A*, Dijkstra and bidirectional search use a compact table. Includes
    /// [`threaded`](Self::threaded).
    pub fn packed(self) -> Search<'a, S, mode::Packed>
    where
        S: Packed + Shareable,
    {
        self.into_mode()
    }

    fn into_mode<M>(self) -> Search<'a, S, M> {
        let Self { space, limits, prunes, abilities, observer, .. } = self;
        Search { space, limits, prunes, abilities, observer, mode: PhantomData }
    }
}

impl<'a, S: StateSpace, M> Search<'a, S, M> {
    pub(crate) fn with_abilities(space: &'a S, abilities: Abilities<S>) -> Self {
        Self {
            space,
            limits: Limits::new(),
            prunes: true,
            abilities,
            observer: None,
            mode: PhantomData,
        }
    }

    /// Makes backtracking change one state instead of copying it.
    pub fn in_place(self) -> Self
    where
        S: InPlace,
    {
        Self { abilities: self.abilities.in_place(), ..self }
    }

    /// Lets [`explore`](Self::explore) use two bits a state, on all cores, when it has no depth
    /// limit and the bits fit the memory limit (1 GiB if there is none).
    pub fn ranked(self) -> Self
    where
        S: Ranked + Sync,
    {
        Self { abilities: self.abilities.ranked(), ..self }
    }

    /// Sets the limits, which apply afresh to each run.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether to use the space's solvability test, dead-end test and symmetry. On by default.
    pub fn prune(self, prunes: bool) -> Self {
        Self { prunes, ..self }
    }

    /// Calls `report` about ten times a second, from any of the search's threads.
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'a) -> Self {
        self.observed_by(Some(Observer(Arc::new(report))))
    }

    pub(crate) fn observed_by(self, observer: Option<Observer<'a>>) -> Self {
        Self { observer, ..self }
    }

    /// Runs `work` under a fresh monitor.
    pub(crate) fn run<T>(&self, work: impl FnOnce(Context<'_, S>) -> T) -> (T, Stats) {
        let monitor = Monitor::new(&self.limits, self.observer.as_ref());
        let (space, prunes) = (self.space, self.prunes);
        let result = work(Context {
            space,
            monitor: &monitor,
            skips_dead_ends: prunes,
            uses_symmetry: prunes,
        });
        (result, monitor.stats())
    }

    /// Whether pruning settles the matter before any search.
    pub(super) fn is_hopeless(&self) -> bool {
        self.prunes && (self.space.is_unsolvable() || self.space.is_dead_end(&self.space.start()))
    }
}

impl<S: StateSpace, M> Clone for Search<'_, S, M> {
    fn clone(&self) -> Self {
        Self { limits: self.limits.clone(), observer: self.observer.clone(), ..*self }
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
