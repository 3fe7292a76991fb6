//! `bench` and the pictures, through the `tremaux` binary. `.ci/browser` tests the pages in a
//! browser, and `misfit/` tests both on a plugin that misbehaves.

mod bench;
mod captions;
#[path = "../child/mod.rs"]
mod child;
mod cubes;
mod experiments;
mod files;
mod maps;
mod pictures;
mod support;

use support::Desk;
use tremaux::plugin::{Input, Options, Puzzle, Request};

const CHECKERS: &str =
    "8\n-+-+-+-+\n+-+-+-+-\n-+-K-+-+\n+-+-+-+-\n-o-o-+-+\n+-K-+-+-\n-o-+-+-+\n+-K-+-K-\n";
/// Six moves from the goal.
const TILES: &str = "4 1 3 / 7 2 6 / 0 5 8";
/// Far beyond any blind search.
const HARD_TILES: &str = "0 12 9 13 / 15 11 10 14 / 3 7 2 5 / 4 8 6 1";

fn desk() -> Desk {
    Desk::new(env!("CARGO_BIN_EXE_tremaux").into())
}

fn solvable_example(puzzle: &dyn Puzzle) -> &'static str {
    let has_moves = |text: &&str| {
        let instance = Input::new(text).instances(puzzle, &Options::new()).next().unwrap().unwrap();
        instance.solve(&Request::new()).unwrap().moves().is_some_and(|moves| !moves.is_empty())
    };
    puzzle.examples().iter().copied().find(has_moves).unwrap()
}
