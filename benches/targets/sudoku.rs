//! Sudoku's two spaces on hard grids, from the text of a batch to the text of its answers.

use std::{env, fs};

use tremaux::{
    Limits,
    plugin::{self, Input, Options, Request},
};
use tremaux_puzzles::sudoku::Plugin;

use crate::suite::{Run, Suite};

/// Names a file of the top95 list, one grid to a line, as Peter Norvig publishes it.
const TOP95: &str = "TREMAUX_BENCH_TOP95";

pub fn run(suite: &mut Suite) {
    let [guesses, entries] = time_both(suite, "sudoku, 100 generated", &generated_grids());
    suite.compare(&guesses, &entries);

    let Some(path) = env::var_os(TOP95) else { return };
    let top95 = fs::read_to_string(path).expect("the top95 list can be read");
    let [guesses, entries] = time_both(suite, "sudoku, top95", &top95);
    suite.faster(&guesses, &entries, 6.0);
}

fn time_both(suite: &mut Suite, job: &str, batch: &str) -> [Option<Run>; 2] {
    ["propagation", "backtracking"].map(|by| suite.time(job, by, || solve_all(batch, by)))
}

fn request(strategy: &str) -> Request {
    Request::new().strategy(strategy).limits(Limits::new().threads(1))
}

/// Grids with no given to spare.
fn generated_grids() -> String {
    let options = Options::new();
    let grids = plugin::generate(&Plugin, Some("17"), &options, 1).take(100).flatten();
    Vec::from_iter(grids).join("\n")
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
