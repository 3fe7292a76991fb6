//! Reads the tables for a state, and for the others that are just as far from the goal.
//!
//! Every entry that is read is a sum with a term for each cell and the piece in it. So eight
//! entries are worked out at once, by adding short vectors, and a move adds only what it changes.

use std::array;

use super::{
    board::{Board, Carry},
    pattern::Pattern,
    ranking::Ranking,
    sharing::{Shares, Sharing},
    symmetry::{Views, inverse},
};
use crate::{
    layout::Field,
    pdb::{Entries, distances::Distances, scale::Scale},
};

pub(crate) struct Lookup {
    fields: Vec<Field>,
    /// For each value, the number of its first piece. Pieces are numbered by kind, and those of one
    /// kind in the order of their cells.
    first_pieces: Vec<u8>,
    /// For each rule, what it moves. `None` if some pieces are alike, since a move may renumber them.
    carries: Option<Vec<Box<[Carry]>>>,
    /// There is at least one. A search keeps the entries of the first from move to move.
    blocks: Vec<Block>,
    /// A move can change the dual state a great deal, so the estimate is then not consistent.
    pub(crate) reads_duals: bool,
    scale: Scale,
}

/// The reads whose entries are worked out together.
struct Block {
    reads: Vec<Read>,
    /// For each cell, and then each piece, what it adds to each read's entry.
    terms: Vec<Entries>,
}

struct Read {
    distances: Distances,
    /// Whether this is the last of some distances that add up to a bound.
    ends_sum: bool,
}

/// The distances that have been read so far.
#[derive(Default)]
struct Tally {
    sum: u64,
    /// The greatest sum, or part of one.
    best: u64,
}

/// One table, for one way to see a state.
struct Source<'a> {
    ranking: &'a Ranking,
    /// The piece in each lane.
    pieces: &'a [usize],
    /// The new number of each cell.
    images: &'a [u8],
    is_dual: bool,
}

impl Lookup {
    /// There is one of `distances` for each of `patterns`, and at least one.
    pub(super) fn new(
        board: &Board,
        views: &Views,
        shares: Shares,
        patterns: &[Pattern],
        distances: &[Distances],
    ) -> Self {
        let values = board.kinds.iter().map(|kind| usize::from(kind.value) + 1).max();
        let mut first_pieces = vec![0; values.unwrap_or(0)];
        let mut pieces_of_kind = Vec::new();
        let mut first = 0;
        for kind in &board.kinds {
            first_pieces[usize::from(kind.value)] = first as u8;
            pieces_of_kind.push(first..first + kind.copies);
            first += kind.copies;
        }
        let pieces = |pattern: &Pattern| -> Vec<usize> {
            pattern.kinds.iter().flat_map(|&it| pieces_of_kind[usize::from(it)].clone()).collect()
        };
        let pieces = Vec::from_iter(patterns.iter().map(pieces));
        let rankings = Vec::from_iter(patterns.iter().map(|pattern| pattern.ranking(board)));

        let mut blocks: Vec<Block> = Vec::new();
        // With a common piece, a move leaves most entries near those of the parent. Without one, each
        // read misses the cache, so the other views wait until the first is within the bound.
        let defers_views = patterns[0].kinds.len() == patterns[0].own;
        for (view, (images, is_dual)) in views.iter(patterns.len()).enumerate() {
            for (table, distances) in distances.iter().enumerate() {
                let is_first_deferred = defers_views && view == 1 && table == 0;
                if is_first_deferred || blocks.last().is_none_or(Block::is_full) {
                    let terms = vec![Entries::default(); board.cells() * board.cells()];
                    blocks.push(Block { reads: Vec::new(), terms });
                }
                let source =
                    Source { ranking: &rankings[table], pieces: &pieces[table], images, is_dual };
                let ends_sum = shares.sharing == Sharing::None || table + 1 == patterns.len();
                let block = blocks.last_mut().expect("one has just been added");
                block.add(Read { distances: distances.clone(), ends_sum }, &source);
            }
        }
        Self {
            fields: board.fields.clone(),
            first_pieces,
            carries: (board.kinds.len() == board.cells()).then(|| board.carries.clone()),
            blocks,
            reads_duals: views.iter(patterns.len()).any(|(_, is_dual)| is_dual),
            scale: shares.scale,
        }
    }

