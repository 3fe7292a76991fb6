//! Additive pattern databases. The tiles are split into groups, each with its own table, and any
//! that are left over count their distance home. This is done in two ways, and the larger sum wins.
//!
//! A slide changes one entry of each sum, so an update reads only those two tables.

use std::{array, mem};

use tremaux::{
    Heuristic, StopReason,
    heuristic::{PatternDb, Tables},
};

use crate::{
    Board, Slide, Tiles, Word, partition,
    pattern::{MOST_TILES, Pattern},
};

/// Tables of fewer tiles gain too little over their distances.
const LEAST_TILES: usize = 4;

/// Sums of up to `N` tables, the largest that are [worth building](Tables::afford).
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
    let sums = [make_sum(puzzle, straight, tables)?, make_sum(puzzle, crossed, tables)?];
    let shares = (0..32).map(|tile| Share::new(puzzle, &sums, tile)).collect::<Box<_>>();
    Ok(Additive::<N> { shares: shares.try_into().ok().expect("there are 32 shares"), sums })
}

struct Additive<const N: usize> {
    sums: [Sum<N>; 2],
    /// By tile.
    shares: Box<[Share<N>; 32]>,
}

/// Each group, and its table.
type Sum<const N: usize> = [(Pattern, PatternDb<Pattern>); N];

/// One tile's part in each sum. Aligned, so that no cell's digits span two cache lines.
#[repr(C, align(64))]
struct Share<const N: usize> {
    /// By cell, what the tile adds to each entry. Adding to all is quicker than choosing one.
    digits: [[[u32; N]; 2]; 32],
    /// Its group in each sum, with a handle on that group's table, which saves a load from memory.
    groups: [Option<(usize, PatternDb<Pattern>)>; 2],
    /// By cell, its distance home in each sum where it has no group. `None` if it has one in both.
    left_over: Option<[[u8; 2]; 32]>,
}

/// For each sum, its groups' entries and their distances, and its total.
#[derive(Clone, Copy)]
struct Terms<const N: usize> {
    entries: [[u32; N]; 2],
    distances: [[u8; N]; 2],
    totals: [u16; 2],
}

fn make_sum<W: Word, const N: usize>(
    puzzle: &Tiles<W>,
    mut patterns: Vec<Pattern>,
    tables: &Tables,
) -> Result<Sum<N>, StopReason> {
    patterns.resize_with(N, || Pattern::new(puzzle, &[]));
    let built = patterns.into_iter().map(|pattern| {
        // Only a copy is kept, which frees the slides that building has listed.
        let table = tables.pattern_db::<Tiles<W>, _>(pattern.clone())?.clone();
        Ok((pattern, table))
    });
    Ok(built.collect::<Result<Vec<_>, StopReason>>()?.try_into().expect("there are N patterns"))
}

impl<const N: usize> Share<N> {
    fn new<W: Word>(puzzle: &Tiles<W>, sums: &[Sum<N>; 2], tile: u8) -> Self {
        let digits = sums.each_ref().map(|sum| sum.each_ref().map(|(it, _)| it.digits(tile)));
        let groups = digits.map(|sum| sum.iter().position(Option::is_some));
        let home = puzzle.cells_of(&puzzle.goal)[usize::from(tile)];
        let to_home = array::from_fn(|cell| {
            groups.map(|group| group.map_or(puzzle.frame.distance(cell as u8, home), |_| 0))
        });
        let left_over = (tile != 0 && groups.contains(&None)).then_some(to_home);
        Self {
            digits: array::from_fn(|cell| {
                digits.map(|sum| sum.map(|it| it.map_or(0, |it| it[cell])))
            }),
            groups: array::from_fn(|sum| groups[sum].map(|it| (it, sums[sum][it].1.clone()))),
            left_over,
        }
    }
}

