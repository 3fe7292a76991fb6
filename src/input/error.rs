//! What is wrong with some input, and where.

use std::fmt;

use crate::{StopReason, printable::one_line};

/// The characters shown on each side of a fault in a long line.
const CONTEXT: usize = 50;

/// What is wrong with some input. It prints the line and column, the cause, and the place:
///
/// ```text
/// line 2, column 3: expected a tile from 0 to 8, found `S`
///     2 S 4
///       ^
/// ```
#[derive(Clone, Debug, thiserror::Error)]
pub struct InputError {
    message: String,
    /// Only for a definition: instances come from one known input.
    file: Option<Box<str>>,
    line: Option<usize>,
    place: Option<Box<Place>>,
    stop_reason: Option<StopReason>,
}

#[derive(Clone, Debug)]
struct Place {
    column: usize,
    excerpt: String,
    caret: usize,
}

impl InputError {
    /// An error with no place. If a [`Puzzle`](crate::plugin::Puzzle) returns it, the reader adds
    /// the instance's line. [`Line::error`](super::Line::error) and
    /// [`Word::error`](super::Word::error) also show the place.
    pub fn new(message: impl Into<String>) -> Self {
        let message = one_line(&message.into());
        Self { message, file: None, line: None, place: None, stop_reason: None }
    }

    /// The cause alone.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line, from 1.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The column, in characters from 1.
    #[must_use]
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }

    /// The limit that stopped the reading, if the input itself may be valid.
    #[must_use]
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }

    /// Places the error on a line of a definition, for a puzzle that goes on using the file after
    /// it has been read.
    #[must_use]
    pub fn in_definition(self, file: &str, line: usize) -> Self {
        self.in_file(file).or_on_line(line)
    }

    /// Ends the search in progress, for a fault in a definition that shows only in some states. It
    /// unwinds as a panic does, so no wrong result is stored. An [`Instance`](crate::plugin::Instance)'s
    /// searches return it as [`Error::Definition`](crate::Error::Definition), and the commands report bad input.
    pub fn raise(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }

    pub(crate) fn in_file(self, name: &str) -> Self {
        Self { file: self.file.or_else(|| Some(one_line(name).into())), ..self }
    }

    pub(crate) fn or_on_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    /// Points at the byte `offset` of a line's text.
    pub(super) fn showing(self, line: usize, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(offset);
        let skipped = before.chars().count();
        let dots = if skipped > CONTEXT { "..." } else { "" };
        let before =
            one_line(&String::from_iter(before.chars().skip(skipped.saturating_sub(CONTEXT))));
        let place = Place {
            column: skipped + 1,
            caret: dots.len() + before.chars().count(),
            excerpt: format!("{dots}{before}{}", clipped(after.trim_end(), CONTEXT)),
        };
        Self { line: Some(line), place: Some(Box::new(place)), ..self }
    }
}

impl From<StopReason> for InputError {
    fn from(reason: StopReason) -> Self {
        let message = match reason {
            StopReason::Cancelled => "reading was cancelled".to_owned(),
            _ => format!("reading stopped at the {reason} limit"),
        };
        Self { stop_reason: Some(reason), ..Self::new(message) }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, file, line, place, .. } = self;
        if let Some(file) = file {
            write!(f, "{file}{} ", if line.is_some() { ',' } else { ':' })?;
        }
        match (line, place.as_deref()) {
            (Some(line), Some(Place { column, excerpt, caret })) => {
                writeln!(f, "line {line}, column {column}: {message}")?;
                write!(f, "    {excerpt}\n    {:caret$}^", "")
            }
            (Some(line), None) => write!(f, "line {line}: {message}"),
            (None, _) => f.write_str(message),
        }
    }
}

/// At most `most` characters of `text`, safe to print.
pub(super) fn clipped(text: &str, most: usize) -> String {
    let dots = if text.chars().nth(most).is_some() { "..." } else { "" };
    one_line(&String::from_iter(text.chars().take(most))) + dots
}
