//! The tasks of one process in a resumable search. They come from a scheduler on another thread,
//! or on another machine.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError, atomic::AtomicBool, mpsc::Sender};

use super::{CHECK_EVERY, Conclusion, Report, Task, TaskMessage, Tasks};
use crate::{
    StopReason,
    run::{Monitor, lock},
};

/// Where the threads of one process get their tasks.
#[derive(Debug)]
pub(crate) struct TaskQueue {
    rank: usize,
    /// `None` while no thread takes tasks, as when tables are being built. The earliest range is
    /// last and is taken first, since nothing after the first solution is needed.
    tasks: Mutex<Option<Vec<Task>>>,
    changed: Condvar,
    conclusion: OnceLock<Conclusion>,
    /// Whether the solution in it, from a checkpoint, does not solve this puzzle.
    pub(crate) is_rejected: AtomicBool,
    /// Takes each message with the rank that it is from.
    outgoing: Sender<(usize, TaskMessage)>,
}

impl TaskQueue {
    pub(crate) fn new(rank: usize, outgoing: Sender<(usize, TaskMessage)>) -> Self {
        Self {
            rank,
            tasks: Mutex::new(None),
            changed: Condvar::new(),
            conclusion: OnceLock::new(),
            is_rejected: AtomicBool::new(false),
            outgoing,
        }
    }

    /// Asks for tasks while `work` runs, and then gives back those that were not taken.
    pub(crate) fn serve<T>(&self, threads: usize, work: impl FnOnce() -> T) -> T {
        *lock(&self.tasks) = Some(Vec::new());
        self.send(TaskMessage::Threads(threads));
        let result = work();
        self.send(TaskMessage::Threads(0));
        let untaken = lock(&self.tasks).take().into_iter().flatten();
        untaken.for_each(|task| self.report(Report::untouched(task.range)));
        result
    }

    pub(crate) fn conclusion(&self) -> Option<&Conclusion> {
        self.conclusion.get()
    }

    pub(crate) fn push(&self, task: Task) {
        match &mut *lock(&self.tasks) {
            Some(tasks) => {
                let place = tasks.partition_point(|later| later.range.from > task.range.from);
                tasks.insert(place, task);
            }
            None => self.report(Report::untouched(task.range)),
        }
        self.changed.notify_one();
    }

    pub(crate) fn conclude(&self, conclusion: Conclusion) {
        let _waiters = lock(&self.tasks);
        self.conclusion.get_or_init(|| conclusion);
        self.changed.notify_all();
    }

    /// If the scheduler has gone, the search is being cancelled.
    pub(crate) fn send(&self, message: TaskMessage) {
        _ = self.outgoing.send((self.rank, message));
    }
}

impl Tasks for TaskQueue {
    fn take(&self, monitor: &Monitor<'_>) -> Result<Option<Task>, StopReason> {
        while self.conclusion().is_none() {
            monitor.check()?;
            let is_idle = |tasks: &mut Option<Vec<_>>| {
                tasks.iter().all(Vec::is_empty) && self.conclusion().is_none()
            };
            let waited = self.changed.wait_timeout_while(lock(&self.tasks), CHECK_EVERY, is_idle);
            let mut tasks = waited.unwrap_or_else(PoisonError::into_inner).0;
            if let Some(task) = tasks.as_mut().and_then(Vec::pop) {
                return Ok(Some(task));
            }
        }
        Ok(None)
    }

    fn report(&self, report: Report) {
        self.send(TaskMessage::Report(report));
    }

    fn is_over(&self) -> bool {
        self.conclusion().is_some()
    }
}
