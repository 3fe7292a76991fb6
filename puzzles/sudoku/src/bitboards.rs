//! The candidates of each digit as a bitboard, in three bands of three rows.
//!
//! In a band, a digit takes one triad (the three cells that a row shares with a box) in each row
//! and each box. So a table of the 512 sets of triads gives all the band's locked candidates and
//! hidden singles at once. Naked singles are counted for 27 cells at a time.

/// The 27 cells of a band, row by row.
const BAND: u32 = (1 << 27) - 1;
const ROW: u32 = 0o777;
const COLUMN: u32 = 0o001_001_001;

/// Spreads a set of triads, with bit 3 x row + box, over their cells.
const fn cells_of(triads: usize) -> u32 {
    let mut cells = 0;
    let mut triad = 0;
    while triad < 9 {
        cells |= ((triads >> triad & 1) as u32 * 7) << (3 * triad);
        triad += 1;
    }
    cells
}

/// For the triads that hold a candidate: the cells of those that may hold the digit, and of those
/// that must.
static TRIADS: [(u32, u32); 512] = {
    // The six ways to choose one triad in each row and each box.
    const MATCHINGS: [usize; 6] = [0o124, 0o142, 0o214, 0o241, 0o412, 0o421];
    let mut table = [(0, 0); 512];
    let mut triads = 0;
    while triads < 512 {
        let mut may = 0;
        let mut must = 0o777;
        let mut index = 0;
        while index < MATCHINGS.len() {
            if triads & MATCHINGS[index] == MATCHINGS[index] {
                may |= MATCHINGS[index];
                must &= MATCHINGS[index];
            }
            index += 1;
        }
        table[triads] = (cells_of(may), cells_of(must));
        triads += 1;
    }
    table
};

/// For a row of a band, the boxes in which it has a cell.
static BOXES: [u8; 512] = {
    let mut table = [0; 512];
    let mut row = 0;
    while row < 512 {
        table[row] =
            (row & 0o7 != 0) as u8 | ((row & 0o70 != 0) as u8) << 1 | ((row >= 0o100) as u8) << 2;
        row += 1;
    }
    table
};

/// For a set of columns, the cells of those that are alone in their box.
static LONE_COLUMNS: [u32; 512] = {
    let mut table = [0; 512];
    let mut index = 0;
    while index < 3 * 512 {
        let columns = index / 3;
        let in_box = (index / 3) as u32 & 7 << (index % 3 * 3);
        if in_box.is_power_of_two() {
            table[columns] |= in_box * COLUMN;
        }
        index += 1;
    }
    table
};

/// For each cell, those in its row, its column and its box.
static PEERS: [u128; 81] = {
    let mut table = [0; 81];
    let mut pair = 0;
    while pair < 81 * 81 {
        let a = pair / 81;
        let b = pair % 81;
        if a / 9 == b / 9 || a % 9 == b % 9 || a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3 {
            table[a] |= 1 << b;
        }
        pair += 1;
    }
    table
};

/// Three bands as one set of 81 cells.
fn whole(bands: [u32; 3]) -> u128 {
    bands.iter().rev().fold(0, |all, &band| all << 27 | u128::from(band))
}

fn cells(mut set: u128) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as u8)?;
        set &= set - 1;
        Some(cell)
    })
}

/// A grid with all that follows from singles and locked candidates filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bitboards {
    /// For each band and digit, the cells that hold the digit or may yet.
    candidates: [[u32; 9]; 3],
    /// For each band, the cells that are not filled.
    open: [u32; 3],
}

impl Bitboards {
    /// From the cells row by row, with 0 for a blank. `None` is a contradiction, here and below.
    pub(crate) fn of(cells: &[u8; 81]) -> Option<Self> {
        let mut boards = Self { candidates: [[0; 9]; 3], open: [BAND; 3] };
        for (band, cells) in cells.chunks(27).enumerate() {
            let mut places = [0_u32; 16];
            for (cell, &digit) in cells.iter().enumerate() {
                places[usize::from(digit & 15)] |= 1 << cell;
            }
            boards.candidates[band] = std::array::from_fn(|digit| {
                let given = places[digit + 1];
                let rows =
                    [ROW, ROW << 9, ROW << 18].map(|row| if given & row == 0 { row } else { 0 });
                given | places[0] & (rows[0] | rows[1] | rows[2])
            });
        }
        boards.propagate([[u32::MAX; 9]; 3])
    }

    pub(crate) fn is_full(&self) -> bool {
        self.open == [0; 3]
    }

    /// The grid with this digit, from 1, in this cell.
    pub(crate) fn with(&self, cell: u8, digit: u8) -> Option<Self> {
        let mut boards = *self;
        boards.place(usize::from(cell / 27), usize::from(digit - 1), u32::from(cell % 27))?;
        boards.propagate(self.candidates)
    }

