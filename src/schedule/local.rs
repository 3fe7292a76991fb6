//! The tasks of a search that stays in one process and keeps no checkpoint. Its threads call the
//! scheduler themselves, under a lock.

use std::sync::{
    Condvar, Mutex, PoisonError,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{CHECK_EVERY, Pending, Report, Scheduler, Task, Tasks, TimeSlices};
use crate::{
    StopReason,
    run::{Monitor, lock},
};

pub(crate) struct LocalTasks {
    scheduler: Mutex<Scheduler>,
    changed: Condvar,
    /// The threads that wait for a task. It changes only under the lock.
    waiting: AtomicUsize,
    is_over: AtomicBool,
}

impl LocalTasks {
    /// Begins with the iteration under `bound`, on one thread.
    pub(crate) fn new(bound: u64) -> Self {
        let mut scheduler = Scheduler::new(Pending::new(bound, None), 1, TimeSlices::LOCAL);
        scheduler.set_threads(0, 1);
        Self {
            scheduler: Mutex::new(scheduler),
            changed: Condvar::new(),
            waiting: AtomicUsize::new(0),
            is_over: AtomicBool::new(false),
        }
    }

    pub(crate) fn set_threads(&self, threads: usize) {
        lock(&self.scheduler).set_threads(0, threads);
    }

    /// How far the search has come.
    pub(crate) fn into_pending(self) -> Pending {
        self.scheduler.into_inner().unwrap_or_else(PoisonError::into_inner).pending
    }
}

impl Tasks for LocalTasks {
    fn take(&self, monitor: &Monitor<'_>) -> Result<Option<Task>, StopReason> {
        let mut scheduler = lock(&self.scheduler);
        while !self.is_over() {
            if let Some((_, task)) = scheduler.assign() {
                return Ok(Some(task));
            }
            monitor.check()?;
            self.waiting.fetch_add(1, Relaxed);
            let waited = self.changed.wait_timeout(scheduler, CHECK_EVERY);
            scheduler = waited.unwrap_or_else(PoisonError::into_inner).0;
            self.waiting.fetch_sub(1, Relaxed);
        }
        Ok(None)
    }

    fn report(&self, report: Report) {
        let mut scheduler = lock(&self.scheduler);
        scheduler.record(0, report);
        let ranges = scheduler.pending.ranges.len();
        self.is_over.store(ranges == 0, Relaxed);
        // The thread that reports takes a lone range itself.
        if ranges != 1 && self.waiting.load(Relaxed) > 0 {
            self.changed.notify_all();
        }
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }
}
