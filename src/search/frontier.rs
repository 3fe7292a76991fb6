//! One direction of a search on a graph: the cheapest path to each node, and what a limit hid.

use super::graph::{Edge, SearchGraph};
use crate::{
    Meter, StopReason, Verdict,
    run::Monitor,
    store::{Arrival, Children, Measures, Node, Paths},
};

/// Which way a search follows moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From the starts, along successors.
    Forward,
    /// From the goals, along predecessors.
    Backward,
}

impl Direction {
    /// The other direction.
    #[must_use]
    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

pub(super) struct Frontier<'a> {
    monitor: &'a Monitor<'a>,
    direction: Direction,
    pub(super) paths: Paths,
    /// The moves of the last expansion.
    edges: Children<Edge>,
    /// Whether the depth limit kept a node from being expanded.
    pub(super) was_cut: bool,
    /// Whether some path's cost did not fit in 64 bits.
    pub(super) overflowed: bool,
}

impl<'a> Frontier<'a> {
    pub(super) fn new(monitor: &'a Monitor<'a>, direction: Direction, measures: Measures) -> Self {
        Self {
            monitor,
            direction,
            paths: Paths::new(monitor, measures),
            edges: Children::new(monitor),
            was_cut: false,
            overflowed: false,
        }
    }

    /// Gives `node` the empty path. Returns it, unless it had a free path already.
    pub(super) fn add_root(&mut self, node: Node) -> Result<Option<Node>, StopReason> {
        Ok(self.paths.relax(node, Arrival::root(node))?.then_some(node))
    }

    /// Lists the moves at `node`, and returns how many there are to [`follow`](Self::follow).
    pub(super) fn list_edges(
        &mut self,
        graph: &mut (dyn SearchGraph + '_),
        meter: &mut Meter<'_>,
        node: Node,
    ) -> Result<usize, StopReason> {
        self.edges.clear();
        if self.paths.depth(node) >= self.monitor.depth_limit() {
            self.was_cut = true;
            self.monitor.hide_paths();
            return Ok(0);
        }
        match self.direction {
            Direction::Forward => graph.expand(meter, node, &mut self.edges)?,
            Direction::Backward => graph.predecessors(meter, node, &mut self.edges)?,
        }
        for edge in self.edges.iter() {
            self.paths.prefetch(edge.to);
        }
        Ok(self.edges.len())
    }

    /// Relaxes one of the edges that were listed last.
    #[inline(always)]
    pub(super) fn follow(&mut self, index: usize) -> Result<Option<Node>, StopReason> {
        self.relax(self.edges[index])
    }

    /// Returns the far end of `edge`, if this is the cheapest way to it so far.
    #[inline(always)]
    pub(super) fn relax(&mut self, edge: Edge) -> Result<Option<Node>, StopReason> {
        let Some(arrival) = self.paths.arrival(edge.from, edge.cost) else {
            self.overflowed = true;
            return Ok(None);
        };
        Ok(self.paths.relax(edge.to, arrival)?.then_some(edge.to))
    }

    /// The verdict once every node is expanded, and no solution is found.
    pub(super) fn exhausted<Move>(&self) -> Result<Verdict<Move>, StopReason> {
        if self.was_cut {
            return Err(StopReason::Depth);
        }
        if self.overflowed {
            return Err(StopReason::CostOverflow);
        }
        Ok(Verdict::Unsolvable)
    }
}
