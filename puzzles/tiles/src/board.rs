//! A board is one integer, a tile to a field: four bits each up to 16 cells, five up to 25.
//! The blank is zero, so a slide is two exclusive-ors.

use std::{
    fmt::Debug,
    hash::{Hash, Hasher},
};

use tremaux::Key;

/// The integer that holds a board: `u64` up to 16 cells, `u128` up to 25.
pub trait Word: Key + sealed::Fields {}

impl Word for u64 {}
impl Word for u128 {}

pub(crate) mod sealed {
    pub trait Fields: Copy {
        const CELLS: usize;
        const EMPTY: Self;
        fn tile(self, cell: u8) -> u8;
        /// Puts `tile` in an empty cell, or takes it out again.
        fn toggle(self, cell: u8, tile: u8) -> Self;
        /// Moves `tile` to an empty cell.
        fn moved(self, tile: u8, from: u8, to: u8) -> Self;
        /// The first empty cell.
        fn blank(self) -> u8;
    }
}

macro_rules! fields {
    ($word:ty, $bits:literal, $cells:literal) => {
        impl sealed::Fields for $word {
            const CELLS: usize = $cells;
            const EMPTY: Self = 0;

            #[inline(always)]
            fn tile(self, cell: u8) -> u8 {
                self.wrapping_shr(u32::from(cell) * $bits) as u8 & ((1 << $bits) - 1)
            }

            #[inline(always)]
            fn toggle(self, cell: u8, tile: u8) -> Self {
                self ^ Self::from(tile).wrapping_shl(u32::from(cell) * $bits)
            }

            #[inline(always)]
            fn moved(self, tile: u8, from: u8, to: u8) -> Self {
                // A table is quicker than shifting a `u128` by a variable, which takes ten instructions.
                const UNITS: [$word; 32] = {
                    let mut units = [0; 32];
                    let mut cell = 0;
                    while cell < $cells {
                        units[cell] = 1 << ($bits * cell);
                        cell += 1;
                    }
                    units
                };
                if <$word>::BITS <= usize::BITS {
                    return self.toggle(from, tile).toggle(to, tile);
                }
                let units = UNITS[usize::from(from % 32)] | UNITS[usize::from(to % 32)];
                self ^ units.wrapping_mul(tile.into())
            }

            #[inline(always)]
            fn blank(self) -> u8 {
                // Subtracting one from each field first borrows at the lowest that is zero.
                const ONES: $word =
                    (<$word>::MAX >> (<$word>::BITS - $bits * $cells)) / ((1 << $bits) - 1);
                ((self.wrapping_sub(ONES) & !self & ONES << ($bits - 1)).trailing_zeros() / $bits)
                    as u8
            }
        }
    };
}
fields!(u64, 4, 16);
fields!(u128, 5, 25);

/// A position of the tiles.
#[derive(Clone, Copy, Debug)]
pub struct Board<W> {
    pub(crate) tiles: W,
    /// Follows from `tiles`; kept so that depth-first search need not look for it. It has a
    /// whole word, since copying a board's padding stalls IDA*'s batches.
    blank: W,
}

impl<W: Word> Board<W> {
    #[inline(always)]
    pub(crate) fn from_word(tiles: W) -> Self {
        Self { tiles, blank: W::EMPTY.toggle(0, tiles.blank()) }
    }

    #[inline(always)]
    pub(crate) fn blank(&self) -> u8 {
        self.blank.tile(0)
    }

    #[inline(always)]
    pub(crate) fn from_tiles(tiles: &[u8]) -> Self {
        Self::from_word(
            (0..).zip(tiles).fold(W::EMPTY, |word, (cell, &tile)| word.toggle(cell, tile)),
        )
    }

    /// The slide of the tile in `from`, which is on this side of the blank.
    #[inline(always)]
    pub(crate) fn slide(&self, from: u8, side: u8) -> Slide {
        Slide { tile: self.tile(from), from, to: self.blank(), side }
    }

