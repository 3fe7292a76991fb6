//! A cube as a member of its group: where each of its 20 pieces has gone.

use std::array::from_fn;

use crate::cube::numbering::{STICKERS, StickerMap};

pub(super) const CORNERS: usize = 8;
pub(super) const EDGES: usize = 12;
pub(super) const PIECES: usize = CORNERS + EDGES;
const CORNER_STICKERS: u8 = 24;

/// For each piece, where its first sticker is. A piece has the number of the slot that is its home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cubies(pub(super) [u8; PIECES]);

/// The slot that a sticker is in, and which of that slot's stickers it is.
pub(super) const fn slot_and_twist(sticker: u8) -> (usize, u8) {
    match sticker.checked_sub(CORNER_STICKERS) {
        None => (sticker as usize / 3, sticker % 3),
        Some(edge) => (CORNERS + edge as usize / 2, edge % 2),
    }
}

/// A slot's sticker, `twist` steps round from its first.
pub(super) const fn sticker_of(slot: usize, twist: u8) -> u8 {
    match slot.checked_sub(CORNERS) {
        None => 3 * slot as u8 + twist % 3,
        Some(edge) => CORNER_STICKERS + 2 * edge as u8 + twist % 2,
    }
}

/// The piece that has the sticker `home`, and where its first sticker is if that one is at `place`.
pub(super) const fn piece_and_place(home: u8, place: u8) -> (usize, u8) {
    let (piece, home_twist) = slot_and_twist(home);
    let (slot, twist) = slot_and_twist(place);
    // Six steps are a whole number of times round any piece.
    (piece, sticker_of(slot, 6 + twist - home_twist))
}

/// For each sticker, its slot and the steps from it round to that slot's first sticker.
const WAYS_BACK: [(u8, u8); 64] = {
    let mut ways = [(0, 0); 64];
    let mut sticker = 0;
    while sticker < STICKERS {
        let (slot, twist) = slot_and_twist(sticker as u8);
        ways[sticker] = (slot as u8, sticker_of(slot, 6 - twist) - sticker_of(slot, 0));
        sticker += 1;
    }
    ways
};

impl Cubies {
    pub(super) const SOLVED: Self = {
        let mut places = [0; PIECES];
        let mut piece = 0;
        while piece < PIECES {
            places[piece] = sticker_of(piece, 0);
            piece += 1;
        }
        Self(places)
    };

    #[inline(always)]
    pub(super) fn turn(&mut self, turn: &StickerMap) {
        for place in &mut self.0 {
            *place = turn[usize::from(*place % 64)];
        }
    }

    pub(super) fn turned(mut self, turn: &StickerMap) -> Self {
        self.turn(turn);
        self
    }

    #[inline(always)]
    pub(super) fn inverse(&self) -> Self {
        let mut inverse = Self::SOLVED;
        for (home, place) in Self::SOLVED.0.into_iter().zip(self.0) {
            let (slot, steps) = WAYS_BACK[usize::from(place % 64)];
            inverse.0[usize::from(slot)] = home + steps;
        }
        inverse
    }

    /// The same position of a cube that is rotated or reflected, and then given its usual colours.
    pub(super) fn conjugate(&self, symmetry: &StickerMap) -> Self {
        let image = |sticker: u8| symmetry[usize::from(sticker)];
        let mut conjugate = Self::SOLVED;
        for (home, place) in Self::SOLVED.0.into_iter().zip(self.0) {
            let (piece, place) = piece_and_place(image(home), image(place));
            conjugate.0[piece] = place;
        }
        conjugate
    }

    /// Whether it takes an odd number of quarter turns. Each is an odd permutation of the corners.
    pub(super) fn is_odd(&self) -> bool {
        tremaux::permutation::is_odd(&from_fn::<u8, CORNERS, _>(|corner| self.0[corner] / 3))
    }
}
