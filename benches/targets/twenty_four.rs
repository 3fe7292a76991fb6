//! The 24-puzzle with no options, on one thread within 4 GiB, beside a hand-written search.

use std::{cell::OnceCell, path::Path};

use tremaux::{
    Limits,
    heuristic::Tables,
    plugin::{Options, Request},
};
use tremaux_puzzles::tiles;

use crate::{by_hand, inputs::instance, suite::Suite};

/// The five easiest instances of Korf and Felner (2002): 38, 40, 25, 32 and 44.
const BOARDS: [&str; 5] = [
    "10 3 24 12 0 7 8 11 14 21 22 23 2 1 9 17 18 6 20 4 13 15 5 19 16",
    "2 17 4 13 7 12 10 3 0 16 21 24 8 5 18 20 15 19 14 9 22 11 6 1 23",
    "3 17 9 8 24 1 11 12 14 0 5 4 22 13 16 21 15 6 7 10 20 23 2 18 19",
    "1 12 18 13 17 15 3 7 20 0 19 24 6 5 21 11 2 8 9 16 22 10 4 23 14",
    "8 12 18 3 2 11 10 22 24 17 1 13 23 4 20 16 6 15 9 21 19 5 14 0 7",
];

pub fn run(suite: &mut Suite) {
    let by_hand = |tables: &[u8]| {
        let tiles = |board: &str| Vec::from_iter(board.split(' ').flat_map(str::parse));
        BOARDS.iter().map(|board| by_hand::solve(tables, &tiles(board))).sum()
    };
    let tables = OnceCell::new();
    let folder = tempfile::tempdir().expect("a temporary folder");
    let job = "24-puzzle, tables built";
    let peer = suite.time(job, "hand-written", || {
        let built = by_hand::tables();
        let moves = by_hand(&built);
        _ = tables.set(built);
        moves
    });
    let ours = suite.time(job, "1 thread", || {
        _ = std::fs::remove_dir_all(folder.path());
        solve_all(folder.path())
    });
    suite.faster(&ours, &peer, 1.0);

    // These use the tables of the cases above.
    let (Some(tables), Some(_)) = (tables.get(), ours) else { return };
    let job = "24-puzzle, tables cached";
    let peer = suite.time(job, "hand-written", || by_hand(tables));
    let ours = suite.time(job, "1 thread", || solve_all(folder.path()));
    suite.faster(&ours, &peer, 1.0);
}

fn solve_all(cache: &Path) -> u64 {
    let limits = Limits::new().threads(1).memory(4 << 30);
    let request = Request::new().limits(limits).tables(Tables::new().cache_in(cache));
    let options = Options::new().with("goal", "blank-first");
    let moves = |board| {
        let instance = instance(&tiles::Plugin, board, &options);
        let answer = instance.solve(&request).expect("a valid request");
        answer.outcome().solution().expect("solvable").cost
    };
    BOARDS.into_iter().map(moves).sum()
}
