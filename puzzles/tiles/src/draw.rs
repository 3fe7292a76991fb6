//! A board as a picture. Tiles turn green as they reach their places.

use tremaux::plugin::{Picture, Piece, Role};

use crate::{Board, Tiles, Word};

pub(crate) fn picture<W: Word>(puzzle: &Tiles<W>, board: &Board<W>) -> Picture {
    let columns = usize::from(puzzle.frame.columns);
    let [tiles, goal] = [board, &puzzle.goal].map(|it| puzzle.tiles_of(it).collect::<Vec<_>>());
    let piece = |cell: usize| {
        let role = if tiles[cell] == goal[cell] { Role::Home } else { Role::Plain };
        Piece::block(cell / columns, cell % columns).label(tiles[cell]).role(role)
    };
    let filled = (0..tiles.len()).filter(|&cell| tiles[cell] != 0);
    Picture::new(tiles.len() / columns, columns).pieces(filled.map(piece))
}
