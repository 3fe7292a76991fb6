//! Reads a car park. Every letter is a cell, so rows are told from titles by their look.

use tremaux::plugin::{Ahead, Grid, Input, InputError, Line, Syntax};

use crate::rules::{Car, RushHour, SIDE};

const SYNTAX: Syntax = Syntax::cells(
    ".-_0ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
    "a car's letter, `o` or `.` (empty), or `x` (a wall)",
)
.empty_field(b'.')
.ruled()
.titles(is_title);

const OTHER_BLANKS: &[u8] = b"-_0";
/// The row that has the exit, on the toy.
const THIRD_ROW: u64 = ((1 << SIDE) - 1) << (2 * SIDE);

/// Whether no word of the line could be a row or a whole board.
fn is_title(line: &Line) -> bool {
    let words: Vec<_> = line.words().take(40).map(|word| word.text()).collect();
    let could_be_cells = |word: &str| {
        let small = word.chars().filter(|&c| c.is_lowercase() && !"ox".contains(c)).count();
        let has_empties = ["..", "--", "__"].iter().any(|pair| word.contains(pair));
        // A name such as `Expert` or `Jam-10` has a capital, and then more small letters and digits
        // than two typing mistakes could put in a row.
        let is_name = word.strip_prefix(char::is_uppercase).is_some_and(|rest| {
            !rest.contains(|c: char| c.is_uppercase() || c == '.')
                && small > 0
                && small + rest.matches(char::is_numeric).count() > 2
        });
        match word.chars().count() {
            _ if word.bytes().filter(u8::is_ascii).count() > 20 => true,
            4.. if small == 0 && (word.contains(['o', 'x']) || word.contains("..")) => true,
            4..=7 if has_empties && word.contains(char::is_alphabetic) => true,
            6 => words.len() == 1 && word.is_ascii() && !is_name,
            _ => false,
        }
    };
    let is_spaced = |length| words.iter().filter(|word| word.len() == length).count() >= 5;
    let is_fields = words.iter().all(|word| word.len() == 1 && word.parse::<u8>().is_err());
    let is_cells = words.iter().any(|word| could_be_cells(word)) || is_spaced(1) || is_spaced(6);
    !(is_cells || is_fields || is_listed_car(line))
}

/// Whether the line gives a car by its place and direction, as in `0 2 h 2` or `XH20`.
fn is_listed_car(line: &Line) -> bool {
    let words: Vec<_> = line.words().take(8).map(|word| word.text().to_lowercase()).collect();
    let digits = words.iter().filter(|word| word.len() == 1 && word.parse::<u8>().is_ok()).count();
    let is_way = |word: &String| ["h", "v", "horizontal", "vertical"].contains(&word.as_str());
    match &words[..] {
        [word] => {
            word.len() == 4
                && word.contains(['h', 'v'])
                && word.matches(char::is_numeric).count() == 2
        }
        _ if digits < 2 || !line.text().contains(['1', '2', '3', '4', '5']) => false,
        _ => words.iter().any(is_way) || digits > 2 && words.len() < SIDE.into(),
    }
}

/// The value of `--red`.
pub(crate) fn letter(text: &str) -> Result<u8, String> {
    match text.as_bytes() {
        &[letter] if letter.is_ascii_alphabetic() => Ok(letter),
        _ => Err(format!("expected a car's letter, found `{text}`")),
    }
}

