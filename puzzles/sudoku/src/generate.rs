//! Fills a grid at random, then rubs out digits for as long as the solution stays unique.

use tremaux::{Search, replay_in_place};

use crate::{Digits, Entry, Sudoku, rules::CELLS};
use tremaux_common::permutation::shuffle;

/// No grid with fewer than 17 has a unique solution.
pub(crate) const GIVENS: std::ops::RangeInclusive<usize> = 17..=CELLS;

/// A grid with this many givens, or with more if none of them can be spared.
pub(crate) fn grid(givens: usize, below: &mut dyn FnMut(usize) -> usize) -> Option<Digits> {
    let mut puzzle = Sudoku { givens: full_grid(below)? };
    let mut cells: Vec<_> = (0..CELLS as u8).collect();
    shuffle(&mut cells, below);
    let mut left = CELLS;
    while left > givens
        && let Some(cell) = cells.pop()
    {
        let entry = Entry { cell, digit: puzzle.givens.cells[usize::from(cell)] };
        puzzle.givens.toggle(entry);
        if Search::new(&puzzle).in_place().count_up_to(2).solutions == 1_u8.into() {
            left -= 1;
        } else {
            puzzle.givens.toggle(entry);
        }
    }
    Some(puzzle.givens)
}

/// The three boxes on the diagonal share no unit, and any way to fill them can be completed.
fn full_grid(below: &mut dyn FnMut(usize) -> usize) -> Option<Digits> {
    let mut givens = Digits::BLANK;
    for corner in [0, 30, 60] {
        let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        shuffle(&mut digits, below);
        for (at, digit) in (0..).zip(digits) {
            givens.toggle(Entry { cell: corner + at / 3 * 9 + at % 3, digit });
        }
    }
    let puzzle = Sudoku { givens };
    let solution = Search::new(&puzzle).in_place().backtracking().into_solution()?;
    Some(replay_in_place(&puzzle, &solution.moves).ok()?.0)
}
