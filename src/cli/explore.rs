//! `explore`: every reachable state, counted by its distance from the start.

use clap::Args as _;
use indicatif::HumanCount;

use super::{
    batch,
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    json,
    search_args::{self, SearchArgs},
    storage_args::StorageArgs,
    views, words,
};
use crate::{Census, StopReason};

pub(super) const COMMAND: Command = Command {
    name: "explore",
    about: "Count the reachable states by depth",
    examples: &[
        "tiles 3x3",
        "tiles 4x4 --depth-limit 20",
        "pegs english --symmetry",
        "tiles 4x4 --depth-limit 26 --memory-limit 128MiB --workdir layers",
    ],
    args: |command| search_args::for_every_state(Args::augment_args(command)),
    run: Run::OnInstances(run),
};

const FIELDS: &[&str] = &["status", "stop_reason", "layers", "states", "stats"];

#[derive(clap::Args)]
struct Args {
    /// Count each class of symmetric states once
    #[arg(long)]
    symmetry: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    storage: StorageArgs,
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    if args.symmetry && args.search.limits.no_prune {
        return Err(Failure::usage("--no-prune turns off the symmetry that --symmetry asks for"));
    }
    let storage = args.storage.storage(call)?;
    batch::each(call, FIELDS, |instance, reply| {
        let request = &args.search.request(call, reply);
        let census = match (&storage, args.symmetry) {
            (None, false) => instance.explore(request),
            (None, true) => instance.explore_classes(request),
            (Some(storage), false) => instance.explore_in(request, storage),
            (Some(storage), true) => instance.explore_classes_in(request, storage),
        }?;
        if !args.storage.prints_result() {
            if let Some(reason) = census.stopped.filter(|&reason| reason != StopReason::Depth) {
                reply.remark("note", &format!("{}; rank 0 has the result", words::stopped(reason)));
            }
        } else if reply.wants_json {
            let row = json::ending(census.stopped, &census.stats);
            reply.json(row.with("layers", &census.layers).with("states", census.states()))?;
        } else {
            reply.text(&(table(&census.layers) + &summary(&census, args.symmetry)))?;
        }
        Ok(match census.stopped {
            None | Some(StopReason::Depth) => Exit::Done,
            Some(_) => Exit::Stopped,
        })
    })
}

fn table(layers: &[u64]) -> String {
    let sizes: Vec<_> = layers.iter().map(|&size| HumanCount(size).to_string()).collect();
    let width = sizes.iter().map(String::len).fold("states".len(), usize::max);
    let largest = layers.iter().copied().max().unwrap_or(0);
    let rows = sizes.iter().zip(layers).enumerate().map(|(depth, (size, &layer))| {
        format!("{depth:>5}  {size:>width$}  {}\n", views::bar(layer, largest))
    });
    rows.fold(format!("depth  {:>width$}\n", "states"), |table, row| table + &row)
}

fn summary(census: &Census, by_classes: bool) -> String {
    let states = words::counted(census.states(), "state");
    let states = if by_classes { states + " up to symmetry" } else { states };
    let depth = words::counted(census.layers.len().saturating_sub(1) as u64, "move");
    let found = match census.stopped {
        None => format!("{states} in all, the farthest {depth} from the start."),
        Some(reason) => format!("{}: {states} within {depth}.", words::stopped(reason)),
    };
    format!("{found}\n{}", words::effort(&census.stats))
}
