//! `list`: the puzzles, and what each supports on its examples.

use clap::ArgMatches;
use indexmap::IndexSet;

use super::{
    exit::{Exit, Failure},
    external::{self, Entry},
    grammar::{Command, Run, json_flag},
    json, output,
};
use crate::plugin::{Input, Options, Puzzle};

pub(super) const COMMAND: Command = Command {
    name: "list",
    about: "List the puzzles and what each supports",
    examples: &["", "--json"],
    args: |command| command.arg(json_flag()),
    run: Run::Alone(run),
};

impl Entry {
    fn of(puzzle: &dyn Puzzle) -> Self {
        let mut strategies = IndexSet::new();
        let mut heuristics = IndexSet::new();
        for example in puzzle.examples() {
            for instance in Input::new(example).instances(puzzle, &Options::new()).flatten() {
                strategies.extend(instance.strategies());
                heuristics.extend(instance.heuristics());
            }
        }
        Self {
            name: puzzle.name().to_owned(),
            summary: puzzle.summary().to_owned(),
            strategies: strategies.into_iter().map(str::to_owned).collect(),
            heuristics: heuristics.into_iter().map(str::to_owned).collect(),
        }
    }

    fn text(&self, width: usize) -> String {
        let mut text = format!("{:width$}  {}", self.name, self.summary);
        for (label, names) in [("strategies", &self.strategies), ("heuristics", &self.heuristics)] {
            if !names.is_empty() {
                text += &format!("\n{:width$}    {label}: {}", "", names.join(", "));
            }
        }
        text
    }
}

fn run(puzzles: &[&dyn Puzzle], matches: &ArgMatches) -> Result<Exit, Failure> {
    let mut entries: Vec<_> = puzzles.iter().map(|&puzzle| Entry::of(puzzle)).collect();
    let mut programs = external::find();
    programs.retain(|name, _| puzzles.iter().all(|puzzle| puzzle.name() != name));
    entries.extend(external::entries(&programs));
    let width = entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
    for entry in &entries {
        match matches.get_flag("json") {
            true => json::print(entry)?,
            false => output::print(&entry.text(width))?,
        }
    }
    Ok(Exit::Done)
}
