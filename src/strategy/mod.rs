//! The strategies, one to a module, and the [`Search`] builder that is the way to all of them.

mod analysis;
mod backtracking;
mod beam;
mod best_first;
mod bfs;
mod counting;
mod deepening;
pub mod mode;
mod questions;
mod ranked_bfs;
mod search;
mod solving;

use crate::search::Context;
pub(crate) use search::Abilities;
pub use search::Search;
