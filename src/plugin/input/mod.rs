//! The one reader of puzzle text.

/// Text that holds instances, read a line at a time.
#[derive(Debug)]
pub struct Input {
    lines: std::collections::VecDeque<Line>,
}

/// A line that is not blank.
#[derive(Clone, Debug)]
pub struct Line {
    text: String,
}

/// What is wrong with some input.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    /// An error with no place.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl Input {
    /// Reads `text`.
    pub fn new(text: &str) -> Self {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        Self { lines: lines.map(|text| Line { text: text.to_owned() }).collect() }
    }

    /// Reads all of a file or stream.
    pub fn read(source: impl std::io::Read) -> Result<Self, InputError> {
        let text =
            std::io::read_to_string(source).map_err(|error| InputError::new(error.to_string()))?;
        Ok(Self::new(&text))
    }

    /// Each instance in turn, or what is wrong with it. Empty input gives one error.
    pub fn instances<'a>(
        mut self,
        puzzle: &'a dyn super::Puzzle,
        options: &'a super::Options,
    ) -> impl Iterator<Item = Result<super::Instance, InputError>> + 'a {
        let mut is_first = true;
        std::iter::from_fn(move || {
            (std::mem::take(&mut is_first) || !self.lines.is_empty())
                .then(|| puzzle.parse(&mut self, options))
        })
    }

    /// Takes the next line.
    pub fn line(&mut self) -> Result<Line, InputError> {
        self.lines.pop_front().ok_or_else(|| InputError::new("the input is empty"))
    }
}

impl Line {
    /// The line's text.
    pub fn text(&self) -> &str {
        &self.text
    }
}
