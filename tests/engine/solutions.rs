//! The cheapest solutions, all solutions and distances, against a walk of every simple path.

use std::{collections::BTreeSet, ops::ControlFlow};

use proptest::prelude::*;
use tremaux::{Limits, Search, StopReason, from_fn, from_weighted_fn, heuristic::Zero};

use crate::{
    graphs::{graphs, seeded, with_random_bounds},
    spaces::{Graph, Unweighted, Weighted},
    strategies::Subject,
};

/// Each path from `node` that repeats no node and passes no goal, as edges, in edge order.
fn simple_paths(
    graph: &Graph,
    node: u64,
    seen: &mut Vec<u64>,
    path: &mut Vec<usize>,
    all: &mut Vec<Vec<usize>>,
) {
    if graph.goals.contains(&node) {
        return all.push(path.clone());
    }
    seen.push(node);
    for (edge, &(from, to, _)) in graph.edges.iter().enumerate() {
        if from == node && !seen.contains(&to) {
            path.push(edge);
            simple_paths(graph, to, seen, path, all);
            path.pop();
        }
    }
    seen.pop();
}

/// Every solution from the distinct `starts`, with its start and its cost.
fn solutions(graph: &Graph, starts: &[u64]) -> Vec<(u64, Vec<usize>, u64)> {
    let from = |&start: &u64| {
        let mut all = Vec::new();
        simple_paths(graph, start, &mut Vec::new(), &mut Vec::new(), &mut all);
        all.into_iter().map(move |path| {
            (start, path.clone(), path.iter().map(|&edge| graph.edges[edge].2).sum())
        })
    };
    starts.iter().flat_map(from).collect()
}

fn starts_in(graph: &Graph, wanted: BTreeSet<u64>) -> Vec<u64> {
    wanted.into_iter().filter(|&start| start < graph.bounds.len() as u64).collect()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_cheapest_are_counted_and_listed(graph in graphs(), seed: u64, starts in prop::collection::btree_set(0..4_u64, 1..3)) {
        let space = Weighted(with_random_bounds(graph, seed));
        let graph = &space.0;
        let bound = |node: &u64| space.bound(node);
        let starts = starts_in(graph, starts);
        let search = Search::new(&space).starts(starts.clone());
        let mut expected = solutions(graph, &starts);
        prop_assert_eq!(search.count_all().solutions, expected.len().into());
        let fewest = expected.iter().map(|it| it.1.len()).min();
        let shortest = expected.iter().filter(|it| Some(it.1.len()) == fewest).count();
        prop_assert_eq!(search.count().solutions, shortest.into());
        prop_assert_eq!(search.each_shortest(|_| ControlFlow::Continue(())).solutions, shortest.into());
        prop_assert_eq!(search.each_solution(|_| ControlFlow::Continue(())).solutions, expected.len().into());

        let least = expected.iter().map(|it| it.2).min();
        expected.retain(|it| Some(it.2) == least);
        let count = search.count_cheapest(&bound);
        prop_assert_eq!((count.solutions, count.stopped), (expected.len().into(), None));
        let mut listed = Vec::new();
        let _ = search.clone().packed().each_cheapest(&bound, |found| {
            listed.push((starts[found.start], found.moves.clone(), found.cost));
            ControlFlow::Continue(())
        });
        prop_assert_eq!(&listed, &expected);

        let cheapest = search.cheapest_states(&bound);
        let on_some = expected.iter().flat_map(|(start, path, _)| path.iter().map(|&edge| graph.edges[edge].1).chain([*start]));
        let found = BTreeSet::from_iter(cheapest.states);
        let on_some = BTreeSet::from_iter(on_some);
        let has_free_moves = graph.edges.iter().any(|edge| edge.2 == 0);
        prop_assert!(cheapest.cost == least && (found == on_some || has_free_moves && found.is_superset(&on_some)));
    }

    #[test]
    fn a_count_under_a_depth_limit_is_whole_or_says_not(graph in graphs(), depth in 0..5_usize) {
        let all = solutions(&graph, &[0]);
        let space = Weighted(graph);
        let count = Search::new(&space).limits(Limits::new().depth(depth)).count_all();
        prop_assert_eq!(count.solutions, all.iter().filter(|it| it.1.len() <= depth).count().into());
        prop_assert!(count.stopped == Some(StopReason::Depth) || all.iter().all(|it| it.1.len() <= depth));
    }

    #[test]
    fn a_stopped_distance_map_is_right_as_far_as_it_goes(graph in graphs(), nodes in 0..8_u64, depth in 0..6_usize) {
        let space = Weighted(graph);
        let whole = Search::new(&space).distances();
        let part = Search::new(&space).packed().limits(Limits::new().nodes(nodes).depth(depth)).distances();
        prop_assert!(part.iter().all(|(state, distance)| whole.get(&state) == Some(distance)));
        prop_assert!(part.stopped().is_some() || part.iter().count() == whole.iter().count());
    }

    #[test]
    fn distances_by_moves_are_the_layers(graph in graphs()) {
        let mut layers = vec![0; graph.layers().len()];
        Search::new(&Weighted(graph.clone())).reach_by_moves().for_each(|(_, moves)| layers[moves as usize] += 1);
        prop_assert_eq!(&layers, &graph.layers());
        prop_assert_eq!(Search::new(&Unweighted(graph)).distances().iter().count() as u64, layers.iter().sum::<u64>());
    }
}

/// The central binomial coefficient, by its product formula.
#[test]
fn all_paths_are_counted_in_linear_time() {
    const SIDE: u32 = 200;
    let steps = |&(x, y): &(u32, u32)| {
        [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x.max(y) <= SIDE)
    };
    let count = Search::new(&from_fn((0, 0), steps, |&at| at == (SIDE, SIDE))).count_all();
    let expected = (1..=SIDE).fold(tremaux::BigUint::from(1_u8), |all, k| all * (SIDE + k) / k);
    assert_eq!(
        (count.solutions, count.stats.expanded),
        (expected, u64::from((SIDE + 1).pow(2) - 1))
    );
}

#[test]
fn the_questions_obey_limits() {
    let endless =
        from_weighted_fn(1_u64, |&n| [(n.wrapping_mul(3), 2), (n.wrapping_add(2), 1)], |&n| n == 0);
    for (limits, reason) in [
        (Limits::new().nodes(5_000), StopReason::Nodes),
        (Limits::new().memory(1 << 18), StopReason::Memory),
    ] {
        let search = Search::new(&endless).limits(limits);
        let mut reach = search.reach_by_cost();
        assert!(reach.by_ref().count() <= 10_000);
        let endings = [
            search.count_all().stopped,
            search.count_cheapest(&Zero).stopped,
            search.each_cheapest(&Zero, |_| ControlFlow::Continue(())).stopped,
            search.cheapest_states(&Zero).stopped,
            search.distances().stopped(),
            reach.distances().stopped(),
        ];
        assert_eq!(endings, [Some(reason); 6]);
    }
}
