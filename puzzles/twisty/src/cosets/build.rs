//! Builds a table breadth-first, in the table's own memory.
//!
//! A turn takes all of a row's cosets to one other row, which fits in the processor's cache. So the
//! work goes row by row, and waits for memory far less than a search of the same cosets would.

use std::{
    array::from_fn,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

use tremaux::{
    StopReason,
    heuristic::{Passes, prefetch},
};

use super::{
    coordinates::FlipMoves,
    coset::Edges,
    cubies::Cubies,
    layout::{ENTRIES_PER_BLOCK, ENTRIES_PER_WORD, Layout, ROWS},
    turns::turns_in,
};
use crate::{
    cube::numbering::{SYMMETRIES, TURNS},
    moves::Metric,
};

/// While the table is built, an entry is 0 in an earlier layer, 1 in the layer that is expanded, 2 in
/// the next, and 3 if it is not reached yet. When building stops, those are the finished entries.
pub(super) const ALL_UNREACHED: u8 = 0xFF;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;
/// The layer with which one entry in this many is reached is the last to be expanded. Later layers
/// would take several times as long, and tell few more cosets apart.
const ENTRIES_PER_REACHED: u64 = 8;
/// A row's layer is listed in parts of this many words, so that the list stays in the cache.
const WORDS_PER_PART: usize = 256;
const CACHE_LINE: usize = 64;

struct Builder<'a> {
    layout: &'a Layout,
    turns: Vec<usize>,
    /// By turn and then symmetry, where the two move the flips.
    flip_moves: Vec<[FlipMoves; SYMMETRIES]>,
    rows: Vec<Mutex<&'a mut [u8]>>,
}

/// Some of a row's layer.
#[derive(Default)]
struct Part {
    /// Each slice, with its places in `flips`.
    slices: Vec<(u16, Range<usize>)>,
    flips: Vec<u16>,
}

/// Where a turn takes a row, with a symmetry that then makes its corners that row's.
struct Target {
    turn: usize,
    row: usize,
    symmetry: usize,
}

/// `table` begins as [`ALL_UNREACHED`].
pub(super) fn build(
    layout: &Layout,
    metric: Metric,
    table: &mut [u8],
    passes: &mut Passes<'_>,
) -> Result<(), StopReason> {
    let detail = layout.detail;
    let solved = layout.address(&layout.coordinates.projection.cosets(&Cubies::SOLVED, false)[0]);
    reach(&mut table[solved.byte()..], solved.shift() as usize / 2);

    let (base, rows) = table.split_last_mut().expect("a table is not empty");
    let builder = Builder {
        layout,
        turns: turns_in(metric).collect(),
        flip_moves: (0..TURNS)
            .map(|turn| from_fn(|symmetry| flip_moves(layout, turn, symmetry)))
            .collect(),
        rows: rows.chunks_mut(detail.row_bytes()).map(Mutex::new).collect(),
    };
    let entries = ROWS as u64 * detail.entries_per_row() as u64;
    let mut reached = 0;
    let mut depth = 0;
    loop {
        reached += passes.run(ROWS, &|row| builder.advance(row, depth))?;
        passes.run(ROWS, &|row| {
            builder.expand(row);
            0
        })?;
        if reached * ENTRIES_PER_REACHED >= entries {
            *base = depth - 1;
            return Ok(());
        }
        depth += 1;
    }
}

fn flip_moves(layout: &Layout, turn: usize, symmetry: usize) -> FlipMoves {
    let coordinates = layout.coordinates;
    FlipMoves::new(|flips| {
        let turned = coordinates.after_turn.moved_flips(flips, turn);
        coordinates.after_symmetry.moved_flips(turned, symmetry)
    })
}

/// Puts an entry in the next layer, if it is in none yet.
#[inline(always)]
fn reach(row: &mut [u8], entry: usize) {
    let byte = &mut row[entry / 4];
    let low_bit = 1 << (entry % 4 * 2);
    *byte &= !(*byte >> 1 & low_bit);
}

/// The low bit of each entry of `word` that is in the layer.
fn in_layer(word: u64) -> u64 {
    word & !(word >> 1) & LOW_BITS
}

