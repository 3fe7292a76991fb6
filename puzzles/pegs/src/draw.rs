//! A board as a picture. If the last peg must finish in one hole, that hole is marked.

use tremaux::plugin::{Cell, Picture, Piece};

use crate::{Bits, Pegs, bits::cells_of};

pub(crate) fn picture<W: Bits>(board: &Pegs<W>, pegs: W) -> Picture {
    let places = |set: W| cells_of(set).map(|cell| board.drawn_place(cell)).collect::<Vec<_>>();
    let holes = places(board.holes);
    let finishes = places(board.finishes);
    let cell = |row: usize, column: usize| match holes.contains(&(row, column)) {
        true if finishes != holes && finishes.contains(&(row, column)) => Cell::Goal,
        true => Cell::Hole,
        false => Cell::Outside,
    };
    let pegs = places(pegs).into_iter().map(|(row, column)| Piece::disc(row, column));
    let (rows, columns) = board.drawn_size();
    Picture::new(rows, columns).cells(cell).pieces(pegs)
}
