//! Puzzles written in Lua: beside a plugin in Rust, beside the same rules in PSVN, and within bounds.

use tremaux::{
    Limits, StateSpace,
    plugin::{Instance, Options, Puzzle, Request},
};
use tremaux_puzzles::{psvn, script, tiles};

use crate::{
    derived::sliding_tiles,
    inputs::{instance, shuffled},
    suite::Suite,
};

const TILES: &str = include_str!("scripts/tiles.lua");
const SOLVED: &str = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15";
const CENSUS_DEPTH: usize = 20;
const BOARDS: usize = 10;

pub fn run(suite: &mut Suite) {
    let small = suite.time("script, jugs of 3 and 5", "read and solved", || {
        least_cost(&script::Plugin, &Options::new(), "3 5 4", &Request::new())
    });
    suite.sooner_than(&small, 0.05);

    let job = "script census, 15-puzzle";
    let native = suite
        .time(job, "Rust plugin", || census(&instance(&tiles::Plugin, SOLVED, &Options::new())));
    let lua =
        suite.time(job, "script", || census(&instance(&script::Plugin, SOLVED, &file(TILES))));
    suite.faster(&lua, &native, 0.5);

    let job = "script, random 15-puzzles with tables";
    let rules = suite.time(job, "PSVN", || solve_boards(&psvn::Plugin, &sliding_tiles(4)));
    let lua = suite.time(job, "script", || solve_boards(&script::Plugin, TILES));
    suite.faster(&lua, &rules, 0.8);

    let towers = suite.time("script, 14 discs on four pegs", "solved", || {
        let request = Request::new().limits(Limits::new().threads(1).memory(2 << 30));
        least_cost(&script::Plugin, &Options::new().with("rules", "hanoi"), "14 4", &request)
    });
    assert!(towers.iter().all(|run| run.answer == 113));
    suite.sooner_than(&towers, 60.0);
    suite.within(&towers, 2048.0);
}

fn file(text: &str) -> Options {
    Options::new().with_text("rules", "tiles", text)
}

fn census(instance: &Instance) -> u64 {
    let request = Request::new().limits(Limits::new().threads(1).depth(CENSUS_DEPTH));
    instance.explore(&request).expect("no options").states()
}

fn least_cost(puzzle: &dyn Puzzle, options: &Options, text: &str, request: &Request) -> u64 {
    let instance = instance(puzzle, text, options);
    let answer = instance.solve(request).expect("no options");
    answer.outcome().solution().filter(|solution| solution.optimal).expect("it is proven").cost
}

/// As one batch, from no tables.
fn solve_boards(puzzle: &dyn Puzzle, rules: &str) -> u64 {
    let options = file(rules);
    let request = Request::new().limits(Limits::new().threads(1).memory(4 << 30));
    let boards = shuffled(1).take(BOARDS).map(|board| {
        let tiles = Vec::from_iter((0..16).map(|cell| board.start().tile(cell).to_string()));
        least_cost(puzzle, &options, &tiles.join(" "), &request)
    });
    boards.sum()
}
