//! The options that choose a strategy. Their help, their completions and an option for each
//! parameter all come from the table of strategies.

use std::ffi::OsStr;

use clap::{
    Arg, ArgAction,
    builder::{PossibleValue, StringValueParser, TypedValueParser},
};
use indexmap::IndexMap;

use crate::{
    plugin::{Puzzle, Request, strategies::with_built_in},
    strategy::{Parameter, StrategyInfo},
};

const HEADING: &str = "Strategy";

// A doc comment here would replace the command's own help.
#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub(super) struct StrategyArgs {
    /// How to search [default: the puzzle's best, which its own --help names]
    #[arg(short, long, value_name = "NAME")]
    strategy: Option<String>,
    /// The estimate of the cost to a goal, for the strategies that use one; each puzzle's --help names its heuristics
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
}

impl StrategyArgs {
    /// `parameters` are as from [`given`].
    pub(super) fn choose(&self, parameters: &[(&str, Vec<f64>)], request: Request) -> Request {
        let request = Request {
            strategy: self.strategy.clone(),
            heuristic: self.heuristic.clone(),
            ..request
        };
        parameters
            .iter()
            .fold(request, |request, (name, values)| request.parameter(name, values[0]))
    }
}

/// Every strategy that some instance of `puzzles` could offer, but for their own solvers.
pub(super) fn table(puzzles: &[&dyn Puzzle]) -> Vec<StrategyInfo> {
    let added = puzzles.iter().flat_map(|puzzle| puzzle.added_strategies());
    let added: IndexMap<_, _> = added.map(|&strategy| (strategy.info.name, strategy)).collect();
    let added = Vec::from_iter(added.into_values());
    with_built_in(&added).map(|strategy| strategy.info).collect()
}

/// Completes a command that has `--strategy`. If that takes a list, so does each parameter.
pub(super) fn augment(mut command: clap::Command, puzzles: &[&dyn Puzzle]) -> clap::Command {
    let Some(chooser) = option(&command, "strategy") else { return command };
    let id = chooser.get_id().clone();
    let delimiter = chooser.get_value_delimiter();
    let table = table(puzzles);
    let heading = chooser.get_help_heading().unwrap_or(HEADING).to_owned();
    let names = table.iter().map(|strategy| PossibleValue::new(strategy.name).help(strategy.help));
    command = command.mut_arg(id, |arg| arg.value_parser(AnyName(names.collect())));
    for (name, takers) in parameters(&table) {
        let arg = Arg::new(id_of(name))
            .long(name)
            .value_name(if takers[0].1.is_whole { "N" } else { "NUMBER" })
            .help(parameter_help(&takers))
            .help_heading(heading.clone())
            .value_delimiter(delimiter)
            .allow_negative_numbers(true)
            .action(if delimiter.is_some() { ArgAction::Append } else { ArgAction::Set });
        // Where strategies differ on its range, the one that runs checks the value.
        let parse = move |text: &str| {
            let value = text.parse().map_err(|_| "expected a number".to_owned())?;
            takers
                .iter()
                .map(|(_, parameter)| parameter.check(value))
                .reduce(Result::or)
                .unwrap_or(Ok(value))
        };
        if name != "help" && option(&command, name).is_none() {
            command = command.arg(arg.value_parser(parse));
        }
    }
    command
}

fn parameter_help(takers: &[(&str, Parameter)]) -> String {
    let lines = takers.iter().map(|(strategy, Parameter { help, default, .. })| {
        format!("For {strategy}: {help} [default: {default}]")
    });
    Vec::from_iter(lines).join("\n")
}

/// Whether `arg` is the option of a strategy's parameter.
pub(super) fn is_parameter(arg: &Arg) -> bool {
    arg.get_long().is_some_and(|name| *arg.get_id() == id_of(name))
}

/// A parameter's option, with help for the strategies in `table` only. If none takes it, it is hidden.
pub(super) fn narrow_parameter(arg: Arg, table: &[StrategyInfo]) -> Arg {
    match arg.get_long().and_then(|name| parameters(table).swap_remove(name)) {
        Some(takers) => arg.help(parameter_help(&takers)),
        None => arg.hide(true),
    }
}

/// The values on the command line for each parameter that has any.
pub(super) fn given(
    matches: &clap::ArgMatches,
    puzzle: &dyn Puzzle,
) -> Vec<(&'static str, Vec<f64>)> {
    let values =
        |name| Some((name, matches.try_get_many::<f64>(&id_of(name)).ok()??.copied().collect()));
    parameters(&table(&[puzzle])).into_keys().filter_map(values).collect()
}

/// A strategy, and one of its parameters that has the name of one of `command`'s own options.
pub(super) fn clash(
    command: &clap::Command,
    puzzle: &dyn Puzzle,
) -> Option<(&'static str, &'static str)> {
    option(command, "strategy")?;
    let is_taken = |name| option(command, name).is_none_or(|arg| *arg.get_id() != id_of(name));
    let added = Vec::from_iter(puzzle.added_strategies().iter().map(|strategy| strategy.info));
    let mut all = parameters(&added).into_iter();
    all.find(|&(name, _)| is_taken(name)).map(|(name, takers)| (takers[0].0, name))
}

/// Each parameter's name, with the strategies that take it.
fn parameters(table: &[StrategyInfo]) -> IndexMap<&'static str, Vec<(&'static str, Parameter)>> {
    let mut all = IndexMap::<_, Vec<_>>::new();
    for strategy in table {
        for &parameter in strategy.parameters {
            all.entry(parameter.name).or_default().push((strategy.name, parameter));
        }
    }
    all
}

fn option<'a>(command: &'a clap::Command, long: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| arg.get_long() == Some(long))
}

fn id_of(parameter: &str) -> String {
    format!("parameter {parameter}")
}

/// Shows and completes these names, and accepts any: only an instance knows all that it has.
#[derive(Clone)]
pub(super) struct AnyName(pub(super) Vec<PossibleValue>);

impl TypedValueParser for AnyName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().cloned()))
    }
}
