//! A space's own graph, as the graph of the [erased space](super::any_space). Only the calls that
//! take or give states and moves convert them. An expansion never leaves the real types.

use std::ops::Range;

use super::{
    notation::Notation,
    value::{DynMove, DynState},
};
use crate::{
    Meter, Solution, StopReason,
    search::{Edge, GraphOf, SearchGraph, SpaceGraph},
    store::{Children, Encoding, Node, Paths},
};

pub(super) struct AnyGraph<'a, S: Notation, E: Encoding<S>>(pub(super) SpaceGraph<'a, S, E>);

impl<S: Notation, E: Encoding<S>> GraphOf<DynState, DynMove> for AnyGraph<'_, S, E> {
    fn add(&mut self, state: DynState) -> Result<Node, StopReason> {
        self.0.add(state.typed::<S::State>().clone())
    }

    fn find(&self, state: &DynState) -> Option<Node> {
        self.0.find(state.typed())
    }

    fn read_state(&self, node: Node, read: &mut dyn FnMut(&DynState)) {
        read(&DynState::new(self.0.copy_of_state(node).0));
    }

    fn solution(
        &self,
        nodes: &[Node],
        paths: &Paths,
        optimal: bool,
    ) -> Result<Solution<DynMove>, StopReason> {
        let solution = self.0.solution(nodes, paths, optimal)?;
        Ok(solution.with_moves(solution.iter().cloned().map(DynMove::new).collect()))
    }
}

impl<S: Notation, E: Encoding<S>> SearchGraph for AnyGraph<'_, S, E> {
    fn start(&mut self, index: usize) -> Result<Option<Node>, StopReason> {
        self.0.start(index)
    }

    fn successors(
        &mut self,
        meter: &mut Meter<'_>,
        nodes: Range<usize>,
        edges: &mut Children<Edge>,
    ) -> Result<usize, StopReason> {
        self.0.successors(meter, nodes, edges)
    }

    fn predecessors(
        &mut self,
        meter: &mut Meter<'_>,
        node: Node,
        edges: &mut Children<Edge>,
    ) -> Result<(), StopReason> {
        self.0.predecessors(meter, node, edges)
    }

    fn is_goal(&self, node: Node) -> bool {
        self.0.is_goal(node)
    }

    fn estimate(&self, node: Node) -> u64 {
        self.0.estimate(node)
    }

    fn set_bound(&mut self, bound: u64) {
        self.0.set_bound(bound);
    }

    fn keep_move(&mut self, index: usize) -> Result<(), StopReason> {
        self.0.keep_move(index)
    }

    fn forget_oldest(&mut self, count: usize) -> usize {
        self.0.forget_oldest(count)
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}
