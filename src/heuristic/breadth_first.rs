//! Builds a table for unit costs: breadth-first from the goals, in two bits a rank, with no queue.
//!
//! A layer is usually found from the one before it (top-down). Where moves can be taken back and
//! few ranks are left, it is quicker for each of those to look for a neighbour (bottom-up).

use std::{
    mem,
    ops::Range,
    sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed},
};

use super::{
    abstraction::{Entry, UNREACHED},
    pattern::TableSize,
    unfinished::{Pass, Unfinished, extend_to},
};
use crate::{
    Backward, Lease, Meter, Ranked, Shape, StopReason,
    run::Monitor,
    store::{TwoBits, scattered},
};

const WORDS_PER_TASK: usize = 1 << 11;
/// Ranks are tested in batches of this many, so that their cache misses overlap.
const BATCH: usize = 256;

pub(super) fn build<P: Ranked + Backward + Sync>(
    space: &P,
    entry: Entry<'_, P>,
    size: TableSize,
    monitor: &Monitor<'_>,
    unfinished: &mut Unfinished,
) -> Result<Vec<u8>, StopReason> {
    let (state, _) = unfinished.resume(|lease| {
        let mut state = State::new(size, monitor, lease)?;
        space.goals(|goal| state.layer_size += state.mark(space.rank(&goal), 0));
        state.unseen -= state.layer_size;
        Ok(state)
    })?;
    state.marks.share_as(monitor);
    extend_to(&mut state.table, size.entries, monitor, || AtomicU8::new(UNREACHED))?;
    while state.layer_size > 0 && state.depth < usize::from(UNREACHED) {
        monitor.reached(state.depth as u64);
        let is_bottom_up =
            space.shape() == Shape::Undirected && state.unseen < 2 * state.layer_size;
        let builder = Builder { space, entry, state };
        state.pass.run(monitor, &|words, meter| match is_bottom_up {
            true => builder.bottom_up(words, meter),
            false => builder.top_down(words, meter),
        })?;
        state.begin_next_layer(is_bottom_up);
    }
    Ok(scattered::into_bytes(mem::take(&mut state.table)))
}

/// All that is kept if a limit stops the build.
struct State {
    ranks: u64,
    marks: TwoBits,
    /// For each task, whether it has ranks in the even layer and in the odd one.
    has_work: Vec<[AtomicBool; 2]>,
    table: Vec<AtomicU8>,
    /// Of the layer that is being expanded.
    depth: usize,
    layer_size: u64,
    /// Whether that layer was found bottom-up, which puts it in the table as it goes.
    is_layer_written: bool,
    /// The ranks that are in no layer up to that one.
    unseen: u64,
    /// The words of `marks` that this layer has yet to visit.
    pass: Pass,
    /// The ranks of the next layer, so far.
    found: AtomicU64,
}

impl State {
    fn new(size: TableSize, monitor: &Monitor<'_>, lease: &mut Lease) -> Result<Self, StopReason> {
        let ranks = size.ranks as u64;
        let marks = TwoBits::new(lease, ranks, monitor)?;
        Ok(Self {
            ranks,
            has_work: lease.filled(marks.words().div_ceil(WORDS_PER_TASK), Default::default)?,
            table: scattered::reserve(lease, size.entries)?,
            depth: 0,
            layer_size: 0,
            is_layer_written: false,
            unseen: ranks,
            pass: Pass::new(marks.words(), WORDS_PER_TASK),
            found: AtomicU64::new(0),
            marks,
        })
    }

    fn begin_next_layer(&mut self, is_written: bool) {
        self.depth += 1;
        self.layer_size = mem::take(self.found.get_mut());
        self.is_layer_written = is_written;
        self.unseen -= self.layer_size;
        self.pass = Pass::new(self.marks.words(), WORDS_PER_TASK);
    }

