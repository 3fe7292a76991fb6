//! A cube given by its stickers: on one line, a face to a line, a row to a line, or as a net.
//!
//! The letters of faces are also moves, so a line is judged by what only stickers have: their
//! number, with each letter about equally often, or a long run with no space in it.

use tremaux::plugin::{Ahead, Input, InputError, Line};

use super::span::Span;
use crate::cube::{Alphabet, Letters};

/// The most characters of a cube that may be wrong, for it still to be taken for one.
const SLIPS: usize = 2;
/// Five faces of a 2x2x2.
const SHORTEST_RUN: usize = 20;
/// A line is judged by this many characters, which are more than a 7x7x7 has stickers.
const SAMPLE: usize = 300;
/// The order of a net's faces, as indices in `URFDLB`.
const NET_BAND: [usize; 4] = [4, 2, 1, 5];
const AS_MOVES: &str = "if these are moves, put them in round brackets";

fn is_separator(c: char) -> bool {
    c <= ' ' || ",;|/[]\"".contains(c)
}

/// The characters of `text` that are no separators, in capitals.
fn letters(text: &str) -> Vec<char> {
    let letters = text.chars().filter(|&c| !is_separator(c));
    letters.take(SAMPLE).map(|c| c.to_ascii_uppercase()).collect()
}

fn strays(letters: &[char], alphabet: Alphabet) -> usize {
    letters.iter().filter(|&&letter| alphabet.index(letter).is_none()).count()
}

fn likeliest_alphabet(letters: &[char]) -> Alphabet {
    let is_colours = strays(letters, Alphabet::Colours) < strays(letters, Alphabet::Faces);
    if is_colours { Alphabet::Colours } else { Alphabet::Faces }
}

/// Whether `letters` are within a few slips of a cube's, with each letter equally often.
fn is_balanced(letters: &[char], side: usize) -> bool {
    let alphabet = likeliest_alphabet(letters);
    let excess = |letter| letters.iter().filter(|&&c| c == letter).count().abs_diff(side * side);
    let excess: usize = alphabet.letters().into_iter().map(excess).sum();
    excess + strays(letters, alphabet) <= 2 * SLIPS && strays(letters, alphabet) <= SLIPS
}

/// Whether `text` is many letters of stickers, written without a space after each.
pub(super) fn is_long_run(text: &str) -> bool {
    let letters = letters(text);
    let alphabet = likeliest_alphabet(&letters);
    let strays = strays(&letters, alphabet);
    let kinds = alphabet.letters().iter().filter(|letter| letters.contains(letter)).count();
    let is_run = text.split(is_separator).take(SAMPLE).any(|word| word.len() > 2);
    // A scramble does not turn one face twice running.
    let has_double = letters.windows(2).any(|pair| pair[0] == pair[1]);
    let is_whole = strays == 0 && matches!(letters.len(), 24 | 54);
    let is_damaged = letters.len() >= SHORTEST_RUN && strays <= SLIPS && kinds >= 5 && has_double;
    is_run && !text.contains('(') && (is_whole || is_damaged)
}

/// Whether `text`, with commas or the like between its letters, is one cube.
pub(super) fn are_listed(text: &str) -> bool {
    let letters = letters(text);
    let has_whole_run = text.split(is_separator).take(SAMPLE).any(|it| it.len() >= SHORTEST_RUN);
    !has_whole_run
        && letters.iter().all(char::is_ascii_alphabetic)
        && (is_balanced(&letters, 2) || is_balanced(&letters, 3))
}

/// Whether `text` is meant as a cube's stickers. `side` is the puzzle's, if it is a cube.
pub(super) fn are_on_line(text: &str, side: Option<usize>) -> bool {
    let letters = letters(text);
    let is_plain = letters.iter().all(char::is_ascii_alphabetic);
    match side {
        Some(side) => {
            is_long_run(text)
                || is_plain && (is_balanced(&letters, side) || is_balanced(&letters, 3))
        }
        // Another puzzle may have these letters as its moves, so only whole cubes count.
        None => is_plain && is_long_run(text) && (2..=7).any(|side| is_balanced(&letters, side)),
    }
}

/// Whether `text` could be colours, though small letters also look like the words of a title.
pub(super) fn may_be_colours(text: &str) -> bool {
    let letters = letters(text);
    let is_row = strays(&letters, Alphabet::Colours) == 0 && !text.contains(char::is_uppercase);
    is_row || is_long_run(text)
}

/// Takes the lines of a cube that begins with `first` and goes on below it. If there is none,
/// `input` is left as it was.
pub(super) fn on_lines(
    first: &Line,
    input: &mut Input,
    side: usize,
) -> Result<Option<Letters>, InputError> {
    let Some(mut rows) = Rows::beginning_with(first, side) else { return Ok(None) };
    while rows.lines.len() < rows.expected_count()
        && input.peek(Ahead::PastGaps).is_some_and(|next| is_row(&letters(next.text())))
    {
        rows.lines.push(input.line()?);
    }
    if !rows.are_stickers() {
        rows.lines.drain(1..).rev().for_each(|line| input.put_back(line));
        return Ok(None);
    }
    rows.read(side).map(Some)
}

fn is_row(letters: &[char]) -> bool {
    (1..=12 + SLIPS).contains(&letters.len())
        && letters.iter().all(char::is_ascii_alphabetic)
        && strays(letters, likeliest_alphabet(letters)) <= 1
}

