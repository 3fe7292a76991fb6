//! A phase ends in a subgroup, so it can ignore whatever that subgroup can put right. Pieces that
//! the subgroup can bring to each other's slots become identical, and an orientation is ignored if
//! the subgroup can change it. What is left is another twisty puzzle.

use tremaux::{StopReason, plugin::Budget};

use crate::group::{Piece, Position, Set, Transform};

/// Pieces are numbered from 1 to 256.
const NUMBERS: usize = 257;

pub(super) struct Mask {
    sets: Vec<Set>,
    /// For each set and piece number: its new number, and what is added to its orientation.
    pieces: Vec<Vec<Piece>>,
}

impl Mask {
    pub(super) fn new(
        sets: &[Set],
        goal: &[Piece],
        subgroup: &[&Transform],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let mut pieces = Vec::new();
        for set in sets {
            budget.check()?;
            budget.claim(NUMBERS * size_of::<Piece>())?;
            pieces.push(masked(set, goal, subgroup));
        }
        Ok(Self { sets: sets.to_vec(), pieces })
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

/// The new form of each piece of `set`. One sticker is followed from each slot, to wherever the
/// subgroup or an identical piece can take it. The slots that it visits are one class of pieces. If
/// it visits a slot in two orientations, the class has no orientation.
fn masked(set: &Set, goal: &[Piece], subgroup: &[&Transform]) -> Vec<Piece> {
    let orientations = set.orientations;
    let less = |a: u8, b: u8| (a + orientations - b) % orientations;
    let orientation = |slot: usize| goal[slot].orientation.unwrap_or(0);
    let mut pieces = vec![Piece { number: 0, orientation: None }; NUMBERS];
    let mut stickers = vec![None; goal.len()];
    for (new_number, first) in (1..).zip(set.slots.clone()) {
        if stickers[first].is_some() {
            continue;
        }
        let mut class = Vec::new();
        let mut is_ignored = false;
        let mut waiting = vec![(first, 0)];
        while let Some((slot, sticker)) = waiting.pop() {
            if let Some(known) = stickers[slot] {
                is_ignored |= known != sticker;
                continue;
            }
            stickers[slot] = Some(sticker);
            is_ignored |= goal[slot].orientation.is_none();
            let added = less(sticker, orientation(slot));
            class.push((goal[slot].number, added));
            for source in subgroup.iter().map(|step| step.0[slot]) {
                waiting.push((source.slot.into(), less(sticker, source.twist)));
            }
            for twin in set.slots.clone().filter(|&other| goal[other].number == goal[slot].number) {
                waiting.push((twin, (added + orientation(twin)) % orientations));
            }
        }
        for (old_number, added) in class {
            pieces[usize::from(old_number)] =
                Piece { number: new_number, orientation: (!is_ignored).then_some(added) };
        }
    }
    pieces
}
