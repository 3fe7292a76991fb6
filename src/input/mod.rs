//! The one reader of puzzle text: files as people save them in, an instance's lines out.
//!
//! It reads no further than it must, so an instance is answered before the next one arrives.

mod columns;
mod definition;
mod error;
#[cfg(feature = "cli")]
mod excerpt;
mod grid;
mod line;
mod source;
mod syntax;

use std::{collections::VecDeque, fmt, io, mem, ops::RangeInclusive, str::FromStr};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub(crate) use self::definition::read_definition;
#[cfg(feature = "cli")]
pub(crate) use self::excerpt::Excerpt;
use self::{columns::Layout, source::Source, syntax::Role};
pub use self::{
    definition::DefinitionFile,
    error::InputError,
    grid::Grid,
    line::{Line, Word},
    syntax::Syntax,
};
use crate::plugin::{Instance, Options, Puzzle};

/// After this many bad instances in a row, the input is taken to be something else.
const MOST_ERRORS: usize = 10_000;
const MOST_GAPS: usize = 64;
const END: &str = "the end of the line (put `:` after a row number, and `#` before an answer)";

/// Text that holds instances. It takes care of encodings, line ends, comments, titles and size
/// limits, and a [`Puzzle`] takes from it one instance's [number](Self::number),
/// [line](Self::line) or [grid](Self::grid).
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
    /// `None` once it has ended or failed.
    source: Option<Source>,
    failure: Option<InputError>,
    syntax: Syntax,
    ahead: VecDeque<Line>,
    /// What has been passed since the last line in `ahead`.
    gap: bool,
    /// The latest gaps, which may yet prove to be a spreadsheet's rows with every field empty.
    gaps: VecDeque<Line>,
    heading: Option<Line>,
    has_titles: bool,
    layout: Layout,
    /// Of the instance being read: its title, and each line taken, by its number and its hash.
    title: Option<String>,
    taken: Vec<(usize, u64)>,
    taken_before: usize,
    /// Whether a line was asked for and there was none.
    ran_dry: bool,
    /// The lines taken, and whether each follows a gap, while an excerpt is being made.
    kept: Option<Vec<(String, bool)>>,
}

/// How far [`Input::peek`] looks. The less far, the sooner an instance from a pipe is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ahead {
    /// As `InBlock`, but without waiting for text that has not arrived.
    AtHand,
    /// Up to a blank line, a rule or a title.
    InBlock,
    /// Up to a title.
    PastGaps,
}

impl Input {
    /// Reads `text`.
    #[must_use]
    pub fn new(text: &str) -> Self {
        Self::of(Source::of_utf8(io::Cursor::new(text.to_owned())))
    }

    /// Reads a file or stream, as it is needed: UTF-8, UTF-16 or Windows-1252.
    ///
    /// # Errors
    /// If its first bytes cannot be read.
    pub fn read(source: impl io::Read + 'static) -> Result<Self, InputError> {
        Source::open(source).map(Self::of)
    }

    fn of(source: Source) -> Self {
        Self {
            source: Some(source),
            failure: None,
            syntax: Syntax::TEXT,
            ahead: VecDeque::new(),
            gap: false,
            gaps: VecDeque::new(),
            heading: None,
            has_titles: false,
            layout: Layout::default(),
            title: None,
            taken: Vec::new(),
            taken_before: 0,
            ran_dry: false,
            kept: None,
        }
    }

