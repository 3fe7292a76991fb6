//! Registration: each call names an opt-in where its bounds are known, and stores the code for it.

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use super::{
    dyn_heuristic::{MadeToStart, SharedHeuristic, TypedHeuristic},
    instance::Instance,
    menu::Menu,
    notation::Notation,
    perimeter,
    rules::Rules,
    strategies::{AnyStrategy, Code},
    typed::{MakeHeuristic, TypedInstance},
};
use crate::{
    Backward, Heuristic, InPlace, Integer, Limits, Packed, Ranked, Search, StopReason, Verdict,
    heuristic::{Tables, estimate_of},
    mode::{self, Mode, ModeWith, Shareable},
    pruning::Automaton,
    search::{Capabilities, Context, StrategyInfo},
    space::has_unit_costs,
};

/// Says what an instance's space can do. Made by [`Instance::of`].
#[must_use]
pub struct InstanceBuilder<S: Notation, M = mode::Threaded> {
    typed: TypedInstance<S, M>,
    menu: Menu,
}

impl Instance {
    /// Starts to describe an instance. `bfs`, `iddfs`, `backtracking` and `dijkstra` come free.
    pub fn of<S: Notation>(space: S) -> InstanceBuilder<S> {
        InstanceBuilder::new(space)
    }

    /// [`of`](Self::of), for a space that is searched as by [`Search::packed`](crate::Search::packed).
    pub fn packed<S: Notation + Packed>(space: S) -> InstanceBuilder<S, mode::Packed> {
        let mut builder = InstanceBuilder::new(space);
        builder.typed.packed = Some(|space| space);
        builder
    }
}

impl<S: Notation, M: Mode<S>> InstanceBuilder<S, M> {
    fn new(space: S) -> Self {
        let menu = Menu {
            added: None,
            solvers: Vec::new(),
            heuristics: Vec::new(),
            preferred: None,
            preferred_heuristic: None,
            lazy_preference: None,
            consistent_heuristic: None,
            is_packed: M::IS_PACKED,
            is_backward: false,
            has_perimeter: false,
            has_automaton: false,
            may_use_tables: false,
            has_counter: false,
            has_costs: !has_unit_costs::<S>(),
            has_one_length: space.solution_length().is_some(),
        };
        let typed = TypedInstance {
            rules: Rules { space, capabilities: Capabilities::NONE, note: None },

            solvers: Vec::new(),
            heuristics: Vec::new(),
            perimeter: None,
            to_start: None,
            automaton: None,
            packed: None,
            ranked: None,
            in_place: None,
            backward: None,
            counter: None,
        };
        Self { typed, menu }
    }

    /// Backtracks and replays without copying states.
    pub fn in_place(mut self) -> Self
    where
        S: InPlace,
    {
        self.typed.rules.capabilities = self.typed.rules.capabilities.in_place();
        self.typed.in_place = Some(|space| space);
        self
    }

    /// Explores in two bits a state, when that fits.
    pub fn ranked(mut self) -> Self
    where
        S: Ranked,
    {
        self.typed.rules.capabilities = self.typed.rules.capabilities.ranked();
        self.typed.ranked = Some(|space| space);
        self
    }

    /// Adds `bidirectional`, and if the instance is packed and every move costs 1, the heuristic
    /// [`perimeter`](crate::heuristic::Perimeter).
    pub fn backward(mut self) -> Self
    where
        S: Backward,
    {
        self.typed.rules.capabilities = self.typed.rules.capabilities.backward();
        self.typed.backward = Some(|space| space);
        self.typed.perimeter = M::dispatch(perimeter::IfPacked);
        self.menu.is_backward = true;
        self.menu.has_perimeter = self.typed.perimeter.is_some();
        self.menu.may_use_tables |= self.menu.has_perimeter;
        self
    }

    /// Adds an automaton that prunes moves in `idastar` and `iddfs`, such as
    /// [`Tables::automaton`] learns. It is made only when it is used.
    pub fn automaton(
        mut self,
        make: impl Fn(&S, &Tables) -> Result<Automaton, StopReason> + Send + Sync + 'static,
    ) -> Self {
        self.typed.automaton = Some(Box::new(make));
        self.menu.has_automaton = true;
        self.menu.may_use_tables = true;
        self
    }

    /// Adds a heuristic, and with it the strategies that need one. It is made only when it is
    /// used. The first one added is the default. For a plain closure, [`estimate`](Self::estimate) is shorter.
    pub fn heuristic<H>(
        mut self,
        name: &'static str,
        make: impl Fn(&S, &Tables) -> Result<H, StopReason> + Send + Sync + 'static,
    ) -> Self
    where
        H: SharedHeuristic<S>,
        M: ModeWith<S, H>,
    {
        let make: Box<MakeHeuristic<S>> = Box::new(move |rules, tables| {
            let heuristic = make(&rules.space, tables)?;
            Ok(Box::new(TypedHeuristic::<S, M, H>::new(rules, name, heuristic)))
        });
        self.typed.heuristics.push((name, make));
        self.menu.heuristics.push(name);
        self.menu.may_use_tables = true;
        self
    }

