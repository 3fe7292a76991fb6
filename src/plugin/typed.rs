//! An instance with its types intact, behind the object-safe trait that hides them.

use super::{
    answer::{Answer, Frame},
    dyn_heuristic::DynHeuristic,
    erased::{DynBackward, DynInPlace, DynPacked, DynRanked, Erased},
    menu::Choice,
    notation::Notation,
    overview::Overview,
    request::{By, Request},
    rules::{Question, Rules},
    verify::{Verification, verify},
};
use crate::{
    Census, Count, Error, Outcome, StateSpace, Stats, StopReason, Storage, Verdict,
    heuristic::{Tables, Zero},
    mode::Mode,
    pruning::Automaton,
    search::{Context, Extras, Solve},
};

pub(super) type Solver<S, M> = dyn Fn(&Context<'_, S, M>) -> Result<Verdict<<S as StateSpace>::Move>, StopReason>
    + Send
    + Sync;

/// A heuristic, unless a limit stopped it from being made.
pub(crate) type Made<'a> = Result<Box<dyn DynHeuristic<'a> + 'a>, StopReason>;

pub(super) type MakeHeuristic<S> = dyn for<'a> Fn(&'a Rules<S>, &Tables) -> Made<'a> + Send + Sync;

pub(super) type MakeAutomaton<S> =
    dyn Fn(&S, &Tables) -> Result<Automaton, StopReason> + Send + Sync;

/// Finds a strategy that takes no heuristic.
type Find<S, M> = fn(&str) -> Option<Solve<S, M>>;

/// Each `Option` is set by the builder's method of that name, where the trait's bound is known.
pub(super) struct TypedInstance<S: Notation, M> {
    pub(super) rules: Rules<S>,
    pub(super) find: Find<S, M>,
    pub(super) solvers: Vec<(&'static str, Box<Solver<S, M>>)>,
    pub(super) heuristics: Vec<(&'static str, Box<MakeHeuristic<S>>)>,
    pub(super) perimeter: Option<Box<MakeHeuristic<S>>>,
    pub(super) automaton: Option<Box<MakeAutomaton<S>>>,
    pub(super) packed: Option<fn(&S) -> &dyn DynPacked>,
    pub(super) ranked: Option<fn(&S) -> &dyn DynRanked>,
    pub(super) in_place: Option<fn(&S) -> &dyn DynInPlace>,
    pub(super) backward: Option<(AsBackward<S>, Find<S, M>)>,
    pub(super) counter: Option<Box<Counter<S>>>,
}

/// Counts solutions, up to so many.
type Counter<S> = dyn Fn(&S, &Request, Option<u64>) -> Count + Send + Sync;

type AsBackward<S> = fn(&S) -> &dyn DynBackward;

/// What [`Instance`](super::Instance) needs of a [`TypedInstance`]. Names have been checked by then.
pub(crate) trait DynInstance: Send + Sync {
    fn erased(&self) -> Erased<'_>;
    fn first_frame(&self) -> Frame;
    /// The answer if the start is solved, or plainly hopeless.
    fn trivial_answer(
        &self,
        choice: &Choice,
        request: &Request,
    ) -> Option<Result<Answer<'_>, Error>>;
    /// Runs a strategy that takes no heuristic, or one of the puzzle's own.
    fn solve_blind(&self, choice: &Choice, request: &Request) -> Result<Answer<'_>, Error>;
    fn make_heuristic(&self, name: &str, tables: &Tables) -> Made<'_>;
    fn make_automaton(&self, tables: &Tables) -> Option<Result<Automaton, StopReason>>;
    fn ask(&self, request: &Request, question: (By, Question<'_>)) -> Result<Count, Error>;
    fn explore(&self, request: &Request, by_classes: bool) -> Census;
    fn explore_in(
        &self,
        request: &Request,
        storage: &Storage,
        by_classes: bool,
    ) -> Result<Census, Error>;
    fn analyze(&self, request: &Request) -> Overview<'_>;
    fn verify(&self, moves: &str) -> Verification;
    #[cfg(feature = "cli")]
    fn has_fixed_format(&self) -> bool;
}

impl<S: Notation, M: Mode<S>> DynInstance for TypedInstance<S, M> {
    fn erased(&self) -> Erased<'_> {
        let space = &self.rules.space;
        Erased {
            space,
            packed: self.packed.map(|erase| erase(space)),
            ranked: self.ranked.map(|erase| erase(space)),
            in_place: self.in_place.map(|erase| erase(space)),
            backward: self.backward.map(|(erase, _)| erase(space)),
        }
    }

    fn first_frame(&self) -> Frame {
        Frame::of(&self.rules.space, None, &self.rules.space.start())
    }

    fn trivial_answer(
        &self,
        choice: &Choice,
        request: &Request,
    ) -> Option<Result<Answer<'_>, Error>> {
        let (verdict, _) = self.rules.search::<M>(request).run(|problem| problem.trivial_verdict());
        verdict.map(|verdict| self.rules.answer(choice, Outcome::new(verdict, Stats::default())))
    }

    fn solve_blind(&self, choice: &Choice, request: &Request) -> Result<Answer<'_>, Error> {
        let search = self.rules.search::<M>(request);
        let extras = Extras::of(&choice.arguments);
        let outcome = match self.solvers.iter().find(|&&(name, _)| name == choice.strategy) {
            Some((_, solver)) => search
                .solve_dyn(Extras { tables: Some(&request.limited_tables()), ..extras }, solver),
            None => {
                request.tables.keep_only_used();
                let backward = || self.backward.and_then(|(_, find)| find(choice.strategy));
                let solve = (self.find)(choice.strategy).or_else(backward);
                let solve = solve.expect("the menu offers only what the table has");
                search.solve_dyn(extras, &|context| solve(context, &Zero))
            }
        };
        self.rules.answer(choice, outcome)
    }

    fn make_heuristic(&self, name: &str, tables: &Tables) -> Made<'_> {
        let found = self.heuristics.iter().find(|&&(known, _)| known == name);
        let make = found.map(|(_, make)| make).or(self.perimeter.as_ref());
        make.expect("the menu offers only what was registered")(&self.rules, tables)
    }

