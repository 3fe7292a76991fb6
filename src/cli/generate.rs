//! `generate`: solvable instances from a seed, in the input format.

use clap::Args as _;

use super::{
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    output::Blocks,
};
use crate::plugin;

pub(super) const COMMAND: Command = Command {
    name: "generate",
    about: "Make solvable instances from a seed",
    examples: &["tiles --size 4x4 --seed 7", "pancake --count 5 | tremaux solve pancake"],
    args: Args::augment_args,
    run: Run::OnPuzzle(run),
};

#[derive(clap::Args)]
struct Args {
    /// The size in the puzzle's own terms, such as 3x3 or 30
    #[arg(long, value_name = "SIZE")]
    size: Option<String>,
    /// The same seed always gives the same instances
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many instances to make
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let Args { size, seed, count } = call.args()?;
    let mut blocks = Blocks::default();
    for text in plugin::generate(call.puzzle, size.as_deref(), &call.options, seed).take(count) {
        blocks.print(&text?)?;
    }
    Ok(Exit::Done)
}
