//! A heuristic behind an object-safe trait, called once a search and not once a state.

use super::{Notation, Request};
use crate::{Heuristic, Outcome, Search, heuristic::Audit, mode::ModeWith};

const DEFAULT_WIDTH: usize = 1_000;

/// A heuristic of any type, with the strategies that are compiled for it.
pub(crate) trait Guide<S: Notation, M> {
    fn solve(
        &self,
        search: &Search<'_, S, M>,
        strategy: &str,
        request: &Request,
    ) -> Outcome<S::Move>;
    /// The estimate for `origin`, updated along `path`.
    fn estimate(&self, space: &S, origin: &S::State, path: &[(&S::Move, &S::State)]) -> u64;
    fn audit(&self, space: &S, state: &S::State) -> Audit;
}

pub(crate) struct Guided<H>(pub(crate) H);

impl<S: Notation, H: Heuristic<S>, M: ModeWith<S, H>> Guide<S, M> for Guided<H> {
    fn solve(
        &self,
        search: &Search<'_, S, M>,
        strategy: &str,
        request: &Request,
    ) -> Outcome<S::Move> {
        match strategy {
            "idastar" => search.idastar(&self.0),
            "beam" => search.beam(&self.0, request.width.unwrap_or(DEFAULT_WIDTH)),
            _ => search.weighted_astar(&self.0, request.weight.unwrap_or(1.0)),
        }
    }

    fn estimate(&self, space: &S, origin: &S::State, path: &[(&S::Move, &S::State)]) -> u64 {
        let update = |(_, memo), &(step, child): &_| self.0.update(space, &memo, step, child);
        path.iter().fold(self.0.estimate(space, origin), update).0
    }

    fn audit(&self, space: &S, state: &S::State) -> Audit {
        self.0.audit(space, state)
    }
}