    fn make_automaton(&self, tables: &Tables) -> Option<Result<Automaton, StopReason>> {
        self.automaton.as_ref().map(|make| make(&self.rules.space, tables))
    }

    fn ask(&self, request: &Request, question: (By, Question<'_>)) -> Result<Count, Error> {
        let space = &self.rules.space;
        let is_in_reach = |length| request.limits.depth.is_none_or(|limit| length <= limit);
        if let (Some(count), (By::Moves | By::Any, Question::Count(enough))) =
            (&self.counter, &question)
            && space.solution_length().is_some_and(is_in_reach)
            && !request.keeps_all
        {
            return Ok(count(space, request, *enough));
        }
        self.rules.ask::<M>(request, question, None, None)
    }

    fn explore(&self, request: &Request, by_classes: bool) -> Census {
        self.rules.search::<M>(request).census(by_classes)
    }

    fn explore_in(
        &self,
        request: &Request,
        storage: &Storage,
        by_classes: bool,
    ) -> Result<Census, Error> {
        self.rules.search::<M>(request).census_in(storage, by_classes)
    }

    fn analyze(&self, request: &Request) -> Overview<'_> {
        let (analysis, named) = self.rules.search::<M>(request).analyze_numbered();
        Overview::of(analysis, Box::new((&self.rules.space, named)))
    }

    fn verify(&self, moves: &str) -> Verification {
        verify(&self.rules.space, self.rules.capabilities.play(), moves)
    }

    #[cfg(feature = "cli")]
    fn has_fixed_format(&self) -> bool {
        let space = &self.rules.space;
        space.answer_text(None).or_else(|| space.answer_text(Some(&[]))).is_some()
    }
}
