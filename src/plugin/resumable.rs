//! An instance's iterative deepening, with checkpoints or across machines.

use super::{
    answer::Answer,
    instance::Instance,
    request::Request,
    strategies::{BlindLoop, Code, InformedLoop},
};
use crate::{
    Error, Storage,
    resumable::{Resumable, fingerprint},
    strategy::idastar::{IDASTAR, IDDFS},
};

impl Instance {
    /// [`solve`](Self::solve), as [`Search::idastar_in`](crate::Search::idastar_in) does it. If the
    /// request chooses nothing, the strategy is `idastar` where there is a heuristic, and otherwise
    /// `iddfs`.
    ///
    /// # Errors
    /// As for those two, and if the request comes to any other strategy.
    pub fn solve_in(&self, request: &Request, storage: &Storage) -> Result<Answer<'_>, Error> {
        let by_cost = IDASTAR.name;
        let by_moves = IDDFS.name;
        let mut request = request.clone();
        if request.strategy.is_none() && request.parameters.is_empty() {
            request =
                request.strategy(if self.heuristics().is_empty() { by_moves } else { by_cost });
        }
        let choice = self.choose(&request)?;
        if !matches!(
            choice.code,
            Code::Informed(InformedLoop::IdaStar) | Code::Blind(BlindLoop::Iddfs)
        ) {
            return Err(Error::Refused(format!(
                "{} cannot resume or span machines; {by_cost} and {by_moves} can",
                choice.info.name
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
            by_moves: choice.info.name == by_moves,
            has_costs: self.menu.has_costs,
            prunes: !request.keeps_all,
            heuristic: choice.estimate.name(),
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
