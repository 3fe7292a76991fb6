//! What only iterative deepening does: its side search, its path, and its batches.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use tremaux::{
    Cancel, Heuristic, Limits, Search, StateSpace, StopReason, from_fn, from_weighted_fn,
    heuristic::NO_SOLUTION,
};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

#[test]
fn the_side_search_advances_within_an_iteration() {
    // The first iteration alone has 3^40 paths.
    let space = from_fn(0_u8, |_| [1, 2, 3], |_| false);
    let search = Search::new(&space).limits(Limits::new().nodes(100_000));
    assert!(search.idastar(&|&n: &u8| if n == 0 { 40 } else { 0 }).is_unsolvable());
}

#[test]
fn the_side_search_keeps_its_share_of_the_work() {
    // 20,160 states, at 256 expansions for each.
    let puzzle = Tiles::<u64>::new(4, &[2, 1, 3, 4, 5, 6, 7, 0], Goal::BlankLast).unwrap();
    let search = Search::new(&puzzle).threaded().prune(false);
    assert!(search.limits(Limits::new().nodes(6_000_000)).iddfs().is_unsolvable());
}

#[test]
fn successors_may_come_in_a_new_order_each_time() {
    for _ in 0..20 {
        let next = |&n: &u32| HashSet::from([n + 1, n + 3, n * 2]);
        let space = from_fn(1, next, |&n| n == 50);
        let moves = Search::new(&space).iddfs().into_solution().unwrap().moves;
        let path = [&[1], &moves[..]].concat();
        assert!(path.windows(2).all(|step| next(&step[0]).contains(&step[1])));
        assert_eq!((moves.len(), moves.last()), (6, Some(&50)));
    }
}

#[test]
fn one_states_successors_count_against_the_limit() {
    let limits = Limits::new().memory(1 << 20);
    let plain = from_fn(0_u64, |_| 1..1_000_000, |_| false);
    let outcome = Search::new(&plain).limits(limits.clone()).idastar(&|&n: &u64| u64::from(n == 0));
    assert_eq!(outcome.stop_reason(), Some(StopReason::Memory));

    let next =
        |state: &Vec<u8>| (0..if state.is_empty() { 1 } else { 200 }).map(|n| vec![n; 9_999]);
    let owning = from_fn(Vec::new(), next, |_| false).with_heap_bytes(Vec::capacity);
    let outcome = Search::new(&owning).limits(limits).iddfs();
    assert_eq!(outcome.stop_reason(), Some(StopReason::Memory));
}

#[test]
fn an_estimate_can_say_that_there_is_no_solution() {
    // Free moves too, where the cost and the estimate add up without overflow.
    for cost in [0, 1] {
        let space = from_weighted_fn(0_u64, |&n| [(n + 1, cost), (n + 2, 1)], |_| false);
        let search = Search::new(&space).limits(Limits::new().nodes(10_000));
        assert!(search.idastar(&|&n: &u64| if n < 5 { 0 } else { NO_SOLUTION }).is_unsolvable());
        assert!(search.idastar(&|_: &u64| NO_SOLUTION).is_unsolvable());
    }
}

#[test]
fn a_stopped_search_keeps_the_solution_of_another_thread() {
    // A binary tree, whose last leaf at depth 16 is the goal. Its first leaves are slow, so the right
    // half is split off. The thread that ends the left half waits there until another has met the
    // goal, and is then cancelled.
    let cancel = Cancel::new();
    let is_found = AtomicBool::new(false);
    let is_goal = |&n: &u32| {
        is_found.fetch_or(n == (2 << 16) - 1, Relaxed);
        if (1 << 16..(1 << 16) + 2_048).contains(&n) {
            std::thread::sleep(std::time::Duration::from_micros(10));
        }
        while n == (3 << 15) - 1 && !cancel.is_cancelled() {
            std::thread::sleep(std::time::Duration::from_millis(20));
            if is_found.load(Relaxed) {
                std::thread::sleep(std::time::Duration::from_millis(50));
                cancel.cancel();
            }
        }
        n == (2 << 16) - 1
    };
    let space = from_fn(1, |&n| [2 * n, 2 * n + 1], is_goal);
    let limits = Limits::new().threads(2).cancelled_by(&cancel);
    let solution = Search::new(&space).threaded().limits(limits).iddfs().into_solution().unwrap();
    assert_eq!((solution.cost, solution.optimal, cancel.is_cancelled()), (16, true, true));
}

/// A heuristic that asks for batches, and passes its estimate along as the memo.
pub struct Batched<H>(pub H);

impl<S: StateSpace, H: Heuristic<S>> Heuristic<S> for Batched<H> {
    type Memo = u64;

    fn estimate(&self, space: &S, state: &S::State) -> (u64, u64) {
        let (estimate, _) = self.0.estimate(space, state);
        (estimate, estimate)
    }

    fn prefetches(&self) -> bool {
        true
    }

    fn locate(&self, space: &S, memo: &mut u64, _: &S::Move, child: &S::State) {
        *memo = self.estimate(space, child).0;
    }

    fn look_up(&self, _: &S, memo: &mut u64, _: &S::Move, _: &S::State, _: u64) -> u64 {
        *memo
    }
}

#[test]
fn batches_give_the_same_moves() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut tiles = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    for _ in 0..100 {
        random.shuffle(&mut tiles);
        let puzzle = Tiles::<u64>::new(3, &tiles, Goal::BlankLast).unwrap();
        let search = Search::new(&puzzle).threaded();
        let manhattan = Manhattan::new(&puzzle);
        assert_eq!(search.idastar(&manhattan).verdict, search.idastar(&Batched(manhattan)).verdict);
    }
}

#[test]
fn batches_need_memory_for_little_more_than_one_path() {
    // Instance 5 of Korf (1985), whose last iterations expand millions of nodes.
    let tiles = [4, 7, 14, 13, 10, 3, 9, 12, 11, 5, 6, 15, 1, 2, 8, 0];
    let puzzle = Tiles::<u64>::new(4, &tiles, Goal::BlankFirst).unwrap();
    let search = Search::new(&puzzle);
    let manhattan = Manhattan::new(&puzzle);
    let plain = search.idastar(&manhattan);
    let batched = search.idastar(&Batched(manhattan));
    assert_eq!((&batched.verdict, plain.solution().unwrap().cost), (&plain.verdict, 56));
    assert!(batched.stats.peak_bytes < plain.stats.peak_bytes + (1 << 20), "{:?}", batched.stats);
}

#[test]
fn a_stopped_search_gives_the_way_to_a_promising_state() {
    let space = from_fn(0_i32, |&n| [n - 1, n + 1], |&n| n == 5_000);
    let search = Search::new(&space).limits(Limits::new().nodes(100));
    let closest = search.idastar(&|&n: &i32| n.abs_diff(5_000)).closest.unwrap();
    assert_eq!((search.path(&closest).last(), closest.cost), (Some(&100), 100));
}
