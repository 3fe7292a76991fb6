//! One instance of a puzzle, whatever its types. Requests are checked here: an option that a
//! strategy cannot honour is refused, never ignored.

use std::{fmt, ops::ControlFlow};

use super::{
    Overview, Request, Verification,
    model::{AnyModel, INFORMED},
    reading::Origin,
    route::{Frame, Route},
    spelling::unknown_name,
};
use crate::{Census, Count, Error, Outcome, Storage};

/// A puzzle ready to be searched by any strategy, chosen by name.
pub struct Instance(pub(crate) Box<dyn AnyModel>, pub(crate) Origin);

/// What [`Instance::solve`] found. A solution has been replayed against the rules.
pub struct Answer<'a> {
    pub(crate) strategy: &'static str,
    pub(crate) heuristic: Option<&'static str>,
    pub(crate) outcome: Outcome<()>,
    pub(crate) route: Option<Box<dyn Route + 'a>>,
    pub(crate) unsolvable_text: Option<String>,
    pub(crate) note: Option<&'a str>,
}

impl Instance {
    /// The strategies that this instance supports, with the default first.
    #[must_use]
    pub fn strategies(&self) -> Vec<&'static str> {
        self.0.strategies()
    }

    /// Its heuristics, with the default first.
    #[must_use]
    pub fn heuristics(&self) -> Vec<&'static str> {
        self.0.heuristics()
    }

    /// A cost as the puzzle [shows it](super::Notation::cost_text).
    #[must_use]
    pub fn cost_text(&self, cost: u64) -> String {
        self.0.cost_text(cost)
    }

    /// Searches for a solution.
    ///
    /// # Errors
    /// If the request names something unknown or inapplicable, or the solution does not replay.
    pub fn solve(&self, request: &Request) -> Result<Answer<'_>, Error> {
        let (strategy, heuristic) = self.choose(request)?;
        self.0.solve(strategy, heuristic, request)
    }

    /// As [`Search::explore`](crate::Search::explore).
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn explore(&self, request: &Request) -> Result<Census, Error> {
        refuse_choices(request, "explore").map(|()| self.0.explore(request, false))
    }

    /// As [`Search::explore_classes`](crate::Search::explore_classes).
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn explore_classes(&self, request: &Request) -> Result<Census, Error> {
        refuse_choices(request, "explore").map(|()| self.0.explore(request, true))
    }

    /// As [`Search::explore_in`](crate::Search::explore_in).
    ///
    /// # Errors
    /// As there, and if the instance is not [packed](Self::packed) or the request chooses a strategy.
    pub fn explore_in(&self, request: &Request, storage: &Storage) -> Result<Census, Error> {
        refuse_choices(request, "explore")
            .and_then(|()| self.0.explore_in(request, storage, self.1.digest, false))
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
        refuse_choices(request, "explore")
            .and_then(|()| self.0.explore_in(request, storage, self.1.digest, true))
    }

    /// As [`Search::count`](crate::Search::count), or with `enough` as
    /// [`Search::count_up_to`](crate::Search::count_up_to).
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn count(&self, request: &Request, enough: Option<u64>) -> Result<Count, Error> {
        refuse_choices(request, "count").map(|()| self.0.count(request, enough))
    }

    /// The start, as the views draw it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands draw"))]
    pub(crate) fn first_frame(&self) -> Frame {
        self.0.first_frame()
    }

    /// As [`Search::each_shortest`](crate::Search::each_shortest). Each answer has been replayed,
    /// and has no statistics of its own.
    ///
    /// # Errors
    /// If the request chooses a strategy other than backtracking, or a solution does not replay.
    pub fn each_shortest(
        &self,
        request: &Request,
        mut visit: impl FnMut(&Answer<'_>) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        let strategy = request.strategy.clone().filter(|name| name != "backtracking");
        let request = Request { strategy, ..request.clone() };
        refuse_choices(&request, "listing all solutions always backtracks, so it")?;
        self.0.each_shortest(&request, &mut visit)
    }

    /// As [`Search::analyze`](crate::Search::analyze), with states as text.
    ///
    /// # Errors
    /// If the request chooses a strategy or its options.
    pub fn analyze(&self, request: &Request) -> Result<Overview<'_>, Error> {
        refuse_choices(request, "analyze").map(|()| self.0.analyze(request))
    }

    /// Plays `moves` from the start. They may be split by spaces, commas, semicolons or `|`, be a
    /// JSON list, or be in the puzzle's [answer format](super::Notation::moves_in_answer).
    pub fn verify(&self, moves: &str) -> Verification {
        self.0.verify(moves)
    }

    /// Whether answers have a [fixed format](super::Notation::answer_text).
    #[cfg(feature = "cli")]
    pub(crate) fn has_fixed_format(&self) -> bool {
        self.0.has_fixed_format()
    }

    /// The strategy and heuristic that `request` comes to.
    pub(crate) fn choose(
        &self,
        request: &Request,
    ) -> Result<(&'static str, Option<&'static str>), Error> {
        let (strategies, heuristics) = (self.strategies(), self.heuristics());
        let named = request
            .heuristic
            .as_deref()
            .map(|name| find("heuristic", name, &heuristics))
            .transpose()?;
        let implied = match request {
            Request { width: Some(_), .. } => "beam",
            Request { weight: Some(_), .. } => "astar",
            _ if named.is_some() && !INFORMED.contains(&strategies[0]) => "astar",
            _ => strategies[0],
        };
        let strategy =
            find("strategy", request.strategy.as_deref().unwrap_or(implied), &strategies)?;
        let is_informed = INFORMED.contains(&strategy);
        let fault = match request {
            _ if named.is_some() && !is_informed => {
                format!("{strategy} uses no heuristic; astar, idastar and beam do")
            }
            Request { weight: Some(_), .. } if strategy != "astar" => {
                format!("{strategy} takes no weight; astar does")
            }
            Request { width: Some(_), .. } if strategy != "beam" => {
                format!("{strategy} takes no width; beam does")
            }
            Request { weight: Some(weight), .. } if !(1.0..f64::INFINITY).contains(weight) => {
                format!("a weight must be a number from 1 up, not {weight}")
            }
            Request { width: Some(0), .. } => "a beam's width must be at least 1".to_owned(),
            _ => {
                return Ok((
                    strategy,
                    named.or(heuristics.first().copied()).filter(|_| is_informed),
                ));
            }
        };
        Err(Error::Refused(fault))
    }
}

