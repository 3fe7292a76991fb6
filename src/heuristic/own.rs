//! Tables that a heuristic builds in its own way, and that are kept, cached and limited as the
//! engine's are.

use std::{fmt, ops::Deref, sync::Arc};

use super::{Spec, Tables};
use crate::{StopReason, plugin::Budget, store::scattered};

/// What a table of your own is called, and what it takes.
#[derive(Clone, Debug)]
pub struct TableSpec {
    /// Names it in memory and in the cache. It must change with anything that the table depends
    /// on, its format included.
    pub key: String,
    /// The most bytes that it can have.
    pub bytes: usize,
    /// The bytes that building takes, beyond the table itself.
    pub scratch: usize,
    /// How long building takes, as the number of nodes that IDA* would generate meanwhile.
    pub work: u64,
    /// Whether it is worth a file in the cache.
    pub is_cached_on_disk: bool,
}

/// The bytes of a table. Clones share them.
#[derive(Clone)]
pub struct Table(pub(super) Arc<Vec<u8>>);

impl TableSpec {
    pub(super) fn spec(&self) -> Spec {
        Spec {
            key: Some(self.key.clone()),
            bytes: 0..=self.bytes,
            scratch: self.scratch,
            work: self.work,
            is_cached_on_disk: self.is_cached_on_disk,
        }
    }
}

impl Tables {
    /// The table that `spec` names, from memory or the cache if it is there, and otherwise from
    /// `build`. That gets what the limits leave, and claims from it all that it allocates.
    ///
    /// # Errors
    /// If a limit stops the build.
    pub fn own_table(
        &self,
        spec: &TableSpec,
        build: &dyn Fn(&Budget) -> Result<Vec<u8>, StopReason>,
    ) -> Result<Table, StopReason> {
        self.table(&spec.spec(), &|_| build(&self.budget())).map(Table)
    }

    /// What the limits leave now, for the work that comes before a table.
    #[must_use]
    pub fn budget(&self) -> Budget {
        Budget::watched_by(self.table_monitor())
    }

    /// [`afford`](Self::afford), for tables of your own.
    #[must_use]
    pub fn afford_own(&self, specs: &[TableSpec]) -> bool {
        let specs = Vec::from_iter(specs.iter().map(TableSpec::spec));
        self.has_room(&specs) && self.is_worth_making(&specs)
    }

    /// Of several sizes of one table, the smallest first, the index of the largest that is
    /// [worth building](Self::afford), or else 0. As a heuristic's only table, it may take seven
    /// eighths of the memory limit.
    #[must_use]
    pub fn largest_own(&self, sizes: &[TableSpec]) -> usize {
        let passes = |spec: Spec| self.has_room_for_one(&spec) && self.is_worth_making(&[spec]);
        sizes.iter().rposition(|size| passes(size.spec())).unwrap_or(0)
    }

    /// Whether a table fits, if it is the search's only one.
    pub(super) fn has_room_for_one(&self, spec: &Spec) -> bool {
        // No allocation may take over half of the address space.
        spec.peak_bytes() <= (self.memory_limit() / 8 * 7).min(isize::MAX as usize)
    }
}

/// Starts to load an item of a table that is too large for the processor's caches. Any index is
/// allowed.
#[inline(always)]
pub fn prefetch<T>(table: &[T], index: usize) {
    scattered::prefetch(table, index);
}

/// A table that no [`Tables`] keeps.
impl From<Vec<u8>> for Table {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl Deref for Table {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("bytes", &self.0.len()).finish()
    }
}
