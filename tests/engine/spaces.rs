//! Spaces for tests: explicit graphs, and endless ones given by a rule.

use petgraph::{algo::dijkstra, graph::DiGraph, visit::Reversed};
use tremaux::{Backward, Cost, InPlace, Packed, Ranked, Shape, StateSpace};

use crate::strategies::Subject;

/// States are numbers and the start is 0. A move is the index of an edge.
#[derive(Clone, Debug)]
pub struct Graph {
    pub edges: Vec<(u64, u64, u64)>,
    pub goals: Vec<u64>,
    pub bounds: Vec<u64>,
    pub shape: Shape,
    /// Nodes this far apart are alike.
    pub half: Option<u64>,
    pub dead_ends: Vec<bool>,
    pub knows_inverses: bool,
    outgoing: Vec<Vec<usize>>,
    incoming: Vec<Vec<usize>>,
}

/// A graph whose edges all cost 1, and one whose edges cost what they say.
#[derive(Clone, Debug)]
pub struct Unweighted(pub Graph);
#[derive(Clone, Debug)]
pub struct Weighted(pub Graph);

impl Graph {
    pub fn new(edges: impl IntoIterator<Item = (u64, u64, u64)>, goals: &[u64]) -> Self {
        let edges: Vec<_> = edges.into_iter().collect();
        let ends = edges.iter().flat_map(|&(from, to, _)| [from, to]);
        let nodes = ends.chain(goals.iter().copied()).max().unwrap_or(0) as usize + 1;
        let mut outgoing = vec![Vec::new(); nodes];
        let mut incoming = vec![Vec::new(); nodes];
        for (index, &(from, to, _)) in edges.iter().enumerate() {
            outgoing[from as usize].push(index);
            incoming[to as usize].push(index);
        }
        let goals = goals.to_vec();
        let bounds = vec![0; nodes];
        Self {
            edges,
            goals,
            bounds,
            shape: Shape::Directed,
            half: None,
            dead_ends: Vec::new(),
            knows_inverses: false,
            outgoing,
            incoming,
        }
    }

    pub fn of_pairs(pairs: impl IntoIterator<Item = (u64, u64)>, goals: &[u64]) -> Self {
        Self::new(pairs.into_iter().map(|(from, to)| (from, to, 1)), goals)
    }

    pub fn with_unit_costs(&self) -> Self {
        Self {
            edges: self.edges.iter().map(|&(from, to, _)| (from, to, 1)).collect(),
            ..self.clone()
        }
    }

    fn petgraph(&self) -> DiGraph<(), u64> {
        let mut graph =
            DiGraph::from_edges(self.edges.iter().map(|&(a, b, cost)| (a as u32, b as u32, cost)));
        while graph.node_count() < self.bounds.len() {
            graph.add_node(());
        }
        graph
    }

    /// Each node's cost to the nearest goal, by `petgraph`.
    pub fn costs_to_goal(&self) -> Vec<Option<u64>> {
        let graph = self.petgraph();
        let from_each: Vec<_> = (self.goals.iter())
            .map(|&goal| {
                dijkstra(Reversed(&graph), (goal as u32).into(), None, |edge| {
                    *petgraph::visit::EdgeRef::weight(&edge)
                })
            })
            .collect();
        graph
            .node_indices()
            .map(|node| from_each.iter().filter_map(|costs| costs.get(&node).copied()).min())
            .collect()
    }

    /// The number of nodes at each distance from the start, by `petgraph`.
    pub fn layers(&self) -> Vec<u64> {
        let depths = dijkstra(&self.petgraph(), 0.into(), None, |_| 1_usize);
        let mut layers = vec![0; depths.values().max().unwrap() + 1];
        depths.values().for_each(|&depth| layers[depth] += 1);
        layers
    }
}

