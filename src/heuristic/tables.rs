//! The settings under which tables are made, and the list of those at hand. `making` makes them.

use std::{
    fmt,
    fs::File,
    mem,
    path::PathBuf,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use indexmap::IndexMap;

use super::{
    demand::{Demand, TablePolicy, work_within},
    unfinished::Unfinished,
};
use crate::{
    Limits, Progress,
    run::{ASSUMED_MEMORY, Instant, Monitor, Observer, lock},
};

/// Begins the name under which a table with no key is listed, so that its bytes are counted.
pub(super) const NO_KEY: char = '\0';

/// A table in memory.
pub(super) struct Built {
    pub(super) table: Arc<Vec<u8>>,
    /// Its file in the cache, which no process deletes while this is open.
    pub(super) _file: Option<File>,
}

impl Built {
    fn is_used(&self) -> bool {
        Arc::strong_count(&self.table) > 1
    }
}

/// What the clones of a [`Tables`] share.
#[derive(Default)]
pub(super) struct Shared {
    /// By key.
    pub(super) built: Mutex<IndexMap<String, Built>>,
    /// The tables whose building or loading a limit has stopped, by key.
    pub(super) unfinished: Mutex<IndexMap<String, Unfinished>>,
    /// Set once the cache folder has been tidied.
    pub(super) tidied: OnceLock<()>,
    /// The work that searches have done, less the work of the tables built since.
    pub(super) batch_work: AtomicU64,
}

type Warn = Arc<dyn Fn(&str) + Send + Sync>;

/// Builds pattern databases, perimeters and automata, and keeps them for reuse. Clones share what
/// has been built.
///
/// `docs/writing-a-plugin.md` has a worked example.
#[derive(Clone, Default)]
#[must_use]
pub struct Tables {
    pub(super) shared: Arc<Shared>,
    /// Set while a heuristic is made for a search.
    pub(super) demand: Option<Arc<Demand>>,
    wants_consistency: bool,
    pub(super) folder: Option<PathBuf>,
    pub(super) cache_limit: Option<u64>,
    pub(super) limits: Limits,
    /// When the time limit began, if it covers several tables.
    started: Option<Instant>,
    observer: Option<Observer<'static>>,
    pub(super) warn: Option<Warn>,
}

impl Tables {
    /// Keeps tables in memory only, and builds them with no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also keeps tables in `folder`, between runs. Several processes may share it. A file that
    /// cannot be used is rebuilt, and a folder that cannot be written only costs the caching.
    pub fn cache_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// The most bytes that the cache folder's tables may take: 8 GiB by default. To make room, the
    /// least recently used are deleted, but none that a process is using.
    pub fn cache_limit(self, bytes: u64) -> Self {
        Self { cache_limit: Some(bytes), ..self }
    }

    /// Limits building. Time counts from this call, and memory covers all the tables in use.
    /// Node and depth limits describe a search, and do not apply. If time runs out on a pattern
    /// database or a perimeter, the work so far is kept, and goes on when it is next asked for.
    pub fn limits(self, limits: Limits) -> Self {
        Self {
            limits: Limits { nodes: None, depth: None, ..limits },
            started: Some(Instant::now()),
            ..self
        }
    }

    /// Calls `report` about ten times a second while a table is being built.
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.observed_by(Some(Observer(Arc::new(report))))
    }

    pub(crate) fn observed_by(self, observer: Option<Observer<'static>>) -> Self {
        Self { observer: observer.or(self.observer), ..self }
    }

    /// Calls `warn` when a cached table cannot be read or written.
    pub fn on_warning(self, warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { warn: Some(Arc::new(warn)), ..self }
    }

    /// Whether the strategy that a heuristic is being made for [wants it consistent](crate::strategy::StrategyInfo::consistent).
    /// The heuristic should then leave out the look-ups that would spoil that.
    #[must_use]
    pub fn wants_consistency(&self) -> bool {
        self.wants_consistency
    }

    pub(crate) fn wanting_consistency(self, wants_consistency: bool) -> Self {
        Self { wants_consistency, ..self }
    }

    pub(crate) fn memory_limit(&self) -> usize {
        self.limits.memory.unwrap_or(ASSUMED_MEMORY)
    }

    /// The bytes in all the tables at hand, finished or not.
    pub(crate) fn bytes(&self) -> usize {
        let built: usize = lock(&self.shared.built).values().map(|it| it.table.len()).sum();
        built + lock(&self.shared.unfinished).values().map(Unfinished::bytes).sum::<usize>()
    }

    /// Frees the tables that nothing is using, and returns the bytes in the rest.
    pub(crate) fn keep_only_used(&self) -> usize {
        self.drop_unfinished();
        self.drop_unused();
        self.bytes()
    }

    /// As [`keep_only_used`](Self::keep_only_used), unless a table is unfinished. The tables that
    /// were made before it are then wanted too, once it is done.
    pub(super) fn keep_used_or_awaited(&self) -> usize {
        if lock(&self.shared.unfinished).is_empty() {
            return self.keep_only_used();
        }
        let is_kept = |key: &str, built: &Built| built.is_used() || !key.starts_with(NO_KEY);
        lock(&self.shared.built).retain(|key, built| is_kept(key, built));
        self.bytes()
    }

    /// The key and the bytes of each table at hand, in the order of the keys.
    #[cfg(feature = "cli")]
    pub(crate) fn listing(&self) -> Vec<(String, usize)> {
        let built = lock(&self.shared.built);
        let name = |key: &str| if key.starts_with(NO_KEY) { "unnamed" } else { key }.to_owned();
        let mut tables =
            Vec::from_iter(built.iter().map(|(key, built)| (name(key), built.table.len())));
        tables.sort();
        tables
    }

    pub(super) fn drop_unused(&self) {
        lock(&self.shared.built).retain(|_, built| built.is_used());
    }

    /// Gives up the work on unfinished tables, for their memory. Returns whether there was any.
    pub(super) fn drop_unfinished(&self) -> bool {
        !mem::take(&mut *lock(&self.shared.unfinished)).is_empty()
    }

    /// What the limits leave now, with `held` bytes in tables.
    pub(super) fn limits_left(&self, held: usize) -> Limits {
        let spent = self.started.map(|started| started.elapsed()).unwrap_or_default();
        self.limits.clone().less(spent, held)
    }

    /// Watches work on a table that begins now.
    pub(super) fn table_monitor(&self) -> Monitor<'static> {
        Monitor::new(&self.limits_left(self.bytes()), self.observer.as_ref()).for_table()
    }

    /// These tables, where any that take up to `work` are made and no others, whatever is at hand.
    pub(crate) fn with_allowance(self, work: u64) -> Self {
        self.with_demand(TablePolicy::Reproducible, work, 0)
    }

    pub(super) fn with_demand(
        self,
        policy: TablePolicy,
        allowance: u64,
        instance_work: u64,
    ) -> Self {
        let mut demand = Demand {
            policy,
            allowance,
            instance_work,
            batch_work: 0,
            most_in_time: u64::MAX,
            shortfall: AtomicU64::new(u64::MAX),
        };
        if policy == TablePolicy::Adaptive {
            demand.batch_work = self.shared.batch_work.load(Relaxed);
            demand.most_in_time = work_within(&self.limits_left(0));
        }
        Self { demand: Some(Arc::new(demand)), ..self }
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables")
            .field("built", &lock(&self.shared.built).keys())
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}
