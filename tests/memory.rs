//! The memory limit, measured at the allocator. It is a test binary of its own with one test,
//! since the allocator sees every thread.

use std::{alloc::System, ops::ControlFlow};

use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};
use tremaux::{
    Limits, Search, StateSpace, StopReason, from_fn,
    mode::{Mode, Shareable},
};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

#[global_allocator]
static HEAP: PeakMemAlloc<System> = PeakMemAlloc::system();

/// Buffers and threads that no limit counts.
const SLACK: usize = 256 << 10;

fn assert_holds(what: &str, limit: usize, search: impl FnOnce() -> Option<StopReason>) {
    HEAP.reset_peak_memory();
    assert_eq!(search(), Some(StopReason::Memory), "{what}");
    let peak = HEAP.get_peak_memory();
    assert!(peak <= limit + SLACK, "{what} took {peak} bytes of {limit}");
    assert!(peak >= limit / 5, "{what} gave up at {peak} bytes of {limit}");
}

fn assert_tables_hold<S: StateSpace, M: Mode<S>>(
    name: &str,
    search: Search<'_, S, M>,
    limit: usize,
) {
    let search = search.limits(Limits::new().memory(limit));
    let holds = |what, run: &dyn Fn() -> Option<StopReason>| {
        assert_holds(&format!("{what} on {name}"), limit, run)
    };
    holds("bfs", &|| search.bfs().stop_reason());
    holds("backtracking", &|| search.backtracking().stop_reason());
    holds("dijkstra", &|| search.dijkstra().stop_reason());
    holds("astar", &|| search.astar(&|_: &_| 0).stop_reason());
    holds("beam", &|| search.beam(&|_: &_| 0, 1 << 30).stop_reason());
    holds("explore", &|| search.explore().stopped);
    holds("count", &|| search.count().stopped);
    holds("each_solution", &|| search.each_solution(|_| ControlFlow::Continue(())).stopped);
    holds("analyze", &|| search.analyze().graph.err());
}

/// A bound that falls as fast as the cost rises sends IDA* straight down.
fn assert_stacks_hold<S: Shareable>(
    name: &str,
    space: &S,
    limit: usize,
    depth: impl Fn(&S::State) -> u64 + Sync,
) {
    let search = Search::new(space).threaded().limits(Limits::new().memory(limit));
    assert_holds(name, limit, || {
        search.idastar(&|state: &_| (1 << 30) - depth(state)).stop_reason()
    });
}

#[test]
fn the_memory_limit_holds() {
    // Instance 1 of Korf (1985), which is far out of reach in a few megabytes.
    let tiles = [14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3];
    let puzzle = Tiles::<u64>::new(4, &tiles, Goal::BlankFirst).unwrap();
    for limit in [3 << 20, 5 << 20] {
        assert_tables_hold("plain tiles", Search::new(&puzzle), limit);
        assert_tables_hold("packed tiles", Search::new(&puzzle).packed(), limit);
        let search = Search::new(&puzzle).packed().limits(Limits::new().memory(limit));
        assert_holds("bidirectional", limit, || search.bidirectional().stop_reason());
        assert_holds("partial astar", limit, || {
            search.astar(&Manhattan::new(&puzzle)).stop_reason()
        });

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
