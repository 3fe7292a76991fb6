//! A slot's piece and orientation as one number, its value. With `p` different pieces whose
//! orientation counts, the value is the piece's index plus `p` times its orientation. A twist is
//! then an addition modulo `p` times the orientations. The other pieces come after that modulus.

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
    step: u16,
    pub(crate) modulus: u16,
    /// The values of all earlier sets.
    pub(crate) offset: usize,
}

impl Code {
    pub(crate) fn new(sets: &[Set], solved: &[Piece]) -> Self {
        let mut code = Self { pieces: Vec::new(), values: Vec::new(), slots: Vec::new() };
        for (index, set) in sets.iter().enumerate() {
            let unturned = |it: &Piece| Piece { orientation: it.orientation.and(Some(0)), ..*it };
            let mut kinds = Vec::from_iter(solved[set.slots.clone()].iter().map(unturned));
            kinds.sort_unstable();
            kinds.dedup();
            let (oriented, ignored): (Vec<_>, Vec<_>) =
                kinds.into_iter().partition(|it| it.orientation.is_some());
            let turned = |by| oriented.iter().map(move |&it| Piece { orientation: Some(by), ..it });
            let pieces = Vec::from_iter((0..set.orientations).flat_map(turned).chain(ignored));
            let step = oriented.len() as u16;
            let modulus = step * u16::from(set.orientations);
            let offset = code.value_count();
            code.slots.extend(set.slots.clone().map(|_| Slot {
                set: index,
                step,
                modulus,
                offset,
            }));
            let mut values = Vec::from_iter(pieces.iter().copied().zip(0..));
            values.sort_unstable();
            code.values.push(values);
            code.pieces.push(pieces);
        }
        code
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

    /// For each slot, its source and what is added to the value.
    pub(crate) fn steps(&self, transform: &Transform) -> Vec<(u16, u16)> {
        let both = self.slots.iter().zip(&transform.0);
        both.map(|(slot, source)| (source.slot, u16::from(source.twist) * slot.step)).collect()
    }
}

/// `value`, after a twist that adds `added`.
#[inline(always)]
pub(crate) fn twisted(value: u16, added: u16, modulus: u16) -> u16 {
    let sum = value + added;
    if value < modulus { sum.min(sum.wrapping_sub(modulus)) } else { value }
}
