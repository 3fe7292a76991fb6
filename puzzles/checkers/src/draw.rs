//! A board as a picture, in whichever colouring it was given.

use tremaux::plugin::{Cell, Picture, Piece, Role};

use crate::{
    Checkers, Turn,
    rules::{KING, LIGHT, OPPONENT, Square},
};

pub(crate) fn picture(board: &Checkers, turn: &Turn) -> Picture {
    let side = board.side;
    let piece = |index: usize| {
        let disc = || Piece::disc(index / side, index % side);
        match board.symbol(turn, Square::at(index, side)) {
            KING => Some(disc().label('K').role(Role::Hero)),
            OPPONENT => Some(disc().role(Role::Rival)),
            _ => None,
        }
    };
    let cell = |row, column| match board.cells[row * side + column] {
        LIGHT => Cell::Light,
        _ => Cell::Dark,
    };
    Picture::new(side, side).cells(cell).pieces((0..side * side).filter_map(piece))
}
