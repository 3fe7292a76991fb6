//! A cube as a coloured net. A definition says nothing of stickers, so they are found from its
//! moves: if `U`, `D`, `F`, `B`, `R` and `L` move the slots as the faces of a 2x2x2 or a 3x3x3 move
//! its stickers, then placing one sticker of a set places them all.

use tremaux::plugin::{self, Cell, Colour, Picture};

use crate::{
    group::{Piece, Transform},
    read::Tws,
};

/// Right, up and towards the viewer.
type Vector = [i8; 3];

struct Face {
    name: &'static str,
    normal: Vector,
    /// Which way its rows run in the net.
    right: Vector,
    /// Its row and column in the net, in faces.
    place: (usize, usize),
    colour: Colour,
}

const FACES: [Face; 6] = [
    Face { name: "U", normal: [0, 1, 0], right: [1, 0, 0], place: (0, 1), colour: Colour::White },
    Face { name: "L", normal: [-1, 0, 0], right: [0, 0, 1], place: (1, 0), colour: Colour::Orange },
    Face { name: "F", normal: [0, 0, 1], right: [1, 0, 0], place: (1, 1), colour: Colour::Green },
    Face { name: "R", normal: [1, 0, 0], right: [0, 0, -1], place: (1, 2), colour: Colour::Red },
    Face { name: "B", normal: [0, 0, -1], right: [-1, 0, 0], place: (1, 3), colour: Colour::Blue },
    Face { name: "D", normal: [0, -1, 0], right: [1, 0, 0], place: (2, 1), colour: Colour::Yellow },
];

/// Where a piece is, and the way that one of its stickers faces.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sticker {
    piece: Vector,
    normal: Vector,
}

pub(crate) struct Net {
    side: usize,
    /// For each slot, a sticker for each orientation. A centre has none, and never changes.
    stickers: Vec<Vec<Sticker>>,
    /// For each slot, the first of its set, and the solved state's piece.
    solved: Vec<(usize, Piece)>,
}

fn dot(a: Vector, b: Vector) -> i8 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

impl Sticker {
    /// After a clockwise turn of the face that has this normal.
    fn turned(self, axis: Vector) -> Self {
        let turn =
            |v: Vector| std::array::from_fn(|it| axis[it] * dot(axis, v) + cross(v, axis)[it]);
        if dot(self.piece, axis) > 0 {
            Self { piece: turn(self.piece), normal: turn(self.normal) }
        } else {
            self
        }
    }
}

impl Net {
    /// `None` unless the puzzle is such a cube, with distinct pieces.
    pub(crate) fn new(tws: &Tws) -> Option<Self> {
        let turn = |face: &Face| Some(tws.names.transform(tws.names.find(face.name)?).inverse());
        let inverses: Vec<_> = FACES.iter().map(turn).collect::<Option<_>>()?;
        let mut stickers = vec![Vec::new(); tws.solved.len()];
        let mut solved = Vec::new();
        let mut sizes = Vec::new();
        for set in &tws.sets {
            let first = set.slots.start;
            let pieces = &tws.solved[set.slots.clone()];
            solved.extend(pieces.iter().map(|&piece| (first, piece)));
            let is_displaced =
                |slot: usize| inverses.iter().any(|it| usize::from(it.0[slot].slot) != slot);
            if set.slots.clone().any(is_displaced) {
                let is_distinct = |piece: &Piece| {
                    pieces.iter().filter(|it| it.number == piece.number).count() == 1
                };
                let is_plain =
                    pieces.iter().all(|piece| piece.orientation.is_some() && is_distinct(piece));
                let size = Some((pieces.len(), set.orientations))
                    .filter(|&it| is_plain && matches!(it, (8, 3) | (12, 2)))?;
                sizes.push(size.0);
                stickers.splice(set.slots.clone(), place_stickers(&inverses, first, size)?);
            }
        }
        let side = match sizes[..] {
            [8] => 2,
            [8, 12] | [12, 8] => 3,
            _ => return None,
        };
        Some(Self { side, stickers, solved })
    }

    pub(crate) fn draw(&self, position: &[Piece]) -> Picture {
        let centre =
            |face: &Face| (Sticker { piece: face.normal, normal: face.normal }, face.normal);
        let mut shown = Vec::from_iter(FACES.iter().map(centre).filter(|_| self.side == 3));
        for (slot, stickers) in self.stickers.iter().enumerate() {
            let piece = position[slot];
            let turns = stickers.len();
            let is_home = |&(set, it): &(usize, Piece)| {
                set == self.solved[slot].0 && it.number == piece.number
            };
            let home = self.solved.iter().position(is_home).unwrap_or(slot);
            let [was, is] =
                [self.solved[home].1, piece].map(|it| usize::from(it.orientation.unwrap_or(0)));
            let origin =
                |index: usize| self.stickers[home][(index + turns + was - is) % turns].normal;
            shown.extend(
                stickers.iter().enumerate().map(|(index, &sticker)| (sticker, origin(index))),
            );
        }
        let face =
            |normal| FACES.iter().find(|face| face.normal == normal).expect("a normal is a face's");
        let mut blocks =
            Vec::from_iter(shown.into_iter().map(|(Sticker { piece, normal }, origin)| {
                let &Face { right, place: (row, column), .. } = face(normal);
                let along = |way| (dot(piece, way) + 1) as usize * (self.side - 1) / 2;
                let place = (
                    row * self.side + along(cross(right, normal)),
                    column * self.side + along(right),
                );
                (place, face(origin).colour)
            }));
        blocks.sort_by_key(|&(place, _)| place);
        let blocks = blocks
            .into_iter()
            .map(|((row, column), colour)| plugin::Piece::block(row, column).colour(colour));
        Picture::new(3 * self.side, 4 * self.side).cells(|_, _| Cell::Outside).pieces(blocks)
    }
}

/// The stickers of the set that begins at the slot `first`, if the faces agree on them.
fn place_stickers(
    inverses: &[Transform],
    first: usize,
    (size, turns): (usize, u8),
) -> Option<Vec<Vec<Sticker>>> {
    let faces = FACES.iter().zip(inverses);
    let normals = Vec::from_iter(
        faces.clone().filter(|(_, it)| it.moves(first)).map(|(face, _)| face.normal),
    );
    let piece = std::array::from_fn(|axis| normals.iter().map(|normal| normal[axis]).sum::<i8>());
    (dot(piece, piece) == turns as i8 && normals.len() == usize::from(turns)).then_some(())?;
    let mut placed = vec![vec![None; turns.into()]; size];
    let mut waiting = vec![(first, 0, Sticker { piece, normal: normals[0] })];
    while let Some((slot, index, sticker)) = waiting.pop() {
        match placed[slot - first][usize::from(index)].replace(sticker) {
            Some(known) => (known == sticker).then_some(())?,
            None => waiting.extend(faces.clone().map(|(face, inverse)| {
                let to = inverse.0[slot];
                (to.slot.into(), (index + turns - to.twist) % turns, sticker.turned(face.normal))
            })),
        }
    }
    placed.into_iter().map(|stickers| stickers.into_iter().collect()).collect()
}
