//! The stickers of a 2x2x2 or a 3x3x3. A definition says nothing of stickers, so they are found
//! from its moves: if `U`, `D`, `F`, `B`, `R` and `L` move the slots as a cube's faces move its
//! stickers, then placing one sticker of a set places them all.
//!
//! Faces are numbered in the order `URFDLB`. A facelet is a place for a sticker, numbered face by
//! face, in reading order on the usual net.

mod colours;
mod geometry;
pub(crate) mod numbering;
mod picture;

use std::collections::BTreeSet;

pub(crate) use self::colours::{Alphabet, Letters, Scheme};
use self::geometry::{FACES, Sticker};
use crate::{
    group::{Piece, Set, Transform},
    names::Names,
};

#[derive(Debug)]
pub(crate) struct Cube {
    pub(crate) side: usize,
    /// The corners, and then the edges if there are any.
    sets: Vec<StickeredSet>,
    /// The slot of each face's centre, if the definition tells them apart.
    centres: Option<[usize; 6]>,
    solved: Vec<Piece>,
    /// Whether another set has orientations that count, as a picture cube's centres do.
    has_unseen_twists: bool,
}

#[derive(Debug)]
struct StickeredSet {
    /// `corner` or `edge`.
    noun: &'static str,
    first_slot: usize,
    /// For each slot, a facelet for each orientation.
    facelets: Vec<Vec<usize>>,
}

impl StickeredSet {
    fn orientations(&self) -> usize {
        self.facelets[0].len()
    }

    fn pieces<'a>(&self, position: &'a [Piece]) -> &'a [Piece] {
        &position[self.first_slot..][..self.facelets.len()]
    }
}

impl Cube {
    /// `None` unless the puzzle is such a cube, with distinct pieces.
    pub(crate) fn new(sets: &[Set], solved: &[Piece], names: &Names) -> Option<Self> {
        let mut inverses = Vec::new();
        for face in &FACES {
            inverses.push(names.transform(names.find(face.name)?).inverse());
        }
        let is_displaced =
            |slot: usize| inverses.iter().any(|turn| usize::from(turn.0[slot].slot) != slot);
        let (mut moving, fixed): (Vec<_>, Vec<_>) =
            sets.iter().partition(|set| set.slots.clone().any(is_displaced));
        moving.sort_by_key(|set| set.slots.len());
        let shapes = Vec::from_iter(moving.iter().map(|set| (set.slots.len(), set.orientations)));
        let side = match shapes[..] {
            [(8, 3)] => 2,
            [(8, 3), (12, 2)] => 3,
            _ => return None,
        };
        let mut stickered = Vec::new();
        for (set, noun) in moving.into_iter().zip(["corner", "edge"]) {
            are_distinct_and_oriented(&solved[set.slots.clone()]).then_some(())?;
            let facelets = place_stickers(&inverses, set, side)?;
            stickered.push(StickeredSet { noun, first_slot: set.slots.start, facelets });
        }
        let has_unseen_twists = fixed.iter().flat_map(|set| set.slots.clone()).any(|slot| {
            solved[slot].orientation.is_some() && inverses.iter().any(|turn| turn.moves(slot))
        });
        let centres = fixed.iter().find_map(|set| centres(set, solved, names));
        let centres = centres.filter(|_| side == 3);
        Some(Self { side, sets: stickered, centres, solved: solved.to_vec(), has_unseen_twists })
    }

    fn face_of(&self, facelet: usize) -> usize {
        facelet / (self.side * self.side)
    }

    /// The faces that the piece from the slot `home` shows, in the order of a slot's facelets, when
    /// it is turned by `twist`.
    fn shown_by(&self, set: &StickeredSet, home: usize, twist: usize) -> Vec<usize> {
        let mut faces = Vec::from_iter(set.facelets[home].iter().map(|&it| self.face_of(it)));
        faces.rotate_right(twist);
        faces
    }

    /// For each facelet, the face that its sticker belongs to. Unknown centres are taken to be at home.
    fn faces(&self, position: &[Piece]) -> Vec<usize> {
        let count = 6 * self.side * self.side;
        let mut faces = Vec::from_iter((0..count).map(|facelet| self.face_of(facelet)));
        if let Some(slots) = self.centres {
            let solved = slots.map(|slot| self.solved[slot]);
            for (face, slot) in slots.into_iter().enumerate() {
                faces[9 * face + 4] = home_of(position[slot], &solved);
            }
        }
        for set in &self.sets {
            let solved = set.pieces(&self.solved);
            for (facelets, piece) in set.facelets.iter().zip(set.pieces(position)) {
                let home = home_of(*piece, solved);
                let twist = twist_from(solved[home], *piece, set.orientations());
                for (&facelet, face) in facelets.iter().zip(self.shown_by(set, home, twist)) {
                    faces[facelet] = face;
                }
            }
        }
        faces
    }

