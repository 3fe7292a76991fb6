//! A line in plain characters, and its words. Both know their place, so errors can show it.

use std::{
    fmt::Display,
    ops::{Range, RangeInclusive},
    str::FromStr,
};

use super::{InputError, error::clipped};

/// A line of an instance. Odd spaces, dashes, quotes and full-width forms have become ASCII.
#[derive(Clone, Debug)]
pub struct Line {
    number: usize,
    plain: String,
    /// The text as it was written, if that differs.
    written: Option<Box<str>>,
    /// What is left of `plain` without a label or a comment.
    span: Range<usize>,
    pub(super) follows_gap: bool,
    pub(super) title: Option<String>,
}

/// A run of characters between separators: spaces, `, ; | /`, brackets and quotes.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    line: &'a Line,
    start: usize,
    end: usize,
}

pub(super) fn is_separator(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | ';' | '|' | '/' | '"' | '\'' | '`')
        || matches!(c, '(' | ')' | '[' | ']' | '{' | '}')
}

/// Undoes what word processors, web pages and input methods do to a character.
fn push_plain(text: &mut String, c: char) {
    match c {
        '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {}
        _ if c.is_ascii() => text.push(c),
        _ if c.is_whitespace() => text.push(' '),
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{FE58}' | '\u{FE63}' => text.push('-'),
        '\u{2018}'..='\u{201B}' => text.push('\''),
        '\u{201C}'..='\u{201F}' => text.push('"'),
        '\u{FF01}'..='\u{FF5E}' => text.push(char::from((u32::from(c) - 0xFEE0) as u8)),
        '│' | '┃' | '║' | '¦' => text.push('|'),
        '\u{2500}'..='\u{257F}' => text.push('='),
        '…' => text.push_str("..."),
        '·' | '•' => text.push('.'),
        '×' => text.push('x'),
        '、' => text.push(','),
        '→' => text.push_str("->"),
        _ => text.push(c),
    }
}

impl Line {
    pub(super) fn new(number: usize, text: String) -> Self {
        let (plain, written) = if text.is_ascii() && !text.contains('\u{1A}') {
            (text, None)
        } else {
            let mut plain = String::with_capacity(text.len());
            text.chars().for_each(|c| push_plain(&mut plain, c));
            (plain, Some(text.into()))
        };
        Self { number, span: 0..plain.len(), plain, written, follows_gap: false, title: None }
    }

    /// The text, without a label, a comment or the spaces around it.
    #[must_use]
    pub fn text(&self) -> &str {
        self.drawn().trim()
    }

    /// The text with its indentation, for boards where a space is a cell.
    #[must_use]
    pub fn drawn(&self) -> &str {
        &self.plain[self.span.clone()]
    }

    /// Whether a blank line or a rule comes before this one.
    #[must_use]
    pub fn follows_gap(&self) -> bool {
        self.follows_gap
    }

    /// The words. A line may hold millions, so [`take`](Iterator::take) only what can be used.
    pub fn words(&self) -> impl Iterator<Item = Word<'_>> + Clone {
        let (bytes, mut end) = (&self.plain.as_bytes()[..self.span.end], self.span.start);
        std::iter::from_fn(move || {
            let splits = |&byte: &u8| is_separator(byte.into());
            let start = end + bytes[end..].iter().position(|byte| !splits(byte))?;
            end = bytes[start..].iter().position(splits).map_or(bytes.len(), |at| start + at);
            Some(Word { line: self, start, end })
        })
    }

    /// The line without its first `count` words.
    #[must_use]
    pub fn without_words(mut self, count: usize) -> Self {
        let start = self.words().take(count).last().map_or(self.span.start, |word| word.end);
        self.span.start = start;
        self
    }

    /// An error that points at the start of the text.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        self.error_at(self.drawn().len() - self.drawn().trim_start().len(), message)
    }

    /// An error that points at a byte offset in [`drawn`](Self::drawn), or just past the text.
    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> InputError {
        let offset = self.span.start + offset.min(self.drawn().trim_end().len());
        let text = self.written.as_deref().unwrap_or(&self.plain);
        let mut plain = String::new();
        let found = text.char_indices().find(|&(_, c)| {
            push_plain(&mut plain, c);
            plain.len() > offset
        });
        let offset = found.map_or(text.len(), |(offset, _)| offset);
        InputError::new(message).showing(self.number, text, offset)
    }

    pub(super) fn number(&self) -> usize {
        self.number
    }

    /// Keeps only this part of [`drawn`](Self::drawn).
    pub(super) fn narrow(&mut self, part: Range<usize>) {
        self.span = self.span.start + part.start..self.span.start + part.end;
    }

    /// The whole line as a title, in the characters that it was written in.
    pub(super) fn as_title(&self) -> String {
        title(self.written.as_deref().unwrap_or(&self.plain))
    }
}

pub(super) fn title(text: &str) -> String {
    let is_padding = |c: char| c.is_whitespace() || ",;:|\"=\u{FEFF}".contains(c);
    clipped(text.trim_matches(is_padding), 200)
}

impl<'a> Word<'a> {
    /// The word's text.
    #[must_use]
    pub fn text(self) -> &'a str {
        &self.line.plain[self.start..self.end]
    }

    /// The separators between this word and the one before it.
    #[must_use]
    pub fn gap(self) -> &'a str {
        let before = &self.line.plain[self.line.span.start..self.start];
        &before[before.trim_end_matches(is_separator).len()..]
    }

    /// Each character as a word of its own.
    pub fn characters(self) -> impl Iterator<Item = Self> {
        self.text().char_indices().map(move |(offset, c)| {
            let start = self.start + offset;
            Self { line: self.line, start, end: start + c.len_utf8() }
        })
    }

    /// The whole number that the word spells, if any: `7`, `07`, or a spreadsheet's `7.0`.
    #[must_use]
    pub fn value<T: FromStr>(self) -> Option<T> {
        self.digits()?.parse().ok()
    }

    /// The word as a number in `range`. `what` names it, as in "a tile".
    ///
    /// # Errors
    /// If it is anything else.
    pub fn number<T>(self, range: RangeInclusive<T>, what: &str) -> Result<T, InputError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let expected =
            || self.expected(format!("{what} from {} to {}", range.start(), range.end()));
        self.value().filter(|value| range.contains(value)).ok_or_else(expected)
    }

    /// An error that points at this word.
    pub fn error(self, message: impl Into<String>) -> InputError {
        self.line.error_at(self.start - self.line.span.start, message)
    }

    /// An error that says what was expected in place of this word.
    pub fn expected(self, what: impl Display) -> InputError {
        self.error(format!("expected {what}, found `{}`", clipped(self.text(), 40)))
    }

    pub(super) fn error_after(self, message: String) -> InputError {
        self.line.error_at(self.end - self.line.span.start, message)
    }

    pub(super) fn digits(self) -> Option<&'a str> {
        let digits = self.text().strip_suffix(".0").unwrap_or(self.text());
        let unsigned = digits.strip_prefix('-').unwrap_or(digits);
        (!unsigned.is_empty() && unsigned.bytes().all(|byte| byte.is_ascii_digit()))
            .then_some(digits)
    }
}
