//! `completions`: a script that teaches a shell the commands, puzzles and options, and each
//! puzzle's strategies and heuristics.

use clap::{ArgMatches, Args as _, FromArgMatches};
use clap_complete::Shell;

use super::{
    exit::{Exit, Failure},
    grammar::{self, Command, Run},
    output,
};

pub(super) const COMMAND: Command = Command {
    name: "completions",
    about: "Print a completion script for a shell",
    examples: &[
        "bash > ~/.local/share/bash-completion/completions/tremaux",
        "fish > ~/.config/fish/completions/tremaux.fish",
    ],
    args: Args::augment_args,
    run: Run::OnGrammar(run),
};

#[derive(clap::Args)]
struct Args {
    /// The shell to write it for
    shell: Shell,
}

fn run(mut parser: clap::Command, matches: &ArgMatches) -> Result<Exit, Failure> {
    let Args { shell } = Args::from_arg_matches(matches)?;
    let program = grammar::program();
    // For bash, `clap_complete` spells a hyphen in the program's name in two ways that never match.
    let name = if shell == Shell::Bash { program.replace('-', "__") } else { program.clone() };
    // The script is written to memory first, since `generate` panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut parser, &name, &mut script);
    let script = String::from_utf8_lossy(&script)
        .replace(&format!(" default {name}\n"), &format!(" default {program}\n"));
    output::write(|out| out.write_all(script.as_bytes())).map(|()| Exit::Done)
}