    /// Adds a [heuristic](Self::heuristic) that is a closure from the space and a state to an integer.
    pub fn estimate<N, F>(self, name: &'static str, estimate: F) -> Self
    where
        N: Integer,
        F: Fn(&S, &S::State) -> N + Send + Sync + 'static,
        M: ModeWith<S, FromClosure<F>>,
    {
        let estimate = Arc::new(estimate);
        self.heuristic_without_tables(name, move || FromClosure(Arc::clone(&estimate)))
    }

    /// Adds a [heuristic](Self::heuristic) that never sees the tables, and so has no cache.
    pub(super) fn heuristic_without_tables<H: SharedHeuristic<S>>(
        self,
        name: &'static str,
        make: impl Fn() -> H + Send + Sync + 'static,
    ) -> Self
    where
        M: ModeWith<S, H>,
    {
        let may_use_tables = self.menu.may_use_tables;
        let mut builder = self.heuristic(name, move |_, _| Ok(make()));
        builder.menu.may_use_tables = may_use_tables;
        builder
    }

    /// Adds a lower bound on the cost from the start to a state, for the strategies that search
    /// [backward](Self::backward). It is made only when it is used, and is never updated from a parent.
    pub fn heuristic_to_start<H: SharedHeuristic<S>>(
        mut self,
        make: impl Fn(&S, &Tables) -> Result<H, StopReason> + Send + Sync + 'static,
    ) -> Self {
        self.typed.to_start = Some(Box::new(move |space, tables| {
            let heuristic = make(space, tables)?;
            let is_consistent = heuristic.is_consistent();
            Ok(MadeToStart {
                estimate: Box::new(move |state| heuristic.value(space, state.typed())),
                is_consistent,
            })
        }));
        self.menu.may_use_tables = true;
        self
    }

    /// Adds a solver of the puzzle's own, as a strategy. It gets what a
    /// [`Strategy`](crate::strategy::Strategy) gets. It can also ask for [tables](Context::tables),
    /// and run [nested searches](Context::search) of any space.
    pub fn solver_with(
        mut self,
        name: &'static str,
        solve: impl Fn(&Context<'_, S, M>) -> Result<Verdict<S::Move>, StopReason>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let info = StrategyInfo::new(name, "the puzzle's own solver").blind().parallel();
        self.menu
            .solvers
            .push(AnyStrategy::specialised(info, Code::Solver(self.typed.solvers.len())));
        self.typed.solvers.push(Box::new(solve));
        self.menu.may_use_tables = true;
        self
    }

    /// Counts in a second space, whose solutions of any length match this one's one to one. It is
    /// used if all of this one's are [equally long](crate::StateSpace::solution_length), and
    /// [pruning](super::Request::prune) is on.
    pub fn count_in<T: InPlace + Shareable + 'static>(mut self, make: fn(&S) -> T) -> Self {
        self.typed.counter = Some(Box::new(move |space, request, enough| {
            let other = make(space);
            let limits = Limits { depth: None, ..request.limits.clone() };
            let search = Search::new(&other).threaded().in_place().limits(limits);
            search.observed_by(request.observer.clone()).count_any(enough)
        }));
        self.menu.has_counter = true;
        self
    }

    /// Names the default strategy. Otherwise it is the first of: the puzzle's own solver, `astar`,
    /// `dijkstra` if moves have costs, `backtracking` if all solutions are equally long, and `bfs`.
    pub fn prefer(mut self, strategy: &'static str) -> Self {
        self.menu.preferred = Some(strategy);
        self
    }

    /// Makes the named heuristic the default, where that depends on the instance.
    pub fn prefer_heuristic(mut self, name: &str) -> Self {
        self.menu.preferred_heuristic = Some(name.to_owned());
        self
    }

    /// As [`prefer`](Self::prefer) and [`prefer_heuristic`](Self::prefer_heuristic), which it
    /// overrides, for a choice that takes time. `choose` gives the strategy, and perhaps the
    /// heuristic. It is called only when a default is first needed.
    pub fn prefer_lazily(
        mut self,
        choose: impl FnOnce() -> (&'static str, Option<&'static str>) + Send + 'static,
    ) -> Self {
        self.menu.lazy_preference = Some(LazyLock::new(Box::new(choose)));
        self
    }

    /// Makes the named heuristic the default of the strategies that
    /// [want a consistent one](crate::strategy::StrategyInfo::consistent).
    pub fn prefer_consistent(mut self, name: &'static str) -> Self {
        self.menu.consistent_heuristic = Some(name);
        self
    }

    /// A remark to show if the instance proves unsolvable, such as a likely mistake in the input.
    pub fn if_unsolvable(mut self, note: impl Into<String>) -> Self {
        self.typed.rules.note = Some(note.into());
        self
    }

    /// The finished instance.
    #[must_use]
    pub fn build(self) -> Instance {
        Instance { typed: Box::new(self.typed), menu: self.menu, origin: Default::default() }
    }
}

/// The heuristic that [`InstanceBuilder::estimate`] makes of a closure.
#[derive(Debug)]
pub struct FromClosure<F>(Arc<F>);

impl<S: Notation, N: Integer, F: Fn(&S, &S::State) -> N> Heuristic<S> for FromClosure<F> {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, ()) {
        (estimate_of(self.0(space, state)), ())
    }
}

impl<S: Notation, M> fmt::Debug for InstanceBuilder<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InstanceBuilder").finish_non_exhaustive()
    }
}
