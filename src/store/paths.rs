//! The cheapest known path to each node, as a link to its parent. Every best-first search keeps
//! its paths here, so [`Paths::relax`] is the only place where one path replaces another.
//!
//! No move is kept, since a move out of a canonical state may not be one out of the real state.

use std::iter;

use super::{registry::Node, scattered};
use crate::{
    StopReason,
    run::{Lease, Monitor},
};

/// In a link's depth: the node has been expanded since its cost last fell.
const CLOSED: u32 = 1 << 31;
/// The depth of a node that has a number but no path.
const UNREACHED: u32 = CLOSED - 1;

/// What is kept of a path, beyond its nodes.
#[derive(Clone, Copy)]
pub(crate) struct Measures {
    /// If not, a path's cost is its number of moves.
    pub(crate) costs: bool,
    /// The cost of each move, for a space that cannot be asked for it again.
    pub(crate) step_costs: bool,
}

/// The last move of a path.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) parent: Node,
    /// The moves in the whole path.
    pub(crate) depth: u32,
    /// The cost of the whole path.
    pub(crate) cost: u64,
    pub(crate) step_cost: u64,
}

impl Arrival {
    /// The empty path to a root, which is its own parent.
    pub(crate) fn root(node: Node) -> Self {
        Self { parent: node, depth: 0, cost: 0, step_cost: 0 }
    }
}

#[derive(Clone, Copy)]
struct Link {
    parent: Node,
    depth: u32,
}

pub(crate) struct Paths {
    measures: Measures,
    links: Vec<Link>,
    /// These two are empty unless they are measured.
    costs: Vec<u64>,
    step_costs: Vec<u64>,
    /// The nodes that all three vectors have room for.
    room: usize,
    lease: Lease,
}

impl Paths {
    pub(crate) fn new(monitor: &Monitor<'_>, measures: Measures) -> Self {
        Self {
            measures,
            links: Vec::new(),
            costs: Vec::new(),
            step_costs: Vec::new(),
            room: 0,
            lease: monitor.lease(),
        }
    }

    /// One more than the highest node that has been reached.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    #[inline(always)]
    pub(crate) fn is_reached(&self, node: Node) -> bool {
        self.links.get(node.index()).is_some_and(|link| link.depth != UNREACHED)
    }

    #[inline(always)]
    pub(crate) fn depth(&self, node: Node) -> usize {
        (self.links[node.index()].depth & !CLOSED) as usize
    }

    #[inline(always)]
    pub(crate) fn cost(&self, node: Node) -> u64 {
        if self.measures.costs { self.costs[node.index()] } else { self.depth(node) as u64 }
    }

    /// The cost of the move from the parent if that is measured, and otherwise 1.
    #[inline]
    pub(crate) fn step_cost(&self, node: Node) -> u64 {
        if self.measures.step_costs { self.step_costs[node.index()] } else { 1 }
    }

    #[inline]
    pub(crate) fn parent(&self, node: Node) -> Option<Node> {
        Some(self.links[node.index()].parent).filter(|&parent| parent != node)
    }

    /// The nodes from a root down to `node`, both included.
    pub(crate) fn nodes_to(&self, node: Node) -> Vec<Node> {
        // A depth is stale once an ancestor is reached another way, but it is a good guess.
        let mut nodes = Vec::with_capacity(self.depth(node) + 1);
        nodes.extend(iter::successors(Some(node), |&node| self.parent(node)));
        nodes.reverse();
        nodes
    }

    /// Marks a node as expanded. Returns false if it was already.
    #[inline(always)]
    pub(crate) fn close(&mut self, node: Node) -> bool {
        let link = &mut self.links[node.index()];
        let was_open = link.depth & CLOSED == 0;
        link.depth |= CLOSED;
        was_open
    }

    #[inline(always)]
    pub(crate) fn is_closed(&self, node: Node) -> bool {
        self.links.get(node.index()).is_some_and(|link| link.depth & CLOSED != 0)
    }

    /// The path to `parent` and one move more, unless its cost overflows.
    #[inline(always)]
    pub(crate) fn arrival(&self, parent: Node, step_cost: u64) -> Option<Arrival> {
        let depth = self.depth(parent) as u32 + 1;
        let cost = match self.measures.costs {
            true => self.costs[parent.index()].checked_add(step_cost)?,
            false => depth.into(),
        };
        Some(Arrival { parent, depth, cost, step_cost })
    }

    /// Keeps a path to `node` if no known one is as cheap, and opens the node. Returns whether it did.
    #[inline(always)]
    pub(crate) fn relax(&mut self, node: Node, arrival: Arrival) -> Result<bool, StopReason> {
        if node.index() < self.len() {
            let known = self.cost(node);
            // An unreached node has the highest cost, but so may a real path.
            if known <= arrival.cost && (known < u64::MAX || self.is_reached(node)) {
                return Ok(false);
            }
            self.replace(node, arrival);
            return Ok(true);
        }
        if node.index() > self.len() || self.len() == self.room {
            self.make_room_for(node)?;
        }
        self.push(arrival);
        Ok(true)
    }

    /// Gives a known node another path, whatever it costs.
    #[inline(always)]
    pub(crate) fn replace(&mut self, node: Node, arrival: Arrival) {
        self.links[node.index()] = Link { parent: arrival.parent, depth: arrival.depth };
        if self.measures.costs {
            self.costs[node.index()] = arrival.cost;
        }
        if self.measures.step_costs {
            self.step_costs[node.index()] = arrival.step_cost;
        }
    }

    /// Starts to load a node's path ahead of its use.
    #[inline(always)]
    pub(crate) fn prefetch(&self, node: Node) {
        scattered::prefetch(&self.links, node.index());
        if self.measures.costs {
            scattered::prefetch(&self.costs, node.index());
        }
    }

    #[inline(always)]
    fn push(&mut self, arrival: Arrival) {
        self.links.push(Link { parent: arrival.parent, depth: arrival.depth });
        if self.measures.costs {
            self.costs.push(arrival.cost);
        }
        if self.measures.step_costs {
            self.step_costs.push(arrival.step_cost);
        }
    }

    /// Makes `node` the next to be pushed. The nodes that are skipped are unreached.
    #[inline(never)]
    fn make_room_for(&mut self, node: Node) -> Result<(), StopReason> {
        if node.index() >= self.room {
            self.grow(node.index() + 1 - self.len())?;
        }
        while self.len() < node.index() {
            self.push(Arrival { parent: node, depth: UNREACHED, cost: u64::MAX, step_cost: 0 });
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, extra: usize) -> Result<(), StopReason> {
        // A short search should not pay for many small steps.
        let first = if self.room == 0 { (self.lease.free() / 1_024).min(256) } else { 0 };
        let extra = extra.max(first);
        self.lease.room(&mut self.links, extra)?;
        let mut room = self.links.capacity();
        if self.measures.costs {
            self.lease.room(&mut self.costs, extra)?;
            room = room.min(self.costs.capacity());
        }
        if self.measures.step_costs {
            self.lease.room(&mut self.step_costs, extra)?;
            room = room.min(self.step_costs.capacity());
        }
        self.room = room;
        Ok(())
    }
}
