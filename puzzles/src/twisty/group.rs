//! Positions and the transformations between them, in a plain form for everything but search.

use std::ops::Range;

/// Slots whose pieces move only among them. The slots of all the sets are numbered end to end.
#[derive(Clone, Debug)]
pub(super) struct Set {
    pub(super) name: String,
    pub(super) slots: Range<usize>,
    pub(super) orientations: u8,
}

/// What a slot holds. Identical pieces of a set share a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Piece {
    /// From 1.
    pub(super) number: u16,
    /// `None` if it is ignored.
    pub(super) orientation: Option<u8>,
}

/// The piece in each slot.
pub(super) type Position = Vec<Piece>;

/// Where a slot takes its piece from, and how far that piece is twisted on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub(super) slot: u16,
    pub(super) twist: u8,
    pub(super) orientations: u8,
}

impl Source {
    /// `orientation`, after the twist.
    pub(super) fn twisted(self, orientation: u8) -> u8 {
        let sum = orientation + self.twist;
        sum.min(sum.wrapping_sub(self.orientations))
    }
}

/// A move, or a sequence of moves: the source of each slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Transform(pub(super) Vec<Source>);

impl Transform {
    pub(super) fn identity(sets: &[Set]) -> Self {
        let slots = sets.iter().flat_map(|set| set.slots.clone().map(|it| (it, set.orientations)));
        let unmoved = |(slot, orientations)| Source { slot: slot as u16, twist: 0, orientations };
        Self(slots.map(unmoved).collect())
    }

    pub(super) fn moves(&self, slot: usize) -> bool {
        usize::from(self.0[slot].slot) != slot || self.0[slot].twist != 0
    }

    pub(super) fn is_identity(&self) -> bool {
        (0..self.0.len()).all(|slot| !self.moves(slot))
    }

    /// This, followed by `next`.
    pub(super) fn then(&self, next: &Self) -> Self {
        let both = |second: &Source| {
            let first = self.0[usize::from(second.slot)];
            Source { twist: second.twisted(first.twist), ..first }
        };
        Self(next.0.iter().map(both).collect())
    }

    pub(super) fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (slot, &Source { slot: from, twist, orientations }) in (0..).zip(&self.0) {
            let twist = if twist == 0 { 0 } else { orientations - twist };
            inverse.0[usize::from(from)] = Source { slot, twist, orientations };
        }
        inverse
    }

    pub(super) fn power(&self, times: u64) -> Self {
        match times {
            0 => self.then(&self.inverse()),
            1 => self.clone(),
            _ if times.is_multiple_of(2) => self.then(self).power(times / 2),
            _ => self.then(&self.power(times - 1)),
        }
    }

    /// How often it must be repeated to change nothing, if that is at most `most` times.
    pub(super) fn order(&self, most: usize) -> Option<usize> {
        let mut power = self.clone();
        (1..=most).find(|_| {
            let is_back = power.is_identity();
            power = power.then(self);
            is_back
        })
    }

    pub(super) fn apply(&self, position: &[Piece]) -> Position {
        let moved = |source: &Source| {
            let piece = position[usize::from(source.slot)];
            Piece { orientation: piece.orientation.map(|it| source.twisted(it)), ..piece }
        };
        self.0.iter().map(moved).collect()
    }
}

/// The classes of slots that `moves` take to each other, each in rising order.
pub(super) fn orbits(slots: usize, moves: &[&Transform]) -> Vec<Vec<usize>> {
    let (mut orbits, mut is_placed) = (Vec::new(), vec![false; slots]);
    for first in 0..slots {
        let (mut orbit, mut waiting) = (Vec::new(), vec![first]);
        while let Some(slot) = waiting.pop() {
            if !std::mem::replace(&mut is_placed[slot], true) {
                orbit.push(slot);
                waiting.extend(moves.iter().map(|step| usize::from(step.0[slot].slot)));
            }
        }
        orbit.sort_unstable();
        orbits.extend((!orbit.is_empty()).then_some(orbit));
    }
    orbits
}
