//! A definition is a stream of tokens in any case. Line ends mean nothing, except to an error.

use std::{fmt::Display, ops::RangeInclusive};

use tremaux::plugin::{InputError, Line};

const LONGEST_SHOWN: usize = 40;

#[derive(Clone)]
pub(crate) struct Token {
    /// In upper case.
    pub(crate) text: String,
    line: Line,
    start: usize,
}

pub(crate) struct Tokens<'a> {
    lines: Box<dyn Iterator<Item = Line> + 'a>,
    next: Option<Token>,
    /// The line of the token that was taken last, and where in it that token ends.
    last: Option<(Line, usize)>,
}

/// `#` and `;` begin a comment only at the start of a token.
pub(crate) fn comment(line: &str) -> Option<usize> {
    let starts = |&at: &usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    line.match_indices(['#', ';']).map(|(at, _)| at).find(starts)
}

impl Token {
    /// The first token at or after the byte `from`.
    fn first(line: &Line, from: usize) -> Option<Self> {
        let rest = line.drawn()[from..].trim_start();
        let text = rest.split_whitespace().next()?.to_ascii_uppercase();
        Some(Self { text, line: line.clone(), start: line.drawn().len() - rest.len() })
    }

    /// As it was written, in quotes.
    pub(crate) fn quoted(&self) -> String {
        let written = &self.line.drawn()[self.start..][..self.text.len()];
        let dots = if written.chars().nth(LONGEST_SHOWN).is_some() { "..." } else { "" };
        format!("`{written:.LONGEST_SHOWN$}{dots}`")
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> InputError {
        self.line.error_at(self.start, message)
    }

    /// `error`, at this token. One that only reports a limit has no place.
    pub(crate) fn locate(&self, error: InputError) -> InputError {
        if error.stop_reason().is_some() { error } else { self.error(error.message()) }
    }

    pub(crate) fn line_number(&self) -> usize {
        self.line.number()
    }

    pub(crate) fn expected(&self, what: impl Display) -> InputError {
        self.error(format!("expected {what}, found {}", self.quoted()))
    }
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(mut lines: impl Iterator<Item = Line> + 'a) -> Self {
        let next = lines.find_map(|line| Token::first(&line, 0));
        Self { lines: Box::new(lines), next, last: None }
    }

    pub(crate) fn peek(&self) -> Option<&Token> {
        self.next.as_ref()
    }

    /// `what` says what is missing if the file ends.
    pub(crate) fn take(&mut self, what: impl Display) -> Result<Token, InputError> {
        let Some(token) = self.next.take() else {
            return Err(self.error_after(format!("expected {what}, but the file ends")));
        };
        let end = token.start + token.text.len();
        self.next = Token::first(&token.line, end)
            .or_else(|| self.lines.find_map(|line| Token::first(&line, 0)));
        self.last = Some((token.line.clone(), end));
        Ok(token)
    }

    /// Takes `keyword` if it comes next.
    pub(crate) fn skip(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|token| token.text == keyword) && self.take(keyword).is_ok()
    }

    pub(crate) fn number(
        &mut self,
        range: RangeInclusive<u32>,
        what: &str,
    ) -> Result<u32, InputError> {
        let token = self.take(what)?;
        let expected =
            || token.expected(format!("{what} from {} to {}", range.start(), range.end()));
        token.text.parse().ok().filter(|number| range.contains(number)).ok_or_else(expected)
    }

    /// An error that points just past the token that was taken last.
    pub(crate) fn error_after(&self, message: String) -> InputError {
        match &self.last {
            Some((line, end)) => line.error_at(*end, message),
            None => InputError::new(message),
        }
    }
}
