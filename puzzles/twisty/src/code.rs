//! A slot's piece and orientation as one number, its value. With `p` different pieces whose
//! orientation counts, the value is the piece's index plus `p` times its orientation. A twist is
//! then an addition modulo `p` times the orientations. The other pieces come after that modulus.

use tremaux::{StopReason, plugin::Budget};

use crate::group::{Piece, Position, Set, Transform};

#[derive(Debug)]
pub(crate) struct Code {
    /// For each set, the piece that each value stands for.
    pub(crate) pieces: Vec<Vec<Piece>>,
    /// For each set, its pieces' values, sorted by piece.
    values: Vec<Vec<(Piece, u16)>>,
    pub(crate) slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub(crate) set: usize,
    /// What one twist adds.
    per_twist: u16,
    pub(crate) modulus: u16,
    /// The values of all earlier sets.
    pub(crate) offset: usize,
}

/// What a move does to one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub(crate) to: u16,
    pub(crate) from: u16,
    /// What the twist adds to the value.
    pub(crate) added: u16,
}

impl Code {
    pub(crate) fn new(sets: &[Set], goal: &[Piece], budget: &Budget) -> Result<Self, StopReason> {
        budget.claim(goal.len() * size_of::<Slot>())?;
        let mut code = Self { pieces: Vec::new(), values: Vec::new(), slots: Vec::new() };
        for (index, set) in sets.iter().enumerate() {
            budget.check()?;
            let unturned =
                |piece: &Piece| Piece { orientation: piece.orientation.and(Some(0)), ..*piece };
            let mut kinds = Vec::from_iter(goal[set.slots.clone()].iter().map(unturned));
            kinds.sort_unstable();
            kinds.dedup();
            let (oriented, ignored): (Vec<_>, Vec<_>) =
                kinds.into_iter().partition(|piece| piece.orientation.is_some());
            let per_twist = oriented.len() as u16;
            let modulus = per_twist * u16::from(set.orientations);
            let count = usize::from(modulus) + ignored.len();
            budget.claim(count * (size_of::<Piece>() + size_of::<(Piece, u16)>()))?;
            let mut pieces = Vec::with_capacity(count);
            for orientation in (0..set.orientations).map(Some) {
                pieces.extend(oriented.iter().map(|&piece| Piece { orientation, ..piece }));
            }
            pieces.extend(ignored);
            let slot = Slot { set: index, per_twist, modulus, offset: code.value_count() };
            code.slots.extend(set.slots.clone().map(|_| slot));
            let mut values = Vec::from_iter(pieces.iter().copied().zip(0..));
            values.sort_unstable();
            code.values.push(values);
            code.pieces.push(pieces);
        }
        Ok(code)
    }

    /// In all the sets together.
    pub(crate) fn value_count(&self) -> usize {
        self.pieces.iter().map(Vec::len).sum()
    }

    pub(crate) fn value(&self, set: usize, piece: Piece) -> u16 {
        let place = self.values[set].binary_search_by_key(&piece, |&(known, _)| known);
        self.values[set][place.expect("a position has the solved state's pieces")].1
    }

    pub(crate) fn encode(&self, position: &[Piece]) -> Vec<u16> {
        self.slots.iter().zip(position).map(|(slot, &piece)| self.value(slot.set, piece)).collect()
    }

    pub(crate) fn decode(&self, values: impl Iterator<Item = u16>) -> Position {
        let piece = |(slot, value): (&Slot, u16)| self.pieces[slot.set][usize::from(value)];
        self.slots.iter().zip(values).map(piece).collect()
    }

    /// What `transform` does to each slot.
    pub(crate) fn changes(&self, transform: &Transform) -> Vec<Change> {
        let mut changes = Vec::with_capacity(self.slots.len());
        for (to, (slot, source)) in (0..).zip(self.slots.iter().zip(&transform.0)) {
            let added = u16::from(source.twist) * slot.per_twist;
            changes.push(Change { to, from: source.slot, added });
        }
        changes
    }
}

/// `value`, after a twist that adds `added`.
#[inline(always)]
pub(crate) fn twisted(value: u16, added: u16, modulus: u16) -> u16 {
    let sum = value + added;
    if value < modulus { sum.min(sum.wrapping_sub(modulus)) } else { value }
}
