//! Builds a perimeter. The layers nearest the goals are found breadth-first, with their keys.
//! The rest are too many for that, and are reached depth-first from the last of those layers,
//! on all cores. A sample of that layer tells how deep the table has room to go.

use std::{
    mem,
    ops::Range,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::layout::{Layout, hash_of, key_of};
use crate::{
    Backward, Lease, Meter, Packed, StopReason,
    heuristic::unfinished::{Pass, Unfinished, extend_to},
    run::Monitor,
    store::scattered,
};

const MOST_DEPTH: usize = u8::MAX as usize;
const SAMPLES: usize = 64;
const FEWEST_SAMPLES: usize = 3;
const KEYS_PER_TASK: usize = 64;
/// Entries are prefetched this far ahead of their writes.
const BATCH: usize = 128;

/// All that is kept if a limit stops the build.
struct State<K> {
    stored: StoredLayers<K>,
    /// Begun once the stored layers are complete.
    forecast: Forecast,
    /// Made once the forecast is complete.
    draft: Option<Draft>,
}

/// The layers that the table has room for.
#[derive(Default)]
struct Forecast {
    sizes: Vec<u64>,
    /// The keys that have been tried for the next layer, and the paths from them to it.
    sampled: usize,
    paths: u64,
}

/// The table, while it is filled in.
struct Draft {
    layout: Layout,
    table: Vec<AtomicU8>,
    /// The stored keys that are yet to be recorded, each with the states beyond it.
    pass: Pass,
}

pub(super) fn build<S: Packed + Backward + Sync>(
    space: &S,
    bytes: usize,
    monitor: &Monitor<'_>,
    unfinished: &mut Unfinished,
) -> Result<Vec<u8>, StopReason> {
    let (State { stored, forecast, draft }, lease) = unfinished.resume(|_| {
        let stored = StoredLayers::new(space, bytes);
        Ok(State { stored, forecast: Forecast::default(), draft: None })
    })?;
    let draft = match draft {
        Some(draft) => draft,
        None => {
            stored.fill(space, &mut monitor.meter(), lease)?;
            if stored.layers.is_empty() {
                return Ok(table_of_zeros());
            }
            if forecast.sizes.is_empty() {
                forecast.sizes.extend(stored.layers.iter().map(|layer| layer.len() as u64));
            }
            let is_whole = stored.ending == Some(Ending::WholeSpace);
            if !is_whole {
                Explorer { space, stored }.forecast(forecast, bytes, &mut monitor.meter())?;
            }
            let layout = plan(&forecast.sizes, bytes, is_whole);
            let table = scattered::reserve(lease, layout.table_bytes())?;
            draft.insert(Draft { layout, table, pass: Pass::new(stored.keys.len(), KEYS_PER_TASK) })
        }
    };
    extend_to(&mut draft.table, draft.layout.table_bytes(), monitor, AtomicU8::default)?;
    monitor.reached(draft.layout.depth.into());
    let explorer = Explorer { space, stored };
    draft.pass.run(monitor, &|indices, meter| explorer.record_all(indices, draft, meter))?;
    let mut table = scattered::into_bytes(mem::take(&mut draft.table));
    draft.layout.write(&mut table);
    Ok(table)
}

/// With more goals than there is room for, nothing is known, and every estimate is 0.
fn table_of_zeros() -> Vec<u8> {
    let layout = Layout { outer_bytes: 1, inner_bytes: 1, depth: 0, is_whole: false };
    let mut table = vec![u8::MAX; layout.table_bytes()];
    layout.write(&mut table);
    table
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
struct StoredLayers<K> {
    keys: IndexSet<K, FxBuildHasher>,
    most_keys: usize,
    /// Each is a range of `keys`. Those after the last belong to the layer that is being found.
    layers: Vec<Range<usize>>,
    /// The keys of the last layer that are yet to be expanded.
    parents: Range<usize>,
    /// Keys that have been generated and not yet added.
    found: Vec<K>,
    ending: Option<Ending>,
}

/// Why no more layers are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    WholeSpace,
    NoRoom,
}

impl<K: crate::Key> StoredLayers<K> {
    /// A key costs its hash and its index too, and twice that while the set grows.
    const KEY_BYTES: usize = 2 * (size_of::<K>() + 20);

    /// Layers that may take a quarter of a table's `bytes`.
    fn new<S: Packed<Key = K> + Backward>(space: &S, bytes: usize) -> Self {
        let most_keys = bytes / 4 / Self::KEY_BYTES;
        let mut found = Vec::new();
        space.goals(|goal| found.extend((found.len() <= most_keys).then(|| key_of(space, &goal))));
        let ending = (found.len() > most_keys).then_some(Ending::NoRoom);
        Self {
            keys: IndexSet::default(),
            most_keys,
            layers: Vec::new(),
            parents: 0..0,
            found,
            ending,
        }
    }

    /// Adds layers until there is no more room, or no more to add.
    fn fill<S: Packed<Key = K> + Backward>(
        &mut self,
        space: &S,
        meter: &mut Meter<'_>,
        lease: &mut Lease,
    ) -> Result<(), StopReason> {
        while self.ending.is_none() {
            let start = self.layers.last().map_or(0, |layer| layer.end);
            let has_room = self.add_found(lease)?;
            if has_room && !self.parents.is_empty() {
                meter.expand()?;
                let state = space.unpack(self.keys[self.parents.start]);
                self.parents.start += 1;
                space.predecessors(&state, |_, earlier| self.found.push(key_of(space, &earlier)));
            } else if has_room && start == self.keys.len() && !self.layers.is_empty() {
                self.ending = Some(Ending::WholeSpace);
            } else if has_room && self.layers.len() <= MOST_DEPTH {
                self.parents = start..self.keys.len();
                self.layers.push(self.parents.clone());
            } else {
                self.keys.truncate(start);
                self.ending = Some(Ending::NoRoom);
            }
        }
        Ok(())
    }

    /// Adds the keys that have been found. Returns whether there was room for all.
    fn add_found(&mut self, lease: &mut Lease) -> Result<bool, StopReason> {
        for key in self.found.drain(..) {
            if self.keys.len() == self.most_keys && !self.keys.contains(&key) {
                return Ok(false);
            } else if self.keys.insert(key) {
                lease.own(Self::KEY_BYTES)?;
            }
        }
        Ok(true)
    }
}

/// Goes depth-first beyond the stored layers.
struct Explorer<'a, S: Packed> {
    space: &'a S,
    stored: &'a StoredLayers<S::Key>,
}

