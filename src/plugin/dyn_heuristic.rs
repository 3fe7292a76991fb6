//! A heuristic behind an object-safe trait, with the loops that are compiled for it.

use std::marker::PhantomData;

use super::{
    answer::Answer,
    choice::Choice,
    notation::Notation,
    request::{By, Request},
    rules::{Question, Rules},
    strategies::InformedLoop,
    value::{DynMemo, DynMove, DynState},
};
use crate::{
    Count, Error, Heuristic, Meter, StopReason,
    heuristic::Audit,
    mode::ModeWith,
    search::Extras,
    strategy::{Strategy, anytime::Anytime, astar::astar, beam::Beam, idastar::idastar},
};

/// [`Heuristic`], method for method, on erased states.
pub(crate) trait DynHeuristic: Sync {
    fn estimate(&self, state: &DynState) -> (u64, DynMemo);
    fn value(&self, state: &DynState) -> u64;
    fn update(&self, memo: &DynMemo, step: &DynMove, child: &DynState) -> (u64, DynMemo);
    fn update_within(
        &self,
        memo: &DynMemo,
        step: &DynMove,
        child: &DynState,
        bound: u64,
    ) -> (u64, DynMemo);
    /// `locate` and then `look_up`, as a batch calls them.
    fn look_up(&self, memo: &mut DynMemo, step: &DynMove, child: &DynState, bound: u64) -> u64;
    fn look_ahead(
        &self,
        state: &DynState,
        previous: Option<&DynMove>,
        bound: u64,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason>;
    fn is_consistent(&self) -> bool;
    fn is_incremental(&self) -> bool;
    fn audit(&self, state: &DynState) -> Audit;
}

/// A heuristic that has been made for an instance.
pub(crate) trait MadeHeuristic<'a>: DynHeuristic {
    fn summary(&self) -> Option<String>;

    /// Runs a loop that is compiled for this heuristic.
    fn run(
        &self,
        code: InformedLoop,
        choice: &Choice,
        request: &Request,
    ) -> Result<Answer<'a>, Error>;

    /// Counts or lists the cheapest solutions.
    fn ask_cheapest(&self, request: &Request, question: Question<'_>) -> Result<Count, Error>;

    /// Counts or lists the solutions of `length` moves, where none is shorter. A search that is not
    /// `depth_first` keeps a table of states.
    fn ask_shortest(
        &self,
        request: &Request,
        question: Question<'_>,
        length: u64,
        depth_first: bool,
    ) -> Result<Count, Error>;
}

/// A heuristic that can be used on any thread, as each of a plugin's must be.
pub trait SharedHeuristic<S: Notation>: Heuristic<S, Memo: Send + Sync> + Sync + 'static {}

impl<S: Notation, H: Heuristic<S, Memo: Send + Sync> + Sync + 'static> SharedHeuristic<S> for H {}

pub(super) struct TypedHeuristic<'a, S: Notation, M, H> {
    rules: &'a Rules<S>,
    name: &'static str,
    heuristic: H,
    mode: PhantomData<fn() -> M>,
}

impl<'a, S: Notation, M, H> TypedHeuristic<'a, S, M, H> {
    pub(super) fn new(rules: &'a Rules<S>, name: &'static str, heuristic: H) -> Self {
        Self { rules, name, heuristic, mode: PhantomData }
    }
}

impl<S: Notation, M, H: SharedHeuristic<S>> DynHeuristic for TypedHeuristic<'_, S, M, H> {
    fn estimate(&self, state: &DynState) -> (u64, DynMemo) {
        let (estimate, memo) = self.heuristic.estimate(&self.rules.space, state.typed());
        (estimate, DynMemo::new(memo))
    }

    fn value(&self, state: &DynState) -> u64 {
        self.heuristic.value(&self.rules.space, state.typed())
    }

    fn update(&self, memo: &DynMemo, step: &DynMove, child: &DynState) -> (u64, DynMemo) {
        let (estimate, memo) =
            self.heuristic.update(&self.rules.space, memo.typed(), step.typed(), child.typed());
        (estimate, DynMemo::new(memo))
    }

    fn update_within(
        &self,
        memo: &DynMemo,
        step: &DynMove,
        child: &DynState,
        bound: u64,
    ) -> (u64, DynMemo) {
        let space = &self.rules.space;
        let (estimate, memo) =
            self.heuristic.update_within(space, memo.typed(), step.typed(), child.typed(), bound);
        (estimate, DynMemo::new(memo))
    }

    fn look_up(&self, memo: &mut DynMemo, step: &DynMove, child: &DynState, bound: u64) -> u64 {
        let space = &self.rules.space;
        let memo = memo.typed_mut();
        self.heuristic.locate(space, memo, step.typed(), child.typed());
        self.heuristic.look_up(space, memo, step.typed(), child.typed(), bound)
    }

    fn look_ahead(
        &self,
        state: &DynState,
        previous: Option<&DynMove>,
        bound: u64,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        let previous = previous.map(DynMove::typed);
        self.heuristic.look_ahead(&self.rules.space, state.typed(), previous, bound, meter)
    }

    fn is_consistent(&self) -> bool {
        self.heuristic.is_consistent()
    }

    fn is_incremental(&self) -> bool {
        self.heuristic.is_incremental()
    }

    fn audit(&self, state: &DynState) -> Audit {
        self.heuristic.audit(&self.rules.space, state.typed())
    }
}

impl<'a, S: Notation, M: ModeWith<S, H>, H: SharedHeuristic<S>> MadeHeuristic<'a>
    for TypedHeuristic<'a, S, M, H>
{
    fn summary(&self) -> Option<String> {
        self.heuristic.summary()
    }

    fn run(
        &self,
        code: InformedLoop,
        choice: &Choice,
        request: &Request,
    ) -> Result<Answer<'a>, Error> {
        let search = self.rules.search::<M>(request);
        let outcome = search.solve_dyn(Extras::of(&choice.arguments), &|context| match code {
            InformedLoop::AStar => astar(context, &self.heuristic),
            InformedLoop::IdaStar => idastar(context, &self.heuristic),
            InformedLoop::Beam => Beam::solve(context, &self.heuristic),
            InformedLoop::Anytime => Anytime::solve(context, &self.heuristic),
        });
        self.rules.answer(choice, outcome)
    }

    fn ask_cheapest(&self, request: &Request, question: Question<'_>) -> Result<Count, Error> {
        let estimate = |state: &S::State| self.heuristic.value(&self.rules.space, state);
        self.rules.ask::<M>(request, By::Cost, question, Some(self.name), &estimate)
    }

    fn ask_shortest(
        &self,
        request: &Request,
        question: Question<'_>,
        length: u64,
        depth_first: bool,
    ) -> Result<Count, Error> {
        let search = self.rules.search::<M>(request);
        let heuristic = &self.heuristic;
        let estimate = |state: &S::State| heuristic.value(&self.rules.space, state);
        match question {
            Question::Count(enough) if depth_first => {
                Ok(search.count_within(heuristic, length, enough))
            }
            Question::Count(enough) => Ok(search.count_bounded(&estimate, length as usize, enough)),
            Question::Each(visit) => {
                self.rules.list(Some(self.name), true, visit, &mut |visit| match depth_first {
                    true => search.list_within(heuristic, length, visit),
                    false => search.list_bounded(&estimate, length as usize, visit),
                })
            }
        }
    }
}

/// A heuristic towards the start, made for an instance.
pub(crate) struct MadeToStart<'a> {
    pub(crate) estimate: Box<dyn Fn(&DynState) -> u64 + Sync + 'a>,
    pub(crate) is_consistent: bool,
}
