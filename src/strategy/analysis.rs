//! Builds the whole reachable graph, breadth-first, with nothing pruned.

use petgraph::graph::{self, DiGraph, NodeIndex};

use crate::{
    Lease, Search, StateSpace, StopReason,
    graph::{Analysis, StateGraph},
    mode::Mode,
    search::{Edge, Layers, Problem},
    space::heap_bytes_with_move,
};

/// What a state will take later: its distance, and a place in a queue.
const ANALYSIS_BYTES: usize = 16;

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Builds the graph of every reachable state and move. Nothing is pruned.
    ///
    /// ```
    /// let halves = |&n: &u32| [n / 2, n - 1].into_iter().filter(move |_| n > 3);
    /// let space = tremaux::from_fn(9_u32, halves, |&n| n == 2);
    /// let states = tremaux::Search::new(&space).analyze().graph.unwrap();
    /// let dead_ends: Vec<_> = states.dead_ends().map(|node| states.graph()[node]).collect();
    /// assert_eq!(dead_ends, [3]);
    /// ```
    pub fn analyze(&self) -> Analysis<S::State, S::Move> {
        let (graph, stats) = self.run(|problem| build(problem.unpruned(false)));
        Analysis { graph: self.checked(graph), stats }
    }
}

fn build<S: StateSpace>(
    problem: Problem<'_, S>,
) -> Result<StateGraph<S::State, S::Move>, StopReason> {
    let (space, monitor) = (problem.space, problem.monitor);
    let (mut layers, mut lease) = (Layers::new(problem, |()| {})?, monitor.lease());
    let mut graph = DiGraph::<S::State, S::Move>::default();
    let add_node = |graph: &mut DiGraph<_, _>, lease: &mut Lease, state: &S::State| {
        if graph.node_count() == graph.capacity().0 {
            let bytes = size_of::<graph::Node<S::State>>() + ANALYSIS_BYTES;
            graph.reserve_exact_nodes(claim_more(lease, graph.node_count(), bytes)?);
        }
        lease.own(space.heap_bytes(state))?;
        graph.try_add_node(state.clone()).map(drop).or(Err(StopReason::Memory))
    };
    layers.table.keys().try_for_each(|start| add_node(&mut graph, &mut lease, start))?;
    while !layers.layer.is_empty() {
        let is_last = layers.depth == monitor.depth_limit();
        layers.advance_by(
            |state, parent, waiting| {
                let mut generated = 0;
                space.successors(state, |step, child| {
                    generated += 1;
                    waiting.push(heap_bytes_with_move(space, &child), (child, parent, step));
                });
                generated
            },
            |table, Edge { parent, label, child, is_new }| {
                let state = table.state(child);
                lease.own(heap_bytes_with_move(space, state) - space.heap_bytes(state))?;
                if graph.edge_count() == graph.capacity().1 {
                    let bytes = size_of::<graph::Edge<S::Move>>();
                    graph.reserve_exact_edges(claim_more(&mut lease, graph.edge_count(), bytes)?);
                }
                match is_new {
                    true if is_last => return Err(StopReason::Depth),
                    true => add_node(&mut graph, &mut lease, state)?,
                    false => {}
                }
                let added =
                    graph.try_add_edge(NodeIndex::new(parent), NodeIndex::new(child), label);
                added.map(drop).or(Err(StopReason::Memory))
            },
        )?;
    }
    StateGraph::new(graph, |state| space.is_goal(state), monitor)
}

/// Claims room for about as many items again as `len`, or fewer near the limit. Returns how many.
fn claim_more(lease: &mut Lease, len: usize, bytes_each: usize) -> Result<usize, StopReason> {
    let more = len.min(lease.free() / 4 / bytes_each).max(1);
    lease.grow(more * bytes_each).map(|()| more)
}
