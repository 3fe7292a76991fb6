//! A graph, one layer at a time. States are numbered in breadth-first order, so a layer is a range
//! of numbers, and the layers that cannot be met again are forgotten.

use std::ops::Range;

use super::graph::{Edge, SearchGraph};
use crate::{
    Meter, Shape, StopReason,
    run::Monitor,
    store::{Children, Node},
};

/// Called with a move from one layer into the next, as a place in each.
pub(crate) type OnMove<'a> = &'a mut dyn FnMut(usize, usize) -> Result<(), StopReason>;

pub(crate) struct LayerWalk<'a> {
    pub(crate) graph: &'a mut (dyn SearchGraph + 'a),
    monitor: &'a Monitor<'a>,
    /// The numbers of the newest layer.
    layer: Range<usize>,
    pub(crate) depth: usize,
    /// Says which older layers are needed.
    shape: Shape,
    meter: Meter<'a>,
    edges: Children<Edge>,
}

impl<'a> LayerWalk<'a> {
    /// Begins at the layer of the starts.
    pub(crate) fn new(
        graph: &'a mut (dyn SearchGraph + 'a),
        monitor: &'a Monitor<'a>,
        shape: Shape,
    ) -> Result<Self, StopReason> {
        graph.add_starts()?;
        let layer = 0..graph.len();
        let meter = monitor.meter();
        Ok(Self { graph, monitor, layer, depth: 0, shape, meter, edges: Children::new(monitor) })
    }

    /// The nodes of the newest layer.
    pub(crate) fn layer(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        (self.layer.start as u32..self.layer.end as u32).map(Node)
    }

    /// Makes the next layer, unless this one is at the depth limit.
    pub(crate) fn advance(&mut self, mut on_move: Option<OnMove<'_>>) -> Result<(), StopReason> {
        if self.depth == self.monitor.depth_limit() {
            return Err(StopReason::Depth);
        }
        let mut rest = self.layer.clone();
        while !rest.is_empty() {
            rest.start += self.graph.successors(&mut self.meter, rest.clone(), &mut self.edges)?;
            if let Some(on_move) = &mut on_move {
                for edge in self.edges.iter().filter(|edge| edge.to.index() >= self.layer.end) {
                    on_move(
                        edge.from.index() - self.layer.start,
                        edge.to.index() - self.layer.end,
                    )?;
                }
            }
            self.edges.clear();
        }
        let forgotten = self.graph.forget_oldest(self.shape.forgettable(&self.layer));
        self.layer = self.layer.end - forgotten..self.graph.len();
        self.depth += 1;
        self.monitor.reached(self.depth as u64);
        Ok(())
    }
}
