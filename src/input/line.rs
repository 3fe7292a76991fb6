//! A line in plain characters, and its words. Both know their place, so errors can show it.

use std::{
    fmt::Display,
    ops::{Range, RangeInclusive},
    str::FromStr,
    sync::Arc,
};

use super::error::{InputError, clipped};

pub(super) const LONGEST_TITLE: usize = 200;

/// A line of an instance. Odd spaces, dashes, quotes and full-width forms have become ASCII.
#[derive(Clone, Debug)]
pub struct Line {
    number: usize,
    raw: Arc<String>,
    plain: Arc<String>,
    /// What is left of `plain` without a label or a comment.
    pub(super) span: Range<usize>,
    pub(super) separators: Separators,
    pub(super) role: LineRole,
    pub(super) follows_gap: bool,
    pub(super) label: Option<String>,
}

/// What a line is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineRole {
    /// Part of an instance.
    Content,
    /// What looked like a gap, and proved to be a row of blanks.
    BlankRow,
    /// A blank line or a rule.
    Gap,
    Comment,
    Title,
    /// `Name: value`, straight after an instance.
    Remark,
}

/// A run of characters between separators. The usual ones are spaces, `, ; | /`, brackets and
/// quotes.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    line: &'a Line,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// A set of ASCII characters, a bit each.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Separators([u64; 2]);

impl Separators {
    pub(super) const NONE: Self = Self([0; 2]);
    pub(super) const USUAL: Self = Self::NONE.set(" \t,;|/\"'`()[]{}", true);

    pub(super) const fn set(mut self, marks: &str, is_in: bool) -> Self {
        let mut index = 0;
        while index < marks.len() {
            let mark = marks.as_bytes()[index] as usize;
            self.0[mark / 64] &= !(1 << (mark % 64));
            self.0[mark / 64] |= (is_in as u64) << (mark % 64);
            index += 1;
        }
        self
    }

    pub(super) fn has(self, c: char) -> bool {
        self.0.get(c as usize / 64).is_some_and(|bits| bits >> (c as usize % 64) & 1 != 0)
    }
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
    pub(crate) fn new(number: usize, text: String) -> Self {
        let raw = Arc::new(text);
        let plain = if raw.is_ascii() && !raw.contains('\u{1A}') {
            Arc::clone(&raw)
        } else {
            let mut plain = String::with_capacity(raw.len());
            raw.chars().for_each(|c| push_plain(&mut plain, c));
            Arc::new(plain)
        };
        let span = 0..plain.len();
        let separators = Separators::USUAL;
        let role = LineRole::Content;
        Self { number, raw, plain, span, separators, role, follows_gap: false, label: None }
    }

    /// The whole line as it was written, with its label, its comment and its own characters.
    #[must_use]
    pub fn raw(&self) -> &str {
        &self.raw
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
        let bytes = &self.plain.as_bytes()[..self.span.end];
        let mut end = self.span.start;
        std::iter::from_fn(move || {
            let splits = |&byte: &u8| self.separators.has(byte.into());
            let start = end + bytes[end..].iter().position(|byte| !splits(byte))?;
            end = bytes[start..].iter().position(splits).map_or(bytes.len(), |at| start + at);
            Some(Word { line: self, start, end })
        })
    }

