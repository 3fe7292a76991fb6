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

/// A slot, and a piece that it may never hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Illegal {
    pub(crate) slot: usize,
    pub(crate) number: u16,
}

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
        let mut sources = Vec::new();
        for set in sets {
            let orientations = set.orientations;
            let unmoved = |slot| Source { slot: slot as u16, twist: 0, orientations };
            sources.extend(set.slots.clone().map(unmoved));
        }
        Self(sources)
    }

    /// What turns `from` into `to`, among the slots of each of `orbits`. Identical pieces are
    /// matched in order. Both must have the same pieces in each orbit.
    pub(crate) fn between(
        from: &[Piece],
        to: &[Piece],
        orbits: &[Vec<usize>],
        identity: &Self,
    ) -> Self {
        let mut transform = identity.clone();
        for orbit in orbits {
            let by_piece = |position: &[Piece]| {
                let mut slots = orbit.clone();
                slots.sort_by_key(|&slot| position[slot].number);
                slots
            };
            for (source, slot) in by_piece(from).into_iter().zip(by_piece(to)) {
                let orientations = identity.0[slot].orientations;
                let before = from[source].orientation.unwrap_or(0);
                let after = to[slot].orientation.unwrap_or(0);
                let twist = (after + orientations - before) % orientations;
                transform.0[slot] = Source { slot: source as u16, twist, orientations };
            }
        }
        transform
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.0[..])
    }

    /// Whether it displaces or twists the piece in `slot`.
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

    /// This, repeated. A negative number of `times` also inverts it.
    pub(crate) fn power(&self, times: i64) -> Self {
        match times {
            ..0 => self.inverse().power(-times),
            0 => self.then(&self.inverse()),
            1 => self.clone(),
            _ if times % 2 == 0 => self.then(self).power(times / 2),
            _ => self.then(&self.power(times - 1)),
        }
    }

    /// How often it must be repeated to change nothing, if that is at most `most` times.
    pub(crate) fn order(&self, most: usize) -> Option<usize> {
        let mut power = self.clone();
        for times in 1..=most {
            if power.is_identity() {
                return Some(times);
            }
            power = power.then(self);
        }
        None
    }

    /// The piece that it brings to `slot` from `position`.
    pub(crate) fn brings(&self, position: &[Piece], slot: usize) -> Piece {
        let source = self.0[slot];
        let piece = position[usize::from(source.slot)];
        Piece { orientation: piece.orientation.map(|before| source.twisted(before)), ..piece }
    }

    pub(crate) fn apply(&self, position: &[Piece]) -> Position {
        (0..self.0.len()).map(|slot| self.brings(position, slot)).collect()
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
        if !orbit.is_empty() {
            orbits.push(orbit);
        }
    }
    orbits
}
