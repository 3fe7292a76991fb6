//! Buckets in files, and checkpoints made of them. `docs/large-searches.md` gives the format.
//!
//! A bucket set is one file and holds no index in memory, so neither memory nor the number of open
//! files grows with the layers.

mod bucket_file;
mod folder;
mod manifest;
mod spill_file;

use std::{
    io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use self::{bucket_file::BucketFile, spill_file::SpillFile};
pub(crate) use self::{folder::Folder, manifest::FileEntry};
use super::{Backend, BucketSet, Halt, Partition, Pool, Role};
use crate::{
    Error,
    run::{Lease, Monitor},
};

/// The most bytes of keys in a block. It is part of the format.
const LARGEST_BLOCK: usize = 1023 * 64;
/// Blocks are written this many at a time.
const BLOCKS_PER_WRITE: usize = 16;

pub(crate) struct DiskBackend {
    names: FileNames,
    next_serial: AtomicU64,
    key_bytes: usize,
    pool: Pool,
    lease: Lease,
}

impl DiskBackend {
    pub(crate) fn new(folder: &Folder, key_bytes: usize, monitor: &Monitor<'_>) -> Self {
        // As large as lets each thread scatter to a thousand buckets in a quarter of the memory.
        let bytes = monitor.free_bytes() / 4 / 1024 / monitor.threads();
        let cache_lines = (bytes.clamp(4096, LARGEST_BLOCK + 64) / 64 - 2) | 1;
        Self {
            names: folder.names().clone(),
            next_serial: AtomicU64::new(folder.next_serial()),
            key_bytes,
            pool: Pool::new(monitor, cache_lines * 64),
            lease: monitor.lease(),
        }
    }

    /// A bucket set of a checkpoint.
    pub(crate) fn reopen(&self, entry: FileEntry) -> Result<Box<dyn BucketSet + '_>, Halt> {
        let file = SpillFile::open(self.names.keys(entry.serial), self.lease.sibling())?;
        Ok(Box::new(BucketFile::sealed(self, file, entry)))
    }

    /// Reads every key of the folder's checkpoint, and refuses it if any is not as written.
    pub(crate) fn verify(&self, folder: &Folder, monitor: &Monitor<'_>) -> Result<(), Halt> {
        let verify = |entry: FileEntry| {
            let file = SpillFile::open(self.names.keys(entry.serial), self.lease.sibling())?;
            if file.len() != entry.file_bytes {
                let found = format!("it has {} bytes, not {}", file.len(), entry.file_bytes);
                return Err(file.damaged(&found));
            }
            let bucket_set = BucketFile::sealed(self, file, entry);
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
        &self.pool
    }

    fn new_bucket_set(
        &self,
        role: Role,
        partition: Partition,
    ) -> Result<Box<dyn BucketSet + '_>, Halt> {
        let (lease, write_bytes) =
            (self.lease.sibling(), BLOCKS_PER_WRITE * self.pool.block_bytes());
        let serial = self.next_serial.fetch_add(u64::from(role == Role::Layer), Relaxed);
        let file = match role {
            Role::Layer => SpillFile::named(self.names.keys(serial), write_bytes, lease),
            Role::Candidates => SpillFile::anonymous(self.names.folder.clone(), write_bytes, lease),
        };
        Ok(Box::new(BucketFile::new(self, file, serial, partition)?))
    }

    fn spills(&self) -> bool {
        true
    }
}

/// The files that a search may delete. Their names hold a hash of its identity.
#[derive(Clone)]
struct FileNames {
    folder: PathBuf,
    prefix: String,
}

impl FileNames {
    fn keys(&self, serial: u64) -> PathBuf {
        self.folder.join(format!("{}{serial}.keys", self.prefix))
    }

    /// The number that [`keys`](Self::keys) turns into `path`, if there is one.
    fn serial_of(&self, path: &Path) -> Option<u64> {
        let digits = path.file_stem()?.to_str()?.strip_prefix(&self.prefix)?;
        digits.parse().ok().filter(|&serial| self.keys(serial) == path)
    }

    /// The next manifest, until it is complete.
    fn draft(&self) -> PathBuf {
        self.folder.join(format!("{}draft", self.prefix))
    }
}

/// For `map_err`: says what could not be done, and to which file.
fn cannot(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Halt {
    move |cause| Error::Failed(format!("cannot {action} {}: {cause}", path.display())).into()
}
