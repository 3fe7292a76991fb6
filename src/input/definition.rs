//! The lines of a file that defines a puzzle, such as a map or a list of rules. Such a file is read
//! whole, and none of its lines is taken for a title or a rule.

use std::{cell::RefCell, io::Read};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Budget, InputError, Line, source::decode_within};

/// A map of 4,096 x 4,096 cells takes half of this in UTF-16.
const MOST_MIB: usize = 64;
const MOST_WARNINGS: usize = 20;
/// The bytes that are read between two checks of the limits.
const CHUNK: usize = 1 << 16;

/// The text that a [`Definition`](crate::plugin::Definition) is read from.
#[derive(Debug)]
pub struct DefinitionFile<'a> {
    text: &'a str,
    comment: fn(&str) -> Option<usize>,
    budget: &'a Budget,
    digest: u64,
    warnings: RefCell<Vec<InputError>>,
}

impl<'a> DefinitionFile<'a> {
    pub(crate) fn new(
        text: &'a str,
        comment: fn(&str) -> Option<usize>,
        budget: &'a Budget,
    ) -> Result<Self, InputError> {
        let mut file = Self { text, comment, budget, digest: 0, warnings: RefCell::default() };
        for line in file.lines() {
            file.digest = xxh3_64_with_seed(line.drawn().trim_end().as_bytes(), file.digest);
        }
        budget.check()?;
        Ok(file)
    }

    /// The lines that are not blank, without their comments. They end early at the time limit, and
    /// the host then reports that limit, whatever `read` returns.
    pub fn lines(&self) -> impl Iterator<Item = Line> + use<'a> {
        let comment = self.comment;
        let budget = self.budget;
        let written = (1..).zip(self.text.lines()).filter(|(_, text)| !text.is_empty());
        let lines = written.take_while(|_| budget.check().is_ok()).map(move |(number, text)| {
            let mut line = Line::new(number, text.to_owned());
            if let Some(start) = comment(line.drawn()) {
                line.narrow(0..start);
            }
            line
        });
        lines.filter(|line| !line.text().is_empty())
    }

    /// All of the file as it was written, for a parser of your own. Each line ends with `\n`.
    #[must_use]
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// A hash of its [lines](Self::lines), the same on every machine and in every version. Put it in the
    /// [key](crate::heuristic::Abstraction::key) of a table that depends on the file.
    #[must_use]
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The limits on reading this file. Claim from it what the definition holds, and check it
    /// during long work. The file's text has been claimed already.
    #[must_use]
    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Notes something that is valid but looks like a slip. The commands show the first 20.
    pub fn warn(&self, warning: InputError) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MOST_WARNINGS {
            warnings.push(warning);
        }
    }

    /// The error for the first byte outside the comments that could not be decoded.
    pub(crate) fn encoding_error(&self) -> Option<InputError> {
        self.text.find(char::REPLACEMENT_CHARACTER)?;
        self.lines().find_map(|line| line.encoding_error())
    }

    pub(crate) fn into_warnings(self) -> Vec<InputError> {
        self.warnings.into_inner()
    }
}

/// All the text of a definition, with each line ended by a line feed.
pub(crate) fn read_definition(mut file: impl Read, budget: &Budget) -> Result<String, InputError> {
    let mut scratch = budget.lease();
    let mut bytes = Vec::new();
    loop {
        budget.check()?;
        let read = file.by_ref().take(CHUNK as u64).read_to_end(&mut bytes);
        let length = read.map_err(|error| InputError::new(error.to_string()))?;
        if bytes.len() > MOST_MIB << 20 {
            return Err(InputError::new(format!("a definition may take at most {MOST_MIB} MiB")));
        }
        scratch.grow(length)?;
        if length < CHUNK {
            return decode_within(bytes, budget);
        }
    }
}
