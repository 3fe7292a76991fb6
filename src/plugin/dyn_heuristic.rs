//! A heuristic behind an object-safe trait, called once a search and not once a state.

use super::{
    answer::Answer,
    erased::{DynMove, DynState},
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
    /// The estimate for `origin`, updated along `path`.
    fn estimate(&self, origin: &DynState, path: &[(&DynMove, &DynState)]) -> u64;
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

    fn estimate(&self, origin: &DynState, path: &[(&DynMove, &DynState)]) -> u64 {
        let (space, heuristic) = (&self.rules.space, &self.heuristic);
        let update = |(_, memo), &(step, child): &(&DynMove, &DynState)| {
            heuristic.update(space, &memo, step.typed(), child.typed())
        };
        path.iter().fold(heuristic.estimate(space, origin.typed()), update).0
    }

    fn audit(&self, state: &DynState) -> Audit {
        self.heuristic.audit(&self.rules.space, state.typed())
    }
}
