//! The inverse of a position: the one that its solution makes, if it is played on the solved puzzle.
//! The two are equally far from solved.

use crate::{
    group::{Piece, Set},
    rules::Rules,
};

/// Only puzzles of up to this many slots have a perimeter of whole positions.
pub(super) const MOST_SLOTS: usize = 64;

/// For each slot and each value there: a slot of the inverse, and its value.
pub(super) struct Inverter(Vec<Vec<(usize, u16)>>);

impl Inverter {
    /// `None` unless the positions are a group. Pieces that look alike, or a set in which only some
    /// orientations count, make a position stand for several that have different inverses.
    pub(super) fn new(rules: &Rules) -> Option<Self> {
        if !rules.illegal.is_empty() || rules.goal.len() > MOST_SLOTS {
            return None;
        }
        let mut slots = Vec::new();
        for (index, set) in rules.sets.iter().enumerate() {
            let pieces = &rules.code.pieces[index];
            if pieces.len() == 1 {
                slots.extend(set.slots.clone().map(|slot| vec![(slot, 0)]));
                continue;
            }
            are_distinct_and_alike(&rules.goal[set.slots.clone()]).then_some(())?;
            for slot in set.slots.clone() {
                let inverse = |&piece| sent_back(&rules.goal, set, slot, piece);
                let encoded = |(home, piece)| (home, rules.code.value(index, piece));
                slots.push(pieces.iter().map(inverse).map(encoded).collect());
            }
        }
        Some(Self(slots))
    }

    /// The values of the inverse of the position that has `values`.
    #[inline(always)]
    pub(super) fn invert(&self, values: impl Iterator<Item = usize>) -> [u16; MOST_SLOTS] {
        let mut inverse = [0; MOST_SLOTS];
        for (by_value, value) in self.0.iter().zip(values) {
            let (slot, value) = by_value[value];
            inverse[slot] = value;
        }
        inverse
    }
}

/// Whether the pieces all differ, and the orientations of all or of none count.
fn are_distinct_and_alike(pieces: &[Piece]) -> bool {
    let has_twin =
        |index: usize| pieces[..index].iter().any(|it| it.number == pieces[index].number);
    let is_oriented = |piece: &Piece| piece.orientation.is_some();
    !(0..pieces.len()).any(has_twin)
        && pieces.iter().all(|piece| is_oriented(piece) == is_oriented(&pieces[0]))
}

/// If `piece` has come from its home to `slot`, the inverse takes the goal's piece from `slot` to
/// that home, with the opposite twist. Returns the home, and what it then holds.
fn sent_back(goal: &[Piece], set: &Set, slot: usize, piece: Piece) -> (usize, Piece) {
    let home = set.slots.clone().find(|&home| goal[home].number == piece.number);
    let home = home.expect("a position has the goal's pieces");
    let orientation = |piece: Piece| u16::from(piece.orientation.unwrap_or(0));
    let orientations = u16::from(set.orientations);
    let twist_back = orientations + orientation(goal[home]) - orientation(piece);
    let turned = (orientation(goal[slot]) + twist_back) % orientations;
    (home, Piece { orientation: piece.orientation.and(Some(turned as u8)), ..goal[slot] })
}
