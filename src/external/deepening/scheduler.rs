//! Which process searches which range next. The earliest go first, since the last iteration needs
//! nothing after its first solution.

use std::{collections::BTreeSet, time::Duration};

use super::pending::Pending;
use crate::run::{Instant, Report, Task};

/// What a kill or a stop can cost each thread is up to twice this.
const TIME_SLICE: Duration = Duration::from_millis(25);
/// Among several threads. The ranges in hand then lie closer together, so less work is done past
/// the solution.
const SHARED_TIME_SLICE: Duration = Duration::from_millis(10);
/// While threads wait for ranges, those in hand are split sooner.
const SHORT_TIME_SLICE: Duration = Duration::from_millis(1);
/// Time slices grow with more threads than this, so that the messages do not.
const THREADS_AT_FULL_RATE: usize = 8;
/// The tasks that a thread has in hand, so that it need not wait for the next: here, and elsewhere.
const LOCAL_TASKS: usize = 2;
const REMOTE_TASKS: usize = 4;

pub(super) struct Scheduler {
    pub(super) pending: Pending,
    /// Where the ranges in hand begin.
    assigned: BTreeSet<Vec<u32>>,
    /// By rank.
    loads: Vec<Load>,
    /// When this run took up the iteration, and how much of it was left.
    began: (Instant, f64),
}

#[derive(Clone, Copy, Default)]
struct Load {
    threads: usize,
    tasks: usize,
}

impl Scheduler {
    pub(super) fn new(pending: Pending, processes: usize) -> Self {
        let loads = vec![Load::default(); processes];
        let began = (Instant::now(), pending.share_left());
        Self { pending, assigned: BTreeSet::new(), loads, began }
    }

    pub(super) fn set_threads(&mut self, rank: usize, threads: usize) {
        self.loads[rank].threads = threads;
    }

    pub(super) fn record(&mut self, rank: usize, report: Report) {
        self.loads[rank].tasks -= 1;
        self.assigned.remove(&report.from);
        let bound = self.pending.bound;
        self.pending.record(report);
        if self.pending.bound != bound {
            self.began = (Instant::now(), 1.0);
        }
    }

    /// The next task and the rank that it is for, if there is a free range and room for it.
    pub(super) fn assign(&mut self) -> Option<(usize, Task)> {
        let has_room = |&(rank, load): &(usize, &Load)| {
            load.tasks < load.threads * if rank == 0 { LOCAL_TASKS } else { REMOTE_TASKS }
        };
        let loads = self.loads.iter().enumerate().filter(has_room);
        let (rank, _) = loads.min_by_key(|(_, load)| load.tasks / load.threads)?;
        let range =
            self.pending.ranges.values().find(|it| !self.assigned.contains(&it.from))?.clone();
        let threads: usize = self.loads.iter().map(|load| load.threads).sum();
        let time_slice = match self.pending.ranges.len() < threads {
            true => SHORT_TIME_SLICE,
            false if threads == 1 => TIME_SLICE,
            false => SHARED_TIME_SLICE * threads.div_ceil(THREADS_AT_FULL_RATE) as u32,
        };
        self.assigned.insert(range.from.clone());
        self.loads[rank].tasks += 1;
        let bound = self.pending.bound;
        let splits = threads > 1;
        let progress = self.progress();
        Some((rank, Task { range, bound, time_slice, splits, progress }))
    }

    fn progress(&self) -> (u8, Option<Duration>) {
        let left = self.pending.share_left();
        let (began, left_then) = self.began;
        let seconds = began.elapsed().as_secs_f64() * left / (left_then - left);
        (((1.0 - left) * 100.0) as u8, Duration::try_from_secs_f64(seconds).ok())
    }
}