    /// Why no turns of the faces can take `position` to `goal`, if none can.
    pub(crate) fn fault(&self, position: &[Piece], goal: &[Piece]) -> Option<String> {
        let mut faults = Vec::new();
        let mut is_odd = false;
        for set in &self.sets {
            let goal = set.pieces(goal);
            let mut homes = Vec::new();
            let mut twists = 0;
            for &piece in set.pieces(position) {
                let home = home_of(piece, goal);
                twists += twist_from(goal[home], piece, set.orientations());
                homes.push(home as u8);
            }
            is_odd ^= tremaux::permutation::is_odd(&homes);
            if twists % set.orientations() != 0 {
                let is_corner = set.orientations() == 3;
                faults.push(if is_corner { "a corner is twisted" } else { "an edge is flipped" });
            }
        }
        if is_odd && self.side == 3 {
            faults.push("two pieces are swapped");
        }
        (!faults.is_empty()).then(|| faults.join(", and "))
    }
}

fn home_of(piece: Piece, solved: &[Piece]) -> usize {
    let home = solved.iter().position(|known| known.number == piece.number);
    home.expect("a position has the solved state's pieces")
}

fn twist_from(before: Piece, after: Piece, orientations: usize) -> usize {
    let orientation = |piece: Piece| usize::from(piece.orientation.unwrap_or(0));
    (orientation(after) + orientations - orientation(before)) % orientations
}

fn are_distinct_and_oriented(pieces: &[Piece]) -> bool {
    let count = |piece: &Piece| pieces.iter().filter(|other| other.number == piece.number).count();
    pieces.iter().all(|piece| piece.orientation.is_some() && count(piece) == 1)
}

/// The slot of each face's centre, if the rotations `x` and `y` show that `set` holds the centres.
/// They cannot tell a face from its opposite, but to swap all three pairs changes no picture.
fn centres(set: &Set, solved: &[Piece], names: &Names) -> Option<[usize; 6]> {
    let x = names.transform(names.find("x")?);
    let y = names.transform(names.find("y")?);
    let source = |rotation: &Transform, slot: usize| usize::from(rotation.0[slot].slot);
    let up = set.slots.clone().find(|&slot| source(&y, slot) == slot)?;
    let front = source(&x, up);
    let down = source(&x, front);
    let back = source(&x, down);
    let slots = [up, source(&y, front), front, down, source(&y, back), back];
    let numbers = BTreeSet::from(slots.map(|slot| solved[slot].number));
    (set.slots.len() == 6 && numbers.len() == 6).then_some(slots)
}

/// The facelets of each slot of `set`, if the `inverses` of the six turns agree on them.
fn place_stickers(inverses: &[Transform], set: &Set, side: usize) -> Option<Vec<Vec<usize>>> {
    let first = set.slots.start;
    let orientations = set.orientations;
    let turns = FACES.iter().zip(inverses);
    let own_faces = turns.clone().filter(|(_, inverse)| inverse.moves(first));
    let normals = Vec::from_iter(own_faces.map(|(face, _)| face.normal));
    (normals.len() == usize::from(orientations)).then_some(())?;
    let mut placed = vec![vec![None; orientations.into()]; set.slots.len()];
    let mut waiting = vec![(first, 0, Sticker::on_piece_of(&normals)?)];
    while let Some((slot, orientation, sticker)) = waiting.pop() {
        if let Some(known) = placed[slot - first][usize::from(orientation)].replace(sticker) {
            (known == sticker).then_some(())?;
            continue;
        }
        for (face, inverse) in turns.clone() {
            let to = inverse.0[slot];
            let orientation = (orientation + orientations - to.twist) % orientations;
            waiting.push((to.slot.into(), orientation, sticker.turned(face.normal)));
        }
    }
    let facelets = |stickers: Vec<Option<Sticker>>| {
        stickers.into_iter().map(|sticker| Some(sticker?.facelet(side))).collect()
    };
    placed.into_iter().map(facelets).collect()
}
