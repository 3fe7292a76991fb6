//! The turns and flips that keep a board's holes and its finish where they are.
//!
//! A table holds up to eight images of each byte of a bitboard, so the images of a whole position
//! are one row of the table for each byte, joined. That serves a board of any shape.

use crate::{
    bits::{Bits, cells_of, set_of},
    lattice::Lattice,
};

const WAYS: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Symmetry<W> {
    /// For each byte of the board and each value of it. Empty if the board has no symmetry.
    images: Vec<[[W; WAYS]; 256]>,
}

impl<W: Bits> Symmetry<W> {
    pub(crate) fn keeping(sets: [W; 2], rows: usize, columns: usize, lattice: Lattice) -> Self {
        let place = |cell: usize| (cell / columns, cell % columns);
        let square = |way: usize, (row, column)| {
            let flip = |bit, at, length: usize| if way & bit == 0 { at } else { length - 1 - at };
            let row = flip(1, row, rows);
            let column = flip(2, column, columns);
            Some(if way & 4 == 0 { (row, column) } else { (column, row) })
        };
        // A triangle's turns and flips permute a hole's distances from its three sides.
        let sides = |(row, column): (usize, usize)| [column, columns + row - column, rows - row];
        let edges = [0, 1, 2]
            .map(|side| cells_of(sets[0]).map(|cell| sides(place(cell))[side]).min().unwrap_or(0));
        let triangular = |way: usize, place| {
            let distance = |side: usize| sides(place)[side].checked_sub(edges[side]);
            let (left, bottom) = *[(0, 2), (0, 1), (1, 0), (1, 2), (2, 0), (2, 1)].get(way)?;
            Some((rows.checked_sub(distance(bottom)? + edges[2])?, distance(left)? + edges[0]))
        };
        let image = |way: usize, set: W| -> W {
            let places = cells_of(set).filter(|&cell| cell < rows * columns).map(place);
            let images = places.filter_map(|it| {
                if lattice == Lattice::Square { square(way, it) } else { triangular(way, it) }
            });
            let inside = images.filter(|&(row, column)| row < rows && column < columns);
            set_of(inside.map(|(row, column)| row * columns + column))
        };
        let may_turn = rows == columns || lattice == Lattice::Triangular;
        let keeps = |way| (way < 4 || may_turn) && sets.iter().all(|&set| image(way, set) == set);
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
    pub(crate) fn least_image(&self, pegs: W) -> W {
        if self.images.is_empty() {
            return pegs;
        }
        let mut images = [W::zero(); WAYS];
        let mut rest = pegs.to_u128().unwrap_or(0);
        for table in &self.images {
            let part = &table[usize::from(rest as u8)];
            images = std::array::from_fn(|way| images[way] | part[way]);
            rest >>= 8;
        }
        images.into_iter().fold(pegs, W::min)
    }
}
