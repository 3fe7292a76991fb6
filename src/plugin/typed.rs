//! An instance with its types intact, behind the object-safe trait that hides them.

use super::{
    answer::{Answer, Frame},
    any_graph::AnyGraph,
    choice::Choice,
    dyn_heuristic::{MadeHeuristic, MadeToStart},
    erased::{DynBackward, DynInPlace, DynPacked, DynRanked, Erased},
    notation::Notation,
    overview::Overview,
    request::{By, Request},
    rules::{Question, Rules},
    strategies::BlindLoop,
    value::{DynMove, DynState},
    verify::{Verification, verify},
};
use crate::{
    Census, Count, Error, Outcome, StateSpace, Stats, StopReason, Storage, Verdict,
    heuristic::Tables,
    mode::Mode,
    pruning::Automaton,
    run::Monitor,
    search::{Context, Extras, GraphOf, Problem, SpaceGraph},
    strategy::{astar::dijkstra, backtracking::backtracking, bfs::bfs, idastar::iddfs},
};

pub(super) type Solver<S, M> = dyn Fn(&Context<'_, S, M>) -> Result<Verdict<<S as StateSpace>::Move>, StopReason>
    + Send
    + Sync;

/// A heuristic, unless a limit stopped it from being made.
pub(crate) type Made<'a> = Result<Box<dyn MadeHeuristic<'a> + 'a>, StopReason>;

pub(super) type MakeHeuristic<S> = dyn for<'a> Fn(&'a Rules<S>, &Tables) -> Made<'a> + Send + Sync;

pub(super) type MakeAutomaton<S> =
    dyn Fn(&S, &Tables) -> Result<Automaton, StopReason> + Send + Sync;

pub(super) type MakeToStart<S> =
    dyn for<'a> Fn(&'a S, &Tables) -> Result<MadeToStart<'a>, StopReason> + Send + Sync;

/// Each `Option` is set by the builder's method of that name, where the trait's bound is known.
pub(super) struct TypedInstance<S: Notation, M> {
    pub(super) rules: Rules<S>,

