//! The one reader of puzzle text: files as people save them in, an instance's lines out.
//!
//! It reads no further than it must, so an instance is answered before the next one arrives.

mod budget;
mod columns;
mod definition;
mod error;
mod gaps;
mod grid;
mod line;
mod parts;
mod queue;
mod reading;
mod roles;
mod rows;
mod source;
mod syntax;

use std::{fmt, io, mem, ops::RangeInclusive, str::FromStr};

#[cfg(feature = "cli")]
pub(crate) use self::source::decode;
pub use self::{
    budget::Budget,
    definition::DefinitionFile,
    error::InputError,
    grid::Grid,
    line::{Line, Word},
    parts::Part,
    queue::Ahead,
    syntax::Syntax,
};
pub(crate) use self::{definition::read_definition, reading::Reading};
use self::{queue::Queue, reading::ExtraColumns, source::Source};
use crate::printable::one_line;

/// What is expected after the last number of a line.
const END: &str = "the end of the line (put `:` after a row number, and `#` before an answer)";
const LONGEST_HEADER: usize = 4_096;

/// Text that holds instances. It takes care of encodings, line ends, comments, titles and size
/// limits, and a [`Puzzle`](crate::plugin::Puzzle) takes from it one instance's
/// [number](Self::number), [line](Self::line), [block](Self::block) or [grid](Self::grid).
///
/// ```
/// use tremaux::plugin::{Input, Syntax};
///
/// let mut input = Input::new("\u{FEFF}Two jugs\r\n[3, 5; 4]  # litres\r\n3 five 4\r\n");
/// input.expect(Syntax::NUMBERS);
/// assert_eq!(input.numbers(1..=99, "litres")?, [3, 5, 4]);
///
/// let error = input.numbers::<u8, 3>(1..=99, "litres").unwrap_err();
/// assert_eq!((error.line(), error.column()), (Some(3), Some(3)));
/// assert_eq!(error.message(), "expected litres from 1 to 99, found `five`");
/// # Ok::<(), tremaux::plugin::InputError>(())
/// ```
pub struct Input {
    queue: Queue,
    reading: Reading,
    /// The title line above the instance. Its own label or id comes first.
    heading: Option<String>,
    /// The latest title line, even if it stands above an earlier instance.
    header: Option<String>,
    /// The extra columns of the latest row of a list.
    extra_columns: ExtraColumns,
}

impl Input {
    /// Reads `text`.
    #[must_use]
    pub fn new(text: &str) -> Self {
        Self::of(Source::new(io::Cursor::new(text.to_owned())))
    }

    /// Reads a file or stream, as it is needed: UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// If its first bytes cannot be read.
    pub fn read(source: impl io::Read + 'static) -> Result<Self, InputError> {
        let mut source = Source::new(source);
        source.fill()?;
        Ok(Self::of(source))
    }

    fn of(source: Source) -> Self {
        Self {
            queue: Queue::new(source),
            reading: Reading::default(),
            heading: None,
            header: None,
            extra_columns: ExtraColumns::default(),
        }
    }

    /// Says what this puzzle's lines are made of, so that titles can be told from them. Call it
    /// before taking a line. Without it, the syntax is that of the puzzle's examples if they are
    /// all numbers, and [`Syntax::TEXT`] if not.
    pub fn expect(&mut self, syntax: Syntax) {
        self.queue.syntax = syntax;
    }

    /// Takes the instance's next line.
    ///
    /// # Errors
    /// If the input ends, cannot be read or passes a limit.
    pub fn line(&mut self) -> Result<Line, InputError> {
        let Some((heading, mut line)) = self.queue.take() else { return Err(self.end()) };
        if heading.is_some() {
            let header = self.queue.title.as_ref().map(Line::text);
            self.header = header.filter(|text| text.len() <= LONGEST_HEADER).map(str::to_owned);
        }
        if let Some(title) = line.label.as_ref().or(heading.as_ref()) {
            self.reading.line_titles.push((self.reading.lines.len(), title.clone()));
        }
        self.heading = self.heading.take().or(heading);
        self.reading.title = self.reading.title.take().or(line.label.take());
        self.reading.lines.push(line.clone());
        Ok(line)
    }

    /// The next line, if it could belong to the same instance, without taking it.
    pub fn peek(&mut self, ahead: Ahead) -> Option<&Line> {
        self.queue.peek(ahead)
    }

    /// Returns the line last taken, for a puzzle that must read several to see where one
    /// instance ends.
    pub fn put_back(&mut self, line: Line) {
        self.reading.lines.pop();
        self.queue.put_back(line);
    }

    /// Ends the line last taken at a byte offset in [`Line::drawn`], and leaves the rest to be
    /// taken as the next line. This is for a line that holds several instances.
    pub fn split_line(&mut self, offset: usize) {
        let Some(line) = self.reading.lines.last_mut() else { return };
        let mut rest = line.clone();
        rest.narrow(offset..line.drawn().len());
        rest.follows_gap = false;
        line.narrow(0..offset);
        self.queue.lines.push_front(rest);
    }

    /// The nearest title line above the line last taken, even if other instances lie between. In
    /// a table it names the columns.
    #[must_use]
    pub fn header(&self) -> Option<&str> {
        self.header.as_deref()
    }

