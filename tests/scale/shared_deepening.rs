//! Iterative deepening across ranks, which are threads with sockets on loopback.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::Duration,
};

use tempfile::tempdir;
use tremaux::{Error, Heuristic, Limits, Search, StopReason, Storage};
use tremaux_puzzles::tiles::Manhattan;

use crate::{
    cluster::on_ranks,
    deepening::{KORF_12, board},
};

/// Rank 1 takes a millisecond for every ten estimates, so an equal share would take it 20 seconds.
#[test]
fn every_rank_gets_the_moves_of_one_process_and_a_slow_one_does_little() {
    let board = board(&KORF_12);
    let manhattan = Manhattan::new(&board);
    let estimates = [(); 3].map(|()| AtomicU64::new(0));
    let whole = Search::new(&board).idastar(&manhattan);
    let outcomes = on_ranks(3, |rank, cluster| {
        let heuristic = |state: &_| {
            // Rank 0 could otherwise finish before the last rank has begun.
            let is_slow = rank == 1 || rank == 0 && estimates[2].load(Relaxed) == 0;
            if estimates[rank].fetch_add(1, Relaxed).is_multiple_of(10) && is_slow {
                thread::sleep(Duration::from_millis(1));
            }
            manhattan.estimate(&board, state).0
        };
        let search = Search::new(&board).threaded().limits(Limits::new().threads(rank / 2 + 1));
        search.idastar_in(&heuristic, &Storage::new("15-puzzle").cluster(cluster)).unwrap()
    });
    for outcome in &outcomes {
        assert_eq!(
            (&outcome.verdict, outcome.stats.expanded),
            (&whole.verdict, outcomes[0].stats.expanded)
        );
    }
    let [first, slow, last] = estimates.map(AtomicU64::into_inner);
    assert!(slow < (first + last) / 4 && last > 0, "{first} {slow} {last}");
}

#[test]
fn a_limit_or_a_crash_on_one_rank_stops_all_and_loses_nothing() {
    let board = board(&KORF_12);
    let folder = tempdir().unwrap();
    let manhattan = Manhattan::new(&board);
    let storage = Storage::new("15-puzzle").workdir(folder.path());
    let whole = Search::new(&board).idastar(&manhattan);
    // Rank 0 is slowed, so that the others are sure to get work.
    let run = |rank, cluster, limits, hook: &(dyn Fn() + Sync)| {
        let calls = AtomicU64::new(0);
        let heuristic = |state: &_| {
            match (rank, calls.fetch_add(1, Relaxed) % 1_000) {
                (0, 0) => thread::sleep(Duration::from_millis(2)),
                (1, 999) => hook(),
                _ => {}
            }
            manhattan.estimate(&board, state).0
        };
        Search::new(&board).limits(limits).idastar_in(&heuristic, &storage.clone().cluster(cluster))
    };
    let stops = on_ranks(3, |rank, cluster| {
        let limits = if rank == 2 { Limits::new().nodes(15_000) } else { Limits::new() };
        run(rank, cluster, limits, &|| ()).unwrap().verdict
    });
    assert!(matches!(
        stops[0],
        tremaux::Verdict::Stopped { reason: StopReason::Nodes, lower_bound: 36.. }
    ));
    assert!(stops.iter().all(|stop| *stop == stops[0]), "{stops:?}");

    let ends = on_ranks(2, |rank, cluster| {
        let run = || run(rank, cluster, Limits::new(), &|| panic!("a bug"));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).ok()
    });
    assert!(
        matches!(&ends[..], [Some(Err(Error::Failed(cause))), None] if cause.contains("crashed"))
    );

    let rest = Search::new(&board).idastar_in(&manhattan, &storage).unwrap();
    assert_eq!(rest.verdict, whole.verdict);
    assert!(rest.stats.expanded < whole.stats.expanded);
}
