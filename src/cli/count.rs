//! `count`: how many solutions there are: the shortest, the cheapest, or all.

use std::num::NonZero;

use clap::Args as _;

use super::{
    batch,
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    json,
    search_args::{SearchArgs, positive},
    words,
};
use crate::{
    Count, StopReason,
    plugin::{By, Request},
};

pub(super) const COMMAND: Command = Command {
    name: "count",
    about: "Count the solutions: the shortest, the cheapest, or all",
    examples: &["pancake 3 1 4 2", "queens 8", "sudoku -f grids.txt --stop-at 2"],
    args: Args::augment_args,
    run: Run::OnInstances(run),
};

const FIELDS: &[&str] = &["status", "stop_reason", "solutions", "stats"];

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum ByArg {
    /// Those with the fewest moves
    #[default]
    Moves,
    /// The cheapest
    Cost,
    /// Every solution on which no state repeats
    Any,
}

impl From<ByArg> for By {
    fn from(by: ByArg) -> Self {
        match by {
            ByArg::Moves => Self::Moves,
            ByArg::Cost => Self::Cost,
            ByArg::Any => Self::Any,
        }
    }
}

#[derive(clap::Args)]
struct Args {
    /// Which solutions to count
    #[arg(long, value_name = "WHAT", value_enum, default_value_t)]
    by: ByArg,
    /// The estimate that bounds the search; each puzzle's --help names its heuristics
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    /// Stop at this many solutions; 2 tells whether a solution is unique
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<u64>>)]
    stop_at: Option<NonZero<u64>>,
    #[command(flatten)]
    search: SearchArgs,
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    batch::each(call, FIELDS, |instance, reply| {
        let request =
            Request { heuristic: args.heuristic.clone(), ..args.search.request(call, reply) };
        let count = instance.count(&request.by(args.by.into()), args.stop_at.map(NonZero::get))?;
        if reply.wants_json {
            let row = json::ending(count.stopped, &count.stats);
            reply.json(row.with("solutions", count.solutions.to_string()))?;
        } else {
            reply.text(&summary(&count, args.by))?;
        }
        Ok(exit(&count))
    })
}

pub(super) fn exit(count: &Count) -> Exit {
    match count.stopped {
        None if count.solutions.bits() == 0 => Exit::No,
        None | Some(StopReason::Solutions) => Exit::Done,
        Some(_) => Exit::Stopped,
    }
}

pub(super) fn summary(count: &Count, by: ByArg) -> String {
    let kind = match by {
        ByArg::Moves => "shortest solution",
        ByArg::Cost => "cheapest solution",
        ByArg::Any => "solution",
    };
    let solutions = match u64::try_from(&count.solutions) {
        Ok(solutions) => words::counted(solutions, kind),
        Err(_) => format!("{} {kind}s", count.solutions),
    };
    let found = match (count.stopped, count.solutions.bits()) {
        (None, 0) => "Unsolvable: 0 solutions.".to_owned(),
        (None, _) => format!("{solutions}."),
        (Some(reason), 0) => format!("{} before any solution was counted.", words::stopped(reason)),
        (Some(reason), _) => format!("{}: at least {solutions}.", words::stopped(reason)),
    };
    format!("{found}\n{}", words::effort(&count.stats))
}
