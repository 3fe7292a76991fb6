//! From the process's arguments to the command that they name.

use std::{env, slice};

use super::{
    analyze, bench, check, completions, count,
    exit::{Exit, Failure},
    explore, external, file_as_name, generate,
    grammar::{self, Call, Command, Run},
    list, new, output, search_args, solve, strategy_args, verify,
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
    // Describing every command for every puzzle would take longer than a small search.
    let named = COMMANDS
        .iter()
        .find(|command| env::args_os().nth(1).is_some_and(|word| word == command.name));
    let mut parser = grammar::parser(named.map_or(COMMANDS, slice::from_ref), puzzles);
    let words = Vec::from_iter(env::args_os());
    let mut matches = parser.try_get_matches_from_mut(&words)?;
    if let Some(words) = file_as_name::spelt_out(&words, &matches, puzzles) {
        matches = parser.try_get_matches_from_mut(words)?;
    }
    let (name, matches) = matches.subcommand().expect("a command is required");
    let command =
        COMMANDS.iter().find(|command| command.name == name).expect("clap knows only these");
    let run = match command.run {
        Run::Alone(run) => return run(puzzles, matches),
        Run::OnGrammar(run) => return run(grammar::parser(COMMANDS, puzzles), matches),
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
