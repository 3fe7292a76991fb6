//! Grids and entries as text.

use std::str::FromStr;

use tremaux::plugin::{Ahead, Input, InputError, Line, Notation, Picture, Syntax};

use crate::{Digits, Entry, Sudoku, rules::CELLS};

const SYNTAX: Syntax = Syntax::cells("123456789.0_*-x?", "a digit, or `.` or `0` for a blank")
    .empty_field(b'.')
    .ruled()
    .titles(is_title);

/// A number or a name that is too short to be a mistyped row heads the grid below it.
fn is_title(line: &Line) -> bool {
    let text = line.text().strip_suffix('.').unwrap_or(line.text());
    let is_short = text.len() <= 4 && text.parse::<u32>().is_ok()
        || text.len() <= 6
            && text.matches(|c: char| c.is_alphabetic() && SYNTAX.cell(c).is_none()).count() > 1;
    is_short && line.fields().nth(8).is_none()
        || SYNTAX.is_prose(line) && other_size(line).is_none()
}

/// The side of a larger sudoku that the line could be a row of, and whether it is all of it.
fn other_size(line: &Line) -> Option<(usize, bool)> {
    let words: Vec<_> = line.words().take(1000).map(|word| word.text()).collect();
    let is_cell = |c: char| SYNTAX.cell(c).is_some() || matches!(c, 'A'..='P' | 'a'..='g');
    let is_spaced = words.iter().all(|word| word.len() <= 2);
    let cells = if is_spaced { words.len() } else { words.iter().map(|word| word.len()).sum() };
    let side = [12, 16, 25].into_iter().find(|&side| cells == side || cells == side * side)?;
    let is_even = is_spaced || words.iter().all(|word| word.len() == words[0].len());
    (is_even && words.iter().all(|word| word.chars().all(is_cell))).then_some((side, cells > side))
}

/// Takes a larger sudoku whole, so that it is one error.
fn refuse_other_size(input: &mut Input, first: &Line) -> Result<(), InputError> {
    let Some(size @ (side, is_whole)) = other_size(first) else { return Ok(()) };
    let mut rows = 1;
    while !is_whole && rows < side && input.peek(Ahead::PastGaps).and_then(other_size) == Some(size)
    {
        rows += input.line().map(|_| 1)?;
    }
    match is_whole || rows > 1 {
        true => Err(first.error(format!("this sudoku is {side}x{side}; only 9x9 is supported"))),
        false => Ok(()),
    }
}

pub(crate) fn read(input: &mut Input) -> Result<Sudoku, InputError> {
    input.expect(SYNTAX);
    let first = input.line()?;
    refuse_other_size(input, &first)?;
    // A table may have the solution in the column before the puzzle.
    let grids: Vec<_> = first.words().take(2).filter(|word| word.text().len() == CELLS).collect();
    let is_full = |text: &str| text.bytes().all(|symbol| (b'1'..=b'9').contains(&symbol));
    let solutions = usize::from(grids.len() == 2 && is_full(grids[0].text()));
    let first = first.without_words(solutions);
    let grid = input.grid(first, 9)?;
    let mut givens = Digits::BLANK;
    tremaux_common::blanks::check(&grid, b".0_*", b"-x?")?;
    for (cell, symbol) in
        (0..).zip(grid.cells()).filter(|(_, symbol)| (b'1'..=b'9').contains(symbol))
    {
        let digit = symbol - b'0';
        givens.write(Entry { cell, digit }).map_err(|unit| {
            grid.error(cell.into(), format!("this {unit} already has a {digit}"))
        })?;
    }
    Ok(Sudoku { givens })
}

/// A grid on one line.
pub(crate) fn write(grid: &Digits) -> String {
    grid.cells
        .iter()
        .map(|&digit| if digit == 0 { '.' } else { char::from(b'0' + digit) })
        .collect()
}

/// Reads the first grid in the text.
impl FromStr for Sudoku {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        read(&mut Input::new(text))
    }
}

impl Notation for Sudoku {
    fn move_text(&self, entry: &Entry) -> String {
        // `format!` would take as long as the search, in a batch.
        let row = b'1' + entry.cell / 9;
        let column = b'1' + entry.cell % 9;
        let text = [b'r', row, b'c', column, b'=', b'0' + entry.digit];
        String::from_utf8(text.into()).expect("it is ASCII")
    }

    fn state_text(&self, grid: &Digits) -> String {
        write(grid)
    }

    fn draw(&self, grid: &Digits) -> Option<Picture> {
        Some(super::draw::picture(self, grid))
    }

    fn play_unlisted(&self, grid: &mut Digits, text: &str) -> bool {
        let &[
            b'r' | b'R',
            row @ b'1'..=b'9',
            b'c' | b'C',
            column @ b'1'..=b'9',
            b'=',
            digit @ b'1'..=b'9',
        ] = text.as_bytes()
        else {
            return false;
        };
        grid.write(Entry { cell: (row - b'1') * 9 + (column - b'1'), digit: digit - b'0' }).is_ok()
    }
}
