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
    Ok(Additive::<N>::new(puzzle, sums))
}

/// What is known of each tile lies in separate arrays. As one record a tile, the fields would be a
/// power of two apart, and crowd each other out of the processor's cache.
struct Additive<const N: usize> {
    sums: [Sum<N>; 2],
    /// By tile, its group in each sum. A tile that is left over takes the last group, whose entry it
    /// never changes, so that a look-up needs no branch.
    groups: [[u8; 2]; 32],
    /// By tile and cell.
    digits: Box<[[Digits<N>; 32]; 32]>,
    /// By tile and cell, its distance home in each sum where it has no group. `None` if every tile
    /// has a group in both.
    left_over: Option<Box<[[[u8; 2]; 32]; 32]>>,
}

/// Each group, and its table.
type Sum<const N: usize> = [(Pattern, PatternDb<Pattern>); N];

/// What a tile in a cell adds to each entry of each sum. Adding to all is quicker than choosing one.
/// Aligned, so that it does not span two cache lines.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Digits<const N: usize>([[u32; N]; 2]);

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

impl<const N: usize> Terms<N> {
    /// Reads one group's table, and returns what its sum gains or loses, modulo 2^16.
    #[inline(always)]
    fn read(&mut self, sum: usize, group: usize, table: &PatternDb<Pattern>) -> u16 {
        let new = table.distances()[self.entries[sum][group] as usize];
        u16::from(new).wrapping_sub(mem::replace(&mut self.distances[sum][group], new).into())
    }
}

impl<const N: usize> Additive<N> {
    fn new<W: Word>(puzzle: &Tiles<W>, sums: [Sum<N>; 2]) -> Self {
        let homes = puzzle.cells_of(&puzzle.goal);
        let mut groups = [[N.saturating_sub(1) as u8; 2]; 32];
        let mut digits = Box::new([[Digits([[0; N]; 2]); 32]; 32]);
        let mut left_over = None;
        for tile in 1..usize::from(puzzle.frame.cells()) {
            for (sum, tables) in sums.iter().enumerate() {
                let found = tables.iter().enumerate().find_map(|(group, (pattern, _))| {
                    pattern.digits(tile as u8).map(|by_cell| (group, by_cell))
                });
                if let Some((group, by_cell)) = found {
                    groups[tile][sum] = group as u8;
                    for (cell, digit) in by_cell.into_iter().enumerate() {
                        digits[tile][cell].0[sum][group] = digit;
                    }
                } else {
                    let to_home = left_over.get_or_insert_with(|| Box::new([[[0; 2]; 32]; 32]));
                    for (cell, distances) in to_home[tile].iter_mut().enumerate() {
                        distances[sum] = puzzle.frame.distance(cell as u8, homes[tile]);
                    }
                }
            }
        }
        Self { sums, groups, digits, left_over }
    }

    /// The group to read in one sum after `tile` has moved, and its table. `None` only if `N` is 0.
    #[inline(always)]
    fn group_of(&self, tile: u8, sum: usize) -> Option<(usize, &PatternDb<Pattern>)> {
        let group = usize::from(self.groups[usize::from(tile % 32)][sum]);
        self.sums[sum].get(group).map(|(_, table)| (group, table))
    }
}

impl<W: Word, const N: usize> Heuristic<Tiles<W>> for Additive<N> {
    type Memo = Terms<N>;

    fn estimate(&self, _: &Tiles<W>, board: &Board<W>) -> (u64, Terms<N>) {
        let mut terms = Terms { entries: [[0; N]; 2], distances: [[0; N]; 2], totals: [0; 2] };
        // Cells beyond the board read as blanks.
        for cell in 0..W::CELLS {
            let tile = usize::from(board.tile(cell as u8));
            let digits = self.digits[tile][cell].0.as_flattened();
            for (entry, digit) in terms.entries.as_flattened_mut().iter_mut().zip(digits) {
                *entry += digit;
            }
            let to_home = self.left_over.as_ref().map_or([0; 2], |it| it[tile][cell]);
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
        let [tile, from, to] = [slide.tile, slide.from, slide.to].map(|it| usize::from(it % 32));
        let [old, new] = [from, to].map(|cell| self.digits[tile][cell].0.as_flattened());
        for (place, entry) in memo.entries.as_flattened_mut().iter_mut().enumerate() {
            *entry = *entry - old[place] + new[place];
        }
        if let Some(to_home) = &self.left_over {
            let [old, new] = [from, to].map(|cell| to_home[tile][cell]);
            for (sum, total) in memo.totals.iter_mut().enumerate() {
                *total = *total - u16::from(old[sum]) + u16::from(new[sum]);
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, memo: &Self::Memo, slide: &Slide) {
        for sum in 0..2 {
            if let Some((group, table)) = self.group_of(slide.tile, sum) {
                table.prefetch_entry(memo.entries[sum][group]);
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
        let mut total = |sum: usize| {
            let group = self.group_of(slide.tile, sum);
            let change = group.map_or(0, |(group, table)| memo.read(sum, group, table));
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
