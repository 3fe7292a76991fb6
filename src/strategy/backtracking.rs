//! Backtracking: one depth-first walk, which remembers as little as the space's shape allows.

use std::ops::ControlFlow;

use super::astar::dijkstra;
use crate::{
    Outcome, Search, Solution, StateSpace, StopReason, Verdict,
    mode::Mode,
    search::{
        Context, StrategyInfo,
        walk::{DuplicateCheck, Ending, Walk},
    },
    space::has_unit_costs,
};

pub(crate) const BACKTRACKING: StrategyInfo =
    StrategyInfo::new("backtracking", "the first solution in move order").blind();

pub(crate) fn backtracking<S: StateSpace>(
    context: &Context<'_, S, impl Mode<S>>,
) -> Result<Verdict<S::Move>, StopReason> {
    let problem = context.problem;
    let walker = context.capabilities.walker();
    let most_moves = problem.monitor.depth_limit();
    let length = problem.solution_length();
    let at_least = length.unwrap_or(1);
    if at_least > most_moves {
        return Ok(problem.stopped_before(at_least, StopReason::Depth));
    }
    let mut check = if walker.needs_no_table(problem) {
        DuplicateCheck::Nothing
    } else {
        context.note_table();
        DuplicateCheck::States
    };
    loop {
        let mut found = None;
        let ending = (walker.run)(
            Walk { problem, root: None, check, most_moves, estimate: None },
            &mut |solution| {
                let optimal =
                    solution.cost == 0 || has_unit_costs::<S>() && solution.moves.len() == at_least;
                found = Some(Solution { optimal, ..solution.clone() });
                ControlFlow::Break(())
            },
        );
        // A state that was first met on too long or too costly a path may yet lead to a goal.
        // Entering states again is slow, so that is tried only when the first walk has failed.
        check = match (found, ending, check) {
            (Some(solution), ..) => return Ok(Verdict::Solved(solution)),
            (_, Err(reason), _) => return Ok(problem.stopped_before(at_least, reason)),
            (
                _,
                Ok(Ending { overflowed: true, .. }),
                DuplicateCheck::States | DuplicateCheck::Depths,
            ) => {
                // Only the cheapest path to each state is sure to fit in 64 bits.
                return dijkstra(context);
            }
            (_, Ok(Ending { overflowed: true, .. }), _) => {
                return Err(StopReason::CostOverflow);
            }
            (_, Ok(Ending { was_cut: true, .. }), DuplicateCheck::States) => DuplicateCheck::Depths,
            (_, Ok(Ending { was_cut: true, .. }), _) if length.is_none() => {
                return Ok(problem.stopped_before(most_moves + 1, StopReason::Depth));
            }
            (_, Ok(_), _) => return Ok(Verdict::Unsolvable),
        };
    }
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Depth-first search: the first solution in move order, which may be long. It remembers the
    /// states that it has met, unless the space is a tree, or is acyclic and searched in place.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 3], |&n| n == 100);
    /// let solution = tremaux::Search::new(&space).backtracking().into_solution().unwrap();
    /// assert_eq!((solution.cost, solution.optimal), (99, false));
    /// ```
    pub fn backtracking(&self) -> Outcome<S::Move> {
        self.solve_by(backtracking)
    }
}
