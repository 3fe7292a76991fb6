//! Additive pattern databases. The tiles are split into groups, each with its own table, and any
//! that are left over count their distance home. This is done in two ways, and the larger sum wins.
//!
//! A slide changes one entry of each sum, so an update reads only those two tables.

use std::array;

use tremaux::{
    Heuristic, StopReason,
    heuristic::{PatternDb, Tables},
};

use super::{
    Board, Slide, Tiles, Word, partition,
    pattern::{MOST_TILES, Pattern},
};

/// Tables of fewer tiles gain too little over their distances.
const LEAST_TILES: usize = 4;

/// Sums of up to `N` tables, as large as `tables` can [afford](Tables::afford).
///
/// # Errors
/// If a limit stops a table from being built.
pub fn pattern_databases<W: Word, const N: usize>(
    puzzle: &Tiles<W>,
    tables: &Tables,
) -> Result<impl Heuristic<Tiles<W>, Memo: Send + Sync> + Sync + use<W, N>, StopReason> {
    let patterns = |size, is_crossed| {
        let groups = partition::groups(&puzzle.frame, puzzle.goal.blank(), size, is_crossed);
        groups.iter().take(N).map(|group| Pattern::new(puzzle, group)).collect::<Vec<_>>()
    };
    // Two groups at least: a table of all the tiles would be the whole search.
    let most = usize::from(puzzle.frame.cells() / 2).min(MOST_TILES);
    let [straight, crossed] = (LEAST_TILES.min(most)..=most)
        .rev()
        .map(|size| [false, true].map(|is_crossed| patterns(size, is_crossed)))
        .find(|both| tables.afford::<Tiles<W>, _>(&both.concat()))
        .unwrap_or_default();
    Ok(Additive::<N>([Sum::new(puzzle, straight, tables)?, Sum::new(puzzle, crossed, tables)?]))
}

struct Additive<const N: usize>([Sum<N>; 2]);

struct Sum<const N: usize> {
    /// By tile.
    shares: [Share<N>; 32],
    tables: [PatternDb<Pattern>; N],
}

/// One tile's part in a sum.
struct Share<const N: usize> {
    /// By cell, what the tile adds to its group's entry.
    digits: [u32; 32],
    /// By cell, its distance home if it has no group.
    distances: [u8; 32],
    group: usize,
    /// All ones for its group. Masking changes one entry without a store that a load must wait for.
    mask: [u32; N],
}

/// Each group's entry, and the sum.
#[derive(Clone, Copy)]
struct Terms<const N: usize> {
    entries: [u32; N],
    total: u32,
}

impl<const N: usize> Sum<N> {
    fn new<W: Word>(
        puzzle: &Tiles<W>,
        mut patterns: Vec<Pattern>,
        tables: &Tables,
    ) -> Result<Self, StopReason> {
        patterns.resize_with(N, || Pattern::new(puzzle, &[]));
        let homes = puzzle.cells_of(&puzzle.goal);
        let shares = array::from_fn(|tile| {
            let chosen = (0..N).find_map(|it| Some((it, patterns[it].digits(tile as u8)?)));
            let (group, digits) = chosen.unwrap_or_default();
            let distances = array::from_fn(|cell| match chosen {
                None if tile != 0 => puzzle.frame.distance(cell as u8, homes[tile]),
                _ => 0,
            });
            let mask = array::from_fn(|it| if it == group { !0 } else { 0 });
            Share { digits, distances, group, mask }
        });
        let built = patterns.into_iter().map(|pattern| tables.pattern_db::<Tiles<W>, _>(pattern));
        let built = built.collect::<Result<Vec<_>, _>>()?;
        Ok(Self { shares, tables: built.try_into().expect("there are N patterns") })
    }

