//! A chessboard with the queens placed so far.

use tremaux::plugin::{Cell, Picture, Piece, Role};

/// `columns` has each queen's, from the top row down.
pub(crate) fn picture(side: usize, columns: &[u16]) -> Picture {
    let queen =
        |(row, &column): (usize, &u16)| Piece::disc(row, column.into()).label('♛').role(Role::Hero);
    Picture::new(side, side).cells(Cell::chequered).pieces(columns.iter().enumerate().map(queen))
}
