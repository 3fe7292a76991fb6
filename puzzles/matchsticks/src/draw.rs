//! A row as a picture. Each stick is seen head on, and points the way that it moves.

use tremaux::plugin::{Cell, Picture, Piece, Role};

use crate::Row;

pub(crate) fn picture(cells: u8, row: &Row) -> Picture {
    let stick = |cell: u8| {
        let disc = Piece::disc(0, cell.into());
        match row.lefts >> cell & 1 {
            1 => disc.label('→').role(Role::Hero),
            _ => disc.label('←').role(Role::Rival),
        }
    };
    Picture::new(1, cells.into())
        .cells(|_, _| Cell::Hole)
        .pieces((0..cells).filter(|&cell| cell != row.gap).map(stick))
}
