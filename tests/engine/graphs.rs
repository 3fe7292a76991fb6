//! Every strategy against `petgraph`, on seeded random graphs of every shape.

use proptest::{prelude::*, test_runner::RngSeed};
use tremaux::{Limits, Search, Shape, Verdict};

use crate::{
    spaces::{Graph, Unweighted, Weighted},
    strategies::{Strategy as Which, Subject, WEIGHT, every_way},
};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Small graphs with loops, parallel edges and free moves, bent to keep their shape's promise.
pub fn graphs() -> impl Strategy<Value = Graph> {
    let edges = prop::collection::vec((0..10_u64, 0..10_u64, 0..6_u64), 0..24);
    let shapes = [
        Shape::Directed,
        Shape::Directed,
        Shape::Undirected,
        Shape::Acyclic,
        Shape::Graded,
        Shape::Tree,
    ];
    let parts = (
        edges,
        prop::collection::btree_set(1..10_u64, 0..3),
        prop::sample::select(shapes.to_vec()),
    );
    parts.prop_map(|(mut edges, goals, shape)| {
        match shape {
            Shape::Directed => {}
            Shape::Undirected => {
                edges.truncate(12);
                edges.extend(edges.clone().into_iter().map(|(a, b, cost)| (b, a, cost)));
            }
            Shape::Acyclic => edges.retain(|(from, to, _)| from < to),
            Shape::Graded => {
                edges.iter_mut().for_each(|(from, to, _)| *to = 2 * from.div_ceil(2) + 1 + *to % 2);
            }
            _ => {
                edges =
                    (1..).zip(edges).map(|(to, (from, _, cost))| (from % to, to, cost)).collect()
            }
        }
        let mut graph = Graph::new(edges, &Vec::from_iter(goals));
        graph.shape = shape;
        graph
    })
}

/// Gives each node a random share of its true cost: admissible, and seldom consistent.
pub fn with_random_bounds(mut graph: Graph, seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    graph.bounds =
        graph.costs_to_goal().iter().map(|cost| random.u64(..=cost.unwrap_or(9))).collect();
    graph
}

/// Checks each claim that an outcome makes, and what each strategy owes when nothing limits it.
pub fn check(
    space: &impl Subject,
    graph: &Graph,
    limits: &Limits,
    most_moves: Option<usize>,
    is_limited: bool,
) {
    let least = graph.costs_to_goal()[0];
    let fewest = graph.with_unit_costs().costs_to_goal()[0];
    for way in every_way() {
        match way.solve(space, limits.clone()).verdict {
            Verdict::Solved(solution) => {
                let moves = solution.moves.len();
                assert!(
                    !solution.optimal || Some(solution.cost) == least,
                    "{way:?} is not optimal"
                );
                assert!(most_moves.is_none_or(|most| moves <= most), "{way:?} went too deep");
                if way.strategy.finds_fewest_moves() {
                    assert_eq!(Some(moves as u64), fewest, "{way:?}");
                }
                if !is_limited {
                    assert!(solution.optimal || !way.strategy.finds_least_cost(), "{way:?}");
                    assert!(
                        way.strategy != Which::WeightedAstar
                            || solution.cost <= WEIGHT * least.unwrap()
                    );
                }
            }
            Verdict::Unsolvable => assert_eq!(least, None, "{way:?}"),
            Verdict::Stopped { reason, lower_bound } => {
                assert!(is_limited, "{way:?} stopped for {reason}");
                assert!(
                    least.is_none_or(|least| lower_bound <= least),
                    "{way:?} claims {lower_bound}"
                );
            }
        }
    }
}

