//! How one process spends its threads and its memory.
//!
//! A quarter of the memory goes to open blocks. On disk, another quarter goes to the threads' sets
//! and a fifth to closed sets; the rest covers buffers and the allocator's slack.

use std::ops::Range;

use crate::{
    StopReason,
    buckets::{
        backend::{Backend, BucketSink},
        blocks::BucketWriter,
        key_type::KeyType,
        partition::Partition,
    },
    run::{Monitor, in_parallel},
    storage::{halt::Halt, peers::Process},
};

/// Fewer keys than this for each thread are not worth waking it.
const KEYS_PER_THREAD: u64 = 2_048;
/// Where memory is short, threads are given up sooner than have fewer buckets than this.
const FEWEST_BUCKETS: usize = 256;
/// What a thread holds beside its open blocks on disk, counted in blocks.
const BUFFER_BLOCKS: usize = 64;
/// A thread that divides a bucket opens a few files, and a process is often allowed 1,024.
const MOST_SPILLING_THREADS: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct ResourcePlan<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) backend: &'a dyn Backend,
    pub(super) keys: &'static dyn KeyType,
    pub(super) process: Process,
    /// The finest partition whose open blocks fit.
    pub(super) finest_partition: Partition,
    memory: usize,
    blocks: usize,
}

impl<'a> ResourcePlan<'a> {
    pub(super) fn new(
        monitor: &'a Monitor<'a>,
        backend: &'a dyn Backend,
        keys: &'static dyn KeyType,
        process: Process,
    ) -> Self {
        let memory = monitor.free_bytes();
        let blocks = (memory / 4 / backend.pool().block_bytes()).max(1);
        let buckets = (blocks / monitor.threads()).max(blocks.min(FEWEST_BUCKETS));
        Self {
            monitor,
            backend,
            keys,
            process,
            finest_partition: Partition::new(buckets.ilog2()),
            memory,
            blocks,
        }
    }

    pub(super) fn writer<'b>(
        &'b self,
        buckets: &'b dyn BucketSink,
    ) -> Result<BucketWriter<'b>, StopReason> {
        BucketWriter::new(buckets, self.backend.pool(), self.keys.bytes())
    }

    /// Sends each key of `block` to its bucket.
    pub(super) fn scatter(&self, block: &[u8], writer: &mut BucketWriter<'_>) -> Result<(), Halt> {
        self.monitor.check()?;
        self.keys.scatter(block, writer);
        writer.check()
    }

    pub(super) fn owned(&self, partition: Partition) -> Range<usize> {
        self.process.owned(partition)
    }

    /// The threads that a layer of `width` keeps busy, when each holds a block open for every
    /// bucket of `partition`.
    pub(super) fn threads(&self, width: u64, partition: Partition) -> usize {
        let busy = width / self.process.count as u64 / KEYS_PER_THREAD;
        let affordable = match self.backend.spills() {
            true => {
                (self.blocks / partition.buckets().max(BUFFER_BLOCKS)).min(MOST_SPILLING_THREADS)
            }
            false => self.blocks / partition.buckets(),
        };
        let useful = self.owned(partition).len().min(usize::try_from(busy).unwrap_or(usize::MAX));
        self.monitor.threads().min(useful).min(affordable).max(1)
    }

    /// The most memory for each thread's set, if a bucket that needs more can be divided.
    pub(super) fn scratch_bytes(&self, threads: usize) -> Option<usize> {
        self.backend.spills().then(|| self.memory / 4 / threads)
    }

    /// The most memory for closed sets, if the search can go on without them.
    pub(super) fn closed_bytes(&self) -> Option<usize> {
        self.backend.spills().then_some(self.memory / 5)
    }

    /// Runs `work` on each thread. If one halts, they all do.
    pub(super) fn in_parallel<T: Send>(
        &self,
        threads: usize,
        work: &(dyn Fn() -> Result<T, Halt> + Sync),
    ) -> Result<Vec<T>, Halt> {
        in_parallel(self.monitor, threads, work)
    }
}
