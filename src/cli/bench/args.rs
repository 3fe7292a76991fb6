//! The options of `bench`. `strategy_args` adds one, which takes a list, for each parameter.

use std::{num::NonZero, path::PathBuf, time::Duration};

use clap::{Args as _, ValueHint};
use indexmap::IndexSet;
use indicatif::{HumanBytes, HumanCount};

use crate::{
    Limits,
    cli::{
        search_args::{LimitArgs, positive},
        words,
    },
};

/// Some strategy is hopeless on most instances, and it must not hold up the rest.
const USUAL_TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "Contenders")]
pub(super) struct Args {
    /// The strategies to compare [default: all that the puzzle has]
    #[arg(short, long = "strategy", value_name = "A,B", value_delimiter = ',')]
    pub(super) strategies: Vec<String>,
    /// For the strategies that use one [default: with -s the puzzle's best, otherwise all]
    #[arg(long = "heuristic", value_name = "A,B", value_delimiter = ',')]
    pub(super) heuristics: Vec<String>,
    /// The thread counts to compare [default: one thread for each core]
    #[arg(long, value_name = "M,N", value_delimiter = ',', value_parser = positive::<NonZero<usize>>)]
    pub(super) threads: Vec<NonZero<usize>>,
    /// Run each cell this many times [default: up to 9, within half a second]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<usize>>)]
    pub(super) repeat: Option<NonZero<usize>>,
    /// Write a row for each cell; with no FILE, to standard output in place of the tables
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    #[arg(help_heading = "Reports", value_hint = ValueHint::FilePath)]
    pub(super) csv: Option<PathBuf>,
    /// Write a page with charts, the tables, the machine and the command
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_hint = ValueHint::FilePath)]
    pub(super) html: Option<PathBuf>,
    /// Add each cell to this file, and do not run again those that it holds
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_hint = ValueHint::FilePath)]
    pub(super) results: Option<PathBuf>,
    /// Show what has changed since the run that wrote this file with --results
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_hint = ValueHint::FilePath)]
    pub(super) baseline: Option<PathBuf>,
    #[command(flatten)]
    pub(super) source: SourceArgs,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Instances")]
pub(super) struct SourceArgs {
    /// Use the puzzle's examples, as also happens when no instance is given
    #[arg(long, conflicts_with_all = ["sizes", "seed", "count"])]
    pub(super) examples: bool,
    /// Generate instances of these sizes, in the puzzle's own terms, such as 3x3,4x4 or 30
    #[arg(long = "size", value_name = "S,T")]
    pub(super) sizes: Vec<String>,
    /// Generate instances from this seed [default: 0]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Generate this many instances of each size [default: 10]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<usize>>)]
    pub(super) count: Option<NonZero<usize>>,
}

impl Args {
    pub(super) fn augment(command: clap::Command) -> clap::Command {
        let help = "Stop each cell's search after this long, such as 500ms or 1h [default: 10s]";
        Self::augment_args(command).mut_arg("time_limit", |arg| arg.help(help))
    }

    pub(super) fn thread_counts(&self) -> IndexSet<usize> {
        match &self.threads[..] {
            [] => [Limits::new().thread_count()].into(),
            named => named.iter().copied().map(NonZero::get).collect(),
        }
    }

    /// The time limit for each search. Building tables has a limit only if one is given.
    pub(super) fn time_limit(&self) -> Duration {
        self.limits.time_limit.unwrap_or(USUAL_TIME_LIMIT)
    }

    pub(super) fn limits_text(&self) -> String {
        let threads = match Vec::from_iter(self.thread_counts())[..] {
            [threads] => words::counted(threads as u64, "thread"),
            _ => "the threads shown after ×".to_owned(),
        };
        let limits = [
            Some(humantime::format_duration(self.time_limit()).to_string()),
            self.limits.memory_limit.map(|bytes| HumanBytes(bytes).to_string()),
            self.limits.node_limit.map(|nodes| format!("{} nodes", HumanCount(nodes))),
            self.limits.depth_limit.map(|moves| format!("depth {moves}")),
            Some(threads),
        ];
        limits.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
