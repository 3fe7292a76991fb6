//! Numbers the placements of a few pieces.
//!
//! A placement is a word with a byte, or lane, for each piece: its cell. Pieces of one kind have
//! neighbouring lanes, in rising order of their cells. Each kind is one digit of the number, and the
//! last kind is the lowest.
//!
//! The number is a sum with a term for each piece, so a move changes it by a term for each piece
//! that moves. The price is that the numbers which put two kinds in one cell are never used.

use super::board::MOST_FOLLOWED;

/// The cell of a lane that no piece uses. It is past every real cell, and adds nothing.
pub(super) const NO_CELL: usize = 127;

/// An item for each cell, and for [`NO_CELL`].
pub(super) type ByCell<T> = [T; NO_CELL + 1];

pub(super) struct Ranking {
    /// For each lane, what each cell adds to the number.
    weights: Box<[ByCell<u32>; MOST_FOLLOWED]>,
}

/// The placements of kinds with so many `copies` each, up to `u64::MAX`.
pub(super) fn placements(mut cells: usize, copies: &[usize]) -> u64 {
    let mut count = 1_u64;
    for &copies in copies {
        count = count.saturating_mul(binomial(cells, copies));
        cells -= copies;
    }
    count
}

/// The numbers that those placements are spread over, up to `u64::MAX`.
pub(super) fn entries(cells: usize, copies: &[usize]) -> u64 {
    copies.iter().map(|&copies| binomial(cells, copies)).fold(1, u64::saturating_mul)
}

/// The cell in one lane of a placement.
#[inline(always)]
pub(super) fn cell_in(placement: u64, lane: usize) -> usize {
    (placement >> (8 * lane)) as usize & NO_CELL
}

impl Ranking {
    /// There must be fewer than 2^32 entries.
    pub(super) fn new(cells: usize, copies: &[usize]) -> Self {
        let mut weights = Box::new([[0; NO_CELL + 1]; MOST_FOLLOWED]);
        let mut lanes = weights.iter_mut();
        for (kind, &count) in copies.iter().enumerate() {
            let stride = entries(cells, &copies[kind + 1..]);
            for (copy, lane) in (1..=count).zip(&mut lanes) {
                for (cell, weight) in lane[..cells].iter_mut().enumerate() {
                    *weight = (binomial(cell, copy) * stride) as u32;
                }
            }
        }
        Self { weights }
    }

    #[inline(always)]
    pub(super) fn weight(&self, lane: usize, cell: usize) -> u32 {
        self.weights[lane][cell]
    }

    #[inline(always)]
    pub(super) fn rank(&self, placement: u64) -> usize {
        (0..MOST_FOLLOWED).map(|lane| self.weight(lane, cell_in(placement, lane)) as usize).sum()
    }
}

fn binomial(items: usize, chosen: usize) -> u64 {
    let with_one_more = |ways: u128, done: usize| {
        (ways * items.saturating_sub(done) as u128 / (done as u128 + 1)).min(u64::MAX.into())
    };
    (0..chosen).fold(1, with_one_more) as u64
}
