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
    let sums = [built(puzzle, straight, tables)?, built(puzzle, crossed, tables)?];
    let shares =
        array::from_fn(|tile| sums.each_ref().map(|sum| Share::new(puzzle, sum, tile as u8)));
    Ok(Additive::<N> { shares: Box::new(shares), sums })
}

struct Additive<const N: usize> {
    sums: [Sum<N>; 2],
    /// By tile, its part in each sum.
    shares: Box<[[Share<N>; 2]; 32]>,
}

/// Each group, and its table.
type Sum<const N: usize> = [(Pattern, PatternDb<Pattern>); N];

/// One tile's part in a sum.
struct Share<const N: usize> {
    /// By cell, what the tile adds to its group's entry.
    digits: [u32; 32],
    /// By cell, its distance home if it has no group.
    distances: [u8; 32],
    /// For a tile with no group, the first.
    group: usize,
    /// All ones for its group. Masking changes one entry without a store that a load must wait for.
    mask: [u32; N],
    /// That group's table again, a load nearer.
    table: PatternDb<Pattern>,
}

/// Each group's entry, and the sum.
#[derive(Clone, Copy)]
struct Terms<const N: usize> {
    entries: [u32; N],
    total: u32,
}

fn built<W: Word, const N: usize>(
    puzzle: &Tiles<W>,
    mut patterns: Vec<Pattern>,
    tables: &Tables,
) -> Result<Sum<N>, StopReason> {
    patterns.resize_with(N, || Pattern::new(puzzle, &[]));
    let built = patterns
        .into_iter()
        .map(|pattern| Ok((pattern.clone(), tables.pattern_db::<Tiles<W>, _>(pattern)?)));
    Ok(built.collect::<Result<Vec<_>, StopReason>>()?.try_into().expect("there are N patterns"))
}

impl<const N: usize> Share<N> {
    fn new<W: Word>(puzzle: &Tiles<W>, sum: &Sum<N>, tile: u8) -> Self {
        let chosen = (0..N).find_map(|it| Some((it, sum[it].0.digits(tile)?)));
        let (group, digits) = chosen.unwrap_or_default();
        let home = puzzle.cells_of(&puzzle.goal)[usize::from(tile)];
        let distances = array::from_fn(|cell| match chosen {
            None if tile != 0 => puzzle.frame.distance(cell as u8, home),
            _ => 0,
        });
        let mask = array::from_fn(|it| if it == group { !0 } else { 0 });
        Self { digits, distances, group, mask, table: sum[group].1.clone() }
    }

    #[inline(always)]
    fn entry_after(&self, terms: &Terms<N>, slide: &Slide) -> u32 {
        let [from, to] = [slide.from, slide.to].map(|cell| self.digits[usize::from(cell % 32)]);
        terms.entries[self.group % N] - from + to
    }

    #[inline(always)]
    fn after(&self, terms: &Terms<N>, slide: &Slide, new: u32) -> Terms<N> {
        let [from, to] = [slide.from, slide.to].map(|cell| self.distances[usize::from(cell % 32)]);
        let (table, old) = (self.table.distances(), terms.entries[self.group % N]);
        let gained = u32::from(table[new as usize]) + u32::from(to);
        Terms {
            entries: array::from_fn(|it| terms.entries[it] ^ ((old ^ new) & self.mask[it])),
            total: terms.total + gained - u32::from(table[old as usize]) - u32::from(from),
        }
    }
}

impl<const N: usize> Additive<N> {
    #[inline(always)]
    fn shares_of(&self, tile: u8) -> &[Share<N>; 2] {
        &self.shares[usize::from(tile % 32)]
    }

    fn terms<W: Word>(&self, sum: usize, board: &Board<W>) -> Terms<N> {
        let mut terms = Terms { entries: [0; N], total: 0 };
        // Cells beyond the board read as blanks.
        for cell in 0..W::CELLS {
            let share = &self.shares_of(board.tile(cell as u8))[sum];
            terms.entries[share.group] += share.digits[cell];
            terms.total += u32::from(share.distances[cell]);
        }
        for ((_, table), entry) in self.sums[sum].iter().zip(terms.entries) {
            terms.total += u32::from(table.distances()[entry as usize]);
        }
        terms
    }
}

impl<W: Word, const N: usize> Heuristic<Tiles<W>> for Additive<N> {
    type Memo = [Terms<N>; 2];

    fn estimate(&self, _: &Tiles<W>, board: &Board<W>) -> (u64, Self::Memo) {
        let terms = [self.terms(0, board), self.terms(1, board)];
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
        let [first, second] = self.shares_of(slide.tile);
        u64::from(second.entry_after(&memo[1], slide)) << 32
            | u64::from(first.entry_after(&memo[0], slide))
    }

    #[inline(always)]
    fn prefetch(&self, slide: &Slide, entries: u64) {
        let [first, second] = self.shares_of(slide.tile);
        first.table.prefetch_entry(entries as u32);
        second.table.prefetch_entry((entries >> 32) as u32);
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
        let [first, second] = self.shares_of(slide.tile);
        let first = first.after(&memo[0], slide, entries as u32);
        let second = second.after(&memo[1], slide, (entries >> 32) as u32);
        (first.total.max(second.total).into(), [first, second])
    }

    fn audit(&self, puzzle: &Tiles<W>, board: &Board<W>) -> Option<Result<(), String>> {
        let tables = self.sums.as_flattened().iter();
        tables.filter_map(|(_, table)| table.audit(puzzle, board)).reduce(Result::and)
    }
}
