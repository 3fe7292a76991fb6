//! The puzzles that come with tremaux. Each uses only the engine's public API, as yours would.
//!
//! Every module has a [`Puzzle`] for the command line, and the
//! [`StateSpace`](tremaux::StateSpace) behind it for use with [`Search`](tremaux::Search).

pub mod pancake;
mod permutation;
pub mod tiles;

use tremaux::plugin::Puzzle;

/// The one list. The command line, the tests and the benchmarks all draw on it.
pub const ALL: &[&dyn Puzzle] = &[&tiles::Plugin, &pancake::Plugin];
