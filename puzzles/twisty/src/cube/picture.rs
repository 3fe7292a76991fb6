//! A cube as a coloured net.

use tremaux::plugin::{self, Cell, Picture};

use super::{Cube, Scheme, geometry::FACES};
use crate::group::Piece;

impl Cube {
    pub(crate) fn draw(&self, position: &[Piece], scheme: Scheme) -> Picture {
        let side = self.side;
        let mut stickers = Vec::new();
        for (facelet, home) in self.faces(position).into_iter().enumerate() {
            let [face_row, face_column] = FACES[self.face_of(facelet)].place;
            let row = face_row * side + facelet / side % side;
            let column = face_column * side + facelet % side;
            stickers.push((row, column, FACES[scheme.0[home]].colour));
        }
        stickers.sort_by_key(|&(row, column, _)| (row, column));
        let blocks = stickers
            .into_iter()
            .map(|(row, column, colour)| plugin::Piece::block(row, column).colour(colour));
        Picture::new(3 * side, 4 * side).cells(|_, _| Cell::Outside).pieces(blocks)
    }
}
