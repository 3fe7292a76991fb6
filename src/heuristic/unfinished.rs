//! Work on a table that can stop at a limit and go on later.
//!
//! In a batch under a short time limit, no one instance may have time to make a table. So what is
//! done is kept, and the next instance that needs the table goes on from there. The finished table
//! is the same however often its making was stopped.

use std::{any::Any, ops::Range, sync::Mutex};

use crate::{
    Lease, Meter, StopReason,
    run::{Monitor, in_parallel, lock},
};

/// The items that are made between two checks of the limits.
const ITEMS_PER_CHECK: usize = 1 << 22;

/// What a builder has done so far, and the memory that it holds.
pub(crate) struct Unfinished {
    state: Option<Box<dyn Any + Send>>,
    lease: Lease,
    /// Whether the table's file in the cache has been tried, and could not be used.
    pub(super) has_bad_file: bool,
}

impl Unfinished {
    pub(super) fn new(monitor: &Monitor<'_>) -> Self {
        Self { state: None, lease: monitor.lease(), has_bad_file: false }
    }

    /// The same work, with its memory claimed from a later `monitor`.
    pub(super) fn moved_to(self, monitor: &Monitor<'_>) -> Result<Self, StopReason> {
        let mut lease = monitor.lease();
        lease.grow(self.lease.bytes())?;
        Ok(Self { lease, ..self })
    }

    pub(super) fn bytes(&self) -> usize {
        self.lease.bytes()
    }

    pub(super) fn has_begun(&self) -> bool {
        self.state.is_some()
    }

    pub(super) fn holds<T: Any>(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.is::<T>())
    }

    pub(super) fn lease(&mut self) -> &mut Lease {
        &mut self.lease
    }

    /// Takes out the state, if it is a `T`. Its memory stays claimed.
    pub(super) fn take<T: Any>(&mut self) -> Option<T> {
        Some(*self.state.take()?.downcast().ok()?)
    }

    pub(super) fn keep(&mut self, state: impl Any + Send) {
        self.state = Some(Box::new(state));
    }

    pub(super) fn discard(&mut self) {
        self.state = None;
        self.lease.shrink(usize::MAX);
    }

    /// The builder's state from last time, or else from `begin`, and the lease that pays for it.
    pub(crate) fn resume<T: Any + Send>(
        &mut self,
        begin: impl FnOnce(&mut Lease) -> Result<T, StopReason>,
    ) -> Result<(&mut T, &mut Lease), StopReason> {
        if !self.holds::<T>() {
            self.discard();
            self.state = Some(Box::new(begin(&mut self.lease)?));
        }
        let state = self.state.as_mut().and_then(|state| state.downcast_mut());
        Ok((state.expect("it has just been checked or made"), &mut self.lease))
    }
}

/// Extends `items` to `len`. Touching gigabytes takes seconds, so the limits are checked meanwhile.
pub(crate) fn extend_to<T>(
    items: &mut Vec<T>,
    len: usize,
    monitor: &Monitor<'_>,
    mut make: impl FnMut() -> T,
) -> Result<(), StopReason> {
    while items.len() < len {
        items.resize_with(len.min(items.len() + ITEMS_PER_CHECK), &mut make);
        monitor.check()?;
    }
    Ok(())
}

/// The items of one pass over a table that are still to be done. Threads take them a task at a time.
pub(crate) struct Pass {
    /// The next is last.
    ranges: Mutex<Vec<Range<usize>>>,
    items_per_task: usize,
}

/// Does a task's items in order, and moves the start of the range past each that is done.
pub(crate) type Work<'a> =
    &'a (dyn Fn(&mut Range<usize>, &mut Meter<'_>) -> Result<(), StopReason> + Sync);

impl Pass {
    pub(crate) fn new(items: usize, items_per_task: usize) -> Self {
        Self { ranges: Mutex::new(std::iter::once(0..items).collect()), items_per_task }
    }

    /// Does the items that are left, on all threads. After a stop, call it again to go on.
    pub(crate) fn run(&self, monitor: &Monitor<'_>, work: Work<'_>) -> Result<(), StopReason> {
        let count_tasks = |range: &Range<usize>| range.len().div_ceil(self.items_per_task);
        let tasks = lock(&self.ranges).iter().map(count_tasks).sum();
        let work_through = || {
            let mut meter = monitor.meter();
            while let Some(mut task) = self.take() {
                if let Err(reason) = work(&mut task, &mut meter) {
                    lock(&self.ranges).push(task);
                    return Err(reason);
                }
                monitor.check()?;
            }
            Ok(())
        };
        in_parallel(monitor, monitor.threads().min(tasks), &work_through).map(drop)
    }

    fn take(&self) -> Option<Range<usize>> {
        let mut ranges = lock(&self.ranges);
        ranges.retain(|range| !range.is_empty());
        let range = ranges.last_mut()?;
        let task = range.start..range.end.min(range.start + self.items_per_task);
        range.start = task.end;
        Some(task)
    }
}
