//! Words that only spaces split, since a move's name may hold any other character.

use std::ops::RangeInclusive;

use tremaux::plugin::{InputError, Line};

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    line: &'a Line,
    offset: usize,
}

pub(super) fn tokens(line: &Line) -> impl Iterator<Item = Token<'_>> {
    split(line, |c| c <= ' ')
}

/// The tokens of a line on which commas split too.
pub(super) fn listed(line: &Line) -> impl Iterator<Item = Token<'_>> {
    split(line, |c| c <= ' ' || c == ',')
}

fn split(line: &Line, splits: fn(char) -> bool) -> impl Iterator<Item = Token<'_>> {
    let all = line.drawn();
    let token = move |text: &'_ str| text.as_ptr().addr() - all.as_ptr().addr();
    let texts = all.split(splits).filter(|text| !text.is_empty());
    texts.map(move |text| Token { text, line, offset: token(text) })
}

/// A line's first word, or nothing.
pub(super) fn keyword(line: &Line) -> &str {
    tokens(line).next().map_or("", |token| token.text)
}

/// The `N` words after a line's keyword. `form` shows what the line should look like.
pub(super) fn arguments<'a, const N: usize>(
    line: &'a Line,
    form: &str,
) -> Result<[Token<'a>; N], InputError> {
    let found: Vec<_> = tokens(line).skip(1).take(N + 1).collect();
    found.try_into().map_err(|found: Vec<Token<'_>>| match found.get(N) {
        Some(extra) => extra.expected(format!("nothing after `{form}`")),
        None => line.error_at(usize::MAX, format!("expected `{form}`")),
    })
}

impl Token<'_> {
    pub(super) fn error(self, message: impl Into<String>) -> InputError {
        self.line.error_at(self.offset, message)
    }

    pub(super) fn expected(self, what: impl std::fmt::Display) -> InputError {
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

/// As much of a word as a message needs.
pub(super) fn shown(text: &str) -> String {
    text.chars().take(40).collect()
}
