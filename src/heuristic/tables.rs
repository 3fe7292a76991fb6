//! Gets a table from the quickest source: memory, then the cache folder, then a fresh build.

use std::{
    fmt,
    fs::File,
    io::{self, ErrorKind},
    mem,
    ops::RangeInclusive,
    path::PathBuf,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use indexmap::IndexMap;

use super::{
    cache::{self, Cache},
    cache_file::{self, Loading},
    demand::{BYTES_PER_UNIT, DEFAULT_ALLOWANCE, Demand, TablePolicy, work_within},
    unfinished::Unfinished,
};
use crate::{
    Limits, Progress, StopReason,
    run::{ASSUMED_MEMORY, Instant, Monitor, Observer, lock},
    store::scattered,
};

/// Begins the name under which a table with no key is listed, so that its bytes are counted.
const NO_KEY: char = '\0';

/// What a table is called, and what it takes.
pub(crate) struct Spec {
    /// `None` if the table serves one instance only.
    pub(crate) key: Option<String>,
    pub(crate) bytes: RangeInclusive<usize>,
    /// The bytes that building takes, beyond the table itself.
    pub(crate) scratch: usize,
    /// The work of building it, in the units of [`Demand`].
    pub(crate) work: u64,
    /// Whether it is worth a file in the cache.
    pub(crate) is_cached_on_disk: bool,
}

impl Spec {
    pub(super) fn peak_bytes(&self) -> usize {
        self.bytes.end().saturating_add(self.scratch)
    }
}

type Build<'a> = &'a dyn Fn(&Monitor<'_>, &mut Unfinished) -> Result<Vec<u8>, StopReason>;

/// How a table is made.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    /// After a stop, it is called again with the work that it left.
    pub(crate) build: Build<'a>,
    /// Whether a table from the cache still suits the puzzle.
    pub(crate) is_sound: &'a dyn Fn(&[u8]) -> bool,
}

/// A table in memory.
struct Built {
    table: Arc<Vec<u8>>,
    /// Its file in the cache, which no process deletes while this is open.
    _file: Option<File>,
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
    built: Mutex<IndexMap<String, Built>>,
    /// The tables whose building or loading a limit has stopped, by key.
    unfinished: Mutex<IndexMap<String, Unfinished>>,
    /// Set once the cache folder has been tidied.
    tidied: OnceLock<()>,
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
    folder: Option<PathBuf>,
    cache_limit: Option<u64>,
    limits: Limits,
    /// When the time limit began, if it covers several tables.
    started: Option<Instant>,
    observer: Option<Observer<'static>>,
    warn: Option<Warn>,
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

    fn drop_unused(&self) {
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

    /// Whether the search so far has done enough work to justify these tables.
    pub(crate) fn is_worth_making(&self, specs: &[Spec]) -> bool {
        let work = specs.iter().map(|spec| self.work_to_get(spec)).fold(0, u64::saturating_add);
        match &self.demand {
            Some(demand) => demand.justifies(work, specs.iter().all(|spec| spec.key.is_some())),
            None => self.limits.memory.is_some() || work <= DEFAULT_ALLOWANCE,
        }
    }

    /// The work to get a table. Only an adaptive search may count on one that is already made.
    fn work_to_get(&self, spec: &Spec) -> u64 {
        if self.demand.as_ref().is_none_or(|demand| demand.policy == TablePolicy::Reproducible) {
            spec.work
        } else if self.in_memory(spec).is_some() {
            0
        } else {
            self.cached_bytes(spec).map_or(spec.work, |bytes| spec.work.min(bytes / BYTES_PER_UNIT))
        }
    }

    fn in_memory(&self, spec: &Spec) -> Option<Arc<Vec<u8>>> {
        let table = Arc::clone(&lock(&self.shared.built).get(spec.key.as_ref()?)?.table);
        spec.bytes.contains(&table.len()).then_some(table)
    }

    /// The cache and the table's key in it, if the table is to be cached.
    fn cache_for<'a>(&'a self, spec: &'a Spec) -> Option<(Cache<'a>, &'a str)> {
        let key = spec.key.as_deref().filter(|_| spec.is_cached_on_disk)?;
        let limit = self.cache_limit.unwrap_or(cache::DEFAULT_LIMIT);
        Some((Cache { folder: self.folder.as_ref()?, limit }, key))
    }

    fn cached_bytes(&self, spec: &Spec) -> Option<u64> {
        let (cache, key) = self.cache_for(spec)?;
        Some(cache.path(key).metadata().ok()?.len())
    }

    /// [`table_from`](Self::table_from), for a table that is quick to build again after a stop.
    pub(crate) fn table(
        &self,
        spec: &Spec,
        build: &dyn Fn(&Monitor<'_>) -> Result<Vec<u8>, StopReason>,
    ) -> Result<Arc<Vec<u8>>, StopReason> {
        self.table_from(spec, Recipe { build: &|monitor, _| build(monitor), is_sound: &|_| true })
    }

    /// The table from memory, or else from the cache, or else as `recipe` builds it.
    pub(crate) fn table_from(
        &self,
        spec: &Spec,
        recipe: Recipe<'_>,
    ) -> Result<Arc<Vec<u8>>, StopReason> {
        if let Some(table) = self.in_memory(spec) {
            return Ok(table);
        }
        let built = match self.make(spec, recipe) {
            // Work that is kept for later must not cost this search its table.
            Err(StopReason::Memory) if self.drop_unfinished() => self.make(spec, recipe),
            result => result,
        }?;
        let table = Arc::clone(&built.table);
        let name = spec.key.clone().unwrap_or_else(|| format!("{NO_KEY}{:p}", Arc::as_ptr(&table)));
        lock(&self.shared.built).insert(name, built);
        Ok(table)
    }

    /// Begins or goes on with a table, and keeps the work if time runs out.
    fn make(&self, spec: &Spec, recipe: Recipe<'_>) -> Result<Built, StopReason> {
        let earlier =
            spec.key.as_ref().and_then(|key| lock(&self.shared.unfinished).shift_remove(key));
        let needed = self.bytes().saturating_add(spec.peak_bytes());
        if self.limits.memory.is_some_and(|limit| needed > limit) {
            self.drop_unused();
        }
        let monitor = self.table_monitor();
        let mut unfinished = match earlier {
            Some(earlier) => earlier.moved_to(&monitor)?,
            None => Unfinished::new(&monitor),
        };
        let result = match self.load(spec, recipe, &monitor, &mut unfinished).transpose() {
            Some(loaded) => loaded,
            None => self.build(spec, recipe, &monitor, &mut unfinished),
        };
        if let Err(StopReason::Time | StopReason::Cancelled) = result
            && let Some(key) = spec.key.clone().filter(|_| unfinished.has_begun())
        {
            lock(&self.shared.unfinished).insert(key, unfinished);
        }
        result
    }

    fn build(
        &self,
        spec: &Spec,
        recipe: Recipe<'_>,
        monitor: &Monitor<'_>,
        unfinished: &mut Unfinished,
    ) -> Result<Built, StopReason> {
        // Deducted first, so that a batch goes back to its smaller tables if this one is stopped.
        let deduct = |work: u64| Some(work.saturating_sub(spec.work));
        _ = self.shared.batch_work.fetch_update(Relaxed, Relaxed, deduct);
        let table = (recipe.build)(monitor, unfinished)?;
        unfinished.discard();
        let file = self.cache_for(spec).and_then(|(cache, key)| {
            let warn = |error: &io::Error| {
                self.warn(&format!("a table is not cached in {}: {error}", cache.folder.display()));
                self.shared.tidied.get_or_init(|| cache.tidy());
            };
            cache.save(key, &table).inspect_err(warn).ok()
        });
        Ok(Built { table: Arc::new(table), _file: file })
    }

    /// The table from the cache, or `None` if it must be built.
    fn load(
        &self,
        spec: &Spec,
        recipe: Recipe<'_>,
        monitor: &Monitor<'_>,
        unfinished: &mut Unfinished,
    ) -> Result<Option<Built>, StopReason> {
        let Some((cache, key)) = self.cache_for(spec) else { return Ok(None) };
        if unfinished.has_begun() && !unfinished.holds::<Loading>() {
            // A stopped build goes on, unless another process has cached the table meanwhile.
            if unfinished.has_bad_file || self.cached_bytes(spec).is_none() {
                return Ok(None);
            }
            unfinished.discard();
        }
        let error = match read(cache, key, spec, monitor, unfinished) {
            Ok(built) if (recipe.is_sound)(&built.table) => {
                self.shared.tidied.get_or_init(|| cache.tidy());
                return Ok(Some(built));
            }
            Ok(_) => io::Error::other("the puzzle has changed, and its key has not"),
            Err(Unread::Stopped(reason)) => return Err(reason),
            Err(Unread::Failed(error)) => error,
        };
        unfinished.discard();
        if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            unfinished.has_bad_file = true;
            self.warn(&format!("rebuilding the table {}: {error}", cache.path(key).display()));
        }
        Ok(None)
    }

    fn warn(&self, message: &str) {
        if let Some(warn) = &self.warn {
            warn(message);
        }
    }
}

/// Why a table did not come from the cache.
enum Unread {
    Stopped(StopReason),
    Failed(io::Error),
}

/// Begins or goes on reading a table's file.
fn read(
    cache: Cache<'_>,
    key: &str,
    spec: &Spec,
    monitor: &Monitor<'_>,
    unfinished: &mut Unfinished,
) -> Result<Built, Unread> {
    let mut loading = match unfinished.take::<Loading>() {
        Some(loading) => loading,
        None => {
            let mut file = cache.open(key).map_err(Unread::Failed)?;
            let entries =
                cache_file::read_header(&mut file, key, &spec.bytes).map_err(Unread::Failed)?;
            let table = scattered::reserve(unfinished.lease(), entries).map_err(Unread::Stopped)?;
            Loading::new(file, table, entries)
        }
    };
    while !loading.advance().map_err(Unread::Failed)? {
        if let Err(reason) = monitor.check() {
            unfinished.keep(loading);
            return Err(Unread::Stopped(reason));
        }
    }
    Ok(Built { table: Arc::new(loading.table), _file: Some(loading.file) })
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables")
            .field("built", &lock(&self.shared.built).keys())
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}
