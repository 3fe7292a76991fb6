//! Builds a perimeter. The layers nearest the goals are found breadth-first, with their keys.
//! The rest are too many for that, and are reached depth-first from the last of those layers,
//! on all cores. A sample of that layer tells how deep the table has room to go.

use std::{
    ops::Range,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::layout::{Layout, hash_of, key_of};
use crate::{
    Backward, Meter, Packed, StopReason,
    run::{Monitor, TaskCounter, in_parallel},
    store::scattered,
};

const MOST_DEPTH: usize = u8::MAX as usize;
const SAMPLES: usize = 64;
const FEWEST_SAMPLES: u64 = 3;
const KEYS_PER_TASK: usize = 64;
/// Entries are prefetched this far ahead of their writes.
const BATCH: usize = 128;

pub(super) fn build<S: Packed + Backward + Sync>(
    space: &S,
    bytes: usize,
    monitor: &Monitor<'_>,
) -> Result<Vec<u8>, StopReason> {
    let mut lease = monitor.lease();
    let mut meter = monitor.meter();
    // A key costs its hash and its index too, and twice that while the set grows.
    let key_bytes = 2 * (size_of::<S::Key>() + 20);
    let mut stored = StoredLayers { space, keys: IndexSet::default(), layers: Vec::new() };
    let is_whole = stored.fill(bytes / 4 / key_bytes, &mut meter, &mut || lease.own(key_bytes))?;
    // With more goals than there is room for, nothing is known: every entry says 0.
    let Some(last) = stored.layers.last().cloned() else {
        let mut table = vec![u8::MAX; 2 + Layout::BYTES];
        Layout { outer_bytes: 1, inner_bytes: 1, depth: 0, is_whole: false }.write(&mut table);
        return Ok(table);
    };
    let mut sizes: Vec<_> = stored.layers.iter().map(|layer| layer.len() as u64).collect();
    if !is_whole {
        // A layer that would fill every entry prunes little, which matters once it takes seconds.
        let entries = (4 * bytes as u64).min(2 * bytes as u64 + (1 << 24));
        stored.forecast(&last, &mut sizes, entries, &mut meter)?;
    }
    drop(meter);
    let layout = plan(&sizes, bytes, is_whole);
    let len = layout.outer_bytes + layout.inner_bytes + Layout::BYTES;
    let table = scattered::table(&mut lease, len, AtomicU8::default)?;
    monitor.reached(layout.depth.into());
    for (depth, layer) in stored.layers.iter().enumerate() {
        layer.clone().for_each(|it| record(&table, layout, hash_of(stored.keys[it]), depth));
    }
    let further = sizes.len() - stored.layers.len();
    let tasks = if further > 0 { last.len().div_ceil(KEYS_PER_TASK) } else { 0 };
    let counter = TaskCounter::new(0..tasks);
    in_parallel(monitor, monitor.threads().min(tasks), &|| {
        let mut meter = monitor.meter();
        let mut batch = Vec::with_capacity(BATCH);
        let flush = |batch: &mut Vec<_>| {
            batch.drain(..).for_each(|(hash, depth)| record(&table, layout, hash, depth));
        };
        while let Some(task) = counter.take() {
            for index in last.clone().skip(task * KEYS_PER_TASK).take(KEYS_PER_TASK) {
                stored.visit_deeper(index, further, &mut meter, &mut |hash, left| {
                    scattered::prefetch(&table, layout.outer(hash).0);
                    batch.push((hash, usize::from(layout.depth) - left));
                    if batch.len() == BATCH {
                        flush(&mut batch);
                    }
                })?;
            }
        }
        flush(&mut batch);
        Ok::<_, StopReason>(())
    })?;
    let mut table = scattered::into_bytes(table);
    layout.write(&mut table);
    Ok(table)
}

/// Shares `bytes` between the two tables, for layers of these sizes. A small space takes less.
fn plan(sizes: &[u64], bytes: usize, is_whole: bool) -> Layout {
    let room = |layers: &[u64], each: u64, most: usize| {
        (layers.iter().sum::<u64>() * each).clamp(1, most as u64) as usize
    };
    let inner_bytes = room(&sizes[..sizes.len().saturating_sub(2)], 16, bytes / 3);
    let outer_bytes = room(sizes, 16, bytes - inner_bytes - Layout::BYTES);
    Layout { outer_bytes, inner_bytes, depth: (sizes.len() - 1) as u8, is_whole }
}

/// Only sets bits and raises bytes, so the table is the same in whatever order threads come.
#[inline(always)]
fn record(table: &[AtomicU8], layout: Layout, hash: u64, depth: usize) {
    let short = layout.depth - depth as u8;
    let (byte, shift) = layout.outer(hash);
    let bits = (short.min(2) + 1) << shift;
    if table[byte].load(Relaxed) & bits != bits {
        table[byte].fetch_or(bits, Relaxed);
    }
    if short >= 2 {
        table[layout.inner(hash)].fetch_max(short - 1, Relaxed);
    }
}

/// The whole layers nearest the goals, with their keys.
struct StoredLayers<'a, S: Packed> {
    space: &'a S,
    keys: IndexSet<S::Key, FxBuildHasher>,
    layers: Vec<Range<usize>>,
}

