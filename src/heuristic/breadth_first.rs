//! Builds a table for unit costs: breadth-first from the goals, in two bits a rank, with no queue.
//!
//! A layer is usually found from the one before it (top-down). Where moves can be taken back and
//! few ranks are left, it is quicker for each of those to look for a neighbour (bottom-up).

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use super::abstraction::{Entry, UNREACHED};
use crate::{
    Backward, Meter, Ranked, Shape, StopReason,
    run::{Monitor, TaskCounter, in_parallel},
    store::{TwoBits, scattered},
};

const WORDS_PER_TASK: usize = 1 << 11;
/// Ranks are tested in batches of this many, so that their cache misses overlap.
const BATCH: usize = 256;

pub(super) fn build<P: Ranked + Backward + Sync>(
    space: &P,
    entry: Entry<'_, P>,
    (ranks, entries): (usize, usize),
    monitor: &Monitor<'_>,
) -> Result<Vec<u8>, StopReason> {
    let mut lease = monitor.lease();
    let ranks = ranks as u64;
    let marks = TwoBits::new(&mut lease, ranks, monitor)?;
    let tasks = marks.words().div_ceil(WORDS_PER_TASK);
    let builder = Builder {
        space,
        entry,
        ranks,
        marks,
        has_work: lease.filled(tasks, Default::default)?,
        table: scattered::table(&mut lease, entries, || AtomicU8::new(UNREACHED))?,
    };
    let mut layer = 0;
    space.goals(|goal| layer += builder.mark(space.rank(&goal), 0));
    let mut unseen = ranks - layer;
    let mut is_written = false;
    for depth in 0..usize::from(UNREACHED) {
        monitor.reached(depth as u64);
        let is_bottom_up = space.shape() == Shape::Undirected && unseen < 2 * layer;
        let counter = TaskCounter::new(0..tasks);
        let work = || {
            let mut meter = monitor.meter();
            let mut found = 0;
            while let Some(task) = counter.take() {
                found += match is_bottom_up {
                    true => builder.bottom_up(task, depth, is_written, &mut meter)?,
                    false => builder.top_down(task, depth, &mut meter)?,
                };
            }
            Ok::<_, StopReason>(found)
        };
        layer = in_parallel(monitor, monitor.threads().min(tasks), &work)?.into_iter().sum();
        (unseen, is_written) = (unseen - layer, is_bottom_up);
        if layer == 0 {
            break;
        }
    }
    Ok(scattered::into_bytes(builder.table))
}

struct Builder<'a, P: Ranked> {
    space: &'a P,
    entry: Entry<'a, P>,
    ranks: u64,
    marks: TwoBits,
    /// For each task, whether it has ranks in the even layer and in the odd one.
    has_work: Vec<[AtomicBool; 2]>,
    table: Vec<AtomicU8>,
}

impl<P: Ranked + Backward> Builder<'_, P> {
    fn words(&self, task: usize) -> impl Iterator<Item = usize> + use<P> {
        task * WORDS_PER_TASK..self.marks.words().min((task + 1) * WORDS_PER_TASK)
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
    fn write(&self, pattern: &P::State, depth: usize) {
        self.lower((self.entry)(pattern), depth);
    }

    #[inline(always)]
    fn lower(&self, entry: u32, depth: usize) {
        let slot = &self.table[entry as usize];
        slot.store(slot.load(Relaxed).min(depth as u8), Relaxed);
    }

    /// Expands a task's ranks at `depth`, and returns how many new ones that found.
    #[inline(never)]
    fn top_down(
        &self,
        task: usize,
        depth: usize,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        if !self.has_work[task][depth % 2].swap(false, Relaxed) {
            return Ok(0);
        }
        let mut batch = Vec::with_capacity(2 * BATCH);
        let mut found = 0;
        let mut flush = |batch: &mut Vec<u64>, meter: &mut Meter<'_>| {
            meter.generated(batch.len() as u64);
            self.marks.retain_unseen(batch);
            found += batch.drain(..).map(|rank| self.mark(rank, depth + 1)).sum::<u64>();
        };
        for word in self.words(task) {
            for rank in self.marks.take(word, depth) {
                meter.expand()?;
                let pattern = self.space.unrank(rank);
                let entry = (self.entry)(&pattern);
                scattered::prefetch(&self.table, entry as usize);
                self.space.predecessors(
                    &pattern,
                    #[inline(always)]
                    |_, parent| {
                        let rank = self.space.rank(&parent);
                        self.marks.prefetch(rank);
                        batch.push(rank);
                    },
                );
                self.lower(entry, depth);
                if batch.len() >= BATCH {
                    flush(&mut batch, meter);
                }
            }
        }
        flush(&mut batch, meter);
        Ok(found)
    }

    /// Finds a task's unseen ranks that have a neighbour at `depth`, and returns how many.
    /// `is_written` says that the layer at `depth` was found this way, and so is in the table.
    #[inline(never)]
    fn bottom_up(
        &self,
        task: usize,
        depth: usize,
        is_written: bool,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        let mut found = 0;
        for word in self.words(task) {
            for rank in self.marks.take(word, depth).filter(|_| !is_written) {
                self.write(&self.space.unrank(rank), depth);
            }
            for rank in self.marks.unseen(word).take_while(|&rank| rank < self.ranks) {
                meter.expand()?;
                let pattern = self.space.unrank(rank);
                let mut is_next = false;
                self.space.predecessors(
                    &pattern,
                    #[inline(always)]
                    |_, other| {
                        is_next = is_next || self.marks.is_within(self.space.rank(&other), depth)
                    },
                );
                // A rank that no state has may unrank to anything.
                if is_next && self.space.rank(&pattern) == rank {
                    self.write(&pattern, depth + 1);
                    found += self.mark(rank, depth + 1);
                }
            }
        }
        Ok(found)
    }
}
