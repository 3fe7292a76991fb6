//! The breadth-first search over partitioned layers is written once. A [`Backend`] decides where
//! its buckets live.

use bytes::BytesMut;

use crate::{
    buckets::{partition::Partition, pool::Pool},
    storage::halt::Halt,
};

/// What it takes to read a bucket set's file again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileEntry {
    pub(crate) serial: u64,
    pub(crate) bits: u32,
    pub(crate) file_bytes: u64,
    pub(crate) key_bytes: u64,
    pub(crate) seed: u64,
}

/// What a bucket set is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Keys on their way into the next layer, which are gone by the end of the step.
    Candidates,
    /// The distinct states of a layer, or of several.
    Layer,
}

/// A callback for each block of a bucket.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Halt>;

/// Takes blocks of keys, by bucket. Dispatch is dynamic once a block, never once a key.
pub(crate) trait BucketSink: Sync {
    fn partition(&self) -> Partition;

    /// Adds a block from the backend's pool to a bucket.
    fn put(&self, bucket: usize, block: BytesMut) -> Result<(), Halt>;
}

/// The buckets of one layer, or of its candidates. It is filled, then sealed, then read.
pub(crate) trait BucketSet: BucketSink + Send {
    fn seal(&mut self) -> Result<(), Halt> {
        Ok(())
    }

    /// The size of a bucket's keys.
    fn bytes_in(&self, bucket: usize) -> Result<u64, Halt>;

    /// The size of all keys.
    fn bytes(&self) -> Result<u64, Halt> {
        (0..self.partition().buckets()).map(|bucket| self.bytes_in(bucket)).sum()
    }

    /// Visits a bucket's blocks, in any order.
    fn read(&self, bucket: usize, visit: Visit<'_>) -> Result<(), Halt>;

    /// Reads a bucket for the last time, so its space can be reused at once.
    fn drain(&self, bucket: usize, visit: Visit<'_>) -> Result<(), Halt> {
        self.read(bucket, visit)
    }

    /// Makes the keys outlast the process, if the backend can, and says where they are.
    fn persist(&mut self) -> Result<Option<FileEntry>, Halt> {
        Ok(None)
    }
}

/// Where bucket sets are stored.
pub(crate) trait Backend: Sync {
    fn pool(&self) -> &Pool;

    fn new_bucket_set(
        &self,
        role: Role,
        partition: Partition,
    ) -> Result<Box<dyn BucketSet + '_>, Halt>;

    /// Whether bucket sets are on disk, so that keys which outgrow memory can go in one.
    fn spills(&self) -> bool {
        false
    }
}
