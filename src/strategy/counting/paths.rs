//! The number of shortest paths to each state, a layer at a time.
//!
//! Under symmetry an entry counts the paths to all states of its class. Those states have
//! matching moves, so expanding one of them still counts real paths.

use indexmap::map::Slice;
use num_bigint::BigUint;

use super::tally::Tally;
use crate::{Meter, StateSpace, StopReason, run::Lease, store::HashedTable, strategy::Context};

pub(super) struct PathCounts<'a, S: StateSpace> {
    context: Context<'a, S>,
    /// The newest layer, after those older states that a successor could repeat.
    table: HashedTable<S::State, Tally>,
    layer_start: usize,
    depth: usize,
    meter: Meter<'a>,
    /// Pays for the newest layer's large tallies.
    lease: Lease,
}

impl<'a, S: StateSpace> PathCounts<'a, S> {
    pub(super) fn new(context: Context<'a, S>) -> Result<Self, StopReason> {
        let mut table = HashedTable::new(context.monitor);
        table.add(context.space, context.canonical(context.space.start()), Tally::Small(1))?;
        Ok(Self {
            context,
            table,
            layer_start: 0,
            depth: 0,
            meter: context.monitor.meter(),
            lease: context.monitor.lease(),
        })
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn layer(&self) -> &Slice<S::State, Tally> {
        &self.table.as_slice()[self.layer_start..]
    }

    /// The paths that end at a goal in the newest layer, if it has any.
    pub(super) fn to_goals(&self) -> Option<BigUint> {
        let goals = self.layer().iter().filter(|(state, _)| self.context.space.is_goal(state));
        goals.map(|(_, paths)| paths.exact()).reduce(|a, b| a + b)
    }

    pub(super) fn advance(&mut self) -> Result<(), StopReason> {
        let (context, space) = (self.context, self.context.space);
        if self.depth == context.monitor.depth_limit() {
            return Err(StopReason::Depth);
        }
        let (layer, mut children) = (self.layer_start..self.table.len(), Vec::new());
        for parent in layer.clone() {
            self.meter.expand()?;
            let state = self.table.state(parent);
            self.meter
                .generated(context.canonical_children(state, |it| children.push((it, parent))));
            if !context.is_full(&children, |(child, _)| child) && parent + 1 < layer.end {
                continue;
            }
            for (child, parent) in children.drain(..) {
                let (index, _) = self.table.add(space, child, Tally::Small(0))?;
                if index >= layer.end {
                    let paths = self.table[parent].clone();
                    let tally = self.table.value_mut(index);
                    self.lease.disown(tally.heap_bytes());
                    tally.add(&paths);
                    self.lease.own(tally.heap_bytes())?;
                }
            }
        }
        for parent in layer.clone() {
            let paths = std::mem::replace(self.table.value_mut(parent), Tally::Small(0));
            self.lease.disown(paths.heap_bytes());
        }
        let unneeded = space.shape().forgettable(&layer);
        self.table.forget_oldest(space, unneeded);
        (self.layer_start, self.depth) = (layer.end - unneeded, self.depth + 1);
        context.monitor.reached(self.depth as u64);
        Ok(())
    }
}
