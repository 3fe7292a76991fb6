//! An instance's iterative deepening, with checkpoints or across machines.

use super::{answer::Answer, instance::Instance, request::Request};
use crate::{
    Error, Storage,
    external::{Resumable, fingerprint},
    strategy::RESUMABLE,
};

impl Instance {
    /// [`solve`](Self::solve), as [`Search::idastar_in`](crate::Search::idastar_in) does it. If the
    /// request chooses nothing, the strategy is `idastar` where there is a heuristic, and otherwise
    /// `iddfs`.
    ///
    /// # Errors
    /// As for those two, and if the request comes to any other strategy.
    pub fn solve_in(&self, request: &Request, storage: &Storage) -> Result<Answer<'_>, Error> {
        let [by_cost, by_moves] = RESUMABLE;
        let mut request = request.clone();
        if request.strategy.is_none() && request.parameters.is_empty() {
            request =
                request.strategy(if self.heuristics().is_empty() { by_moves } else { by_cost });
        }
        let choice = self.choose(&request)?;
        if !RESUMABLE.contains(&choice.strategy) {
            return Err(Error::Refused(format!(
                "{} cannot resume or span machines; {by_cost} and {by_moves} can",
                choice.strategy
            )));
        }
        let space = self.typed.erased().space;
        let fingerprint = fingerprint(
            space.start(),
            &|state, emit| {
                space.successors(state, &mut |step, child| emit(child, space.cost(state, &step)))
            },
            &|state, hasher| {
                hasher.write(space.state_text(state).as_bytes());
                space.is_goal(state)
            },
        );
        let resumable = Resumable {
            storage: &self.named(storage),
            limits: &request.limits,
            by_moves: choice.strategy == by_moves,
            has_costs: self.menu.has_costs,
            prunes: !request.keeps_all,
            heuristic: choice.heuristic,
            fingerprint,
        };
        resumable.run(
            &mut |limits, tasks| {
                self.solve(&Request { limits, tasks: Some(tasks), ..request.clone() })
            },
            |answer| &mut answer.outcome,
        )
    }
}
