//! Puzzles as plugins: text in, every strategy and command out.
//!
//! A plugin is a [`Puzzle`], which reads an [`Instance`] from text, over a
//! [`StateSpace`](crate::StateSpace) with a [`Notation`]. [`from_fn`] is a short way to make
//! one from closures. The hottest loops are compiled for each plugin's space, and all other
//! strategies once: `docs/architecture.md` says how.

pub(crate) mod answer;
mod any_graph;
pub(crate) mod any_space;
mod builder;
pub(crate) mod choice;
mod closures;
mod colour;
mod definition;
pub(crate) mod dyn_heuristic;
pub(crate) mod erased;
mod help_details;
mod instance;
pub(crate) mod menu;
mod notation;
mod on_demand;
mod options;
mod overview;
mod perimeter;
pub(crate) mod picture;
mod puzzle;
mod reading;
mod request;
mod resumable;
mod rules;
pub(crate) mod run;
pub(crate) mod seeded;
mod spelling;
pub(crate) mod strategies;
pub(crate) mod typed;
pub(crate) mod value;
mod verify;
mod with_strategies;

pub use crate::check::{Checker, Coverage, Finding, Law, Report, check};
pub use crate::input::{
    Ahead, Budget, DefinitionFile, Grid, Input, InputError, Line, Part, Syntax, Word,
};
pub use answer::Answer;
pub use builder::InstanceBuilder;
pub use closures::{FnInstance, from_fn};
pub use colour::Colour;
pub use definition::Definition;
pub use dyn_heuristic::SharedHeuristic;
pub use help_details::HelpDetails;
pub use instance::Instance;
pub use notation::{MovesRead, Notation};
pub use options::Options;
pub use overview::{GraphSummary, Hardest, Overview};
pub use picture::{Cell, Picture, Piece, Role};
pub use puzzle::{Puzzle, PuzzleOption};
pub use request::{By, Request};
pub use seeded::generate;
pub use strategies::{AnyStrategy, Strategies};
pub use verify::Verification;
pub use with_strategies::WithStrategies;
#[cfg(feature = "cli")]
pub(crate) use {reading::Excerpt, spelling::unknown_name};
