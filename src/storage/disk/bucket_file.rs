//! A bucket set in one file. Each block begins with a link to the one before it in its bucket,
//! and a directory at the end has the link to each bucket's last. A link holds its block's
//! checksum, so every byte is checked whenever it is read.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Mutex,
};

use bytes::BytesMut;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::spill_file::SpillFile;
use crate::{
    buckets::{
        backend::{BucketSet, BucketSink, FileEntry, Visit},
        partition::Partition,
        pool::Pool,
    },
    run::{Lease, lock},
    storage::halt::Halt,
};

/// A block's offset, the size of its keys, and its checksum. Size zero ends the chain.
type Link = [u64; 3];
/// A bucket's last link, the size of all its keys, and a checksum of those four numbers.
type DirectoryEntry = [u64; 5];

/// The most bytes of keys in a block. It is part of the format.
pub(super) const LARGEST_BLOCK: usize = 1023 * 64;
const LINK_BYTES: usize = size_of::<Link>();
const ENTRY_BYTES: usize = size_of::<DirectoryEntry>();
/// Readers keep buffers as large as what they are handed, so they are handed this much at most.
const VISIT_BYTES: usize = 8 << 10;

/// What the files of one search have in common.
pub(super) struct Shared {
    pub(super) key_bytes: usize,
    pub(super) pool: Pool,
    pub(super) lease: Lease,
}

pub(super) struct BucketFile<'a> {
    shared: &'a Shared,
    file: SpillFile,
    partition: Partition,
    file_entry: FileEntry,
    /// Each bucket's last link and size, until the bucket set is sealed.
    heads: Vec<Mutex<(Link, u64)>>,
    lease: Lease,
}

impl<'a> BucketFile<'a> {
    pub(super) fn new(
        shared: &'a Shared,
        file: SpillFile,
        serial: u64,
        partition: Partition,
    ) -> Result<Self, Halt> {
        // With a seed of its own, another run's file of the same name fails the checksums.
        let seed = RandomState::new().hash_one(serial);
        let file_entry =
            FileEntry { serial, bits: partition.bits, file_bytes: 0, key_bytes: 0, seed };
        let mut lease = shared.lease.sibling();
        let heads = lease.filled(partition.buckets(), Mutex::default)?;
        Ok(Self { shared, file, partition, file_entry, heads, lease })
    }

    pub(super) fn sealed(shared: &'a Shared, file: SpillFile, file_entry: FileEntry) -> Self {
        let partition = Partition::new(file_entry.bits);
        let lease = shared.lease.sibling();
        Self { shared, file, partition, file_entry, heads: Vec::new(), lease }
    }

    fn entry_of(
        &self,
        bucket: usize,
        [offset, size, checksum]: Link,
        bytes: u64,
    ) -> DirectoryEntry {
        let numbers = [offset, size, checksum, bytes].map(u64::to_le);
        let seed = self.file_entry.seed.wrapping_add(bucket as u64);
        [offset, size, checksum, bytes, xxh3_64_with_seed(bytemuck::bytes_of(&numbers), seed)]
    }

    fn head(&self, bucket: usize) -> Result<(Link, u64), Halt> {
        let from_end = (self.partition.buckets() - bucket) * ENTRY_BYTES;
        let mut entry = DirectoryEntry::default();
        let offset = self.file_entry.file_bytes.saturating_sub(from_end as u64);
        self.file.read(bytemuck::bytes_of_mut(&mut entry), offset)?;
        let entry = entry.map(u64::from_le);
        let link = [entry[0], entry[1], entry[2]];
        let bytes = entry[3];
        if entry != self.entry_of(bucket, link, bytes) {
            return Err(self.file.damaged("its directory fails its checksum"));
        }
        Ok((link, bytes))
    }

    fn checksum(&self, link: &[u8], keys: &[u8]) -> u64 {
        xxh3_64_with_seed(keys, xxh3_64_with_seed(link, self.file_entry.seed))
    }
}

impl BucketSink for BucketFile<'_> {
    fn partition(&self) -> Partition {
        self.partition
    }

    fn put(&self, bucket: usize, block: BytesMut) -> Result<(), Halt> {
        let (last, bytes) = &mut *lock(&self.heads[bucket]);
        let link = last.map(u64::to_le);
        let link = bytemuck::bytes_of(&link);
        let size = block.len() as u64;
        let checksum = self.checksum(link, &block);
        *last = [self.file.append(&[link, &block])?, size, checksum];
        *bytes += size;
        self.shared.pool.give_back(block);
        Ok(())
    }
}

impl BucketSet for BucketFile<'_> {
    fn seal(&mut self) -> Result<(), Halt> {
        for (bucket, head) in std::mem::take(&mut self.heads).iter().enumerate() {
            let (link, bytes) = *lock(head);
            let entry = self.entry_of(bucket, link, bytes).map(u64::to_le);
            self.file.append(&[bytemuck::bytes_of(&entry)])?;
            self.file_entry.key_bytes += bytes;
        }
        (self.file_entry.file_bytes, self.lease) = (self.file.len(), self.lease.sibling());
        self.file.seal()
    }

    fn bytes_in(&self, bucket: usize) -> Result<u64, Halt> {
        Ok(self.head(bucket)?.1)
    }

    fn bytes(&self) -> Result<u64, Halt> {
        Ok(self.file_entry.key_bytes)
    }

    fn read(&self, bucket: usize, visit: Visit<'_>) -> Result<(), Halt> {
        let mut buffer = Vec::new();
        let mut lease = self.lease.sibling();
        let mut link = self.head(bucket)?.0;
        while let [offset, size @ (1..), checksum] = link {
            if size > LARGEST_BLOCK as u64 {
                return Err(self.file.damaged("a block is too large"));
            }
            let len = LINK_BYTES + size as usize;
            if buffer.len() < len {
                lease.shrink(std::mem::take(&mut buffer).len());
                buffer = lease.filled(len, || 0)?;
            }
            self.file.read(&mut buffer[..len], offset)?;
            let (next, keys) = buffer[..len].split_at(LINK_BYTES);
            if self.checksum(next, keys) != checksum {
                return Err(self
                    .file
                    .damaged(&format!("the block at byte {offset} fails its checksum")));
            }
            keys.chunks(VISIT_BYTES - VISIT_BYTES % self.shared.key_bytes)
                .try_for_each(&mut *visit)?;
            link = bytemuck::pod_read_unaligned::<Link>(next).map(u64::from_le);
        }
        Ok(())
    }

    fn persist(&mut self) -> Result<Option<FileEntry>, Halt> {
        self.file.persist().map(|()| Some(self.file_entry))
    }
}
