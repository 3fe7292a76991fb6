//! The cheapest known path to each state. With unit costs a path's cost is its length, so a
//! state takes eight bytes beyond its table entry.

use std::iter;

use crate::{
    StateSpace, StopReason,
    run::{Lease, Monitor},
    space::has_unit_costs,
    store::{CompactTable, Form, Sought},
    strategy::Context,
};

/// In `Link::moves`: the state has been expanded since its cost last fell.
const CLOSED: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// A root is its own parent.
    parent: u32,
    moves: u32,
}

/// A node as it was when it was expanded.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    node: u32,
    moves: u32,
}

pub(super) struct Tree<S: StateSpace, F: Form<S>> {
    pub(super) states: CompactTable<S, F, Link>,
    /// Empty with unit costs.
    costs: Vec<u64>,
    lease: Lease,
}

impl<S: StateSpace, F: Form<S>> Tree<S, F> {
    pub(super) fn new(monitor: &Monitor<'_>) -> Self {
        Self { states: CompactTable::new(monitor), costs: Vec::new(), lease: monitor.lease() }
    }

    #[inline(always)]
    pub(super) fn cost(&self, node: u32) -> u64 {
        if has_unit_costs::<S>() { self.moves(node) as u64 } else { self.costs[node as usize] }
    }

    #[inline(always)]
    pub(super) fn moves(&self, node: u32) -> usize {
        (self.states[node].moves & !CLOSED) as usize
    }

    #[inline(always)]
    pub(super) fn origin(&self, node: u32) -> Origin {
        Origin { node, moves: self.moves(node) as u32 }
    }

    /// Loads these nodes together, ahead of their use.
    #[inline(always)]
    pub(super) fn prefetch(&self, nodes: impl Iterator<Item = u32>) {
        std::hint::black_box(
            nodes.fold(0, |all, node| all | self.cost(node) | self.moves(node) as u64),
        );
    }

    /// Marks a node expanded. Returns false if it was already: its queue entry is stale.
    #[inline(always)]
    pub(super) fn close(&mut self, node: u32) -> bool {
        let moves = &mut self.states[node].moves;
        std::mem::replace(moves, *moves | CLOSED) & CLOSED == 0
    }

    /// Records a path to `state` if it is the cheapest so far, and then returns its node, open.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        space: &S,
        state: Sought<S, F>,
        origin: Option<Origin>,
        cost: u64,
    ) -> Result<Option<u32>, StopReason> {
        let (node, is_new) = self.states.add(space, state, Link { parent: 0, moves: 0 })?;
        if !is_new && cost >= self.cost(node) {
            return Ok(None);
        }
        self.states[node] = match origin {
            Some(Origin { node: parent, moves }) => Link { parent, moves: moves + 1 },
            None => Link { parent: node, moves: 0 },
        };
        match (has_unit_costs::<S>(), is_new) {
            (true, _) => {}
            (false, true) => self.lease.push(&mut self.costs, cost)?,
            (false, false) => self.costs[node as usize] = cost,
        }
        Ok(Some(node))
    }

    /// The states from `node` up to its root, both included.
    pub(super) fn lineage(&self, space: &S, node: u32) -> Vec<S::State> {
        let parent = |&node: &u32| Some(self.states[node].parent).filter(|&parent| parent != node);
        iter::successors(Some(node), parent)
            .map(|node| self.states.with_state(space, node, Clone::clone))
            .collect()
    }
}

/// Readies the canonical form of `state` for a tree.
#[inline(always)]
pub(super) fn sought<S: StateSpace, F: Form<S>>(
    context: Context<'_, S>,
    state: S::State,
) -> Sought<S, F> {
    Sought::new(context.space, context.canonical(state))
}