    /// Each instance in turn, or what is wrong with it. Empty input gives one error.
    pub fn instances<'a>(
        mut self,
        puzzle: &'a dyn Puzzle,
        options: &'a Options,
    ) -> impl Iterator<Item = Result<Instance, InputError>> + 'a {
        let mut next = self.reader(puzzle, options);
        std::iter::from_fn(move || next(&mut self))
    }

    /// What reads each instance in turn from this input.
    fn reader<'a>(
        &mut self,
        puzzle: &'a dyn Puzzle,
        options: &'a Options,
    ) -> impl FnMut(&mut Self) -> Option<Result<Instance, InputError>> + use<'a> {
        self.syntax = Syntax::like(puzzle.examples());
        let (mut errors, mut is_over) = (0, false);
        move |input| {
            if is_over {
                return None;
            }
            let result = puzzle.parse(input, options);
            let Some(&(line, _)) = input.taken.first() else {
                is_over = true;
                return (!input.ran_dry || input.taken_before == 0).then_some(result);
            };
            let digest = input
                .taken
                .iter()
                .fold(0, |all, line| xxh3_64_with_seed(&line.1.to_le_bytes(), all));
            let title = input.finish_instance();
            errors = if result.is_ok() { 0 } else { errors + 1 };
            if errors == MOST_ERRORS {
                let message = format!("{MOST_ERRORS} bad instances in a row; the rest is not read");
                input.fail(InputError::new(message).or_on_line(line));
                input.ahead.clear();
            }
            Some(
                result
                    .map(|instance| instance.read_as(title, digest))
                    .map_err(|e| e.or_on_line(line)),
            )
        }
    }

    /// Says what this puzzle's lines are made of, so that titles can be told from them. Call it
    /// before taking a line. Without it, the syntax is that of the puzzle's examples if they are
    /// all numbers, and [`Syntax::TEXT`] if not.
    pub fn expect(&mut self, syntax: Syntax) {
        self.syntax = syntax;
    }

    /// Takes the instance's next line.
    ///
    /// # Errors
    /// If the input ends, cannot be read or passes a limit.
    pub fn line(&mut self) -> Result<Line, InputError> {
        while self.ahead.is_empty() && self.read_line() {}
        let Some(mut line) = self.ahead.pop_front().or_else(|| self.heading.take()) else {
            self.ran_dry = self.failure.is_none();
            return Err(self.failure.take().unwrap_or_else(|| match self.taken.last() {
                Some(&(last, _)) => {
                    InputError::new("expected more lines after this").or_on_line(last)
                }
                None => InputError::new("expected an instance, but the input has none"),
            }));
        };
        self.title = self.title.take().or(line.title.take());
        self.taken.push((line.number(), xxh3_64(line.drawn().trim_end().as_bytes())));
        if let Some(kept) = &mut self.kept {
            kept.push((line.drawn().to_owned(), line.follows_gap));
        }
        Ok(line)
    }

    /// The next line, if it could belong to the same instance, without taking it.
    pub fn peek(&mut self, ahead: Ahead) -> Option<&Line> {
        let stops_at_gap = ahead != Ahead::PastGaps;
        while self.ahead.is_empty()
            && self.heading.is_none()
            && !(stops_at_gap && self.gap)
            && (ahead != Ahead::AtHand || self.source.as_ref()?.has_line_at_hand())
            && self.read_line()
        {}
        self.ahead
            .front()
            .filter(|line| line.title.is_none() && !(stops_at_gap && line.follows_gap))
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
        let (mut words, mut numbers) = (line.words(), [*range.start(); N]);
        for (found, number) in numbers.iter_mut().enumerate() {
            let missing =
                || line.error_at(usize::MAX, format!("expected {N} numbers, found {found}"));
            *number = words.next().ok_or_else(missing)?.number(range.clone(), what)?;
        }
        words.next().map_or(Ok(numbers), |extra| Err(extra.expected(END)))
    }

    fn put_back(&mut self, line: Line) {
        self.taken.pop();
        self.kept.as_mut().and_then(Vec::pop);
        self.ahead.push_front(line);
    }

    fn finish_instance(&mut self) -> Option<String> {
        self.source.iter_mut().for_each(Source::renew_limits);
        (self.taken_before, self.ran_dry) = (self.taken.len(), false);
        self.taken.clear();
        self.title.take()
    }

    fn fail(&mut self, error: InputError) {
        (self.source, self.heading, self.failure) = (None, None, Some(error));
    }

    /// Reads one line and files it. Returns false if there is none.
    fn read_line(&mut self) -> bool {
        match self.source.as_mut().map_or(Ok(None), Source::next_line) {
            Ok(Some(line)) => self.file(line),
            Ok(None) => self.source = None,
            Err(error) => self.fail(error),
        }
        self.source.is_some()
    }

    fn file(&mut self, mut line: Line) {
        // Words in the midst of an untitled list of one-line instances are a bad instance.
        let lines_so_far = if self.taken.is_empty() { self.taken_before } else { self.taken.len() };
        let is_in_list = lines_so_far == 1 && !self.gap && !self.has_titles;
        match self.syntax.classify(&mut line) {
            Role::Comment => {}
            Role::Gap => {
                self.gap = true;
                if self.syntax.empty_field.is_some() {
                    self.gaps.drain(..self.gaps.len().saturating_sub(MOST_GAPS));
                    self.gaps.push_back(line);
                }
            }
            Role::Title if !is_in_list || line.text().ends_with(':') => {
                (self.heading, self.has_titles) = (Some(line), true);
            }
            Role::Title | Role::Content => {
                let heading = self.heading.take().map(|heading| heading.as_title());
                line.title = line.title.or(heading);
                line.follows_gap = mem::take(&mut self.gap);
                self.ahead.push_back(line);
            }
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("ahead", &self.ahead).finish_non_exhaustive()
    }
}
