//! Iterative deepening that is stopped and resumed, or shared out, gives the moves of a plain run.

use std::{fmt::Debug, fs, path::Path, sync::Mutex};

use tempfile::tempdir;
use tremaux::{
    Error, Heuristic, Limits, Outcome, Search, StateSpace, StopReason, Storage, Verdict, from_fn,
    from_weighted_fn,
};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

use crate::{folders::assert_refused, spaces::*};

type Board = Tiles<u64>;
type State = <Board as StateSpace>::State;
type Move = <Board as StateSpace>::Move;

/// Instances 12 and 79 of Korf (1985), of 45 and 42 moves.
pub const KORF_12: [u8; 16] = [14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15];
const KORF_79: [u8; 16] = [0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15];
const FILE: &str = "tremaux-solve-1.checkpoint";

pub fn board(tiles: &[u8]) -> Board {
    Tiles::new(4, tiles, Goal::BlankFirst).unwrap()
}

/// Manhattan distance less a little, perhaps read in batches.
struct Weakened<H> {
    manhattan: H,
    by: u64,
    in_batches: bool,
}

impl<H: Heuristic<Board>> Heuristic<Board> for Weakened<H> {
    type Memo = ();

    fn estimate(&self, board: &Board, state: &State) -> (u64, ()) {
        (self.manhattan.estimate(board, state).0.saturating_sub(self.by), ())
    }

    fn prefetches(&self) -> bool {
        self.in_batches
    }
}

fn solve(board: &Board, folder: &Path, limits: Limits) -> Result<Outcome<Move>, Error> {
    let storage = Storage::new("15-puzzle").workdir(folder);
    Search::new(board).limits(limits).idastar_in(&Manhattan::new(board), &storage)
}

/// Calls `run` until it is not stopped by its node limit. Returns the verdict and the work of all runs.
fn resume_to_the_end<M: Debug>(mut run: impl FnMut(&Storage) -> Outcome<M>) -> (Verdict<M>, u64) {
    let folder = tempdir().unwrap();
    let mut expanded = 0;
    let mut proven = 0;
    let storage = Storage::new("a puzzle").workdir(folder.path());
    for _ in 0..2_000 {
        let outcome = run(&storage);
        expanded += outcome.stats.expanded;
        if outcome.stop_reason() != Some(StopReason::Nodes) {
            return (outcome.verdict, expanded);
        }
        assert!(outcome.lower_bound().unwrap() >= proven, "a proven bound was lost");
        proven = outcome.lower_bound().unwrap();
    }
    panic!("the runs make no headway");
}

#[test]
fn stops_cost_little_and_change_no_move() {
    let board = board(&KORF_12);
    let mut random = fastrand::Rng::with_seed(16);
    let whole = Search::new(&board).idastar(&Manhattan::new(&board));
    let (verdict, expanded) = resume_to_the_end(|storage| {
        let search = Search::new(&board).limits(Limits::new().nodes(random.u64(..40_000)));
        search.idastar_in(&Manhattan::new(&board), storage).unwrap()
    });
    assert_eq!(verdict, whole.verdict);
    assert!((whole.stats.expanded * 9 / 10..whole.stats.expanded * 2).contains(&expanded));
}

#[test]
fn threads_and_heuristic_may_differ_from_run_to_run() {
    let board = board(&KORF_79);
    let mut random = fastrand::Rng::with_seed(16);
    let (verdict, _) = resume_to_the_end(|storage| {
        let manhattan = Manhattan::new(&board);
        let by = 2 * random.u64(..2);
        let in_batches = random.bool();
        let limits = Limits::new().nodes(random.u64(..100_000)).threads(random.usize(1..5));
        let search = Search::new(&board).threaded().limits(limits);
        search.idastar_in(&Weakened { manhattan, by, in_batches }, storage).unwrap()
    });
    assert_eq!(verdict, Search::new(&board).idastar(&Manhattan::new(&board)).verdict);
}

