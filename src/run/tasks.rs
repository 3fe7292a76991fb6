//! Iterative deepening as tasks, which can be stored or sent to another machine.
//!
//! A node is named by its path: the index of each move in `successors`. An iteration is then a range
//! of paths in dictionary order, and so is any part of it. No name depends on the threads, the
//! heuristic or the pruning, so all of those may differ from task to task.

use std::{
    sync::{Condvar, Mutex, OnceLock, PoisonError, atomic::AtomicBool, mpsc::Sender},
    time::Duration,
};

use super::{lock::lock, monitor::Monitor, outcome::StopReason};

/// How long a thread that waits for a task can miss a limit.
const CHECK_EVERY: Duration = Duration::from_millis(10);

/// The subtree at `from`, and all later ones as far as move `end` out of the node `from[..level]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PathRange {
    pub(crate) from: Vec<u32>,
    pub(crate) level: usize,
    pub(crate) end: u32,
    /// Its estimated part of the iteration, out of [`WHOLE`](Self::WHOLE).
    pub(crate) share: u64,
}

impl PathRange {
    pub(crate) const WHOLE: u64 = 1_000_000_000_000_000;

    pub(crate) fn whole() -> Self {
        Self { from: vec![0], level: 0, end: u32::MAX, share: Self::WHOLE }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Task {
    pub(crate) range: PathRange,
    pub(crate) bound: u64,
    /// After this long, or up to twice that, the rest of the range goes back.
    pub(crate) time_slice: Duration,
    /// Whether the rest should go back in parts, for other threads to share.
    pub(crate) splits: bool,
    /// The percentage of the iteration that is done, and the time that it has left.
    pub(crate) progress: (u8, Option<Duration>),
}

/// What the searched part of an iteration left for later ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Excluded {
    /// The least total over the bound.
    pub(crate) next_bound: Option<u64>,
    /// Whether the depth limit ended a path that was within the bound.
    pub(crate) was_cut: bool,
    pub(crate) overflowed: bool,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Report {
    /// Where the task's range began.
    pub(crate) from: Vec<u32>,
    /// What is left of it.
    pub(crate) rest: Vec<PathRange>,
    pub(crate) excluded: Excluded,
    /// The path to its first goal.
    pub(crate) solution: Option<Vec<u32>>,
    /// Whether the side search has proven that the space has no solution at all.
    pub(crate) is_unsolvable: bool,
}

impl Report {
    pub(crate) fn untouched(range: PathRange) -> Self {
        Self { from: range.from.clone(), rest: vec![range], ..Self::default() }
    }
}

/// The end of a search that no limit stopped.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Conclusion {
    pub(crate) solution: Option<Vec<u32>>,
    pub(crate) lower_bound: u64,
}

/// Between the scheduler and the queue of a process.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum TaskMessage {
    /// How many threads take tasks there now.
    Threads(usize),
    Report(Report),
    Assign(Task),
    Conclude(Conclusion),
}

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
        let (tasks, changed, conclusion, is_rejected) = Default::default();
        Self { rank, tasks, changed, conclusion, is_rejected, outgoing }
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

    /// Waits for a task. There is none once the search has its conclusion.
    pub(crate) fn take(&self, monitor: &Monitor<'_>) -> Result<Option<Task>, StopReason> {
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

    pub(crate) fn report(&self, report: Report) {
        self.send(TaskMessage::Report(report));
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
