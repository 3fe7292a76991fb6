//! `tremaux COMMAND PUZZLE [INSTANCE] [OPTIONS]`. Each puzzle is a subcommand of each command, so
//! that its own options are typed, completed and shown in its help.

use std::{env, path::PathBuf};

use clap::{Arg, ArgAction, ArgMatches, FromArgMatches, ValueHint, value_parser};

use super::{
    exit::{Exit, Failure},
    strategy_args,
};
use crate::plugin::{Options, Puzzle, PuzzleOption};

const EXIT_CODES: &str = "Exit codes: 0 done, 1 the answer is no, 2 bad input or usage, \
                          3 stopped by a limit or Ctrl-C, 4 the run failed.";

/// One command.
pub(super) struct Command {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    /// What follows `tremaux NAME` in each example.
    pub(super) examples: &'static [&'static str],
    /// Adds the command's own options. With a puzzle, none can be `required`.
    pub(super) args: fn(clap::Command) -> clap::Command,
    pub(super) run: Run,
}

/// What a command is given, and the code that takes it.
#[derive(Clone, Copy)]
pub(super) enum Run {
    Alone(fn(&[&dyn Puzzle], &ArgMatches) -> Result<Exit, Failure>),
    /// The parser of every command.
    OnGrammar(fn(clap::Command, &ArgMatches) -> Result<Exit, Failure>),
    OnPuzzle(fn(&Call<'_>) -> Result<Exit, Failure>),
    /// A puzzle, and its instances from the argument, `-f` or standard input.
    OnInstances(fn(&Call<'_>) -> Result<Exit, Failure>),
}

/// A command line that names a puzzle.
pub(super) struct Call<'a> {
    pub(super) puzzle: &'a dyn Puzzle,
    pub(super) options: Options,
    pub(super) matches: &'a ArgMatches,
}

impl Call<'_> {
    /// The command's own options.
    pub(super) fn args<A: FromArgMatches>(&self) -> Result<A, Failure> {
        Ok(A::from_arg_matches(self.matches)?)
    }

    pub(super) fn wants_json(&self) -> bool {
        self.matches.get_flag("json")
    }
}

pub(super) fn parser(commands: &[Command], puzzles: &[&dyn Puzzle]) -> clap::Command {
    clap::Command::new(program())
        .about("Solve puzzles, and ask questions about them, with any search strategy")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(format!("{}\n\n{EXIT_CODES}", examples(first_steps(puzzles))))
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands.iter().map(|command| subcommand(command, puzzles)))
}

/// The name that the program was started by: a plugin's own binary is not called `tremaux`.
pub(super) fn program() -> String {
    let path = env::args_os().next().map(PathBuf::from).unwrap_or_default();
    path.file_stem().and_then(|name| name.to_str()).unwrap_or("tremaux").to_owned()
}

pub(super) fn json_flag() -> Arg {
    Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print one JSON object a line")
}

fn first_steps(puzzles: &[&dyn Puzzle]) -> Vec<String> {
    let with_instance = puzzles.iter().find_map(|puzzle| {
        let is_plain = |text: &&&str| !text.starts_with('-') && !text.contains(['\n', '\'']);
        Some((puzzle.name(), puzzle.examples().iter().find(is_plain)?))
    });
    let solving = with_instance.into_iter().flat_map(|(name, instance)| {
        [format!("solve {name} '{instance}'"), format!("solve {name} --help")]
    });
    ["list".to_owned()].into_iter().chain(solving).collect()
}

fn examples(lines: Vec<String>) -> String {
    let heading = if lines.is_empty() { "" } else { "Examples:" };
    let program = program();
    lines
        .iter()
        .fold(heading.to_owned(), |all, line| format!("{all}\n  {program} {}", line.trim_end()))
}

fn subcommand(command: &Command, puzzles: &[&dyn Puzzle]) -> clap::Command {
    let mut parser = clap::Command::new(command.name);
    if let Run::OnInstances(_) = command.run {
        let file = Arg::new("file").short('f').long("file").value_name("FILE");
        let file = file.value_parser(value_parser!(PathBuf)).value_hint(ValueHint::FilePath);
        parser = parser.arg(file.help("Read instances from a file")).arg(json_flag());
    }
    // A plugin's own binary lacks the puzzles that the examples name.
    let applies = |rest: &&&str| {
        let is_named = |puzzle: &&dyn Puzzle| rest.split(' ').next() == Some(puzzle.name());
        matches!(command.run, Run::Alone(_) | Run::OnGrammar(_)) || puzzles.iter().any(is_named)
    };
    let lines =
        command.examples.iter().filter(applies).map(|rest| format!("{} {rest}", command.name));
    let parser = (command.args)(parser)
        .about(command.about)
        .long_about(None)
        .after_help(examples(lines.collect()));
    if let Run::Alone(_) | Run::OnGrammar(_) = command.run {
        return parser;
    }
    let parser = strategy_args::augment(parser, puzzles);
    let puzzles: Vec<_> =
        puzzles.iter().map(|&puzzle| puzzle_subcommand(command, &parser, puzzle)).collect();
    // Global, so that options may come before the puzzle's name as well as after it.
    parser
        .mut_args(|arg| arg.global(true))
        .subcommands(puzzles)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand_value_name("PUZZLE")
        .subcommand_help_heading("Puzzles")
        .disable_help_subcommand(true)
        .allow_external_subcommands(true)
}

fn puzzle_subcommand(
    command: &Command,
    parent: &clap::Command,
    puzzle: &dyn Puzzle,
) -> clap::Command {
    let mut parser = clap::Command::new(puzzle.name()).about(puzzle.summary());
    let mut notes = puzzle.help().to_owned();
    if let Run::OnInstances(_) = command.run {
        let instance = Arg::new("instance").value_name("INSTANCE").num_args(1..);
        let instance = instance.action(ArgAction::Append).allow_negative_numbers(true);
        parser =
            parser.arg(instance.help("The instance, unless it comes from -f or standard input"));
        if let Some(example) = puzzle.examples().first() {
            notes += &format!("\n\nAn example instance:\n  {}", example.replace('\n', "\n  "));
        }
    }
    parser
        .args(
            puzzle.options().into_iter().filter(|option| !is_taken(option, parent)).map(option_arg),
        )
        .after_help(notes.trim().to_owned())
}

fn option_id(option: &PuzzleOption) -> String {
    format!("puzzle's {}", option.name)
}

fn option_arg(option: PuzzleOption) -> Arg {
    let arg = Arg::new(option_id(&option)).long(option.name).help(option.help);
    let arg = arg.value_name(option.placeholder).help_heading("Puzzle");
    if let Some(format) = option.file {
        let arg = arg.value_hint(ValueHint::FilePath);
        let names = format.names();
        let Some(default) = names.first() else { return arg };
        let names = names.join(", ");
        return arg.help(format!("{} [built in: {names}] [default: {default}]", option.help));
    }
    let arg = match option.check {
        None => arg.value_parser(option.choices.to_vec()),
        Some(check) => arg.value_parser(move |text: &str| match option.choices.contains(&text) {
            true => Ok(text.to_owned()),
            false => check(text).map(|()| text.to_owned()),
        }),
    };
    // Not clap's own default, so that a value is passed on only if it was given.
    let Some(default) = option.choices.first() else { return arg };
    arg.help(format!("{} [default: {default}]", option.help))
}

fn is_taken(option: &PuzzleOption, command: &clap::Command) -> bool {
    option.name == "help" || command.get_arguments().any(|arg| arg.get_long() == Some(option.name))
}

pub(super) fn puzzle_options(
    puzzle: &dyn Puzzle,
    command: &clap::Command,
    matches: &ArgMatches,
) -> Result<Options, Failure> {
    let mut options = Options::new();
    for option in puzzle.options() {
        if is_taken(&option, command) {
            let puzzle = puzzle.name();
            let option = option.name;
            let command = command.get_name();
            return Err(Failure::system(format!(
                "the plugin {puzzle} must rename its option --{option}, which {command} also has"
            )));
        }
        if let Some(value) = matches.get_one::<String>(&option_id(&option)) {
            options = options.with(option.name, value);
        }
    }
    Ok(options)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plugin::{Input, InputError, Instance};

    struct Clashing;

    impl Puzzle for Clashing {
        fn name(&self) -> &'static str {
            "clashing"
        }

        fn summary(&self) -> &'static str {
            "Has an option that `count` has too"
        }

        fn examples(&self) -> &'static [&'static str] {
            &[]
        }

        fn parse(&self, _: &mut Input, _: &Options) -> Result<Instance, InputError> {
            Err(InputError::new("it has no instances"))
        }

        fn options(&self) -> Vec<PuzzleOption> {
            vec![PuzzleOption::choice("by", &["hand"], "How")]
        }
    }

    #[test]
    fn a_clash_of_options_names_the_plugin_the_option_and_the_command() {
        let command = subcommand(&super::super::count::COMMAND, &[&Clashing]);
        let matches = command.clone().get_matches_from(["count", "clashing"]);
        let failure = puzzle_options(&Clashing, &command, &matches).unwrap_err();
        assert_eq!(
            failure.message,
            "the plugin clashing must rename its option --by, which count also has"
        );
    }
}
