//! A heuristic behind an object-safe trait, called once a search and not once a state.

use super::{
    answer::Answer,
    boxed::{DynMove, DynState},
    menu::Choice,
    notation::Notation,
    request::{By, Request},
    rules::{Question, Rules},
};
use crate::{
    Count, Error, Heuristic,
    heuristic::Audit,
    mode::ModeWith,
    search::{Extras, Solve},
};

/// A heuristic that has been made for an instance, with the strategies that are compiled for it.
pub(crate) trait DynHeuristic<'a> {
    fn solve(&self, choice: &Choice, request: &Request) -> Result<Answer<'a>, Error>;
    fn ask(&self, request: &Request, question: (By, Question<'_>)) -> Result<Count, Error>;
    /// Counts or lists the solutions of `length` moves, where none is shorter: depth-first if it
    /// `deepens`, and otherwise with a table of states.
    fn ask_shortest(
        &self,
        request: &Request,
        question: Question<'_>,
        length: u64,
        deepens: bool,
    ) -> Result<Count, Error>;
    /// The estimate for `origin`, updated along `path`.
    fn estimate(&self, origin: &DynState, path: &[(&DynMove, &DynState)]) -> u64;
    /// The same as IDA* gets it, without batches and with them, with `bound` on the last move.
    fn bounded(&self, origin: &DynState, path: &[(&DynMove, &DynState)], bound: u64) -> [u64; 2];
    fn audit(&self, state: &DynState) -> Audit;
}

pub(super) struct TypedHeuristic<'a, S: Notation, M, H> {
    pub(super) rules: &'a Rules<S>,
    pub(super) name: &'static str,
    pub(super) heuristic: H,
    pub(super) find: fn(&str) -> Option<Solve<S, M, H>>,
}

impl<'a, S: Notation, H: Heuristic<S>, M: ModeWith<S, H>> DynHeuristic<'a>
    for TypedHeuristic<'a, S, M, H>
{
    fn solve(&self, choice: &Choice, request: &Request) -> Result<Answer<'a>, Error> {
        let solve = (self.find)(choice.strategy).expect("the menu offers only what the table has");
        let search = self.rules.search::<M>(request);
        let outcome = search
            .solve_dyn(Extras::of(&choice.arguments), &|context| solve(context, &self.heuristic));
        self.rules.answer(choice, outcome)
    }

    fn ask(&self, request: &Request, question: (By, Question<'_>)) -> Result<Count, Error> {
        let estimate = |state: &S::State| self.heuristic.estimate(&self.rules.space, state).0;
        self.rules.ask::<M>(request, question, Some(self.name), Some(&estimate))
    }

    fn ask_shortest(
        &self,
        request: &Request,
        question: Question<'_>,
        length: u64,
        deepens: bool,
    ) -> Result<Count, Error> {
        let search = self.rules.search::<M>(request);
        let heuristic = &self.heuristic;
        let estimate = |state: &S::State| heuristic.estimate(&self.rules.space, state).0;
        let bound = (&estimate as _, length as usize);
        match question {
            Question::Count(enough) if deepens => {
                Ok(search.count_within(heuristic, length, enough))
            }
            Question::Count(enough) => Ok(search.count_bounded(bound, enough)),
            Question::Each(visit) => {
                self.rules.list(Some(self.name), true, visit, &mut |visit| match deepens {
                    true => search.list_within(heuristic, length, visit),
                    false => search.list_bounded(bound, visit),
                })
            }
        }
    }

    fn bounded(&self, origin: &DynState, path: &[(&DynMove, &DynState)], bound: u64) -> [u64; 2] {
        let space = &self.rules.space;
        let heuristic = &self.heuristic;
        let mut single = heuristic.estimate(space, origin.typed());
        let mut batched = single.clone();
        for (moves, (step, child)) in (1..).zip(path) {
            let step = step.typed();
            let child = child.typed();
            let bound = if moves == path.len() { bound } else { u64::MAX };
            single = heuristic.update_within(space, &single.1, step, child, bound);
            heuristic.locate(space, &mut batched.1, step, child);
            batched.0 = heuristic.look_up(space, &mut batched.1, step, child, bound);
        }
        [single.0, batched.0]
    }

    fn estimate(&self, origin: &DynState, path: &[(&DynMove, &DynState)]) -> u64 {
        let space = &self.rules.space;
        let heuristic = &self.heuristic;
        let update = |(_, memo), &(step, child): &(&DynMove, &DynState)| {
            heuristic.update(space, &memo, step.typed(), child.typed())
        };
        path.iter().fold(heuristic.estimate(space, origin.typed()), update).0
    }

    fn audit(&self, state: &DynState) -> Audit {
        self.heuristic.audit(&self.rules.space, state.typed())
    }
}
