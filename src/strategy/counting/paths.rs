//! The number of shortest paths to each state, a layer at a time.
//!
//! Under symmetry an entry counts the paths to all states of its class. Those states have
//! matching moves, so expanding one of them still counts real paths.

use indexmap::map::Slice;
use num_bigint::BigUint;

use super::tally::Tally;
use crate::{
    Lease, StateSpace, StopReason,
    search::{Edge, Layers, Problem},
};

type Filter<'a, State> = &'a dyn Fn(&State) -> bool;

pub(super) struct PathCounts<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    layers: Layers<'a, S, Tally>,
    /// Pays for the newest layer's large tallies.
    lease: Lease,
}

impl<'a, S: StateSpace> PathCounts<'a, S> {
    pub(super) fn new(problem: Problem<'a, S>) -> Result<Self, StopReason> {
        let layers = Layers::new(problem, |paths: &mut Tally| paths.add(&Tally::Small(1)))?;
        Ok(Self { problem, layers, lease: problem.monitor.lease() })
    }

    pub(super) fn depth(&self) -> usize {
        self.layers.depth
    }

    pub(super) fn layer(&self) -> &Slice<S::State, Tally> {
        &self.layers.table.as_slice()[self.layers.layer.clone()]
    }

    /// The paths that end at a goal in the newest layer, if it has any.
    pub(super) fn to_goals(&self) -> Option<BigUint> {
        let mut total = None;
        for (state, paths) in self.layer() {
            if self.problem.space.is_goal(state) {
                total.get_or_insert_with(Tally::default).add(paths);
            }
        }
        total.as_ref().map(Tally::exact)
    }

    pub(super) fn advance(&mut self) -> Result<(), StopReason> {
        self.advance_where(None)
    }

    pub(super) fn advance_where(
        &mut self,
        wanted: Option<Filter<'_, S::State>>,
    ) -> Result<(), StopReason> {
        if self.depth() == self.problem.monitor.depth_limit() {
            return Err(StopReason::Depth);
        }
        let parents = self.layers.layer.clone();
        let mut lease = self.lease.sibling();
        let wanted = |state: &_| wanted.is_none_or(|wanted| wanted(state));
        self.layers.advance(wanted, |table, Edge { parent, child }| {
            match child >= parents.end {
                true => {
                    let paths = table[parent].clone();
                    table.value_mut(child).add_within(&paths, &mut lease)
                }
                false => Ok(()),
            }
        })?;
        // Any of the parents that are still in the table stand just before the new layer.
        let end = self.layers.layer.start;
        for parent in end.saturating_sub(parents.len())..end {
            *self.layers.table.value_mut(parent) = Tally::default();
        }
        self.lease = lease;
        Ok(())
    }
}
