//! A cube with what the table says of it, and the choice of which side of it to turn.
//!
//! The last turn of a cube's solution is, reversed, the first of its inverse's. So a search may turn
//! the cube or turn its inverse, and it takes the side that has fewer turns to try. The table rules
//! many out: a turn about an axis leaves the other side's coset about that axis as it is. If that
//! coset has no turn to spare, no turn about the axis can do.

use super::{
    coset::Coset,
    cubies::Cubies,
    table::CosetTable,
    turns::{TurnSet, turns_about},
};
use crate::cube::numbering::AXES;

/// The two sides: a cube as it is held, and its inverse.
pub(super) const OWN: usize = 0;
pub(super) const OTHER: usize = 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Probed {
    pub(super) cubies: Cubies,
    /// By side and axis.
    pub(super) cosets: [[Coset; AXES]; 2],
    pub(super) distances: [[u8; AXES]; 2],
}

/// A cube that is waiting to be expanded.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) cubies: Cubies,
    /// The farthest first, since a child is most likely to be ruled out there.
    pub(super) axes: [u8; AXES],
    /// In the order of `axes`.
    pub(super) cosets: [Coset; AXES],
    /// By axis.
    pub(super) other_distances: [u8; AXES],
    pub(super) to_try: TurnSet,
    /// The turns that may follow the other side's last.
    pub(super) other_turns: TurnSet,
    /// Whether `cubies` is the inverse of the cube that is asked about.
    pub(super) is_inverse: bool,
    pub(super) turns_left: u8,
}

/// A lower bound from one side's distances. The last turn of a solution keeps the cube in the
/// subgroup of its own axis, so the least of the three is at least one turn short.
#[inline(always)]
pub(super) fn lower_bound([a, b, c]: [u8; AXES]) -> u8 {
    let least = a.min(b).min(c);
    a.max(b).max(c).max(least + u8::from(least > 0))
}

/// The axes, by falling distance. A sort would branch.
#[inline(always)]
fn farthest_first([a, b, c]: [u8; AXES]) -> [u8; AXES] {
    let mut axes = [0; AXES];
    axes[usize::from(b <= a) + usize::from(b < c)] = 1;
    axes[usize::from(c <= a) + usize::from(c <= b)] = 2;
    axes
}

impl Probed {
    pub(super) fn new(table: &CosetTable, cubies: Cubies) -> Self {
        let layout = &table.layout;
        let entries = table.entries();
        let projection = &layout.coordinates.projection;
        let cosets = [false, true].map(|is_inverse| projection.cosets(&cubies, is_inverse));
        let addresses = cosets.map(|side| side.map(|coset| layout.address(&coset)));
        addresses.as_flattened().iter().for_each(|&address| entries.prefetch(address));
        let distances = addresses.map(|side| side.map(|address| entries.distance(address)));
        Self { cubies, cosets, distances }
    }

    #[inline(always)]
    pub(super) fn lower_bound(&self) -> u8 {
        let of_table = lower_bound(self.distances[OWN]).max(lower_bound(self.distances[OTHER]));
        if of_table == 0 { u8::from(self.cubies != Cubies::SOLVED) } else { of_table }
    }

    /// The node for the side with fewer turns to try. `allowed` is by side, and `is_inverse` is of
    /// the own side.
    #[inline(always)]
    pub(super) fn node(&self, allowed: [TurnSet; 2], is_inverse: bool, turns_left: u8) -> Node {
        let to_try = |side: usize| {
            let is_tight = |axis: usize| self.distances[1 - side][axis] == turns_left;
            let useless = (0..AXES).map(|axis| turns_about(axis) * TurnSet::from(is_tight(axis)));
            allowed[side] & !useless.sum::<TurnSet>()
        };
        let to_try = [to_try(OWN), to_try(OTHER)];
        // Between as many turns, the side that is farther from solved loses its children sooner.
        let effort = |side: usize| {
            let [a, b, c] = self.distances[side];
            256 * to_try[side].count_ones() + 255 - u32::from(a + b + c)
        };
        let side = usize::from(effort(OTHER) < effort(OWN));
        let axes = farthest_first(self.distances[side]);
        let coset = |rank: usize| self.cosets[side][usize::from(axes[rank])];
        Node {
            cubies: if side == OWN { self.cubies } else { self.cubies.inverse() },
            axes,
            cosets: [coset(0), coset(1), coset(2)],
            other_distances: self.distances[1 - side],
            to_try: to_try[side],
            other_turns: allowed[1 - side],
            is_inverse: is_inverse != (side == OTHER),
            turns_left,
        }
    }
}
