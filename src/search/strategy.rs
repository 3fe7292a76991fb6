//! The trait that a search algorithm implements.

use super::{
    context::Context,
    info::StrategyInfo,
    mode::{Mode, Shareable},
};
use crate::{Heuristic, StateSpace, StopReason, Verdict};

/// A search algorithm, written once for every space and heuristic. `docs/writing-a-strategy.md`
/// has worked examples.
pub trait Strategy: 'static {
    /// Its name, help, parameters and needs.
    const INFO: StrategyInfo;

    /// Searches. No start is a goal, since the engine settles that case itself.
    ///
    /// # Errors
    /// If a limit is met. The outcome is then [stopped](Verdict::Stopped), with the bound that was
    /// [proven](Context::prove), or else solved by the best solution [so far](Context::improve).
    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason>;

    /// [`solve`](Self::solve), where threads can share the space and the heuristic, as they can in
    /// every plugin. A parallel strategy overrides this, and calls [`Context::in_parallel`].
    ///
    /// # Errors
    /// As for `solve`.
    fn solve_threaded<S: Shareable>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &(impl Heuristic<S, Memo: Send + Sync> + Sync),
    ) -> Result<Verdict<S::Move>, StopReason> {
        Self::solve(context, heuristic)
    }
}
