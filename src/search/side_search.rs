//! A depth-first search never runs out of paths in a cyclic space. So a breadth-first search runs
//! beside it, on a small share of the work, and proves "unsolvable" if it runs out of states.

use std::fmt;

use super::graph::SearchGraph;
use crate::{
    Shape, StopReason,
    run::Monitor,
    store::{Children, Node},
};

/// Depth-first expansions for each one here. These cost about ten times as much.
const SHARE: u64 = 256;
/// Past this many states the space is likely too large, so memory is spent far more slowly.
const FEW_STATES: usize = 200_000;
const LATER_SHARE: u64 = 1 << 16;
const MOST_STATES: usize = 1 << 22;

/// A slow breadth-first search, which proves a small space unsolvable. It gives up when it meets a
/// goal, at four million states, or when memory is short.
pub struct SideSearch<'a> {
    /// Its order is the queue. It is `None` once the search has given up.
    graph: Option<Box<dyn SearchGraph + 'a>>,
    monitor: &'a Monitor<'a>,
    expanded: usize,
    /// Depth-first expansions that have not been matched here yet.
    unmatched: u64,
}

enum Progress {
    Exhausted,
    Unfinished,
    Hopeless,
}

impl<'a> SideSearch<'a> {
    pub(crate) fn new(
        graph: Box<dyn SearchGraph + 'a>,
        monitor: &'a Monitor<'a>,
        shape: Shape,
    ) -> Self {
        // A finite tree does run out of paths.
        let graph = (shape != Shape::Tree).then_some(graph);
        Self { graph, monitor, expanded: 0, unmatched: 0 }
    }

    /// Advances by a small share of `expansions` depth-first ones, and by one state at least while
    /// the states are few. Returns whether it is now proven that there is no solution.
    ///
    /// # Errors
    /// If the time or node limit is met.
    pub fn proves_unsolvable(&mut self, expansions: u64) -> Result<bool, StopReason> {
        let Some(graph) = &self.graph else { return Ok(false) };
        let share = if graph.len() < FEW_STATES { SHARE } else { LATER_SHARE };
        let work = self.unmatched.saturating_add(expansions.max(SHARE));
        self.unmatched = work % share;
        let has_room = self.monitor.free_bytes() > self.monitor.memory_limit() / 8;
        match self.advance((work / share) as usize) {
            Ok(Progress::Exhausted) => return Ok(true),
            Ok(Progress::Unfinished) if has_room => {}
            Ok(_) | Err(StopReason::Memory) => self.graph = None,
            Err(reason) => return Err(reason),
        }
        Ok(false)
    }

    fn advance(&mut self, count: usize) -> Result<Progress, StopReason> {
        let Some(graph) = self.graph.as_deref_mut() else { return Ok(Progress::Hopeless) };
        if self.expanded == 0 {
            graph.add_starts()?;
        }
        let mut meter = self.monitor.meter();
        let mut edges = Children::new(self.monitor);
        let target = self.expanded + count;
        while self.expanded < target.min(graph.len()) {
            let node = Node(self.expanded as u32);
            if graph.len() > MOST_STATES || graph.is_goal(node) {
                return Ok(Progress::Hopeless);
            }
            graph.expand(&mut meter, node, &mut edges)?;
            self.expanded += 1;
            if edges.drain()?.any(|edge| graph.is_goal(edge.to)) {
                return Ok(Progress::Hopeless);
            }
        }
        Ok(if self.expanded == graph.len() { Progress::Exhausted } else { Progress::Unfinished })
    }
}

impl fmt::Debug for SideSearch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SideSearch").field("expanded", &self.expanded).finish_non_exhaustive()
    }
}
