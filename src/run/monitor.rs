//! One search's limits and totals, which its threads share. A nested search counts against its
//! parent's too.

use std::{
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use super::{
    IterationProgress, Lease, Limits, Observer, Progress, Stats, StopReason,
    clock::{HAS_CLOCK, Instant},
    lock::lock,
    memory::Ledger,
};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// The limits and running totals of one search, shared by its threads.
pub(crate) struct Monitor<'a> {
    pub(super) limits: Limits,
    observer: Option<Observer<'a>>,
    building_table: bool,
    pub(super) started: Instant,
    last_report: Mutex<Instant>,
    /// Expansions handed out to meters, used or not yet.
    granted: AtomicU64,
    expanded: AtomicU64,
    generated: AtomicU64,
    depth: AtomicU64,
    best: Mutex<Option<u64>>,
    iteration: Mutex<Option<IterationProgress>>,
    has_hidden_paths: AtomicBool,
    pub(super) ledger: Arc<Ledger>,
    stopped: OnceLock<StopReason>,
    /// The search that this one is nested in, whose limits and totals cover it too.
    parent: Option<&'a Monitor<'a>>,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(limits: &Limits, observer: Option<&Observer<'a>>) -> Self {
        Self::within(None, limits, observer)
    }

    pub(crate) fn within(
        parent: Option<&'a Monitor<'a>>,
        limits: &Limits,
        observer: Option<&Observer<'a>>,
    ) -> Self {
        let started = Instant::now();
        let mut limits = limits.clone();
        if let Some(Self { limits: outer, .. }) = parent {
            limits.depth = limits.depth.into_iter().chain(outer.depth).min();
            limits.memory = limits.memory.into_iter().chain(outer.memory).min();
            limits.threads = limits.threads.into_iter().chain(outer.threads).min();
        }
        let outer_ledger = parent.map(|parent| Arc::clone(&parent.ledger));
        Self {
            observer: observer.cloned(),
            building_table: false,
            started,
            last_report: Mutex::new(started),
            granted: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            generated: AtomicU64::new(0),
            depth: AtomicU64::new(0),
            ledger: Arc::new(Ledger::new(limits.memory.unwrap_or(usize::MAX), outer_ledger)),
            best: Mutex::new(None),
            iteration: Mutex::default(),
            has_hidden_paths: AtomicBool::new(false),
            stopped: OnceLock::new(),
            parent,
            limits,
        }
    }

    pub(crate) fn for_table(self) -> Self {
        Self { building_table: true, ..self }
    }

    /// An empty claim on the memory limit.
    pub(crate) fn lease(&self) -> Lease {
        Lease::new(Arc::clone(&self.ledger))
    }

    /// The bytes that can still be leased.
    pub(crate) fn free_bytes(&self) -> usize {
        self.ledger.free()
    }

    pub(crate) fn memory_limit(&self) -> usize {
        self.limits.memory.unwrap_or(usize::MAX)
    }

    pub(crate) fn has_deadline(&self) -> bool {
        let Limits { time, nodes, .. } = self.limits;
        time.is_some() || nodes.is_some() || self.parent.is_some_and(Self::has_deadline)
    }

    pub(crate) fn threads(&self) -> usize {
        self.limits.thread_count()
    }

    /// The most moves that a path may have.
    pub(crate) fn depth_limit(&self) -> usize {
        self.limits.depth.unwrap_or(usize::MAX)
    }

    /// Notes the depth or cost reached, for progress reports.
    pub(crate) fn reached(&self, depth: u64) {
        self.depth.store(depth, Relaxed);
        // Beside a solution, the parent's figure is a proven bound, which this is not.
        if let Some(parent) = self.parent.filter(|parent| lock(&parent.best).is_none()) {
            parent.reached(depth);
        }
    }

    /// Notes that the depth limit has hidden a path from a strategy without its knowing.
    pub(crate) fn hide_paths(&self) {
        self.has_hidden_paths.store(true, Relaxed);
    }

    pub(crate) fn has_hidden_paths(&self) -> bool {
        self.has_hidden_paths.load(Relaxed)
    }

    /// Notes a better solution, and reports it at once.
    pub(crate) fn improved(&self, cost: u64) {
        *lock(&self.best) = Some(cost);
        self.report();
    }

    /// Notes how much of an iteration is done, for progress reports.
    pub(crate) fn estimated(&self, progress: IterationProgress) {
        *lock(&self.iteration) = Some(progress);
    }

    fn report(&self) {
        if let Some(observer) = &self.observer {
            let depth = self.depth.load(Relaxed);
            let best = *lock(&self.best);
            let building_table = self.building_table;
            let stats = self.stats();
            let iteration = *lock(&self.iteration);
            let percent_done = iteration.map(|it| it.percent_done);
            let time_left = iteration.and_then(|it| it.time_left);
            (observer.0)(&Progress { stats, depth, building_table, best, percent_done, time_left });
        }
    }

    /// Makes every thread stop at its next check. The first reason given is kept.
    pub(crate) fn stop(&self, reason: StopReason) -> StopReason {
        *self.stopped.get_or_init(|| reason)
    }

    /// Checks the clock and cancellation, for work that expands no states.
    pub(crate) fn check(&self) -> Result<(), StopReason> {
        self.check_at(Instant::now())
    }

    pub(super) fn check_at(&self, now: Instant) -> Result<(), StopReason> {
        if let Some(&reason) = self.stopped.get() {
            return Err(reason);
        }
        if self.limits.cancel.as_ref().is_some_and(|cancel| cancel.is_cancelled()) {
            return Err(self.stop(StopReason::Cancelled));
        }
        let spent = || match HAS_CLOCK {
            true => now - self.started,
            false => Duration::from_micros(self.expanded.load(Relaxed)),
        };
        if self.limits.time.is_some_and(|limit| spent() >= limit) {
            return Err(self.stop(StopReason::Time));
        }
        if self.observer.is_some()
            && let Ok(mut last) = self.last_report.try_lock()
            && now - *last >= REPORT_EVERY
        {
            *last = now;
            self.report();
        }
        self.parent.map_or(Ok(()), |parent| parent.check_at(now))
    }

    /// Whether anything but the search itself can stop it, or waits for reports.
    pub(super) fn needs_clock(&self) -> bool {
        self.limits.time.is_some()
            || self.limits.cancel.is_some()
            || self.observer.is_some()
            || self.parent.is_some()
    }

    /// Hands out up to `wanted` expansions from what the node limits leave.
    pub(super) fn grant(&self, wanted: u64) -> Result<u64, StopReason> {
        let own = self.grant_own(wanted)?;
        let Some(parent) = self.parent else { return Ok(own) };
        parent.grant(own).inspect(|&granted| self.take_back_own(own - granted))
    }

    /// The expansions that the node limits allow, and no meter has been given yet.
    pub(super) fn ungranted(&self) -> Option<u64> {
        let own = self.limits.nodes.map(|limit| limit.saturating_sub(self.granted.load(Relaxed)));
        own.into_iter().chain(self.parent.and_then(Self::ungranted)).min()
    }

    fn grant_own(&self, wanted: u64) -> Result<u64, StopReason> {
        let Some(limit) = self.limits.nodes else { return Ok(wanted) };
        // Grants shrink near the limit, so that one thread does not hold what another needs.
        let share = |granted: u64| wanted.min((limit - granted).div_ceil(64));
        let more = |granted| (granted < limit).then(|| granted + share(granted));
        match self.granted.fetch_update(Relaxed, Relaxed, more) {
            Ok(granted) => Ok(share(granted)),
            Err(_) => Err(self.stop(StopReason::Nodes)),
        }
    }

    fn take_back_own(&self, unused: u64) {
        if self.limits.nodes.is_some() {
            self.granted.fetch_sub(unused, Relaxed);
        }
    }

    /// Adds a batch to the totals, and takes back what it left of its grant.
    pub(super) fn book(&self, expanded: u64, generated: u64, unused: u64) {
        if expanded | generated | unused != 0 {
            self.expanded.fetch_add(expanded, Relaxed);
            self.generated.fetch_add(generated, Relaxed);
            self.take_back_own(unused);
            self.parent.iter().for_each(|parent| parent.book(expanded, generated, unused));
        }
    }

    /// The totals, which include a meter's last batch once it is dropped.
    pub(crate) fn stats(&self) -> Stats {
        Stats {
            expanded: self.expanded.load(Relaxed),
            generated: self.generated.load(Relaxed),
            elapsed: self.started.elapsed(),
            setup: Duration::ZERO,
            peak_bytes: self.ledger.peak(),
        }
    }

    /// Adds to the totals what another monitor counted.
    pub(crate) fn add_work(&self, expanded: u64, generated: u64) {
        self.book(expanded, generated, 0);
    }
}
