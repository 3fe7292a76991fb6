//! Builds a table for moves with costs: Dijkstra's algorithm, backward from the goals, with no
//! queue. A byte for each rank holds its best distance so far, and threads scan the bytes for each
//! distance in turn. Free moves are followed at once, since the scan may have passed their targets.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::abstraction::{Entry, UNREACHED};
use crate::{
    Backward, Meter, Ranked, StopReason,
    run::{Monitor, TaskCounter, in_parallel},
    space::cost_of,
    store::scattered,
};

/// Ranks to a group, which is what one word of flags covers.
const GROUP: usize = 64;
const GROUPS_PER_TASK: usize = 1 << 9;

pub(super) fn build<P: Ranked + Backward + Sync>(
    space: &P,
    entry: Entry<'_, P>,
    (ranks, entries): (usize, usize),
    monitor: &Monitor<'_>,
) -> Result<Vec<u8>, StopReason> {
    let mut lease = monitor.lease();
    let groups = ranks.div_ceil(GROUP);
    let builder = Builder {
        space,
        distances: lease.filled(groups * GROUP, || AtomicU8::new(UNREACHED))?,
        waiting: lease.filled(groups, AtomicU64::default)?,
        table: scattered::table(&mut lease, entries, || AtomicU8::new(UNREACHED))?,
        farthest: AtomicU8::new(0),
    };
    builder.space.goals(|goal| builder.relax(builder.space.rank(&goal) as usize, 0));
    let task_count = groups.div_ceil(GROUPS_PER_TASK);
    let mut distance = 0;
    while distance <= builder.farthest.load(Relaxed) {
        monitor.reached(distance.into());
        let tasks = TaskCounter::new(0..task_count);
        let work = || builder.settle(distance, &tasks, monitor, entry);
        in_parallel(monitor, monitor.threads().min(task_count), &work)?;
        distance += 1;
    }
    Ok(scattered::into_bytes(builder.table))
}

struct Builder<'a, P> {
    space: &'a P,
    distances: Vec<AtomicU8>,
    /// A flag for each rank that has a distance and is left for a scan to expand.
    waiting: Vec<AtomicU64>,
    table: Vec<AtomicU8>,
    farthest: AtomicU8,
}

impl<P: Ranked + Backward> Builder<'_, P> {
    /// Lowers a rank's distance. Returns whether this call did so.
    #[inline(always)]
    fn lower(&self, rank: usize, distance: u8) -> bool {
        let known = &self.distances[rank];
        known.load(Relaxed) > distance && known.fetch_min(distance, Relaxed) > distance
    }

    #[inline(always)]
    fn relax(&self, rank: usize, distance: u8) {
        if self.lower(rank, distance) {
            self.waiting[rank / GROUP].fetch_or(1 << (rank % GROUP), Relaxed);
            if distance > self.farthest.load(Relaxed) {
                self.farthest.fetch_max(distance, Relaxed);
            }
        }
    }

    /// Expands this thread's share of the patterns at `distance`.
    fn settle(
        &self,
        distance: u8,
        tasks: &TaskCounter,
        monitor: &Monitor<'_>,
        entry: impl Fn(&P::State) -> u32,
    ) -> Result<(), StopReason> {
        let mut meter = monitor.meter();
        let mut pending = Vec::new();
        let mut batch = Vec::new();
        while let Some(task) = tasks.take() {
            monitor.check()?;
            for group in
                task * GROUPS_PER_TASK..self.waiting.len().min((task + 1) * GROUPS_PER_TASK)
            {
                let mut flags = self.waiting[group].load(Relaxed);
                let mut due = 0;
                while flags != 0 {
                    let rank = group * GROUP + flags.trailing_zeros() as usize;
                    if self.distances[rank].load(Relaxed) <= distance {
                        due |= flags & flags.wrapping_neg();
                        pending.push(self.space.unrank(rank as u64));
                    }
                    flags &= flags - 1;
                }
                if due != 0 {
                    self.waiting[group].fetch_and(!due, Relaxed);
                    self.expand_all(distance, &mut pending, &mut batch, &mut meter, &entry)?;
                }
            }
            self.relax_batch(&mut batch);
        }
        Ok(())
    }

    #[inline(always)]
    fn expand_all(
        &self,
        distance: u8,
        pending: &mut Vec<P::State>,
        batch: &mut Vec<(usize, u8)>,
        meter: &mut Meter<'_>,
        entry: impl Fn(&P::State) -> u32,
    ) -> Result<(), StopReason> {
        while let Some(pattern) = pending.pop() {
            meter.expand()?;
            // Distances are settled in rising order, so the first to reach an entry is its least.
            let slot = &self.table[entry(&pattern) as usize];
            slot.store(slot.load(Relaxed).min(distance), Relaxed);
            self.space.predecessors(
                &pattern,
                #[inline(always)]
                |step, parent| {
                    meter.generated(1);
                    let rank = self.space.rank(&parent) as usize;
                    match cost_of(self.space, &parent, &step) {
                        0 if self.lower(rank, distance) => pending.push(parent),
                        0 => {}
                        cost => batch.push((
                            rank,
                            cost.saturating_add(distance.into()).min(UNREACHED.into()) as u8,
                        )),
                    }
                },
            );
            if batch.len() >= 256 {
                self.relax_batch(batch);
            }
        }
        Ok(())
    }

    /// A batch is filtered without branches first, so that its cache misses overlap.
    fn relax_batch(&self, batch: &mut Vec<(usize, u8)>) {
        let mut kept = 0;
        for index in 0..batch.len() {
            let (rank, distance) = batch[index];
            batch[kept] = (rank, distance);
            kept += usize::from(self.distances[rank].load(Relaxed) > distance);
        }
        batch[..kept].iter().for_each(|&(rank, distance)| self.relax(rank, distance));
        batch.clear();
    }
}