    /// The fields of a table's row, between commas, semicolons, tabs or bars. A field may be empty.
    pub fn fields(&self) -> impl Iterator<Item = Word<'_>> + Clone {
        let mut text = self.drawn();
        let mut start = self.span.start;
        let mark = [',', ';', '|'].into_iter().find(|&mark| text.contains(mark)).unwrap_or('\t');
        // Markdown has a bar at each end too.
        if let Some(inner) = text.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|')) {
            start += text.len() - text.trim_start().len() + 1;
            text = inner;
        }
        text.split(mark).map(move |field| {
            let trimmed = field.trim_start_matches(|c| self.separators.has(c));
            let first = start + field.len() - trimmed.len();
            let length = trimmed.trim_end_matches(|c| self.separators.has(c)).len();
            start += field.len() + 1;
            Word { line: self, start: first, end: first + length }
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
        let offset = self.raw_offset(offset.min(self.drawn().trim_end().len()));
        InputError::new(message).showing(self.number, self.raw(), offset)
    }

    /// The error for the first byte of the text that could not be decoded, if there is one.
    pub(crate) fn encoding_error(&self) -> Option<InputError> {
        let offset = self.drawn().find(char::REPLACEMENT_CHARACTER)?;
        Some(self.error_at(offset, "this character cannot be read: save the file as UTF-8"))
    }

    /// A part of [`drawn`](Self::drawn), in the characters that it was written in.
    pub(super) fn raw_part(&self, part: Range<usize>) -> &str {
        &self.raw[self.raw_offset(part.start)..self.raw_offset(part.end)]
    }

    /// Where an offset in [`drawn`](Self::drawn) lies in [`raw`](Self::raw).
    fn raw_offset(&self, offset: usize) -> usize {
        let mut plain = String::new();
        let found = self.raw.char_indices().find(|&(_, c)| {
            push_plain(&mut plain, c);
            plain.len() > self.span.start + offset
        });
        found.map_or(self.raw.len(), |(offset, _)| offset)
    }

    /// Its place in the input, from 1.
    #[must_use]
    pub fn number(&self) -> usize {
        self.number
    }

    pub(crate) fn was_gap(&self) -> bool {
        self.role == LineRole::BlankRow
    }

    /// Whether the words are `A`, `B`, `C` and so on, in either case.
    pub(super) fn has_column_letters(&self) -> bool {
        let mut letters = b'A'..=b'Z';
        let is_next = |word: Word<'_>| {
            letters.next().is_some_and(|it| word.text().as_bytes().eq_ignore_ascii_case(&[it]))
        };
        self.words().all(is_next) && self.words().count() >= 3
    }

    /// Keeps only this part of [`drawn`](Self::drawn).
    pub(super) fn narrow(&mut self, part: Range<usize>) {
        self.span = self.span.start + part.start..self.span.start + part.end;
    }

    /// The whole line as a title, in the characters that it was written in.
    pub(super) fn as_title(&self) -> String {
        title(self.raw())
    }
}

/// `text` without the marks around it. Its quotes stay, unless a spreadsheet has added them.
pub(super) fn title(text: &str) -> String {
    let is_padding = |c: char| c.is_whitespace() || ",;:|=\u{FEFF}".contains(c);
    let bare = text.trim_matches(is_padding);
    let is_in_table = text.trim_end().ends_with([',', ';']);
    let field = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let field = field.filter(|field| !field.replace("\"\"", "").contains('"'));
    match field.filter(|field| is_in_table || field.contains('"')) {
        Some(field) => clipped(&field.replace("\"\"", "\""), LONGEST_TITLE),
        None => clipped(bare, LONGEST_TITLE),
    }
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
        &before[before.trim_end_matches(|c| self.line.separators.has(c)).len()..]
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

    pub(super) fn digits(self) -> Option<&'a str> {
        let digits = self.text().strip_suffix(".0").unwrap_or(self.text());
        let unsigned = digits.strip_prefix('-').unwrap_or(digits);
        (!unsigned.is_empty() && unsigned.bytes().all(|byte| byte.is_ascii_digit()))
            .then_some(digits)
    }
}

/// How lines are sent to another process. `Line` does not derive the traits of `serde`, since they
/// would become part of its public API.
#[cfg(feature = "cli")]
pub(super) mod stored {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Line;

    pub(crate) fn serialize<S: Serializer>(lines: &[Line], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(lines.iter().map(|it| (it.raw(), &it.span, it.separators, it.follows_gap)))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Line>, D::Error> {
        let line = |(number, (raw, span, separators, follows_gap))| Line {
            span,
            separators,
            follows_gap,
            ..Line::new(number, raw)
        };
        Ok((1..).zip(Vec::deserialize(from)?).map(line).collect())
    }
}
