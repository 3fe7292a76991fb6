//! Each puzzle's own help and completions: only the options that apply to it, with its defaults.
//!
//! Commands are parsed without any of this. So a run never pays for it, and an option that help
//! leaves out is still answered by the code that knows why it does not apply.

mod defaults;
mod samples;
#[cfg(test)]
mod tests;

use std::panic::{self, AssertUnwindSafe};

use clap::{Arg, builder::PossibleValue};

use self::samples::Samples;
use super::{
    count, explore, generate, solve,
    strategy_args::{self, AnyName},
};
use crate::{
    heuristic::Perimeter,
    plugin::{
        HelpDetails, Puzzle,
        menu::{Menu, NO_HEURISTIC},
    },
    strategy::idastar::{IDASTAR, IDDFS},
};

/// `parser`, with the options of every command fitted to each of `puzzles`.
pub(super) fn fitted(mut parser: clap::Command, puzzles: &[&dyn Puzzle]) -> clap::Command {
    for &puzzle in puzzles {
        let fit = || {
            let help = Help { samples: Samples::of(puzzle), details: puzzle.help_details() };
            parser.clone().mut_subcommands(|command| help.fit_command(command, puzzle.name()))
        };
        // A plugin that panics on its examples keeps the general help.
        parser = panic::catch_unwind(AssertUnwindSafe(fit)).unwrap_or(parser);
    }
    parser
}

/// All that is known of one puzzle.
struct Help<'a> {
    samples: Samples<'a>,
    details: HelpDetails,
}

impl Help<'_> {
    /// Gives the puzzle's subcommand its own copy of each of the command's options.
    fn fit_command(&self, command: clap::Command, puzzle: &str) -> clap::Command {
        if command.find_subcommand(puzzle).is_none() {
            return command;
        }
        let name = command.get_name();
        let args = Vec::from_iter(command.get_arguments().map(|arg| self.fit(name, arg.clone())));
        let lacks_generator = name == generate::COMMAND.name && !self.samples.has_generator();
        command.mut_subcommand(puzzle, |subcommand| match lacks_generator {
            true => subcommand.args(args).after_help(format!("{puzzle} has no generator.")),
            false => subcommand.args(args),
        })
    }

    fn fit(&self, command: &str, arg: Arg) -> Arg {
        if arg.is_hide_set() || !self.applies(command, arg.get_id().as_str()) {
            return arg.hide(true);
        }
        let size = self.details.size;
        match (arg.get_id().as_str(), size) {
            ("size", Some(size)) => {
                arg.help(format!("How large: {} [default: {}]", size.meaning, size.default))
            }
            ("sizes", Some(size)) => {
                arg.help(format!("Generate instances of these sizes, each {}", size.meaning))
            }
            ("all", _) if !self.applies(command, "by") => {
                arg.help("Print every solution, each as it is found")
            }
            ("strategy" | "strategies" | "heuristic" | "heuristics" | "workdir", _) => {
                self.fit_choice(command, arg)
            }
            _ if strategy_args::is_parameter(&arg) => self.fit_choice(command, arg),
            _ => arg,
        }
    }

    /// Whether the option can make a difference. With no example to go by, any might.
    fn applies(&self, command: &str, id: &str) -> bool {
        let samples = &self.samples;
        let is_unknown = || samples.all().is_empty();
        let has_heuristic = || !samples.heuristics().is_empty();
        match id {
            "hosts" | "rank" | "secret_file" | "peer_timeout" if !cfg!(feature = "cluster") => {
                false
            }
            "workdir" | "hosts" | "rank" | "secret_file" | "peer_timeout" => {
                command != explore::COMMAND.name || is_unknown() || samples.any(|it| it.is_packed)
            }
            "size" | "sizes" | "seed" | "count" => samples.has_generator() || is_unknown(),
            "heuristic" | "heuristics" => has_heuristic() || is_unknown(),
            "symmetry" => samples.has_symmetry() || is_unknown(),
            "by" => samples.any(Menu::has_varied_solutions) || is_unknown(),
            "cache_dir" | "cache_limit" if self.details.has_no_tables => false,
            "cache_dir" | "cache_limit" => {
                // Counting runs no solver, and builds nothing unless a heuristic guides it.
                let can_ask = command != count::COMMAND.name || has_heuristic();
                can_ask && samples.any(|it| it.may_use_tables) || is_unknown()
            }
            _ => true,
        }
    }

    /// Fits an option that chooses a strategy, a heuristic or a parameter.
    fn fit_choice(&self, command: &str, arg: Arg) -> Arg {
        let Self { samples, details } = self;
        if samples.all().is_empty() {
            return arg;
        }
        let heuristic =
            || details.default_heuristic.clone().unwrap_or_else(|| defaults::heuristic(samples));
        match arg.get_id().as_str() {
            "strategy" => {
                let stated = details.default_strategy.clone();
                let default = stated.unwrap_or_else(|| defaults::strategy(samples));
                arg.help(format!("How to search [default: {default}]"))
                    .value_parser(self.strategies())
            }
            "strategies" => arg.value_parser(self.strategies()),
            "heuristic" if command == count::COMMAND.name => {
                arg.help(self.counting_help()).value_parser(self.heuristics())
            }
            "heuristic" => {
                let help = "The estimate of the cost to a goal, for the strategies that use one";
                arg.help(format!("{help} [default: {}]", heuristic()))
                    .value_parser(self.heuristics())
            }
            "heuristics" => {
                let help = "For the strategies that use one [default: all; or, with -s, ";
                arg.help(format!("{help}{}]", heuristic())).value_parser(self.heuristics())
            }
            "workdir" if command == solve::COMMAND.name => {
                let strategy = if samples.heuristics().is_empty() { IDDFS } else { IDASTAR };
                let help = "Keep checkpoints in this folder, and resume from them";
                arg.help(format!("{help}; the default strategy is then {}", strategy.name))
            }
            "workdir" => {
                arg.help("Keep layers and checkpoints in this folder, and resume from them")
            }
            _ => strategy_args::narrow_parameter(arg, &samples.strategies()),
        }
    }

    fn counting_help(&self) -> String {
        let samples = &self.samples;
        let is_used = samples.any(Menu::has_varied_solutions);
        let stated = self.details.default_heuristic.clone().filter(|_| is_used);
        let default = stated.unwrap_or_else(|| defaults::counting_heuristic(samples));
        let scope = match samples.any(|menu| menu.has_costs) {
            true => "; where moves have costs, only with --by cost",
            false => "",
        };
        format!("The estimate that bounds the search{scope} [default: {default}]")
    }

    fn strategies(&self) -> AnyName {
        let strategies = self.samples.strategies();
        AnyName(strategies.iter().map(|it| self.described(it.name, Some(it.help))).collect())
    }

    fn heuristics(&self) -> AnyName {
        let mut names = self.samples.heuristics();
        names.insert(NO_HEURISTIC);
        let general_help = |name| match name {
            NO_HEURISTIC => Some("the estimate zero, as a baseline"),
            Perimeter::NAME => Some("a table of the exact distances of the states near a goal"),
            _ => None,
        };
        AnyName(names.into_iter().map(|name| self.described(name, general_help(name))).collect())
    }

    /// `name`, with the puzzle's own description if it gives one.
    fn described(&self, name: &'static str, general: Option<&'static str>) -> PossibleValue {
        let own = self.details.descriptions.iter().find(|&&(known, _)| known == name);
        let value = PossibleValue::new(name);
        match own.map(|&(_, description)| description).or(general) {
            Some(description) => value.help(description),
            None => value,
        }
    }
}
