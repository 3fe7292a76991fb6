//! The puzzles that come with tremaux. Each uses only the engine's public API, as yours would.
//!
//! Every module has a [`Puzzle`] for the command line and, unless a file gives its rules, the
//! [`StateSpace`](tremaux::StateSpace) behind it for use with [`Search`](tremaux::Search).

mod blanks;
pub mod checkers;
pub mod grid;
pub mod matchsticks;
pub mod pancake;
pub mod pegs;
mod permutation;
pub mod psvn;
pub mod queens;
pub mod rush_hour;
pub mod sudoku;
pub mod tiles;
pub mod twisty;

use std::ops::RangeInclusive;

use tremaux::{
    plugin::{InputError, Offering, Puzzle},
    strategy::Strategies,
};

macro_rules! puzzles {
    ($($module:ident),*) => {
        /// Every puzzle. The command line, the tests and the benchmarks all draw on it.
        pub const ALL: &[&dyn Puzzle] = &[$(&$module::Plugin),*];

        /// [`ALL`], with the strategies `X` beside the built-in ones.
        #[must_use]
        pub fn offering<X: Strategies>() -> &'static [&'static dyn Puzzle] {
            const { &[$(&Offering::<_, X>::new($module::Plugin)),*] }
        }
    };
}

puzzles!(
    matchsticks,
    checkers,
    tiles,
    pancake,
    rush_hour,
    pegs,
    sudoku,
    queens,
    grid,
    psvn,
    twisty
);

/// Reads the `--size` of an instance to generate.
fn size(text: &str, range: RangeInclusive<usize>, what: &str) -> Result<usize, InputError> {
    text.trim().parse().ok().filter(|size| range.contains(size)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        InputError::new(format!("the size is {what} from {least} to {most}, not `{text}`"))
    })
}
