//! Builds a table by Dijkstra's algorithm, backward from the goals, with no queue: a byte for each
//! rank holds its best distance so far, and threads scan the bytes for each distance in turn.
//! Free moves are followed at once, since the scan may already have passed their targets.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::Abstraction;
use crate::{
    Backward, Meter, Ranked, StateSpace, StopReason,
    run::{Monitor, TaskCounter, on_threads},
    space::cost_of,
};

/// Not reached at any distance that a byte can hold.
const FAR: u8 = u8::MAX;
/// Ranks to a group, which is what one word of flags covers.
const GROUP: usize = 64;
const GROUPS_PER_TASK: usize = 1 << 9;

/// The bytes that building takes, beyond the table itself.
pub(super) fn scratch_bytes(ranks: u64) -> u64 {
    ranks.saturating_add(ranks / 4)
}

pub(super) fn build<S: StateSpace, A: Abstraction<S> + Sync>(
    abstraction: &A,
    (ranks, entries): (usize, usize),
    monitor: &Monitor<'_>,
) -> Result<Vec<u8>, StopReason> {
    let mut lease = monitor.lease();
    let groups = ranks.div_ceil(GROUP);
    let builder = Builder {
        space: abstraction.space(),
        distances: lease.filled(groups * GROUP, || AtomicU8::new(FAR))?,
        waiting: lease.filled(groups, AtomicU64::default)?,
        table: lease.filled(entries, || AtomicU8::new(FAR))?,
        farthest: AtomicU8::new(0),
    };
    builder.space.goals(|goal| builder.offer(builder.space.rank(&goal) as usize, 0));
    let task_count = groups.div_ceil(GROUPS_PER_TASK);
    let mut distance = 0;
    while distance <= builder.farthest.load(Relaxed) {
        monitor.reached(distance.into());
        let tasks = TaskCounter::new(0..task_count);
        let work =
            || builder.settle(distance, &tasks, monitor, |pattern| abstraction.entry(pattern));
        on_threads(monitor.threads().min(task_count), &work)
            .into_iter()
            .collect::<Result<(), _>>()?;
        distance += 1;
    }
    // The same size and alignment, so this reuses the allocation.
    Ok(builder.table.into_iter().map(AtomicU8::into_inner).collect())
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
    fn offer(&self, rank: usize, distance: u8) {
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
        let (mut meter, mut pending, mut offers) = (monitor.meter(), Vec::new(), Vec::new());
        while let Some(task) = tasks.take() {
            monitor.check()?;
            for group in
                task * GROUPS_PER_TASK..self.waiting.len().min((task + 1) * GROUPS_PER_TASK)
            {
                let (mut flags, mut due) = (self.waiting[group].load(Relaxed), 0);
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
                    self.expand_all(distance, &mut pending, &mut offers, &mut meter, &entry)?;
                }
            }
            self.make_offers(&mut offers);
        }
        Ok(())
    }

    #[inline(always)]
    fn expand_all(
        &self,
        distance: u8,
        pending: &mut Vec<P::State>,
        offers: &mut Vec<(usize, u8)>,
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
                        cost => offers.push((
                            rank,
                            cost.saturating_add(distance.into()).min(FAR.into()) as u8,
                        )),
                    }
                },
            );
            if offers.len() >= 256 {
                self.make_offers(offers);
            }
        }
        Ok(())
    }

    /// Offers are made in batches, and sifted without branches, so that their cache misses overlap.
    fn make_offers(&self, offers: &mut Vec<(usize, u8)>) {
        let mut kept = 0;
        for index in 0..offers.len() {
            let (rank, distance) = offers[index];
            offers[kept] = (rank, distance);
            kept += usize::from(self.distances[rank].load(Relaxed) > distance);
        }
        offers[..kept].iter().for_each(|&(rank, distance)| self.offer(rank, distance));
        offers.clear();
    }
}
