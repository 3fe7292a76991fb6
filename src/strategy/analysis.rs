//! Builds the whole reachable graph, breadth-first, with nothing pruned.

use petgraph::graph::{self, DiGraph, NodeIndex};

use crate::{
    Lease, Search, StateSpace, StopReason,
    graph::{Analysis, StateGraph},
    mode::Mode,
    search::{Edge, Layers, Problem},
    space::heap_bytes_with_move,
};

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
    // The graph's own copy of a state, and later its distance and a place in a queue.
    let node_bytes = 2 * size_of::<graph::Node<S::State>>() + 16;
    let add_node = |graph: &mut DiGraph<_, _>, lease: &mut Lease, state: &S::State| {
        lease.own(node_bytes + space.heap_bytes(state))?;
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
                let move_bytes = heap_bytes_with_move(space, state) - space.heap_bytes(state);
                lease.own(2 * size_of::<graph::Edge<S::Move>>() + move_bytes)?;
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
