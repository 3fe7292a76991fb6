//! One instance of a puzzle, whatever its types.

use std::{fmt, ops::ControlFlow};

use super::{
    answer::{Answer, Frame},
    choice::{Choice, Estimate},
    menu::Menu,
    on_demand,
    overview::Overview,
    request::{By, Request},
    rules::Question,
    run::{self, Heuristics},
    strategies::{ASTAR, Code, IDASTAR},
    typed::DynInstance,
    verify::Verification,
};
use crate::{
    Census, Count, Error, Shape, Storage, run::catching_faults, search::StrategyInfo,
    strategy::backtracking::BACKTRACKING,
};

/// A puzzle ready to be searched by any strategy, chosen by name.
pub struct Instance {
    pub(crate) typed: Box<dyn DynInstance>,
    pub(crate) menu: Menu,
    pub(super) origin: Origin,
}

/// What the input said beyond the puzzle itself.
#[derive(Default)]
pub(super) struct Origin {
    pub(super) title: Option<String>,
    pub(super) notes: Vec<String>,
    /// A hash of the instance's lines. Checkpoints hold its value.
    pub(super) digest: u64,
}

impl Instance {
    /// The title, label or row number that the input gave it, if any.
    #[must_use]
    pub fn title(&self) -> Option<&str> {
        self.origin.title.as_deref()
    }

    /// What the parser [noted](super::Input::note) about how it read the instance.
    #[must_use]
    pub fn notes(&self) -> &[String] {
        &self.origin.notes
    }

