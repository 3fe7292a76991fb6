//! The shortest solutions, once their length is known. A state is dropped if its estimate shows
//! that it is on none, which leaves a small part of each layer.

use num_bigint::BigUint;

use super::paths::PathCounts;
use crate::{
    Count, Search, StateSpace, StopReason,
    mode::Mode,
    search::walk::{DuplicateCheck, Ending, Visit, Walk},
};

/// An estimate of the moves to a goal, and the number of moves in a shortest solution.
type Bound<'a, State> = (&'a dyn Fn(&State) -> u64, usize);

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    pub(crate) fn count_bounded(
        &self,
        (estimate, length): Bound<'_, S::State>,
        enough: Option<u64>,
    ) -> Count {
        let (result, stats) = self.run(|problem| -> Result<_, StopReason> {
            let mut paths = PathCounts::new(problem)?;
            for left in (0..length as u64).rev() {
                paths.advance_where(Some(&|state| estimate(state) <= left))?;
            }
            Ok(paths.to_goals().unwrap_or_default())
        });
        let solutions = result.clone().unwrap_or(BigUint::ZERO);
        self.counted(solutions, enough, result.map(drop), stats)
    }

    pub(crate) fn list_bounded(
        &self,
        (estimate, most_moves): Bound<'_, S::State>,
        visit: Visit<'_, S::Move>,
    ) -> Count {
        self.list(visit, &|problem, visit| {
            let check = DuplicateCheck::Depths;
            let walk = Walk { problem, root: None, check, most_moves, estimate: Some(estimate) };
            let ending = (self.capabilities.walker().run)(walk, visit)?;
            Ok(Ending { was_cut: false, ..ending })
        })
    }
}
