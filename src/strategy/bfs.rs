//! Breadth-first search for any state. The order in which a table first saw its states is the queue.

use std::{iter, ops::Range};

use super::Context;
use crate::{
    Meter, StateSpace, StopReason, Verdict,
    space::{census_shape, has_unit_costs},
    store::{AsState, CompactTable, Form, HashedTable, Sought},
};

pub(crate) fn solve<S: StateSpace>(context: Context<'_, S>) -> Verdict<S::Move> {
    let mut depth = 0;
    let mut search = || {
        let (mut reached, mut meter) = (Reached::new(context)?, context.monitor.meter());
        let mut layer = 0..1;
        while !layer.is_empty() {
            if depth == context.monitor.depth_limit() {
                return Err(StopReason::Depth);
            }
            if let Some(goal) = reached.expand(&mut meter, layer.clone())? {
                return Ok(reached.path_to(goal));
            }
            (layer, depth) = (layer.end..reached.len(), depth + 1);
            context.monitor.reached(depth as u64);
        }
        Ok(Verdict::Unsolvable)
    };
    search().unwrap_or_else(|reason| context.stopped_before(depth + 1, reason))
}

/// Pushes the size of each finished layer, and forgets the layers that the space's shape allows.
pub(crate) fn census<S: StateSpace>(
    context: Context<'_, S>,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    let (mut meter, mut lease) = (context.monitor.meter(), context.monitor.lease());
    let mut states = HashedTable::new(context.monitor);
    states.add(context.space, context.canonical(context.space.start()), ())?;
    let (mut layer, mut children) = (0..1, Vec::new());
    while !layer.is_empty() {
        context.monitor.reached(sizes.len() as u64);
        lease.push(sizes, layer.len() as u64)?;
        if sizes.len() > context.monitor.depth_limit() {
            return Err(StopReason::Depth);
        }
        for parent in layer.clone() {
            meter.expand()?;
            let state = states.state(parent);
            meter.generated(context.canonical_children(state, |child| children.push(child)));
            if context.is_full(&children, |child| child) || parent + 1 == layer.end {
                children
                    .drain(..)
                    .try_for_each(|it| states.add(context.space, it, ()).map(drop))?;
            }
        }
        let unneeded = census_shape(context.space, context.uses_symmetry).forgettable(&layer);
        states.forget_oldest(context.space, unneeded);
        layer = layer.end - unneeded..states.len();
    }
    Ok(())
}

/// Each state so far, with the number of the state that it was first reached from.
pub(super) struct Reached<'a, S: StateSpace> {
    context: Context<'a, S>,
    parents: CompactTable<S, AsState, u32>,
    batch: Vec<(S::State, u32)>,
    hashes: Vec<u32>,
}

impl<'a, S: StateSpace> Reached<'a, S> {
    /// Only the start.
    pub(super) fn new(context: Context<'a, S>) -> Result<Self, StopReason> {
        let mut parents = CompactTable::new(context.monitor);
        parents.add(
            context.space,
            Sought::new(context.space, context.canonical(context.space.start())),
            0,
        )?;
        Ok(Self { context, parents, batch: Vec::new(), hashes: Vec::new() })
    }

    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Adds the successors of the states numbered `parents`, up to the first goal.
    pub(super) fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        parents: Range<usize>,
    ) -> Result<Option<u32>, StopReason> {
        let context = self.context;
        for parent in parents.start as u32..parents.end as u32 {
            if let Err(reason) = meter.expand() {
                return self.add_batch()?.ok_or(reason).map(Some);
            }
            meter.generated(self.parents.with_state(context.space, parent, |state| {
                context.canonical_children(
                    state,
                    #[inline(always)]
                    |child| self.batch.push((child, parent)),
                )
            }));
            if context.is_full(&self.batch, |(child, _)| child)
                && let Some(goal) = self.add_batch()?
            {
                return Ok(Some(goal));
            }
        }
        self.add_batch()
    }

    fn add_batch(&mut self) -> Result<Option<u32>, StopReason> {
        let (space, parents) = (self.context.space, &mut self.parents);
        self.hashes.clear();
        self.hashes.extend(self.batch.iter().map(|(child, _)| <AsState as Form<S>>::hash(child)));
        parents.prefetch(self.hashes.iter().copied());
        for ((stored, parent), &hash) in self.batch.drain(..).zip(&self.hashes) {
            let (number, is_new) = parents.add(space, Sought { stored, hash }, parent)?;
            if is_new && parents.with_state(space, number, |state| space.is_goal(state)) {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    fn path_to(&self, goal: u32) -> Verdict<S::Move> {
        let back = iter::successors(Some(goal), |&number| Some(self.parents[number]));
        let path: Vec<_> = back.take_while(|&number| number != 0).collect();
        let state = |number| self.parents.with_state(self.context.space, number, Clone::clone);
        self.context.follow(path.into_iter().rev().map(state), has_unit_costs::<S>())
    }
}