    /// The digits that a cell may hold, as bits 1 to 9.
    pub(crate) fn digits(&self, cell: u8) -> u16 {
        let boards = self.candidates[usize::from(cell / 27)].iter().rev();
        boards.fold(0, |digits, board| (digits | (board >> (cell % 27)) as u16 & 1) << 1)
    }

    /// The digit in each cell of a full grid.
    pub(crate) fn solution(&self) -> [u8; 81] {
        let mut grid = [0; 81];
        for digit in 0..9 {
            let places = whole(self.candidates.map(|band| band[digit]));
            cells(places).for_each(|cell| grid[usize::from(cell)] = digit as u8 + 1);
        }
        grid
    }

    /// The open cell to guess in: one with the fewest candidates and, if that is two, with the most
    /// open cells around it.
    pub(crate) fn tightest_cell(&self) -> Option<u8> {
        let pairs = [0, 1, 2].map(|band| self.open[band] & !self.tally(band)[2]);
        let open = whole(self.open);
        let open_peers = |&cell: &u8| (open & PEERS[usize::from(cell)]).count_ones();
        let fewest = || cells(open).min_by_key(|&cell| self.digits(cell).count_ones());
        cells(whole(pairs)).max_by_key(open_peers).or_else(fewest)
    }

    /// Clears the rest of the cell's row. [`lock`](Self::lock) then sees a hidden single.
    #[inline(always)]
    fn place(&mut self, band: usize, digit: usize, cell: u32) -> Option<()> {
        let board = &mut self.candidates[band][digit];
        *board &= !(ROW << (cell / 9 * 9)) | 1 << cell;
        (*board >> cell & 1 == 1).then_some(())
    }

    /// Goes on to a fixed point. `locked` is each bitboard as it was when it was last locked.
    fn propagate(mut self, mut locked: [[u32; 9]; 3]) -> Option<Self> {
        loop {
            let mut is_settled = true;
            for (band, locked) in locked.iter_mut().enumerate() {
                let mut changed = 0_u32;
                for (digit, &before) in locked.iter().enumerate() {
                    changed |= u32::from(self.candidates[band][digit] != before) << digit;
                }
                while changed != 0 {
                    let digit = changed.trailing_zeros() as usize;
                    changed &= changed - 1;
                    locked[digit] = self.lock(band, digit)?;
                    is_settled = false;
                }
            }
            if !self.place_naked_singles()? && is_settled {
                return Some(self);
            }
        }
    }

    /// Applies locked candidates and hidden singles to one bitboard, and returns it.
    #[inline(always)]
    fn lock(&mut self, band: usize, digit: usize) -> Option<u32> {
        let board = self.candidates[band][digit];
        let boxes = |row: u32| usize::from(BOXES[(board >> (9 * row) & ROW) as usize]) << (3 * row);
        let (may, must) = TRIADS[(boxes(0) | boxes(1) | boxes(2)) & 0o777];
        let board = board & may;
        let lone = LONE_COLUMNS[((board | board >> 9 | board >> 18) & ROW) as usize];
        let filled = board & must & lone;
        self.candidates[(band + 1) % 3][digit] &= !lone;
        self.candidates[(band + 2) % 3][digit] &= !lone;
        self.candidates[band].iter_mut().for_each(|other| *other &= !filled);
        self.open[band] &= !filled;
        self.candidates[band][digit] = board;
        (board != 0).then_some(board)
    }

    /// The cells of a band with at least one, two and three candidates.
    #[inline(always)]
    fn tally(&self, band: usize) -> [u32; 3] {
        self.candidates[band].iter().fold([0; 3], |[once, twice, thrice], board| {
            [once | board, twice | once & board, thrice | twice & board]
        })
    }

    /// Fills each cell that has one candidate left. Returns whether there were any.
    #[inline(always)]
    fn place_naked_singles(&mut self) -> Option<bool> {
        let mut is_any = false;
        for band in 0..3 {
            let [once, twice, _] = self.tally(band);
            if once != BAND {
                return None;
            }
            let mut singles = self.open[band] & !twice;
            is_any |= singles != 0;
            // Each plane has the cells whose digit, from 0, has one bit set: 8, 4, 2 and 1 in turn.
            let [_, b, c, d, e, f, g, h, i] = self.candidates[band];
            let planes = [i, e | f | g | h, c | d | g | h, b | d | f | h];
            while singles != 0 {
                let cell = singles.trailing_zeros();
                singles &= singles - 1;
                let digit = planes.iter().fold(0, |digit, plane| digit << 1 | plane >> cell & 1);
                self.place(band, digit as usize, cell)?;
            }
        }
        Some(is_any)
    }
}
