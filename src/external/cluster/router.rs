//! Where a process's threads leave blocks for other processes. It holds one round's worth, and
//! then makes them wait, so a slow network costs time and never memory.

use std::{
    mem,
    ops::Range,
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use bytes::BytesMut;

use super::parcel::add_block;
use crate::{
    StopReason,
    external::{backend::BucketSink, halt::Halt, partition::Partition, peers::Process, pool::Pool},
    run::lock,
};

/// A round starts at least this often, to carry news of limits.
const ROUND_EVERY: Duration = Duration::from_millis(50);

/// The next round's parcels, between the threads that fill them and the one that sends them.
pub(super) struct Tray {
    round_bytes: usize,
    contents: Mutex<Contents>,
    changed: Condvar,
}

struct Contents {
    /// By rank.
    parcels: Vec<Vec<u8>>,
    bytes: usize,
    is_closed: bool,
}

impl Tray {
    pub(super) fn new(process: Process, round_bytes: usize) -> Self {
        let contents =
            Contents { parcels: vec![Vec::new(); process.count], bytes: 0, is_closed: false };
        Self { round_bytes, contents: Mutex::new(contents), changed: Condvar::new() }
    }

    /// Waits until a round is due, and swaps its parcels for empty ones. Says if they are the last.
    pub(super) fn take(&self, parcels: &mut Vec<Vec<u8>>) -> bool {
        let is_early =
            |contents: &mut Contents| !contents.is_closed && contents.bytes < self.round_bytes;
        let waited = self.changed.wait_timeout_while(lock(&self.contents), ROUND_EVERY, is_early);
        let mut contents = waited.unwrap_or_else(PoisonError::into_inner).0;
        mem::swap(&mut contents.parcels, parcels);
        contents.bytes = 0;
        self.changed.notify_all();
        contents.is_closed
    }

    /// Closes the tray when it is dropped, however that comes about, so that nobody waits in vain.
    pub(super) fn closer(&self) -> impl Drop {
        struct Closer<'a>(&'a Tray);
        impl Drop for Closer<'_> {
            fn drop(&mut self) {
                lock(&self.0.contents).is_closed = true;
                self.0.changed.notify_all();
            }
        }
        Closer(self)
    }

    fn add(&self, rank: usize, bucket: usize, keys: &[u8]) -> Result<(), StopReason> {
        let is_full =
            |contents: &mut Contents| !contents.is_closed && contents.bytes >= self.round_bytes;
        let waited = self.changed.wait_while(lock(&self.contents), is_full);
        let mut contents = waited.unwrap_or_else(PoisonError::into_inner);
        if contents.is_closed {
            return Err(StopReason::Cancelled);
        }
        add_block(&mut contents.parcels[rank], bucket, keys);
        contents.bytes += keys.len();
        if contents.bytes >= self.round_bytes {
            self.changed.notify_all();
        }
        Ok(())
    }
}

/// A sink for every bucket: its own go straight to `local`, and the others to the tray.
pub(super) struct Router<'a> {
    local: &'a dyn BucketSink,
    pool: &'a Pool,
    tray: &'a Tray,
    rank: usize,
    /// Each rank's buckets.
    shares: Vec<Range<usize>>,
}

impl<'a> Router<'a> {
    pub(super) fn new(
        local: &'a dyn BucketSink,
        pool: &'a Pool,
        tray: &'a Tray,
        process: Process,
    ) -> Self {
        let shares =
            (0..process.count).map(|rank| Process { rank, ..process }.owned(local.partition()));
        Self { local, pool, tray, rank: process.rank, shares: shares.collect() }
    }

    pub(super) fn owns(&self, bucket: usize) -> bool {
        self.shares[self.rank].contains(&bucket)
    }

    /// Takes in keys from a peer, whose blocks may be larger than this pool's.
    pub(super) fn receive(&self, bucket: usize, keys: &[u8], key_bytes: usize) -> Result<(), Halt> {
        keys.chunks(self.pool.block_bytes() / key_bytes * key_bytes).try_for_each(|keys| {
            let mut block = self.pool.take()?;
            block.extend_from_slice(keys);
            self.local.put(bucket, block)
        })
    }
}

impl BucketSink for Router<'_> {
    fn partition(&self) -> Partition {
        self.local.partition()
    }

    fn put(&self, bucket: usize, block: BytesMut) -> Result<(), Halt> {
        if self.owns(bucket) {
            return self.local.put(bucket, block);
        }
        let owner = self.shares.partition_point(|share| share.end <= bucket);
        self.tray.add(owner, bucket, &block)?;
        self.pool.give_back(block);
        Ok(())
    }
}
