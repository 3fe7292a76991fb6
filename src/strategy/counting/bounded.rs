//! The shortest solutions, once their length is known and a heuristic can rule states out.

use super::paths::PathCounts;
use crate::{
    Count, Search, StateSpace,
    mode::Mode,
    search::{
        Estimate, SpaceGraph,
        walk::{DuplicateCheck, Ending, Visit, Walk},
    },
};

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    pub(crate) fn count_bounded(
        &self,
        estimate: Estimate<'_, S::State>,
        length: usize,
        enough: Option<u64>,
    ) -> Count {
        let (result, stats) = self.run(|problem| {
            let mut graph =
                SpaceGraph::<S, M::Encoding>::new(problem).with_estimate(Some(estimate));
            PathCounts::new(&mut graph, problem.monitor, problem.shape())?.count_of_length(length)
        });
        self.counted(result.into(), enough, stats)
    }

    pub(crate) fn list_bounded(
        &self,
        estimate: Estimate<'_, S::State>,
        most_moves: usize,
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