    pub(super) solvers: Vec<Box<Solver<S, M>>>,
    pub(super) heuristics: Vec<(&'static str, Box<MakeHeuristic<S>>)>,
    pub(super) perimeter: Option<Box<MakeHeuristic<S>>>,
    pub(super) to_start: Option<Box<MakeToStart<S>>>,
    pub(super) automaton: Option<Box<MakeAutomaton<S>>>,
    pub(super) packed: Option<fn(&S) -> &dyn DynPacked>,
    pub(super) ranked: Option<fn(&S) -> &dyn DynRanked>,
    pub(super) in_place: Option<fn(&S) -> &dyn DynInPlace>,
    pub(super) backward: Option<fn(&S) -> &dyn DynBackward>,
    pub(super) counter: Option<Box<Counter<S>>>,
}

/// Counts solutions, up to so many.
type Counter<S> = dyn Fn(&S, &Request, Option<u64>) -> Count + Send + Sync;

/// What [`Instance`](super::Instance) needs of a [`TypedInstance`]. Names have been checked by then.
pub(crate) trait DynInstance: Send + Sync {
    fn erased(&self) -> Erased<'_>;
    fn first_frame(&self) -> Frame;
    #[cfg(feature = "cli")]
    fn start_caption(&self) -> Option<String>;
    #[cfg(feature = "cli")]
    fn goal_caption(&self) -> Option<String>;
    /// The answer if the start is solved, or plainly hopeless.
    fn trivial_answer(
        &self,
        choice: &Choice,
        request: &Request,
    ) -> Option<Result<Answer<'_>, Error>>;
    fn run_blind(
        &self,
        code: BlindLoop,
        choice: &Choice,
        request: &Request,
    ) -> Result<Answer<'_>, Error>;
    fn run_solver(
        &self,
        index: usize,
        choice: &Choice,
        request: &Request,
    ) -> Result<Answer<'_>, Error>;
    /// An empty graph of the states, for a strategy that runs on the erased space.
    fn graph<'a>(
        &'a self,
        monitor: &'a Monitor<'a>,
        prunes: bool,
    ) -> Box<dyn GraphOf<DynState, DynMove> + 'a>;
    /// The answer of such a strategy.
    fn answer(&self, choice: &Choice, outcome: Outcome<DynMove>) -> Result<Answer<'_>, Error>;
    fn make_to_start(&self, tables: &Tables) -> Option<Result<MadeToStart<'_>, StopReason>>;
    fn make_heuristic(&self, name: &str, tables: &Tables) -> Made<'_>;
    fn make_automaton(&self, tables: &Tables) -> Option<Result<Automaton, StopReason>>;
    fn ask(&self, request: &Request, by: By, question: Question<'_>) -> Result<Count, Error>;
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
            backward: self.backward.map(|erase| erase(space)),
        }
    }

    fn first_frame(&self) -> Frame {
        Frame::of(&self.rules.space, None, &self.rules.space.start())
    }

    #[cfg(feature = "cli")]
    fn start_caption(&self) -> Option<String> {
        self.rules.space.start_caption()
    }

    #[cfg(feature = "cli")]
    fn goal_caption(&self) -> Option<String> {
        self.rules.space.goal_caption()
    }

    fn trivial_answer(
        &self,
        choice: &Choice,
        request: &Request,
    ) -> Option<Result<Answer<'_>, Error>> {
        let (verdict, _) = self.rules.search::<M>(request).run(|problem| problem.trivial_verdict());
        verdict.map(|verdict| self.rules.answer(choice, Outcome::new(verdict, Stats::default())))
    }

    fn run_blind(
        &self,
        code: BlindLoop,
        choice: &Choice,
        request: &Request,
    ) -> Result<Answer<'_>, Error> {
        let search = self.rules.search::<M>(request);
        let outcome = search.solve_dyn(Extras::of(&[]), &|context| match code {
            BlindLoop::Bfs => bfs(context),
            BlindLoop::Iddfs => iddfs(context),
            BlindLoop::Backtracking => backtracking(context),
            BlindLoop::Dijkstra => dijkstra(context),
        });
        self.rules.answer(choice, outcome)
    }

    fn run_solver(
        &self,
        index: usize,
        choice: &Choice,
        request: &Request,
    ) -> Result<Answer<'_>, Error> {
        let tables = request.limited_tables();
        let extras = Extras { tables: Some(&tables), ..Extras::of(&[]) };
        let outcome = self.rules.search::<M>(request).solve_dyn(extras, &self.solvers[index]);
        self.rules.answer(choice, outcome)
    }

    fn graph<'a>(
        &'a self,
        monitor: &'a Monitor<'a>,
        prunes: bool,
    ) -> Box<dyn GraphOf<DynState, DynMove> + 'a> {
        let graph =
            SpaceGraph::<S, M::Encoding>::new(Problem::new(&self.rules.space, monitor, prunes));
        Box::new(AnyGraph(graph.with_backward(self.rules.capabilities.backward)))
    }

    fn answer(&self, choice: &Choice, outcome: Outcome<DynMove>) -> Result<Answer<'_>, Error> {
        let verdict = match outcome.verdict {
            Verdict::Solved(solution) => {
                let moves = solution.iter().map(|step| step.typed::<S::Move>().clone());
                Verdict::Solved(solution.with_moves(moves.collect()))
            }
            Verdict::Unsolvable => Verdict::Unsolvable,
            Verdict::Stopped { reason, lower_bound } => Verdict::Stopped { reason, lower_bound },
        };
        self.rules
            .answer(choice, Outcome { used: outcome.used, ..Outcome::new(verdict, outcome.stats) })
    }

    fn make_to_start(&self, tables: &Tables) -> Option<Result<MadeToStart<'_>, StopReason>> {
        self.to_start.as_ref().map(|make| make(&self.rules.space, tables))
    }

    fn make_heuristic(&self, name: &str, tables: &Tables) -> Made<'_> {
        let found = self.heuristics.iter().find(|&&(known, _)| known == name);
        let make = found.map(|(_, make)| make).or(self.perimeter.as_ref());
        make.expect("the menu offers only what was registered")(&self.rules, tables)
    }

    fn make_automaton(&self, tables: &Tables) -> Option<Result<Automaton, StopReason>> {
        self.automaton.as_ref().map(|make| make(&self.rules.space, tables))
    }

    fn ask(&self, request: &Request, by: By, question: Question<'_>) -> Result<Count, Error> {
        let space = &self.rules.space;
        let is_in_reach = |length| request.limits.depth.is_none_or(|limit| length <= limit);
        if let Some(count) = &self.counter
            && let Question::Count(enough) = question
            && by != By::Cost
            && space.solution_length().is_some_and(is_in_reach)
            && !request.keeps_all
        {
            return Ok(count(space, request, enough));
        }
        self.rules.ask::<M>(request, by, question, None, &|_| 0)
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
        let (analysis, numbered) = self.rules.search::<M>(request).analyze_numbered();
        Overview::of(analysis, Box::new((&self.rules.space, numbered)))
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
