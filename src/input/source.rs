//! Bytes to lines: encodings, line ends, and the limits that stop endless input.
//!
//! A line is handed on as soon as its end has arrived, so the source never waits for more.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Cursor, Read},
    mem,
};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{budget::Budget, error::InputError, line::Line};

/// For one instance and what comes before it. 4,096 rows of 4,096 quoted cells take 64 MiB.
const MOST_MIB: usize = 80;
const MOST_LINES: usize = 100_000;

const CHUNK: usize = 1 << 16;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
const UNICODE_LINE_ENDS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// A whole file's text, with `\n` after each line. The caller has bounded its size.
#[cfg(feature = "cli")]
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, InputError> {
    decode_within(bytes, &Budget::default())
}

/// As `decode`, with the text claimed from `budget` while it is made.
pub(super) fn decode_within(bytes: Vec<u8>, budget: &Budget) -> Result<String, InputError> {
    let mut scratch = budget.lease();
    let longest_line = bytes.split(|&byte| is_line_end(byte)).map(<[u8]>::len).max();
    scratch.grow(longest_line.unwrap_or(0))?;
    let mut source = Source::open(Cursor::new(bytes))?;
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
    /// Whether the last line ended with a carriage return, which a line feed may yet complete.
    after_return: bool,
    /// Whether the last read filled the buffer, as a file's do until its end.
    was_full: bool,
    /// The rest of a line that held Unicode's own line ends.
    split_off: VecDeque<String>,
    number: usize,
    lines_left: usize,
    bytes_left: usize,
}

impl Source {
    pub(super) fn of_utf8(reader: impl Read + 'static) -> Self {
        Self {
            reader: BufReader::with_capacity(CHUNK, Box::new(reader)),
            after_return: false,
            was_full: false,
            split_off: VecDeque::new(),
            number: 0,
            lines_left: MOST_LINES,
            bytes_left: MOST_MIB << 20,
        }
    }

    /// Waits for the first line, which tells the encoding.
    pub(super) fn open(reader: impl Read + 'static) -> Result<Self, InputError> {
        let mut reader = BufReader::with_capacity(CHUNK, reader);
        let mut start = Vec::new();
        let has_ended = loop {
            let chunk = next_chunk(&mut reader)?;
            let length = chunk.len();
            let has_line = chunk.iter().any(|&byte| is_line_end(byte));
            start.extend_from_slice(chunk);
            reader.consume(length);
            if length == 0 || start.len() >= CHUNK || has_line && start.len() >= 2 {
                break length == 0;
            }
        };
        let encoding = utf16(&start);
        // A terminal would wait for a second end of input.
        let bytes = Cursor::new(start).chain(reader.take(if has_ended { 0 } else { u64::MAX }));
        Ok(match encoding {
            Some(_) => {
                Self::of_utf8(DecodeReaderBytesBuilder::new().encoding(encoding).build(bytes))
            }
            None => Self::of_utf8(bytes),
        })
    }

    /// Starts the limits afresh, for the next instance.
    pub(super) fn renew_limits(&mut self) {
        (self.lines_left, self.bytes_left) = (MOST_LINES, MOST_MIB << 20);
    }

    /// Whether the next line has begun to arrive.
    pub(super) fn has_line_at_hand(&self) -> bool {
        let waiting = self.reader.buffer();
        let rest = waiting.strip_prefix(b"\n").filter(|_| self.after_return).unwrap_or(waiting);
        !self.split_off.is_empty() || !rest.is_empty() || self.was_full
    }

    /// The next line, or `None` at the end. Nothing more can be read after an error.
    pub(super) fn next_line(&mut self) -> Result<Option<Line>, InputError> {
        self.number += 1;
        let text = self.next_text().map_err(|error| error.or_on_line(self.number))?;
        Ok(text.map(|text| Line::new(self.number, text)))
    }

    fn next_text(&mut self) -> Result<Option<String>, InputError> {
        self.lines_left = self.lines_left.checked_sub(1).ok_or_else(too_many_lines)?;
        if let Some(text) = self.split_off.pop_front() {
            return Ok(Some(text));
        }
        let Some(mut bytes) = self.next_bytes()? else { return Ok(None) };
        // On any line, since files get joined.
        if bytes.starts_with(BYTE_ORDER_MARK) {
            bytes.drain(..BYTE_ORDER_MARK.len());
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        });
        if text.is_ascii() || !text.contains(UNICODE_LINE_ENDS) {
            return Ok(Some(text));
        }
        let parts = text.split_terminator(UNICODE_LINE_ENDS);
        self.split_off.extend(parts.take(MOST_LINES + 1).map(str::to_owned));
        if self.split_off.len() > MOST_LINES {
            return Err(too_many_lines());
        }
        Ok(self.split_off.pop_front())
    }

    fn next_bytes(&mut self) -> Result<Option<Vec<u8>>, InputError> {
        let mut line = Vec::new();
        // CR CR LF is what Windows makes of a CRLF that it converts again.
        if mem::take(&mut self.after_return) {
            let has_second = self.skip(b'\r')?;
            if !self.skip(b'\n')? && has_second {
                self.after_return = true;
                return Ok(Some(line));
            }
        }
        loop {
            self.fill()?;
            let chunk = self.reader.buffer();
            if chunk.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            let end = chunk.iter().position(|&byte| byte == 0 || is_line_end(byte));
            let length = end.unwrap_or(chunk.len());
            let ending = end.map(|end| chunk[end]);
            self.bytes_left = self.bytes_left.checked_sub(length).ok_or_else(|| {
                InputError::new(format!("an instance may take at most {MOST_MIB} MiB of text"))
            })?;
            line.extend_from_slice(&chunk[..length]);
            self.reader.consume(length + usize::from(ending.is_some()));
            self.after_return = ending == Some(b'\r');
            match ending {
                Some(0) => return Err(not_text()),
                Some(_) => return Ok(Some(line)),
                None => {}
            }
        }
    }

    fn skip(&mut self, byte: u8) -> Result<bool, InputError> {
        self.fill()?;
        let is_next = self.reader.buffer().first() == Some(&byte);
        self.reader.consume(is_next.into());
        Ok(is_next)
    }

    fn fill(&mut self) -> Result<(), InputError> {
        if self.reader.buffer().is_empty() {
            let length = next_chunk(&mut self.reader)?.len();
            self.was_full = length == CHUNK;
            if length == 0 {
                *self.reader.get_mut() = Box::new(io::empty());
            }
        }
        Ok(())
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n'..=b'\r')
}

fn next_chunk(reader: &mut BufReader<impl Read>) -> Result<&[u8], InputError> {
    loop {
        match reader.fill_buf() {
            Ok(_) => return Ok(reader.buffer()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(InputError::new(format!("cannot read the input: {error}"))),
        }
    }
}

/// Without a byte-order mark, UTF-16 shows by the zero half of each ASCII character.
fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    let zeros = |half| start.iter().skip(half).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly = |half| zeros(half) * 4 >= start.len() && zeros(1 - half) * 8 < zeros(half);
    match start {
        [0xFF, 0xFE, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] => Some(UTF_16BE),
        _ if mostly(1) => Some(UTF_16LE),
        _ => mostly(0).then_some(UTF_16BE),
    }
}

fn too_many_lines() -> InputError {
    InputError::new(format!("expected an instance within {MOST_LINES} lines"))
}

fn not_text() -> InputError {
    InputError::new("expected plain text in UTF-8 or UTF-16, found a NUL byte")
}
