//! `verify`: replays someone's solution, and names the first illegal move.

use std::{fs::File, io::Read, path::PathBuf};

use clap::Args as _;

use super::{
    batch,
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    interrupt,
    json::Row,
    words,
};
use crate::{input::decode, plugin::Verification};

pub(super) const COMMAND: Command = Command {
    name: "verify",
    about: "Replay a solution, and name the first illegal move",
    examples: &[
        "pancake \"3 1 2\" --moves \"3 2\"",
        "checkers -f board.txt --moves-file answer.txt",
    ],
    args: Args::augment_args,
    run: Run::OnInstances(run),
};

const FIELDS: &[&str] = &["status", "valid", "length", "final"];
const LARGEST_FILE: u64 = 256 << 20;

#[derive(clap::Args)]
struct Args {
    /// The moves, split by spaces, commas or `|`, or in the puzzle's answer format
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Option<String>,
    /// Read the moves from a file, or with `-` from standard input
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    moves_file: Option<PathBuf>,
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let moves = moves(call.args()?)?;
    batch::each(call, FIELDS, |instance, reply| {
        let Verification { length, final_text, error } =
            interrupt::uncancellable(|| instance.verify(&moves));
        if reply.wants_json {
            let status = if error.is_none() { "valid" } else { "invalid" };
            let row = Row::default().with("status", status).with("valid", error.is_none());
            reply
                .json(row.with("length", length).with("final", final_text).with("error", &error))?;
        } else {
            let played = words::counted(length as u64, "move");
            reply.text(&match &error {
                None => format!("Valid: a solution in {played}."),
                Some(error) => {
                    words::labelled(&format!("Invalid: {error}\nAfter {played}"), &final_text)
                }
            })?;
        }
        Ok(if error.is_none() { Exit::Done } else { Exit::No })
    })
}

fn moves(args: Args) -> Result<String, Failure> {
    let path = match (args.moves, args.moves_file) {
        (Some(moves), None) => return Ok(moves),
        (None, Some(path)) => path,
        _ => return Err(Failure::usage("verify needs one of --moves and --moves-file")),
    };
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    let read = match path.as_os_str() == "-" {
        true => read(&mut std::io::stdin()),
        false => File::open(&path).and_then(|mut file| read(&mut file)),
    };
    if read.map_err(|error| Failure::reading(&path, &error))? as u64 > LARGEST_FILE {
        let most = LARGEST_FILE >> 20;
        return Err(Failure::usage(format!("{} is larger than {most} MiB", path.display())));
    }
    decode(bytes).map_err(|error| Failure::usage(format!("{}: {error}", path.display())))
}
