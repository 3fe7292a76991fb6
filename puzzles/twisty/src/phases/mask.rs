//! A phase ends in a subgroup, so it can ignore whatever that subgroup can put right. Pieces that
//! the subgroup can bring to each other's slots become identical, and an orientation is ignored if
//! the subgroup can change it. What is left is another twisty puzzle.

use crate::group::{Piece, Position, Set, Transform};

pub(super) struct Mask {
    sets: Vec<Set>,
    /// For each set and piece number: its new number, and what is added to its orientation.
    pieces: Vec<Vec<Piece>>,
}

impl Mask {
    pub(super) fn new(sets: &[Set], solved: &[Piece], subgroup: &[&Transform]) -> Self {
        let pieces = sets.iter().map(|set| masked(set, solved, subgroup)).collect();
        Self { sets: sets.to_vec(), pieces }
    }

    pub(super) fn apply(&self, position: &[Piece]) -> Position {
        let mut masked = Vec::with_capacity(position.len());
        for (set, pieces) in self.sets.iter().zip(&self.pieces) {
            masked.extend(position[set.slots.clone()].iter().map(|piece| {
                let new = pieces[usize::from(piece.number)];
                let both = piece.orientation.zip(new.orientation);
                Piece {
                    orientation: both.map(|(own, added)| (own + added) % set.orientations),
                    ..new
                }
            }));
        }
        masked
    }
}

/// Follows one sticker from each slot, wherever the subgroup or an identical piece can take it.
fn masked(set: &Set, solved: &[Piece], subgroup: &[&Transform]) -> Vec<Piece> {
    let turns = set.orientations;
    let turn = |slot: usize| solved[slot].orientation.unwrap_or(0);
    let mut pieces = vec![Piece { number: 0, orientation: None }; 257];
    let mut stickers = vec![None; solved.len()];
    for (number, first) in (1..).zip(set.slots.clone()) {
        let mut class = Vec::new();
        let mut waiting = vec![(first, 0)];
        let mut is_ignored = false;
        if stickers[first].is_some() {
            continue;
        }
        while let Some((slot, sticker)) = waiting.pop() {
            if let Some(known) = stickers[slot] {
                is_ignored |= known != sticker;
                continue;
            }
            let added = (sticker + turns - turn(slot)) % turns;
            stickers[slot] = Some(sticker);
            is_ignored |= solved[slot].orientation.is_none();
            class.push((solved[slot].number, added));
            let sources = subgroup.iter().map(|step| step.0[slot]);
            waiting
                .extend(sources.map(|it| (it.slot.into(), (sticker + turns - it.twist) % turns)));
            let twins = set.slots.clone().filter(|&it| solved[it].number == solved[slot].number);
            waiting.extend(twins.map(|twin| (twin, (added + turn(twin)) % turns)));
        }
        for (old, added) in class {
            pieces[usize::from(old)] =
                Piece { number, orientation: (!is_ignored).then_some(added) };
        }
    }
    pieces
}