impl<S: Packed + Backward> Explorer<'_, S> {
    /// Records these stored keys, and the states beyond those of the last layer. To record a state
    /// twice changes nothing, so a key that a stop interrupts is simply done again.
    fn record_all(
        &self,
        indices: &mut Range<usize>,
        draft: &Draft,
        meter: &mut Meter<'_>,
    ) -> Result<(), StopReason> {
        let layout = draft.layout;
        let table = &draft.table[..];
        let layers = &self.stored.layers;
        let further = usize::from(layout.depth) + 1 - layers.len();
        let mut batch = Vec::with_capacity(BATCH);
        let flush = |batch: &mut Vec<(u64, usize)>| {
            batch.drain(..).for_each(|(hash, depth)| record(table, layout, hash, depth));
        };
        let result = indices.clone().try_for_each(|index| {
            let depth = layers.partition_point(|layer| layer.end <= index);
            record(table, layout, hash_of(self.stored.keys[index]), depth);
            if further > 0 && depth + 1 == layers.len() {
                self.visit_deeper(index, further, meter, &mut |hash, left| {
                    scattered::prefetch(table, layout.outer(hash).0);
                    batch.push((hash, usize::from(layout.depth) - left));
                    if batch.len() == BATCH {
                        flush(&mut batch);
                    }
                })?;
            }
            indices.start = index + 1;
            Ok(())
        });
        flush(&mut batch);
        result
    }

    /// Goes on with `forecast`, until a layer would not fit in a table of `bytes`. The size of a layer
    /// beyond the stored ones is the number of paths to it, from a sample of the last stored layer.
    fn forecast(
        &self,
        forecast: &mut Forecast,
        bytes: usize,
        meter: &mut Meter<'_>,
    ) -> Result<(), StopReason> {
        let layers = &self.stored.layers;
        let last = &layers[layers.len() - 1];
        let sample: Vec<_> = last.clone().step_by(last.len().div_ceil(SAMPLES)).collect();
        // A layer that would fill every entry prunes little, which matters once it takes seconds.
        let entries = (4 * bytes as u64).min(2 * bytes as u64 + (1 << 24));
        while forecast.sizes.len() <= MOST_DEPTH {
            let further = forecast.sizes.len() + 1 - layers.len();
            let mut paths = 0;
            let count = &mut |_, left| paths += u64::from(left == 0);
            self.visit_deeper(sample[forecast.sampled], further, meter, count)?;
            forecast.paths += paths;
            forecast.sampled += 1;

            let size = forecast.paths * last.len() as u64 / forecast.sampled as u64;
            let room = entries.saturating_sub(forecast.sizes.iter().sum());
            // The layer that is far too large would cost more to sample than the rest to build.
            let is_far_too_large = forecast.sampled >= FEWEST_SAMPLES && size / 2 > room;
            if forecast.sampled < sample.len() && !is_far_too_large {
                continue;
            }
            if size == 0 || size > room {
                break;
            }
            forecast.sizes.push(size);
            forecast.sampled = 0;
            forecast.paths = 0;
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
        space.predecessors(&space.unpack(self.stored.keys[index]), |step, state| {
            let key = key_of(space, &state);
            if result.is_ok() && !self.stored.keys.contains(&key) {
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
