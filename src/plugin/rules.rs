//! An instance's space with its types intact: searches of it, and their results with the types
//! taken out.

use std::ops::ControlFlow;

use super::{
    answer::{Answer, DynSolution, TypedSolution},
    choice::Choice,
    notation::Notation,
    request::{By, Request},
};
use crate::{
    Count, Error, Outcome, Search, Solution, StateSpace, Stats, Verdict,
    mode::Mode,
    search::{Capabilities, Estimate, walk},
    space::{has_unit_costs, play_all},
};

/// Called with each solution that is listed.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&Answer<'_>) -> ControlFlow<()>;

/// A question about all the solutions of some kind.
pub(crate) enum Question<'a> {
    /// How many there are, up to so many.
    Count(Option<u64>),
    Each(Visit<'a>),
}

pub(super) struct Rules<S: StateSpace> {
    pub(super) space: S,
    pub(super) capabilities: Capabilities<S>,
    /// A remark on an unsolvable instance.
    pub(super) note: Option<String>,
}

impl<S: Notation> Rules<S> {
    #[inline(never)]
    pub(super) fn search<M>(&self, request: &Request) -> Search<'_, S, M> {
        request.search(&self.space, self.capabilities)
    }

    /// Hides an outcome's types, once its solution has been replayed.
    #[inline(never)]
    pub(super) fn answer(
        &self,
        choice: &Choice,
        outcome: Outcome<S::Move>,
    ) -> Result<Answer<'_>, Error> {
        let strategy = choice.info.name;
        let heuristic = choice.estimate.name();
        let mut solution = None;
        let mut unsolvable_text = None;
        let mut note = None;
        let verdict = match outcome.verdict {
            Verdict::Solved(found) => {
                let summary = found.with_moves(vec![(); found.len()]);
                let broken = |cause| {
                    Error::Failed(format!("the solution from {strategy} does not replay: {cause}"))
                };
                solution = Some(self.replayed(found).map_err(broken)?);
                Verdict::Solved(summary)
            }
            Verdict::Unsolvable => {
                unsolvable_text = self.space.answer_text(None);
                note = self.note.as_deref();
                Verdict::Unsolvable
            }
            Verdict::Stopped { reason, lower_bound } => Verdict::Stopped { reason, lower_bound },
        };
        let outcome = Outcome { used: outcome.used, ..Outcome::new(verdict, outcome.stats) };
        Ok(Answer {
            strategy,
            heuristic,
            heuristic_summary: None,
            outcome,
            solution,
            unsolvable_text,
            note,
        })
    }

    /// Replays a solution against the rules alone.
    fn replayed(&self, solution: Solution<S::Move>) -> Result<Box<dyn DynSolution + '_>, String> {
        let Solution { moves, cost, .. } = solution;
        let space = &self.space;
        let replay = self.capabilities.replay();
        let (last, replayed) =
            play_all(space, space.start(), &moves, replay).map_err(|error| error.to_string())?;
        if !space.is_goal(&last) {
            return Err("it does not end at a goal".to_owned());
        }
        if cost != replayed {
            return Err(format!("it costs {replayed}, not {cost}"));
        }
        space.confirm(&moves)?;
        Ok(Box::new(TypedSolution { space, replay, moves, last }))
    }

    /// Counts or lists solutions. Only those by cost use `estimate`.
    #[inline(never)]
    pub(super) fn ask<M: Mode<S>>(
        &self,
        request: &Request,
        by: By,
        question: Question<'_>,
        heuristic: Option<&'static str>,
        estimate: Estimate<'_, S::State>,
    ) -> Result<Count, Error> {
        let search = self.search::<M>(request);
        let estimate = Some(estimate);
        let visit = match (question, by) {
            (Question::Count(enough), By::Moves) => return Ok(search.count_shortest(enough)),
            (Question::Count(enough), By::Cost) => {
                return Ok(search.count_in_graph(estimate, enough));
            }
            (Question::Count(enough), By::Any) => return Ok(search.count_any(enough)),
            (Question::Each(visit), _) => visit,
        };
        let is_shortest =
            has_unit_costs::<S>() && (by == By::Moves || self.space.solution_length().is_some());
        self.list(heuristic, is_shortest, visit, &mut |visit| match by {
            By::Moves => search.list_shortest(visit),
            By::Cost => search.each_in_graph(estimate, visit),
            By::Any => search.list_any(visit),
        })
    }

    /// Replays each solution that `list` finds, and hands it to `visit`.
    pub(super) fn list(
        &self,
        heuristic: Option<&'static str>,
        is_shortest: bool,
        visit: Visit<'_>,
        list: &mut dyn FnMut(walk::Visit<'_, S::Move>) -> Count,
    ) -> Result<Count, Error> {
        let choice = Choice::listing(heuristic);
        let mut fault = None;
        let visit = &mut |solution: &Solution<S::Move>| {
            let optimal = solution.optimal || is_shortest || solution.cost == 0;
            let verdict = Verdict::Solved(Solution { optimal, ..solution.clone() });
            match self.answer(&choice, Outcome::new(verdict, Stats::default())) {
                Ok(answer) => visit(&answer),
                Err(error) => {
                    fault = Some(error);
                    ControlFlow::Break(())
                }
            }
        };
        let count = list(visit);
        fault.map_or(Ok(count), Err)
    }
}
