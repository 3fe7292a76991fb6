//! Gets a table from the quickest source: memory, then the cache folder, then a fresh build.

use std::{
    io::{self, ErrorKind},
    ops::RangeInclusive,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use super::{
    cache::{self, Cache},
    cache_file::{self, Loading},
    demand::{BYTES_PER_UNIT, DEFAULT_ALLOWANCE, TablePolicy},
    tables::{Built, NO_KEY, Tables},
    unfinished::Unfinished,
};
use crate::{
    StopReason,
    run::{Monitor, lock},
    store::scattered,
};

/// What a table is called, and what it takes.
pub(crate) struct Spec {
    /// `None` if the table serves one instance only.
    pub(crate) key: Option<String>,
    pub(crate) bytes: RangeInclusive<usize>,
    /// The bytes that building takes, beyond the table itself.
    pub(crate) scratch: usize,
    /// The work of building it, in the units of [`Demand`](super::demand::Demand).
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

impl Tables {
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
