//! Builds the whole reachable graph, breadth-first, with nothing pruned.

use petgraph::graph::{DiGraph, Edge, Node, NodeIndex};

use super::Context;
use crate::{
    StateSpace, StopReason, graph::StateGraph, run::Lease, space::heap_bytes_with_move,
    store::HashedTable,
};

pub(crate) fn build<S: StateSpace>(
    context: Context<'_, S>,
) -> Result<StateGraph<S::State, S::Move>, StopReason> {
    let (space, monitor) = (context.space, context.monitor);
    let (mut meter, mut lease) = (monitor.meter(), monitor.lease());
    let mut states = HashedTable::new(monitor);
    states.add(space, space.start(), ())?;
    let mut graph = DiGraph::<S::State, S::Move>::default();
    let (mut children, mut parent, mut layer_end, mut depth) = (Vec::new(), 0, 1, 0);
    // The graph's own copy of a state, and later its distance and a place in a queue.
    let node_bytes = 2 * size_of::<Node<S::State>>() + 16;
    let add_node = |graph: &mut DiGraph<_, _>, lease: &mut Lease, state: &S::State| {
        lease.own(node_bytes + space.heap_bytes(state))?;
        graph.try_add_node(state.clone()).or(Err(StopReason::Memory))
    };
    add_node(&mut graph, &mut lease, states.state(0))?;
    while parent < states.len() {
        if parent == layer_end {
            (layer_end, depth) = (states.len(), depth + 1);
            monitor.reached(depth as u64);
        }
        meter.expand()?;
        space.successors(states.state(parent), |step, child| children.push((step, child)));
        meter.generated(children.len() as u64);
        lease.own(children.len() * 2 * size_of::<Edge<S::Move>>())?;
        for (step, child) in children.drain(..) {
            lease.own(heap_bytes_with_move(space, &child) - space.heap_bytes(&child))?;
            let (index, is_new) = states.add(space, child, ())?;
            if is_new {
                if depth == monitor.depth_limit() {
                    return Err(StopReason::Depth);
                }
                add_node(&mut graph, &mut lease, states.state(index))?;
            }
            graph
                .try_add_edge(NodeIndex::new(parent), NodeIndex::new(index), step)
                .or(Err(StopReason::Memory))?;
        }
        parent += 1;
    }
    StateGraph::new(graph, |state| space.is_goal(state), monitor)
}
