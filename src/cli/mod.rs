//! The command line, for any list of [`Puzzle`]s. Needs the feature `cli`.
//!
//! ```no_run
//! # const PUZZLES: &[&dyn tremaux::plugin::Puzzle] = &[];
//! fn main() -> std::process::ExitCode {
//!     tremaux::cli::main(PUZZLES)
//! }
//! ```
//!
//! `docs/commands.md` describes the commands, their JSON and their exit codes.

mod analyze;
mod atomic_file;
mod batch;
mod bench;
mod check;
mod completions;
mod count;
mod dispatch;
mod dot_file;
mod exit;
mod explore;
mod external;
mod file_as_name;
mod generate;
mod grammar;
mod help;
mod interrupt;
mod json;
mod judge;
mod list;
mod long_search;
mod memory;
mod new;
mod output;
mod output_files;
mod search_args;
mod solve;
mod solve_all;
mod storage_args;
mod strategy_args;
mod verify;
mod views;
mod words;

use std::process::ExitCode;

pub use self::judge::{Variant, judge};
use crate::plugin::Puzzle;

/// Runs the command that the process's arguments name. It takes over Ctrl-C and SIGTERM, so call
/// it once, from `main`.
#[must_use]
pub fn main(puzzles: &[&dyn Puzzle]) -> ExitCode {
    memory::tune_allocator();
    interrupt::listen();
    output::conclude(|| dispatch::run(puzzles))
}