/// The opt-ins of a space whose states are `u64`s, given its `moves` and where each `lands`.
macro_rules! opt_in {
    ($space:ty, $moves:expr, $lands:expr) => {
        impl Packed for $space {
            type Key = u64;
            fn pack(&self, &state: &u64) -> u64 {
                state
            }
            fn unpack(&self, key: u64) -> u64 {
                key
            }
        }

        impl InPlace for $space {
            type Undo = u64;
            fn moves(&self, &state: &u64, emit: impl FnMut(usize)) {
                $moves(self, state).for_each(emit)
            }
            fn apply(&self, state: &mut u64, &step: &usize) -> u64 {
                std::mem::replace(state, $lands(self, *state, step))
            }
            fn undo(&self, state: &mut u64, _: &usize, before: u64) {
                *state = before
            }
        }
    };
}

macro_rules! graph_space {
    ($space:ident { $($cost:tt)* }) => {
        impl StateSpace for $space {
            type State = u64;
            type Move = usize;
            fn start(&self) -> u64 { 0 }
            fn is_goal(&self, node: &u64) -> bool { self.0.goals.contains(node) }
            fn successors(&self, node: &u64, emit: impl FnMut(usize, u64)) { self.successors_by_copy(node, emit) }
            fn shape(&self) -> Shape { self.0.shape }
            fn canonicalize(&self, node: u64) -> u64 { self.0.half.filter(|half| node < 2 * half).map_or(node, |half| node % half) }
            fn is_dead_end(&self, &node: &u64) -> bool { self.0.dead_ends.get(node as usize) == Some(&true) }
            fn undoes(&self, &previous: &usize, &next: &usize) -> bool { self.0.knows_inverses && self.0.edges[previous].0 == self.0.edges[next].1 }
            $($cost)*
        }

        opt_in!(
            $space,
            |space: &$space, node| space.0.outgoing[node as usize].clone().into_iter(),
            |space: &$space, _, edge: usize| space.0.edges[edge].1
        );

        impl Backward for $space {
            fn goals(&self, emit: impl FnMut(u64)) { self.0.goals.iter().copied().for_each(emit) }
            fn predecessors(&self, &node: &u64, mut emit: impl FnMut(usize, u64)) {
                self.0.incoming[node as usize].iter().for_each(|&edge| emit(edge, self.0.edges[edge].0));
            }
        }

        impl Ranked for $space {
            fn rank_count(&self) -> Option<u64> { Some(self.0.bounds.len() as u64) }
            fn rank(&self, &node: &u64) -> u64 { node }
            fn unrank(&self, rank: u64) -> u64 { rank }
            fn has_reversible_ranks(&self) -> bool { self.shape() == Shape::Undirected }
        }

        impl Subject for $space {
            fn bound(&self, &node: &u64) -> u64 { self.0.bounds[node as usize] }
        }
    };
}

graph_space!(Unweighted {});
graph_space!(Weighted {
    fn cost(&self, _: &u64, &edge: &usize) -> impl Cost {
        self.0.edges[edge].2
    }
});

/// Adds one of `steps` to a number, wrapping round. With large steps it is endless in effect.
#[derive(Clone, Debug)]
pub struct Sums {
    pub steps: Vec<u64>,
    pub goal: u64,
}

impl Sums {
    /// Even steps never make an odd number, but no search can prove that.
    pub fn endless(ways: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        Self { steps: (0..ways).map(|_| random.u64(..) << 1).collect(), goal: 1 }
    }
}

impl StateSpace for Sums {
    type State = u64;
    type Move = usize;

    fn start(&self) -> u64 {
        0
    }

    fn is_goal(&self, &sum: &u64) -> bool {
        sum == self.goal
    }

    fn successors(&self, sum: &u64, emit: impl FnMut(usize, u64)) {
        self.successors_by_copy(sum, emit);
    }
}

opt_in!(Sums, |space: &Sums, _| 0..space.steps.len(), |space: &Sums, sum: u64, step: usize| sum
    .wrapping_add(space.steps[step]));

impl Backward for Sums {
    fn goals(&self, mut emit: impl FnMut(u64)) {
        emit(self.goal);
    }

    fn predecessors(&self, sum: &u64, mut emit: impl FnMut(usize, u64)) {
        self.steps
            .iter()
            .enumerate()
            .for_each(|(index, &step)| emit(index, sum.wrapping_sub(step)));
    }
}

impl Subject for Sums {}
