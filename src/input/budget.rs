//! The time and memory that reading and compiling a definition may take.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use crate::{
    Lease, Limits, StopReason,
    run::{Monitor, lock},
};

/// The limits on work that comes before a search, such as compiling a file of rules. Get one from
/// [`DefinitionFile::budget`](super::DefinitionFile::budget). The default has no limits.
///
/// `?` turns a [`StopReason`] into an [`InputError`](super::InputError).
///
/// ```
/// use tremaux::{Limits, StopReason, plugin::Budget};
///
/// let budget = Budget::new(&Limits::new().memory(1000));
/// budget.check()?;
/// budget.claim(600)?;
/// assert_eq!(budget.claim(600), Err(StopReason::Memory));
///
/// let mut scratch = budget.lease();
/// scratch.grow(400)?;
/// drop(scratch);
/// budget.claim(400)?;
/// # Ok::<(), StopReason>(())
/// ```
#[derive(Clone)]
pub struct Budget {
    clock: Arc<Monitor<'static>>,
    claimed: Arc<Mutex<Lease>>,
}

impl Budget {
    /// A budget with the time, memory and cancellation of `limits`. Its clock starts now.
    #[must_use]
    pub fn new(limits: &Limits) -> Self {
        Self::watched_by(Monitor::new(limits, None))
    }

    pub(crate) fn watched_by(monitor: Monitor<'static>) -> Self {
        Self { claimed: Arc::new(Mutex::new(monitor.lease())), clock: Arc::new(monitor) }
    }

    /// Claims `bytes` until the last clone of this budget is dropped. A definition's budget lives
    /// as long as the definition. Call it before allocating them.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    pub fn claim(&self, bytes: usize) -> Result<(), StopReason> {
        lock(&self.claimed).grow(bytes)
    }

    /// An empty claim that is given back when it is dropped, for scratch space or a growing vector.
    #[must_use]
    pub fn lease(&self) -> Lease {
        lock(&self.claimed).sibling()
    }

    /// Call this every few milliseconds of work. It costs one reading of the clock.
    ///
    /// # Errors
    /// If the time limit has passed, or the work is cancelled.
    pub fn check(&self) -> Result<(), StopReason> {
        self.clock.check()
    }

    /// A budget that shares this one's memory, with its own claims and a new clock.
    pub(crate) fn sibling(&self, limits: &Limits) -> Self {
        let clock = Arc::new(Monitor::new(limits, None));
        Self { clock, claimed: Arc::new(Mutex::new(self.lease())) }
    }

    /// The bytes that this budget, its siblings and all their leases hold.
    pub(crate) fn held_bytes(&self) -> usize {
        self.clock.memory_limit() - self.clock.free_bytes()
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(&Limits::new())
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("claimed", &self.claimed).finish_non_exhaustive()
    }
}
