//! The puzzles that come with tremaux. Each uses only the engine's public API, as yours would.
//!
//! Each is a crate of its own, with a [`Puzzle`] for the command line and, unless a file gives its rules, the
//! [`StateSpace`](tremaux::StateSpace) behind it for use with [`Search`](tremaux::Search).

use tremaux::plugin::{Puzzle, Strategies, WithStrategies};
#[doc(inline)]
pub use tremaux_checkers as checkers;
#[doc(inline)]
pub use tremaux_grid as grid;
#[doc(inline)]
pub use tremaux_matchsticks as matchsticks;
#[doc(inline)]
pub use tremaux_pancake as pancake;
#[doc(inline)]
pub use tremaux_pegs as pegs;
#[doc(inline)]
pub use tremaux_psvn as psvn;
#[doc(inline)]
pub use tremaux_queens as queens;
#[doc(inline)]
pub use tremaux_rules as rules;
#[doc(inline)]
pub use tremaux_rush_hour as rush_hour;
#[cfg(feature = "script")]
#[doc(inline)]
pub use tremaux_script as script;
#[doc(inline)]
pub use tremaux_sudoku as sudoku;
#[doc(inline)]
pub use tremaux_tiles as tiles;
#[doc(inline)]
pub use tremaux_twisty as twisty;

/// Every puzzle. The command line, the tests and the benchmarks all draw on it.
pub const ALL: &[&dyn Puzzle] = &[
    &matchsticks::Plugin,
    &checkers::Plugin,
    &tiles::Plugin,
    &pancake::Plugin,
    &rush_hour::Plugin,
    &pegs::Plugin,
    &sudoku::Plugin,
    &queens::Plugin,
    &grid::Plugin,
    &psvn::Plugin,
    &twisty::Plugin,
    #[cfg(feature = "script")]
    &script::Plugin,
];

/// [`ALL`], with the strategies `X` beside the built-in ones. The list is never freed, so
/// call this once, from `main`.
#[must_use]
pub fn offering<X: Strategies>() -> &'static [&'static dyn Puzzle] {
    let strategies = X::list();
    let puzzles =
        Vec::from_iter(ALL.iter().map(|&puzzle| WithStrategies::new(puzzle, &strategies))).leak();
    Vec::from_iter(puzzles.iter().map(|puzzle| puzzle as &dyn Puzzle)).leak()
}
