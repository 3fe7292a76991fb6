//! The cheapest known path to each state. With unit costs a path's cost is its length, so a
//! state takes eight bytes beyond its table entry.

use std::{iter, marker::PhantomData};

use crate::{
    StateSpace, StopReason,
    run::{Lease, Monitor},
    space::has_unit_costs,
    store::StateTable,
};

/// In `Link::moves`: the state has been expanded since its cost last fell.
const CLOSED: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct Link {
    /// A root is its own parent.
    parent: u32,
    moves: u32,
}

pub(super) struct Tree<S, T> {
    pub(super) states: T,
    links: Vec<Link>,
    /// Empty with unit costs.
    costs: Vec<u64>,
    lease: Lease,
    space: PhantomData<S>,
}

impl<S: StateSpace, T: StateTable<S>> Tree<S, T> {
    pub(super) fn new(monitor: &Monitor<'_>) -> Self {
        let (states, lease) = (T::new(monitor), monitor.lease());
        Self { states, links: Vec::new(), costs: Vec::new(), lease, space: PhantomData }
    }

    #[inline(always)]
    pub(super) fn cost(&self, node: u32) -> u64 {
        if has_unit_costs::<S>() { self.moves(node) as u64 } else { self.costs[node as usize] }
    }

    #[inline(always)]
    pub(super) fn moves(&self, node: u32) -> usize {
        (self.links[node as usize].moves & !CLOSED) as usize
    }

    /// Marks a node expanded. Returns false if it was already: its queue entry is stale.
    #[inline(always)]
    pub(super) fn close(&mut self, node: u32) -> bool {
        let moves = &mut self.links[node as usize].moves;
        std::mem::replace(moves, *moves | CLOSED) & CLOSED == 0
    }

    /// Records a path to `state` if it is the cheapest so far, and then returns its node, open.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        space: &S,
        state: S::State,
        parent: Option<u32>,
        cost: u64,
    ) -> Result<Option<u32>, StopReason> {
        let (node, is_new) = self.states.intern(space, state)?;
        if !is_new && cost >= self.cost(node) {
            return Ok(None);
        }
        let moves = parent.map_or(0, |parent| self.moves(parent) as u32 + 1);
        let link = Link { parent: parent.unwrap_or(node), moves };
        if is_new {
            self.lease.push(&mut self.links, link)?;
            if !has_unit_costs::<S>() {
                self.lease.push(&mut self.costs, cost)?;
            }
        } else {
            self.links[node as usize] = link;
            if !has_unit_costs::<S>() {
                self.costs[node as usize] = cost;
            }
        }
        Ok(Some(node))
    }

    /// The states from `node` up to its root, both included.
    pub(super) fn lineage(&self, space: &S, node: u32) -> Vec<S::State> {
        let parent =
            |&node: &u32| Some(self.links[node as usize].parent).filter(|&parent| parent != node);
        iter::successors(Some(node), parent)
            .map(|node| self.states.with_state(space, node, Clone::clone))
            .collect()
    }
}