impl<S: Packed + Backward> StoredLayers<'_, S> {
    /// Adds layers up to `most` keys, calling `claim` for each. Returns whether that is all.
    fn fill(
        &mut self,
        most: usize,
        meter: &mut Meter<'_>,
        claim: &mut dyn FnMut() -> Result<(), StopReason>,
    ) -> Result<bool, StopReason> {
        let Self { space, keys, layers } = self;
        let mut found = Vec::new();
        space.goals(|goal| found.extend((found.len() <= most).then(|| key_of(*space, &goal))));
        if found.len() > most {
            return Ok(false);
        }
        let mut parents = 0..0;
        let mut start = 0;
        loop {
            for key in found.drain(..) {
                if keys.len() == most && !keys.contains(&key) {
                    keys.truncate(start);
                    return Ok(false);
                } else if keys.insert(key) {
                    claim()?;
                }
            }
            if let Some(parent) = parents.next() {
                meter.expand()?;
                let state = space.unpack(keys[parent]);
                space.predecessors(&state, |_, earlier| found.push(key_of(*space, &earlier)));
            } else if start == keys.len() && !layers.is_empty() {
                return Ok(true);
            } else if layers.len() > MOST_DEPTH {
                keys.truncate(start);
                return Ok(false);
            } else {
                (parents, start) = (start..keys.len(), keys.len());
                layers.push(parents.clone());
            }
        }
    }

    /// Extends `sizes` by the number of paths to each further layer, while all fit in `entries`.
    fn forecast(
        &self,
        last: &Range<usize>,
        sizes: &mut Vec<u64>,
        entries: u64,
        meter: &mut Meter<'_>,
    ) -> Result<(), StopReason> {
        let sample = last.clone().step_by(last.len().div_ceil(SAMPLES));
        for further in 1..=MOST_DEPTH + 1 - sizes.len() {
            let mut paths = 0;
            let mut size = 0;
            let room = entries.saturating_sub(sizes.iter().sum());
            for (taken, index) in (1..).zip(sample.clone()) {
                self.visit_deeper(index, further, meter, &mut |_, left| {
                    paths += u64::from(left == 0)
                })?;
                size = paths * last.len() as u64 / taken;
                // The layer that is far too large would cost more to sample than the rest to build.
                if taken >= FEWEST_SAMPLES && size / 2 > room {
                    break;
                }
            }
            if size == 0 || size > room {
                break;
            }
            sizes.push(size);
        }
        Ok(())
    }

    /// Visits the hash of each state up to `further` moves before a key of the last layer, with
    /// the moves that are left.
    fn visit_deeper(
        &self,
        index: usize,
        further: usize,
        meter: &mut Meter<'_>,
        visit: &mut impl FnMut(u64, usize),
    ) -> Result<(), StopReason> {
        let space = self.space;
        let mut result = meter.expand();
        space.predecessors(&space.unpack(self.keys[index]), |step, state| {
            let key = key_of(space, &state);
            if result.is_ok() && !self.keys.contains(&key) {
                visit(hash_of(key), further - 1);
                if further > 1 {
                    result = self.descend(&state, &step, further - 2, meter, visit);
                }
            }
        });
        result
    }

    fn descend(
        &self,
        state: &S::State,
        next: &S::Move,
        left: usize,
        meter: &mut Meter<'_>,
        visit: &mut impl FnMut(u64, usize),
    ) -> Result<(), StopReason> {
        let space = self.space;
        let mut result = meter.expand();
        space.predecessors(
            state,
            #[inline(always)]
            |step, earlier| {
                if !space.undoes(&step, next) && !space.is_redundant(&step, next) {
                    visit(hash_of(key_of(space, &earlier)), left);
                    if left > 0 && result.is_ok() {
                        result = self.descend(&earlier, &step, left - 1, meter, visit);
                    }
                }
            },
        );
        result
    }
}
