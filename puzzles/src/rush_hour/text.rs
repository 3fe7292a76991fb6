//! Car parks and slides as text, in the notation of Michael Fogleman's database.

use std::str::FromStr;

use tremaux::plugin::{Grid, Input, InputError, Line, Notation, Picture, Syntax};

use super::{
    Parking, RushHour, Slide,
    rules::{Car, SIDE},
};

const SYNTAX: Syntax = Syntax::cells(
    ".ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
    "a car's letter, `o` or `.` (empty), or `x` (a wall)",
)
.empty_field(b'.')
.titles(is_title);

/// Every word is made of cells, so a title is a line on which no word looks like a row or a board.
fn is_title(line: &Line) -> bool {
    let words: Vec<_> = line.words().take(40).map(|word| word.text()).collect();
    let is_plain = |c: char| !c.is_lowercase() || "ox".contains(c);
    let is_alone = words.len() == 1;
    let looks_like_cells = |word: &str| {
        let (length, is_lowercase) = (word.chars().count(), !word.contains(char::is_uppercase));
        let has_empty = word.contains(['o', 'x']) || word.contains("..");
        word.bytes().filter(u8::is_ascii).count() > 20
            || length >= 4 && has_empty && word.chars().all(is_plain)
            || is_alone
                && length == 6
                && word.is_ascii()
                && (is_lowercase || word.chars().all(is_plain))
    };
    let is_spaced = |length| words.iter().filter(|word| word.len() == length).count() >= 5;
    let is_fields = words.iter().all(|word| word.len() == 1 && word.parse::<u8>().is_err());
    !(words.iter().any(|word| looks_like_cells(word)) || is_spaced(1) || is_spaced(6) || is_fields)
}

pub(super) fn read(input: &mut Input) -> Result<RushHour, InputError> {
    input.expect(SYNTAX);
    let first = input.line()?;
    let grid = input.grid(first, SIDE.into())?;
    let cells = in_usual_case(&grid)?;
    let mut labels: Vec<_> = cells.iter().copied().filter(|cell| !b"ox.".contains(cell)).collect();
    labels.sort_unstable();
    labels.dedup();
    if labels.first() != Some(&b'A') {
        return Err(InputError::new("the board has no red car (`A`)"));
    }
    let car = |label: u8| {
        let (covered, name) = (cells_with(&cells, label), char::from(label));
        let error =
            |fault| grid.error(covered.ilog2() as usize, format!("car `{name}` must {fault}"));
        match Car::covering(name, covered) {
            Some((car, _)) if label == b'A' && !car.is_horizontal => {
                Err(error("lie along a row, to reach the right edge"))
            }
            Some(car) => Ok(car),
            None => Err(error("be two or more cells in a straight line")),
        }
    };
    let cars = labels.into_iter().map(car).collect::<Result<_, _>>()?;
    Ok(RushHour::of(cars, cells_with(&cells, b'x')))
}

fn cells_with(cells: &[u8], symbol: u8) -> u64 {
    cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell == symbol))
}

/// Cars in capitals. On a board all in one case, `o` and `x` are told from cars by their shape.
fn in_usual_case(grid: &Grid) -> Result<Vec<u8>, InputError> {
    let cells = grid.cells();
    let is_capitals = !cells.iter().any(u8::is_ascii_lowercase);
    let is_car =
        |label| cells.contains(&label) && Car::covering('X', cells_with(cells, label)).is_some();
    let has_capital_empties = is_capitals && !cells.contains(&b'.');
    if has_capital_empties && is_car(b'X') {
        let message =
            "`X` could be a car or a wall: write `x` for a wall and `o` for an empty cell";
        return Err(grid.error(cells_with(cells, b'X').trailing_zeros() as usize, message));
    }
    let has_capital_walls = is_capitals && !is_car(b'X');
    let has_small_car_o =
        cells.contains(&b'.') && !cells.iter().any(u8::is_ascii_uppercase) && is_car(b'o');
    let usual = |&cell: &u8| match cell {
        b'O' if has_capital_empties => b'o',
        b'X' if has_capital_walls => b'x',
        b'o' if has_small_car_o => b'O',
        b'o' | b'x' => cell,
        _ if cells.contains(&cell.to_ascii_uppercase()) => cell,
        _ => cell.to_ascii_uppercase(),
    };
    Ok(cells.iter().map(usual).collect())
}

/// Reads the first board in the text.
impl FromStr for RushHour {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        read(&mut Input::new(text))
    }
}

impl Notation for RushHour {
    fn move_text(&self, slide: &Slide) -> String {
        format!("{}{:+}", self.cars[usize::from(slide.car)].label, slide.by)
    }

    fn state_text(&self, parking: &Parking) -> String {
        let symbol = |cell: u8| {
            let car = self.covered(*parking).position(|cells| cells >> cell & 1 != 0);
            let ground = if self.walls >> cell & 1 != 0 { 'x' } else { 'o' };
            car.map_or(ground, |car| self.cars[car].label)
        };
        (0..SIDE * SIDE).map(symbol).collect()
    }

    fn draw(&self, parking: &Parking) -> Option<Picture> {
        Some(super::draw::picture(self, *parking))
    }
}