    fn of<W: Word>(&self, board: &Board<W>) -> Terms<N> {
        let mut terms = Terms { entries: [0; N], total: 0 };
        // Cells beyond the board read as blanks.
        for cell in 0..W::CELLS {
            let share = &self.shares[usize::from(board.tile(cell as u8))];
            terms.entries[share.group] += share.digits[cell];
            terms.total += u32::from(share.distances[cell]);
        }
        for (table, entry) in self.tables.iter().zip(terms.entries) {
            terms.total += u32::from(table.distances()[entry as usize]);
        }
        terms
    }

    /// The table whose entry a slide changes, or for a tile with no group, the first.
    #[inline(always)]
    fn table_of(&self, slide: &Slide) -> &PatternDb<Pattern> {
        &self.tables[self.shares[usize::from(slide.tile % 32)].group % N]
    }

    #[inline(always)]
    fn entry_after(&self, terms: &Terms<N>, slide: &Slide) -> u32 {
        let share = &self.shares[usize::from(slide.tile % 32)];
        let [from, to] = [slide.from, slide.to].map(|cell| share.digits[usize::from(cell % 32)]);
        terms.entries[share.group % N] - from + to
    }

    #[inline(always)]
    fn after(&self, terms: &Terms<N>, slide: &Slide, new: u32) -> Terms<N> {
        let share = &self.shares[usize::from(slide.tile % 32)];
        let [from, to] = [slide.from, slide.to].map(|cell| share.distances[usize::from(cell % 32)]);
        let (table, old) =
            (self.tables[share.group % N].distances(), terms.entries[share.group % N]);
        let gained = u32::from(table[new as usize]) + u32::from(to);
        Terms {
            entries: array::from_fn(|it| terms.entries[it] ^ ((old ^ new) & share.mask[it])),
            total: terms.total + gained - u32::from(table[old as usize]) - u32::from(from),
        }
    }
}

impl<W: Word, const N: usize> Heuristic<Tiles<W>> for Additive<N> {
    type Memo = [Terms<N>; 2];

    fn estimate(&self, _: &Tiles<W>, board: &Board<W>) -> (u64, Self::Memo) {
        let terms = [self.0[0].of(board), self.0[1].of(board)];
        (terms[0].total.max(terms[1].total).into(), terms)
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &Tiles<W>,
        memo: &Self::Memo,
        slide: &Slide,
        board: &Board<W>,
    ) -> (u64, Self::Memo) {
        let entries = self.locate(puzzle, memo, slide, board);
        self.update_prefetched(puzzle, memo, slide, board, u64::MAX, entries)
    }

    fn is_incremental(&self) -> bool {
        true
    }

    #[inline(always)]
    fn prefetches(&self) -> bool {
        true
    }

    #[inline(always)]
    fn locate(&self, _: &Tiles<W>, memo: &Self::Memo, slide: &Slide, _: &Board<W>) -> u64 {
        let low = self.0[0].entry_after(&memo[0], slide);
        u64::from(self.0[1].entry_after(&memo[1], slide)) << 32 | u64::from(low)
    }

    #[inline(always)]
    fn prefetch(&self, slide: &Slide, entries: u64) {
        self.0[0].table_of(slide).prefetch_entry(entries as u32);
        self.0[1].table_of(slide).prefetch_entry((entries >> 32) as u32);
    }

    #[inline(always)]
    fn update_prefetched(
        &self,
        _: &Tiles<W>,
        memo: &Self::Memo,
        slide: &Slide,
        _: &Board<W>,
        _: u64,
        entries: u64,
    ) -> (u64, Self::Memo) {
        let first = self.0[0].after(&memo[0], slide, entries as u32);
        let second = self.0[1].after(&memo[1], slide, (entries >> 32) as u32);
        (first.total.max(second.total).into(), [first, second])
    }

    fn audit(&self, puzzle: &Tiles<W>, board: &Board<W>) -> Option<Result<(), String>> {
        let tables = self.0.iter().flat_map(|sum| &sum.tables);
        tables.filter_map(|table| table.audit(puzzle, board)).reduce(Result::and)
    }
}