pub(crate) fn car_park(input: &mut Input, red: Option<u8>) -> Result<RushHour, InputError> {
    input.expect(SYNTAX);
    let first = input.line()?;
    if is_listed_car(&first) {
        while input.peek(Ahead::InBlock).is_some() && input.line().is_ok() {}
        return Err(first.error("a list of cars is not supported: draw the board, as 6 rows of 6"));
    }
    let grid = input.grid(first, SIDE.into())?;
    let usual_blanks = if is_car(grid.cells(), b'o') { "." } else { ".o" };
    tremaux_common::blanks::check(&grid, usual_blanks.as_bytes(), OTHER_BLANKS)?;
    let cells = in_usual_case(&grid, red)?;
    let mut labels: Vec<_> = cells.iter().copied().filter(|cell| !b"ox.".contains(cell)).collect();
    let red = match red {
        Some(red) if labels.contains(&red) => red,
        Some(red) => red.to_ascii_uppercase(),
        None => usual_red(input, &cells)?,
    };
    labels.sort_unstable_by_key(|&label| (label != red, label));
    labels.dedup();
    if labels.first() != Some(&red) {
        let red = char::from(red);
        return Err(InputError::new(format!(
            "the board has no red car (`{red}`): name it with --red"
        )));
    }
    let car = |label: u8| {
        let covered = cells_with(&cells, label);
        let name = char::from(label);
        let error =
            |fault| grid.error(covered.ilog2() as usize, format!("car `{name}` must {fault}"));
        match Car::covering(name, covered) {
            Some((car, _)) if label == red && !car.is_horizontal => {
                Err(error("lie along a row, to reach the right edge; --red names another red car"))
            }
            Some(car) => Ok(car),
            None => Err(error("be two or more cells in a straight line")),
        }
    };
    let cars = labels.into_iter().map(car).collect::<Result<_, _>>()?;
    Ok(RushHour::of(cars, cells_with(&cells, b'x')))
}

/// `A`, unless `X` or `R` stands where the red car belongs and `A` does not.
fn usual_red(input: &mut Input, cells: &[u8]) -> Result<u8, InputError> {
    let red = match b"AXR".map(|label| is_in_third_row(cells, label)) {
        [true, ..] | [_, false, false] => return Ok(b'A'),
        [_, true, false] => 'X',
        [_, false, true] => 'R',
        [_, true, true] => {
            return Err(InputError::new("`X` or `R` could be the red car: name it with --red"));
        }
    };
    input.note(&format!(
        "`{red}` lies along the third row, so it is the red car; --red names another"
    ));
    Ok(red as u8)
}

fn is_in_third_row(cells: &[u8], label: u8) -> bool {
    let covered = cells_with(cells, label);
    covered & !THIRD_ROW == 0 && is_car(cells, label)
}

fn is_car(cells: &[u8], label: u8) -> bool {
    cells.contains(&label) && Car::covering(label.into(), cells_with(cells, label)).is_some()
}

fn cells_with(cells: &[u8], symbol: u8) -> u64 {
    cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell == symbol))
}

/// Cars in capitals. On a board all in one case, `o` and `x` are told from cars by their shape.
fn in_usual_case(grid: &Grid, red: Option<u8>) -> Result<Vec<u8>, InputError> {
    let dotted = |&cell: &u8| if OTHER_BLANKS.contains(&cell) { b'.' } else { cell };
    let cells: &Vec<_> = &grid.cells().iter().map(dotted).collect();
    let is_capitals = !cells.iter().any(u8::is_ascii_lowercase);
    let is_small = !cells.iter().any(u8::is_ascii_uppercase);
    let is_red = |x: u8, a: u8| match red {
        Some(red) => red.eq_ignore_ascii_case(&x),
        None => {
            (is_capitals || is_small) && is_in_third_row(cells, x) && !is_in_third_row(cells, a)
        }
    };
    let has_capital_empties = is_capitals && !cells.contains(&b'.');
    if has_capital_empties && is_car(cells, b'X') && !is_red(b'X', b'A') {
        let message =
            "`X` could be a car or a wall: write `x` for a wall and `o` for an empty cell";
        return Err(grid.error(cells_with(cells, b'X').trailing_zeros() as usize, message));
    }
    let has_capital_walls = is_capitals && !is_car(cells, b'X');
    let has_small_car_o = cells.contains(&b'.') && is_small && is_car(cells, b'o');
    let has_small_car_x = !cells.contains(&b'X') && is_red(b'x', b'a');
    let usual = |&cell: &u8| match cell {
        b'O' if has_capital_empties => b'o',
        b'X' if has_capital_walls => b'x',
        b'o' if has_small_car_o => b'O',
        b'x' if has_small_car_x => b'X',
        b'o' | b'x' => cell,
        _ if cells.contains(&cell.to_ascii_uppercase()) => cell,
        _ => cell.to_ascii_uppercase(),
    };
    Ok(cells.iter().map(usual).collect())
}
