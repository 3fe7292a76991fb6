//! One numbering of a 3x3x3's stickers, whichever file defines the cube, and what its turns and
//! symmetries do to those numbers.
//!
//! The 20 slots are the four upper corners, the four lower corners, the eight edges of the upper and
//! lower faces, and the four edges of the middle slice. A slot's stickers have consecutive numbers.
//! The first faces up or down, or in the slice, front or back. A corner's go round clockwise.

use std::array::from_fn;

use super::{
    Cube, are_distinct_and_oriented,
    geometry::{FACES, Sticker, Vector},
    home_of, twist_from,
};
use crate::group::Piece;

pub(crate) const STICKERS: usize = 48;
pub(crate) const AXES: usize = 3;
/// Each face, in the order `URFDLB`, turned once, twice and three times.
pub(crate) const TURNS: usize = 18;
/// The rotations and reflections that keep the axis from `U` to `D`.
pub(crate) const SYMMETRIES: usize = 16;

/// Where each sticker goes. Its length is a power of two, so an index needs no test.
pub(crate) type StickerMap = [u8; 64];

/// The stickers, in the order of their numbers.
pub(crate) struct Numbering(Vec<Sticker>);

impl Numbering {
    pub(crate) fn new() -> Self {
        const SIGNS: [i8; 2] = [1, -1];
        let pairs = SIGNS.map(|first| SIGNS.map(|second| (first, second)));
        let pairs = pairs.as_flattened();
        let mut slots: Vec<Vec<Vector>> = Vec::new();
        for y in SIGNS {
            for &(x, z) in pairs {
                let mut normals = vec![[0, y, 0], [x, 0, 0], [0, 0, z]];
                if x * y * z < 0 {
                    normals.swap(1, 2);
                }
                slots.push(normals);
            }
        }
        slots.extend(pairs.iter().map(|&(y, x)| vec![[0, y, 0], [x, 0, 0]]));
        slots.extend(pairs.iter().map(|&(y, z)| vec![[0, y, 0], [0, 0, z]]));
        slots.extend(pairs.iter().map(|&(z, x)| vec![[0, 0, z], [x, 0, 0]]));

        let mut stickers = Vec::new();
        for mut normals in slots {
            for _ in 0..normals.len() {
                stickers.push(Sticker::on_piece_of(&normals).expect("these faces meet"));
                normals.rotate_left(1);
            }
        }
        Self(stickers)
    }

    fn map(&self, image: impl Fn(Sticker) -> Sticker) -> StickerMap {
        let number = |&sticker: &Sticker| {
            let image = image(sticker);
            self.0.iter().position(|&it| it == image)
        };
        from_fn(|sticker| self.0.get(sticker).and_then(number).unwrap_or(0) as u8)
    }

    pub(crate) fn turn(&self, turn: usize) -> StickerMap {
        let normal = FACES[turn / 3].normal;
        self.map(|sticker| (0..=turn % 3).fold(sticker, |sticker, _| sticker.turned(normal)))
    }

    /// Number 0 changes nothing.
    pub(crate) fn symmetry(&self, symmetry: usize) -> StickerMap {
        let sign = |bit: usize| if symmetry >> bit & 1 == 0 { 1 } else { -1 };
        let image = |[x, y, z]: Vector| match symmetry < 8 {
            true => [sign(0) * x, sign(1) * y, sign(2) * z],
            false => [sign(0) * z, sign(1) * y, sign(2) * x],
        };
        self.map(|sticker| sticker.mapped(image))
    }

    /// The rotation that brings `U`, `R` or `F` to the top, for `axis` 0, 1 or 2.
    pub(crate) fn upright(&self, axis: usize) -> StickerMap {
        let image = |mut vector: Vector| {
            vector.rotate_right(axis);
            vector
        };
        self.map(|sticker| sticker.mapped(image))
    }
}

/// A 3x3x3's definition in terms of the [`Numbering`].
pub(crate) struct NumberedCube<'a> {
    cube: &'a Cube,
    goal: &'a [Piece],
    /// By facelet.
    numbers: [u8; 54],
}

impl Cube {
    /// `None` for a 2x2x2, and if `goal` does not tell every piece and orientation apart.
    pub(crate) fn numbered<'a>(&'a self, goal: &'a [Piece]) -> Option<NumberedCube<'a>> {
        let is_exact = self.sets.iter().all(|set| are_distinct_and_oriented(set.pieces(goal)));
        let mut numbers = [0; 54];
        for (number, sticker) in (0..).zip(Numbering::new().0) {
            numbers[sticker.facelet(3)] = number;
        }
        (self.side == 3 && is_exact).then_some(NumberedCube { cube: self, goal, numbers })
    }
}

impl NumberedCube<'_> {
    /// The definition's slots that hold corners and edges.
    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.cube.sets.iter().flat_map(|set| set.first_slot..set.first_slot + set.facelets.len())
    }

    /// For one sticker of `piece`: where it is in the goal, and where it is if the piece is in `slot`.
    pub(crate) fn home_and_place(&self, slot: usize, piece: Piece) -> (u8, u8) {
        let set = self.cube.sets.iter().find(|set| {
            slot.checked_sub(set.first_slot).is_some_and(|index| index < set.facelets.len())
        });
        let set = set.expect("the slot holds a corner or an edge");
        let goal = set.pieces(self.goal);
        let home = home_of(piece, goal);
        let twist = twist_from(goal[home], piece, set.orientations());
        let place = set.facelets[slot - set.first_slot][twist];
        (self.numbers[set.facelets[home][0]], self.numbers[place])
    }
}
