//! An instance with its types intact, behind the object-safe trait that hides them.

use std::{marker::PhantomData, time::Instant};

use super::{
    Answer, Notation, Request,
    route::{Frame, Route, TypedRoute},
};
use crate::{
    Census, Count, Error, Heuristic, InPlace, Limits, Meter, Outcome, ReplayError, Search,
    Solution, Stats, StopReason, Verdict,
    heuristic::Tables,
    mode::{Mode, ModeWith},
    replay, replay_in_place,
    strategy::Abilities,
};

const BLIND: [&str; 4] = ["bfs", "iddfs", "backtracking", "dijkstra"];
pub(crate) const INFORMED: [&str; 3] = ["astar", "idastar", "beam"];
const DEFAULT_WIDTH: usize = 1_000;

type Solver<S> = fn(&S, &mut Meter<'_>) -> Verdict<<S as crate::StateSpace>::Move>;
type Strategy<S, M> = fn(&Search<'_, S, M>) -> Outcome<<S as crate::StateSpace>::Move>;
type MakeGuide<S, M> =
    Box<dyn Fn(&S, &Tables) -> Result<Box<dyn Guide<S, M>>, StopReason> + Send + Sync>;

pub(super) struct Model<S: Notation, M> {
    pub(super) space: S,
    pub(super) abilities: Abilities<S>,
    pub(super) playing: Playing<S>,
    pub(super) bidirectional: Option<Strategy<S, M>>,
    pub(super) heuristics: Vec<(&'static str, MakeGuide<S, M>)>,
    pub(super) solvers: Vec<(&'static str, Solver<S>)>,
    pub(super) preferred: Option<&'static str>,
    pub(super) note: Option<String>,
    pub(super) mode: PhantomData<fn() -> M>,
}

/// Making given moves, by copying states or in place.
pub(super) struct Playing<S: Notation> {
    #[expect(clippy::type_complexity)]
    pub(super) replay: fn(&S, &[S::Move]) -> Result<(S::State, u64), ReplayError>,
    /// Plays the first legal move that the test accepts, and returns it.
    #[expect(clippy::type_complexity)]
    pub(super) play: fn(&S, &mut S::State, &dyn Fn(&S::Move) -> bool) -> Option<S::Move>,
}

impl<S: Notation> Playing<S> {
    pub(super) fn by_copy() -> Self {
        Self {
            replay,
            play: |space, state, is_wanted| {
                let mut found = None;
                space.successors(state, |step, child| {
                    if found.is_none() && is_wanted(&step) {
                        found = Some((step, child));
                    }
                });
                let (step, child) = found?;
                *state = child;
                Some(step)
            },
        }
    }

    pub(super) fn in_place() -> Self
    where
        S: InPlace,
    {
        Self {
            replay: replay_in_place,
            play: |space, state, is_wanted| {
                let mut found = None;
                space.moves(state, |step| {
                    if found.is_none() && is_wanted(&step) {
                        found = Some(step);
                    }
                });
                found.inspect(|step| drop(space.apply(state, step)))
            },
        }
    }
}

/// A heuristic of any type, with the strategies that are compiled for it.
pub(super) trait Guide<S: Notation, M> {
    fn solve(
        &self,
        search: &Search<'_, S, M>,
        strategy: &str,
        request: &Request,
    ) -> Outcome<S::Move>;
}

pub(super) struct Guided<H>(pub(super) H);

impl<S: Notation, H: Heuristic<S>, M: ModeWith<S, H>> Guide<S, M> for Guided<H> {
    fn solve(
        &self,
        search: &Search<'_, S, M>,
        strategy: &str,
        request: &Request,
    ) -> Outcome<S::Move> {
        match strategy {
            "idastar" => search.idastar(&self.0),
            "beam" => search.beam(&self.0, request.width.unwrap_or(DEFAULT_WIDTH)),
            _ => search.weighted_astar(&self.0, request.weight.unwrap_or(1.0)),
        }
    }
}

/// What [`Instance`](super::Instance) needs of a [`Model`]. Names have been checked by then.
pub(super) trait AnyModel: Send + Sync {
    /// The default first.
    fn strategies(&self) -> Vec<&'static str>;
    fn heuristics(&self) -> Vec<&'static str>;
    fn first_frame(&self) -> Frame;
    fn solve(
        &self,
        strategy: &'static str,
        heuristic: Option<&'static str>,
        request: &Request,
    ) -> Result<Answer<'_>, Error>;
    fn explore(&self, request: &Request, by_classes: bool) -> Census;
    fn count(&self, request: &Request, enough: Option<u64>) -> Count;
}

impl<S: Notation, M: Mode<S>> Model<S, M> {
    pub(super) fn search(&self, request: &Request, limits: Limits) -> Search<'_, S, M> {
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

    /// Replays a solution against the rules alone.
    pub(super) fn checked_route(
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

    fn heuristics(&self) -> Vec<&'static str> {
        self.heuristics.iter().map(|&(name, _)| name).collect()
    }

    fn solve(
        &self,
        strategy: &'static str,
        heuristic: Option<&'static str>,
        request: &Request,
    ) -> Result<Answer<'_>, Error> {
        let Outcome { verdict, stats } =
            match self.heuristics.iter().find(|&&(name, _)| Some(name) == heuristic) {
                Some((_, make)) => self.run_informed(strategy, make, request),
                None => self.run_blind(strategy, request),
            };
        let (mut route, mut note) = (None, None);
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
                note = self.note.as_deref();
                Verdict::Unsolvable
            }
            Verdict::Stopped { reason, lower_bound } => Verdict::Stopped { reason, lower_bound },
        };
        Ok(Answer {
            strategy,
            heuristic,
            outcome: Outcome { verdict, stats },
            route,
            unsolvable_text: self.space.answer_text(None),
            note,
        })
    }

    fn explore(&self, request: &Request, by_classes: bool) -> Census {
        let search = self.search(request, request.limits.clone());
        if by_classes { search.explore_classes() } else { search.explore() }
    }

    fn count(&self, request: &Request, enough: Option<u64>) -> Count {
        let search = self.search(request, request.limits.clone());
        enough.map_or_else(|| search.count(), |enough| search.count_up_to(enough))
    }
}
