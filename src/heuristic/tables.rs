//! Gets a table from the quickest source: memory, then the cache folder, then a fresh build.

use std::{
    fmt,
    fs::File,
    io::{self, ErrorKind},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use indexmap::IndexMap;

use super::{
    cache_file,
    demand::{BYTES_PER_UNIT, DEFAULT_ALLOWANCE, Demand, Reliance, work_within},
};
use crate::{
    Limits, Progress, StopReason,
    run::{ASSUMED_MEMORY, Instant, Monitor, Observer, lock},
    store::scattered,
};

/// What a table is called, and what it takes.
pub(crate) struct Spec {
    /// `None` if the table serves one instance only.
    pub(crate) key: Option<String>,
    pub(crate) bytes: RangeInclusive<usize>,
    /// The bytes that building takes, beyond the table itself.
    pub(crate) scratch: usize,
    /// The price of building it, in the units of [`Demand`].
    pub(crate) work: u64,
    /// Whether it is worth a file in the cache.
    pub(crate) is_cached_on_disk: bool,
}

impl Spec {
    pub(super) fn peak_bytes(&self) -> usize {
        self.bytes.end().saturating_add(self.scratch)
    }
}

/// What the clones of a [`Tables`] share.
#[derive(Default)]
pub(super) struct Shared {
    built: Mutex<IndexMap<String, Arc<Vec<u8>>>>,
    /// The work that searches have done, less the price of the tables built since.
    pub(super) credit: AtomicU64,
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
    folder: Option<PathBuf>,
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

    /// Limits building. Time counts from this call, and memory covers all the tables in use.
    /// Node and depth limits describe a search, and do not apply.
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

    pub(crate) fn memory_limit(&self) -> usize {
        self.limits.memory.unwrap_or(ASSUMED_MEMORY)
    }

    /// The bytes in all the tables at hand.
    pub(crate) fn bytes(&self) -> usize {
        lock(&self.shared.built).values().map(|table| table.len()).sum()
    }

    /// Frees the tables that nothing is using, and returns the bytes in the rest.
    pub(crate) fn keep_only_used(&self) -> usize {
        lock(&self.shared.built).retain(|_, table| Arc::strong_count(table) > 1);
        self.bytes()
    }

    /// What the limits leave now, with `held` bytes in tables.
    pub(super) fn limits_left(&self, held: usize) -> Limits {
        let spent = self.started.map(|started| started.elapsed()).unwrap_or_default();
        self.limits.clone().less(spent, held)
    }

    /// Tables that allow what `work` pays for, whatever is at hand.
    pub(crate) fn with_allowance(self, work: u64) -> Self {
        self.with_demand(Reliance::Answer, work, 0)
    }

    pub(super) fn with_demand(self, reliance: Reliance, free: u64, own: u64) -> Self {
        let (shared, most) = match reliance {
            Reliance::Speed => {
                (self.shared.credit.load(Relaxed), work_within(&self.limits_left(0)))
            }
            Reliance::Answer => (0, u64::MAX),
        };
        Self { demand: Some(Arc::new(Demand::new(reliance, free, own, shared, most))), ..self }
    }

    /// Whether the search so far has earned these tables.
    pub(crate) fn is_earned(&self, specs: &[Spec]) -> bool {
        let reliance = self.demand.as_ref().map_or(Reliance::Answer, |demand| demand.reliance);
        let price = |spec: &Spec| match reliance {
            Reliance::Speed if self.in_memory(spec).is_some() => 0,
            Reliance::Speed => match self.path(spec).and_then(|path| path.metadata().ok()) {
                Some(file) => spec.work.min(file.len() / BYTES_PER_UNIT),
                None => spec.work,
            },
            Reliance::Answer => spec.work,
        };
        let price = specs.iter().map(price).fold(0, u64::saturating_add);
        match &self.demand {
            Some(demand) => demand.pays_for(price, specs.iter().all(|spec| spec.key.is_some())),
            None => self.limits.memory.is_some() || price <= DEFAULT_ALLOWANCE,
        }
    }

    fn in_memory(&self, spec: &Spec) -> Option<Arc<Vec<u8>>> {
        let table = lock(&self.shared.built).get(spec.key.as_ref()?).cloned();
        table.filter(|table| spec.bytes.contains(&table.len()))
    }

    /// Where a table is cached, if it is to be.
    fn path(&self, spec: &Spec) -> Option<PathBuf> {
        let key = spec.key.as_ref().filter(|_| spec.is_cached_on_disk)?;
        Some(cache_file::path(self.folder.as_ref()?, key))
    }

    pub(crate) fn table(
        &self,
        spec: &Spec,
        build: &dyn Fn(&Monitor<'_>) -> Result<Vec<u8>, StopReason>,
    ) -> Result<Arc<Vec<u8>>, StopReason> {
        if let Some(table) = self.in_memory(spec) {
            return Ok(table);
        }
        let mut held = self.bytes();
        if self.limits.memory.is_some_and(|limit| held.saturating_add(spec.peak_bytes()) > limit) {
            held = self.keep_only_used();
        }
        let monitor = Monitor::new(&self.limits_left(held), self.observer.as_ref()).for_table();
        let path = self.path(spec);
        let key = spec.key.as_deref().unwrap_or_default();
        let loaded = path.as_ref().map(|path| self.load(path, key, spec, &monitor)).transpose()?;
        let table = Arc::new(match loaded.flatten() {
            Some(table) => table,
            None => {
                // Paid for first, so that a build that is stopped is not started again at once.
                let pay = |credit: u64| Some(credit.saturating_sub(spec.work));
                _ = self.shared.credit.fetch_update(Relaxed, Relaxed, pay);
                build(&monitor).inspect(|table| path.iter().for_each(|_| self.save(key, table)))?
            }
        });
        // A table with no key is listed all the same, so that its bytes are counted.
        let name = spec.key.clone().unwrap_or_else(|| format!("\0{:p}", Arc::as_ptr(&table)));
        lock(&self.shared.built).insert(name, Arc::clone(&table));
        Ok(table)
    }

    fn load(
        &self,
        path: &Path,
        key: &str,
        spec: &Spec,
        monitor: &Monitor<'_>,
    ) -> Result<Option<Vec<u8>>, StopReason> {
        let open = || -> io::Result<_> {
            let mut file = File::open(path)?;
            Ok((cache_file::read_header(&mut file, key, &spec.bytes)?, file))
        };
        let error = match open() {
            Ok((entries, file)) => {
                let mut table = scattered::table(&mut monitor.lease(), entries, || 0)?;
                match cache_file::read_entries(file, &mut table) {
                    Ok(()) => return Ok(Some(table)),
                    Err(error) => error,
                }
            }
            Err(error) => error,
        };
        if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            self.warn(&format!("rebuilding the table {}: {error}", path.display()));
        }
        Ok(None)
    }

    fn save(&self, key: &str, table: &[u8]) {
        if let Some(folder) = &self.folder
            && let Err(error) = cache_file::write(folder, key, table)
        {
            self.warn(&format!(
                "a table is not cached, since {} cannot be written: {error}",
                folder.display()
            ));
        }
    }

    fn warn(&self, message: &str) {
        if let Some(warn) = &self.warn {
            warn(message);
        }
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
