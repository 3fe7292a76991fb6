//! From an [`Input`] to instances, each with what the input said beyond the puzzle itself.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    instance::{Instance, Origin},
    options::Options,
    puzzle::Puzzle,
};
use crate::input::{Input, InputError, Line, Reading, Syntax};

/// After this many bad instances in a row, the input is taken to be something else.
const MOST_ERRORS: usize = 10_000;

impl Input {
    /// Each instance in turn, or what is wrong with it. Empty input gives one error.
    pub fn instances<'a>(
        self,
        puzzle: &'a dyn Puzzle,
        options: &'a Options,
    ) -> impl Iterator<Item = Result<Instance, InputError>> + 'a {
        self.readings(puzzle, options).map(|read| Ok(read?.0))
    }

    /// The next instance, unless it is garbled or only half of what was asked.
    fn parse(&mut self, puzzle: &dyn Puzzle, options: &Options) -> Result<Instance, InputError> {
        let mut result = puzzle.parse(self, options);
        if self.is_amid_pair() {
            // The other board is taken too, so that the pair is one error.
            _ = puzzle.parse(self, options);
            result = result.and(Err(unread_goal(puzzle)));
        }
        self.encoding_error(result.is_ok()).map_or(result, Err)
    }

    fn readings<'a>(
        mut self,
        puzzle: &'a dyn Puzzle,
        options: &'a Options,
    ) -> impl Iterator<Item = Result<(Instance, Reading), InputError>> + 'a {
        self.expect(Syntax::like(puzzle.examples()));
        let mut errors = 0;
        let mut is_first = true;
        let mut is_over = false;
        std::iter::from_fn(move || {
            if is_over {
                return None;
            }
            let result = self.parse(puzzle, options);
            let reading = self.finish_instance();
            let was_first = std::mem::take(&mut is_first);
            let Some(line) = reading.lines.first().map(Line::number) else {
                is_over = true;
                return (was_first || !reading.met_the_end)
                    .then(|| Ok(with_origin(result?, reading)));
            };
            errors = if result.is_ok() { 0 } else { errors + 1 };
            if errors == MOST_ERRORS {
                let message = format!("{MOST_ERRORS} bad instances in a row; the rest is not read");
                self.abandon(InputError::new(message).or_on_line(line));
            }
            Some(result.map(|it| with_origin(it, reading)).map_err(|error| error.or_on_line(line)))
        })
    }
}

fn unread_goal(puzzle: &dyn Puzzle) -> InputError {
    let has_option = puzzle.options().iter().any(|option| option.name == "goal");
    let remedy = if has_option { "give it with --goal" } else { "leave it out" };
    InputError::new(format!("{} reads no goal beside its start: {remedy}", puzzle.name()))
}

fn with_origin(mut instance: Instance, reading: Reading) -> (Instance, Reading) {
    let title = reading.title.clone();
    let notes = reading.notes.clone();
    instance.origin = Origin { title, notes, digest: digest(&reading.lines) };
    (instance, reading)
}

fn digest(lines: &[Line]) -> u64 {
    let lines = lines.iter().filter(|line| !line.was_gap());
    let hashes = lines.map(|line| xxh3_64(line.drawn().trim_end().as_bytes()));
    hashes.fold(0, |all, line| xxh3_64_with_seed(&line.to_le_bytes(), all))
}

/// One instance's share of an input, for another process to read.
#[cfg(feature = "cli")]
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Excerpt(Reading);

#[cfg(feature = "cli")]
impl Input {
    /// As [`instances`](Self::instances), each with its excerpt.
    pub(crate) fn excerpts<'a>(
        self,
        puzzle: &'a dyn Puzzle,
        options: &'a Options,
    ) -> impl Iterator<Item = Result<(Instance, Excerpt), InputError>> + 'a {
        self.readings(puzzle, options).map(|read| read.map(|(it, reading)| (it, Excerpt(reading))))
    }
}

#[cfg(feature = "cli")]
impl Excerpt {
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.lines.iter().map(Line::text)
    }

    pub(crate) fn read(
        self,
        puzzle: &dyn Puzzle,
        options: &Options,
    ) -> Result<Instance, InputError> {
        let mut input = Input::replay(self.0);
        input.expect(Syntax::like(puzzle.examples()));
        puzzle.parse(&mut input, options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_is_the_one_in_released_checkpoints() {
        let mut input = Input::new("A title\nEasy: 3 5 # a comment\n  4–2 \n");
        input.expect(Syntax::NUMBERS);
        assert_eq!(digest(&input.block().unwrap()), 0xf1ca990c3a6148a4);
    }
}
