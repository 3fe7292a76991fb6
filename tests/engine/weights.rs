//! Weighted moves: inconsistent bounds, free cycles and costs that overflow.

use tremaux::{Limits, StopReason};

use crate::{
    spaces::{Graph, Weighted},
    strategies::{Way, every_way},
};

fn optimal_ways() -> impl Iterator<Item = Way> {
    every_way().filter(|way| way.strategy.finds_least_cost())
}

fn assert_least_cost(graph: Graph, least: u64) {
    let space = Weighted(graph);
    for way in optimal_ways() {
        let solution = way.solve(&space, Limits::new()).into_solution();
        assert_eq!(solution.map(|it| (it.cost, it.optimal)), Some((least, true)), "{way:?}");
    }
}

#[test]
fn an_inconsistent_bound_still_gives_the_least_cost() {
    // The bound at 1 hides the cheap way to 2 until 2 has been expanded.
    let mut graph = Graph::new([(0, 1, 1), (0, 2, 3), (1, 2, 1), (2, 3, 5)], &[3]);
    graph.bounds[1] = 6;
    assert_least_cost(graph, 7);
}

#[test]
fn the_first_meeting_need_not_be_on_the_cheapest_path() {
    assert_least_cost(
        Graph::new([(0, 1, 6), (1, 4, 6), (0, 2, 4), (2, 3, 3), (3, 4, 4)], &[4]),
        11,
    );
}

#[test]
fn free_cycles_end() {
    let cycles = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 2, 1), (2, 3, 0), (3, 2, 0)];
    assert_least_cost(Graph::new(cycles.into_iter().chain([(3, 4, 2)]), &[4]), 3);
    for way in every_way() {
        assert!(
            way.solve(&Weighted(Graph::new(cycles, &[4])), Limits::new()).is_unsolvable(),
            "{way:?}"
        );
    }
}

#[test]
fn costs_near_the_top_are_exact() {
    assert_least_cost(Graph::new([(0, 1, u64::MAX - 1), (1, 2, 1)], &[2]), u64::MAX);
    // Wrapped round, the first path would cost 1.
    let edges = [(0, 1, 2), (1, 3, u64::MAX), (0, 2, u64::MAX - 9), (2, 3, 4)];
    assert_least_cost(Graph::new(edges, &[3]), u64::MAX - 5);
}

#[test]
fn a_cost_past_the_top_is_an_overflow() {
    let space = Weighted(Graph::new([(0, 1, u64::MAX), (1, 2, 2)], &[2]));
    for way in every_way() {
        assert_eq!(
            way.solve(&space, Limits::new()).stop_reason(),
            Some(StopReason::CostOverflow),
            "{way:?}"
        );
    }
}

#[test]
fn the_fewest_moves_are_not_called_optimal_when_costs_differ() {
    let space = Weighted(Graph::new([(0, 2, 9), (0, 1, 1), (1, 2, 1)], &[2]));
    for way in every_way().filter(|way| way.strategy.finds_fewest_moves()) {
        let solution = way.solve(&space, Limits::new()).into_solution().unwrap();
        assert_eq!((solution.cost, solution.optimal), (9, false), "{way:?}");
    }
}

#[test]
fn under_a_depth_limit_only_idastar_is_sure_to_find_a_dearer_path_that_fits() {
    let space = Weighted(Graph::new([(0, 1, 1), (1, 2, 1), (0, 2, 9), (2, 3, 1)], &[3]));
    for way in optimal_ways() {
        let outcome = way.solve(&space, Limits::new().depth(2));
        match outcome.solution() {
            Some(solution) => assert_eq!((solution.cost, solution.optimal), (10, false), "{way:?}"),
            None => assert!(!way.strategy.deepens() && !outcome.is_unsolvable(), "{way:?}"),
        }
    }
}

#[test]
fn an_overflowing_path_hides_no_other() {
    // Node 2 is met first at a cost that leaves no room for its move to the goal.
    let space =
        Weighted(Graph::new([(0, 1, u64::MAX), (0, 2, 1), (1, 2, 0), (1, 4, 1), (2, 3, 1)], &[3]));
    for way in every_way().filter(|way| !way.strategy.finds_fewest_moves()) {
        assert_eq!(
            way.solve(&space, Limits::new()).solution().map(|it| it.cost),
            Some(2),
            "{way:?}"
        );
    }
}

#[test]
fn an_estimate_can_say_that_there_is_no_solution() {
    let mut graph = Graph::new([(0, 1, 1), (1, 2, 1), (0, 3, 1)], &[4]);
    for node in [1, 0] {
        graph.bounds[node] = tremaux::heuristic::NO_SOLUTION;
        for way in every_way() {
            assert!(way.solve(&Weighted(graph.clone()), Limits::new()).is_unsolvable(), "{way:?}");
        }
    }
}

#[test]
fn an_overflow_does_not_make_backtracking_try_every_path() {
    let edges = (0..14)
        .flat_map(|from| (0..14).map(move |to| (from, to, if to == 13 { u64::MAX } else { 1 })));
    let outcome = tremaux::Search::new(&Weighted(Graph::new(edges, &[14])))
        .limits(Limits::new().nodes(50))
        .backtracking();
    assert_eq!(outcome.stop_reason(), Some(StopReason::CostOverflow));
}
