//! Grids and entries as text.

use std::str::FromStr;

use tremaux::plugin::{Input, InputError, Line, Notation, Picture, Syntax};

use super::{Digits, Entry, Sudoku, rules::CELLS};

const SYNTAX: Syntax = Syntax::cells("123456789.0_*", "a digit, or `.` or `0` for a blank")
    .empty_field(b'.')
    .titles(is_title);

/// A number too short to be a row heads the grid below it.
fn is_title(line: &Line) -> bool {
    let number = line.text().trim_end_matches('.');
    SYNTAX.is_prose(line) || number.len() <= 4 && number.parse::<u32>().is_ok()
}

pub(super) fn read(input: &mut Input) -> Result<Sudoku, InputError> {
    input.expect(SYNTAX);
    let first = input.line()?;
    // A table may have the solution in the column before the puzzle.
    let grids: Vec<_> = first.words().take(2).filter(|word| word.text().len() == CELLS).collect();
    let is_full = |text: &str| text.bytes().all(|symbol| (b'1'..=b'9').contains(&symbol));
    let solutions = usize::from(grids.len() == 2 && is_full(grids[0].text()));
    let first = first.without_words(solutions);
    let (grid, mut givens) = (input.grid(first, 9)?, Digits::BLANK);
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
pub(super) fn write(grid: &Digits) -> String {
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
        format!("r{}c{}={}", entry.cell / 9 + 1, entry.cell % 9 + 1, entry.digit)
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
