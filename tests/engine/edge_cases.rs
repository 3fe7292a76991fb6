//! The small and the extreme cases that bite users of search libraries.

use std::thread;

use tremaux::{Limits, Search, Solution, StateSpace, StopReason, Verdict, from_fn};

use crate::{
    spaces::{Graph, Sums, Unweighted, Weighted},
    strategies::{Strategy, every_way},
};

#[test]
fn a_start_that_is_a_goal_takes_no_moves() {
    let solved = Verdict::Solved(Solution::new(Vec::new(), 0, true));
    for pairs in [&[][..], &[(0, 1), (1, 0)], &[(0, 0)]] {
        let graph = Graph::of_pairs(pairs.iter().copied(), &[0]);
        for (way, limits) in
            every_way().flat_map(|way| [(way, Limits::new()), (way, Limits::new().depth(0))])
        {
            assert_eq!(
                way.solve(&Unweighted(graph.clone()), limits.clone()).verdict,
                solved,
                "{way:?}"
            );
            assert_eq!(way.solve(&Weighted(graph.clone()), limits).verdict, solved, "{way:?}");
        }
    }
}

#[test]
fn a_small_cyclic_space_with_no_way_out_is_unsolvable() {
    let complete = (0..6).flat_map(|from| (0..6).map(move |to| (from, to)));
    let graph = Graph::of_pairs(complete.chain([(7, 8), (8, 7)]), &[7]);
    for way in every_way() {
        assert!(way.solve(&Unweighted(graph.clone()), Limits::new()).is_unsolvable(), "{way:?}");
        assert!(way.solve(&Weighted(graph.clone()), Limits::new()).is_unsolvable(), "{way:?}");
    }
}

#[test]
fn a_long_chain_fits_a_small_stack() {
    let solve_all = || {
        for way in every_way() {
            let length = if way.strategy == Strategy::Iddfs { 3_000 } else { 200_000 };
            let mut graph = Graph::of_pairs((0..length).map(|node| (node, node + 1)), &[length]);
            graph.bounds = (0..=length).rev().collect();
            let solution = way.solve(&Unweighted(graph), Limits::new()).into_solution();
            assert_eq!(solution.map(|solution| solution.cost), Some(length), "{way:?}");
        }
    };
    thread::Builder::new().stack_size(1 << 20).spawn(solve_all).unwrap().join().unwrap();
}

#[test]
fn no_key_is_taken_to_mean_empty() {
    // From 0 down through all ones.
    let space = Sums { steps: vec![u64::MAX], goal: u64::MAX - 2 };
    for way in every_way() {
        assert_eq!(way.solve(&space, Limits::new()).solution().unwrap().cost, 3, "{way:?}");
    }
    let ring = Sums { steps: vec![1 << 62, u64::MAX << 62], goal: 1 };
    assert_eq!(Search::new(&ring).packed().explore().layers, [1, 2, 1]);
}

#[test]
fn bidirectional_search_follows_one_way_edges_forward_only() {
    let graph = Unweighted(Graph::of_pairs([(2, 0), (0, 1), (1, 3), (3, 2), (4, 0)], &[2]));
    assert_eq!(Search::new(&graph).bidirectional().solution().unwrap().moves, [1, 2, 3]);
    let graph = Unweighted(Graph::new(graph.0.edges, &[4]));
    assert!(Search::new(&graph).bidirectional().is_unsolvable());
}

#[test]
fn a_beam_that_runs_dry_is_stopped() {
    let mut graph = Graph::of_pairs([(0, 1), (0, 2), (2, 3), (3, 4)], &[4]);
    graph.bounds[2] = 2;
    let space = Unweighted(graph);
    let bound = |&node: &u64| space.0.bounds[node as usize];
    let narrow = Search::new(&space).beam(&bound, 1);
    assert_eq!(narrow.stop_reason(), Some(StopReason::Width));
    assert!(narrow.lower_bound() <= Some(3));
    assert!(!Search::new(&space).beam(&bound, 2).solution().unwrap().optimal);
}

#[test]
fn the_plain_path_needs_neither_static_nor_sync() {
    let calls = std::cell::Cell::new(0);
    let step = std::rc::Rc::new(3_u32);
    let next = |n: &std::rc::Rc<u32>| {
        calls.set(calls.get() + 1);
        [std::rc::Rc::new(**n + *step)]
    };
    let space = from_fn(std::rc::Rc::new(0), next, |n| **n == 9);
    let search = Search::new(&space);
    for outcome in [search.bfs(), search.iddfs(), search.backtracking(), search.idastar(&|_: &_| 0)]
    {
        assert_eq!(outcome.solution().unwrap().cost, 3);
    }
    assert!(calls.get() >= 12);
}

/// A walk on a line, where mirror images are alike and a step back undoes a step forth.
struct Mirrored;

impl StateSpace for Mirrored {
    type State = i32;
    type Move = i32;

    fn start(&self) -> i32 {
        -1
    }

    fn is_goal(&self, place: &i32) -> bool {
        place.abs() == 4
    }

    fn successors(&self, place: &i32, mut emit: impl FnMut(i32, i32)) {
        [1, -1].into_iter().for_each(|step| emit(step, place + step));
    }

    fn undoes(&self, previous: &i32, next: &i32) -> bool {
        previous + next == 0
    }

    fn canonicalize(&self, place: i32) -> i32 {
        place.abs()
    }
}

#[test]
fn moves_under_symmetry_replay_from_the_real_start() {
    let search = Search::new(&Mirrored);
    for outcome in [
        search.bfs(),
        search.iddfs(),
        search.dijkstra(),
        search.astar(&|_: &_| 0),
        search.beam(&|_: &_| 0, 9),
    ] {
        assert_eq!(outcome.solution().unwrap().moves, [-1, -1, -1]);
    }
    let moves = search.backtracking().into_solution().unwrap().moves;
    assert!(Mirrored.is_goal(&tremaux::replay(&Mirrored, &moves).unwrap().0));
    assert_eq!(search.count().solutions, 1_u32.into());
}
