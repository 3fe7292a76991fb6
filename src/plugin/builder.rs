//! Registration: each call names an opt-in where its bounds are known, and stores the code for it.

use std::{fmt, marker::PhantomData};

use super::{
    dyn_heuristic::TypedHeuristic,
    instance::Instance,
    menu::Menu,
    notation::Notation,
    perimeter,
    rules::Rules,
    typed::{MakeHeuristic, Solver, TypedInstance},
};
use crate::{
    Backward, Heuristic, InPlace, Limits, Meter, Packed, Ranked, Search, StopReason, Verdict,
    heuristic::Tables,
    mode::{self, Mode, ModeWith, Shareable},
    pruning::Automaton,
    search::{Capabilities, Context, Lookup, Strategies, StrategyInfo, Threads},
    space::has_unit_costs,
    strategy::BuiltIn,
};

/// Says what an instance's space can do. Made by [`Instance::of`].
#[must_use]
pub struct InstanceBuilder<S: Notation, M = mode::Threaded, X = ()> {
    typed: TypedInstance<S, M>,
    menu: Menu,
    outside: PhantomData<fn() -> X>,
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
            outside: <()>::list,
            solvers: Vec::new(),
            heuristics: Vec::new(),
            preferred: None,
            preferred_heuristic: None,
            is_packed: M::IS_PACKED,
            is_backward: false,
            has_perimeter: false,
            has_automaton: false,
            has_counter: false,
            has_costs: !has_unit_costs::<S>(),
            has_one_length: space.solution_length().is_some(),
        };
        let typed = TypedInstance {
            rules: Rules { space, capabilities: Capabilities::NONE, note: None },
            find: BuiltIn::blind,
            solvers: Vec::new(),
            heuristics: Vec::new(),
            perimeter: None,
            automaton: None,
            packed: None,
            ranked: None,
            in_place: None,
            backward: None,
            counter: None,
        };
        Self { typed, menu, outside: PhantomData }
    }

    /// Offers the strategies `X` beside the built-in ones: see [`OpenPuzzle`](super::OpenPuzzle).
    ///
    /// # Panics
    /// If a heuristic has been added already, since `X` could then not be compiled for it.
    pub fn offering<X: Strategies>(mut self) -> InstanceBuilder<S, M, X> {
        assert!(
            self.menu.heuristics().is_empty(),
            "call `offering` before `heuristic` and `backward`"
        );
        (self.typed.find, self.menu.outside) = (<(X, BuiltIn)>::blind, X::list);
        InstanceBuilder { typed: self.typed, menu: self.menu, outside: PhantomData }
    }
}

impl<S: Notation, M: Mode<S>, X: Strategies> InstanceBuilder<S, M, X> {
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
        self.typed.backward = Some((|space| space, BuiltIn::backward));
        self.typed.perimeter = M::dispatch(perimeter::Offer::<X>(PhantomData));
        (self.menu.is_backward, self.menu.has_perimeter) = (true, self.typed.perimeter.is_some());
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
        self
    }

    /// Adds a heuristic, and with it the strategies that need one. It is made only when it is
    /// used. The first one added is the default.
    pub fn heuristic<H>(
        mut self,
        name: &'static str,
        make: impl Fn(&S, &Tables) -> Result<H, StopReason> + Send + Sync + 'static,
    ) -> Self
    where
        H: Heuristic<S> + 'static,
        M: ModeWith<S, H>,
    {
        let make: Box<MakeHeuristic<S>> = Box::new(move |rules, tables| {
            let heuristic = make(&rules.space, tables)?;
            let find = <(X, BuiltIn)>::informed::<S, H, M>;
            Ok(Box::new(TypedHeuristic { rules, name, heuristic, find }))
        });
        self.typed.heuristics.push((name, make));
        self.menu.heuristics.push(name);
        self
    }

    /// Adds a solver of the puzzle's own, as a strategy. It obeys limits by calling the [`Meter`].
    pub fn solver(
        self,
        name: &'static str,
        solve: fn(&S, &mut Meter<'_>) -> Verdict<S::Move>,
    ) -> Self {
        self.add_solver(
            name,
            Threads::One,
            Box::new(move |context| Ok(solve(context.space(), &mut context.meter()))),
        )
    }

    /// [`solver`](Self::solver), as a closure that gets what a [`Strategy`](crate::strategy::Strategy)
    /// gets. It can also ask for [tables](Context::tables), and run
    /// [nested searches](Context::search) of any space.
    pub fn solver_with(
        self,
        name: &'static str,
        solve: impl Fn(&Context<'_, S, M>) -> Result<Verdict<S::Move>, StopReason>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.add_solver(name, Threads::Many, Box::new(solve))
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

    fn add_solver(
        mut self,
        name: &'static str,
        threads: Threads,
        solve: Box<Solver<S, M>>,
    ) -> Self {
        self.menu
            .solvers
            .push(StrategyInfo::new(name, "the puzzle's own").blind().threads(threads));
        self.typed.solvers.push((name, solve));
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

impl<S: Notation, M, X> fmt::Debug for InstanceBuilder<S, M, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InstanceBuilder").finish_non_exhaustive()
    }
}
