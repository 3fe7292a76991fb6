//! The backend that keeps each bucket set in a file of the work folder.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    bucket_file::{BucketFile, LARGEST_BLOCK, Shared},
    folder::{FileNames, Folder},
    spill_file::SpillFile,
};
use crate::{
    buckets::{
        backend::{Backend, BucketSet, FileEntry, Role},
        partition::Partition,
        pool::Pool,
    },
    run::Monitor,
    storage::halt::Halt,
};

/// Blocks are written this many at a time.
const BLOCKS_PER_WRITE: usize = 16;

pub(crate) struct DiskBackend {
    names: FileNames,
    next_serial: AtomicU64,
    shared: Shared,
}

impl DiskBackend {
    pub(crate) fn new(folder: &Folder, key_bytes: usize, monitor: &Monitor<'_>) -> Self {
        // As large as lets each thread scatter to a thousand buckets in a quarter of the memory.
        let bytes = monitor.free_bytes() / 4 / 1024 / monitor.threads();
        let cache_lines = (bytes.clamp(4096, LARGEST_BLOCK + 64) / 64 - 2) | 1;
        Self {
            names: folder.names().clone(),
            next_serial: AtomicU64::new(folder.next_serial()),
            shared: Shared {
                key_bytes,
                pool: Pool::new(monitor, cache_lines * 64),
                lease: monitor.lease(),
            },
        }
    }

    /// A bucket set of a checkpoint.
    pub(crate) fn reopen(&self, entry: FileEntry) -> Result<Box<dyn BucketSet + '_>, Halt> {
        let file = SpillFile::open(self.names.keys(entry.serial), self.shared.lease.sibling())?;
        Ok(Box::new(BucketFile::sealed(&self.shared, file, entry)))
    }

    /// Reads every key of the folder's checkpoint, and refuses it if any is not as written.
    pub(crate) fn verify(&self, folder: &Folder, monitor: &Monitor<'_>) -> Result<(), Halt> {
        let verify = |entry: FileEntry| {
            let file = SpillFile::open(self.names.keys(entry.serial), self.shared.lease.sibling())?;
            if file.len() != entry.file_bytes {
                let found = format!("it has {} bytes, not {}", file.len(), entry.file_bytes);
                return Err(file.damaged(&found));
            }
            let bucket_set = BucketFile::sealed(&self.shared, file, entry);
            (0..1 << entry.bits)
                .try_for_each(|bucket| bucket_set.read(bucket, &mut |_| Ok(monitor.check()?)))
        };
        folder.files().into_iter().try_for_each(verify).map_err(|halt| match halt {
            Halt::Failed(cause) => folder.refusal(&format!("is damaged: {cause}")),
            stopped => stopped,
        })
    }
}

impl Backend for DiskBackend {
    fn pool(&self) -> &Pool {
        &self.shared.pool
    }

    fn new_bucket_set(
        &self,
        role: Role,
        partition: Partition,
    ) -> Result<Box<dyn BucketSet + '_>, Halt> {
        let lease = self.shared.lease.sibling();
        let write_bytes = BLOCKS_PER_WRITE * self.shared.pool.block_bytes();
        let serial = self.next_serial.fetch_add(u64::from(role == Role::Layer), Relaxed);
        let file = match role {
            Role::Layer => SpillFile::named(self.names.keys(serial), write_bytes, lease),
            Role::Candidates => SpillFile::anonymous(self.names.spill_folder(), write_bytes, lease),
        };
        Ok(Box::new(BucketFile::new(&self.shared, file, serial, partition)?))
    }

    fn spills(&self) -> bool {
        true
    }
}
