//! A coset is what is left of a cube when most pieces of a kind look alike. It is four small numbers,
//! to which each piece adds a share.

use std::array::from_fn;

use super::cubies::{CORNERS, Cubies, EDGES, PIECES, piece_and_place, slot_and_twist, sticker_of};
use crate::cube::numbering::{AXES, STICKERS, StickerMap};

/// The last corner's twist follows from the others.
pub(super) const TWISTS: usize = 3_usize.pow(7);
/// The ways to choose four of the corners' slots, and four of the edges'.
pub(super) const LAYERS: usize = 70;
pub(super) const SLICES: usize = 495;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Coset {
    pub(super) corners: Corners,
    pub(super) edges: Edges,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Corners {
    /// A digit in base 3 for each slot.
    pub(super) twists: u16,
    /// Which slots hold the lower layer's corners.
    pub(super) layer: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Edges {
    /// A bit for each slot.
    pub(super) flips: u16,
    /// Which slots hold the middle slice's edges.
    pub(super) slice: u16,
}

/// What a piece adds to the cosets, in 32 bits for each axis. The low 16 add to the twists or the
/// flips, and the high 16 to the mask of the layer or the slice.
type Share = u128;

/// The masks that have four bits set, numbered in rising order.
struct Choices {
    masks: Vec<u16>,
    /// By mask.
    numbers: Vec<u16>,
}

/// Converts between cubes and their cosets.
pub(super) struct Projection {
    /// For the cube and for its inverse, by piece and place.
    shares: [Box<[[Share; 64]; PIECES]>; 2],
    layers: Choices,
    slices: Choices,
}

impl Choices {
    fn among(slots: usize) -> Self {
        let masks = Vec::from_iter((0_u16..1 << slots).filter(|mask| mask.count_ones() == 4));
        let mut numbers = vec![0; 1 << slots];
        for (number, &mask) in (0..).zip(&masks) {
            numbers[usize::from(mask)] = number;
        }
        Self { masks, numbers }
    }
}

/// One axis's part of a [`Share`], if the sticker from `home` is at `place`.
fn share(home: u8, place: u8) -> u32 {
    let (piece, place) = piece_and_place(home, place);
    let (slot, twist) = slot_and_twist(place);
    let twist = u32::from(twist);
    if piece < CORNERS {
        let is_lower = piece >= CORNERS - 4;
        (twist * 3_u32.pow(slot as u32)) % TWISTS as u32 + (u32::from(is_lower) << (16 + slot))
    } else {
        let is_of_slice = piece >= PIECES - 4;
        (twist + (u32::from(is_of_slice) << 16)) << (slot - CORNERS)
    }
}

fn shares(uprights: &[StickerMap; AXES], is_inverse: bool) -> Box<[[Share; 64]; PIECES]> {
    let mut shares = Box::new([[0; 64]; PIECES]);
    for (piece, home) in Cubies::SOLVED.0.into_iter().enumerate() {
        let is_possible = |&place: &u8| (slot_and_twist(place).0 < CORNERS) == (piece < CORNERS);
        for place in (0..STICKERS as u8).filter(is_possible) {
            let [from, to] = if is_inverse { [place, home] } else { [home, place] };
            for (axis, upright) in uprights.iter().enumerate() {
                let share = share(upright[usize::from(from)], upright[usize::from(to)]);
                shares[piece][usize::from(place)] += Share::from(share) << (32 * axis);
            }
        }
    }
    shares
}

impl Projection {
    /// `uprights` are the rotations that bring each axis upright.
    pub(super) fn new(uprights: &[StickerMap; AXES]) -> Self {
        Self {
            shares: [false, true].map(|is_inverse| shares(uprights, is_inverse)),
            layers: Choices::among(CORNERS),
            slices: Choices::among(EDGES),
        }
    }

    /// The cosets of a cube or of its inverse, with each axis upright in turn.
    #[inline(always)]
    pub(super) fn cosets(&self, cubies: &Cubies, is_inverse: bool) -> [Coset; AXES] {
        let shares = &self.shares[usize::from(is_inverse)];
        let share = |piece: usize| shares[piece][usize::from(cubies.0[piece] % 64)];
        let corners: Share = (0..CORNERS).map(share).sum();
        let edges: Share = (CORNERS..PIECES).map(share).sum();
        let mut cosets = [Coset::default(); AXES];
        for (axis, coset) in cosets.iter_mut().enumerate() {
            let low = |sum: Share| (sum >> (32 * axis)) as u16;
            let high = |sum: Share| usize::from((sum >> (32 * axis + 16)) as u16);
            coset.corners.twists = low(corners);
            coset.corners.layer = self.layers.numbers[high(corners)];
            coset.edges.flips = low(edges);
            coset.edges.slice = self.slices.numbers[high(edges)];
        }

        cosets
    }

    /// A cube whose coset about the first axis is `coset`.
    pub(super) fn cube(&self, Coset { corners, edges }: Coset) -> Cubies {
        let mut twists = [0; PIECES];
        let mut digits = corners.twists;
        for twist in &mut twists[..CORNERS - 1] {
            *twist = (digits % 3) as u8;
            digits /= 3;
        }
        twists[CORNERS - 1] = 3 - twists.iter().sum::<u8>() % 3;
        for (bit, flip) in twists[CORNERS..].iter_mut().enumerate() {
            *flip = (edges.flips >> bit & 1) as u8;
        }

        // The chosen pieces are the last four of their kind.
        let layer = self.layers.masks[usize::from(corners.layer)];
        let chosen = u32::from(layer) | u32::from(self.slice_mask(edges.slice)) << CORNERS;
        let mut slots: [usize; PIECES] = from_fn(|slot| slot);
        slots.sort_by_key(|&slot| (slot >= CORNERS, chosen >> slot & 1));
        Cubies(slots.map(|slot| sticker_of(slot, twists[slot])))
    }

    /// A bit for each edge slot that holds an edge of the middle slice.
    pub(super) fn slice_mask(&self, slice: u16) -> u16 {
        self.slices.masks[usize::from(slice)]
    }
}
