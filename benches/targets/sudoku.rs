//! Sudoku's two spaces on hard grids, from the text of a batch to the text of its answers.

use tremaux::{
    Limits,
    plugin::{self, Input, Options, Request},
};
use tremaux_puzzles::sudoku::Plugin;

use crate::suite::Suite;

const GENERATED: usize = 5_000;
const KEPT: usize = 100;

pub fn run(suite: &mut Suite) {
    let job = "sudoku batch";
    let batch = std::cell::LazyCell::new(hard_grids);
    // A case of its own, so that it is in no other's time.
    suite.time(job, "choosing the grids", || batch.len() as u64);
    let entries = suite.time(job, "backtracking", || solve_all(&batch, "backtracking"));
    let guesses = suite.time(job, "propagation", || solve_all(&batch, "propagation"));
    suite.faster(&guesses, &entries, 5.0);
}

fn request(strategy: &str) -> Request {
    Request::new().strategy(strategy).limits(Limits::new().threads(1))
}

/// Of some grids with no given to spare, those that take the most single entries.
fn hard_grids() -> String {
    let options = Options::new();
    let grids = plugin::generate(&Plugin, Some("17"), &options, 1).take(GENERATED).flatten();
    let mut grids: Vec<_> = grids.collect();
    grids.sort_by_cached_key(|grid| {
        let instance = crate::inputs::instance(&Plugin, grid, &options);
        instance.solve(&request("backtracking")).expect("a valid request").outcome().stats.expanded
    });
    grids[GENERATED - KEPT..].join("\n")
}

/// A checksum of the solutions.
fn solve_all(batch: &str, strategy: &str) -> u64 {
    let options = Options::new();
    let request = request(strategy);
    let solve = |instance: plugin::Instance| {
        let answer = instance.solve(&request).expect("a valid request");
        let cells = answer.final_text().expect("solvable").into_bytes();
        let moves = answer.moves().unwrap_or_default().len() as u64;
        (1..).zip(cells).map(|(place, digit)| place * u64::from(digit)).sum::<u64>() + moves
    };
    Input::new(batch).instances(&Plugin, &options).flatten().map(solve).sum()
}
