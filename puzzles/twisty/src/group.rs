//! Positions and the transformations between them, in a plain form for everything but search.

use std::ops::Range;

/// Slots whose pieces move only among them. The slots of all the sets are numbered end to end.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) slots: Range<usize>,
    pub(crate) orientations: u8,
}

/// What a slot holds. Identical pieces of a set share a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Piece {
    /// From 1.
    pub(crate) number: u16,
    /// `None` if it is ignored.
    pub(crate) orientation: Option<u8>,
}

/// The piece in each slot.
pub(crate) type Position = Vec<Piece>;

/// Where a slot takes its piece from, and how far that piece is twisted on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub(crate) slot: u16,
    pub(crate) twist: u8,
    pub(crate) orientations: u8,
}

impl Source {
    /// `orientation`, after the twist.
    pub(crate) fn twisted(self, orientation: u8) -> u8 {
        let sum = orientation + self.twist;
        sum.min(sum.wrapping_sub(self.orientations))
    }
}

/// A move, or a sequence of moves: the source of each slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transform(pub(crate) Vec<Source>);

impl Transform {
    pub(crate) fn identity(sets: &[Set]) -> Self {
        let slots = sets.iter().flat_map(|set| set.slots.clone().map(|it| (it, set.orientations)));
        let unmoved = |(slot, orientations)| Source { slot: slot as u16, twist: 0, orientations };
        Self(slots.map(unmoved).collect())
    }

    pub(crate) fn moves(&self, slot: usize) -> bool {
        usize::from(self.0[slot].slot) != slot || self.0[slot].twist != 0
    }

    pub(crate) fn is_identity(&self) -> bool {
        (0..self.0.len()).all(|slot| !self.moves(slot))
    }

    /// This, followed by `next`.
    pub(crate) fn then(&self, next: &Self) -> Self {
        let both = |second: &Source| {
            let first = self.0[usize::from(second.slot)];
            Source { twist: second.twisted(first.twist), ..first }
        };
        Self(next.0.iter().map(both).collect())
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (slot, &Source { slot: from, twist, orientations }) in (0..).zip(&self.0) {
            let twist = if twist == 0 { 0 } else { orientations - twist };
            inverse.0[usize::from(from)] = Source { slot, twist, orientations };
        }
        inverse
    }

    pub(crate) fn power(&self, times: u64) -> Self {
        match times {
            0 => self.then(&self.inverse()),
            1 => self.clone(),
            _ if times.is_multiple_of(2) => self.then(self).power(times / 2),
            _ => self.then(&self.power(times - 1)),
        }
    }

    /// How often it must be repeated to change nothing, if that is at most `most` times.
    pub(crate) fn order(&self, most: usize) -> Option<usize> {
        let mut power = self.clone();
        (1..=most).find(|_| {
            let is_back = power.is_identity();
            power = power.then(self);
            is_back
        })
    }

    pub(crate) fn apply(&self, position: &[Piece]) -> Position {
        let moved = |source: &Source| {
            let piece = position[usize::from(source.slot)];
            Piece { orientation: piece.orientation.map(|it| source.twisted(it)), ..piece }
        };
        self.0.iter().map(moved).collect()
    }
}

/// The classes of slots that `moves` take to each other, each in rising order.
pub(crate) fn orbits(slots: usize, moves: &[&Transform]) -> Vec<Vec<usize>> {
    let mut orbits = Vec::new();
    let mut is_placed = vec![false; slots];
    for first in 0..slots {
        let mut orbit = Vec::new();
        let mut waiting = vec![first];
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
