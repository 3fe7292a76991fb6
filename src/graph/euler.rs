//! Hierholzer's algorithm, without recursion.
//!
//! Walk on unused edges until stuck, then back up; the edges, in the order in which they are
//! backed over, are the trail reversed. Always leaving by the least neighbour gives the least trail.

use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

/// A trail from `start` that uses every edge once, as each edge in turn and the node that it
/// leads to, or `None` if there is none.
///
/// The graph may be directed or not, with parallel edges and loops. Of all such trails, this is the
/// one whose sequence of node indices is lexicographically least. Time and memory are linear in the
/// graph's size, but for sorting each node's neighbours.
///
/// ```
/// use tremaux::graph::{euler_trail, petgraph::graph::{NodeIndex, UnGraph}};
///
/// // A house with a crossed square: it can be drawn in one stroke only from a bottom corner.
/// let lines = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4)];
/// let house = UnGraph::<(), ()>::from_edges(lines);
/// let trail = euler_trail(&house, NodeIndex::new(0)).unwrap();
/// let corners: Vec<_> = trail.iter().map(|(_, corner)| corner.index()).collect();
/// assert_eq!(corners, [1, 2, 0, 3, 2, 4, 3, 1]);
/// assert_eq!(euler_trail(&house, NodeIndex::new(4)), None);
/// ```
///
/// # Panics
/// If `start` is not in the graph, or the graph has 2<sup>31</sup> nodes or edges or more.
pub fn euler_trail<G>(graph: G, start: G::NodeId) -> Option<Vec<(G::EdgeId, G::NodeId)>>
where
    G: IntoEdgeReferences + NodeIndexable + GraphProp,
{
    let mut edges = Vec::new();
    let mut heads = Vec::new();
    for edge in graph.edge_references() {
        edges.push(edge.id());
        heads.extend([edge.target(), edge.source()].map(|node| graph.to_index(node) as u32));
    }
    assert!(edges.len().max(graph.node_bound()) < 1 << 31, "the graph is too large");
    let exits = Exits::new(graph.node_bound(), &heads, graph.is_directed());
    let arcs = exits.cover(graph.to_index(start) as u32, &heads)?;
    let step = |arc: u32| (edges[arc as usize / 2], graph.from_index(heads[arc as usize] as usize));
    Some(arcs.into_iter().rev().map(step).collect())
}

/// The arcs out of each node. Arc `2e` runs along edge `e`, and arc `2e + 1` against it, so the
/// head of one is the tail of the other.
struct Exits {
    /// Grouped by tail, and then sorted by head.
    arcs: Vec<u32>,
    /// For each node, the range of its arcs that have not been tried.
    untried: Vec<[u32; 2]>,
}

impl Exits {
    fn new(nodes: usize, heads: &[u32], is_directed: bool) -> Self {
        let usable = (0..heads.len()).step_by(if is_directed { 2 } else { 1 });
        let mut untried = vec![[0, 0]; nodes];
        usable.clone().for_each(|arc| untried[heads[arc ^ 1] as usize][1] += 1);
        let mut total = 0;
        for range in &mut untried {
            (*range, total) = ([total, total], total + range[1]);
        }
        let mut arcs = vec![0; total as usize];
        for arc in usable {
            let [_, end] = &mut untried[heads[arc ^ 1] as usize];
            arcs[*end as usize] = arc as u32;
            *end += 1;
        }
        for &[first, end] in &untried {
            arcs[first as usize..end as usize].sort_by_key(|&arc| heads[arc as usize]);
        }
        Self { arcs, untried }
    }

    /// The trail's arcs, last first.
    fn cover(mut self, start: u32, heads: &[u32]) -> Option<Vec<u32>> {
        let mut is_used = vec![false; heads.len() / 2];
        let mut walk = Vec::new();
        let mut trail = Vec::with_capacity(is_used.len());
        let mut node = start;
        loop {
            let [next, end] = &mut self.untried[node as usize];
            if next < end {
                let arc = self.arcs[*next as usize];
                *next += 1;
                if !std::mem::replace(&mut is_used[arc as usize / 2], true) {
                    walk.push(arc);
                    node = heads[arc as usize];
                }
                continue;
            }
            // A detour that is stuck anywhere but where it began cannot be spliced in.
            if trail.last().is_some_and(|&later: &u32| heads[later as usize ^ 1] != node) {
                return None;
            }
            let Some(arc) = walk.pop() else {
                return (trail.len() == is_used.len()).then_some(trail);
            };
            trail.push(arc);
            node = heads[arc as usize ^ 1];
        }
    }
}

#[cfg(test)]
mod tests {
    use petgraph::{Directed, EdgeType, Graph, Undirected, graph::NodeIndex};
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    type Edges = [(u32, u32)];

    /// The least sequence of nodes, by trying every order of the edges.
    fn brute_force(edges: &Edges, from: u32, is_directed: bool) -> Option<Vec<u32>> {
        if edges.is_empty() {
            return Some(Vec::new());
        }
        let trails = edges.iter().enumerate().filter_map(|(index, &(a, b))| {
            let to = if a == from { b } else { (b == from && !is_directed).then_some(a)? };
            let others = [&edges[..index], &edges[index + 1..]].concat();
            Some([vec![to], brute_force(&others, to, is_directed)?].concat())
        });
        trails.min()
    }

    fn agrees_with_brute_force<D: EdgeType>(edges: &Edges, start: u32) {
        let mut graph = Graph::<(), (), D>::default();
        (0..5).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(edges);
        let trail = euler_trail(&graph, start.into());
        let nodes = trail.as_ref().map(|t| t.iter().map(|(_, to)| to.index() as u32).collect());
        assert_eq!(nodes, brute_force(edges, start, D::is_directed()));
        let mut from = start.into();
        let mut used = Vec::new();
        for (edge, to) in trail.unwrap_or_default() {
            assert!(graph.edges_connecting(from, to).any(|joining| joining.id() == edge));
            assert!(!used.contains(&edge));
            used.push(edge);
            from = to;
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 1000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn finds_the_least_trail_or_none(
            walk in vec(0..5_u32, 1..9),
            strays in vec((0..5_u32, 0..5_u32), 0..3),
        ) {
            let mut edges: Vec<_> = walk.windows(2).map(|step| (step[0], step[1])).collect();
            edges.extend(strays);
            edges.sort_unstable_by_key(|&(a, b)| (a * 3 + b * 7) % 5);
            agrees_with_brute_force::<Directed>(&edges, walk[0]);
            agrees_with_brute_force::<Undirected>(&edges, walk[0]);
        }
    }

    #[test]
    fn a_long_trail_needs_no_deep_stack() {
        let chain = Graph::<(), ()>::from_edges((0..300_000).map(|node| (node, node + 1)));
        let trail = euler_trail(&chain, NodeIndex::new(0)).unwrap();
        assert_eq!((trail.len(), trail[299_999].1.index()), (300_000, 300_000));
    }
}
