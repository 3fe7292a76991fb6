//! A kind of puzzle: its name, its options, and how its instances are read and made.

use super::{Definition, HelpDetails, Input, InputError, Instance, Options, definition::Format};

/// A plugin. Hand a list of them to `cli::main`, and each gets every command.
pub trait Puzzle: Sync {
    /// The name on the command line, such as `rush-hour`.
    fn name(&self) -> &'static str;

    /// One line that says what the puzzle is.
    fn summary(&self) -> &'static str;

    /// Small instances, as text, that every strategy can settle quickly. `list`, `check`,
    /// `bench` and `--help` draw on them.
    fn examples(&self) -> &'static [&'static str];

    /// Takes one instance's lines from `input`.
    ///
    /// # Errors
    /// If they are not an instance. Take all its lines first, so that the next can still be read.
    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError>;

    /// How an instance and a move are written, for `--help`.
    fn help(&self) -> &'static str {
        ""
    }

    /// What `--help` cannot work out from the examples.
    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
    }

    /// The puzzle's own command-line options.
    fn options(&self) -> Vec<PuzzleOption> {
        Vec::new()
    }

    /// Makes a solvable instance as text, or `None` if the puzzle has no generator. `size` is in
    /// the puzzle's own terms, with a default if it is `None`. `below(n)` gives a seeded random
    /// number in `0..n`.
    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let _ = (size, options, below);
        None
    }

    /// The strategies that [`WithStrategies`](super::WithStrategies) adds, for options and help.
    #[doc(hidden)]
    fn added_strategies(&self) -> &[super::AnyStrategy] {
        &[]
    }
}

/// An option of one puzzle, such as `--goal`.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands show options"))]
pub struct PuzzleOption {
    /// The name, without dashes.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// The values allowed, with the default first. A function may allow others.
    pub choices: &'static [&'static str],
    /// What stands for the value in help text.
    pub(crate) placeholder: &'static str,
    /// Says what is wrong with a value that is not a choice, before any input is read.
    pub(crate) check: Option<Check>,
    /// How to read the file that the value names, if it names one.
    pub(crate) file: Option<Format>,
}

type Check = fn(&str) -> Result<(), String>;

impl PuzzleOption {
    /// An option that takes one of `choices`. The first is the default.
    #[must_use]
    pub fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { name, help, choices, placeholder: "CHOICE", check: None, file: None }
    }

    /// An option that takes any value that passes `check`, and has no default.
    #[must_use]
    pub fn value(
        name: &'static str,
        placeholder: &'static str,
        help: &'static str,
        check: fn(&str) -> Result<(), String>,
    ) -> Self {
        Self::choice(name, &[], help).or_value(placeholder, check)
    }

    /// An option that names a file, or one of the [built-in](Definition::BUILT_IN) texts.
    #[must_use]
    pub fn file<D: Definition>(help: &'static str) -> Self {
        Self { file: Some(Format::of::<D>()), ..Self::value(D::OPTION, "FILE", help, |_| Ok(())) }
    }

    /// Lets a [`choice`](Self::choice) also take any value that passes `check`.
    #[must_use]
    pub fn or_value(
        self,
        placeholder: &'static str,
        check: fn(&str) -> Result<(), String>,
    ) -> Self {
        Self { placeholder, check: Some(check), ..self }
    }
}

impl Options {
    /// The puzzle's name, and those of its options that are not at their defaults: a name for
    /// [`Storage`](crate::Storage). A later version can add an option and still open the checkpoints
    /// of this one. A file is given by its digest, so it may move but not change.
    #[must_use]
    pub fn describe(&self, puzzle: &dyn Puzzle) -> String {
        let mut options = puzzle.options();
        options.sort_by_key(|option| option.name);
        options.iter().fold(puzzle.name().to_owned(), |text, option| {
            let given = self.get(option.name).filter(|value| option.choices.first() != Some(value));
            match (option.file.and_then(|format| self.loaded(format).ok()?), given) {
                (Some(file), _) => {
                    format!("{text} --{} (contents {:016x})", option.name, file.digest)
                }
                (None, Some(value)) => format!("{text} --{} {value}", option.name),
                (None, None) => text,
            }
        })
    }

    /// The examples of the file that is named, or else those of `puzzle`.
    pub(crate) fn examples(&self, puzzle: &dyn Puzzle) -> Vec<String> {
        let named = formats(puzzle).filter(|format| self.get(format.option).is_some());
        let loaded = named.filter_map(|format| self.loaded(format).ok()?);
        let mut lists = loaded.map(|loaded| (loaded.examples)(&*loaded.value));
        let own = || puzzle.examples().iter().map(|&text| text.to_owned()).collect();
        lists.find(|list| !list.is_empty()).unwrap_or_else(own)
    }

    /// The name and summary of the puzzle, or of its file if that has a summary of its own.
    #[cfg(feature = "cli")]
    pub(crate) fn name_and_summary(&self, puzzle: &dyn Puzzle) -> (String, String) {
        let of_file = formats(puzzle).find_map(|format| {
            let summary = self.loaded(format).ok()??.summary?;
            let path = self.get(format.option).or(format.names().first().copied())?;
            Some((std::path::Path::new(path).file_stem()?.display().to_string(), summary))
        });
        of_file.unwrap_or_else(|| (puzzle.name().to_owned(), puzzle.summary().to_owned()))
    }

    /// The options that are not at their defaults, as they would be typed. A file is given without
    /// its folder, since a page is made to be shared.
    #[cfg(feature = "cli")]
    pub(crate) fn as_typed(&self, puzzle: &dyn Puzzle) -> String {
        let typed = |option: &PuzzleOption| {
            let mut value =
                self.get(option.name).filter(|it| option.choices.first() != Some(it))?;
            if option.file.is_some() {
                value = std::path::Path::new(value).file_name()?.to_str()?;
            }
            let quote = if value.contains(char::is_whitespace) { "\"" } else { "" };
            Some(format!("--{} {quote}{value}{quote}", option.name))
        };
        Vec::from_iter(puzzle.options().iter().filter_map(typed)).join(" ")
    }

    /// False if one of the puzzle's files has the start too.
    #[cfg(feature = "cli")]
    pub(crate) fn takes_instances(&self, puzzle: &dyn Puzzle) -> bool {
        let mut loaded = formats(puzzle).filter_map(|format| self.loaded(format).ok()?);
        loaded.all(|loaded| loaded.takes_instances)
    }

    /// Reads every file that `puzzle` will need, and gives the warnings.
    #[cfg(feature = "cli")]
    pub(crate) fn load_all(&self, puzzle: &dyn Puzzle) -> Result<Vec<InputError>, InputError> {
        let mut warnings = Vec::new();
        for format in formats(puzzle) {
            warnings.extend(self.loaded(format)?.iter().flat_map(|it| it.warnings.to_vec()));
        }
        Ok(warnings)
    }
}

fn formats(puzzle: &dyn Puzzle) -> impl Iterator<Item = Format> + use<> {
    puzzle.options().into_iter().filter_map(|option| option.file)
}