fn find(kind: &str, name: &str, known: &[&'static str]) -> Result<&'static str, Error> {
    let found = known.iter().copied().find(|&known| known == name);
    found.ok_or_else(|| Error::Refused(unknown_name("this puzzle", kind, name, known)))
}

pub(crate) fn refuse_choices(request: &Request, question: &str) -> Result<(), Error> {
    match request {
        Request { strategy: None, heuristic: None, weight: None, width: None, .. } => Ok(()),
        _ => {
            Err(Error::Refused(format!("{question} takes no strategy, heuristic, weight or width")))
        }
    }
}

impl Answer<'_> {
    /// The strategy that ran.
    #[must_use]
    pub fn strategy(&self) -> &'static str {
        self.strategy
    }

    /// The heuristic that it used, if any.
    #[must_use]
    pub fn heuristic(&self) -> Option<&'static str> {
        self.heuristic
    }

    /// The verdict and statistics. A solution's moves are placeholders: see [`moves`](Self::moves).
    pub fn outcome(&self) -> &Outcome<()> {
        &self.outcome
    }

    /// The solution's moves as text, if there is one.
    #[must_use]
    pub fn moves(&self) -> Option<Vec<String>> {
        self.route.as_ref().map(|route| route.moves().collect())
    }

    /// The state at the end of the solution, as text.
    #[must_use]
    pub fn final_text(&self) -> Option<String> {
        self.route.as_ref().map(|route| route.final_text())
    }

    /// The answer in the puzzle's [fixed format](super::Notation::answer_text), if it has one and
    /// the search was not stopped.
    #[must_use]
    pub fn answer_text(&self) -> Option<String> {
        self.route
            .as_ref()
            .map_or_else(|| self.unsolvable_text.clone(), |route| route.answer_text())
    }

    /// The puzzle's [remark](super::InstanceBuilder::if_unsolvable) on an unsolvable instance.
    #[must_use]
    pub fn note(&self) -> Option<&str> {
        self.note
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("strategies", &self.strategies()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer")
            .field("strategy", &self.strategy)
            .field("outcome", &self.outcome)
            .finish_non_exhaustive()
    }
}
