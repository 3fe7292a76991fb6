//! A cube as a coloured net. The faces stand a cell apart, each under its letter.

use tremaux::plugin::{self, Cell, Picture, Role};

use super::{Cube, Scheme, geometry::FACES};
use crate::group::Piece;

impl Cube {
    pub(crate) fn draw(&self, position: &[Piece], scheme: Scheme) -> Picture {
        let side = self.side;
        let pitch = side + 1;
        let homes = self.faces(position);
        let mut pieces = Vec::new();
        for (face, homes) in FACES.iter().zip(homes.chunks(side * side)) {
            let [top, left] = face.place.map(|faces| faces * pitch);
            pieces.push(plugin::Piece::text(top, left, face.name).span(1, side).role(Role::Fixed));
            for (at, &home) in homes.iter().enumerate() {
                let sticker = plugin::Piece::block(top + 1 + at / side, left + at % side);
                pieces.push(sticker.colour(FACES[scheme.0[home]].colour));
            }
        }
        Picture::new(3 * pitch, 4 * pitch - 1).cells(|_, _| Cell::Outside).pieces(pieces)
    }
}
