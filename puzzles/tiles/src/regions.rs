//! A few tiles cut the other cells into regions, and the blank roams its own region for free.
//! Cells are bits here, and the regions are worked out once for every set of cells.

use crate::board::Frame;

/// Sets of cells are numbered by their high and their low bits, from a small table for each.
const LOW_BITS: u32 = 13;

/// The board's shape, for moving sets of cells about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    columns: u32,
    board: u32,
    left_edge: u32,
    offsets: [i8; 4],
}

impl Spread {
    pub(crate) fn new(frame: &Frame) -> Self {
        let columns = frame.columns.into();
        let left_edge = (0..u32::from(frame.rows)).map(|row| 1_u32 << (row * columns)).sum();
        Self { columns, board: (1 << frame.cells()) - 1, left_edge, offsets: frame.offsets }
    }

    /// `cells` and their neighbours.
    fn of(self, cells: u32) -> u32 {
        let sideways = (cells << 1 & !self.left_edge) | (cells & !self.left_edge) >> 1;
        (cells | sideways | cells << self.columns | cells >> self.columns) & self.board
    }

    /// The tiles in `taken` that can slide into `region`: 32 bits for each side that they go to.
    #[inline(always)]
    pub(crate) fn slides(self, taken: u32, region: u32) -> u128 {
        let region = region & self.board;
        let left = region << 1 & !self.left_edge;
        let right = (region & !self.left_edge) >> 1;
        let sides = [region >> self.columns, right, left, region << self.columns];
        sides.into_iter().fold(0, |all, side| all << 32 | u128::from(side & taken))
    }

    /// The old and new cells of the tile at a bit of [`slides`](Self::slides).
    #[inline(always)]
    pub(crate) fn slide(&self, bit: u32) -> (u32, u32) {
        (bit % 32, (bit % 32).wrapping_add_signed(self.offsets[bit as usize / 32 % 4].into()))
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

/// The [`Numbering`] for every set of so many cells.
#[derive(Debug)]
pub(crate) struct Regions {
    /// For each value of the high bits, how many sets have smaller high bits.
    before: Box<[u32; 1 << 12]>,
    /// For each value of the low bits, how many smaller values have as many bits set.
    among: Box<[u16; 1 << LOW_BITS]>,
    numberings: Vec<Numbering>,
}

impl Regions {
    pub(crate) fn new(spread: Spread, tiles: u32) -> Self {
        let mut before = Box::new([0; 1 << 12]);
        let mut among = Box::new([0; 1 << LOW_BITS]);
        let mut lows = vec![Vec::new(); 32];
        let mut numberings = Vec::new();
        for low in 0..=spread.board % (1 << LOW_BITS) {
            let alike = &mut lows[low.count_ones() as usize];
            among[low as usize] = alike.len() as u16;
            alike.push(low);
        }
        for high in (0..=spread.board >> LOW_BITS).filter(|high| high.count_ones() <= tiles) {
            before[high as usize] = numberings.len() as u32;
            let sets = lows[(tiles - high.count_ones()) as usize].iter();
            numberings.extend(sets.map(|low| Numbering::new(spread, high << LOW_BITS | low)));
        }
        Self { before, among, numberings }
    }

    #[inline(always)]
    pub(crate) fn around(&self, taken: u32) -> Numbering {
        let high = (taken >> LOW_BITS) % (1 << 12);
        let low = taken % (1 << LOW_BITS);
        self.numberings[self.before[high as usize] as usize + usize::from(self.among[low as usize])]
    }
}