/// With free cycles, repeated successors, no goal in reach, and depth limits that cut paths.
#[test]
fn random_graphs_end_as_in_a_plain_run() {
    let mut random = fastrand::Rng::with_seed(16);
    let mut solved = 0;
    let mut unsolvable = 0;
    let mut cut = 0;
    for _ in 0..60 {
        let size = random.usize(2..200);
        let mut edges_of =
            |_| (0..random.usize(1..4)).map(|_| (random.usize(..size), random.u64(..4))).collect();
        let edges: Vec<Vec<_>> = (0..size).map(&mut edges_of).collect();
        let space = from_weighted_fn(0, |&n: &usize| edges[n].clone(), |&n| n == size - 1);
        let limits = Limits::new().depth(if random.bool() { random.usize(..8) } else { 14 });
        for by_moves in [false, true] {
            let search = Search::new(&space).threaded().limits(limits.clone());
            let expected =
                if by_moves { search.iddfs() } else { search.idastar(&|_: &_| 0) }.verdict;
            let (verdict, _) = resume_to_the_end(|storage| {
                let search =
                    search.clone().limits(limits.clone().nodes(3_000).threads(random.usize(1..4)));
                if by_moves {
                    search.iddfs_in(storage)
                } else {
                    search.idastar_in(&|_: &_| 0, storage)
                }
                .unwrap()
            });
            match (&verdict, &expected) {
                (Verdict::Solved(_), _) => solved += 1,
                // How soon the side search proves it depends on the runs.
                (Verdict::Unsolvable, _) | (_, Verdict::Unsolvable) => {
                    assert!(Search::new(&space).bfs().is_unsolvable());
                    unsolvable += 1;
                    continue;
                }
                _ => cut += 1,
            }
            assert_eq!(verdict, expected, "{edges:?}");
        }
    }
    assert!(solved > 10 && unsolvable > 3 && cut > 10, "{solved} {unsolvable} {cut}");
}

#[test]
fn a_cyclic_space_is_proven_unsolvable() {
    let ring = from_fn(0_u32, |&n| [(n + 1) % 500, (n + 7) % 500], |_| false);
    let (verdict, _) = resume_to_the_end(|storage| Search::new(&ring).iddfs_in(storage).unwrap());
    assert_eq!(verdict, Verdict::Unsolvable);
}

#[test]
fn a_finished_search_is_answered_from_its_checkpoint() {
    let board = board(&KORF_79);
    let folder = tempdir().unwrap();
    let shallow = solve(&board, folder.path(), Limits::new().depth(37)).unwrap();
    assert_eq!(shallow.verdict, Verdict::Stopped { reason: StopReason::Depth, lower_bound: 38 });
    let [first, again] = [(); 2].map(|()| solve(&board, folder.path(), Limits::new()).unwrap());
    assert_eq!(first.solution().unwrap().cost, 42);
    assert_eq!((again.verdict, again.stats.expanded), (first.verdict, 0));
    let shallow = solve(&board, folder.path(), Limits::new().depth(41)).unwrap();
    assert_eq!(shallow.verdict, Verdict::Stopped { reason: StopReason::Depth, lower_bound: 42 });
}

#[test]
fn a_folder_of_another_search_is_refused() {
    let twelve = board(&KORF_12);
    let folder = tempdir().unwrap();
    let census = tempdir().unwrap();
    let path = folder.path();
    let few = || Limits::new().nodes(10_000);
    assert!(solve(&twelve, path, few()).is_ok());
    let storage = |name| Storage::new(name).workdir(path);
    let plain = Search::new(&twelve);
    let manhattan = Manhattan::new(&twelve);
    assert_refused(path, "its fingerprint", || solve(&board(&KORF_79), path, few()));
    assert_refused(path, "its puzzle", || plain.idastar_in(&manhattan, &storage("another")));
    assert_refused(path, "its strategy", || plain.iddfs_in(&storage("15-puzzle")));
    assert_refused(path, "its pruning", || {
        plain.clone().prune(false).idastar_in(&manhattan, &storage("15-puzzle"))
    });
    let space = numbers(Web(99));
    assert_refused(path, "looks for a solution", || {
        search(&space, few()).explore_in(&storage("15-puzzle"))
    });
    assert!(search(&space, few()).explore_in(&Storage::new("n").workdir(census.path())).is_ok());
    assert_refused(census.path(), "is a census", || solve(&twelve, census.path(), few()));
}

