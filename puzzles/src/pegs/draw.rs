//! A board as a picture. If the last peg must finish in one hole, that hole is marked.

use tremaux::plugin::{Cell, Picture, Piece};

use super::{Bits, Pegs, rules::cells_of};

pub(super) fn picture<W: Bits>(board: &Pegs<W>, pegs: W) -> Picture {
    let columns = board.columns;
    let cell = |row: usize, column: usize| {
        let is_in = |set: W| !(set >> (row * columns + column) & W::one()).is_zero();
        match is_in(board.holes) {
            true if board.finishes != board.holes && is_in(board.finishes) => Cell::Goal,
            true => Cell::Hole,
            false => Cell::Outside,
        }
    };
    let pegs = cells_of(pegs).map(|cell| Piece::disc(cell / columns, cell % columns));
    Picture::new(board.rows, columns).cells(cell).pieces(pegs)
}
