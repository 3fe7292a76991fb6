//! Puzzles as plugins: text in, every strategy and command out.
//!
//! A plugin is a [`Puzzle`], which reads an [`Instance`] from text, over a
//! [`StateSpace`](crate::StateSpace) with a [`Notation`]. Dispatch is dynamic once a search and
//! never once a state, so a plugin runs as fast as a direct use of [`Search`](crate::Search).

pub(crate) mod answer;
pub(crate) mod boxed;
mod builder;
mod colour;
mod definition;
pub(crate) mod dyn_heuristic;
pub(crate) mod erased;
mod instance;
pub(crate) mod menu;
mod notation;
mod on_demand;
mod open;
mod options;
mod overview;
mod perimeter;
pub(crate) mod picture;
mod puzzle;
mod reading;
mod request;
mod resumable;
mod rules;
pub(crate) mod seeded;
mod spelling;
mod typed;
mod verify;

pub use crate::check::{Checker, Coverage, Finding, Law, Report, check};
pub use crate::input::{
    Ahead, Budget, DefinitionFile, Grid, Input, InputError, Line, Part, Syntax, Word,
};
pub use answer::Answer;
pub use builder::InstanceBuilder;
pub use colour::Colour;
pub use definition::Definition;
pub use instance::Instance;
pub use notation::{MovesRead, Notation};
pub use open::{Offering, OpenPuzzle};
pub use options::Options;
pub use overview::{GraphSummary, Hardest, Overview};
pub use picture::{Cell, Picture, Piece, Role};
pub use puzzle::{Puzzle, PuzzleOption};
pub use request::{By, Request};
pub use seeded::generate;
pub use verify::Verification;
#[cfg(feature = "cli")]
pub(crate) use {reading::Excerpt, spelling::unknown_name};
