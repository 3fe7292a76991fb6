//! A table of a heuristic's own that is built in passes: on all cores, and so that a build which a
//! limit has stopped goes on where it was.

use std::{
    fmt, mem,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    Spec, Table, TableSpec, Tables,
    making::Recipe,
    unfinished::{Pass, Unfinished, extend_to},
};
use crate::{StopReason, run::Monitor, store::scattered};

/// The limits are checked after the tasks for about this much of the table.
const BYTES_PER_CHECK: usize = 1 << 16;

/// Runs the passes of [`Tables::own_table_in_passes`].
pub struct Passes<'a> {
    monitor: &'a Monitor<'a>,
    table_bytes: usize,
    progress: &'a mut Progress,
    /// The passes that this call of the builder has asked for.
    asked: usize,
}

#[derive(Default)]
struct Progress {
    /// The total of each finished pass.
    totals: Vec<u64>,
    /// The pass after those, once it has begun, and its total so far.
    current: Option<(Pass, AtomicU64)>,
}

type Build<'a> = &'a dyn Fn(&mut [u8], &mut Passes<'_>) -> Result<(), StopReason>;

impl Passes<'_> {
    /// Calls `work` once with each number below `tasks`, on as many threads as the limits allow, and
    /// returns the total of the results. What was done before a stop is not done again.
    ///
    /// # Errors
    /// If the time limit passes, or the build is cancelled.
    pub fn run(
        &mut self,
        tasks: usize,
        work: &(dyn Fn(usize) -> u64 + Sync),
    ) -> Result<u64, StopReason> {
        let Progress { totals, current } = self.progress;
        if self.asked == totals.len() {
            let checks = self.table_bytes.div_ceil(BYTES_PER_CHECK).max(1);
            let begin = || (Pass::new(tasks, tasks.div_ceil(checks).max(1)), AtomicU64::new(0));
            let (pass, total) = &*current.get_or_insert_with(begin);
            pass.run(self.monitor, &|tasks, _| {
                total.fetch_add(tasks.map(work).sum(), Relaxed);
                Ok(())
            })?;
            totals.push(total.load(Relaxed));
            *current = None;
        }
        self.asked += 1;
        Ok(totals[self.asked - 1])
    }
}

impl Tables {
    /// [`own_table`](Self::own_table), for a table that takes long to build. `build` gets
    /// `spec.bytes` bytes that are all `fill`, and changes them in [passes](Passes::run).
    ///
    /// If time runs out, the bytes are kept. When the table is next asked for, `build` is called
    /// again with them, and the passes go on where they were. So what it does outside a pass must be
    /// harmless to repeat.
    ///
    /// ```
    /// use std::sync::Mutex;
    /// use tremaux::heuristic::{TableSpec, Tables};
    ///
    /// let key = "rows v1".to_owned();
    /// let spec = TableSpec { key, bytes: 6, scratch: 0, work: 6, is_cached_on_disk: false };
    /// let table = Tables::new().own_table_in_passes(&spec, 1, &|bytes, passes| {
    ///     let rows = Vec::from_iter(bytes.chunks_mut(2).map(Mutex::new));
    ///     passes.run(rows.len(), &|row| {
    ///         rows[row].lock().unwrap()[0] += row as u8;
    ///         0
    ///     })?;
    ///     Ok(())
    /// })?;
    /// assert_eq!(*table, [1, 1, 2, 1, 3, 1]);
    /// # Ok::<(), tremaux::StopReason>(())
    /// ```
    ///
    /// # Errors
    /// If a limit stops the build.
    pub fn own_table_in_passes(
        &self,
        spec: &TableSpec,
        fill: u8,
        build: Build<'_>,
    ) -> Result<Table, StopReason> {
        let table_bytes = spec.bytes;
        let begin_or_go_on = |monitor: &Monitor<'_>, unfinished: &mut Unfinished| {
            let ((table, progress), _) = unfinished.resume(|lease| {
                lease.grow(spec.scratch)?;
                Ok((scattered::reserve(lease, table_bytes)?, Progress::default()))
            })?;
            extend_to(table, table_bytes, monitor, || fill)?;
            build(table, &mut Passes { monitor, table_bytes, progress, asked: 0 })?;
            Ok(mem::take(table))
        };
        let spec = Spec { bytes: table_bytes..=table_bytes, ..spec.spec() };
        self.table_from(&spec, Recipe { build: &begin_or_go_on, is_sound: &|_| true }).map(Table)
    }
}

impl fmt::Debug for Passes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passes").field("finished", &self.progress.totals.len()).finish()
    }
}
