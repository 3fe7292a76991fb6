//! The graph whose paths are the solutions, with states and moves as numbers. If it has no cycle,
//! its paths are counted in one pass, in topological order.

use std::{mem, ops::ControlFlow};

use num_bigint::BigUint;
use petgraph::{
    algo::toposort,
    graph::{DiGraph, Edge, Node, NodeIndex, WalkNeighbors},
    visit::{Dfs, NodeFiltered, Reversed},
};

use super::tally::Tally;
use crate::{Lease, StopReason, run::Monitor};

/// Called with a solution's start, and the numbers of its moves.
pub(super) type VisitPath<'a> = &'a mut dyn FnMut(usize, &[u32]) -> ControlFlow<()>;

#[derive(Clone, Copy)]
pub(super) struct SolutionEdge {
    pub(super) parent: u32,
    pub(super) child: u32,
    /// The move's number.
    pub(super) step: u32,
}

pub(super) struct SolutionGraph {
    /// A node says whether it is a goal, and an edge holds its move's number.
    graph: DiGraph<bool, u32>,
    /// The first nodes are the starts.
    starts: usize,
    /// Whether each node has a way to a goal.
    is_useful: Vec<bool>,
    _lease: Lease,
}

impl SolutionGraph {
    /// `edges` are in move order.
    pub(super) fn new(
        monitor: &Monitor<'_>,
        starts: usize,
        nodes: usize,
        goals: &[u32],
        edges: &[SolutionEdge],
    ) -> Result<Self, StopReason> {
        let mut lease = monitor.lease();
        // Beside each node: its marks, its place on a stack, and its place in the order.
        lease.grow(
            nodes * (size_of::<Node<bool>>() + 16) + edges.len() * (size_of::<Edge<u32>>() + 4),
        )?;
        let mut graph = DiGraph::with_capacity(nodes, edges.len());
        (0..nodes).for_each(|_| _ = graph.add_node(false));
        // `petgraph` lists a node's edges newest first.
        for &SolutionEdge { parent, child, step } in edges.iter().rev() {
            graph.try_add_edge(parent.into(), child.into(), step).or(Err(StopReason::Memory))?;
        }
        goals.iter().for_each(|&goal| graph[NodeIndex::from(goal)] = true);
        let mut meter = monitor.meter();
        let mut back = Dfs::empty(Reversed(&graph));
        let mut is_useful = vec![false; nodes];
        back.stack.extend(goals.iter().map(|&goal| NodeIndex::from(goal)));
        while let Some(node) = back.next(Reversed(&graph)) {
            is_useful[node.index()] = true;
            meter.tick()?;
        }
        Ok(Self { graph, starts, is_useful, _lease: lease })
    }

    /// The nodes that lie on some path from a start to a goal.
    pub(super) fn useful_nodes(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.is_useful).filter_map(|(node, &is_useful)| is_useful.then_some(node))
    }

    /// How many paths there are, or `None` if they must be walked: there is a cycle, or one is
    /// past the depth limit.
    pub(super) fn count(&self, monitor: &Monitor<'_>) -> Result<Option<BigUint>, StopReason> {
        let useful = NodeFiltered::from_fn(&self.graph, |node| self.is_useful[node.index()]);
        let Ok(order) = toposort(&useful, None) else { return Ok(None) };
        let mut lease = monitor.lease();
        let mut meter = monitor.meter();
        let mut total = BigUint::ZERO;
        // The paths to each node, and the moves in the longest.
        let mut paths = lease.filled(self.graph.node_count(), || (Tally::Small(0), 0_usize))?;
        paths[..self.starts].fill((Tally::Small(1), 0));
        for node in order {
            meter.tick()?;
            let (here, moves) = mem::take(&mut paths[node.index()]);
            if moves > monitor.depth_limit() {
                return Ok(None);
            }
            if self.graph[node] {
                total += here.exact();
            }
            for child in self.graph.neighbors(node).filter(|child| self.is_useful[child.index()]) {
                let (there, longest) = &mut paths[child.index()];
                there.add_within(&here, &mut lease)?;
                *longest = (*longest).max(moves + 1);
            }
            lease.disown(here.heap_bytes());
        }
        Ok(Some(total))
    }

    /// Visits each path that repeats no node, in move order.
    pub(super) fn each(
        &self,
        monitor: &Monitor<'_>,
        visit: VisitPath<'_>,
    ) -> Result<(), StopReason> {
        let mut meter = monitor.meter();
        let mut lease = monitor.lease();
        let mut is_free = lease.filled(self.is_useful.len(), || false)?;
        is_free.copy_from_slice(&self.is_useful);
        let mut stack = Vec::<(NodeIndex, WalkNeighbors<u32>)>::new();
        let mut steps = Vec::new();
        let mut result = Ok(());
        for start in (0..self.starts).filter(|&start| self.is_useful[start]) {
            let mut entered = Some(NodeIndex::new(start));
            loop {
                match entered {
                    Some(goal) if self.graph[goal] => {
                        visit(start, &steps).continue_value().ok_or(StopReason::Cancelled)?;
                    }
                    Some(_) if steps.len() == monitor.depth_limit() => {
                        result = Err(StopReason::Depth)
                    }
                    Some(node) => {
                        meter.expand()?;
                        is_free[node.index()] = false;
                        lease.push(&mut stack, (node, self.graph.neighbors(node).detach()))?;
                    }
                    None => {}
                }
                steps.truncate(stack.len().saturating_sub(1));
                let Some((node, untried)) = stack.last_mut() else { break };
                entered = match untried.next(&self.graph) {
                    Some((edge, child)) if is_free[child.index()] => {
                        lease.push(&mut steps, self.graph[edge])?;
                        Some(child)
                    }
                    Some(_) => None,
                    None => {
                        is_free[node.index()] = true;
                        stack.pop();
                        None
                    }
                };
            }
        }
        result
    }
}
