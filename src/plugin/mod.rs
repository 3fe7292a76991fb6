//! Puzzles as plugins: text in, every strategy and command out.
//!
//! A plugin is a [`Puzzle`], which reads an [`Instance`] from text, over a
//! [`StateSpace`](crate::StateSpace) with a [`Notation`]. Dispatch is dynamic once a search and
//! never once a state, so a plugin runs as fast as a direct use of [`Search`](crate::Search).

mod builder;
mod colour;
mod definition;
pub(crate) mod guide;
pub(crate) mod instance;
pub(crate) mod model;
mod notation;
mod options;
mod overview;
pub(crate) mod picture;
pub(crate) mod playing;
mod puzzle;
mod reading;
mod request;
pub(crate) mod route;
pub(crate) mod seeded;
mod spelling;
pub(crate) mod verify;

pub use crate::check::{Checker, Coverage, Finding, Law, Report, check};
pub use crate::input::{Ahead, DefinitionFile, Grid, Input, InputError, Line, Syntax, Word};
pub use builder::InstanceBuilder;
pub use colour::Colour;
pub use definition::Definition;
pub use instance::{Answer, Instance};
pub use notation::Notation;
pub use options::Options;
pub use overview::{GraphSummary, Hardest, Overview};
pub use picture::{Cell, Picture, Piece, Role};
pub use puzzle::{Puzzle, PuzzleOption};
pub use request::Request;
pub use seeded::generate;
pub use verify::Verification;
#[cfg(feature = "cli")]
pub(crate) use {
    model::{BLIND, INFORMED},
    reading::Excerpt,
    spelling::unknown_name,
};
