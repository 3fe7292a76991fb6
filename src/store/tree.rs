//! A search tree: each state once, with its parent and a value. It holds no moves, since a move
//! out of a canonical state may not be one out of the real state.

use std::{
    iter,
    ops::{Index, IndexMut},
};

use super::{
    compact::{CompactTable, HashedState},
    encoding::Encoding,
};
use crate::{
    StateSpace, StopReason,
    run::{Lease, Monitor},
    space::has_unit_costs,
};

/// A state's place in a [`NodeTable`](crate::strategy::NodeTable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub(crate) u32);

impl Node {
    /// Its number: nodes count from 0 in the order in which they were added, so a vector can hold
    /// more about each.
    #[must_use]
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Tree<S: StateSpace, E: Encoding<S>, V> {
    /// A root is its own parent.
    table: CompactTable<S, E, (Node, V)>,
    /// The cost of the move to each node, where it cannot be asked for again.
    step_costs: Vec<u64>,
}

impl<S: StateSpace, E: Encoding<S>, V> Tree<S, E, V> {
    pub(crate) fn new(monitor: &Monitor<'_>) -> Self {
        Self { table: CompactTable::new(monitor), step_costs: Vec::new() }
    }

    /// For whatever else grows with the tree.
    #[inline(always)]
    pub(crate) fn lease(&mut self) -> &mut Lease {
        &mut self.table.lease
    }

    #[inline(always)]
    pub(crate) fn keeps_step_costs() -> bool {
        S::MOVES_ARE_STATES && !has_unit_costs::<S>()
    }

    /// Adds a state unless it is there, below a parent at a step's cost or else as a root.
    /// Returns its node and whether it is new.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        space: &S,
        state: HashedState<S, E>,
        from: Option<(Node, u64)>,
        value: V,
    ) -> Result<(Node, bool), StopReason> {
        let (parent, step_cost) = from.unwrap_or((Node(self.len() as u32), 0));
        let (number, is_new) = self.table.add(space, state, (parent, value))?;
        if Self::keeps_step_costs() && is_new {
            self.table.lease.push(&mut self.step_costs, step_cost)?;
        }
        Ok((Node(number), is_new))
    }

    #[inline(always)]
    pub(crate) fn set_parent(&mut self, node: Node, from: Option<(Node, u64)>) {
        let (parent, step_cost) = from.unwrap_or((node, 0));
        self.table[node.0].0 = parent;
        if Self::keeps_step_costs() {
            self.step_costs[node.index()] = step_cost;
        }
    }

    #[inline(always)]
    pub(crate) fn parent(&self, node: Node) -> Option<Node> {
        Some(self.table[node.0].0).filter(|&parent| parent != node)
    }

    /// The cost of the move from the parent if that is kept, and otherwise 1.
    pub(crate) fn step_cost(&self, node: Node) -> u64 {
        if Self::keeps_step_costs() { self.step_costs[node.index()] } else { 1 }
    }

    /// The nodes from `node` up to its root, both included.
    pub(crate) fn lineage(&self, node: Node) -> impl Iterator<Item = Node> {
        iter::successors(Some(node), |&node| self.parent(node))
    }

    /// The nodes from a root down to `node`, both included.
    pub(crate) fn nodes_to(&self, node: Node) -> Vec<Node> {
        lineage_reversed(node, &|node| self.parent(node))
    }

    #[inline(always)]
    pub(crate) fn find(&self, state: &HashedState<S, E>) -> Option<Node> {
        self.table.find(state).map(Node)
    }

    #[inline(always)]
    pub(crate) fn with_state<R>(
        &self,
        space: &S,
        node: Node,
        read: impl FnOnce(&S::State) -> R,
    ) -> R {
        self.table.with_state(space, node.0, read)
    }

    pub(crate) fn state(&self, space: &S, node: Node) -> S::State {
        self.with_state(space, node, Clone::clone)
    }

    /// As [`CompactTable::prefetch`].
    #[inline(always)]
    pub(crate) fn prefetch<T>(&self, batch: &[(HashedState<S, E>, T)]) {
        self.table.prefetch(batch);
    }

    /// As [`CompactTable::is_cached`].
    #[inline(always)]
    pub(crate) fn is_cached(&self) -> bool {
        self.table.is_cached()
    }

    /// As [`CompactTable::is_large`].
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.table.is_large()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.table.len()
    }
}

fn lineage_reversed(node: Node, parent: &dyn Fn(Node) -> Option<Node>) -> Vec<Node> {
    let mut nodes = Vec::from_iter(iter::successors(Some(node), |&node| parent(node)));
    nodes.reverse();
    nodes
}

impl<S: StateSpace, E: Encoding<S>, V> Index<Node> for Tree<S, E, V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, node: Node) -> &V {
        &self.table[node.0].1
    }
}

impl<S: StateSpace, E: Encoding<S>, V> IndexMut<Node> for Tree<S, E, V> {
    #[inline(always)]
    fn index_mut(&mut self, node: Node) -> &mut V {
        &mut self.table[node.0].1
    }
}