impl<const N: usize> Terms<N> {
    /// Changes the entries and totals as a tile's move does, but reads no table.
    #[inline(always)]
    fn shift(&mut self, share: &Share<N>, from: usize, to: usize) {
        let [old, new] = [from, to].map(|cell| share.digits[cell].as_flattened());
        for (place, entry) in self.entries.as_flattened_mut().iter_mut().enumerate() {
            *entry = *entry - old[place] + new[place];
        }
        if let Some(to_home) = &share.left_over {
            for (sum, total) in self.totals.iter_mut().enumerate() {
                *total = *total - u16::from(to_home[from][sum]) + u16::from(to_home[to][sum]);
            }
        }
    }

    /// Reads one group's table, and returns what its sum gains or loses, modulo 2^16.
    #[inline(always)]
    fn read(&mut self, sum: usize, group: usize, table: &PatternDb<Pattern>) -> u16 {
        let new = table.distances()[self.entries[sum][group] as usize];
        u16::from(new).wrapping_sub(mem::replace(&mut self.distances[sum][group], new).into())
    }
}

impl<const N: usize> Additive<N> {
    #[inline(always)]
    fn share_of(&self, tile: u8) -> &Share<N> {
        &self.shares[usize::from(tile % 32)]
    }
}

impl<W: Word, const N: usize> Heuristic<Tiles<W>> for Additive<N> {
    type Memo = Terms<N>;

    fn estimate(&self, _: &Tiles<W>, board: &Board<W>) -> (u64, Terms<N>) {
        let mut terms = Terms { entries: [[0; N]; 2], distances: [[0; N]; 2], totals: [0; 2] };
        // Cells beyond the board read as blanks.
        for cell in 0..W::CELLS {
            let share = self.share_of(board.tile(cell as u8));
            let digits = share.digits[cell].as_flattened();
            for (entry, digit) in terms.entries.as_flattened_mut().iter_mut().zip(digits) {
                *entry += digit;
            }
            let to_home = share.left_over.as_ref().map_or([0; 2], |it| it[cell]);
            terms.totals = array::from_fn(|sum| terms.totals[sum] + u16::from(to_home[sum]));
        }
        for (sum, groups) in self.sums.iter().enumerate() {
            for (group, (_, table)) in groups.iter().enumerate() {
                terms.totals[sum] += terms.read(sum, group, table);
            }
        }
        (terms.totals[0].max(terms.totals[1]).into(), terms)
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &Tiles<W>,
        memo: &Self::Memo,
        slide: &Slide,
        board: &Board<W>,
    ) -> (u64, Self::Memo) {
        let mut memo = *memo;
        self.locate(puzzle, &mut memo, slide, board);
        (self.look_up(puzzle, &mut memo, slide, board, u64::MAX), memo)
    }

    fn is_incremental(&self) -> bool {
        true
    }

    #[inline(always)]
    fn prefetches(&self) -> bool {
        true
    }

    #[inline(always)]
    fn locate(&self, _: &Tiles<W>, memo: &mut Self::Memo, slide: &Slide, _: &Board<W>) {
        let [from, to] = [slide.from, slide.to].map(|cell| usize::from(cell % 32));
        memo.shift(self.share_of(slide.tile), from, to);
    }

    #[inline(always)]
    fn prefetch(&self, memo: &Self::Memo, slide: &Slide) {
        for (sum, group) in self.share_of(slide.tile).groups.iter().enumerate() {
            if let Some((group, table)) = group {
                table.prefetch_entry(memo.entries[sum][*group]);
            }
        }
    }

    #[inline(always)]
    fn look_up(
        &self,
        _: &Tiles<W>,
        memo: &mut Self::Memo,
        slide: &Slide,
        _: &Board<W>,
        _: u64,
    ) -> u64 {
        let groups = &self.share_of(slide.tile).groups;
        let mut total = |sum: usize| {
            let change = groups[sum].as_ref().map_or(0, |(it, table)| memo.read(sum, *it, table));
            memo.totals[sum].wrapping_add(change)
        };
        let totals = [total(0), total(1)];
        memo.totals = totals;
        totals[0].max(totals[1]).into()
    }

    fn audit(&self, puzzle: &Tiles<W>, board: &Board<W>) -> Option<Result<(), String>> {
        let tables = self.sums.as_flattened().iter();
        tables.filter_map(|(_, table)| table.audit(puzzle, board)).reduce(Result::and)
    }
}
