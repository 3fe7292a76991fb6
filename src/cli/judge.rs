//! A program for one puzzle, as a contest judge runs it: one instance in, the bare answer out.

use std::process::ExitCode;

use clap::{Arg, ArgAction, Command};

use super::{
    batch,
    exit::{Exit, Failure},
    interrupt, memory, output,
    search_args::LimitArgs,
    words,
};
use crate::plugin::{Options, Puzzle};

/// A flag for [`judge`] that changes how the answer is written.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    name: &'static str,
    help: &'static str,
    rewrite: fn(&str) -> String,
}

impl Variant {
    /// The flag `--name`, which passes the answer through `rewrite`.
    #[must_use]
    pub const fn new(name: &'static str, help: &'static str, rewrite: fn(&str) -> String) -> Self {
        Self { name, help, rewrite }
    }
}

/// Solves the one instance on standard input, and prints the answer in the puzzle's
/// [fixed format](crate::plugin::Notation::answer_text), or else as moves or `unsolvable`.
///
/// Either answer exits 0. Bad input exits 2, with nothing on standard output.
#[must_use]
pub fn judge(puzzle: &dyn Puzzle, variants: &[Variant]) -> ExitCode {
    memory::tune_allocator();
    interrupt::listen();
    output::conclude(|| run(puzzle, variants))
}

fn run(puzzle: &dyn Puzzle, variants: &[Variant]) -> Result<Exit, Failure> {
    let flag = |&Variant { name, help, .. }: &Variant| {
        Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
    };
    let flags = Command::new(puzzle.name())
        .about(format!("{}\n\nReads one instance from standard input.", puzzle.summary()))
        .after_help(puzzle.help())
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .args(variants.iter().map(flag))
        .try_get_matches()?;
    let options = Options::new();
    let mut instances = batch::standard_input()?.instances(puzzle, &options);
    let instance = instances.next().ok_or_else(|| Failure::usage("the input is empty"))??;
    if instances.next().transpose()?.is_some() {
        let name = puzzle.name();
        return Err(Failure::usage(format!(
            "the input holds more than one instance; `tremaux solve {name}` takes many"
        )));
    }
    instance.notes().iter().for_each(|note| output::remark(&format!("note: {note}")));
    let answer = instance.solve(&LimitArgs::default().request(None, options.held_bytes()))?;
    if let Some(reason) = answer.outcome().stop_reason() {
        output::remark(&format!("no answer: {}.", words::stopped(reason)));
        return Ok(Exit::Stopped);
    }
    let text = answer.answer_text().or_else(|| Some(answer.moves()?.join(" ")));
    let text = text.unwrap_or_else(|| "unsolvable".to_owned());
    let chosen = variants.iter().filter(|variant| flags.get_flag(variant.name));
    output::print(&chosen.fold(text, |text, it| (it.rewrite)(text.trim_end_matches('\n'))))?;
    Ok(Exit::Done)
}