    #[inline(always)]
    pub(crate) fn after(&self, Slide { tile, from, to, .. }: Slide) -> Self {
        Self { tiles: self.tiles.moved(tile, from, to), blank: W::EMPTY.toggle(0, from) }
    }

    /// The tile in a cell, counted row by row from 0. The blank is 0.
    #[inline(always)]
    pub fn tile(&self, cell: u8) -> u8 {
        self.tiles.tile(cell)
    }
}

impl<W: Word> PartialEq for Board<W> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl<W: Word> Eq for Board<W> {}

impl<W: Word> Hash for Board<W> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

/// One tile's slide into the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    pub(crate) tile: u8,
    pub(crate) from: u8,
    pub(crate) to: u8,
    /// The side of the blank that the tile was on: up, left, right or down.
    pub(crate) side: u8,
}

impl Slide {
    /// The number on the tile that moves.
    #[must_use]
    pub fn tile(self) -> u8 {
        self.tile
    }
}

/// A number that no cell has.
const NO_CELL: u8 = 32;

/// The rectangle, with the cells numbered row by row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) rows: u8,
    pub(crate) columns: u8,
    /// For each cell, a bit for each side that has a neighbour: up, left, right, down.
    pub(crate) open_sides: [u8; 32],
    /// For each cell, its neighbour on each side.
    neighbours: [[u8; 4]; 32],
}

impl Frame {
    pub(crate) fn new(rows: u8, columns: u8) -> Self {
        let offsets = [-(columns as i8), -1, 1, columns as i8];
        let mut frame = Self { rows, columns, open_sides: [0; 32], neighbours: [[NO_CELL; 4]; 32] };
        for cell in 0..frame.cells() {
            let row = cell / columns;
            let column = cell % columns;
            let sides = [row > 0, column > 0, column + 1 < columns, row + 1 < rows];
            for side in (0..4).filter(|&side| sides[side]) {
                frame.open_sides[usize::from(cell)] |= 1 << side;
                frame.neighbours[usize::from(cell)][side] = cell.wrapping_add_signed(offsets[side]);
            }
        }
        frame
    }

    #[inline(always)]
    pub(crate) fn cells(&self) -> u8 {
        self.rows * self.columns
    }

    #[inline(always)]
    pub(crate) fn neighbour(&self, cell: u8, side: u8) -> Option<u8> {
        Some(self.neighbours[usize::from(cell % 32)][usize::from(side % 4)])
            .filter(|&it| it < NO_CELL)
    }

    /// Visits a cell's neighbours in reading order, each with its side.
    #[inline(always)]
    pub(crate) fn each_neighbour(&self, cell: u8, mut visit: impl FnMut(u8, u8)) {
        let open = self.open_sides[usize::from(cell % 32)];
        if open & 1 != 0 {
            visit(cell - self.columns, 0);
        }
        if open & 2 != 0 {
            visit(cell - 1, 1);
        }
        if open & 4 != 0 {
            visit(cell + 1, 2);
        }
        if open & 8 != 0 {
            visit(cell + self.columns, 3);
        }
    }

    /// The turns and reflections that keep the rectangle, each as the image of every cell.
    pub(crate) fn symmetries(&self) -> impl Iterator<Item = [u8; 32]> {
        let Self { rows, columns, .. } = *self;
        (0..if rows == columns { 8 } else { 4 }).map(move |symmetry| {
            let mut view = [0; 32];
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |it| (row, it))) {
                let down = if symmetry & 1 == 0 { row } else { rows - 1 - row };
                let across = if symmetry & 2 == 0 { column } else { columns - 1 - column };
                let is_transposed = symmetry & 4 != 0;
                view[usize::from(row * columns + column)] =
                    if is_transposed { across * columns + down } else { down * columns + across };
            }
            view
        })
    }

    pub(crate) fn distance(&self, a: u8, b: u8) -> u8 {
        (a / self.columns).abs_diff(b / self.columns)
            + (a % self.columns).abs_diff(b % self.columns)
    }
}