fn check_both(
    graph: Graph,
    seed: u64,
    limits: Limits,
    most_moves: Option<usize>,
    is_limited: bool,
) {
    let unit = with_random_bounds(graph.with_unit_costs(), seed);
    check(&Unweighted(unit.clone()), &unit, &limits, most_moves, is_limited);
    let weighted = with_random_bounds(graph, seed);
    check(&Weighted(weighted.clone()), &weighted, &limits, most_moves, is_limited);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_strategy_agrees_with_petgraph(graph in graphs(), seed: u64) {
        check_both(graph, seed, Limits::new(), None, false);
    }

    #[test]
    fn claims_hold_under_a_depth_limit(graph in graphs(), seed: u64, depth in 0..5_usize) {
        check_both(graph, seed, Limits::new().depth(depth), Some(depth), true);
    }

    #[test]
    fn claims_hold_under_a_node_limit(graph in graphs(), seed: u64, nodes in 0..12_u64) {
        check_both(graph, seed, Limits::new().nodes(nodes), None, true);
    }

    #[test]
    fn a_solution_within_the_depth_limit_is_found(graph in graphs(), seed: u64) {
        let space = Unweighted(with_random_bounds(graph.with_unit_costs(), seed));
        if let Some(fewest) = space.0.costs_to_goal()[0] {
            // Greedy search expands a state once, at whatever depth it is first met.
            for way in every_way().filter(|way| way.strategy != Which::Greedy) {
                let outcome = way.solve(&space, Limits::new().depth(fewest as usize));
                prop_assert!(outcome.solution().is_some(), "{way:?}: {outcome:?}");
            }
        }
    }

    #[test]
    fn every_census_agrees_with_petgraph(graph in graphs()) {
        let expected = graph.layers();
        let space = Unweighted(graph);
        let search = Search::new(&space);
        for census in [search.explore(), search.clone().packed().explore(), search.clone().ranked().explore()] {
            prop_assert_eq!((&census.layers, census.stopped), (&expected, None));
        }
    }

    #[test]
    fn analysis_agrees_with_petgraph(graph in graphs()) {
        let distances = graph.with_unit_costs().costs_to_goal();
        let reachable = graph.layers();
        let states = Search::new(&Unweighted(graph)).analyze().graph.unwrap();
        prop_assert_eq!(states.graph().node_count() as u64, reachable.iter().sum::<u64>());
        for node in states.graph().node_indices() {
            let expected = distances[states.graph()[node] as usize];
            prop_assert_eq!(states.distance(node).map(|moves| moves as u64), expected);
        }
    }
}

/// Large enough for split layers, threads and batched expansion.
#[test]
fn large_graphs_agree_with_petgraph() {
    const NODES: u64 = 120_000;
    let mut random = fastrand::Rng::with_seed(1);
    let edges = (0..3 * NODES).map(|edge| (edge / 3, random.u64(..NODES), random.u64(..50)));
    let mut graph = Graph::new(edges, &[]);
    let space = Unweighted(graph.clone());
    let layers = graph.layers();
    assert_eq!(Search::new(&space).packed().explore().layers, layers);
    assert_eq!(Search::new(&space).ranked().explore().layers, layers);

    // A goal behind a dear chain, so that nearly everything else is searched first.
    let chain = (NODES - 1..NODES + 14).map(|node| (node, node + 1, 40));
    graph =
        Graph::new(graph.edges.into_iter().chain([(7, NODES - 1, 9)]).chain(chain), &[NODES + 14]);
    fn agree(space: &impl Subject, least: Option<u64>) {
        for way in every_way().filter(|way| {
            way.strategy.finds_least_cost()
                && !way.strategy.deepens()
                && way.strategy != Which::Anytime
        }) {
            assert_eq!(
                way.solve(space, Limits::new()).solution().map(|it| it.cost),
                least,
                "{way:?}"
            );
        }
    }
    let unit = with_random_bounds(graph.with_unit_costs(), 2);
    agree(&Unweighted(unit.clone()), unit.costs_to_goal()[0]);
    let weighted = with_random_bounds(graph, 2);
    assert!(weighted.costs_to_goal()[0].is_some());
    agree(&Weighted(weighted.clone()), weighted.costs_to_goal()[0]);
}
