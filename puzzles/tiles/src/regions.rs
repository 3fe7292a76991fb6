//! A few tiles cut the other cells into regions, and the blank roams its own region for free.
//! Cells are bits here.

use crate::board::Frame;

/// The board's shape, for moving sets of cells about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    columns: u32,
    board: u32,
    left_edge: u32,
}

impl Spread {
    pub(crate) fn new(frame: &Frame) -> Self {
        let columns = frame.columns.into();
        let left_edge = (0..u32::from(frame.rows)).map(|row| 1_u32 << (row * columns)).sum();
        Self { columns, board: (1 << frame.cells()) - 1, left_edge }
    }

    /// `cells` and their neighbours.
    fn of(self, cells: u32) -> u32 {
        let sideways = (cells << 1 & !self.left_edge) | (cells & !self.left_edge) >> 1;
        (cells | sideways | cells << self.columns | cells >> self.columns) & self.board
    }

    /// The old and the new cell of each tile in `taken` that can slide into `region`.
    pub(crate) fn slides(self, taken: u32, region: u32) -> impl Iterator<Item = (u32, u32)> {
        let region = region & self.board;
        cells_in(self.of(region) & taken)
            .flat_map(move |from| cells_in(self.of(1 << from) & region).map(move |to| (from, to)))
    }

    /// The region of the cell `seed`, among the cells that are not `taken`.
    pub(crate) fn region(self, seed: u32, taken: u32) -> u32 {
        let mut region = seed;
        while self.of(region) & !taken != region {
            region = self.of(region) & !taken;
        }
        region
    }
}

/// The number of each free cell's region, as three planes of bits. The largest is number 0.
/// A path runs through every cell of a rectangle, so `k` tiles leave at most `k + 1` regions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbering([u32; 3]);

impl Numbering {
    pub(crate) fn new(spread: Spread, taken: u32) -> Self {
        let mut regions = [0; 8];
        let mut count = 0;
        let mut free = spread.board & !taken;
        while free != 0 {
            regions[count] = spread.region(free & free.wrapping_neg(), taken);
            free ^= regions[count];
            count += 1;
        }
        regions[..count].sort_by_key(|region| region.count_zeros());
        Self([1, 2, 4].map(|bit| (0..count).filter(|n| n & bit != 0).map(|n| regions[n]).sum()))
    }

    #[inline(always)]
    pub(crate) fn of(self, cell: u32) -> u32 {
        let [ones, twos, fours] = self.0.map(|plane| plane >> cell & 1);
        ones + 2 * twos + 4 * fours
    }

    /// The cells with this number. Cells that are not free have number 0.
    #[inline(always)]
    pub(crate) fn cells(self, number: u32) -> u32 {
        let plane = |bit: usize| self.0[bit] ^ (number >> bit & 1).wrapping_sub(1);
        plane(0) & plane(1) & plane(2)
    }
}

pub(crate) fn cells_in(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(cell)
    })
}
