//! An instance with its types intact, behind the object-safe trait that hides them.

use std::{marker::PhantomData, ops::ControlFlow};

use super::{
    Answer, GraphSummary, Notation, Overview, Request, Verification,
    guide::Guide,
    playing::Playing,
    route::{Frame, Route, TypedRoute},
    verify::verify,
};
use crate::{
    Census, Count, Error, Limits, Meter, Outcome, Search, Solution, Stats, StopReason, Storage,
    Verdict,
    check::{self, Likeness, OptIns, Report, Setting},
    graph::Analysis,
    heuristic::Tables,
    mode::Mode,
    run::Instant,
    space::has_unit_costs,
    strategy::Abilities,
};

pub(crate) const BLIND: [&str; 4] = ["bfs", "iddfs", "backtracking", "dijkstra"];
pub(crate) const INFORMED: [&str; 3] = ["astar", "idastar", "beam"];

type Solver<S> = fn(&S, &mut Meter<'_>) -> Verdict<<S as crate::StateSpace>::Move>;
type Strategy<S, M> = fn(&Search<'_, S, M>) -> Outcome<<S as crate::StateSpace>::Move>;
type Visit<'a> = &'a mut dyn FnMut(&Answer<'_>) -> ControlFlow<()>;
type MakeGuide<S, M> =
    Box<dyn Fn(&S, &Tables) -> Result<Box<dyn Guide<S, M>>, StopReason> + Send + Sync>;

pub(crate) struct Model<S: Notation, M> {
    pub(crate) space: S,
    pub(crate) abilities: Abilities<S>,
    pub(crate) playing: Playing<S>,
    pub(crate) opt_ins: OptIns<S>,
    pub(crate) bidirectional: Option<Strategy<S, M>>,
    pub(crate) heuristics: Vec<(&'static str, MakeGuide<S, M>)>,
    pub(crate) solvers: Vec<(&'static str, Solver<S>)>,
    pub(crate) preferred: Option<&'static str>,
    pub(crate) note: Option<String>,
    pub(crate) mode: PhantomData<fn() -> M>,
}

/// What [`Instance`](super::Instance) needs of a [`Model`]. Names have been checked by then.
pub(crate) trait AnyModel: Send + Sync {
    /// The default first.
    fn strategies(&self) -> Vec<&'static str>;
    fn heuristics(&self) -> Vec<&'static str>;
    fn first_frame(&self) -> Frame;
    fn cost_text(&self, cost: u64) -> String;
    fn solve(
        &self,
        strategy: &'static str,
        heuristic: Option<&'static str>,
        request: &Request,
    ) -> Result<Answer<'_>, Error>;
    fn explore(&self, request: &Request, by_classes: bool) -> Census;
    fn explore_in(
        &self,
        request: &Request,
        storage: &Storage,
        digest: u64,
        by_classes: bool,
    ) -> Result<Census, Error>;
    fn count(&self, request: &Request, enough: Option<u64>) -> Count;
    fn each_shortest(&self, request: &Request, visit: Visit<'_>) -> Result<Count, Error>;
    fn analyze(&self, request: &Request) -> Overview<'_>;
    fn verify(&self, moves: &str) -> Verification;
    fn check(&self, setting: &Setting<'_>) -> Report;
    fn start_likeness(&self) -> Likeness;
    #[cfg(feature = "cli")]
    fn has_fixed_format(&self) -> bool;
}

impl<S: Notation, M: Mode<S>> Model<S, M> {
    pub(crate) fn search(&self, request: &Request, limits: Limits) -> Search<'_, S, M> {
        let search = Search::with_abilities(&self.space, self.abilities);
        search.limits(limits).prune(!request.keeps_all).observed_by(request.observer.clone())
    }

    fn run_blind(&self, strategy: &str, request: &Request) -> Outcome<S::Move> {
        request.tables.keep_only_used();
        let search = self.search(request, request.limits.clone());
        let solver = self.solvers.iter().find(|&&(name, _)| name == strategy);
        match (solver, self.bidirectional, strategy) {
            (Some((_, solver)), ..) => search.custom(solver),
            (_, Some(bidirectional), "bidirectional") => bidirectional(&search),
            (.., "iddfs") => search.iddfs(),
            (.., "backtracking") => search.backtracking(),
            (.., "dijkstra") => search.dijkstra(),
            _ => search.bfs(),
        }
    }

    fn run_informed(
        &self,
        strategy: &str,
        make: &MakeGuide<S, M>,
        request: &Request,
    ) -> Outcome<S::Move> {
        // A start that is solved, or plainly hopeless, is no reason to build tables.
        if let Some(verdict) = self.search(request, Limits::new()).trivial_verdict() {
            return Outcome { verdict, stats: Stats::default() };
        }
        let started = Instant::now();
        let tables = request
            .tables
            .clone()
            .limits(request.limits.clone())
            .observed_by(request.observer.clone());
        let guide = make(&self.space, &tables);
        let (setup, held) = (started.elapsed(), tables.keep_only_used());
        let mut outcome = match guide {
            Ok(guide) => guide.solve(
                &self.search(request, request.limits.clone().less(setup, held)),
                strategy,
                request,
            ),
            Err(reason) => Outcome {
                verdict: Verdict::Stopped { reason, lower_bound: 0 },
                stats: Stats::default(),
            },
        };
        outcome.stats.setup = setup;
        outcome.stats.peak_bytes += held;
        outcome
    }

    pub(crate) fn run(
        &self,
        strategy: &str,
        heuristic: Option<&str>,
        request: &Request,
    ) -> Outcome<S::Move> {
        match self.heuristics.iter().find(|&&(name, _)| Some(name) == heuristic) {
            Some((_, make)) => self.run_informed(strategy, make, request),
            None => self.run_blind(strategy, request),
        }
    }

    /// Hides an outcome's types, once its solution has been replayed.
    pub(crate) fn answer(
        &self,
        strategy: &'static str,
        heuristic: Option<&'static str>,
        Outcome { verdict, stats }: Outcome<S::Move>,
    ) -> Result<Answer<'_>, Error> {
        let (mut route, mut unsolvable_text, mut note) = (None, None, None);
        let verdict = match verdict {
            Verdict::Solved(Solution { moves, cost, optimal }) => {
                let summary = Solution::new(vec![(); moves.len()], cost, optimal);
                let broken = |cause| {
                    Error::Failed(format!("the solution from {strategy} does not replay: {cause}"))
                };
                route = Some(self.checked_route(moves, Some(cost)).map_err(broken)?);
                Verdict::Solved(summary)
            }
            Verdict::Unsolvable => {
                (unsolvable_text, note) = (self.space.answer_text(None), self.note.as_deref());
                Verdict::Unsolvable
            }
            Verdict::Stopped { reason, lower_bound } => Verdict::Stopped { reason, lower_bound },
        };
        Ok(Answer {
            strategy,
            heuristic,
            outcome: Outcome { verdict, stats },
            route,
            unsolvable_text,
            note,
        })
    }

    /// Replays a solution against the rules alone.
    pub(crate) fn checked_route(
        &self,
        moves: Vec<S::Move>,
        cost: Option<u64>,
    ) -> Result<Box<dyn Route + '_>, String> {
        let (last, replayed) =
            (self.playing.replay)(&self.space, &moves).map_err(|error| error.to_string())?;
        if !self.space.is_goal(&last) {
            return Err("it does not end at a goal".to_owned());
        }
        if let Some(cost) = cost.filter(|&cost| cost != replayed) {
            return Err(format!("it costs {replayed}, not {cost}"));
        }
        Ok(Box::new(TypedRoute { space: &self.space, playing: &self.playing, moves, last }))
    }
}

impl<S: Notation, M: Mode<S>> AnyModel for Model<S, M> {
    fn strategies(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.solvers.iter().map(|&(name, _)| name).chain(BLIND).collect();
        names.extend(self.bidirectional.map(|_| "bidirectional"));
        names.extend(INFORMED.iter().filter(|_| !self.heuristics.is_empty()));
        let by_shape = match (self.heuristics.is_empty(), self.space.solution_length()) {
            (false, _) => "astar",
            _ if !has_unit_costs::<S>() => "dijkstra",
            (true, Some(_)) => "backtracking",
            (true, None) => "bfs",
        };
        let best =
            self.preferred.or(self.solvers.first().map(|&(name, _)| name)).unwrap_or(by_shape);
        names.sort_by_key(|&name| name != best);
        names
    }

    fn first_frame(&self) -> Frame {
        Frame::of(&self.space, None, &self.space.start())
    }

    fn cost_text(&self, cost: u64) -> String {
        self.space.cost_text(cost)
    }

    fn heuristics(&self) -> Vec<&'static str> {
        self.heuristics.iter().map(|&(name, _)| name).collect()
    }

    fn solve(
        &self,
        strategy: &'static str,
        heuristic: Option<&'static str>,
        request: &Request,
    ) -> Result<Answer<'_>, Error> {
        self.answer(strategy, heuristic, self.run(strategy, heuristic, request))
    }

    fn explore(&self, request: &Request, by_classes: bool) -> Census {
        let search = self.search(request, request.limits.clone());
        if by_classes { search.explore_classes() } else { search.explore() }
    }

    fn explore_in(
        &self,
        request: &Request,
        storage: &Storage,
        digest: u64,
        by_classes: bool,
    ) -> Result<Census, Error> {
        let start = self.space.start();
        // A state's text may leave out the board that it stands on.
        let by_digest =
            || format!("{}, from the input {digest:016x}", self.space.state_text(&start));
        let text = self.space.instance_text(&start).unwrap_or_else(by_digest);
        let storage = storage.clone().starting_from(&text);
        self.search(request, request.limits.clone()).census_in(&storage, by_classes)
    }

    fn count(&self, request: &Request, enough: Option<u64>) -> Count {
        let search = self.search(request, request.limits.clone());
        enough.map_or_else(|| search.count(), |enough| search.count_up_to(enough))
    }

    fn each_shortest(&self, request: &Request, visit: Visit<'_>) -> Result<Count, Error> {
        let mut fault = None;
        let count = self.search(request, request.limits.clone()).each_shortest(|moves| {
            let cost = (self.playing.replay)(&self.space, moves).map_or(0, |(_, cost)| cost);
            let solution = Solution::new(moves.to_vec(), cost, has_unit_costs::<S>() || cost == 0);
            let outcome = Outcome { verdict: Verdict::Solved(solution), stats: Stats::default() };
            match self.answer("backtracking", None, outcome) {
                Ok(answer) => visit(&answer),
                Err(error) => {
                    fault = Some(error);
                    ControlFlow::Break(())
                }
            }
        });
        fault.map_or(Ok(count), Err)
    }

    fn analyze(&self, request: &Request) -> Overview<'_> {
        let Analysis { graph, stats } = self.search(request, request.limits.clone()).analyze();
        Overview { graph: graph.map(|states| GraphSummary::of(&self.space, states)), stats }
    }

    fn verify(&self, moves: &str) -> Verification {
        verify(&self.space, &self.playing, moves)
    }

    fn check(&self, setting: &Setting<'_>) -> Report {
        check::run(self, setting)
    }

    #[cfg(feature = "cli")]
    fn has_fixed_format(&self) -> bool {
        self.space.answer_text(None).or_else(|| self.space.answer_text(Some(&[]))).is_some()
    }

    fn start_likeness(&self) -> Likeness {
        Likeness::of(&self.space, &self.space.start())
    }
}
