//! tremaux beside `pathfinding` and hand-written code, on the same work in the same run. Ends
//! with a table of ratios, and fails if one is under its floor.
//!
//! `cargo bench --bench targets -- --quick` runs each slow case once. A name after it, such as
//! `census`, picks cases.

mod blind;
mod by_hand;
mod catalogue;
mod clock;
mod closures;
mod cubes;
mod derived;
mod grid;
mod informed;
mod inputs;
mod peer;
mod psvn;
mod scripts;
mod small;
mod sudoku;
mod suite;
mod twenty_four;
mod twisty;

use std::process::ExitCode;

fn main() -> ExitCode {
    suite::Suite::run(clock::time_of, |suite| {
        blind::run(suite);
        closures::run(suite);
        small::run(suite);
        informed::run(suite);
        catalogue::run(suite);
        grid::run(suite);
        twenty_four::run(suite);
        psvn::run(suite);
        derived::run(suite);
        scripts::run(suite);
        sudoku::run(suite);
        twisty::run(suite);
        cubes::run(suite);
    })
}
