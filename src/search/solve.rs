//! Running a strategy: the context is made, trivial cases are settled, and the outcome is joined.

use super::{
    builder::Search,
    context::{Context, Extras, ToStart},
    info::StrategyInfo,
    mode::{Mode, Shareable},
    strategy::Strategy,
};
use crate::{Error, Heuristic, Outcome, StateSpace, Stats, StopReason, Verdict};

type DynStrategy<'a, S, M> =
    &'a dyn Fn(&Context<'_, S, M>) -> Result<Verdict<<S as StateSpace>::Move>, StopReason>;

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Runs the strategy `T`, with values for any of its parameters. Where there is no heuristic,
    /// pass [`Zero`](crate::heuristic::Zero). `docs/writing-a-strategy.md` has an example.
    ///
    /// # Errors
    /// If `T` has no such parameter, a value is out of its range, or `T` needs backward moves and
    /// the search is not [`backward`](Self::backward).
    pub fn solve<T: Strategy>(
        &self,
        heuristic: &impl Heuristic<S>,
        parameters: &[(&str, f64)],
    ) -> Result<Outcome<S::Move>, Error> {
        self.solve_declared(&T::INFO, parameters, &|context| T::solve(context, heuristic))
    }

    /// [`solve`](Self::solve), for a strategy that may use [several threads](Strategy::solve_threaded).
    ///
    /// # Errors
    /// As for `solve`.
    pub fn solve_threaded<T: Strategy>(
        &self,
        heuristic: &(impl Heuristic<S, Memo: Send + Sync> + Sync),
        parameters: &[(&str, f64)],
    ) -> Result<Outcome<S::Move>, Error>
    where
        S: Shareable,
    {
        self.solve_declared(&T::INFO, parameters, &|context| T::solve_threaded(context, heuristic))
    }

    fn solve_declared(
        &self,
        info: &StrategyInfo,
        parameters: &[(&str, f64)],
        strategy: DynStrategy<'_, S, M>,
    ) -> Result<Outcome<S::Move>, Error> {
        let arguments = info.arguments(parameters.iter().copied())?;
        if info.needs_backward && self.capabilities.backward.is_none() {
            let cause =
                format!("{} needs backward moves: call `backward` on the search", info.name);
            return Err(Error::Refused(cause));
        }
        // The heuristic knows only of the space's own start.
        let to_start = self.to_start.as_ref().filter(|_| self.starts.is_none());
        let to_start =
            to_start.map(|it| ToStart { estimate: &*it.estimate, is_consistent: it.is_consistent });
        Ok(self.solve_dyn(Extras { to_start, ..Extras::of(&arguments) }, strategy))
    }

    /// Runs a strategy that reads no parameter.
    pub(crate) fn solve_by(
        &self,
        strategy: impl FnOnce(&Context<'_, S, M>) -> Result<Verdict<S::Move>, StopReason>,
    ) -> Outcome<S::Move> {
        self.solve_in(Extras::of(&[]), strategy)
    }

    /// [`solve_in`](Self::solve_in), compiled once for all strategies.
    #[inline(never)]
    pub(crate) fn solve_dyn(
        &self,
        extras: Extras<'_, S>,
        strategy: DynStrategy<'_, S, M>,
    ) -> Outcome<S::Move> {
        self.solve_in(extras, strategy)
    }

    pub(crate) fn solve_in(
        &self,
        extras: Extras<'_, S>,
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
