//! Each row, column and box keeps a bitmask of its digits, so a cell's candidates are three
//! look-ups.
//!
//! Propagation is the choice of moves. A state offers only the ways to meet its tightest
//! constraint: the digits for one cell, or the cells for one digit in a unit. A forced placement is
//! then the only move, a contradiction has none, and no grid is reached twice.

use tremaux::{InPlace, Shape, StateSpace};

pub(crate) const CELLS: usize = 81;
const UNITS: usize = 27;
/// Bits 1 to 9.
const DIGITS: u16 = 0b11_1111_1110;

/// The row, the column and the box of each cell.
static UNITS_OF: [[u8; 3]; CELLS] = {
    let mut table = [[0; 3]; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let row = cell as u8 / 9;
        let column = cell as u8 % 9;
        table[cell] = [row, 9 + column, 18 + row / 3 * 3 + column / 3];
        cell += 1;
    }
    table
};

/// A 9 x 9 sudoku.
#[derive(Clone, Debug)]
pub struct Sudoku {
    pub(crate) givens: Digits,
}

/// A grid in which no digit repeats in a row, a column or a box.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Digits {
    /// Row by row, with 0 for a blank.
    pub(crate) cells: [u8; CELLS],
    used: [u16; UNITS],
    pub(crate) blanks: u8,
}

/// A digit written in a blank cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(crate) cell: u8,
    pub(crate) digit: u8,
}

#[inline(always)]
fn units_of(cell: usize) -> [usize; 3] {
    UNITS_OF[cell].map(usize::from)
}

impl Digits {
    pub(crate) const BLANK: Self =
        Self { cells: [0; CELLS], used: [0; UNITS], blanks: CELLS as u8 };

    #[inline(always)]
    fn candidates(&self, cell: usize) -> u16 {
        units_of(cell).iter().fold(DIGITS, |free, &unit| free & !self.used[unit])
    }

    /// Writes a digit from 1 to 9, or says what forbids it.
    pub(crate) fn write(&mut self, entry: Entry) -> Result<(), &'static str> {
        let cell = usize::from(entry.cell);
        let has_digit = |&unit: &usize| self.used[unit] >> entry.digit & 1 != 0;
        match units_of(cell).iter().position(has_digit) {
            _ if self.cells[cell] != 0 => Err("cell"),
            Some(kind) => Err(["row", "column", "box"][kind]),
            None => {
                self.toggle(entry);
                Ok(())
            }
        }
    }

    /// Writes a digit, or rubs it out again.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, Entry { cell, digit }: Entry) {
        let cell = usize::from(cell);
        self.cells[cell] ^= digit;
        self.blanks = if self.cells[cell] == 0 { self.blanks + 1 } else { self.blanks - 1 };
        units_of(cell).iter().for_each(|&unit| self.used[unit] ^= 1 << digit);
    }
}

impl StateSpace for Sudoku {
    type State = Digits;
    type Move = Entry;

    fn start(&self) -> Digits {
        self.givens.clone()
    }

    #[inline(always)]
    fn is_goal(&self, grid: &Digits) -> bool {
        grid.blanks == 0
    }

    fn successors(&self, grid: &Digits, emit: impl FnMut(Entry, Digits)) {
        self.successors_by_copy(grid, emit);
    }

    fn shape(&self) -> Shape {
        Shape::Tree
    }

    fn solution_length(&self) -> Option<usize> {
        Some(self.givens.blanks.into())
    }
}

/// The ways to meet one constraint.
enum Choice {
    DigitsFor { cell: usize },
    CellsFor { unit: usize, digit: u8 },
}

fn tightest(grid: &Digits) -> Option<Choice> {
    // For each unit, the digits that have at least one, two and three places.
    let mut places = [[0_u16; 3]; UNITS];
    let mut fewest = None;
    for cell in (0..CELLS).filter(|&cell| grid.cells[cell] == 0) {
        let candidates = grid.candidates(cell);
        if candidates & candidates.wrapping_sub(1) == 0 {
            return Some(Choice::DigitsFor { cell });
        }
        let count = candidates.count_ones();
        if fewest.is_none_or(|(least, _)| count < least) {
            fewest = Some((count, cell));
        }
        for unit in units_of(cell) {
            let [one, two, three] = places[unit];
            places[unit] = [one | candidates, two | one & candidates, three | two & candidates];
        }
    }
    let (count, cell) = fewest?;
    let with_at_most = |most: usize| {
        (0..UNITS).find_map(|unit| {
            let digits = DIGITS & !grid.used[unit] & !places[unit][most];
            (digits != 0).then(|| Choice::CellsFor { unit, digit: digits.trailing_zeros() as u8 })
        })
    };
    (0..3.min(count as usize)).find_map(with_at_most).or(Some(Choice::DigitsFor { cell }))
}

impl InPlace for Sudoku {
    type Undo = ();

    fn moves(&self, grid: &Digits, mut emit: impl FnMut(Entry)) {
        let mut offer = |cell: usize, digit: u8| {
            if grid.candidates(cell) >> digit & 1 != 0 {
                emit(Entry { cell: cell as u8, digit });
            }
        };
        match tightest(grid) {
            Some(Choice::DigitsFor { cell }) => (1..10).for_each(|digit| offer(cell, digit)),
            Some(Choice::CellsFor { unit, digit }) => (0..CELLS)
                .filter(|&cell| units_of(cell)[unit / 9] == unit && grid.cells[cell] == 0)
                .for_each(|cell| offer(cell, digit)),
            None => {}
        }
    }

    /// Cells may be filled in any order.
    #[inline(always)]
    fn is_legal(&self, grid: &Digits, &Entry { cell, digit }: &Entry) -> bool {
        grid.cells[usize::from(cell)] == 0 && grid.candidates(cell.into()) >> digit & 1 != 0
    }

    #[inline(always)]
    fn apply(&self, grid: &mut Digits, entry: &Entry) {
        grid.toggle(*entry);
    }

    #[inline(always)]
    fn undo(&self, grid: &mut Digits, entry: &Entry, (): ()) {
        grid.toggle(*entry);
    }
}