/// The goals differ too far from the start for the fingerprint to show it.
#[test]
fn a_stored_solution_is_replayed_before_it_is_trusted() {
    let folder = tempdir().unwrap();
    let run = |goal: u32| {
        let chain = from_fn(0, |&n| [n + 1], |&n| n == goal);
        Search::new(&chain).iddfs_in(&Storage::new("chain").workdir(folder.path()))
    };
    assert_eq!(run(100).unwrap().solution().unwrap().cost, 100);
    assert_refused(folder.path(), "does not solve", || run(101));
}

#[test]
fn any_damage_to_the_checkpoint_is_refused() {
    let board = board(&KORF_12);
    let folder = tempdir().unwrap();
    assert!(solve(&board, folder.path(), Limits::new().nodes(10_000)).is_ok());
    let path = folder.path().join(FILE);
    let run = || solve(&board, folder.path(), Limits::new());
    let intact = fs::read(&path).unwrap();
    for at in (0..intact.len()).step_by(3) {
        let mut flipped = intact.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped, &intact[..at]] {
            fs::write(&path, damaged).unwrap();
            assert_refused(folder.path(), "checkpoint", run);
        }
    }
    fs::write(&path, String::from_utf8(intact).unwrap().replace("checkpoint 1", "checkpoint 2"))
        .unwrap();
    assert_refused(folder.path(), "of format 2", run);
}

/// The sample is of a finished search. The command's tests have one that is under way.
#[test]
#[cfg(target_endian = "little")]
fn a_checkpoint_of_format_1_still_opens() {
    let next = |&n: &u64| [(n + 1, 1), (n * 2, 1), (n * 3, 2)];
    let space = from_weighted_fn(1, next, |&n| n == 2_003);
    let folder = tempdir().unwrap();
    let search = Search::new(&space);
    let storage = Storage::new("numbers").workdir(folder.path());
    fs::write(
        folder.path().join(FILE),
        include_bytes!("format-1/solve/tremaux-solve-1.checkpoint"),
    )
    .unwrap();
    let stored = search.idastar_in(&|_: &_| 0, &storage).unwrap();
    let costs = [&stored, &search.dijkstra()].map(|outcome| outcome.solution().unwrap().cost);
    assert_eq!((costs[0], stored.stats.expanded), (costs[1], 0));
}

#[test]
fn progress_has_the_share_of_the_iteration_that_is_done() {
    let tree = from_fn(1_u64, |&n| [2 * n, 2 * n + 1], |_| false);
    let reports = Mutex::new(Vec::new());
    let cancel = tremaux::Cancel::new();
    let search = Search::new(&tree)
        .limits(Limits::new().cancelled_by(&cancel).nodes(1 << 32))
        .on_progress(|progress| {
            if progress.time_left.is_some()
                && progress.percent_done.is_some_and(|percent| percent >= 20)
            {
                reports.lock().unwrap().push(*progress);
                cancel.cancel();
            }
        });
    assert_eq!(
        search.iddfs_in(&Storage::new("tree")).unwrap().stop_reason(),
        Some(StopReason::Cancelled)
    );
    drop(search);
    // In a full binary tree, this iteration is as large as all those before it.
    let progress = reports.into_inner().unwrap()[0];
    let done = progress.stats.expanded as f64 / (1_u64 << progress.depth) as f64 - 1.0;
    let reported = f64::from(progress.percent_done.unwrap()) / 100.0;
    assert!(reported <= done + 0.02 && reported < 1.0, "{progress:?}");
}
