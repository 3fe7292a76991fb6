//! From the process's arguments to the command that they name.

use std::{env, ffi::OsString, slice};

use clap::{ArgMatches, error::ErrorKind};

use super::{
    analyze, bench, check, completions, count,
    exit::{Exit, Failure},
    explore, external, file_as_name, generate,
    grammar::{self, Call, Command, Run},
    help, list, new, output, search_args, solve, strategy_args, verify,
};
use crate::plugin::{Puzzle, unknown_name};

/// Every command, in the order that `--help` shows them.
const COMMANDS: &[Command] = &[
    list::COMMAND,
    solve::COMMAND,
    explore::COMMAND,
    count::COMMAND,
    analyze::COMMAND,
    verify::COMMAND,
    generate::COMMAND,
    bench::COMMAND,
    check::COMMAND,
    new::COMMAND,
    completions::COMMAND,
];

pub(super) fn run(puzzles: &[&dyn Puzzle]) -> Result<Exit, Failure> {
    let words = Vec::from_iter(env::args_os());
    let mut parser = grammar::parser(commands_for(&words), puzzles);
    let mut matches = parse(&mut parser, &words, puzzles)?;
    if let Some(words) = file_as_name::spelt_out(&words, &matches, puzzles) {
        matches = parse(&mut parser, &words, puzzles)?;
    }
    let (name, matches) = matches.subcommand().expect("a command is required");
    let command =
        COMMANDS.iter().find(|command| command.name == name).expect("clap knows only these");
    let run = match command.run {
        Run::Alone(run) => return run(puzzles, matches),
        Run::OnGrammar(run) => {
            return run(help::fitted(grammar::parser(COMMANDS, puzzles), puzzles), matches);
        }
        Run::OnPuzzle(run) | Run::OnInstances(run) => run,
    };
    let (name, matches) = matches.subcommand().expect("a puzzle is required");
    let Some(&puzzle) = puzzles.iter().find(|puzzle| puzzle.name() == name) else {
        let programs = external::find();
        if let Some(program) = programs.get(name) {
            return Err(external::delegate(program));
        }
        let own = puzzles.iter().map(|puzzle| puzzle.name());
        let known = Vec::from_iter(own.chain(programs.keys().map(String::as_str)));
        return Err(Failure::usage(unknown_name(&grammar::program(), "puzzle", name, &known)));
    };
    let parser = parser.find_subcommand(command.name).expect("it has just been parsed");
    if let Some((strategy, parameter)) = strategy_args::clash(parser, puzzle) {
        return Err(Failure::system(format!(
            "the strategy {strategy} must rename its parameter `{parameter}`, which {} has as an option",
            command.name
        )));
    }
    let options = grammar::puzzle_options(puzzle, parser, matches)?;
    let options = options.limits(search_args::definition_limits(matches));
    // A cell of `bench` is handed the files as its parent read them.
    if !bench::is_cell() {
        for warning in options.load_all(puzzle)? {
            output::remark(&format!("warning: {warning}"));
        }
    }
    run(&Call { puzzle, options, matches })
}

/// Parses `words`. If they ask for help, it is fitted to the puzzle that they name.
fn parse(
    parser: &mut clap::Command,
    words: &[OsString],
    puzzles: &[&dyn Puzzle],
) -> Result<ArgMatches, clap::Error> {
    match parser.try_get_matches_from_mut(words) {
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            let is_named = |puzzle: &&dyn Puzzle| words.iter().any(|word| word == puzzle.name());
            let named = Vec::from_iter(puzzles.iter().copied().filter(is_named));
            help::fitted(grammar::parser(commands_for(words), puzzles), &named)
                .try_get_matches_from(words)
        }
        parsed => parsed,
    }
}

/// The command that `words` name, or else all. Describing every command for every puzzle would take
/// longer than a small search.
fn commands_for(words: &[OsString]) -> &'static [Command] {
    let is_named = |command: &&Command| words.get(1).is_some_and(|word| word == command.name);
    COMMANDS.iter().find(is_named).map_or(COMMANDS, slice::from_ref)
}
