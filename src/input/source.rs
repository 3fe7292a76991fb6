//! Bytes to lines: decoding, line ends, and the limits that stop endless input.
//!
//! A line is handed on as soon as its end has arrived, so the source never waits for more.

use std::{
    io::{self, BufRead, BufReader, Cursor, Read},
    mem,
};

use encoding_rs::{Decoder, UTF_8};

use super::{budget::Budget, error::InputError, line::Line};

/// For one instance and what comes before it. 4,096 rows of 4,096 quoted cells take 64 MiB.
const MOST_MIB: usize = 80;
const MOST_LINES: usize = 100_000;

const CHUNK: usize = 1 << 16;

/// A whole file's text, with `\n` after each line. The caller has bounded its size. Bytes that are
/// not text are allowed only after a `#`.
#[cfg(feature = "cli")]
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, InputError> {
    let text = decode_within(bytes, &Budget::default())?;
    for (number, line) in (1..).zip(text.lines()) {
        let before_comment = line.split('#').next().unwrap_or_default();
        if before_comment.contains(char::REPLACEMENT_CHARACTER)
            && let Some(error) = Line::new(number, line.to_owned()).encoding_error()
        {
            return Err(error);
        }
    }
    Ok(text)
}

/// A whole file's text, with `\n` after each line. It is claimed from `budget` while it is made.
pub(super) fn decode_within(bytes: Vec<u8>, budget: &Budget) -> Result<String, InputError> {
    let mut scratch = budget.lease();
    let longest_line = bytes.split(|&byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::len).max();
    scratch.grow(longest_line.unwrap_or(0))?;
    let mut source = Source::new(Cursor::new(bytes));
    source.lines_left = usize::MAX;
    source.bytes_left = usize::MAX;
    let mut text = String::new();
    while let Some(line) = source.next_line()? {
        budget.check()?;
        scratch.grow(line.raw().len() + 1)?;
        text.extend([line.raw(), "\n"]);
    }
    Ok(text)
}

pub(super) struct Source {
    reader: BufReader<Box<dyn Read>>,
    /// `None` once the input has ended. A terminal would wait if it were read again.
    decoder: Option<Decoder>,
    /// The latest chunk, as text.
    decoded: String,
    /// How many bytes of `decoded` have been handed on.
    used: usize,
    /// Whether the last line ended with a carriage return, which a line feed may yet complete.
    after_return: bool,
    line_number: usize,
    lines_left: usize,
    bytes_left: usize,
}

impl Source {
    /// Reads UTF-8, or UTF-16 after its byte-order mark. Bytes that are neither become U+FFFD.
    pub(super) fn new(reader: impl Read + 'static) -> Self {
        Self {
            reader: BufReader::with_capacity(CHUNK, Box::new(reader)),
            decoder: Some(UTF_8.new_decoder()),
            decoded: String::new(),
            used: 0,
            after_return: false,
            line_number: 0,
            lines_left: MOST_LINES,
            bytes_left: MOST_MIB << 20,
        }
    }

    /// Starts the limits afresh, for the next instance.
    pub(super) fn renew_limits(&mut self) {
        self.lines_left = MOST_LINES;
        self.bytes_left = MOST_MIB << 20;
    }

    /// The next line, or `None` at the end. Nothing more can be read after an error.
    pub(super) fn next_line(&mut self) -> Result<Option<Line>, InputError> {
        self.line_number += 1;
        let text = self.next_text().map_err(|error| error.or_on_line(self.line_number))?;
        Ok(text.map(|mut text| {
            // Files get joined, so any line may begin with a byte-order mark.
            if text.starts_with('\u{FEFF}') {
                text.remove(0);
            }
            Line::new(self.line_number, text)
        }))
    }

    fn next_text(&mut self) -> Result<Option<String>, InputError> {
        self.lines_left = self.lines_left.checked_sub(1).ok_or_else(too_many_lines)?;
        let mut line = String::new();
        // CR CR LF is one line end: Windows makes it when it converts a CRLF again.
        if mem::take(&mut self.after_return) {
            let has_second_return = self.skip('\r')?;
            if !self.skip('\n')? && has_second_return {
                self.after_return = true;
                return Ok(Some(line));
            }
        }
        loop {
            self.fill()?;
            let waiting = &self.decoded[self.used..];
            if waiting.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            let length = waiting.find(|c| c == '\0' || is_line_end(c)).unwrap_or(waiting.len());
            let ending = waiting[length..].chars().next();
            self.bytes_left = self.bytes_left.checked_sub(length).ok_or_else(too_many_bytes)?;
            line.push_str(&waiting[..length]);
            self.used += length + ending.map_or(0, char::len_utf8);
            self.after_return = ending == Some('\r');
            match ending {
                Some('\0') => return Err(not_text()),
                Some(_) => return Ok(Some(line)),
                None => {}
            }
        }
    }

    /// Passes over `c` if it comes next, and says whether it did.
    fn skip(&mut self, c: char) -> Result<bool, InputError> {
        self.fill()?;
        let is_next = self.decoded[self.used..].starts_with(c);
        if is_next {
            self.used += c.len_utf8();
        }
        Ok(is_next)
    }

    /// Waits until there is text to hand on, or the input ends.
    pub(super) fn fill(&mut self) -> Result<(), InputError> {
        while self.used == self.decoded.len()
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = match self.reader.fill_buf() {
                Ok(bytes) => bytes,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => {
                    return Err(InputError::new(format!("cannot read the input: {error}")));
                }
            };
            let has_ended = bytes.is_empty();
            self.used = 0;
            self.decoded.clear();
            self.decoded.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(CHUNK));
            let (_, length, _) = decoder.decode_to_string(bytes, &mut self.decoded, has_ended);
            self.reader.consume(length);
            if has_ended {
                self.decoder = None;
            }
        }
        Ok(())
    }
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn too_many_lines() -> InputError {
    InputError::new(format!("expected an instance within {MOST_LINES} lines"))
}

fn too_many_bytes() -> InputError {
    InputError::new(format!("an instance may take at most {MOST_MIB} MiB of text"))
}

fn not_text() -> InputError {
    InputError::new("expected plain text, found a NUL byte: save the file as UTF-8")
}