impl<'a> Builder<'a> {
    fn lock(&self, row: usize) -> MutexGuard<'_, &'a mut [u8]> {
        self.rows[row].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a row's next layer, which is at `depth`, the one to expand, and returns its size. The
    /// layer before it is then known only by its blocks.
    fn advance(&self, row: usize, depth: u8) -> u64 {
        let mut row = self.lock(row);
        let (entries, blocks) = row.split_at_mut(self.layout.detail.entry_bytes());
        let mut size = 0;
        for (index, bytes) in entries.as_chunks_mut().0.iter_mut().enumerate() {
            let word = u64::from_le_bytes(*bytes);
            if word == u64::MAX {
                continue;
            }
            let layer = in_layer(word);
            let next = word >> 1 & !word & LOW_BITS;
            if layer != 0 {
                let least = &mut blocks[index * ENTRIES_PER_WORD / ENTRIES_PER_BLOCK];
                *least = (depth - 1).min(*least);
            }
            size += u64::from(next.count_ones());
            *bytes = (word - layer - next).to_le_bytes();
        }
        size
    }

    /// Reaches the neighbours of a row's layer.
    fn expand(&self, row: usize) {
        let words = self.layout.detail.entry_bytes() / 8;
        let mut part = Part::default();
        let mut targets = None;
        let mut neighbours = Vec::new();
        for first_word in (0..words).step_by(WORDS_PER_PART) {
            self.list_layer(row, first_word..words.min(first_word + WORDS_PER_PART), &mut part);
            if part.flips.is_empty() {
                continue;
            }
            for target in targets.get_or_insert_with(|| self.targets(row)) {
                let row = &mut **self.lock(target.row);
                self.list_neighbours(&part, target, row, &mut neighbours);
                neighbours.iter().for_each(|&entry| reach(row, entry as usize));
            }
        }
    }

    fn list_layer(&self, row: usize, words: Range<usize>, part: &mut Part) {
        let row = self.lock(row);
        let flip_bits = self.layout.detail.flip_bits();
        part.slices.clear();
        part.flips.clear();
        for (index, &bytes) in words.clone().zip(&row.as_chunks().0[words]) {
            let mut found = in_layer(u64::from_le_bytes(bytes));
            while found != 0 {
                let entry = index * ENTRIES_PER_WORD + found.trailing_zeros() as usize / 2;
                let slice = entry >> flip_bits;
                part.push(slice as u16, self.layout.watched[slice].unpack(entry));
                found &= found - 1;
            }
        }
    }

    /// Lists where `target` takes each of a part's cosets, and starts to load those entries.
    #[inline(never)]
    fn list_neighbours(&self, part: &Part, target: &Target, row: &[u8], entries: &mut Vec<u32>) {
        let &Target { turn, symmetry, .. } = target;
        let coordinates = self.layout.coordinates;
        let flip_moves = &self.flip_moves[turn][symmetry];
        let slice_bytes = (1 << self.layout.detail.flip_bits()) / 4;
        entries.clear();
        for (slice, places) in &part.slices {
            let turned = coordinates.after_turn.edges(&Edges { flips: 0, slice: *slice }, turn);
            let unflipped = coordinates.after_symmetry.edges(&turned, symmetry);
            let first_entry = self.layout.first_entry(unflipped.slice);
            for offset in (0..=slice_bytes).step_by(CACHE_LINE) {
                prefetch(row, first_entry / 4 + offset);
            }
            let watched = self.layout.watched[usize::from(unflipped.slice)];
            let entry =
                |&flips: &u16| first_entry + watched.pack(flip_moves.of(flips) ^ unflipped.flips);
            entries.extend(part.flips[places.clone()].iter().map(|flips| entry(flips) as u32));
        }
    }

    /// Corners that are symmetric in themselves have several targets for one turn, since a search
    /// may come to their row by any of those symmetries.
    fn targets(&self, row: usize) -> Vec<Target> {
        let coordinates = self.layout.coordinates;
        let representatives = &coordinates.classes.representatives;
        let mut targets = Vec::new();
        for &turn in &self.turns {
            let turned = coordinates.after_turn.corners(&representatives[row], turn);
            let row = usize::from(coordinates.classes.of(&turned).number);
            for symmetry in 0..SYMMETRIES {
                if coordinates.after_symmetry.corners(&turned, symmetry) == representatives[row] {
                    targets.push(Target { turn, row, symmetry });
                }
            }
        }
        targets
    }
}

impl Part {
    fn push(&mut self, slice: u16, flips: u16) {
        let place = self.flips.len();
        match self.slices.last_mut() {
            Some((last, places)) if *last == slice => places.end += 1,
            _ => self.slices.push((slice, place..place + 1)),
        }
        self.flips.push(flips);
    }
}
