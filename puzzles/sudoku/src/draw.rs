//! A grid as a picture, in which the clues stand out from the digits written since.

use tremaux::plugin::{Picture, Piece, Role};

use crate::{Digits, Sudoku};

pub(crate) fn picture(puzzle: &Sudoku, grid: &Digits) -> Picture {
    let digit = |(cell, &digit): (usize, &u8)| {
        let role = if puzzle.givens.cells[cell] == 0 { Role::Home } else { Role::Fixed };
        (digit != 0).then(|| Piece::text(cell / 9, cell % 9, digit).role(role))
    };
    Picture::new(9, 9).boxes(3, 3).pieces(grid.cells.iter().enumerate().filter_map(digit))
}
