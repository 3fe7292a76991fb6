//! Tables add up if no move is paid for twice. So each move's cost is shared out among the pieces
//! that it moves, and a table pays only for the pieces of its own group (Yang and others, 2008).

use super::board::{Board, Shift};
use crate::pdb::scale::{Scale, greatest_common_divisor};

/// A cost is split into at most so many parts.
const MOST_PARTS: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sharing {
    /// The piece that arrives in the first cell pays it all.
    Arriving,
    /// The piece that leaves the first cell pays it all.
    Leaving,
    /// The pieces pay equal parts.
    Even,
    /// Every table pays it all, so only the greatest of their distances is a bound.
    None,
}

/// What the moves of a board cost, under one way of sharing.
#[derive(Clone, Copy)]
pub(super) struct Shares {
    pub(super) sharing: Sharing,
    pub(super) scale: Scale,
    /// A bit for each kind that is in a group. No other piece is given a share.
    payers: u128,
}

impl Sharing {
    /// Stored plans and the keys of tables hold an index into this list.
    pub(super) const ALL: [Self; 4] = [Self::Arriving, Self::Leaving, Self::Even, Self::None];

    pub(super) fn index(self) -> u8 {
        self as u8
    }
}

impl Shares {
    pub(super) fn new(board: &Board, sharing: Sharing, payers: u128) -> Self {
        let scale = Scale::new(board.moves.iter().map(|shift| shift.cost));
        let shares = Self { sharing, scale, payers };
        if sharing != Sharing::Even {
            return shares;
        }
        let counts = board.moves.iter().map(|shift| shares.paying_cells(shift).count() as u32);
        let common_multiple = |parts: u32, count: u32| {
            (parts * count / greatest_common_divisor(parts, count)).clamp(parts, MOST_PARTS)
        };
        Self { scale: scale.in_parts(counts.fold(1, common_multiple)), ..shares }
    }

    /// The cells that a move may put a paying piece in.
    pub(super) fn paying_cells(self, shift: &Shift) -> impl Iterator<Item = usize> + Clone {
        shift.moved().filter(move |&cell| shift.kinds_at(cell) & self.payers != 0)
    }

    /// What a table pays for a move, whichever of its pieces move.
    pub(super) fn base(self, shift: &Shift) -> u16 {
        if self.sharing == Sharing::None { self.scale.down(shift.cost) } else { 0 }
    }

    /// For each cell, what the piece that arrives there pays. In all it is at most the cost.
    pub(super) fn by_cell(self, shift: &Shift) -> Vec<u16> {
        let cells = self.paying_cells(shift);
        let paying = match self.sharing {
            Sharing::Arriving => Vec::from_iter(cells.min()),
            Sharing::Leaving => Vec::from_iter(cells.min_by_key(|&cell| shift.sources[cell])),
            Sharing::Even => Vec::from_iter(cells),
            Sharing::None => Vec::new(),
        };
        let mut shares = vec![0; shift.sources.len()];
        for &cell in &paying {
            shares[cell] = self.scale.down(shift.cost) / paying.len() as u16;
        }
        shares
    }
}