    /// Puts an unseen rank in a layer. Returns 1, or 0 if it has just been put there.
    #[inline(always)]
    fn mark(&self, rank: u64, depth: usize) -> u64 {
        let flag = &self.has_work[TwoBits::word_of(rank) / WORDS_PER_TASK][depth % 2];
        if !flag.load(Relaxed) {
            flag.store(true, Relaxed);
        }
        self.marks.mark(rank, depth).into()
    }

    #[inline(always)]
    fn lower(&self, entry: u32, depth: usize) {
        let slot = &self.table[entry as usize];
        slot.store(slot.load(Relaxed).min(depth as u8), Relaxed);
    }
}

/// A word's ranks are taken all at once, so a builder finishes the word before it stops.
struct Builder<'a, P: Ranked> {
    space: &'a P,
    entry: Entry<'a, P>,
    state: &'a State,
}

impl<P: Ranked + Backward> Builder<'_, P> {
    /// Expands the layer's ranks in these words.
    #[inline(never)]
    fn top_down(&self, words: &mut Range<usize>, meter: &mut Meter<'_>) -> Result<(), StopReason> {
        let state = self.state;
        let depth = state.depth;
        let has_work = &state.has_work[words.start / WORDS_PER_TASK][depth % 2];
        if !has_work.load(Relaxed) {
            return Ok(());
        }
        let mut batch = Vec::with_capacity(2 * BATCH);
        let mut entries = Vec::new();
        let mut found = 0;
        let mut flush = |batch: &mut Vec<u64>, entries: &mut Vec<u32>, meter: &mut Meter<'_>| {
            meter.generated(batch.len() as u64);
            // A prefetch that misses the TLB holds up what follows it, so they go in a row.
            entries.iter().for_each(|&entry| scattered::prefetch(&state.table, entry as usize));
            state.marks.retain_unseen(batch);
            found += batch.drain(..).map(|rank| state.mark(rank, depth + 1)).sum::<u64>();
            entries.drain(..).for_each(|entry| state.lower(entry, depth));
        };
        let mut result = Ok(());
        while result.is_ok()
            && let Some(word) = words.next()
        {
            for rank in state.marks.take(word, depth) {
                result = result.and_then(|()| meter.expand());
                let pattern = self.space.unrank(rank);
                entries.push((self.entry)(&pattern));
                self.space.predecessors(
                    &pattern,
                    #[inline(always)]
                    |_, parent| {
                        let rank = self.space.rank(&parent);
                        state.marks.prefetch(rank);
                        batch.push(rank);
                    },
                );

                if batch.len().max(entries.len()) >= BATCH {
                    flush(&mut batch, &mut entries, meter);
                }
            }
        }
        flush(&mut batch, &mut entries, meter);
        state.found.fetch_add(found, Relaxed);
        has_work.store(words.start < words.end, Relaxed);
        result
    }

    /// Finds the unseen ranks in these words that have a neighbour in the layer.
    #[inline(never)]
    fn bottom_up(&self, words: &mut Range<usize>, meter: &mut Meter<'_>) -> Result<(), StopReason> {
        let state = self.state;
        let depth = state.depth;
        let mut found = 0;
        let mut result = Ok(());
        while result.is_ok()
            && let Some(word) = words.next()
        {
            for rank in state.marks.take(word, depth).filter(|_| !state.is_layer_written) {
                state.lower((self.entry)(&self.space.unrank(rank)), depth);
            }
            for rank in state.marks.unseen(word).take_while(|&rank| rank < state.ranks) {
                result = result.and_then(|()| meter.expand());
                let pattern = self.space.unrank(rank);
                let mut is_next = false;
                self.space.predecessors(
                    &pattern,
                    #[inline(always)]
                    |_, other| {
                        is_next = is_next || state.marks.is_within(self.space.rank(&other), depth)
                    },
                );
                // A rank that no state has may unrank to anything.
                if is_next && self.space.rank(&pattern) == rank {
                    state.lower((self.entry)(&pattern), depth + 1);
                    found += state.mark(rank, depth + 1);
                }
            }
        }
        state.found.fetch_add(found, Relaxed);
        result
    }
}
