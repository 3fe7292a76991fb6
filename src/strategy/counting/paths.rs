//! The number of shortest paths to each state, a layer at a time.
//!
//! Under symmetry a node counts the paths to all states of its class. Those states have
//! matching moves, so expanding one of them still counts real paths.

use num_bigint::BigUint;

use super::tally::Tally;
use crate::{
    Lease, Shape, StopReason,
    run::Monitor,
    search::{LayerWalk, SearchGraph},
    store::Node,
};

pub(super) struct PathCounts<'a> {
    walk: LayerWalk<'a>,
    /// The paths to each node of the newest layer.
    tallies: Vec<Tally>,
    lease: Lease,
}

impl<'a> PathCounts<'a> {
    pub(super) fn new(
        graph: &'a mut (dyn SearchGraph + 'a),
        monitor: &'a Monitor<'a>,
        shape: Shape,
    ) -> Result<Self, StopReason> {
        let walk = LayerWalk::new(graph, monitor, shape)?;
        let mut lease = monitor.lease();
        let mut tallies = lease.filled(walk.layer().len(), Tally::default)?;
        // Two starts may be of one class.
        let mut index = 0;
        while let Some(node) = walk.graph.start(index)? {
            tallies[node.index()].add(&Tally::Small(1));
            index += 1;
        }
        Ok(Self { walk, tallies, lease })
    }

    pub(super) fn depth(&self) -> usize {
        self.walk.depth
    }

    /// Each node of the newest layer, with the paths to it.
    pub(super) fn layer(&self) -> impl ExactSizeIterator<Item = (Node, &Tally)> {
        self.walk.layer().zip(&self.tallies)
    }

    /// The paths that end at a goal in the newest layer, if it has any.
    pub(super) fn to_goals(&self) -> Option<BigUint> {
        let mut total = None;
        for (node, paths) in self.layer() {
            if self.walk.graph.is_goal(node) {
                total.get_or_insert_with(Tally::default).add(paths);
            }
        }
        total.as_ref().map(Tally::exact)
    }

    pub(super) fn advance(&mut self) -> Result<(), StopReason> {
        let mut lease = self.lease.sibling();
        let mut next = Vec::new();
        self.walk.advance(Some(&mut |parent, child| {
            if child == next.len() {
                lease.push(&mut next, Tally::default())?;
            }
            next[child].add_within(&self.tallies[parent], &mut lease)
        }))?;
        self.tallies = next;
        self.lease = lease;
        Ok(())
    }

    /// The paths to the first layer that has a goal.
    pub(super) fn count_to_first_goals(mut self) -> Result<BigUint, StopReason> {
        while self.layer().len() > 0 {
            if let Some(solutions) = self.to_goals() {
                return Ok(solutions);
            }
            self.advance()?;
        }
        Ok(BigUint::ZERO)
    }

    /// The solutions of `length` moves, where none is shorter. A state is dropped if the graph's
    /// estimate shows that it is on none, which leaves a small part of each layer.
    pub(super) fn count_of_length(mut self, length: usize) -> Result<BigUint, StopReason> {
        for left in (0..length as u64).rev() {
            self.walk.graph.set_bound(left);
            self.advance()?;
        }
        Ok(self.to_goals().unwrap_or_default())
    }
}
