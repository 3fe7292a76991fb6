//! Gets a table from the quickest source: memory, then the cache folder, then a fresh build.

use std::{
    fmt,
    fs::File,
    io::ErrorKind,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use indexmap::IndexMap;

use super::{Abstraction, PatternDb, build, cache_file};
use crate::{
    Limits, Progress, Ranked, StateSpace, StopReason,
    run::{ASSUMED_MEMORY, Instant, Monitor, Observer, lock},
};

type Warn = Arc<dyn Fn(&str) + Send + Sync>;

/// Builds pattern databases, and keeps them for reuse. Clones share what has been built.
///
/// `docs/writing-a-plugin.md` has a worked example.
#[derive(Clone, Default)]
#[must_use]
pub struct Tables {
    built: Arc<Mutex<IndexMap<String, Arc<Vec<u8>>>>>,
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

    /// Whether these tables can all be built within the memory limit (1 GiB if there is none),
    /// and leave half of it for the search. Ask this to choose the size of patterns.
    #[must_use]
    pub fn fit<S: StateSpace, A: Abstraction<S>>(&self, abstractions: &[A]) -> bool {
        let Some(sizes) = abstractions.iter().map(size).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let entries: u64 = sizes.iter().map(|&(_, entries)| entries as u64).sum();
        let scratch =
            sizes.iter().map(|&(ranks, _)| build::scratch_bytes(ranks as u64)).max().unwrap_or(0);
        entries.saturating_add(scratch.max(entries))
            <= self.limits.memory.unwrap_or(ASSUMED_MEMORY) as u64
    }

    /// The heuristic for `abstraction`. Its table is built backward from the goals, on all cores,
    /// unless one with the same key is at hand.
    ///
    /// # Errors
    /// If a limit stops the build, or the table is too large for any machine.
    pub fn pattern_db<S: StateSpace, A: Abstraction<S> + Sync>(
        &self,
        abstraction: A,
    ) -> Result<PatternDb<A>, StopReason> {
        let size = size(&abstraction).ok_or(StopReason::Memory)?;
        let table = self.table(&abstraction.key(), size, &|monitor| {
            build::build(&abstraction, size, monitor)
        })?;
        Ok(PatternDb { abstraction, table })
    }

    /// The bytes in all the tables at hand.
    pub(crate) fn bytes(&self) -> usize {
        lock(&self.built).values().map(|table| table.len()).sum()
    }

    /// Frees the tables that no heuristic is using, and returns the bytes in the rest.
    pub(crate) fn keep_only_used(&self) -> usize {
        let mut built = lock(&self.built);
        built.retain(|_, table| Arc::strong_count(table) > 1);
        built.values().map(|table| table.len()).sum()
    }

    fn table(
        &self,
        key: &str,
        (ranks, entries): (usize, usize),
        build: &dyn Fn(&Monitor<'_>) -> Result<Vec<u8>, StopReason>,
    ) -> Result<Arc<Vec<u8>>, StopReason> {
        if let Some(table) = lock(&self.built).get(key).filter(|table| table.len() == entries) {
            return Ok(Arc::clone(table));
        }
        let monitor =
            self.monitor(entries.saturating_add(build::scratch_bytes(ranks as u64) as usize));
        let table = match self.load(key, entries, &monitor)? {
            Some(table) => table,
            None => build(&monitor).inspect(|table| self.save(key, table))?,
        };
        let table = Arc::new(table);
        lock(&self.built).insert(key.to_owned(), Arc::clone(&table));
        Ok(table)
    }

    /// A monitor for what the limits leave, once room is made for `needed` bytes.
    fn monitor(&self, needed: usize) -> Monitor<'static> {
        let mut held = self.bytes();
        if self.limits.memory.is_some_and(|limit| held.saturating_add(needed) > limit) {
            held = self.keep_only_used();
        }
        let spent = self.started.map(|started| started.elapsed()).unwrap_or_default();
        Monitor::new(&self.limits.clone().less(spent, held), self.observer.as_ref()).for_table()
    }

    fn load(
        &self,
        key: &str,
        entries: usize,
        monitor: &Monitor<'_>,
    ) -> Result<Option<Vec<u8>>, StopReason> {
        let Some(path) = self.folder.as_ref().map(|folder| cache_file::path(folder, key)) else {
            return Ok(None);
        };
        let error = match File::open(&path) {
            Ok(file) => {
                let mut table = monitor.lease().filled(entries, || 0)?;
                match cache_file::read(file, key, &mut table) {
                    Ok(()) => return Ok(Some(table)),
                    Err(error) => error,
                }
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            Err(error) => error,
        };
        self.warn(&format!("rebuilding the table {}: {error}", path.display()));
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

/// The ranks and entries of an abstraction, if a table can have that many.
fn size<S: StateSpace, A: Abstraction<S>>(abstraction: &A) -> Option<(usize, usize)> {
    let ranks = abstraction.space().rank_count().filter(|&ranks| ranks <= isize::MAX as u64)?;
    let entries = abstraction.entry_count().filter(|&entries| entries <= 1 << 32)?;
    Some((ranks as usize, entries.try_into().ok()?))
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables")
            .field("built", &lock(&self.built).keys())
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}
