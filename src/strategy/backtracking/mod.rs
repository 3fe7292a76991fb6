//! Backtracking: one depth-first walk, which either copies states or changes one in place, and
//! which remembers as little as the question and the space's shape allow.

mod stepper;
mod walk;

use std::ops::ControlFlow;

pub(crate) use self::{
    stepper::{ByCopy, ByUndo, Stepper},
    walk::{Ending, Recall, Visit, Walk},
};
use super::Context;
use crate::{Shape, Solution, StateSpace, StopReason, Verdict, space::has_unit_costs};

type Run<S> = fn(Walk<'_, S>, Visit<'_, <S as StateSpace>::Move>) -> Result<Ending, StopReason>;

/// A way of stepping, chosen at run time so that it can be combined with any store.
pub(crate) struct Walker<S: StateSpace> {
    pub(crate) run: Run<S>,
    pub(crate) is_in_place: bool,
}

impl<S: StateSpace> Clone for Walker<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: StateSpace> Copy for Walker<S> {}

impl<S: StateSpace> Walker<S> {
    pub(crate) fn of<W: Stepper<S>>() -> Self {
        Self { run: walk::run::<S, W>, is_in_place: W::IS_IN_PLACE }
    }

    /// Whether a walk can do without a table of states. In place, a table's copies of the state
    /// would cost more than meeting some states twice.
    pub(crate) fn needs_no_table(self, space: &S) -> bool {
        space.shape() == Shape::Tree || self.is_in_place && space.shape().is_acyclic()
    }

    /// The first solution in move order.
    pub(crate) fn solve(self, context: Context<'_, S>) -> Verdict<S::Move> {
        let (limit, length) = (context.monitor.depth_limit(), context.space.solution_length());
        let at_least = length.unwrap_or(1);
        if at_least > limit {
            return context.stopped_before(at_least, StopReason::Depth);
        }
        let recall = match (self.needs_no_table(context.space), limit) {
            (true, _) => Recall::Nothing,
            (false, usize::MAX) => Recall::States,
            (false, _) => Recall::Depths,
        };
        let mut found = None;
        let ending = (self.run)(Walk::from_start(context, recall, limit), &mut |moves, cost| {
            let optimal = cost == 0 || has_unit_costs::<S>() && moves.len() == at_least;
            found = Some(Solution::new(moves.to_vec(), cost, optimal));
            ControlFlow::Break(())
        });
        match (found, ending) {
            (Some(solution), _) => Verdict::Solved(solution),
            (None, Ok(Ending::Cut)) if length.is_none() => {
                context.stopped_before(limit + 1, StopReason::Depth)
            }
            (None, Ok(_)) => Verdict::Unsolvable,
            (None, Err(reason)) => context.stopped_before(at_least, reason),
        }
    }

    /// Visits every solution that repeats no state.
    pub(crate) fn each_solution(
        self,
        context: Context<'_, S>,
        visit: Visit<'_, S::Move>,
    ) -> Result<(), StopReason> {
        let recall =
            if context.space.shape().is_acyclic() { Recall::Nothing } else { Recall::Path };
        match (self.run)(Walk::from_start(context, recall, context.monitor.depth_limit()), visit)? {
            Ending::Exhausted => Ok(()),
            Ending::Cut => Err(StopReason::Depth),
            Ending::Abandoned => Err(StopReason::Cancelled),
        }
    }

    /// Visits every solution of `length` moves, given that none is shorter.
    pub(crate) fn each_shortest(
        self,
        context: Context<'_, S>,
        length: usize,
        visit: Visit<'_, S::Move>,
    ) -> Result<(), StopReason> {
        let recall =
            if self.needs_no_table(context.space) { Recall::Nothing } else { Recall::Depths };
        match (self.run)(Walk::from_start(context, recall, length), visit)? {
            Ending::Exhausted | Ending::Cut => Ok(()),
            Ending::Abandoned => Err(StopReason::Cancelled),
        }
    }
}
