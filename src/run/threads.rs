//! Fork and join, with work handed out in order from a shared counter.

use std::{
    ops::Range,
    panic,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

/// Runs `work` on up to `threads` threads, this one among them, and collects the results.
/// Fewer run if the system has no more to give, so the work must be shared by [`TaskCounter`].
pub(crate) fn on_threads<T: Send>(threads: usize, work: &(dyn Fn() -> T + Sync)) -> Vec<T> {
    if threads <= 1 {
        return vec![work()];
    }
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let mut results = vec![work()];
        for other in others {
            results.push(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    })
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
        let ticket = self.next.fetch_add(1, Relaxed);
        (ticket < self.end).then_some(ticket)
    }
}

/// A panic in a puzzle's code is passed on by `on_threads`; it need not be raised twice.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