    /// Whether [`advance`](Self::advance) is quicker than [`locate`](Self::locate).
    pub(crate) fn is_incremental(&self) -> bool {
        self.carries.is_some()
    }

    /// The entries that the first block reads for `state`.
    #[inline(always)]
    pub(crate) fn locate(&self, state: &[u64]) -> Entries {
        self.entries(&self.blocks[0], state)
    }

    /// Turns the located `entries` of a state into those of its `child` by `rule`.
    #[inline(always)]
    pub(crate) fn advance<const W: usize>(
        &self,
        entries: &mut Entries,
        rule: u32,
        child: &[u64; W],
    ) {
        let Some(carries) = &self.carries else { return *entries = self.locate(child) };
        let terms = &self.blocks[0].terms;
        let cells = self.fields.len();
        let mut sums = *entries;
        for &Carry { field, from, to } in &carries[rule as usize] {
            let piece = self.first_piece(field.get(child));
            let added = &terms[usize::from(to) * cells + piece];
            let removed = &terms[usize::from(from) * cells + piece];
            sums = array::from_fn(|at| sums[at].wrapping_add(added[at]).wrapping_sub(removed[at]));
        }
        *entries = sums;
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, entries: &Entries) {
        for (read, &entry) in self.blocks[0].reads.iter().zip(entries) {
            read.distances.prefetch(entry as usize);
        }
    }

    /// The estimate for `state`, given its located `entries`, or any part of it that is over `bound`.
    #[inline(always)]
    pub(crate) fn estimate(&self, entries: &Entries, state: &[u64], bound: u64) -> u64 {
        let tally = self.blocks[0].read(entries, Tally::default());
        match self.blocks.len() {
            1 => self.scale.up(tally.best),
            _ => self.with_later_blocks(tally, state, bound),
        }
    }

    #[inline(never)]
    fn with_later_blocks(&self, mut tally: Tally, state: &[u64], bound: u64) -> u64 {
        for block in &self.blocks[1..] {
            if self.scale.up(tally.best) > bound {
                break;
            }
            tally = block.read(&self.entries(block, state), tally);
        }
        self.scale.up(tally.best)
    }

    /// A value that the start does not have is in no state that can be reached, so any piece will do.
    #[inline(always)]
    fn first_piece(&self, value: u16) -> usize {
        self.first_pieces.get(usize::from(value)).map_or(0, |&piece| piece.into())
    }

    #[inline(never)]
    fn entries(&self, block: &Block, state: &[u64]) -> Entries {
        let mut sums = Entries::default();
        let mut seen = [0_u8; 256];
        for (field, terms) in self.fields.iter().zip(block.terms.chunks_exact(self.fields.len())) {
            let mut piece = self.first_piece(field.in_word(state[usize::from(field.word)]));
            if self.carries.is_none() {
                seen[piece] += 1;
                piece = (piece + usize::from(seen[piece]) - 1).min(terms.len() - 1);
            }
            let term = &terms[piece];
            sums = array::from_fn(|at| sums[at].wrapping_add(term[at]));
        }
        sums
    }
}

impl Block {
    fn is_full(&self) -> bool {
        self.reads.len() == Entries::default().len()
    }

    /// Under a symmetry, the piece whose goal is the cell `a`, standing in `b`, is seen as the piece
    /// of `a`'s image in `b`'s image. In the dual state, `a` and `b` exchange roles.
    fn add(&mut self, read: Read, source: &Source<'_>) {
        let cells = source.images.len();
        let originals = inverse(source.images);
        for (lane, &seen_piece) in source.pieces.iter().enumerate() {
            let piece = usize::from(originals[seen_piece]);
            for (cell, &image) in source.images.iter().enumerate() {
                let index =
                    if source.is_dual { piece * cells + cell } else { cell * cells + piece };
                self.terms[index][self.reads.len()] = source.ranking.weight(lane, image.into());
            }
        }
        self.reads.push(read);
    }

    #[inline(always)]
    fn read(&self, entries: &Entries, Tally { mut sum, mut best }: Tally) -> Tally {
        for (read, &entry) in self.reads.iter().zip(entries) {
            sum += read.distances.at(entry as usize);
            best = best.max(sum);
            sum = if read.ends_sum { 0 } else { sum };
        }
        Tally { sum, best }
    }
}
