//! Running a strategy: the context is made, trivial cases are settled, and the outcome is joined.

use super::{
    builder::Search,
    context::{Context, Extras},
    mode::Mode,
    table::Strategy,
};
use crate::{Error, Heuristic, Outcome, StateSpace, Stats, StopReason, Verdict};

type DynStrategy<'a, S, M> =
    &'a dyn Fn(&Context<'_, S, M>) -> Result<Verdict<<S as StateSpace>::Move>, StopReason>;

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Runs the strategy `T`, with values for any of its parameters. Where there is no heuristic,
    /// pass [`Zero`](crate::heuristic::Zero). `docs/writing-a-strategy.md` has an example.
    ///
    /// # Errors
    /// If `T` has no such parameter, or a value is out of its range.
    pub fn solve<T: Strategy>(
        &self,
        heuristic: &impl Heuristic<S>,
        parameters: &[(&str, f64)],
    ) -> Result<Outcome<S::Move>, Error> {
        let arguments = T::INFO.arguments(parameters.iter().copied())?;
        Ok(self.solve_in(Extras::of(&arguments), |context| T::solve(context, heuristic)))
    }

    /// Runs a strategy that reads no parameter.
    pub(crate) fn solve_by(
        &self,
        strategy: impl FnOnce(&Context<'_, S, M>) -> Result<Verdict<S::Move>, StopReason>,
    ) -> Outcome<S::Move> {
        self.solve_in(Extras::of(&[]), strategy)
    }

    /// [`solve_in`](Self::solve_in), compiled once for all strategies.
    pub(crate) fn solve_dyn(
        &self,
        extras: Extras<'_, S::Move>,
        strategy: DynStrategy<'_, S, M>,
    ) -> Outcome<S::Move> {
        self.solve_in(extras, strategy)
    }

    pub(crate) fn solve_in(
        &self,
        extras: Extras<'_, S::Move>,
        strategy: impl FnOnce(&Context<'_, S, M>) -> Result<Verdict<S::Move>, StopReason>,
    ) -> Outcome<S::Move> {
        let monitor = self.monitor();
        let context = Context::new(self.problem(&monitor), self.capabilities, extras);
        let result = context.problem.trivial_verdict().map_or_else(|| strategy(&context), Ok);
        // The solver is done, so its tables only count towards the peak.
        let _ = context.claim_tables();
        let outcome = match self.checked(Ok(context.conclude(result))) {
            Ok(outcome) => outcome,
            Err(reason) => {
                Outcome::new(Verdict::Stopped { reason, lower_bound: 0 }, Stats::default())
            }
        };
        Outcome { stats: monitor.stats(), ..outcome }
    }
}

impl<'a, S: StateSpace, M: Mode<S>> Context<'a, S, M> {
    /// A search of any space, nested in this run: it spends from the same limits, and adds to the
    /// same statistics. [Limits](Search::limits) of its own can only be tighter.
    ///
    /// # Errors
    /// If the [tables](Self::tables) in hand do not fit the memory limit.
    pub fn search<'b, T: StateSpace>(&self, space: &'b T) -> Result<Search<'b, T>, StopReason>
    where
        'a: 'b,
    {
        self.claim_tables()?;
        Ok(Search::new(space).nested_in(self.problem.monitor).prune(self.problem.skips_dead_ends))
    }
}
