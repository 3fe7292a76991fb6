//! Three bitmasks say which columns of the next row are attacked: from above, and along each
//! diagonal. The next row's masks are a shift away, so a state is a few words and nothing is undone.

use tremaux::{Shape, StateSpace};

/// N queens, to be placed a row at a time so that none attacks another. A move is the column in
/// the next row, from 0.
///
/// `WORDS` is 1 for up to 16 queens, and 4 for up to 32.
#[derive(Clone, Debug)]
pub struct Queens<const WORDS: usize = 1> {
    /// A bit for each column.
    all: u32,
}

/// The queens in the first few rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rows<const WORDS: usize = 1> {
    /// The columns that have no queen.
    open: u32,
    leftward: u32,
    rightward: u32,
    /// Each queen's column, the newest lowest. The masks alone do not tell all placements apart.
    history: [u64; WORDS],
}

impl<const WORDS: usize> Queens<WORDS> {
    const COLUMN_BITS: usize = if WORDS == 1 { 4 } else { 8 };

    /// The puzzle with `n` queens. Returns `None` if that is zero, or too many for `WORDS`.
    #[must_use]
    pub fn new(n: usize) -> Option<Self> {
        let most = (64 * WORDS / Self::COLUMN_BITS).min(32);
        (1..=most).contains(&n).then(|| Self { all: u32::MAX >> (32 - n) })
    }

    pub(crate) fn side(&self) -> usize {
        self.all.count_ones() as usize
    }

    /// Each queen's column, from the top row down.
    pub(crate) fn columns(&self, rows: &Rows<WORDS>) -> Vec<u16> {
        let column = |age: usize| {
            let bit = age * Self::COLUMN_BITS;
            (rows.history[bit / 64] >> (bit % 64)) as u16 % (1 << Self::COLUMN_BITS)
        };
        (0..(self.all ^ rows.open).count_ones() as usize).rev().map(column).collect()
    }
}

impl<const WORDS: usize> StateSpace for Queens<WORDS> {
    type State = Rows<WORDS>;
    type Move = u16;

    fn start(&self) -> Rows<WORDS> {
        Rows { open: self.all, leftward: 0, rightward: 0, history: [0; WORDS] }
    }

    #[inline(always)]
    fn is_goal(&self, rows: &Rows<WORDS>) -> bool {
        rows.open == 0
    }

    #[inline(always)]
    fn successors(&self, rows: &Rows<WORDS>, mut emit: impl FnMut(u16, Rows<WORDS>)) {
        let Rows { open, leftward, rightward, history } = *rows;
        let carry = |word: usize| {
            word.checked_sub(1).map_or(0, |at| history[at] >> (64 - Self::COLUMN_BITS))
        };
        let aged: [_; WORDS] =
            std::array::from_fn(|word| history[word] << Self::COLUMN_BITS | carry(word));
        let mut safe = open & !(leftward | rightward);
        while safe != 0 {
            let column = safe.trailing_zeros();
            let bit = safe & safe.wrapping_neg();
            safe ^= bit;
            let mut history = aged;
            history[0] |= u64::from(column);
            let leftward = (leftward | bit) >> 1;
            let rightward = (rightward | bit) << 1;
            emit(column as u16, Rows { open: open ^ bit, leftward, rightward, history });
        }
    }

    /// The next row has no safe square.
    #[inline(always)]
    fn is_dead_end(&self, rows: &Rows<WORDS>) -> bool {
        rows.open & !(rows.leftward | rows.rightward) == 0 && rows.open != 0
    }

    fn shape(&self) -> Shape {
        Shape::Tree
    }

    fn solution_length(&self) -> Option<usize> {
        Some(self.side())
    }
}
