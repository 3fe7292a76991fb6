//! Which process searches which range next. The earliest go first, since the last iteration needs
//! nothing after its first solution.

use std::{collections::BTreeSet, time::Duration};

use super::{Pending, Report, Task};
use crate::run::{Instant, IterationProgress};

/// How long a thread searches a range before it gives back the rest.
#[derive(Clone, Copy)]
pub(crate) struct TimeSlices {
    /// For a thread on its own.
    alone: Duration,
    /// Among several threads. With short slices the ranges in hand lie close together, so little
    /// work is done past the solution.
    shared: Duration,
    /// While some thread has no range.
    short: Duration,
}

impl TimeSlices {
    /// A kill or a stop can cost each thread up to twice its slice.
    pub(crate) const RESUMABLE: Self = Self {
        alone: Duration::from_millis(25),
        shared: Duration::from_millis(10),
        short: Duration::from_millis(1),
    };

    /// A lone thread never reads the clock, so its statistics are the same on every run.
    pub(super) const LOCAL: Self = Self {
        alone: Duration::MAX,
        shared: Duration::from_micros(1_500),
        short: Duration::from_micros(50),
    };
}

/// Time slices grow with more threads than this, so that the messages do not.
const THREADS_AT_FULL_RATE: usize = 8;
/// The tasks that a thread has in hand, so that it need not wait for the next: here, and elsewhere.
const LOCAL_TASKS: usize = 2;
const REMOTE_TASKS: usize = 4;

pub(crate) struct Scheduler {
    pub(crate) pending: Pending,
    /// Where the ranges in hand begin.
    assigned: BTreeSet<Vec<u32>>,
    /// By rank.
    loads: Vec<Load>,
    slices: TimeSlices,
    /// When this run took up the iteration.
    began: Instant,
    /// The share of the iteration that was left then.
    left_then: f64,
}

#[derive(Clone, Copy, Default)]
struct Load {
    threads: usize,
    tasks: usize,
}

impl Scheduler {
    pub(crate) fn new(pending: Pending, processes: usize, slices: TimeSlices) -> Self {
        let loads = vec![Load::default(); processes];
        let left_then = pending.share_left();
        Self { pending, assigned: BTreeSet::new(), loads, slices, began: Instant::now(), left_then }
    }

    pub(crate) fn set_threads(&mut self, rank: usize, threads: usize) {
        self.loads[rank].threads = threads;
    }

    pub(crate) fn record(&mut self, rank: usize, report: Report) {
        self.loads[rank].tasks -= 1;
        self.assigned.remove(&report.from);
        let bound = self.pending.bound;
        self.pending.record(report);
        if self.pending.bound != bound {
            self.began = Instant::now();
            self.left_then = 1.0;
        }
    }

    /// The next task and the rank that it is for, if there is a free range and room for it.
    pub(crate) fn assign(&mut self) -> Option<(usize, Task)> {
        let has_room = |&(rank, load): &(usize, &Load)| {
            load.tasks < load.threads * if rank == 0 { LOCAL_TASKS } else { REMOTE_TASKS }
        };
        let loads = self.loads.iter().enumerate().filter(has_room);
        let (rank, _) = loads.min_by_key(|(_, load)| load.tasks / load.threads)?;
        let range =
            self.pending.ranges.values().find(|it| !self.assigned.contains(&it.from))?.clone();
        let threads: usize = self.loads.iter().map(|load| load.threads).sum();
        let time_slice = match self.pending.ranges.len() < threads {
            true => self.slices.short,
            false if threads == 1 => self.slices.alone,
            false => self.slices.shared * threads.div_ceil(THREADS_AT_FULL_RATE) as u32,
        };
        self.assigned.insert(range.from.clone());
        self.loads[rank].tasks += 1;
        let bound = self.pending.bound;
        let splits = threads > 1;
        let progress = self.progress();
        Some((rank, Task { range, bound, time_slice, splits, progress }))
    }

    fn progress(&self) -> IterationProgress {
        let left = self.pending.share_left();
        let percent_done = ((1.0 - left) * 100.0) as u8;
        if left >= self.left_then {
            return IterationProgress { percent_done, time_left: None };
        }
        let seconds = self.began.elapsed().as_secs_f64() * left / (self.left_then - left);
        IterationProgress { percent_done, time_left: Duration::try_from_secs_f64(seconds).ok() }
    }
}
