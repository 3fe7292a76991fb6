//! tremaux beside `pathfinding` and hand-written code, on the same work in the same run. Ends
//! with a table of ratios, and fails if one misses its target.
//!
//! `cargo bench --bench targets -- --quick` runs each slow case once. A name after it, such as
//! `census`, picks cases.

mod blind;
mod by_hand;
mod catalogue;
mod closures;
mod grid;
mod informed;
mod inputs;
mod peer;
mod psvn;
mod small;
mod sudoku;
mod suite;
mod twenty_four;
mod twisty;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut suite = suite::Suite::new();
    blind::run(&mut suite);
    closures::run(&mut suite);
    small::run(&mut suite);
    informed::run(&mut suite);
    catalogue::run(&mut suite);
    grid::run(&mut suite);
    twenty_four::run(&mut suite);
    psvn::run(&mut suite);
    sudoku::run(&mut suite);
    twisty::run(&mut suite);
    suite.finish()
}
