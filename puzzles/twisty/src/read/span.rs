//! A piece of a line that knows its place, so that an error can point at it.

use std::{fmt::Display, ops::RangeInclusive};

use tremaux::plugin::{InputError, Line};

#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub(super) text: &'a str,
    pub(super) line: &'a Line,
    /// In [`Line::drawn`].
    pub(super) offset: usize,
}

impl<'a> Span<'a> {
    /// The whole of `line`, without the spaces around it.
    pub(super) fn of(line: &'a Line) -> Self {
        Self { text: line.drawn(), line, offset: 0 }.trimmed()
    }

    /// The span of `text`, which must be a slice of this span's text.
    pub(super) fn part(self, text: &'a str) -> Self {
        let offset = self.offset + (text.as_ptr().addr() - self.text.as_ptr().addr());
        Self { text, line: self.line, offset }
    }

    pub(super) fn trimmed(self) -> Self {
        self.part(self.text.trim())
    }

    /// From the start of this span to the end of a `later` one.
    pub(super) fn through(self, later: Self) -> Self {
        Self { text: &self.line.drawn()[self.offset..later.end()], ..self }
    }

    /// The offset just past the text.
    pub(super) fn end(self) -> usize {
        self.offset + self.text.len()
    }

    /// The pieces between the characters that `splits` accepts, without the empty ones.
    pub(super) fn split(self, splits: fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text.split(splits).filter(|text| !text.is_empty()).map(move |text| self.part(text))
    }

    pub(super) fn error(self, message: impl Into<String>) -> InputError {
        self.line.error_at(self.offset, message)
    }

    pub(super) fn expected(self, what: impl Display) -> InputError {
        self.error(format!("expected {what}, found `{}`", shown(self.text)))
    }

    pub(super) fn number(
        self,
        range: RangeInclusive<usize>,
        what: &str,
    ) -> Result<usize, InputError> {
        let number = self.text.parse().ok().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number.ok_or_else(|| self.expected(format!("{what} from {least} to {most}")))
    }
}

/// Only spaces split words, since a move's name may hold any other character.
pub(super) fn words(line: &Line) -> impl Iterator<Item = Span<'_>> {
    Span::of(line).split(|c| c <= ' ')
}

/// A line's first word, or nothing.
pub(super) fn keyword(line: &Line) -> &str {
    words(line).next().map_or("", |word| word.text)
}

/// The `N` words after a line's keyword. `form` shows what the line should look like.
pub(super) fn arguments<'a, const N: usize>(
    line: &'a Line,
    form: &str,
) -> Result<[Span<'a>; N], InputError> {
    let found: Vec<_> = words(line).skip(1).take(N + 1).collect();
    found.try_into().map_err(|found: Vec<Span<'_>>| match found.get(N) {
        Some(extra) => extra.expected(format!("nothing after `{form}`")),
        None => line.error_at(usize::MAX, format!("expected `{form}`")),
    })
}

/// As much of a word as a message needs.
pub(super) fn shown(text: &str) -> String {
    text.chars().take(40).collect()
}

/// Whether `text` is one or more digits.
pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
