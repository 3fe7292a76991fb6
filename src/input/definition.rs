//! The lines of a file that defines a puzzle, such as a map or a list of rules. Such a file is read
//! whole, and none of its lines is taken for a title or a rule.

use std::{cell::RefCell, io::Read};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{InputError, Line, source::decode};

/// A map of 4,096 x 4,096 cells takes half of this in UTF-16.
const MOST_MIB: u64 = 64;
const MOST_WARNINGS: usize = 20;

/// The text that a [`Definition`](crate::plugin::Definition) is read from.
#[derive(Debug)]
pub struct DefinitionFile<'a> {
    text: &'a str,
    comment: fn(&str) -> Option<usize>,
    warnings: RefCell<Vec<InputError>>,
}

impl<'a> DefinitionFile<'a> {
    pub(crate) fn new(text: &'a str, comment: fn(&str) -> Option<usize>) -> Self {
        Self { text, comment, warnings: RefCell::default() }
    }

    /// The lines that are not blank, without their comments.
    pub fn lines(&self) -> impl Iterator<Item = Line> + use<'a> {
        let comment = self.comment;
        let written = (1..).zip(self.text.lines()).filter(|(_, text)| !text.is_empty());
        let lines = written.map(move |(number, text)| {
            let mut line = Line::new(number, text.to_owned());
            if let Some(start) = comment(line.drawn()) {
                line.narrow(0..start);
            }
            line
        });
        lines.filter(|line| !line.text().is_empty())
    }

    /// A hash of those lines, the same on every machine and in every version. Put it in the
    /// [key](crate::heuristic::Abstraction::key) of a table that depends on the file.
    #[must_use]
    pub fn digest(&self) -> u64 {
        self.lines().fold(0, |all, line| xxh3_64_with_seed(line.drawn().trim_end().as_bytes(), all))
    }

    /// Notes something that is valid but looks like a slip. The commands show the first 20.
    pub fn warn(&self, warning: InputError) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MOST_WARNINGS {
            warnings.push(warning);
        }
    }

    pub(crate) fn into_warnings(self) -> Vec<InputError> {
        self.warnings.into_inner()
    }
}

/// All the text of a definition, with each line ended by a line feed.
pub(crate) fn read_definition(file: impl Read) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    let read = file.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes);
    if read.map_err(|error| InputError::new(error.to_string()))? as u64 > MOST_MIB << 20 {
        return Err(InputError::new(format!("a definition may take at most {MOST_MIB} MiB")));
    }
    decode(bytes)
}
