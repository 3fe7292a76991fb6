//! A puzzle's reachable states as a graph, with each one's distance from a goal.

use std::{cmp::Reverse, collections::VecDeque};

use petgraph::{
    Direction,
    graph::{DiGraph, NodeIndex},
};

use crate::{Stats, StopReason, run::Monitor};

/// Every state that can be reached from the start, which is node 0, and every move between them.
/// Made by [`Search::analyze`](crate::Search::analyze).
#[derive(Clone, Debug)]
pub struct StateGraph<State, Move> {
    graph: DiGraph<State, Move>,
    distances: Vec<Option<u32>>,
}

impl<State, Move> StateGraph<State, Move> {
    /// Measures distances by one breadth-first search, backward from all the goals.
    pub(crate) fn new(
        graph: DiGraph<State, Move>,
        is_goal: impl Fn(NodeIndex) -> bool,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        let mut distances: Vec<_> =
            graph.node_indices().map(|node| is_goal(node).then_some(0)).collect();
        let mut queue: VecDeque<_> =
            graph.node_indices().filter(|node| distances[node.index()].is_some()).collect();
        let mut meter = monitor.meter();
        while let Some(node) = queue.pop_front() {
            meter.tick()?;
            let further = distances[node.index()].map(|distance| distance + 1);
            for parent in graph.neighbors_directed(node, Direction::Incoming) {
                if distances[parent.index()].is_none() {
                    distances[parent.index()] = further;
                    queue.push_back(parent);
                }
            }
        }
        Ok(Self { graph, distances })
    }

    /// The graph, for `petgraph`'s algorithms and its DOT export.
    #[must_use]
    pub fn graph(&self) -> &DiGraph<State, Move> {
        &self.graph
    }

    /// The fewest moves from `node` to a goal, or `None` if it is a dead end.
    #[must_use]
    pub fn distance(&self, node: NodeIndex) -> Option<usize> {
        self.distances.get(node.index())?.map(|distance| distance as usize)
    }

    /// The goals.
    pub fn goals(&self) -> impl Iterator<Item = NodeIndex> {
        self.graph.node_indices().filter(|&node| self.distance(node) == Some(0))
    }

    /// The states with no way to a goal.
    pub fn dead_ends(&self) -> impl Iterator<Item = NodeIndex> {
        self.graph.node_indices().filter(|&node| self.distance(node).is_none())
    }

    /// The solvable state farthest from a goal; of several, the one nearest the start.
    #[must_use]
    pub fn hardest(&self) -> Option<NodeIndex> {
        let solvable = self.graph.node_indices().filter(|&node| self.distance(node).is_some());
        solvable.min_by_key(|&node| Reverse(self.distance(node)))
    }
}

/// The result of [`Search::analyze`](crate::Search::analyze).
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Analysis<State, Move> {
    /// The whole graph, or why it could not be finished.
    pub graph: Result<StateGraph<State, Move>, StopReason>,
    /// What it took.
    pub stats: Stats,
}
