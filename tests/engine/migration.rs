//! Each row of `docs/coming-from-pathfinding.md`, beside `pathfinding` on random graphs, and
//! closures as people write them for it.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    ops::ControlFlow,
};

use pathfinding::prelude as peer;
use proptest::prelude::*;
use tremaux::{Limits, Search, Solution, StopReason, from_fn, from_fn_mut, from_weighted_fn_mut};

use crate::graphs::seeded;

/// No two edges join the same pair, so that a path is its nodes. The goal is node 9.
#[derive(Clone, Debug)]
struct Roads(BTreeMap<(u8, u8), i32>);

impl Roads {
    fn priced(&self, &from: &u8) -> Vec<(u8, i32)> {
        self.0.range((from, 0)..=(from, u8::MAX)).map(|(&(_, to), &cost)| (to, cost)).collect()
    }

    fn next(&self, from: &u8) -> Vec<u8> {
        self.priced(from).into_iter().map(|(to, _)| to).collect()
    }

    /// The cost of a path from 0 to the goal. It panics at a step that is no edge.
    fn cost(&self, path: &[u8]) -> i32 {
        assert_eq!((path[0], path[path.len() - 1]), (0, 9));
        path.windows(2).map(|step| self.0[&(step[0], step[1])]).sum()
    }
}

fn roads() -> impl Strategy<Value = Roads> {
    prop::collection::btree_map((0..10_u8, 0..10_u8), 1..4_i32, 0..35).prop_map(Roads)
}

fn is_goal(&node: &u8) -> bool {
    node == 9
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn searches_by_moves(roads in roads()) {
        let next = |node: &u8| roads.next(node);
        let space = from_fn_mut(0, next, is_goal);
        let search = Search::new(&space);
        let fewest = peer::bfs(&0, next, is_goal).map(|path| path.len());
        prop_assert_eq!(peer::iddfs(0, next, is_goal).map(|path| path.len()), fewest);
        for outcome in [search.bfs(), search.iddfs()] {
            let path = outcome.solution().map(|found| search.path(found));
            prop_assert_eq!(path.inspect(|path| _ = roads.cost(path)).map(|path| path.len()), fewest);
        }
        let any = search.backtracking().solution().map(|found| roads.cost(&search.path(found)));
        prop_assert_eq!(any.is_some(), peer::dfs(0, next, is_goal).is_some());

        let reached: Vec<_> = search.reach_by_moves().map(|(node, _)| node).collect();
        prop_assert_eq!(&reached, &Vec::from_iter(peer::bfs_reach(0, next)));
        prop_assert_eq!(search.explore().states(), reached.len() as u64);
        prop_assert_eq!(BTreeSet::from_iter(reached), BTreeSet::from_iter(peer::dfs_reach(0, next)));

        let starts = pathfinding::NodeRefs::from_iter([&0, &1, &2]);
        let from_any = search.starts([0, 1, 2]).bfs().solution().map(|found| found.moves.len() + 1);
        prop_assert_eq!(from_any, peer::bfs(starts, next, is_goal).map(|path| path.len()));
    }

    #[test]
    fn searches_by_cost(roads in roads()) {
        let priced = |node: &u8| roads.priced(node);
        let estimate = |node: &u8| i32::from(!is_goal(node));
        let space = from_weighted_fn_mut(0, priced, is_goal);
        let search = Search::new(&space);
        let heuristic = space.heuristic(estimate);
        let least = peer::dijkstra(&0, priced, is_goal).map(|(_, cost)| cost);
        prop_assert_eq!(peer::fringe(&0, priced, estimate, is_goal).map(|(_, cost)| cost), least);
        for outcome in [search.dijkstra(), search.astar(&heuristic), search.idastar(&heuristic)] {
            prop_assert_eq!(outcome.solution().map(|found| found.cost as i32), least);
            prop_assert_eq!(outcome.solution().map(|found| roads.cost(&search.path(found))), least);
        }

        let bag = peer::astar_bag_collect(&0, priced, estimate, is_goal).map_or(Vec::new(), |(paths, _)| paths);
        let mut paths = BTreeSet::new();
        let listed = search.each_cheapest(&heuristic, |found| {
            paths.insert(search.path(found));
            ControlFlow::Continue(())
        });
        prop_assert_eq!((listed.solutions, search.count_cheapest(&heuristic).solutions), (bag.len().into(), bag.len().into()));
        prop_assert_eq!(BTreeSet::from_iter(search.cheapest_states(&heuristic).states), BTreeSet::from_iter(bag.concat()));
        prop_assert_eq!(paths, BTreeSet::from_iter(bag));
    }

    #[test]
    fn distance_maps(roads in roads(), bound in 0..8_u64) {
        let priced = |node: &u8| roads.priced(node);
        let space = from_weighted_fn_mut(0, priced, |_| false);
        let search = Search::new(&space);
        let all = peer::dijkstra_all(&0, priced);
        let expected = BTreeMap::from_iter(all.iter().map(|(&node, &(_, cost))| (node, cost as u64)).chain([(0, 0)]));
        let distances = search.distances();
        prop_assert_eq!(&BTreeMap::from_iter(distances.iter()), &expected);
        for (node, &cost) in &expected {
            let path = distances.path(node).unwrap();
            let steps = path.windows(2).map(|step| roads.0[&(step[0], step[1])] as u64);
            prop_assert_eq!((path[0], path[path.len() - 1], steps.sum::<u64>()), (0, *node, cost));
        }
        let near = expected.iter().filter(|&(_, &cost)| cost <= bound).map(|(&node, &cost)| (node, cost));
        prop_assert_eq!(BTreeMap::from_iter(search.distances_within(bound).iter()), BTreeMap::from_iter(near));
        let theirs = peer::dijkstra_reach(&0, priced).map(|item| item.total_cost as u64);
        prop_assert_eq!(Vec::from_iter(search.reach_by_cost().map(|(_, cost)| cost)), Vec::from_iter(theirs));
    }

    #[test]
    fn path_counts(mut roads in roads()) {
        roads.0.retain(|(from, to), _| from < to);
        let count = Search::new(&from_fn_mut(0, |node| roads.next(node), is_goal)).count_all();
        prop_assert_eq!(count.solutions, peer::count_paths(0, |node| roads.next(node), is_goal).into());
    }
}

