//! Anytime search: beams of growing width, each skipping what cannot beat the best solution so far
//! (complete anytime beam search, Zhang 1998). No solution is cheaper than the least total that a
//! beam has dropped, so each also proves a lower bound, and one that drops nothing proves the
//! optimum. It uses only what a strategy outside this crate can.

use std::cell::RefCell;

use super::beam::{BeamSearch, Reopening};
use crate::{
    Heuristic, Outcome, Search, Solution, StateSpace, StopReason, Verdict,
    mode::Mode,
    search::{Context, Extras, Strategy, StrategyInfo},
};

const FIRST_WIDTH: usize = 16;
/// All earlier beams together then cost a third of the last.
const GROWTH: usize = 4;
/// A narrow beam can wander for ever, so it may go only this many layers for each unit of width.
const LAYERS_PER_WIDTH: usize = 16;

pub(crate) struct Anytime;

impl Strategy for Anytime {
    const INFO: StrategyInfo =
        StrategyInfo::new("anytime", "better and better solutions, until a limit or proof")
            .informed();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        let mut width = FIRST_WIDTH;
        loop {
            let mut beam = BeamSearch::new(context, heuristic, width, Reopening::IfCheaper)?;
            let ending = run(context, &mut beam, width.saturating_mul(LAYERS_PER_WIDTH));
            if context.best_cost().is_none() {
                context.keep_closest(&beam.nodes);
            }
            let is_at_limit = ending?;
            let Some(unseen) = beam.least_dropped.into_iter().chain(beam.least_in_layer()).min()
            else {
                return if context.best_cost().is_some() {
                    Ok(Verdict::Unsolvable)
                } else {
                    beam.exhausted()
                };
            };
            context.prove(unseen.min(context.best_cost().unwrap_or(u64::MAX)));
            if context.best_cost().is_some_and(|best| best <= unseen) {
                return Ok(Verdict::Unsolvable);
            }
            if is_at_limit && beam.least_dropped.is_none() {
                return Err(StopReason::Depth);
            }
            width = width.saturating_mul(GROWTH);
        }
    }
}

/// Advances until the beam runs dry, or is `most_layers` deep. Returns whether it ended at the
/// depth limit.
fn run<S: StateSpace, M: Mode<S>>(
    context: &Context<'_, S, M>,
    beam: &mut BeamSearch<'_, '_, S, M, impl Heuristic<S>>,
    most_layers: usize,
) -> Result<bool, StopReason> {
    while !beam.is_empty() && beam.depth < most_layers {
        let goal = match beam.advance() {
            Err(StopReason::Depth) => return Ok(true),
            goal => goal?,
        };
        if let Some(solution) = goal {
            let is_optimal = solution.optimal;
            context.improve(solution);
            if is_optimal {
                beam.abandon();
            }
        }
    }
    Ok(false)
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// The best that can be found within the limits: a quick solution first, then better ones,
    /// each passed to `report`, until the last is proven optimal or a limit is met. With one in
    /// hand the outcome is solved, and has a [lower bound](Outcome::lower_bound). Under a node
    /// limit it is the same on every run.
    ///
    /// ```
    /// let space = tremaux::from_weighted_fn(0_u64, |&n| [(n + 1, 1), (n + 7, 9)], |&n| n == 14);
    /// let mut costs = Vec::new();
    /// let left = space.heuristic(|n| n.abs_diff(14));
    /// let outcome = tremaux::Search::new(&space).anytime(&left, |found| costs.push(found.cost));
    /// assert_eq!((costs, outcome.lower_bound()), (vec![18, 16, 14], Some(14)));
    /// ```
    pub fn anytime(
        &self,
        heuristic: &impl Heuristic<S>,
        report: impl FnMut(&Solution<S::Move>),
    ) -> Outcome<S::Move> {
        let report = RefCell::new(report);
        let report = |solution: &Solution<S::Move>| report.borrow_mut()(solution);
        let extras = Extras { on_solution: Some(&report), ..Extras::of(&[]) };
        self.solve_in(extras, |context| Anytime::solve(context, heuristic))
    }
}
