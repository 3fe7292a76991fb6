//! A row is a bitmask of the left side's sticks and one bit for the gap; the rest are the right
//! side's. At most four sticks can reach the gap, so a move is a shift and two exclusive-ors.

use tremaux::{Packed, Shape, StateSpace};

/// Cells are written in two digits.
pub(crate) const MOST_STICKS: u8 = 98;

/// Two sides of sticks that must change places, across one gap.
#[derive(Clone, Debug)]
pub struct Matchsticks {
    pub(crate) cells: u8,
    start: Row,
    goal: Row,
}

/// A position of the sticks. The lowest bit is the leftmost cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    /// The sticks that began on the left.
    pub(crate) lefts: u128,
    pub(crate) gap: u8,
}

/// One stick's slide or jump into the gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    pub(crate) from: u8,
    pub(crate) to: u8,
}

impl Matchsticks {
    /// The puzzle with this many sticks in all. Returns `None` unless that is even, from 2 to 98.
    #[must_use]
    pub fn new(sticks: u8) -> Option<Self> {
        let gap = sticks / 2;
        (sticks.is_multiple_of(2) && (2..=MOST_STICKS).contains(&sticks)).then(|| {
            let lefts = (1 << gap) - 1;
            let goal = Row { lefts: lefts << (gap + 1), gap };
            Self { cells: sticks + 1, start: Row { lefts, gap }, goal }
        })
    }

    #[inline(always)]
    pub(crate) fn rights(&self, row: &Row) -> u128 {
        ((1 << self.cells) - 1) ^ row.lefts ^ (1 << row.gap)
    }
}

impl StateSpace for Matchsticks {
    type State = Row;
    type Move = Hop;

    fn start(&self) -> Row {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, row: &Row) -> bool {
        *row == self.goal
    }

    #[inline(always)]
    fn successors(&self, row: &Row, mut emit: impl FnMut(Hop, Row)) {
        let Row { lefts, gap: to } = *row;
        for from in [1, 2].into_iter().filter_map(|reach| to.checked_sub(reach)) {
            if lefts >> from & 1 != 0 {
                emit(Hop { from, to }, Row { lefts: lefts ^ (1 << from) ^ (1 << to), gap: from });
            }
        }
        // The left side opens. No stick moves backward, so the start never comes again.
        if *row != self.start {
            for from in [to + 1, to + 2] {
                if from < self.cells && lefts >> from & 1 == 0 {
                    emit(Hop { from, to }, Row { lefts, gap: from });
                }
            }
        }
    }

    /// The gap never crosses two left sticks in a row on its right, so a right stick beyond them
    /// is stuck for good; and the mirror image.
    #[inline(always)]
    fn is_dead_end(&self, row: &Row) -> bool {
        let lefts = row.lefts;
        let rights = self.rights(row);
        let before_gap = (1 << row.gap) - 1;
        let left_pairs = lefts & lefts >> 1 & !before_gap;
        let right_pairs = rights & rights >> 1 & before_gap;
        left_pairs != 0 && rights >> left_pairs.trailing_zeros() != 0
            || right_pairs != 0 && lefts << right_pairs.leading_zeros() != 0
    }

    fn shape(&self) -> Shape {
        Shape::Acyclic
    }
}

impl Packed for Matchsticks {
    type Key = u128;

    #[inline(always)]
    fn pack(&self, row: &Row) -> u128 {
        row.lefts << 8 | u128::from(row.gap)
    }

    #[inline(always)]
    fn unpack(&self, key: u128) -> Row {
        Row { lefts: key >> 8, gap: key as u8 }
    }
}
