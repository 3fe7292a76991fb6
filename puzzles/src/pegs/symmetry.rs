//! The turns and flips that keep a board's holes and its finish where they are.
//!
//! A table holds all eight images of each byte of a bitboard, so the images of a whole position
//! are one row of the table for each byte, joined. That serves a board of any shape.

use super::rules::{Bits, cells_of, set_of};

const WAYS: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Symmetry<W> {
    /// For each byte of the board and each value of it. Empty if the board has no symmetry.
    images: Vec<[[W; WAYS]; 256]>,
}

impl<W: Bits> Symmetry<W> {
    pub(super) fn keeping(sets: [W; 2], rows: usize, columns: usize) -> Self {
        let image = |way: usize, set: W| -> W {
            set_of(cells_of(set).filter(|&cell| cell < rows * columns).map(|cell| {
                let flip =
                    |bit, at, length: usize| if way & bit == 0 { at } else { length - 1 - at };
                let (row, column) =
                    (flip(1, cell / columns, rows), flip(2, cell % columns, columns));
                if way & 4 == 0 { row * columns + column } else { column * columns + row }
            }))
        };
        let keeps =
            |way| (way < 4 || rows == columns) && sets.iter().all(|&set| image(way, set) == set);
        // The identity stands in for each way that does not apply.
        let ways: [_; WAYS] = std::array::from_fn(|way| if keeps(way) { way } else { 0 });
        let bytes = if ways == [0; WAYS] { 0 } else { (rows * columns).div_ceil(8) };
        let table = |byte: usize| {
            std::array::from_fn(|value| {
                let set = set_of::<W>(cells_of(value as u64)) << (8 * byte);
                ways.map(|way| image(way, set))
            })
        };
        Self { images: (0..bytes).map(table).collect() }
    }

    #[inline(always)]
    pub(super) fn least_image(&self, pegs: W) -> W {
        if self.images.is_empty() {
            return pegs;
        }
        let (mut images, mut rest) = ([W::zero(); WAYS], pegs.to_u128().unwrap_or(0));
        for table in &self.images {
            let part = &table[usize::from(rest as u8)];
            images = std::array::from_fn(|way| images[way] | part[way]);
            rest >>= 8;
        }
        images.into_iter().fold(pegs, W::min)
    }
}
