//! Builds the whole reachable graph, breadth-first, with nothing pruned.

use petgraph::graph::{self, DiGraph, NodeIndex};

use crate::{
    Lease, Search, StateSpace, StopReason,
    graph::{Analysis, StateGraph},
    mode::Mode,
    run::Monitor,
    search::{Numbered, SearchGraph, SpaceGraph},
    store::{Children, Node},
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
        let (graph, stats) = self.run(|problem| {
            build(
                &mut SpaceGraph::<S, M::Encoding>::new(problem.unpruned(false)).keeping_moves(),
                problem.monitor,
                SpaceGraph::copy_of_state,
                |states, index, _| {
                    let listed = states.copy_of_move(index).expect("moves are kept");
                    Ok((listed.step, listed.heap_bytes))
                },
            )
        });
        Analysis { graph: self.checked(graph), stats }
    }

    /// [`analyze`](Self::analyze), with the states and moves apart from a graph of their numbers.
    pub(crate) fn analyze_numbered(&self) -> (Analysis<u32, u32>, Numbered<S, M::Encoding>) {
        let ((graph, numbered), stats) = self.run(|problem| {
            let mut states = SpaceGraph::new(problem.unpruned(false)).keeping_moves();
            (build_numbered(&mut states, problem.monitor), states.numbered)
        });
        (Analysis { graph: self.checked(graph), stats }, numbered)
    }
}

fn build_numbered(
    states: &mut dyn SearchGraph,
    monitor: &Monitor<'_>,
) -> Result<StateGraph<u32, u32>, StopReason> {
    build(
        states,
        monitor,
        |_, node| (node.0, 0),
        |states, index, number| states.keep_move(index).map(|()| (number as u32, 0)),
    )
}

/// `node` gives a state's weight in the graph, and its heap bytes. `edge` gives those of a move,
/// from its index among the successors and its number in the graph.
fn build<T: SearchGraph + ?Sized, State, Move>(
    states: &mut T,
    monitor: &Monitor<'_>,
    node: impl Fn(&T, Node) -> (State, usize),
    edge: impl Fn(&mut T, usize, usize) -> Result<(Move, usize), StopReason>,
) -> Result<StateGraph<State, Move>, StopReason> {
    let mut meter = monitor.meter();
    let mut lease = monitor.lease();
    let mut graph = DiGraph::default();
    let mut successors = Children::new(monitor);
    let add_nodes = |graph: &mut DiGraph<State, Move>, lease: &mut Lease, states: &T| {
        for state in graph.node_count()..states.len() {
            if state == graph.capacity().0 {
                let bytes = size_of::<graph::Node<State>>() + ANALYSIS_BYTES;
                graph.reserve_exact_nodes(claim_more(lease, state, bytes)?);
            }
            let (weight, heap_bytes) = node(states, Node(state as u32));
            lease.own(heap_bytes)?;
            graph.try_add_node(weight).or(Err(StopReason::Memory))?;
        }
        Ok(())
    };
    states.add_starts()?;
    add_nodes(&mut graph, &mut lease, states)?;
    let mut layer = 0..states.len();
    let mut depth = 0;
    while !layer.is_empty() {
        for parent in layer.clone() {
            states.successors(&mut meter, parent..parent + 1, &mut successors)?;
            if depth == monitor.depth_limit() && states.len() > layer.end {
                return Err(StopReason::Depth);
            }
            add_nodes(&mut graph, &mut lease, states)?;
            for (index, child) in successors.drain()?.enumerate() {
                if graph.edge_count() == graph.capacity().1 {
                    let bytes = size_of::<graph::Edge<Move>>();
                    graph.reserve_exact_edges(claim_more(&mut lease, graph.edge_count(), bytes)?);
                }
                let (weight, heap_bytes) = edge(states, index, graph.edge_count())?;
                lease.own(heap_bytes)?;
                let added = graph.try_add_edge(NodeIndex::new(parent), child.to.0.into(), weight);
                added.or(Err(StopReason::Memory))?;
            }
        }
        layer = layer.end..states.len();
        depth += 1;
        monitor.reached(depth as u64);
    }
    StateGraph::new(graph, |node| states.is_goal(Node(node.index() as u32)), monitor)
}

/// Claims room for about as many items again as `len`, or fewer near the limit. Returns how many.
fn claim_more(lease: &mut Lease, len: usize, bytes_each: usize) -> Result<usize, StopReason> {
    let more = len.min(lease.free() / 4 / bytes_each).max(1);
    lease.grow(more * bytes_each).map(|()| more)
}