/// Lines that may be the rows of a cube.
struct Rows {
    lines: Vec<Line>,
    /// The side of the cube that the first line suggests.
    side: usize,
    /// Whether each line is a whole face.
    are_faces: bool,
}

impl Rows {
    /// Looking ahead holds back an answer in a pipe, so it is done for as few lines as can be.
    fn beginning_with(first: &Line, puzzle_side: usize) -> Option<Self> {
        let letters = letters(first.text());
        let width = letters.len();
        let is_indented = first.drawn().starts_with([' ', '\t']);
        let is_no_scramble = letters.iter().any(|letter| "WGO".contains(*letter));
        let are_faces = width == 9 || width == puzzle_side * puzzle_side;
        let side = match width {
            _ if !is_row(&letters) => return None,
            _ if are_faces => width.isqrt(),
            2 | 3 if width == puzzle_side || is_indented || is_no_scramble => width,
            _ => return None,
        };
        Some(Self { lines: vec![first.clone()], side, are_faces })
    }

    fn widths(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().map(|line| letters(line.text()).len())
    }

    /// The rows that are about as wide as the four faces across a net.
    fn wide_rows(&self) -> usize {
        self.widths().filter(|&width| width > 3 * self.side).count()
    }

    fn is_net(&self) -> bool {
        !self.are_faces && self.wide_rows() > 0
    }

    fn expected_count(&self) -> usize {
        match (self.are_faces, self.is_net()) {
            (true, _) => 6,
            (false, true) => 3 * self.side,
            (false, false) => 6 * self.side,
        }
    }

    fn expected_width(&self, row: usize) -> usize {
        match row / self.side {
            _ if self.are_faces => self.side * self.side,
            1 if self.is_net() => 4 * self.side,
            _ => self.side,
        }
    }

    fn are_stickers(&self) -> bool {
        let all = Vec::from_iter(self.lines.iter().flat_map(|line| letters(line.text())));
        let has_colours = all.iter().any(|letter| "GO".contains(*letter))
            && strays(&all, Alphabet::Colours) <= SLIPS;
        let rows = self.widths().enumerate();
        let fitting = rows.filter(|&(row, width)| width == self.expected_width(row)).count();
        let has_band =
            self.is_net() && self.wide_rows() >= 2 && fitting + SLIPS >= self.lines.len();
        let is_whole = fitting * 2 > self.lines.len() && is_balanced(&all, self.side);
        self.lines.len() > 1 && (has_colours || has_band || is_whole)
    }

    fn read(&self, puzzle_side: usize) -> Result<Letters, InputError> {
        for (row, (line, width)) in self.lines.iter().zip(self.widths()).enumerate() {
            let expected = self.expected_width(row);
            if width != expected {
                let cause = format!("expected {expected} stickers in this row, found {width}");
                return Err(line.error(cause));
            }
        }
        if self.lines.len() < self.expected_count() {
            let cause = format!(
                "expected {} rows of stickers, found {}",
                self.expected_count(),
                self.lines.len()
            );
            return Err(self.lines[0].error(cause));
        }
        let spans = Vec::from_iter(self.lines.iter().map(Span::of));
        let mut letters = read(&spans, Some(puzzle_side))?;
        if self.is_net() {
            letters.indices = folded(&letters.indices, self.side);
        }
        Ok(letters)
    }
}

/// The stickers of a net, which are in reading order, as six faces in the order `URFDLB`.
fn folded(net: &[usize], side: usize) -> Vec<usize> {
    let (up, rest) = net.split_at(side * side);
    let (band, down) = rest.split_at(4 * side * side);
    let mut faces = [up.to_vec(), Vec::new(), Vec::new(), down.to_vec(), Vec::new(), Vec::new()];
    for (row, &face) in band.chunks(side).zip(NET_BAND.iter().cycle()) {
        faces[face].extend(row);
    }
    faces.concat()
}

/// The letters of `spans`, which must be as many as a cube of this `side` has stickers.
pub(super) fn read(spans: &[Span<'_>], side: Option<usize>) -> Result<Letters, InputError> {
    let all = Vec::from_iter(spans.iter().flat_map(|span| letters(span.text)));
    let alphabet = likeliest_alphabet(&all);
    let hint = if alphabet == Alphabet::Faces { format!("; {AS_MOVES}") } else { String::new() };
    let Some(side) = side else {
        return Err(spans[0].error(format!(
            "these look like a cube's stickers, which are read only for a 3x3x3 or a 2x2x2 with distinct pieces and the moves U D F B R L{hint}"
        )));
    };
    let known = String::from_iter(alphabet.letters());
    let mut indices = Vec::new();
    for span in spans {
        for (at, letter) in span.text.char_indices().filter(|&(_, c)| !is_separator(c)) {
            let stray = span.part(&span.text[at..at + letter.len_utf8()]);
            let index = alphabet.index(letter.to_ascii_uppercase());
            indices.push(index.ok_or_else(|| {
                stray.error(format!("expected a sticker, one of {known}, found `{letter}`{hint}"))
            })?);
        }
    }
    let expected = 6 * side * side;
    match indices.len() {
        found if found == expected => Ok(Letters { alphabet, indices }),
        24 => Err(spans[0].error(format!("24 stickers are a 2x2x2: give --rules 2x2x2{hint}"))),
        54 => Err(spans[0].error(format!("54 stickers are a 3x3x3: give --rules 3x3x3{hint}"))),
        found => Err(spans[0].error(format!("expected {expected} stickers, found {found}{hint}"))),
    }
}
