//! The moves that are searched, as turns of the faces.

use crate::{
    cube::numbering::{AXES, TURNS},
    moves::Metric,
    pairs::Pairs,
};

/// A bit for each turn.
pub(super) type TurnSet = u32;

#[inline(always)]
pub(super) fn axis_of(turn: usize) -> usize {
    turn / 3 % AXES
}

/// Those of two opposite faces.
#[inline(always)]
pub(super) fn turns_about(axis: usize) -> TurnSet {
    0b111_000_000_111 << (3 * axis)
}

fn is_half(turn: usize) -> bool {
    turn % 3 == 1
}

/// The turns that count as one move.
pub(super) fn turns_in(metric: Metric) -> impl Iterator<Item = usize> {
    (0..TURNS).filter(move |&turn| metric == Metric::Half || !is_half(turn))
}

fn reversed(turn: usize) -> usize {
    turn / 3 * 3 + 2 - turn % 3
}

pub(super) struct Turns {
    by_move: Vec<usize>,
    pub(super) all: TurnSet,
    /// For the cube and for its inverse, the turns that are not redundant after each.
    followers: [[TurnSet; TURNS]; 2],
}

impl Turns {
    /// `turns` has the turn that each move is.
    pub(super) fn new(turns: Vec<usize>, pairs: &Pairs) -> Self {
        let mut followers = [[0; TURNS]; 2];
        for (first, &first_turn) in (0..).zip(&turns) {
            for (second, &second_turn) in (0..).zip(&turns) {
                if !pairs.is_redundant(first, second) {
                    followers[0][first_turn] |= 1 << second_turn;
                    // The inverse makes a solution's turns reversed, and from the last to the first.
                    followers[1][reversed(second_turn)] |= 1 << reversed(first_turn);
                }
            }
        }
        Self { all: turns.iter().fold(0, |all, turn| all | 1 << turn), by_move: turns, followers }
    }

    /// Quarter, if no move is a half turn.
    pub(super) fn metric(&self) -> Metric {
        if self.by_move.iter().copied().any(is_half) { Metric::Half } else { Metric::Quarter }
    }

    #[inline(always)]
    pub(super) fn after(&self, turn: usize, is_inverse: bool) -> TurnSet {
        self.followers[usize::from(is_inverse)][turn]
    }

    pub(super) fn after_move(&self, step: u16) -> TurnSet {
        self.after(self.by_move[usize::from(step)], false)
    }
}
