//! The task runner: fork and join, with work handed out in order from a shared counter. If one
//! thread stops, fails or panics, the monitor stops the others.

use std::{
    ops::Range,
    panic,
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use super::{Monitor, StopReason, lock::lock};

/// An error that ends a thread's work.
pub(crate) trait TaskError: Send {
    /// The limit that was met, or `None` for a failure.
    fn stop_reason(&self) -> Option<StopReason>;
}

impl TaskError for StopReason {
    fn stop_reason(&self) -> Option<StopReason> {
        Some(*self)
    }
}

/// Runs `work` on up to `threads` threads, this one among them, and collects the results.
/// Fewer run if the system has no more to give, so the work must be shared by [`TaskCounter`].
pub(crate) fn in_parallel<T: Send, E: TaskError + From<StopReason>>(
    monitor: &Monitor<'_>,
    threads: usize,
    work: &(dyn Fn() -> Result<T, E> + Sync),
) -> Result<Vec<T>, E> {
    let results = Mutex::new(Ok(Vec::new()));
    let run = || {
        let result = work();
        match (&mut *lock(&results), result) {
            (Ok(values), Ok(value)) => values.push(value),
            (Err(_), Ok(_)) => {}
            (results, Err(error)) => match error.stop_reason() {
                Some(reason) if results.is_ok() => *results = Err(monitor.stop(reason).into()),
                Some(_) => {}
                // A failure is the cause of the other threads' stops, so it is the one to report.
                None => {
                    monitor.stop(StopReason::Cancelled);
                    *results = Err(error);
                }
            },
        }
    };
    fork_and_join(monitor, threads, &run, &mut || run());
    results.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// [`in_parallel`], where this thread does `own`, and the rest do `others`.
pub(crate) fn alongside(
    monitor: &Monitor<'_>,
    threads: usize,
    others: &(dyn Fn() -> Result<(), StopReason> + Sync),
    own: &mut dyn FnMut() -> Result<(), StopReason>,
) -> Result<(), StopReason> {
    let stopped = OnceLock::new();
    let note = |result: Result<(), StopReason>| {
        if let Err(reason) = result {
            stopped.get_or_init(|| monitor.stop(reason));
        }
    };
    fork_and_join(monitor, threads, &|| note(others()), &mut || note(own()));
    stopped.into_inner().map_or(Ok(()), Err)
}

/// Not generic, so that the code for threads is compiled once.
fn fork_and_join(
    monitor: &Monitor<'_>,
    threads: usize,
    others: &(dyn Fn() + Sync),
    own: &mut dyn FnMut(),
) {
    if threads <= 1 {
        return own();
    }
    let stop_all_on_panic = |work: &mut dyn FnMut()| {
        if let Err(cause) = panic::catch_unwind(panic::AssertUnwindSafe(work)) {
            monitor.stop(StopReason::Cancelled);
            panic::resume_unwind(cause);
        }
    };
    thread::scope(|scope| {
        let work = || stop_all_on_panic(&mut || others());
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let spawned: Vec<_> = (1..threads).map_while(spawn).collect();
        stop_all_on_panic(own);
        for other in spawned {
            other.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}

/// The numbers of a range, each handed to one thread, lowest first.
pub(crate) struct TaskCounter {
    next: AtomicUsize,
    end: usize,
}

impl TaskCounter {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self { next: AtomicUsize::new(range.start), end: range.end }
    }

    pub(crate) fn take(&self) -> Option<usize> {
        let task = self.next.fetch_add(1, Relaxed);
        (task < self.end).then_some(task)
    }
}