    /// The strategies that this instance supports, with the default first.
    #[must_use]
    pub fn strategies(&self) -> Vec<&'static str> {
        self.strategy_table().iter().map(|strategy| strategy.name).collect()
    }

    /// [`strategies`](Self::strategies), with what each says of itself.
    #[must_use]
    pub fn strategy_table(&self) -> Vec<StrategyInfo> {
        self.menu.strategies().iter().map(|strategy| strategy.info).collect()
    }

    /// Its heuristics, with the default first.
    #[must_use]
    pub fn heuristics(&self) -> Vec<&'static str> {
        self.menu.heuristics()
    }

    /// A cost as the puzzle [shows it](super::Notation::cost_text).
    #[must_use]
    pub fn cost_text(&self, cost: u64) -> String {
        self.typed.erased().space.cost_text(cost)
    }

    /// Searches for a solution.
    ///
    /// # Errors
    /// If the request names something unknown or inapplicable, or the solution does not replay.
    pub fn solve(&self, request: &Request) -> Result<Answer<'_>, Error> {
        catching_faults(|| self.search(request))
    }

    fn search(&self, request: &Request) -> Result<Answer<'_>, Error> {
        let choice = self.choose(request)?;
        let needs_automaton = choice.info.prunes_moves && self.menu.has_automaton;
        let needs_heuristic = matches!(choice.estimate, Estimate::Heuristic(_));
        if !needs_heuristic && !needs_automaton {
            // A solver asks for its tables itself. Any other search has the memory of earlier ones' tables.
            if !matches!(choice.code, Code::Solver(_)) {
                request.tables.keep_only_used();
            }
            return run::once(self, &choice, Heuristics::default(), request);
        }
        // A start that is solved, or plainly hopeless, is no reason to build tables.
        let trivial = self.typed.trivial_answer(&choice, request);
        trivial.unwrap_or_else(|| on_demand::solve(self, &choice, request))
    }

    /// As [`Search::explore`](crate::Search::explore).
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn explore(&self, request: &Request) -> Result<Census, Error> {
        refuse_choices(request, "explore")?;
        catching_faults(|| Ok(self.typed.explore(request, false)))
    }

    /// As [`Search::explore_classes`](crate::Search::explore_classes).
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn explore_classes(&self, request: &Request) -> Result<Census, Error> {
        refuse_choices(request, "explore")?;
        catching_faults(|| Ok(self.typed.explore(request, true)))
    }

    /// As [`Search::explore_in`](crate::Search::explore_in).
    ///
    /// # Errors
    /// As there, and if the instance is not [packed](Self::packed) or the request chooses a strategy.
    pub fn explore_in(&self, request: &Request, storage: &Storage) -> Result<Census, Error> {
        self.census_in(request, storage, false)
    }

    /// As [`Search::explore_classes_in`](crate::Search::explore_classes_in).
    ///
    /// # Errors
    /// As for [`explore_in`](Self::explore_in).
    pub fn explore_classes_in(
        &self,
        request: &Request,
        storage: &Storage,
    ) -> Result<Census, Error> {
        self.census_in(request, storage, true)
    }

    /// Counts the solutions of the [kind](Request::by) that the request asks for, and
    /// [stops](crate::StopReason::Solutions) at `enough`.
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn count(&self, request: &Request, enough: Option<u64>) -> Result<Count, Error> {
        refuse_strategy(request, "count")?;
        catching_faults(|| self.ask(request, Question::Count(enough)))
    }

    /// The start, as the views draw it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands draw"))]
    pub(crate) fn first_frame(&self) -> Frame {
        self.typed.first_frame()
    }

    /// Calls `visit` with each solution of the [kind](Request::by) that the request asks for, until it
    /// breaks. Each answer has been replayed, and has no statistics of its own.
    ///
    /// # Errors
    /// If the request chooses a strategy other than backtracking, or a solution does not replay.
    pub fn each_solution(
        &self,
        request: &Request,
        mut visit: impl FnMut(&Answer<'_>) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        let strategy = request.strategy.clone().filter(|name| name != BACKTRACKING.name);
        let request = Request { strategy, ..request.clone() };
        refuse_strategy(&request, "listing all solutions always backtracks, so it")?;
        catching_faults(|| self.ask(&request, Question::Each(&mut visit)))
    }

    /// As [`Search::analyze`](crate::Search::analyze), with states as text.
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn analyze(&self, request: &Request) -> Result<Overview<'_>, Error> {
        refuse_choices(request, "analyze")?;
        catching_faults(|| Ok(self.typed.analyze(request)))
    }

    /// Plays `moves` from the start. They may be split by spaces, commas, semicolons or `|`, be a
    /// JSON list, or be in the puzzle's [answer format](super::Notation::moves_in_answer).
    pub fn verify(&self, moves: &str) -> Verification {
        self.typed.verify(moves)
    }

    /// Whether answers have a [fixed format](super::Notation::answer_text).
    #[cfg(feature = "cli")]
    pub(crate) fn has_fixed_format(&self) -> bool {
        self.typed.has_fixed_format()
    }

    /// The strategy, heuristic and parameters that `request` comes to.
    pub(crate) fn choose(&self, request: &Request) -> Result<Choice, Error> {
        self.menu.choose(request)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn digest(&self) -> u64 {
        self.origin.digest
    }

    fn census_in(
        &self,
        request: &Request,
        storage: &Storage,
        by_classes: bool,
    ) -> Result<Census, Error> {
        refuse_choices(request, "explore")?;
        catching_faults(|| self.typed.explore_in(request, &self.named(storage), by_classes))
    }

    /// `storage`, with this instance in its identity.
    pub(super) fn named(&self, storage: &Storage) -> Storage {
        let space = self.typed.erased().space;
        let start = space.start();
        // A state's text may leave out the board that it stands on.
        let by_digest =
            || format!("{}, from the input {:016x}", space.state_text(&start), self.origin.digest);
        storage.clone().starting_from(&space.instance_text(&start).unwrap_or_else(by_digest))
    }

    fn ask(&self, request: &Request, question: Question<'_>) -> Result<Count, Error> {
        // With unit costs the cheapest are the shortest, which are counted in less memory.
        let by =
            if request.by == By::Cost && !self.menu.has_costs { By::Moves } else { request.by };
        let named = self.menu.named_heuristic(request)?;
        let is_bounded = by == By::Cost || by == By::Moves && !self.menu.has_costs;
        if named.is_some() && !is_bounded {
            let cause = "a heuristic bounds only the cost of solutions";
            return Err(Error::Refused(cause.to_owned()));
        }
        let heuristic = match is_bounded && !self.menu.is_blinded(request) {
            true => named.or_else(|| self.menu.counting_heuristic()),
            false => None,
        };
        // IDA* needs no memory, but repeats work wherever paths merge.
        let is_depth_first =
            self.menu.prefers_depth_first() || self.typed.erased().space.shape() == Shape::Tree;
        let strategy = if is_depth_first && by == By::Moves { IDASTAR } else { ASTAR };
        let choice = Choice::plain(&strategy, heuristic);
        match heuristic.filter(|_| self.typed.trivial_answer(&choice, request).is_none()) {
            None => self.typed.ask(request, by, question),
            Some(_) if by == By::Moves => on_demand::ask_shortest(self, &choice, request, question),
            Some(name) => on_demand::ask_cheapest(self, name, request, question),
        }
    }
}

fn refuse_choices(request: &Request, question: &str) -> Result<(), Error> {
    match request.heuristic {
        Some(_) => Err(Error::Refused(format!("{question} takes no heuristic"))),
        None => refuse_strategy(request, question),
    }
}

fn refuse_strategy(request: &Request, question: &str) -> Result<(), Error> {
    match (&request.strategy, request.parameters.first()) {
        (None, None) => Ok(()),
        (Some(_), _) => Err(Error::Refused(format!("{question} takes no strategy"))),
        (_, Some((name, _))) => Err(Error::Refused(format!("{question} takes no {name}"))),
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("strategies", &self.strategies()).finish_non_exhaustive()
    }
}
