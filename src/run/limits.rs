//! The limits that every strategy obeys.

use std::{
    num::NonZero,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

/// What a search may plan to fill when it has no memory limit to judge by.
pub(crate) const ASSUMED_MEMORY: usize = 1 << 30;

/// When a search must give up. The default has no limits.
///
/// ```
/// use std::time::Duration;
/// use tremaux::{Limits, Search, StopReason};
///
/// let endless = tremaux::from_fn(0_u64, |&n| [n + 1], |_| false);
/// let limits = Limits::new().time(Duration::from_secs(10)).depth(50);
/// let outcome = Search::new(&endless).limits(limits).bfs();
/// assert_eq!(outcome.stop_reason(), Some(StopReason::Depth));
/// assert_eq!(outcome.lower_bound(), Some(51));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<usize>,
    pub(crate) memory: Option<usize>,
    pub(crate) threads: Option<usize>,
    pub(crate) cancel: Option<Cancel>,
}

impl Limits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops after this much wall-clock time. On `wasm32-unknown-unknown` there is no clock unless
    /// the feature `web-time` is on, and each expanded state counts as a microsecond instead.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Stops rather than expand more states than this.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Follows no path of more than this many moves.
    pub fn depth(self, moves: usize) -> Self {
        Self { depth: Some(moves), ..self }
    }

    /// Stops rather than let tables and stacks grow past this many bytes.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Uses at most this many threads, and at least one. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Stops once `cancel` is triggered.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// What remains after some time is spent and some memory is held.
    pub(crate) fn less(self, time: Duration, bytes: usize) -> Self {
        let time = self.time.map(|limit| limit.saturating_sub(time));
        Self { time, memory: self.memory.map(|limit| limit.saturating_sub(bytes)), ..self }
    }

    pub(crate) fn thread_count(&self) -> usize {
        /// More threads than this only cost stacks and buffers.
        const MOST: usize = 1024;
        // Asking reads cgroup files, which would dominate a small search.
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores =
            || *CORES.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get));
        self.threads.unwrap_or_else(cores).clamp(1, MOST)
    }
}

/// A handle that stops searches from another thread. Clones share one trigger.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been triggered.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that was given this handle, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