#[test]
fn a_closure_is_not_called_again_for_the_path() {
    type Run = fn(&Search<'_, Space>) -> Option<Solution<(u32, u64)>>;
    type Space =
        tremaux::WeightedFnSpace<u32, Box<dyn Fn(&u32) -> Vec<(u32, u64)>>, fn(&u32) -> bool>;
    let runs: [Run; 6] = [
        |search| search.bfs().into_solution(),
        |search| search.dijkstra().into_solution(),
        |search| search.astar(&|_: &u32| 0).into_solution(),
        |search| search.greedy(&|_: &u32| 0).into_solution(),
        |search| search.beam(&|_: &u32| 0, 1_000).into_solution(),
        |search| search.backtracking().into_solution(),
    ];
    for run in runs {
        let seen = std::cell::RefCell::new(HashSet::new());
        let next = move |&n: &u32| {
            let steps = [(n + 1, 2), (n * 2, 3)].into_iter();
            steps.filter(|&(next, _)| next <= 100 && seen.borrow_mut().insert(next)).collect()
        };
        let space: Space = tremaux::from_weighted_fn(1, Box::new(next), |&n| n == 100);
        let search = Search::new(&space);
        let found = run(&search).unwrap();
        let price = |step: &[u32]| {
            if step[1] == step[0] + 1 { 2 } else { 3 * u64::from(step[1] == step[0] * 2) }
        };
        assert_eq!(search.path(&found).windows(2).map(price).sum::<u64>(), found.cost);
    }
}

#[test]
fn breadth_first_takes_the_cheaper_of_two_moves_to_one_state() {
    let space = from_weighted_fn_mut(0_u8, |&n| [(n + 1, 5), (n + 1, 2), (n + 1, 3)], |&n| n == 3);
    assert_eq!(Search::new(&space).bfs().into_solution().unwrap().cost, 6);
}

#[test]
fn a_number_that_is_no_cost_ends_every_kind_of_search() {
    for (cost, reason) in [(-1_i128, StopReason::Negative), (1 << 64, StopReason::CostOverflow)] {
        let space = || {
            from_weighted_fn_mut(
                0_u32,
                move |&n| [(n + 1, if n == 5 { cost } else { 1 })],
                |&n| n == 9,
            )
        };
        let endings = [
            Search::new(&space()).dijkstra().stop_reason(),
            Search::new(&space()).iddfs().stop_reason(),
            Search::new(&space()).backtracking().stop_reason(),
            Search::new(&space()).explore().stopped,
            Search::new(&space()).count().stopped,
            Search::new(&space()).count_all().stopped,
            Search::new(&space()).distances().stopped(),
            Search::new(&space()).analyze().graph.err(),
        ];
        assert_eq!(endings, [Some(reason); 8]);
    }
    let space = from_fn(0_i32, |&n| [n + 1], |&n| n == 9);
    assert_eq!(
        Search::new(&space).astar(&space.heuristic(|n| 5 - n)).stop_reason(),
        Some(StopReason::Negative)
    );
}

#[test]
fn a_stopped_search_gives_the_way_to_its_most_promising_state() {
    // A wall keeps the goal, at (20, 0), out of reach. The nearest that one can come is (9, 0).
    let steps = |&(x, y): &(i32, i32)| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(|at| at.0 < 10)
    };
    let space = from_fn((0, 3), steps, |&at| at == (20, 0));
    let search = Search::new(&space).limits(Limits::new().nodes(2_000));
    let left = space.heuristic(|(x, y)| (20 - x) + y.abs());
    let outcomes = [
        search.astar(&left),
        search.weighted_astar(&left, 2.0),
        search.greedy(&left),
        search.beam(&left, 5),
        search.anytime(&left, |_| {}),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.stop_reason(), Some(StopReason::Nodes));
        assert_eq!(search.path(&outcome.closest.unwrap()).last(), Some(&(9, 0)));
    }
    assert_eq!(search.dijkstra().closest, None);
}
