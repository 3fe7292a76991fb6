//! Where a cube's faces and stickers are in space.

use tremaux::plugin::Colour;

/// Right, up and towards the viewer.
pub(super) type Vector = [i8; 3];

pub(super) struct Face {
    pub(super) name: &'static str,
    pub(super) normal: Vector,
    /// Which way its rows run in the net.
    right: Vector,
    /// Its row and column in the net, in faces.
    pub(super) place: [usize; 2],
    pub(super) colour: Colour,
}

pub(super) const UP: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const FRONT: usize = 2;

pub(super) const FACES: [Face; 6] = [
    Face { name: "U", normal: [0, 1, 0], right: [1, 0, 0], place: [0, 1], colour: Colour::White },
    Face { name: "R", normal: [1, 0, 0], right: [0, 0, -1], place: [1, 2], colour: Colour::Red },
    Face { name: "F", normal: [0, 0, 1], right: [1, 0, 0], place: [1, 1], colour: Colour::Green },
    Face { name: "D", normal: [0, -1, 0], right: [1, 0, 0], place: [2, 1], colour: Colour::Yellow },
    Face { name: "L", normal: [-1, 0, 0], right: [0, 0, 1], place: [1, 0], colour: Colour::Orange },
    Face { name: "B", normal: [0, 0, -1], right: [-1, 0, 0], place: [1, 3], colour: Colour::Blue },
];

pub(super) fn opposite(face: usize) -> usize {
    (face + 3) % 6
}

/// Where a piece is, and the way that one of its stickers faces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sticker {
    piece: Vector,
    normal: Vector,
}

impl Sticker {
    /// The first sticker of the piece where the faces with these normals meet, if they do.
    pub(super) fn on_piece_of(normals: &[Vector]) -> Option<Self> {
        let piece = std::array::from_fn(|axis| normals.iter().map(|normal| normal[axis]).sum());
        (dot(piece, piece) == normals.len() as i8).then(|| Self { piece, normal: normals[0] })
    }

    /// After a clockwise turn of the face whose normal is `axis`.
    pub(super) fn turned(self, axis: Vector) -> Self {
        let turn = |v: Vector| std::array::from_fn(|i| axis[i] * dot(axis, v) + cross(v, axis)[i]);
        if dot(self.piece, axis) > 0 {
            Self { piece: turn(self.piece), normal: turn(self.normal) }
        } else {
            self
        }
    }

    /// After a rotation or a reflection of the whole cube.
    pub(super) fn mapped(self, image: impl Fn(Vector) -> Vector) -> Self {
        Self { piece: image(self.piece), normal: image(self.normal) }
    }

    pub(super) fn facelet(self, side: usize) -> usize {
        let face = FACES.iter().position(|face| face.normal == self.normal);
        let face = face.expect("a sticker lies on a face");
        let right = FACES[face].right;
        let down = cross(right, self.normal);
        let along = |way| (dot(self.piece, way) + 1) as usize * (side - 1) / 2;
        (face * side + along(down)) * side + along(right)
    }
}

fn dot(a: Vector, b: Vector) -> i8 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
