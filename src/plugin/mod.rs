//! Puzzles as plugins: text in, every strategy and command out.
//!
//! A plugin is a [`Puzzle`], which reads an [`Instance`] from text, over a
//! [`StateSpace`](crate::StateSpace) with a [`Notation`]. Dispatch is dynamic once a search and
//! never once a state, so a plugin runs as fast as a direct use of [`Search`](crate::Search).

mod builder;
mod guide;
mod input;
mod instance;
mod laws;
mod model;
mod notation;
mod overview;
pub(crate) mod picture;
mod playing;
mod puzzle;
mod request;
pub(crate) mod route;
mod seeded;
mod spelling;
mod verify;

pub use builder::InstanceBuilder;
pub use input::{Ahead, Grid, Input, InputError, Line, Syntax, Word};
pub use instance::{Answer, Instance};
pub use laws::{Checker, Coverage, Finding, Law, Report, check};
pub use notation::Notation;
pub use overview::{GraphSummary, Hardest, Overview};
pub use picture::{Cell, Picture, Piece, Role};
pub use puzzle::{Options, Puzzle, PuzzleOption};
pub use request::Request;
pub use seeded::generate;
pub use verify::Verification;
#[cfg(feature = "cli")]
pub(crate) use {
    input::Excerpt,
    model::{BLIND, INFORMED},
    spelling::unknown_name,
};
