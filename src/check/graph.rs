//! The sampled states as numbers, and the laws that need only the moves between them.

use petgraph::{
    algo::{dijkstra, kosaraju_scc},
    graph::{DiGraph, NodeIndex},
};

/// A state at which a law fails, and how.
pub(super) type Fault = (usize, String);

/// States are numbered as they are met, from the start, which is 0.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
}

pub(super) struct Node {
    /// The state from which this one was first met, and the place of the move among its moves.
    pub(super) parent: Option<(usize, usize)>,
    /// The moves on that path.
    pub(super) depth: usize,
    pub(super) is_goal: bool,
    /// The state and the cost that each move leads to, once they have been listed.
    pub(super) edges: Option<Vec<(usize, u64)>>,
}

impl Graph {
    pub(super) fn edges(&self, node: usize) -> &[(usize, u64)] {
        self.nodes[node].edges.as_deref().unwrap_or_default()
    }

    /// Each move as its source, its place there, and its target.
    fn moves(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        (0..self.nodes.len()).flat_map(|from| {
            self.edges(from).iter().enumerate().map(move |(place, &(to, _))| (from, place, to))
        })
    }

    /// The moves that first led to `node`, from the last back, each as its source and place.
    pub(super) fn way_back(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        std::iter::successors(self.nodes[node].parent, |&(from, _)| self.nodes[from].parent)
    }

    /// With its edges turned round, and one more node that leads to every goal.
    fn reversed(&self) -> (DiGraph<(), u128>, NodeIndex) {
        let mut graph = DiGraph::new();
        let indices: Vec<_> = self.nodes.iter().map(|_| graph.add_node(())).collect();
        let beyond = graph.add_node(());
        for (from, node) in self.nodes.iter().enumerate() {
            let to_beyond = node.is_goal.then_some((beyond, 0));
            let edges = self.edges(from).iter().map(|&(to, cost)| (indices[to], cost));
            for (to, cost) in edges.chain(to_beyond) {
                graph.add_edge(to, indices[from], cost.into());
            }
        }
        (graph, beyond)
    }

    /// The cost of the best way to a goal that lies within the sample. The true best costs no
    /// more, so an estimate above this is wrong even if the sample is not the whole.
    pub(super) fn distances(&self) -> Vec<Option<u128>> {
        let (graph, beyond) = self.reversed();
        let found = dijkstra(&graph, beyond, None, |edge| *edge.weight());
        (0..self.nodes.len()).map(|node| found.get(&NodeIndex::new(node)).copied()).collect()
    }

    /// The cost of the best way from the start that lies within the sample.
    pub(super) fn costs_from_start(&self) -> Vec<Option<u128>> {
        let (mut graph, beyond) = self.reversed();
        graph.remove_node(beyond);
        graph.reverse();
        let found = dijkstra(&graph, NodeIndex::new(0), None, |edge| *edge.weight());
        (0..self.nodes.len()).map(|node| found.get(&NodeIndex::new(node)).copied()).collect()
    }

    pub(super) fn one_way_move(&self) -> Option<(usize, usize)> {
        let has_no_return = |&(from, place, to): &(usize, usize, usize)| {
            let back = (from, self.edges(from)[place].1);
            self.nodes[to].edges.as_ref().is_some_and(|edges| !edges.contains(&back))
        };
        self.moves().find(has_no_return).map(|(from, place, _)| (from, place))
    }

    pub(super) fn cycle(&self) -> Option<Fault> {
        let looped = self.moves().find(|&(from, _, to)| from == to).map(|(from, ..)| from);
        let in_cycle = || {
            let parts = kosaraju_scc(&self.reversed().0);
            parts.into_iter().filter(|part| part.len() > 1).flatten().map(NodeIndex::index).min()
        };
        looped.or_else(in_cycle).map(|node| (node, "moves lead from this state back to it".into()))
    }

    pub(super) fn uneven_paths(&self) -> Option<Fault> {
        self.moves().find_map(|(from, _, to)| {
            let other = self.nodes[from].depth + 1;
            let fault = || (to, format!("a path of length {other} leads here too"));
            (other != self.nodes[to].depth).then(fault)
        })
    }

    pub(super) fn second_path(&self) -> Option<Fault> {
        let second =
            self.moves().find(|&(from, place, to)| self.nodes[to].parent != Some((from, place)));
        second.map(|(.., to)| (to, "another path leads here too".to_owned()))
    }

    /// Follows two path lengths to each state: if there are more, one of these is wrong as well.
    pub(super) fn solution_not_of(&self, length: usize) -> Option<Fault> {
        let mut lengths = vec![Vec::new(); self.nodes.len()];
        let mut pending = std::collections::VecDeque::from([(0, 0)]);
        while let Some((node, moves)) = pending.pop_front() {
            if lengths[node].len() == 2 || lengths[node].contains(&moves) {
                continue;
            }
            lengths[node].push(moves);
            if !self.nodes[node].is_goal {
                pending.extend(self.edges(node).iter().map(|&(to, _)| (to, moves + 1)));
            } else if moves != length {
                return Some((
                    node,
                    format!("a solution of length {moves}, not {length}, ends here"),
                ));
            }
        }
        None
    }
}