    /// Takes the next line, and those below it up to a blank line, a rule or a title.
    ///
    /// # Errors
    /// As for [`line`](Self::line).
    pub fn block(&mut self) -> Result<Vec<Line>, InputError> {
        self.lines_while(|input| input.peek(Ahead::InBlock).is_some())
    }

    /// Takes every line that is left, for a file that is one instance.
    ///
    /// # Errors
    /// As for [`line`](Self::line).
    pub fn lines(&mut self) -> Result<Vec<Line>, InputError> {
        self.lines_while(|input| input.queue.has_more())
    }

    fn lines_while(&mut self, goes_on: fn(&mut Self) -> bool) -> Result<Vec<Line>, InputError> {
        let mut lines = vec![self.line()?];
        while goes_on(self) {
            lines.push(self.line()?);
        }
        self.queue.failure.take().map_or(Ok(lines), Err)
    }

    /// Takes all the text that is left as it was written, comments and blank lines included, for a
    /// parser of your own. Each line ends with `\n`.
    ///
    /// # Errors
    /// As for [`line`](Self::line).
    pub fn text(&mut self) -> Result<String, InputError> {
        let lines = self.queue.take_all();
        let text = lines.iter().flat_map(|line| [line.raw(), "\n"]).collect();
        let is_whole = !lines.is_empty() && self.queue.failure.is_none();
        self.reading.lines.extend(lines);
        if is_whole { Ok(text) } else { Err(self.end()) }
    }

    /// The title of the instance being read, so far.
    #[must_use]
    pub fn title(&self) -> Option<&str> {
        self.reading.title.as_deref().or(self.heading.as_deref())
    }

    /// Names the instance being read, in place of any title that it has.
    pub fn set_title(&mut self, title: &str) {
        self.reading.title = Some(error::clipped(title.trim(), line::LONGEST_TITLE));
    }

    /// Says how the instance was read, where the user may have meant something else. The commands
    /// print the note on standard error.
    pub fn note(&mut self, note: &str) {
        self.reading.notes.push(one_line(note));
    }

    /// Takes a line that is one number in `range`. `what` names it, as in "a size".
    ///
    /// # Errors
    /// If the line is anything else.
    pub fn number<T>(&mut self, range: RangeInclusive<T>, what: &str) -> Result<T, InputError>
    where
        T: FromStr + PartialOrd + fmt::Display + Copy,
    {
        self.numbers(range, what).map(|[number]| number)
    }

    /// Takes a line that is `N` numbers in `range`. `what` names one of them.
    ///
    /// # Errors
    /// If the line is anything else.
    pub fn numbers<T, const N: usize>(
        &mut self,
        range: RangeInclusive<T>,
        what: &str,
    ) -> Result<[T; N], InputError>
    where
        T: FromStr + PartialOrd + fmt::Display + Copy,
    {
        let line = self.line()?;
        let mut words = line.words();
        let mut numbers = [*range.start(); N];
        for (found, number) in numbers.iter_mut().enumerate() {
            let missing =
                || line.error_at(usize::MAX, format!("expected {N} numbers, found {found}"));
            *number = words.next().ok_or_else(missing)?.number(range.clone(), what)?;
        }
        words.next().map_or(Ok(numbers), |extra| Err(extra.expected(END)))
    }

    /// The error for an instance that holds bytes which are not text. One that was read all the same
    /// keeps its result, unless it is free text, in which any character passes for a letter.
    pub(crate) fn encoding_error(&self, was_read: bool) -> Option<InputError> {
        if was_read && !self.queue.syntax.is_free_text() {
            return None;
        }
        self.reading.lines.iter().find_map(Line::encoding_error)
    }

    /// Why there is no next line.
    fn end(&mut self) -> InputError {
        self.reading.met_the_end = self.queue.failure.is_none();
        self.queue.failure.take().unwrap_or_else(|| match self.reading.lines.last() {
            Some(last) => {
                InputError::new("expected more lines after this").or_on_line(last.number())
            }
            None => InputError::new("expected an instance, but the input has none"),
        })
    }

    pub(crate) fn finish_instance(&mut self) -> Reading {
        self.queue.finish_instance();
        let next = Reading { extra_columns: self.extra_columns.clone(), ..Reading::default() };
        let reading = mem::replace(&mut self.reading, next);
        let title = reading.title.or(self.heading.take());
        Reading { title, header: self.header.clone(), ..reading }
    }

    /// Reads no more: `error` is all that is left.
    pub(crate) fn abandon(&mut self, error: InputError) {
        self.queue.fail(error);
        self.queue.lines.clear();
    }

    /// An input that gives the lines of `reading` again.
    #[cfg(feature = "cli")]
    pub(crate) fn replay(reading: Reading) -> Self {
        let mut input =
            Self { extra_columns: reading.extra_columns, header: reading.header, ..Self::new("") };
        input.queue.lines = reading.lines.into();
        for (index, title) in reading.line_titles {
            if let Some(line) = input.queue.lines.get_mut(index) {
                line.label = Some(title);
            }
        }
        input
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("ahead", &self.queue.lines).finish_non_exhaustive()
    }
}
