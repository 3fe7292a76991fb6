//! The memory limit, measured at the allocator. It is a test binary of its own with one test,
//! since the allocator sees every thread.

use std::{alloc::System, ops::ControlFlow};

use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};
use tremaux::{
    Count, Limits, Outcome, Search, StateSpace, Stats, StopReason, from_fn,
    heuristic::Zero,
    mode::{Mode, Shareable},
};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

#[global_allocator]
static HEAP: PeakMemAlloc<System> = PeakMemAlloc::system();

/// Buffers and threads that no limit counts.
const SLACK: usize = 256 << 10;

/// Why a run stopped, and what it counted.
type Ending = (Option<StopReason>, Stats);

fn ending<M>(outcome: Outcome<M>) -> Ending {
    (outcome.stop_reason(), outcome.stats)
}

fn assert_holds(what: &str, limit: usize, search: impl FnOnce() -> Ending) {
    HEAP.reset_peak_memory();
    let (stopped, Stats { peak_bytes: counted, .. }) = search();
    let peak = HEAP.get_peak_memory();
    assert_eq!(stopped, Some(StopReason::Memory), "{what}");
    assert!(peak <= limit + SLACK, "{what} took {peak} bytes of {limit}");
    // A table that doubles can stop at half of the limit, or a little under.
    assert!(peak >= limit / 5 * 2, "{what} gave up at {peak} bytes of {limit}");
    assert!(counted <= peak / 2 * 3, "{what} counted {counted} bytes, and took {peak}");
}

fn assert_tables_hold<S: StateSpace, M: Mode<S>>(
    name: &str,
    search: Search<'_, S, M>,
    limit: usize,
) {
    let search = search.limits(Limits::new().memory(limit));
    let holds =
        |what, run: &dyn Fn() -> Ending| assert_holds(&format!("{what} on {name}"), limit, run);
    let counted = |count: Count| (count.stopped, count.stats);
    holds("bfs", &|| ending(search.bfs()));
    holds("backtracking", &|| ending(search.backtracking()));
    holds("dijkstra", &|| ending(search.dijkstra()));
    holds("astar", &|| ending(search.astar(&Zero)));
    holds("beam", &|| ending(search.beam(&Zero, 1 << 30)));
    holds("greedy", &|| ending(search.greedy(&Zero)));
    holds("anytime", &|| ending(search.anytime(&Zero, |_| {})));
    holds("count", &|| counted(search.count()));
    holds("count_cheapest", &|| counted(search.count_cheapest(&Zero)));
    holds("each_solution", &|| counted(search.each_solution(|_| ControlFlow::Continue(()))));
    holds("explore", &|| {
        let census = search.explore();
        (census.stopped, census.stats)
    });
    holds("distances", &|| {
        let distances = search.distances();
        (distances.stopped(), distances.stats())
    });
    holds("analyze", &|| {
        let analysis = search.analyze();
        (analysis.graph.err(), analysis.stats)
    });
}

/// A bound that falls as fast as the cost rises sends IDA* straight down.
fn assert_stacks_hold<S: Shareable>(
    name: &str,
    space: &S,
    limit: usize,
    depth: impl Fn(&S::State) -> u64 + Sync,
) {
    let search = Search::new(space).threaded().limits(Limits::new().memory(limit));
    assert_holds(name, limit, || ending(search.idastar(&|state: &_| (1 << 30) - depth(state))));
}

#[test]
fn the_memory_limit_holds() {
    // A state, its parent and its depth take 12 bytes, and its part of the index under 11.
    let chain = from_fn(0_u32, |&n| [n + 1], |_| false);
    let counted = Search::new(&chain).limits(Limits::new().nodes(1_000_000)).dijkstra().stats;
    assert!(counted.peak_bytes < 23_000_000, "{counted:?}");

    // Instance 1 of Korf (1985), which is far out of reach in a few megabytes.
    let tiles = [14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3];
    let puzzle = Tiles::<u64>::new(4, &tiles, Goal::BlankFirst).unwrap();
    for limit in [3 << 20, 5 << 20] {
        assert_tables_hold("plain tiles", Search::new(&puzzle), limit);
        assert_tables_hold("packed tiles", Search::new(&puzzle).packed(), limit);
        let search = Search::new(&puzzle).packed().limits(Limits::new().memory(limit));
        assert_holds("bidirectional", limit, || ending(search.bidirectional()));
        assert_holds("partial astar", limit, || ending(search.astar(&Manhattan::new(&puzzle))));

        // The successors of the start alone are ten times the limit.
        let crowd = |state: &Vec<u64>| {
            let first = state[0];
            (1..=limit as u64 / 800).map(move |step| vec![first + step; 1_000])
        };
        let space =
            from_fn(vec![0; 1_000], crowd, |_| false).with_heap_bytes(|state| 8 * state.capacity());
        assert_tables_hold("a crowd", Search::new(&space), limit);

        let crowd =
            from_fn(0_u64, |&n| (1..=limit as u64 / 4).map(move |step| n + step), |_| false);
        let search = Search::new(&crowd).limits(Limits::new().memory(limit));
        assert_holds("backtracking on small states", limit, || ending(search.backtracking()));
        assert_holds("bfs on small states", limit, || ending(search.bfs()));
        assert_holds("iddfs on small states", limit, || ending(search.iddfs()));

        // Each priority is used once, so the queue must give back what it claims.
        let chain = from_fn(0_u32, |&n| [n + 1], |_| false);
        let search = Search::new(&chain).limits(Limits::new().memory(limit));
        assert_holds("dijkstra on a chain", limit, || ending(search.dijkstra()));

        for words in [4, 1_000] {
            let next = move |state: &Vec<u64>| {
                [0, 1].map(|bit| {
                    let mut child = state.clone();
                    (child[0], child[1]) = (child[0] + 1, child[1].wrapping_mul(3) + bit);
                    child
                })
            };
            let space = from_fn(vec![0; words], next, |_| false)
                .with_heap_bytes(|state| 8 * state.capacity());
            assert_tables_hold("vectors", Search::new(&space), limit);
            assert_stacks_hold("idastar on vectors", &space, limit, |state| state[0]);
        }
    }
}
