//! Builds a table for moves with costs: Dijkstra's algorithm, backward from the goals, with no
//! queue. A byte for each rank holds its best distance so far, and threads scan the bytes for each
//! distance in turn. Free moves are followed at once, since the scan may have passed their targets.

use std::{
    mem,
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicU8, AtomicU64, Ordering::Relaxed},
    },
};

use super::{
    abstraction::{Entry, UNREACHED},
    pattern::TableSize,
    unfinished::{Pass, Unfinished, extend_to},
};
use crate::{
    Backward, Lease, Meter, Ranked, StopReason,
    run::{Monitor, lock},
    space::cost_of,
    store::scattered,
};

/// Ranks to a group, which is what one word of flags covers.
const GROUP: usize = 64;
const GROUPS_PER_TASK: usize = 1 << 9;
/// Ranks are relaxed in batches of this many, so that their cache misses overlap.
const BATCH: usize = 256;

pub(super) fn build<P: Ranked + Backward + Sync>(
    space: &P,
    entry: Entry<'_, P>,
    size: TableSize,
    monitor: &Monitor<'_>,
    unfinished: &mut Unfinished,
) -> Result<Vec<u8>, StopReason> {
    let (state, _) = unfinished.resume(|lease| State::new(size, lease))?;
    let unreached = || AtomicU8::new(UNREACHED);
    let groups = state.waiting.len();
    extend_to(&mut state.distances, groups * GROUP, monitor, unreached)?;
    extend_to(&mut state.table, size.entries, monitor, unreached)?;
    if !mem::replace(&mut state.has_goals, true) {
        space.goals(|goal| state.relax(Reached { rank: space.rank(&goal) as usize, distance: 0 }));
    }
    while state.distance <= state.farthest.load(Relaxed) {
        monitor.reached(state.distance.into());
        let builder = Builder { space, entry, state };
        builder.settle_left_over(&mut monitor.meter())?;
        state.pass.run(monitor, &|groups, meter| builder.settle(groups, meter))?;
        state.distance += 1;
        state.pass = Pass::new(groups, GROUPS_PER_TASK);
    }
    Ok(scattered::into_bytes(mem::take(&mut state.table)))
}

/// All that is kept if a limit stops the build.
struct State {
    distances: Vec<AtomicU8>,
    /// A flag for each rank that has a distance and is left for a scan to expand.
    waiting: Vec<AtomicU64>,
    table: Vec<AtomicU8>,
    has_goals: bool,
    /// The distance that is being settled.
    distance: u8,
    farthest: AtomicU8,
    /// The groups that the scan for this distance has yet to visit.
    pass: Pass,
    /// The ranks at this distance that threads had in hand when they were stopped.
    left_over: Mutex<Vec<u64>>,
}

#[derive(Clone, Copy)]
struct Reached {
    rank: usize,
    distance: u8,
}

impl State {
    fn new(size: TableSize, lease: &mut Lease) -> Result<Self, StopReason> {
        let groups = size.ranks.div_ceil(GROUP);
        Ok(Self {
            distances: scattered::reserve(lease, groups * GROUP)?,
            waiting: scattered::table(lease, groups, AtomicU64::default)?,
            table: scattered::reserve(lease, size.entries)?,
            has_goals: false,
            distance: 0,
            farthest: AtomicU8::new(0),
            pass: Pass::new(groups, GROUPS_PER_TASK),
            left_over: Mutex::default(),
        })
    }

    /// Lowers a rank's distance. Returns whether this call did so.
    #[inline(always)]
    fn lower(&self, rank: usize, distance: u8) -> bool {
        let known = &self.distances[rank];
        known.load(Relaxed) > distance && known.fetch_min(distance, Relaxed) > distance
    }

    #[inline(always)]
    fn relax(&self, reached: Reached) {
        let Reached { rank, distance } = reached;
        if self.lower(rank, distance) {
            self.waiting[rank / GROUP].fetch_or(1 << (rank % GROUP), Relaxed);
            if distance > self.farthest.load(Relaxed) {
                self.farthest.fetch_max(distance, Relaxed);
            }
        }
    }

    /// A batch is filtered without branches first, so that its cache misses overlap.
    fn relax_batch(&self, batch: &mut Vec<Reached>) {
        let mut kept = 0;
        for index in 0..batch.len() {
            let reached = batch[index];
            batch[kept] = reached;
            kept += usize::from(self.distances[reached.rank].load(Relaxed) > reached.distance);
        }
        batch[..kept].iter().for_each(|&reached| self.relax(reached));
        batch.clear();
    }
}

struct Builder<'a, P: Ranked> {
    space: &'a P,
    entry: Entry<'a, P>,
    state: &'a State,
}

impl<P: Ranked + Backward> Builder<'_, P> {
    /// Expands the patterns in these groups that are at the distance being settled.
    fn settle(&self, groups: &mut Range<usize>, meter: &mut Meter<'_>) -> Result<(), StopReason> {
        let state = self.state;
        let mut pending = Vec::new();
        let mut batch = Vec::new();
        let mut result = Ok(());
        while result.is_ok()
            && let Some(group) = groups.next()
        {
            let mut flags = state.waiting[group].load(Relaxed);
            let mut due = 0;
            while flags != 0 {
                let rank = group * GROUP + flags.trailing_zeros() as usize;
                if state.distances[rank].load(Relaxed) <= state.distance {
                    due |= flags & flags.wrapping_neg();
                    pending.push(self.space.unrank(rank as u64));
                }
                flags &= flags - 1;
            }
            if due != 0 {
                state.waiting[group].fetch_and(!due, Relaxed);
                result = self.expand_all(&mut pending, &mut batch, meter);
            }
        }
        state.relax_batch(&mut batch);
        result
    }

    fn settle_left_over(&self, meter: &mut Meter<'_>) -> Result<(), StopReason> {
        let ranks = mem::take(&mut *lock(&self.state.left_over));
        let mut pending = ranks.into_iter().map(|rank| self.space.unrank(rank)).collect();
        let mut batch = Vec::new();
        let result = self.expand_all(&mut pending, &mut batch, meter);
        self.state.relax_batch(&mut batch);
        result
    }

    /// Expands the `pending` patterns, and those that free moves lead from. At a stop, the rest are
    /// left over for next time.
    #[inline(always)]
    fn expand_all(
        &self,
        pending: &mut Vec<P::State>,
        batch: &mut Vec<Reached>,
        meter: &mut Meter<'_>,
    ) -> Result<(), StopReason> {
        let state = self.state;
        let distance = state.distance;
        while let Some(pattern) = pending.pop() {
            // Distances are settled in rising order, so the first to reach an entry is its least.
            let slot = &state.table[(self.entry)(&pattern) as usize];
            slot.store(slot.load(Relaxed).min(distance), Relaxed);
            self.space.predecessors(
                &pattern,
                #[inline(always)]
                |step, parent| {
                    meter.generated(1);
                    let rank = self.space.rank(&parent) as usize;
                    match cost_of(self.space, &parent, &step) {
                        0 if state.lower(rank, distance) => pending.push(parent),
                        0 => {}
                        cost => {
                            let total = cost.saturating_add(distance.into());
                            batch.push(Reached {
                                rank,
                                distance: total.min(UNREACHED.into()) as u8,
                            });
                        }
                    }
                },
            );
            if batch.len() >= BATCH {
                state.relax_batch(batch);
            }
            if let Err(reason) = meter.expand() {
                lock(&state.left_over).extend(pending.iter().map(|it| self.space.rank(it)));
                return Err(reason);
            }
        }
        Ok(())
    }
}
